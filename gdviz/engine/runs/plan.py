"""One run with everything settled: its landscape, start, rates and batches."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import count, repeat
from typing import Any

import numpy as np

from gdviz.common.arrays import Floats, Indices
from gdviz.common.errors import InputError
from gdviz.engine.experiment.experiment import Edits, Recorded
from gdviz.engine.experiment.method import Method
from gdviz.engine.problems.landscape import Landscape
from gdviz.maths.descent import descend
from gdviz.maths.iteration import Iteration, Memory, Steering, UpdateRule
from gdviz.maths.objective import Objective
from gdviz.maths.optimizers import OPTIMIZERS, Optimizer
from gdviz.maths.optimizers.replaying import replaying
from gdviz.maths.optimum.answer import Optimum
from gdviz.maths.schedules import SCHEDULES

OPEN_ENDED = 1000  # iterations for a run that cannot expect to converge
UNASKED_NUMBERS = 20_000_000  # in the path of a run with no set length
CALL_WORK = 100_000  # what Python's own calls add to a step, counted in multiplications
MAX_IN_BATCH = 10_000_000  # numbers in one array of a batched descent


@dataclass(frozen=True)
class Segment:
    """A method in force from iteration `first`. Its optimizer has been running `since`."""

    method: Method
    lr: float
    batch_size: int | None
    first: int = 0
    since: int = 0
    edits: Edits = ()  # made to θ at iteration `first`
    recorded: Recorded = ()

    @property
    def optimizer(self) -> Optimizer:
        return replaying(self.recorded) if self.recorded else OPTIMIZERS[self.method.optimizer]

    @property
    def uses_curvature(self) -> bool:
        """Exact or estimated."""
        return self.optimizer.needs_curvature or self.optimizer.needs_all_rows

    @property
    def settings(self) -> dict[str, float]:
        return self.method.values(self.optimizer.settings)


@dataclass(frozen=True)
class RunPlan:
    landscape: Landscape
    origin: tuple[float, ...]
    segments: tuple[Segment, ...]
    iterations: int | None
    seed: int
    shuffles: bool = True  # the rows, before each epoch

    @property
    def start(self) -> Floats:
        return np.array(self.origin)

    @property
    def segment(self) -> Segment:
        """The run's own settings, after any that it branched from."""
        return self.segments[-1]

    @property
    def work(self) -> float:
        """About how long an iteration takes on all the rows, in multiplications."""
        return self.segment.optimizer.work(self.landscape.objective)

    @cached_property
    def step_work(self) -> float:
        """The same on the rows of its batch."""
        if not (size := self.segment.batch_size):
            return self.work
        return self.segment.optimizer.work(self.landscape.batch(np.arange(size))) + CALL_WORK

    @property
    def batched(self) -> bool:
        return any(segment.batch_size for segment in self.segments)

    def epoch(self, segment: Segment) -> int:
        """The iterations of one pass over the rows."""
        return math.ceil(self.landscape.rows / (segment.batch_size or self.landscape.rows))

    def open_ended(self, segment: Segment) -> int:
        """The length of a run that cannot expect to converge: at least an epoch, if that fits."""
        fits = UNASKED_NUMBERS // (1 if self.landscape.hidden else len(self.origin))
        return max(OPEN_ENDED, min(self.epoch(segment), fits))

    def segment_at(self, t: int) -> Segment:
        return next(segment for segment in reversed(self.segments) if segment.first <= t)

    def edited(self, theta: Floats, t: int) -> Floats:
        """`theta` with any weights that were set by hand at iteration t."""
        for at, value in (edit for one in self.segments if one.first == t for edit in one.edits):
            theta = theta.copy()
            theta[..., at] = value
        return theta

    @property
    def stable_rate(self) -> float | None:
        """The rate below which this run is sure to settle, where theory gives one."""
        segment, landscape = self.segment, self.landscape
        limit = segment.optimizer.limit
        if not (limit and landscape.max_curvature) or segment.batch_size:
            return None
        # With memory, the limit is only proved for a perfect bowl.
        proved = landscape.constant_curvature or not segment.optimizer.init(np.zeros(1))
        return limit(**segment.settings) / landscape.max_curvature if proved else None

    @property
    def hovers(self) -> bool:
        """Whether weights that L1 wants at 0 will step to and fro across it for ever."""
        l1 = self.landscape.objective.penalty.l1
        if l1 is None or self.segment.optimizer.l1 == "shrinks":
            return False
        best = self.landscape.optimum(self.start)
        return isinstance(best, Optimum) and bool(l1[best.theta == 0].any())

    @property
    def can_converge(self) -> bool:
        return self.landscape.reachable(self.start) and not self.hovers

    def span(self, segment: Segment) -> int:
        """The iterations over which a segment's schedule runs."""
        return (self.iterations or self.open_ended(segment)) - segment.since

    def rate_factor(self, segment: Segment, t: int) -> float:
        schedule = SCHEDULES[segment.method.schedule]
        settings = segment.method.values(schedule.settings)
        return schedule.factor(t - segment.since, self.span(segment), **settings)

    def batch_rows(self, t: int) -> Indices | None:
        """The training rows behind the gradient at iteration t; None for all of them."""
        if not (size := self.segment_at(t).batch_size):
            return None
        epoch, place = divmod(t, math.ceil(self.landscape.rows / size))
        m = self.landscape.rows
        order = _shuffled(self.seed, epoch, m) if self.shuffles else np.arange(m)
        return order[place * size : (place + 1) * size]

    def objective_at(self, t: int) -> Objective:
        rows = self.batch_rows(t)
        return self.landscape.objective if rows is None else self.landscape.batch(rows)

    def rows_processed(self, t: Any) -> Any:
        """How many rows the first t updates visited, for one t or an array of them."""
        m, total = self.landscape.rows, 0
        ends = [*(segment.first for segment in self.segments[1:]), t]
        for segment, end in zip(self.segments, ends, strict=True):
            size = segment.batch_size or m
            for sign, until in ((1, end), (-1, segment.first)):
                epochs, batches = divmod(np.minimum(until, t), math.ceil(m / size))
                total += sign * (epochs * m + batches * size)
        return total

    def require_room(self, members: int) -> None:
        """Refuse a batch of descents that would not fit in memory."""
        if members * self.segment.optimizer.numbers(self.landscape.objective.size) > MAX_IN_BATCH:
            raise InputError(f"This problem has too many parameters for {members:,} runs at once.")

    def rule(self, segment: Segment, lr: Floats | None = None, **settings: Floats) -> UpdateRule:
        base = np.array(segment.lr) if lr is None else lr  # NumPy multiplies by an array faster
        constant = segment.method.schedule == "constant"
        return UpdateRule(
            segment.optimizer.update,
            (lambda t: base) if constant else lambda t: base * self.rate_factor(segment, t),
            {**segment.settings, **settings},
            shrinks=segment.optimizer.l1 == "shrinks",
            since=segment.since,
        )

    def walk(
        self,
        theta: Floats,
        steer: Steering | None = None,
        sample: Objective | None = None,
        /,
        **overrides: Floats,
    ) -> Iterator[Iteration]:
        """The descent from `theta`, without end.

        `theta` may carry a batch axis, and `overrides` give its members their own `lr` or settings
        for the last segment. A `sample` takes the place of all the rows.
        """
        memory: Memory = {}
        ends = [segment.first for segment in self.segments[1:]]
        for segment, end in zip(self.segments, [*ends, None], strict=True):
            theta = self.edited(theta, segment.first)
            if segment.since == segment.first:
                memory = segment.optimizer.init(theta)
            rule = self.rule(segment, **(overrides if end is None else {}))
            times = count(segment.first) if end is None else range(segment.first, end)
            batches = zip(times, repeat(sample or self.landscape.objective), strict=False)
            if segment.batch_size:
                batches = ((t, self.objective_at(t)) for t in times)  # type: ignore[assignment]
            theta, memory = yield from descend(rule, batches, theta, memory, steer)


@lru_cache(maxsize=2)
def _shuffled(seed: int, epoch: int, m: int) -> Indices:
    return np.random.default_rng([seed, epoch]).permutation(m)
