"""A run's iterations so far."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

import numpy as np

from gdviz.common.arrays import Floats, Indices, blocks
from gdviz.common.progress import SLOW_WORK, report
from gdviz.engine.problems.landscape import Landscape
from gdviz.engine.runs.checkpoints import Replayed
from gdviz.engine.runs.plan import RunPlan
from gdviz.maths.descent import step
from gdviz.maths.iteration import Memory, Values
from gdviz.maths.optimum.answer import NoOptimum, Optimum
from gdviz.maths.speed.threads import single_threaded_blas

Status = Literal["converged", "diverged", "unfinished"]
Halt = Literal["overflow", "undefined", "nothing left"]


class Costs(NamedTuple):
    training: float
    validation: float | None


@dataclass(frozen=True, eq=False)
class Trace:
    """Row t of each array is iteration t. The arrays are read-only and never change.

    A long run of a network is `checkpointed`: most rows of its path and gradients are made again
    when they are asked for, which can take seconds. Pictures keep to the `kept` ones.

    Between the `measured` iterations of a long mini-batch run, `costs` is a straight line, which
    is good for pictures only. A number that is reported comes from `cost`.
    """

    plan: RunPlan
    path: Floats | Replayed  # (t, p), in the units that the descent moves
    gradients: Floats | Replayed  # (t, p), on that iteration's batch, without any L1 penalty
    memories: Mapping[int, Memory]  # the optimizer's memory, at some iterations
    costs: Floats  # always on the whole training set
    batch_costs: Floats | None
    validation_costs: Floats | None
    planned: int  # the most iterations that it will make
    seconds: float
    solution: Optimum | NoOptimum | None  # None while it is being found
    converged_at: int | None = None
    halted: Halt | None = None
    status: Status | None = None  # None while it runs
    measured: Indices | None = None  # None if every iteration is
    asked: dict[int, Costs] = field(default_factory=dict)  # the others that have been measured

    @property
    def landscape(self) -> Landscape:
        return self.plan.landscape

    @property
    def last(self) -> int:
        return len(self.costs) - 1

    @property
    def optimum(self) -> Optimum | None:
        return self.solution if isinstance(self.solution, Optimum) else None

    def at(self, cursor: int) -> int:
        """The iteration that this run shows at `cursor`: it rests at its end."""
        return min(cursor, self.last)

    def up_to(self, t: int) -> "Trace":
        """As it was when it had made t iterations."""
        if t >= self.last:
            return self
        arrays = ("path", "gradients", "costs", "batch_costs", "validation_costs")
        cut: dict[str, Any] = {
            name: rows.up_to(t) if isinstance(rows, Replayed) else rows[: t + 1]
            for name in arrays
            if (rows := getattr(self, name)) is not None
        }
        arrival = None if self.converged_at is None or self.converged_at > t else self.converged_at
        return replace(self, **cut, converged_at=arrival, halted=None, status=None)

    @property
    def checkpointed(self) -> bool:
        return isinstance(self.path, Replayed)

    def kept(self, times: Indices) -> Indices:
        """`times` in order, each moved back to an iteration that need not be made again."""
        if isinstance(self.path, Replayed):
            times = np.where(times == self.last, times, self.path.checkpoints.before(times))
        return np.unique(times)

    def work_to(self, t: int) -> float:
        """The multiplications that asking for iteration t and its cost would now take."""
        work = 0.0 if self.is_measured(t) or t in self.asked else self.plan.work
        if isinstance(self.path, Replayed) and t != self.last:
            work += (t - self.path.checkpoints.nearest(t).t) * self.plan.step_work
        return work

    def ready(self, times: Indices) -> Indices:
        """`times` in order, each moved back to an iteration that is both kept and measured."""
        ready = self.kept(times)
        while self.measured is not None:
            before = self.measured[self.measured.searchsorted(ready, side="right") - 1]
            earlier = self.kept(np.where(ready == self.last, ready, before))
            if np.array_equal(earlier, ready):
                break
            ready = earlier
        return ready

    def is_measured(self, t: int) -> bool:
        return self.measured is None or t in self.measured

    def cost(self, t: int) -> float:
        return self._costs(t).training

    def validation_cost(self, t: int) -> float | None:
        return self._costs(t).validation

    @np.errstate(all="ignore")
    def _costs(self, t: int) -> Costs:
        if self.is_measured(t):
            held = self.validation_costs
            return Costs(float(self.costs[t]), None if held is None else float(held[t]))
        if t not in self.asked:
            theta, landscape = self.path[t], self.landscape
            held_out = float(landscape.validation.cost(theta)) if landscape.validation else None
            self.asked[t] = Costs(float(landscape.objective.cost(theta)), held_out)
        return self.asked[t]

    @single_threaded_blas()
    @np.errstate(all="ignore")
    def fully_measured(self) -> "Trace":
        """With the true cost at every iteration. That takes a pass over the rows for each."""
        if self.measured is None:
            return self
        landscape, costs = self.landscape, self.costs.copy()
        held = None if self.validation_costs is None else self.validation_costs.copy()
        missing = np.setdiff1d(np.arange(self.last), self.measured)
        for part in blocks(len(missing), int(SLOW_WORK / landscape.objective.work)):
            report(part.start / len(missing))
            thetas = self.path[missing[part]]
            costs[missing[part]] = landscape.objective.cost(thetas)
            if landscape.validation and held is not None:
                held[missing[part]] = landscape.validation.cost(thetas)
        return replace(self, costs=costs, validation_costs=held, measured=None)

    @np.errstate(all="ignore")
    def slope(self, t: int) -> Floats:
        """The gradient of the whole cost, with any L1 penalty."""
        return self.landscape.objective.penalty.slope(self.path[t], self.gradients[t])

    @np.errstate(all="ignore")
    def update_from(self, t: int) -> tuple[Memory, Floats, Values]:
        """The optimizer's memory at iteration t, the next θ, and the values on the way to it."""
        segment = self.plan.segment_at(t)
        rule, memory, first = self.plan.rule(segment), segment.optimizer.init(self.path[t]), t
        if isinstance(self.path, Replayed):
            memory = self.path.checkpoint(t).memory
        elif memory:
            first = next(at for at in range(t, -1, -1) if at in self.memories)
            memory = self.memories[first]
        for at in range(first, t + 1):
            before, objective = memory, self.plan.objective_at(at)
            theta, values = step(rule, objective, self.path[at], self.gradients[at], before, at)
            memory = {name: values[name] for name in before}
        return before, theta, values
