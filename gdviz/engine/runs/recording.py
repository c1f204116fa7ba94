"""Run a plan and record it. The window, the command line and the API all consume `descend`."""

import time
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from gdviz.common.arrays import Flags, Floats, blocks
from gdviz.common.errors import InputError
from gdviz.common.progress import SLOW_WORK, interruptible, pause, report
from gdviz.engine.runs.keeping import keeper_for, longer, read_only
from gdviz.engine.runs.measuring import joined_costs, measured_times
from gdviz.engine.runs.plan import OPEN_ENDED, UNASKED_NUMBERS, RunPlan
from gdviz.engine.runs.status import WINDOW, levelled_off, status_of
from gdviz.engine.runs.trace import Costs, Halt, Trace
from gdviz.maths.iteration import Iteration
from gdviz.maths.objective import Objective
from gdviz.maths.optimum.answer import NoOptimum, Optimum
from gdviz.maths.schedules import SCHEDULES
from gdviz.maths.speed.batch_costs import batch_costs

# The bounds on a run with no set length: some seconds of work, and a few hundred megabytes.
MAX_UNASKED = 100_000
NETWORK_BUDGET = 10_000
UNASKED_WORK = 3e10
FROZEN_FOR = 30  # iterations with no change at all
LEAST_GAIN = 1e-12  # of one step, as a share of the first cost


def descend(plan: RunPlan, *, patient: bool = True) -> Iterator[Trace]:
    """Yield ever longer traces, a few milliseconds apart. The last one has a status.

    An impatient descent does not wait for another thread to find the optimum. It runs ahead,
    repeats its trace while it can go no further, and is cut back if it had already converged.
    """
    landscape = plan.landscape
    recorder = _Recorder(plan)
    while True:
        if recorder.solution is None and (patient or landscape.solved):
            recorder.learn_optimum()
        interruptible(recorder.advance, slow=plan.work > SLOW_WORK)
        trace = recorder.trace()
        if recorder.spent and recorder.solution is not None:
            yield replace(trace, status=status_of(trace))
            return
        if recorder.spent:
            time.sleep(0.01)
        yield trace


def finish(plan: RunPlan, until: float = np.inf) -> Trace:
    """The whole run, or enough of it to hold iteration `until`, reporting progress."""
    for trace in descend(plan):
        report(trace.last / max(trace.planned, 1))
        if trace.last >= until:
            break
    return trace


def unasked_iterations(plan: RunPlan) -> int:
    """How far a run with no set length may go."""
    segment, size = plan.segment, plan.landscape.objective.size
    short = segment.batch_size or SCHEDULES[segment.method.schedule].ends
    affordable = min(UNASKED_WORK / plan.step_work, UNASKED_NUMBERS / size)
    usual = OPEN_ENDED if short else MAX_UNASKED
    if plan.landscape.hidden and not SCHEDULES[segment.method.schedule].ends:
        usual = NETWORK_BUDGET
    epoch = min(plan.epoch(segment), plan.open_ended(segment))
    return max(int(min(affordable, usual)), epoch, 10)


