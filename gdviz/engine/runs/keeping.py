"""Where a run's parameters and gradients go: all into arrays, or some into checkpoints."""

from collections.abc import Mapping

import numpy as np

from gdviz.common.arrays import Floats
from gdviz.engine.runs import checkpoints
from gdviz.engine.runs.checkpoints import Checkpoint, Checkpoints, Replayed, checkpoint_numbers
from gdviz.engine.runs.plan import RunPlan
from gdviz.maths.iteration import Iteration, Memory


def numbers_kept(plan: RunPlan, last: int) -> float:
    """For a run that goes as far as iteration `last`, with up to three costs for each."""
    if not _needs_checkpoints(plan, last):
        return last * (_numbers_each(plan) + 3)
    kept = len(checkpoints.checkpoint_times(plan, last)) * checkpoint_numbers(plan)
    return kept + checkpoints.MAX_RECENT + 3 * last


def keeper_for(plan: RunPlan, planned: int, most: int) -> "EveryIteration | SomeIterations":
    if _needs_checkpoints(plan, most):
        return SomeIterations(plan, most)
    return EveryIteration(plan, planned + 1)


def _needs_checkpoints(plan: RunPlan, last: int) -> bool:
    return bool(plan.landscape.hidden) and last * _numbers_each(plan) > checkpoints.MAX_FOR_A_RUN


def _numbers_each(plan: RunPlan) -> float:
    """The parameters, the gradient, and now and then the optimizer's memory."""
    size = plan.landscape.objective.size
    remembered = max(len(segment.optimizer.init(np.zeros(1))) for segment in plan.segments)
    memory = remembered * (plan.segment.optimizer.numbers(size) + checkpoints.OVERHEAD)
    return 2 * size + memory / _memory_gap(plan)


def _memory_gap(plan: RunPlan) -> int:
    """Iterations between copies of the optimizer's memory. The rest is made again if needed."""
    objective = plan.landscape.objective
    update_work = plan.work - objective.work + 20 * objective.size + 1e5
    return int(np.clip(5e6 / update_work, 1, 32))


def longer(values: Floats, length: int) -> Floats:
    room = np.empty((length, *values.shape[1:]))
    room[: len(values)] = values
    return room


def read_only(values: Floats, length: int) -> Floats:
    view = values[:length]
    view.flags.writeable = False
    return view


class EveryIteration:
    def __init__(self, plan: RunPlan, length: int) -> None:
        self.path: Floats = np.empty((length, plan.landscape.objective.size))
        self.gradients: Floats = np.empty_like(self.path)
        self._memories: dict[int, Memory] = {}
        self._gap, self._firsts = _memory_gap(plan), {segment.first for segment in plan.segments}

    def make_room(self, length: int) -> None:
        self.path, self.gradients = longer(self.path, length), longer(self.gradients, length)

    def go_on(self) -> None:
        """The run will not end before its last iteration so far."""

    def add(self, made: list[Iteration], thetas: Floats) -> None:
        new = slice(made[0].t, made[-1].t + 1)
        self.path[new] = thetas
        self.gradients[new] = np.concatenate([now.g for now in made]).reshape(thetas.shape)
        for now in made:
            if now.memory and (now.t % self._gap == 0 or now.t in self._firsts):
                self._memories[now.t] = now.memory

    def first(self, length: int) -> tuple[Floats, Floats, Mapping[int, Memory]]:
        """The path, the gradients and the memories, as a trace holds them."""
        return read_only(self.path, length), read_only(self.gradients, length), self._memories


class SomeIterations:
    def __init__(self, plan: RunPlan, last: int) -> None:
        self._checkpoints = Checkpoints(plan, last)
        self._latest: dict[int, Iteration] = {}  # among which the run may end

    def make_room(self, length: int) -> None:
        """There always is."""

    def go_on(self) -> None:
        self._latest = dict(list(self._latest.items())[-1:])

    def add(self, made: list[Iteration], thetas: Floats) -> None:
        for now in made:
            self._latest[now.t] = now
            self._checkpoints.offer(now)

    def first(self, length: int) -> tuple[Replayed, Replayed, Mapping[int, Memory]]:
        last, kept = Checkpoint.of(self._latest[length - 1]), self._checkpoints
        return Replayed(kept, last, "theta"), Replayed(kept, last, "g"), {}
