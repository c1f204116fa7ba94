"""Where no edit mends a routine: the line by which its numbers have gone wrong."""

import ast
import sys
from contextlib import suppress
from types import FrameType

import numpy as np

from gdviz.common.arrays import Floats
from gdviz.teaching.programs.judging.observing import observe, run
from gdviz.teaching.programs.judging.searching import Trial
from gdviz.teaching.programs.loading.program import FILE
from gdviz.teaching.programs.loading.roles import is_slope_name
from gdviz.teaching.programs.loading.syntax import names_set
from gdviz.teaching.programs.loading.watching import Values, Watch, variables


def suspect_line(trial: Trial) -> int | None:
    """The first line after which a slope has its final, wrong value."""
    check, layout, place = trial.check, trial.best.layout, trial.best.place
    if check.is_cost or not (place and place.packing):
        return None
    with suppress(Exception):
        problem = layout.problem()
        theta = observe(check.routine, layout, problem, check.quantity)[place][0].theta
        right = problem.gradient(theta)
        parts = [right[:, :-1], right[:, -1], right, np.roll(right, 1, axis=1)]
        factors = [sign * k * m for sign in (1, -1) for k in (1, 2) for m in (1, problem.m)]
        allowed = [k * one.ravel() for part in parts for one in (part, part.T) for k in factors]
        slopes = {n: v.ravel() for n, v in _after_one_step(trial).items() if is_slope_name(n)}
        wrong = [name for name, value in slopes.items() if not _is_among(value, allowed)]
        if wrong and not check.may_be_penalised:
            return min(filter(None, (_last_setting(trial, name) for name in wrong)))
    return None


def _is_among(value: Floats, allowed: list[Floats]) -> bool:
    return any(one.shape == value.shape and np.allclose(one, value, 1e-4, 0) for one in allowed)


def _after_one_step(trial: Trial) -> Values:
    layout, loop = trial.best.layout, trial.best.place and trial.best.place.loop
    watch, at_return = Watch(bool(loop), trial.routine.long_loop), Values()

    def note(frame: FrameType, event: str, _: object) -> None:
        if event == "return" and frame.f_code.co_filename == FILE:
            at_return.update(variables(frame))

    sys.setprofile(note)
    try:
        run(trial.routine, layout, layout.problem(), watch)
    finally:
        sys.setprofile(None)
    return watch.snapshots[loop][1] if loop else at_return


def _last_setting(trial: Trial, name: str) -> int | None:
    nodes = ast.walk(trial.routine.definition.node)
    assignments = (node for node in nodes if isinstance(node, ast.Assign | ast.AugAssign))
    return max((node.lineno for node in assignments if name in names_set([node])), default=None)
