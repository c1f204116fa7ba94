"""What to tell someone about their history, and what of it to draw."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from gdviz.common.arrays import Floats, Indices
from gdviz.common.errors import InputError, listing
from gdviz.common.numbers import count, show
from gdviz.engine.course import Course
from gdviz.engine.homework.diagnosis import Diagnosis, diagnose
from gdviz.engine.homework.history import History, parameter_columns

OVERFLOW = 1e18  # from here single precision cannot square a number


@dataclass(frozen=True, eq=False)
class Verdict:
    """Iterations are counted as gdviz counts them, however the history was numbered."""

    matches: bool
    first_wrong_iteration: int | None
    mistake: str | None
    message: str
    path: Floats | None = field(repr=False)  # k × p, gaps filled from the right path
    path_iterations: Indices = field(repr=False)
    costs: Floats = field(repr=False)  # those that they gave
    cost_iterations: Indices = field(repr=False)

    def __bool__(self) -> bool:
        return self.matches

    def __str__(self) -> str:
        return self.message

    def to_json(self) -> dict[str, Any]:
        names = ("matches", "first_wrong_iteration", "mistake", "message")
        return {name: getattr(self, name) for name in names}


@np.errstate(all="ignore")
def compare(course: Course, history: History) -> Verdict:
    """Hold `history` against `course`, for as many iterations as the history has."""
    names = [*parameter_columns(course.landscape), "the cost"]
    if history.values.shape[1] != len(names) or not history.given.any():
        raise InputError(f"Each row of the history needs numbers for {listing(names[:-1])}.")
    found = diagnose(course, history)
    numbering, iteration, mistake = found.numbering, None, None
    if miss := found.miss or _breakdown(found, history):
        row, column = miss
        iteration = numbering.of_cell(row, column == len(names) - 1)
        mistake = found.causes[0].code if found.causes else "unknown"
        right = found.right.expected(history, numbering, row + 1)[0][row, 0, column]
        theirs, ours = _told_apart(history.values[row, column], right)
        sentences = [
            f"Iteration {iteration:,} is the first that differs: "
            f"{names[column]} is {theirs} and should be {ours}.",
            *_causes(found, history),
        ]
    else:
        checked = listing([names[j] for j in np.flatnonzero(history.given.any(axis=0))])
        sentences = [f"Your run matches: {count(len(history), 'row')} of {checked}."]
    message = " ".join(filter(None, [*sentences, numbering.note, *history.notes[:3]]))
    drawn, costed = history.given[:, :-1].any(axis=1), history.given[:, -1]
    path, path_iterations = history.values[drawn, :-1], numbering.of_parameters[drawn]
    if np.isnan(path).any():
        path = np.where(np.isnan(path), found.right.at(path_iterations)[0, :, 0], path)
    finite = np.isfinite(path).all(axis=1)
    return Verdict(
        not miss,
        iteration,
        mistake,
        message,
        path[finite] if finite.any() else None,
        path_iterations[finite],
        history.values[costed, -1],
        numbering.of_costs[costed],
    )


def _breakdown(found: Diagnosis, history: History) -> tuple[int, int] | None:
    """Where a history ends in rows of NaN or infinity although the right run is still finite."""
    row = int(np.flatnonzero(history.given.any(axis=1))[-1]) + 1
    if row == len(history):
        return None
    right = found.right.expected(history, found.numbering, row + 1)[0][row]
    return (row, int(history.given[row - 1].argmax())) if np.abs(right).max() < OVERFLOW else None


def _told_apart(theirs: float, ours: float) -> tuple[str, str]:
    """Both numbers, with enough digits to show that they differ."""
    digits = next((d for d in range(4, 16) if show(theirs, d) != show(ours, d)), 15) + 2
    return "not a number" if np.isnan(theirs) else show(theirs, digits), show(ours, digits)


def _causes(found: Diagnosis, history: History) -> list[str]:
    if found.causes:
        first, *others = found.causes
        also = ", or when ".join(f"{other.words} ({other.code})" for other in others)
        return [
            f"Your numbers come out when {first.words}.",
            f"They also come out when {also}." if also else "",
        ]
    landscape = found.right.course.landscape
    settings = f"α = {show(found.right.course.stage.lr)}" + " on scaled features" * landscape.scaled
    n = len(landscape.units.unit)
    weights = int(history.given[:, :n].any(axis=0).sum())
    return [
        f"None of the usual mistakes gives your numbers at {settings}.",
        f"The history has {count(weights, 'weight')}, and this problem has {n:,}: "
        f"{listing(landscape.names[:n])}." * (0 < weights < n),
    ]
