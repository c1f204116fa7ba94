"""A long run of a network keeps only some iterations, and makes the others again when asked.

A descent has no chance in it once its seed is fixed, so what is made again is the same to the bit.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np

from gdviz.common.arrays import Floats, Indices
from gdviz.common.errors import InputError
from gdviz.common.progress import report
from gdviz.engine.runs.plan import RunPlan
from gdviz.maths.descent import step
from gdviz.maths.iteration import Iteration, Memory
from gdviz.maths.speed.threads import single_threaded_blas

# Counted in numbers of 8 bytes.
MAX_FOR_A_RUN = 50_000_000  # 400 MB
MAX_RECENT = 5_000_000  # of what was made again, for stepping back
MAX_IN_ONE_ARRAY = 100_000_000
OVERHEAD = 60  # what Python needs to hold a checkpoint, besides its arrays
DENSITIES = 256, 128, 64, 32, 16, 8, 4, 2, 1
FIRST_STEPS = 8  # which pictures number


class Checkpoint(NamedTuple):
    """All that a descent needs to go on from iteration t."""

    t: int
    theta: Floats
    g: Floats
    memory: Memory

    @classmethod
    def of(cls, now: Iteration) -> "Checkpoint":
        now.theta.flags.writeable = now.g.flags.writeable = False
        return cls(now.t, now.theta, now.g, now.memory)


def checkpoint_numbers(plan: RunPlan) -> int:
    size = plan.landscape.objective.size
    optimizers = (segment.optimizer for segment in plan.segments)
    memory = max(len(one.init(np.zeros(1))) * one.numbers(size) for one in optimizers)
    return 2 * size + memory + OVERHEAD


def spaced_times(last: int, density: int) -> Indices:
    """Iterations as far as `last`, most of them near the start, where most happens.

    The gaps are powers of 2, so that the runs of a race have iterations in common.
    """
    widest, times = max(2 ** last.bit_length() // (16 * density), 1), list(range(FIRST_STEPS))
    while times[-1] < last:
        gap = 2 ** times[-1].bit_length() // (2 * density)
        gap = min(max(gap, 1), widest)
        times.append((times[-1] // gap + 1) * gap)
    return np.array(times)


def checkpoint_times(plan: RunPlan, last: int) -> Indices:
    """As many as fit. Each branch begins with one, so a single method leads to the next."""
    for density in DENSITIES:
        if len(times := spaced_times(last, density)) * checkpoint_numbers(plan) <= MAX_FOR_A_RUN:
            break
    return np.union1d(times, [segment.first for segment in plan.segments])


class Checkpoints:
    """Of one run. One thread adds to them while others read."""

    def __init__(self, plan: RunPlan, last: int) -> None:
        self.plan, self.times = plan, checkpoint_times(plan, last)
        self._kept: dict[int, Checkpoint] = {}
        self._recent: tuple[Checkpoint, ...] = ()
        self._asked: tuple[Checkpoint, ...] = ()  # a long replay must not push out the one on show
        self._room = int(np.clip(MAX_RECENT // checkpoint_numbers(plan), 3, 64))

    def offer(self, now: Iteration) -> None:
        if self.before(now.t) == now.t:
            self._kept[now.t] = Checkpoint.of(now)

    def before(self, times: Any) -> Any:
        """The kept iteration at each of `times`, or else the last one before it."""
        return self.times[np.searchsorted(self.times, times, side="right") - 1]

    def nearest(self, t: int) -> Checkpoint:
        """The latest at hand from which iteration t can be reached."""
        made = (one for one in (*self._recent, *self._asked) if one.t <= t)
        return max([self._kept[int(self.before(t))], *made], key=lambda one: one.t)

    def at(self, t: int) -> Checkpoint:
        first = now = self.nearest(t)
        while now.t < t:
            report((now.t - first.t) / (t - first.t))
            now = self._after(now)
            self._recent = (*self._recent[1 - self._room :], now)
        if t not in self._kept:
            self._asked = (*[one for one in self._asked if one.t != t][-2:], now)
        return now

    @single_threaded_blas()  # as in the run: more threads might round differently
    @np.errstate(all="ignore")
    def _after(self, now: Checkpoint) -> Checkpoint:
        plan, t = self.plan, now.t
        rule = plan.rule(plan.segment_at(t))
        theta, values = step(rule, plan.objective_at(t), now.theta, now.g, now.memory, t)
        memory = {name: values[name] for name in now.memory}
        g = plan.objective_at(t + 1).evaluate(theta)[1]
        theta.flags.writeable = g.flags.writeable = False
        return Checkpoint(t + 1, theta, g, memory)


@dataclass(frozen=True, eq=False)
class Replayed:
    """θ or the gradient of every iteration, indexed like an array with a row for each."""

    checkpoints: Checkpoints
    last: Checkpoint
    what: Literal["theta", "g"]

    @property
    def shape(self) -> tuple[int, int]:
        return len(self), len(self.last.theta)

    def __len__(self) -> int:
        return self.last.t + 1

    def checkpoint(self, t: int) -> Checkpoint:
        t = range(len(self))[t]
        return self.last if t == self.last.t else self.checkpoints.at(t)

    def up_to(self, t: int) -> "Replayed":
        return Replayed(self.checkpoints, self.checkpoint(t), self.what)

    def __getitem__(self, key: Any) -> Any:
        times, columns = key if isinstance(key, tuple) else (key, slice(None))
        if isinstance(times, int | np.integer):
            return getattr(self.checkpoint(int(times)), self.what)[columns]
        times = range(len(self))[times] if isinstance(times, slice) else times
        shape = len(times), *np.shape(self.last.theta[columns])
        if np.prod(shape) > MAX_IN_ONE_ARRAY:
            raise InputError(
                f"{len(times):,} iterations of {self.shape[1]:,} parameters are too many for one "
                "array. Ask for one iteration at a time, as in path[100]."
            )
        rows = np.empty(shape)
        for place, t in enumerate(times):
            rows[place] = self[t, columns]
        return rows

    def __iter__(self) -> Iterator[Floats]:
        return (self[t] for t in range(len(self)))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Floats:
        return np.asarray(self[:], dtype)
