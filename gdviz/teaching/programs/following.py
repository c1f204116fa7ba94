"""Lets a program descend on real data."""

import re
import time
from dataclasses import dataclass, replace

import msgspec
import numpy as np

from gdviz.common.arrays import Floats
from gdviz.common.numbers import count
from gdviz.teaching.convention import MANUAL
from gdviz.teaching.programs.judging.checks import FAILURES
from gdviz.teaching.programs.judging.failures import stops
from gdviz.teaching.programs.judging.fitting import ANY_BATCH
from gdviz.teaching.programs.judging.layouts import Layout
from gdviz.teaching.programs.judging.observing import Place, Quantity, observe, run
from gdviz.teaching.programs.judging.packing import Variable
from gdviz.teaching.programs.judging.problems import Problem
from gdviz.teaching.programs.judging.searching import Trial
from gdviz.teaching.programs.loading.program import Program
from gdviz.teaching.programs.loading.routines import Routine, routine_at
from gdviz.teaching.programs.loading.watching import LongWatch
from gdviz.teaching.programs.report import Descent, Habits

SECONDS = 2.0
USUAL_BATCH = 32
_SCALES = re.compile(r"\.std\(|StandardScaler|MinMaxScaler|(normali|standardi)[sz]\w*\(", re.I)


@dataclass(frozen=True)
class EntryPoint:
    """How to call the part that descends. With it, a later process need not search again."""

    line: int
    quantity: Quantity
    layout: Layout
    place: Place
    uphill: bool  # its gradient is meant for an ascent


def main_part(found: list[Trial]) -> Trial | None:
    """The one that says most about how the program descends."""
    usable = [one for one in found if one.best.place and not one.check.is_cost]
    order = ("gradient", "step", "descent")
    return max(
        usable,
        key=lambda one: (order.index(one.check.quantity), one.routine.uses("rate")),
        default=None,
    )


def habits_of(found: list[Trial]) -> Habits | None:
    if not (main := main_part(found)):
        return None
    routine, layout, place = main.routine, main.best.layout, main.best.place
    costs = (one.best.convention for one in found if one.right and one.check.quantity == "cost")
    convention = main.best.convention if main.right else next(costs, MANUAL)
    rates = [routine.own.get(name) for name in routine.named("rate")]
    assert place
    if not rates and main.check.quantity != "gradient":
        rates = [observe(routine, layout, layout.problem(), main.check.quantity)[place][0].rate]
    uphill = bool(main.best.convention.factor < 0)
    entry = EntryPoint(routine.line, main.check.quantity, layout, place, uphill)
    return Habits(
        layout.loss.model,
        next((float(rate) for rate in rates if isinstance(rate, int | float) and rate > 0), None),
        abs(convention.factor),
        convention.summed,
        bool(_SCALES.search(routine.program.source.text)),
        ANY_BATCH in convention.habits,
        msgspec.to_builtins(entry),
    )


def follow(program: Program, habits: Habits, problem: Problem) -> Descent:
    entry = msgspec.convert(habits.entry, EntryPoint)
    routine, layout = routine_at(program, entry.line), entry.layout
    takes_any = layout.X != "flat" and len(layout.packing.parts) <= 2 and layout.n >= 3
    if layout.n != problem.n and not takes_any:
        wanted = count(layout.n, "feature")
        return Descent(trouble=f"it takes {wanted}, and the data has {problem.n:,}")
    sizes = (routine.own.get(name) for name in routine.named("batch"))
    problem = replace(problem, batch=next((n for n in sizes if isinstance(n, int)), USUAL_BATCH))
    entry = replace(entry, layout=replace(layout, n=problem.n))
    try:
        path = (_watched_path if entry.place.loop else _stepped_path)(routine, entry, problem)
    except FAILURES as error:
        return Descent(trouble=f"on this data {stops(error)}")
    finite = np.isfinite(path).all(axis=(1, 2)).cumprod().astype(bool)
    return Descent([[*theta[:, :-1].flat, *theta[:, -1]] for theta in path[finite].astype(object)])


def _watched_path(routine: Routine, entry: EntryPoint, problem: Problem) -> Floats:
    """Of a routine that has its own loop."""
    layout, loop, packing = entry.layout, entry.place.loop, entry.place.packing
    assert loop and packing
    if [part.holds for part in packing.parts] == ["w"] and layout.X != "flat":
        layout = replace(layout, ones=True)  # which gives it a bias
        packing = replace(packing, parts=(Variable(packing.parts[0].name, "bw"),))
    names = [part.name for part in packing.parts]
    watch = LongWatch(loop, names, problem.iterations + 1, time.process_time() + SECONDS)
    run(routine, layout, problem, watch)
    return np.array([packing.read(one, problem.theta.shape) for one in watch.snapshots[loop]])


def _stepped_path(routine: Routine, entry: EntryPoint, problem: Problem) -> Floats:
    """Of a gradient or a single step, which is called again and again."""
    path, until, rate = [problem.theta], time.process_time() + SECONDS, 1.0
    if entry.quantity == "gradient":
        rate = -problem.rate if entry.uphill else problem.rate
    while len(path) <= problem.iterations and time.process_time() < until:
        watch, here = LongWatch(0, (), -1, until + SECONDS), replace(problem, theta=path[-1])
        found = observe(routine, entry.layout, here, entry.quantity, watch)
        samples = found.get(entry.place, next(iter(found.values())))
        path.append(path[-1] - rate * samples[0].value)
    return np.array(path)
