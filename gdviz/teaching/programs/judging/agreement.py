"""A gradient must be the slope of the program's own cost."""

import re
from dataclasses import replace
from itertools import product
from math import isclose

from gdviz.teaching.convention import MANUAL
from gdviz.teaching.programs.judging.checks import Outcome
from gdviz.teaching.programs.judging.fitting import ANY_BATCH
from gdviz.teaching.programs.judging.problems import PENALTY, ROWS
from gdviz.teaching.programs.judging.searching import Trial, search


def cross_checked(found: list[Trial]) -> list[Trial]:
    """Parts that are each right, but under different conventions, make one of them wrong."""
    updates = [one for one in found if one.right and one.check.is_update]
    logged = [one for one in found if one.right and one.check.quantity == "logged cost"]
    found = [t for t in found if t.right or not _helps(t, logged if t.check.is_cost else updates)]
    blamed: dict[Trial, Trial] = {}
    for slope in (one for one in found if one.right and not one.check.is_cost):
        costs = [one for one in found if one.right and _is_own_cost(one, slope)]
        callers = [one for one in updates if one.routine.calls(slope.routine)]
        if not any(_held_to(one, cost.best).right for cost in costs for one in (slope, *callers)):
            blamed |= _blame(slope, costs[-1]) if costs else _blame_for_sign(slope, callers)
    penalised = [one for one in found if one.right and one.best.penalty]
    for update, cost in product(penalised, repeat=2):
        is_own = cost.routine.definition in update.routine.reached
        if update.check.is_update and cost.check.is_cost and is_own:
            held = _held_to(update, replace(update.best, penalty=cost.best.penalty))
            if not held.right:
                blamed.setdefault(update, held)
    return [blamed.get(one, one) for one in found]


def _helps(trial: Trial, callers: list[Trial]) -> bool:
    """What a right part calls is right for its purpose, however it looks alone."""
    return any(one.routine.calls(trial.routine) for one in callers)


def _blame(slope: Trial, cost: Trial) -> dict[Trial, Trial]:
    ours, theirs = slope.best.convention, cost.best.convention
    if slope.check.is_update:  # α can make up for any factor, so only a forgotten mean counts
        forgot_mean = ours.summed and not theirs.summed and ours.factor == theirs.factor
        reports_it = cost.routine.definition in slope.routine.reached
        return {slope: _held_to(slope, cost.best)} if forgot_mean and reports_it else {}
    if _is_the_manuals(slope) and not _is_the_manuals(cost):
        return {cost: _held_to(cost, slope.best)}
    return {slope: _held_to(slope, cost.best)}


def _is_the_manuals(trial: Trial) -> bool:
    penalty = PENALTY / ROWS[0] * trial.routine.count("penalty")
    plain = replace(trial.best.convention, habits=()) == MANUAL
    return plain and isclose(trial.best.penalty, penalty, rel_tol=0.05, abs_tol=1e-4)


def _blame_for_sign(slope: Trial, callers: list[Trial]) -> dict[Trial, Trial]:
    """With no cost and no update to show that it is meant for an ascent."""
    convention = slope.best.convention
    if convention.factor > 0 or callers:
        return {}
    downhill = replace(slope.best, convention=replace(convention, factor=-convention.factor))
    return {slope: _held_to(slope, downhill)}


def _is_own_cost(cost: Trial, slope: Trial) -> bool:
    name = cost.routine.definition.name.lower()
    return bool(
        cost.check.quantity == "cost"
        and (re.search(r"cost|loss|^j$", name) or cost.routine is slope.routine)
        and cost.best.layout.loss == slope.best.layout.loss
        and cost.check.may_be_penalised == slope.check.may_be_penalised
        and ANY_BATCH not in slope.best.convention.habits
    )


def _held_to(trial: Trial, like: Outcome) -> Trial:
    return search(replace(trial.check, like=like), layouts=[trial.best.layout])
