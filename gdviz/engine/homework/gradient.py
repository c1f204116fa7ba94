"""Check a Python function for the gradient, by descending with it."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np

from gdviz.common.arrays import Floats
from gdviz.common.errors import InputError, listing
from gdviz.common.numbers import count, show
from gdviz.engine.course import Course
from gdviz.engine.data_landscape import DataLandscape
from gdviz.engine.experiment import Experiment
from gdviz.engine.homework.history import History
from gdviz.engine.homework.verdict import Verdict, compare
from gdviz.engine.planning import plan

STEPS = 5


def check_function(function: Callable[..., Any], experiment: Experiment, flat: bool) -> Verdict:
    """`function(X, y, w, b)` gives dw and db, in either order. `flat`: X is 1-D, w a number."""
    course = plan(experiment)[experiment.selected]
    landscape = course.landscape
    if not callable(function) or not isinstance(landscape, DataLandscape):
        raise InputError("Give a function and its data: check_gradient(my_gradient, X, y).")
    n, size, data = len(landscape.units.unit), landscape.objective.size, landscape.by_rows
    if experiment.start is None:
        # At zero, every term that holds w or b vanishes, and its mistakes with it.
        start = np.linspace(0.3, 0.7, size) / np.abs(data.X).max(axis=1) / np.sqrt(size)
        course = replace(course, origin=tuple(float(f"{value:.1e}") for value in start))

    def answers(theta: Floats, t: int) -> list[Floats]:
        rows = data if (batch := course.batch_rows(t)) is None else data.subset(batch)
        X, w, b = rows.X[:n].T.copy(), theta[:n].copy(), float(theta[n:].sum())
        given = (X[:, 0], rows.y.copy(), w[0], b) if flat and n == 1 else (X, rows.y.copy(), w, b)
        return [g[:size] for g in _readings(function(*given), n)]

    first = answers(course.start, 0)
    verdicts = [compare(course, _descend(course, answers, order)) for order in range(len(first))]
    order = min(
        range(len(first)), key=lambda i: (not verdicts[i].matches, verdicts[i].mistake == "unknown")
    )
    verdict = verdicts[order]
    if verdict.matches:
        return replace(verdict, message=f"Your gradient is right at each of {STEPS} points.")
    start_, theirs, ours = (
        listing([show(value, 6) for value in values], 6)
        for values in (course.start, first[order], course.objective_at(0).gradient(course.start))
    )
    return replace(
        verdict,
        message=f"At ({listing(landscape.symbols, 6)}) = ({start_}) your gradient is ({theirs}) "
        f"and the right one is ({ours}). Descending from there with α = "
        f"{show(course.stage.lr)}: {verdict.message}",
    )


def _descend(course: Course, answers: Callable[[Floats, int], list[Floats]], order: int) -> History:
    path = []
    with np.errstate(all="ignore"):
        for t, state in enumerate(islice(course.states(course.start), STEPS + 1)):
            path.append(state["theta"])
            state["g"] = answers(state["theta"], t)[order]
    return History.of_path(np.array(path))


def _readings(answer: Any, n: int) -> list[Floats]:
    """dw followed by db, for each order that the shapes allow. With one weight both do."""
    expected = f"The function must return dw ({count(n, 'number')}) and db (1), in either order"
    try:
        parts = answer.values() if isinstance(answer, Mapping) else answer
        one, other = (np.asarray(part, dtype=float) for part in parts)
    except (TypeError, ValueError):
        raise InputError(f"{expected}; it returned {answer!r:.80}.") from None
    orders = (
        [(one, other), (other, one)] if one.ndim >= other.ndim else [(other, one), (one, other)]
    )
    found = [np.append(dw, db) for dw, db in orders if (dw.size, db.size) == (n, 1)]
    if not found:
        raise InputError(f"{expected}; it returned shapes {one.shape} and {other.shape}.")
    return found
