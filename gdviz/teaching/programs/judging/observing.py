"""Calls a routine once, and reads its cost, its gradient or its steps off what it leaves."""

import ast
import random
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, Literal, NamedTuple

import numpy as np

from gdviz.common.arrays import Floats
from gdviz.teaching.programs.judging.arguments import arguments
from gdviz.teaching.programs.judging.layouts import Layout
from gdviz.teaching.programs.judging.packing import Packing, Variable, packings
from gdviz.teaching.programs.judging.problems import Problem
from gdviz.teaching.programs.loading import roles
from gdviz.teaching.programs.loading.roles import (
    bias_likeness,
    is_cost_name,
    is_slope_name,
    role_of,
)
from gdviz.teaching.programs.loading.routines import Routine
from gdviz.teaching.programs.loading.syntax import last_returned
from gdviz.teaching.programs.loading.watching import (
    Values,
    Watch,
    as_numbers,
    moving,
    numbers_in,
    steady,
)

# A "descent" has a loop, a "step" has none, and a "logged cost" is worked out inside a descent.
Quantity = Literal["cost", "gradient", "step", "descent", "logged cost"]


class Place(NamedTuple):
    """Where a quantity was read."""

    packing: Packing | None = None
    loop: int | None = None
    name: str = ""  # of a cost
    still: bool = False  # no parameter moves, so these may be the wrong variables
    late: bool = False  # it belongs to the parameters after the update


class Sample(NamedTuple):
    theta: Floats
    value: Floats  # a cost; or shaped like θ, a gradient or what a step takes off
    rate: float | None = None


Samples = dict[Place, list[Sample]]


def run(routine: Routine, layout: Layout, problem: Problem, watch: Watch) -> tuple[Any, Values]:
    random.seed(0)
    np.random.seed(0)
    return routine.call(arguments(routine, layout, problem), watch)


def observe(
    routine: Routine,
    layout: Layout,
    problem: Problem,
    quantity: Quantity,
    watch: Watch | None = None,
) -> Samples:
    """For each place that may hold the quantity, the likeliest first."""
    watch = watch or Watch(quantity in ("descent", "logged cost"), routine.long_loop)
    answer, after = run(routine, layout, problem, watch)
    if quantity in ("descent", "logged cost"):
        routine.long_loop = watch.long
        found = dict(_descents(routine, layout, problem, watch))
        return found if quantity == "descent" else dict(_logged(found, watch))
    returned = _returned(answer, routine)
    if quantity == "cost":
        costs = {n: v for n, v in returned.items() if len(returned) == 1 or is_cost_name(n)}
        costs = {n: v for n, v in costs.items() if v.size in (1, problem.m)}
        # The rows' own losses are a cost that has yet to be averaged.
        means = {n: np.array([v.mean()]) for n, v in costs.items()}
        return {Place(name=n): [Sample(problem.theta, mean)] for n, mean in means.items()}
    holds_it = routine.is_parameter if quantity == "step" else is_slope_name
    left = {name: value for name, value in numbers_in(after).items() if holds_it(name)}
    found = {}
    for values, where in (returned, ""), (left, "left"):
        for packing in _like_the_input(values, layout, problem):
            value = packing.read(values, problem.theta.shape)
            value = problem.theta - value if quantity == "step" else value
            if values is left and returned and not value.any():
                continue  # those are the arguments, as they were given
            sample = Sample(problem.theta, value, _rate(routine, problem, left))
            found.setdefault(Place(packing, name=where), [sample])
    return found


def _rate(routine: Routine, problem: Problem, values: Values) -> float | None:
    if routine.count("rate"):
        return problem.rate
    names = (name for name in values if role_of(name) == "rate" and name.lower() != "step")
    rates = [values[name].item() for name in names if values[name].size == 1]
    return rates[0] if len(rates) == 1 and rates[0] > 0 else None


