"""Check a Python function for the gradient, by holding its answers against the right ones."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import numpy as np

from gdviz.common.arrays import Floats
from gdviz.common.errors import InputError, listing
from gdviz.common.numbers import show
from gdviz.engine.experiment.experiment import Experiment
from gdviz.engine.runs.plan import RunPlan
from gdviz.engine.runs.planning import plan_selected
from gdviz.maths.iteration import Iteration
from gdviz.maths.model_cost import ModelCost
from gdviz.teaching.checking.answers import readings
from gdviz.teaching.checking.history import History, require_one_layer
from gdviz.teaching.checking.naming import named_order
from gdviz.teaching.checking.probes import Probes, rounded, rows_at, usual_point
from gdviz.teaching.checking.shapes import COLUMN, FLAT, Shapes
from gdviz.teaching.checking.verdict import Verdict, compare, told_apart
from gdviz.teaching.convention import MANUAL, Convention, conventions

STEPS = 5
ORDERS = ("(dw, db)", "(db, dw)")  # by the place of dw


@np.errstate(all="ignore")
def check_function(
    function: Callable[..., Any],
    experiment: Experiment,
    shapes: Shapes,
    cost: Callable[..., Any] | None = None,
) -> Verdict:
    """`function(X, y, w, b)` gives dw and db, in either order. Its `cost` sets its convention."""
    plan = replace(plan_selected(experiment), iterations=STEPS)
    if not (callable(function) and plan.landscape.design):
        raise InputError("Give a function and its data: check_gradient(my_gradient, X, y).")
    require_one_layer(plan.landscape)
    if (landscape := plan.landscape.data).outputs > 1:
        raise InputError(
            "check_gradient takes a model with one list of weights, and softmax regression has one "
            "for each class. Use gdviz.check(my_gradient) instead."
        )
    if experiment.start is None:
        plan = replace(plan, origin=rounded(usual_point(landscape)))
    trial = _Trial(function, shapes, plan, Probes.of(plan, landscape))
    if cost:
        if (convention := trial.convention_of(cost)) is None:
            message = "Your cost is wrong. To find the line, call gdviz.check(your_cost_function)."
            return Verdict(False, 0, "unknown", message)
        trial = replace(trial, convention=convention)
    try:
        verdict = trial.verdict()
    except Exception:  # their own error is the best report, unless a shape is its cause
        if (broadcasting := _broadcasting(trial)) is not None:
            return broadcasting
        raise
    broadcasting = None if verdict.matches else _broadcasting(trial)
    return verdict if broadcasting is None else broadcasting


@dataclass(frozen=True)
class _Trial:
    """A function, called with arguments of certain shapes."""

    function: Callable[..., Any]
    shapes: Shapes
    plan: RunPlan
    probes: Probes
    convention: Convention = MANUAL

    def convention_of(self, cost: Callable[..., Any]) -> Convention | None:
        pairs = list(zip(self.probes.rows, self.probes.points, strict=True))
        theirs = [np.sum(cost(*self.shapes.arguments(rows, at, self.n))) for rows, at in pairs]
        for one in conventions(self.probes.landscape.loss.name == "squared"):
            ours = [one.scale(rows.m) * rows.cost(at) for rows, at in pairs]
            if np.allclose(theirs, ours, 1e-3, 0):
                return one
        return None

    @property
    def n(self) -> int:
        return len(self.plan.landscape.scaler.unit)

    def verdict(self) -> Verdict:
        named, by_order = self._answers()
        orders = [named] if named in by_order else list(by_order)
        right = [order for order, theirs in by_order.items() if not self.probes.wrong(theirs).any()]
        if right and named not in (None, *right):
            message = (
                "The formulas for dw and db are exchanged: what you call dw is the right db, and "
                "what you call db is the right dw."
            )
            return Verdict(False, 1, "exchanged", message)
        if right:
            order = right[0]
            words, points = self.convention.words, len(self.probes.points)
            using = f", with {words}. {self.convention.rate_words}" if words else "."
            message = f"Your gradient is right at each of {points} points{using}"
            verdict = Verdict(True, None, None, message, convention=words)
        else:
            verdicts = {order: self._explain(by_order[order], order) for order in orders}
            order = min(verdicts, key=lambda order: verdicts[order].mistake == "unknown")
            verdict = verdicts[order]
        if len(orders) == 1:
            return verdict
        assumed = (
            f"gdviz assumed that your function returns {ORDERS[order]}. Check that your code uses "
            "them in that order, or name them dw and db in the return statement."
        )
        return replace(verdict, message=f"{verdict} {assumed}")

    def is_right_with(self, shapes: Shapes) -> bool:
        if shapes == self.shapes:
            return False
        try:
            named, by_order = replace(self, shapes=shapes)._answers()
        except Exception:  # the function was not written for these shapes
            return False
        orders = by_order if named is None else by_order.keys() & {named}
        return any(not self.probes.wrong(by_order[order]).any() for order in orders)

    def _call(self, rows: ModelCost, theta: Floats) -> tuple[Any, dict[int, Floats]]:
        answer = self.function(*self.shapes.arguments(rows, theta, self.n))
        scale, found = self.convention.scale(rows.m), readings(answer, self.n)
        return answer, {order: g[: len(theta)] / scale for order, g in found.items()}

    def _answers(self) -> tuple[int | None, dict[int, Floats]]:
        """The order that names give, and the gradients at all points in each possible order."""
        answers, found = zip(*map(self._call, self.probes.rows, self.probes.points), strict=True)
        orders = [order for order in found[0] if all(order in one for one in found)]
        if not orders:
            raise InputError("The function must return dw and db in the same order every time.")
        by_order = {order: np.array([one[order] for one in found]) for order in orders}
        return named_order(self.function, answers[0]), by_order

    def _explain(self, theirs: Floats, order: int) -> Verdict:
        probes, symbols = self.probes, self.plan.landscape.symbols
        scale = self.convention.scale(probes.rows[0].m)
        point, j = np.argwhere(probes.wrong(theirs))[0]
        at, yours, right = (
            listing([show(value, 6) for value in values[point]], 6)
            for values in (probes.points, scale * theirs, scale * probes.right)
        )
        slope, right_slope = told_apart(scale * theirs[point, j], scale * probes.right[point, j])
        message = (
            f"At ({listing(symbols, 6)}) = ({at}) your gradient is ({yours}) and the right one is "
            f"({right}): d{symbols[j]} is {slope} and should be {right_slope}."
        )
        replayed = compare(self.plan, self._descend(order))
        if cause := probes.cause(theirs):
            mistake, why = cause.code, f"Your numbers come out when {cause.words}."
        elif replayed.mistake in ("other-learning-rate", "unknown"):
            mistake = replayed.mistake
            why = f"In a descent with α = {show(self.plan.segment.lr)}: {replayed}"
        else:  # the steps are too small to show what is wrong
            mistake, why = "unknown", "None of the usual mistakes gives your numbers."
        return replace(
            replayed,
            matches=False,
            first_wrong_iteration=replayed.first_wrong_iteration or 1,
            mistake=mistake,
            message=f"{message} {why}",
        )

    def _descend(self, order: int) -> History:
        def theirs(now: Iteration) -> Floats:
            rows = rows_at(self.plan, self.probes.landscape, now.t)
            g = self._call(rows, now.theta)[1].get(order, np.full_like(now.theta, np.nan))
            return g - rows.penalty.slope(now.theta, 0 * g)  # the step deals with L1 itself

        walk = islice(self.plan.walk(self.plan.start, theirs), STEPS + 1)
        return History.of_path(np.array([now.theta for now in walk]))


def _broadcasting(trial: _Trial) -> Verdict | None:
    """The verdict on a function that fails only because of the shapes of y and w."""
    shapes = trial.shapes
    flat = trial.is_right_with(Shapes(shapes.flat_X))
    column = not shapes.flat_X and trial.is_right_with(replace(shapes, w=COLUMN))
    if not (flat or column):
        return None
    _, y, w, _ = shapes.arguments(trial.probes.rows[0], trial.probes.points[0], trial.n)
    m = y.size
    sentences = [
        f"Your formulas are right, but they fail when y has shape {y.shape} and w has shape "
        f"{np.shape(w)}. Make sure that your predictions have the same shape as y. For example, "
        f"({m},) minus ({m}, 1) gives a {m} × {m} table in NumPy, not {m} errors. This is called "
        "broadcasting."
    ]
    if flat:
        names = [
            name for name, own in (("y", shapes.y), ("w", shapes.w)) if own not in (FLAT, None)
        ]
        mends = " and ".join(f"{name} = np.ravel({name})" for name in names)
        sentences.append(f"The function is right with flat arrays: use {mends}.")
    if column:
        sentences.append(
            "It is right when w is a column. If your w is a column, say so: "
            f"check_gradient(…, w=np.zeros(({trial.n}, 1)))."
        )
    return Verdict(False, 1, "broadcasting", " ".join(sentences))
