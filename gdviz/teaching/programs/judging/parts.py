"""Decides which routines are a cost, a gradient or an update, and tries each as that."""

import ast
import re
from collections.abc import Iterator
from dataclasses import replace

from gdviz.teaching.programs.judging.agreement import cross_checked
from gdviz.teaching.programs.judging.checks import Check
from gdviz.teaching.programs.judging.fitting import ANY_BATCH
from gdviz.teaching.programs.judging.observing import Quantity
from gdviz.teaching.programs.judging.searching import Trial, search
from gdviz.teaching.programs.loading import roles
from gdviz.teaching.programs.loading.program import Program
from gdviz.teaching.programs.loading.roles import PARAMETERS
from gdviz.teaching.programs.loading.routines import Routine, bare_loops, routines_of
from gdviz.teaching.programs.loading.syntax import names_set

_OTHER_JOB = re.compile(r"predict|accura|score|plot|test|eval|norm|load|read|split|main|r2|check")
_RETURNS_A_SLOPE = re.compile(r"return .*\b(grad\w*|dw|dj_d\w+)\b(?!\()")
_OTHER_MEASURE = re.compile(r"sqrt|\*\* \(?(0\.5|1 / 2)|abs\(|!=|argmax|round\(|> ?=? 0\.5")


def find_parts(program: Program) -> list[Trial]:
    found = [trial for routine in routines_of(program) for trial in _tried(routine)]
    for definition in (one for one in program.definitions if not one.owner):
        # A function that loads or prepares its own data may still hold a loop that can be run.
        own = [one for one in found if one.routine.definition is definition]
        if not any(one.best.place for one in own):
            inner = bare_loops(program, definition.node.body, program.statements)
            loops = [trial for routine in inner for trial in _tried(routine)]
            if not own or any(one.right for one in loops):
                found = [one for one in found if one not in own] + loops
    return cross_checked(found)


def _tried(routine: Routine) -> Iterator[Trial]:
    name = routine.definition.name.lower()
    has_data = routine.count("y", "table") and routine.count("X", "column", "table", "prediction")
    if not has_data or (_OTHER_JOB.search(name) and not roles.SLOPE.search(name)):
        return
    if slope := _as_slope(routine):
        yield slope
    if slope and slope.check.quantity == "descent":
        if slope.right and ANY_BATCH not in slope.best.convention.habits:
            logged = search(Check(routine, "logged cost"), False, [slope.best.layout])
            if logged.best.place:
                yield logged
    elif routine.count(*PARAMETERS, "prediction") and not routine.is_bare_loop:
        cost = _as_cost(routine, slope)
        if cost.right or cost.expected:
            yield cost


def _as_slope(routine: Routine) -> Trial | None:
    """As a descent, a step or a gradient: whichever it is right as, or else seems meant as."""
    name = routine.definition.name.lower()
    named_cost = roles.COST.search(name) and not roles.DESCENT.search(name)
    steps = routine.uses("rate") and not named_cost and "reg" not in name
    moves = steps or routine.uses("iterations") or roles.DESCENT.search(name)
    returns_one = _RETURNS_A_SLOPE.search(ast.unparse(routine.definition.node))
    expected = bool(moves or roles.SLOPE.search(name) or returns_one)
    if routine.is_bare_loop:
        carried = set(routine.named(*PARAMETERS)) & set(names_set([routine.definition.node]))
        expected = bool(carried or (routine.count(*PARAMETERS) and steps))
    tried = []
    for quantity in _quantities(routine, bool(moves)):
        tried.append(search(Check(routine, quantity), expected))
        if tried[-1].right or routine.long_loop:
            return tried[-1] if expected or tried[-1].right else None
    # A loop over the rows is no descent, though its variables change.
    likeliest = ["step", "gradient", "descent"] if steps else ["gradient", "step", "descent"]
    tried.sort(key=lambda one: (not one.best.place, likeliest.index(one.check.quantity)))
    return tried[0] if tried and expected else None


def _named_as_cost(routine: Routine) -> bool:
    """Not as its slope, as in cost_w or d_loss."""
    name = routine.definition.name.lower()
    return bool(roles.COST.search(name)) and not re.search(r"^d_?[cl]|_d?[wbmc]$|prime", name)


def _quantities(routine: Routine, moves: bool) -> Iterator[Quantity]:
    given = routine.count(*PARAMETERS, "prediction")
    loops = any(definition.loops for definition in routine.reached)
    if loops and (moves or routine.is_bare_loop or not given):
        yield "descent"
    if routine.is_bare_loop or not given or (loops and routine.uses("iterations")):
        return
    if moves:
        yield "step"
    if moves or "grad" in routine.text or not _named_as_cost(routine):
        yield "gradient"


def _as_cost(routine: Routine, slope: Trial | None) -> Trial:
    name = routine.definition.name.lower()
    layouts = [slope.best.layout] if slope and slope.right else None
    cost = search(Check(routine, "cost"), layouts=layouts)
    if slope:  # it is returned beside the gradient, under a name that says so
        expected = slope.expected and bool(cost.best.place and cost.best.place.name != "result")
    else:
        squares = "** 2" in routine.text or cost.best.status == "scaled"
        expected = _named_as_cost(routine) or ("error" in name and squares)
    return replace(cost, expected=expected and not _OTHER_MEASURE.search(routine.text))