def _returned(answer: Any, routine: Routine) -> Values:
    """Named as the `return` statement names them."""
    written = last_returned(routine.definition.node)
    is_vector = isinstance(answer, list) and not isinstance(written, ast.List)
    if not isinstance(answer, tuple | list) or (is_vector and as_numbers(answer) is not None):
        return numbers_in({"result": answer})
    parts = getattr(written, "elts", [])
    names = [*map(_main_name, parts)] if len(parts) == len(answer) else [""] * len(answer)
    names = [
        name if name and names.count(name) == 1 else f"result {'abcdefgh'[at % 8]}"
        for at, name in enumerate(names)
    ]
    whole = {"result": answer} if isinstance(answer, list) else {}
    return numbers_in(dict(zip(names, answer, strict=True)) | whole)


def _main_name(expression: ast.expr) -> str:
    """The variable in `dw / m` or `w - α * dw`."""
    while isinstance(expression, ast.BinOp) and isinstance(expression.op, ast.Div | ast.Sub):
        expression = expression.left
    return ast.unparse(expression) if isinstance(expression, ast.Name | ast.Attribute) else ""


def _like_the_input(values: Values, layout: Layout, problem: Problem) -> list[Packing]:
    given, n = layout.packing, problem.n
    sizes = {
        name: value.size
        for name, value in values.items()
        if not is_cost_name(name) or bias_likeness(name) or roles.SLOPE.search(name)
    }
    found = list(packings(sizes, n, problem.outputs))
    if not given.parts:
        return found
    found = [p for p in found if (p.columns(n), p.by_class) == (given.columns(n), given.by_class)]
    if len(given.parts) == 1:
        return [p for p in found if len(p.parts) > 1 or p.parts[0].holds == given.parts[0].holds]
    if len(sizes) == 1 and not found:  # a function for dw alone, or for db
        ((name, size),) = sizes.items()
        alone = [Packing((Variable(name, part.holds),), given.by_class) for part in given.parts]
        return [one for one in alone if len(one.columns(n)) * problem.outputs == size]
    return found


def _descents(
    routine: Routine, layout: Layout, problem: Problem, watch: Watch
) -> Iterator[tuple[Place, list[Sample]]]:
    for loop in sorted(watch.snapshots, key=lambda loop: loop != watch.long):
        snapshots = watch.snapshots[loop]
        moved = moving(snapshots)
        named = [name for name in snapshots[0] if routine.is_parameter(name)]
        # A bias that never moves is a mistake, and not a model without one.
        still = [name for name in named if bias_likeness(name) == 2 and name in routine.variables]
        still = [name for name in still if snapshots[0][name].size == problem.outputs]
        others = [n for n in moved if bias_likeness(n) or not (is_cost_name(n) or role_of(n))]
        weights = {name for name in named if bias_likeness(name) < 2}
        stuck = [] if weights & set(moved) or loop != watch.long else named
        names = [*(name for name in moved if name in named), *still, *stuck, *others]
        lasting = steady(snapshots)
        sizes = {name: lasting[name] for name in names if name in lasting}
        # One step from zeros would hide most mistakes.
        for packing in packings(sizes, problem.n, problem.outputs) if snapshots[2:] else ():
            if still and not any(part.holds == "b" for part in packing.parts):
                continue
            if layout.ones and [part.holds for part in packing.parts] != ["bw"]:
                continue
            path = [packing.read(one, problem.theta.shape) for one in snapshots]
            rate = _rate(routine, problem, snapshots[1])
            moves = any(part.name in moved for part in packing.parts)
            steps = [Sample(old, old - new, rate) for old, new in pairwise(path)]
            yield Place(packing, loop, still=not moves), steps


def _logged(descents: Samples, watch: Watch) -> Iterator[tuple[Place, list[Sample]]]:
    for place, steps in descents.items():
        after = watch.snapshots[watch.long][1:] if place.loop and place.loop == watch.long else []
        for name in (name for name in (after[0] if after else ()) if is_cost_name(name)):
            costs = [
                snapshot[name].ravel() for snapshot in after if np.size(snapshot.get(name, ())) == 1
            ]
            if len(costs) < len(after) or roles.SLOPE.search(name.lower()):
                continue
            costs = costs if np.ptp(costs) else costs[:1]  # it may be found only now and then
            for late in (False, True):
                pairs = zip(steps, costs, strict=False)
                samples = [Sample(s.theta - s.value if late else s.theta, J) for s, J in pairs]
                yield place._replace(name=name, late=late), samples
