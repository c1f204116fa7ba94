"""Search the ways of numbering and of going wrong for one that reproduces a history."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from hashlib import blake2b
from itertools import product

import numpy as np

from gdviz.common.arrays import Floats
from gdviz.common.errors import InputError, listing
from gdviz.common.numbers import show, typed
from gdviz.data.scaling import SCALINGS
from gdviz.engine.problems.data_landscape import DataLandscape
from gdviz.engine.runs.plan import RunPlan
from gdviz.teaching.checking.history import History
from gdviz.teaching.checking.misfit import Miss, first_miss, misfits
from gdviz.teaching.checking.mistakes import Cost, Gradient, Mistake, mistakes
from gdviz.teaching.checking.numbering import Numbering, numberings, strided
from gdviz.teaching.checking.rate import find_rate
from gdviz.teaching.checking.replay import Replay
from gdviz.teaching.convention import MANUAL, Convention

CUT_OFF = 2  # the misfit of a number that was cut short instead of rounded
GUESS_WORK = 2e9  # multiplications spent on guessing how far apart unnumbered rows are
MAX_MISTAKEN_STRIDE = 100
NO_MISTAKE = Mistake("", "")


@dataclass(frozen=True)
class Diagnosis:
    numbering: Numbering
    right: Replay
    miss: Miss | None = None  # the first wrong number
    causes: list[Mistake] = field(default_factory=list)  # each reproduces every number
    convention: Convention = MANUAL
    only_cost: bool = False  # is wrong


def diagnose(plan: RunPlan, history: History) -> Diagnosis:
    found = _diagnose(plan, history)
    if found.miss and plan.segment.batch_size:
        in_order = _diagnose(replace(plan, shuffles=False), history)
        if not in_order.miss or (in_order.causes and not found.causes):
            habit = replace(in_order.convention, habits=("the rows taken in order",))
            return replace(in_order, convention=habit)
    return found


def _diagnose(plan: RunPlan, history: History) -> Diagnosis:
    """The plainest account of `history`. Guesses at its format come after the likely mistakes."""
    longest = GUESS_WORK / plan.work
    plain, spaced = numberings(history, plan), strided(history, longest)
    right_cost = _remembering(plan.landscape.objective.cost)
    known = list(mistakes(plan.landscape, right_cost))

    @cache
    def replay(gradient: Gradient | None) -> Replay:
        return Replay(plan, [*plain, *spaced], gradient)

    right = replay(None)

    @cache
    def miss(numbering: Numbering, gradient: Gradient | None, cost: Cost) -> Miss | None:
        return first_miss(replay(gradient), history, numbering, cost)

    def is_of_cost(found: Miss) -> bool:
        return bool(history.places[found.column] == history.size)

    def fits(numbering: Numbering, most: float, code: Mistake = NO_MISTAKE) -> bool:
        cost = code.cost if code.cost and history.with_cost.any() else right_cost
        found = miss(numbering, None, cost)
        if not (found and numbering.of_parameters[found.row] == 0):  # no gradient mends the start
            found = miss(numbering, code.gradient, right_cost)
            if not found or is_of_cost(found):  # and no cost mends a parameter
                found = miss(numbering, code.gradient, cost)
        if found is None:
            return True
        return found.misfit <= most and not first_miss(
            replay(code.gradient), history, numbering, cost, most
        )

    def wrong(numbering: Numbering, causes: list[Mistake]) -> Diagnosis:
        first = miss(numbering, None, right_cost)
        only_cost = first is not None and is_of_cost(first) and parameters_fit(numbering)
        return Diagnosis(numbering, right, first, causes, only_cost=only_cost)

    def parameters_fit(numbering: Numbering) -> bool:
        some = history.with_parameters.sum() > 1
        return bool(some) and not first_miss(right, history.without_costs(), numbering)

    def reproducing(numbering: Numbering, most: float) -> list[Mistake]:
        found: dict[str, Mistake] = {}
        for one in known:
            if one.code not in found and fits(numbering, most, one):
                found[one.code] = one
        return list(found.values())

    def correct(among: Sequence[Numbering], most: float = 1) -> Iterator[Diagnosis]:
        for numbering in among:
            if fits(numbering, most):
                yield Diagnosis(numbering, right)

    def conventional(among: Sequence[Numbering]) -> Iterator[Diagnosis]:
        for numbering, one in product(among, known):
            if one.convention and history.with_cost.any() and fits(numbering, 1, one):
                yield Diagnosis(numbering, replay(one.gradient), convention=one.convention)

    def mistaken(among: Sequence[Numbering], most: float = 1) -> Iterator[Diagnosis]:
        for numbering in among:
            if causes := reproducing(numbering, most):
                yield wrong(numbering, causes + _other_rate(plan, history, numbering))

    def accounts() -> Iterator[Diagnosis]:
        yield from correct(plain)
        yield from conventional(plain)
        yield from mistaken(plain)
        yield from (wrong(one, []) for one in plain if parameters_fit(one))
        yield from correct(spaced)
        for numbering in plain:
            if causes := _other_rate(plan, history, numbering):
                yield wrong(numbering, causes)
        yield from correct(plain, CUT_OFF)
        yield from mistaken(plain, CUT_OFF)
        for words, other in _other_problems(plan, history):
            attempt = Replay(other, plain)
            for numbering in plain:
                if not first_miss(attempt, history, numbering):
                    yield wrong(numbering, [Mistake("unknown", words)])
        yield from mistaken(strided(history, min(longest / len(known), MAX_MISTAKEN_STRIDE)))

    def agreement(found: Diagnosis) -> tuple[int, float]:
        """The row where they part, and how nearly that row agrees."""
        row = found.miss.row if found.miss else 0
        *_, block = misfits(right, history, found.numbering, row + 1)
        return row, -float(np.log1p(block.misfit[-1].clip(max=1e30)).sum())

    return next(accounts(), None) or max((wrong(one, []) for one in plain), key=agreement)


def _remembering(cost: Cost) -> Cost:
    """Most guesses ask for the cost at the same few points."""
    known: dict[object, Floats] = {}

    def recall(theta: Floats) -> Floats:
        if (key := (theta.shape, blake2b(theta.tobytes()).digest())) not in known:
            known[key] = cost(theta)
        return known[key]

    return recall


def _other_rate(plan: RunPlan, history: History, numbering: Numbering) -> list[Mistake]:
    if (rate := find_rate(plan, history, numbering)) is None:
        return []
    words = f"the learning rate is {show(rate, 6)} instead of {show(plan.segment.lr, 6)}"
    return [Mistake("other-learning-rate", words)]


def _other_problems(plan: RunPlan, history: History) -> Iterator[tuple[str, RunPlan]]:
    """Right code may have been run with other settings than those it is checked against."""
    first, landscape = history.values[0, history.parameters], plan.landscape
    if np.isfinite(first).sum() == history.size and (first != plan.start).any():
        words = f"the start is {listing([typed(value) for value in first], 6)}"
        yield f"{words}. Set that start to compare", replace(plan, origin=tuple(first.tolist()))
    if not landscape.design:
        return
    dataset, problem = landscape.data.dataset, landscape.data.problem
    others = {}
    for scale in (scale for scale in SCALINGS if scale != problem.scale):
        words = f"the scaling is “{scale}”, not “{problem.scale}”. Choose that scaling to compare"
        others[words] = replace(problem, scale=scale)
    if problem.l2:
        others["the L2 penalty is left out"] = replace(problem, l2=0.0)
    for words, changed in others.items():
        try:
            other = DataLandscape(dataset, changed)
        except InputError:  # too extreme to descend in those units
            continue
        yield words, replace(plan, landscape=other)