class _Recorder:
    costs: Floats
    own_costs: Floats  # on each iteration's own rows
    validation_costs: Floats | None

    def __init__(self, plan: RunPlan) -> None:
        self.plan, self.landscape, self.start = plan, plan.landscape, plan.start
        self.walk = plan.walk(self.start)
        self.most = plan.iterations if plan.iterations is not None else unasked_iterations(plan)
        self.planned = min(self.most, plan.iterations or plan.open_ended(plan.segment))
        self.measured = measured_times(plan, self.most)
        self.asked: dict[int, Costs] = {}
        work = plan.work if self.measured is None else plan.step_work
        # Fixed in advance, not by the clock, so that the same run rounds the same way.
        most = 32 if plan.segment.batch_size and self.measured is None else 128
        self.chunk = int(np.clip(1e7 / work, 1, most))
        self.kept = keeper_for(plan, self.planned, self.most)
        self.costs = np.empty(self.planned + 1)
        self.own_costs = np.empty_like(self.costs)
        self.validation_costs = np.empty_like(self.costs) if self.landscape.validation else None
        self.filled = 0
        self.seconds = 0.0
        self.solution: Optimum | NoOptimum | None = None
        self.converged_at: int | None = None
        self.halted: Halt | None = None

    @property
    def spent(self) -> bool:
        return bool(self.halted) or self.filled > self.planned

    def learn_optimum(self) -> None:
        self.solution = self.landscape.optimum(self.start)
        if self.plan.can_converge:
            self.planned = self.most
        self._look_for_the_end(slice(0, self.filled))

    @np.errstate(all="ignore")
    def advance(self) -> None:
        if self.spent:
            return
        began = time.perf_counter()
        stop = self.filled + self.chunk
        if self.measured is not None:
            stop = int(self.measured[self.measured.searchsorted(self.filled)]) + 1
        new = slice(self.filled, min(stop, self.planned + 1))
        if new.stop > len(self.costs):
            self._make_room(min(4 * new.stop, self.most + 1))
        self.kept.go_on()
        thetas = np.empty((new.stop - new.start, len(self.start)))
        for part in blocks(len(thetas), self.chunk):
            if part.start:
                pause.get()()
            made = list(islice(self.walk, part.stop - part.start))
            self._keep(made, thetas[part])
        if made[0].cost is not None and not self.plan.batched:
            self.costs[new] = self.own_costs[new]
        else:
            self._measure(self.landscape.objective, self.costs, new, thetas)
        if self.landscape.validation and self.validation_costs is not None:
            self._measure(self.landscape.validation, self.validation_costs, new, thetas)
        self.seconds += time.perf_counter() - began
        self._keep_finite(new, thetas)
        if self.plan.iterations is None:
            self._stop_if_frozen(new)
        if self.solution is not None:
            self._look_for_the_end(slice(new.start, self.filled))

    def _stop_if_frozen(self, new: slice) -> None:
        """The end must not depend on how many iterations were made at a time."""
        first = max(new.start - FROZEN_FOR, self.plan.segment.first)
        if not isinstance(path := self.kept.first(self.filled)[0], np.ndarray):
            return  # with checkpoints, it ends when its cost has levelled off
        path = path[first:]
        if len(path) > FROZEN_FOR and (path[-1] == path[-1 - FROZEN_FOR :]).all():
            moving = np.flatnonzero((path != path[-1]).any(axis=1))
            self.most = self.planned = first + int(moving.max(initial=-1)) + 1 + FROZEN_FOR
            self.filled = self.planned + 1

    def _make_room(self, length: int) -> None:
        """Only as needed: reserving the most that a run may take would fragment memory."""
        self.kept.make_room(length)
        self.costs, self.own_costs = longer(self.costs, length), longer(self.own_costs, length)
        if self.validation_costs is not None:
            self.validation_costs = longer(self.validation_costs, length)

    def _keep(self, made: list[Iteration], thetas: Floats) -> None:
        """Fills `thetas`."""
        np.concatenate([now.theta for now in made], out=thetas.reshape(-1))
        self.kept.add(made, thetas)
        times = slice(made[0].t, made[-1].t + 1)
        if self.plan.batched:
            self.own_costs[times] = batch_costs(made, thetas)
        elif made[0].cost is not None:
            self.own_costs[times] = [now.cost for now in made]

    def _measure(self, objective: Objective, costs: Floats, new: slice, thetas: Floats) -> None:
        if self.measured is None or len(thetas) == 1:
            costs[new] = objective.cost(thetas)
        else:
            costs[new] = joined_costs(objective, costs[new.start - 1], thetas)

    def _keep_finite(self, new: slice, thetas: Floats) -> None:
        finite = np.isfinite(self.costs[new]) & np.isfinite(thetas).all(axis=1)
        self.filled = new.stop if finite.all() else new.start + int(finite.argmin())
        if self.filled == 0:
            raise InputError(
                "The cost at the start is too large or undefined. Move the start.", "start"
            )
        if self.filled < new.stop:
            path = self.kept.first(self.filled + 1)[0]
            ordinary = not (self.landscape.design or (np.abs(path[-2:]) > 1e30).any())
            undefined = ordinary and np.isnan(self.costs[self.filled])
            self.halted = "undefined" if undefined else "overflow"

    @np.errstate(all="ignore")
    def _look_for_the_end(self, span: slice) -> None:
        span = slice(max(span.start, self.plan.segment.first), span.stop)
        if self.converged_at is not None or span.start >= span.stop:
            return
        separable = isinstance(self.solution, NoOptimum) and self.solution.separable
        if separable and self.plan.segment.uses_curvature:
            self._stop_when_nothing_is_left(span)
            return
        converged = self._converged(span)
        if converged.any():
            self.converged_at = span.start + int(converged.argmax())
            if self.plan.iterations is None:
                self.planned = self.converged_at
                self.filled = self.converged_at + 1
                self.halted = None

    def _converged(self, span: slice) -> Flags:
        if not self.landscape.hidden:
            path, gradients, _ = self.kept.first(span.stop)
            return self.landscape.converged(path[span], gradients[span], self.start)
        times = range(span.start, span.stop)
        may_stop = self.plan.iterations is None  # a run that goes on may leave its level again
        due = range(0, span.stop, WINDOW) if self.measured is None else set(self.measured.tolist())
        looks = (
            may_stop and t in due and levelled_off(self.costs[: t + 1], self.plan) for t in times
        )
        return np.fromiter(looks, bool)

    def _stop_when_nothing_is_left(self, span: slice) -> None:
        """Past that point the curvature is all rounding error, and a step could go anywhere."""
        first = max(span.start, 1)
        costs = self.costs[first - 1 : span.stop]
        spent = (np.abs(np.diff(costs)) < LEAST_GAIN * self.costs[0]) & (costs[1:] < self.costs[0])
        if spent.any():
            self.planned = first + int(spent.argmax())
            self.filled, self.halted = self.planned + 1, "nothing left"

    def trace(self) -> Trace:
        filled, validation = self.filled, self.validation_costs
        path, gradients, memories = self.kept.first(filled)
        trace = Trace(
            self.plan,
            path,
            gradients,
            memories,
            read_only(self.costs, filled),
            read_only(self.own_costs, filled) if self.plan.batched else None,
            None if validation is None else read_only(validation, filled),
            self.planned,
            self.seconds,
            self.solution,
            self.converged_at,
            self.halted,
            measured=self.measured,
            asked=self.asked,
        )
        if not trace.is_measured(trace.last):  # it has ended between two measured iterations
            self.costs[trace.last] = trace.cost(trace.last)
            if validation is not None:
                validation[trace.last] = trace.validation_cost(trace.last)
        return trace
