"""A course is one run with everything settled: its landscape, start, rates and batches."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import count
from typing import Any

import numpy as np

from gdviz.common import numbers
from gdviz.common.arrays import Floats, Indices
from gdviz.common.errors import InputError, listing
from gdviz.engine.data_landscape import DataLandscape
from gdviz.engine.dataset import Dataset
from gdviz.engine.experiment import Experiment, Method, Run
from gdviz.engine.function_landscape import FunctionLandscape
from gdviz.engine.landscape import Landscape
from gdviz.maths.objective import Objective
from gdviz.maths.optimizers import OPTIMIZERS, Optimizer
from gdviz.maths.schedules import SCHEDULES

OPEN_ENDED = 1000  # iterations for a run that cannot expect to converge
MOST_KEPT = 100_000_000  # iterations × parameters
MOST_IN_BATCH = 30_000_000  # numbers in one array of a batched descent
DEAR = 500_000  # work from which a cost is better found with its gradient than later in bulk


@dataclass(frozen=True)
class Stage:
    """A method in force from iteration `first`. Its optimizer has been running `since`."""

    method: Method
    lr: float
    batch_size: int | None
    first: int = 0
    since: int = 0

    @property
    def optimizer(self) -> Optimizer:
        return OPTIMIZERS[self.method.optimizer]

    @property
    def settings(self) -> dict[str, float]:
        return self.method.values(self.optimizer.settings)


@dataclass(frozen=True)
class Course:
    landscape: Landscape
    origin: tuple[float, ...]
    stages: tuple[Stage, ...]
    iterations: int | None
    seed: int

    @property
    def start(self) -> Floats:
        return np.array(self.origin)

    @property
    def stage(self) -> Stage:
        """The run's own settings, after any that it branched from."""
        return self.stages[-1]

    @property
    def work(self) -> float:
        """About how long an iteration takes, in multiplications."""
        return self.stage.optimizer.work(self.landscape.objective)

    def stage_at(self, t: int) -> Stage:
        return next(stage for stage in reversed(self.stages) if stage.first <= t)

    @property
    def stable_rate(self) -> float | None:
        """The rate below which this run is sure to settle, where theory gives one."""
        stage, landscape = self.stage, self.landscape
        limit = stage.optimizer.limit
        if not (limit and landscape.steepest) or stage.batch_size:
            return None
        # With memory, the limit is only proved for a quadratic.
        proved = landscape.quadratic or not stage.optimizer.memory
        return limit(**stage.settings) / landscape.steepest if proved else None

    def rate_factor(self, stage: Stage, t: int) -> float:
        schedule = SCHEDULES[stage.method.schedule]
        total = (self.iterations or OPEN_ENDED) - stage.since
        return schedule.factor(t - stage.since, total, **stage.method.values(schedule.settings))

    def batch_rows(self, t: int) -> Indices | None:
        """The training rows behind the gradient at iteration t; None for all of them."""
        if not (size := self.stage_at(t).batch_size):
            return None
        epoch, place = divmod(t, math.ceil(self.landscape.rows / size))
        return _shuffled(self.seed, epoch, self.landscape.rows)[place * size : (place + 1) * size]

    def objective_at(self, t: int) -> Objective:
        rows = self.batch_rows(t)
        return self.landscape.objective if rows is None else self.landscape.batch(rows)

    def rows_processed(self, t: int) -> int:
        """How many rows the first t updates visited."""
        m, total = self.landscape.rows, 0
        for stage, end in zip(self.stages, [*(s.first for s in self.stages[1:]), t], strict=True):
            size = stage.batch_size or m
            for sign, updates in ((1, min(end, t)), (-1, min(stage.first, t))):
                epochs, batches = divmod(updates, math.ceil(m / size))
                total += sign * (epochs * m + batches * size)
        return total

    def require_room(self, members: int) -> None:
        """Refuse a batch of descents that would not fit in memory."""
        if members * self.stage.optimizer.numbers(self.landscape.objective.size) > MOST_IN_BATCH:
            raise InputError(f"This problem has too many parameters for {members:,} runs at once.")

    def states(self, theta: Floats, **overrides: Floats) -> Iterator[dict[str, Any]]:
        """The descent itself: at each iteration, `theta`, its gradient `g` and the memory.

        `theta` may carry a batch axis, and `overrides` give its members their own last stage's
        `lr` or settings. `cost` is that of the rows behind `g`, or None where it is not free.
        The one dictionary is reused, so take what is needed before asking for the next. A caller
        that replaces `g` steers the update, which is how a student's mistakes are replayed.
        """
        state: dict[str, Any] = {"theta": theta, "cost": None}
        ends = [stage.first for stage in self.stages[1:]]
        for stage, end in zip(self.stages, [*ends, None], strict=True):
            own = {"lr": stage.lr, **stage.settings} | ({} if end is not None else overrides)
            state |= own
            if stage.since == stage.first:
                state |= dict.fromkeys(stage.optimizer.memory, np.zeros_like(theta))
            update, scheduled = stage.optimizer.update, stage.method.schedule != "constant"
            state["objective"] = objective = self.landscape.objective
            with_cost = stage.batch_size or objective.work >= DEAR
            for t in count(stage.first) if end is None else range(stage.first, end):
                if stage.batch_size:
                    state["objective"] = objective = self.objective_at(t)
                if with_cost:
                    state["cost"], state["g"] = objective.cost_and_gradient(theta)
                else:
                    state["g"] = objective.gradient(theta)
                yield state
                if scheduled:
                    state["lr"] = own["lr"] * self.rate_factor(stage, t)
                state["t"] = t + 1 - stage.since
                state |= update(**state)
                state["theta"] = theta = theta - state["step"]
            state["cost"] = None


@lru_cache(maxsize=2)
def _shuffled(seed: int, epoch: int, m: int) -> Indices:
    return np.random.default_rng([seed, epoch]).permutation(m)


def plan(experiment: Experiment, earlier: Sequence[Course] = ()) -> list[Course]:
    """A course for each run, reusing what still holds of the `earlier` ones."""
    landscapes = _landscapes(experiment, [course.landscape for course in earlier])
    return [
        _course(experiment, run, landscape)
        for run, landscape in zip(experiment.runs, landscapes, strict=True)
    ]


def _landscapes(experiment: Experiment, known: list[Landscape]) -> list[Landscape]:
    source, problem = experiment.source, experiment.problem
    if isinstance(source, str):
        same = [one for one in known if isinstance(one, FunctionLandscape) and one.source == source]
        return [same[0] if same else FunctionLandscape(source)] * len(experiment.runs)
    key = Dataset.key_for(source, problem, experiment.seed)
    alike = [one for one in known if isinstance(one, DataLandscape) and one.dataset.key == key]
    dataset = alike[0].dataset if alike else Dataset(source, problem, experiment.seed)
    by_scale = {one.scale: one for one in alike if one.l2 == problem.l2}
    scales = [run.scale or problem.scale for run in experiment.runs]
    for scale in set(scales) - set(by_scale):
        by_scale[scale] = DataLandscape(dataset, scale, problem.l2)
    return [by_scale[scale] for scale in scales]


def _course(experiment: Experiment, run: Run, landscape: Landscape) -> Course:
    start, size = _start(experiment, landscape), landscape.objective.size
    if (experiment.iterations or 0) * size > MOST_KEPT:
        raise InputError(
            f"With {size:,} parameters, up to {MOST_KEPT // size:,} iterations can be kept.",
            "iterations",
        )
    stages: list[Stage] = []
    methods = [*(leg.method for leg in run.earlier), run.method]
    for method, first in zip(methods, [0, *(leg.until for leg in run.earlier)], strict=True):
        stage = _stage(method, landscape, start)
        first = max(first, stages[-1].first if stages else 0)
        carries_on = stages and stages[-1].method.optimizer == method.optimizer
        stages.append(replace(stage, first=first, since=stages[-1].since if carries_on else first))
    return Course(
        landscape, tuple(start.tolist()), tuple(stages), experiment.iterations, experiment.seed
    )


def _start(experiment: Experiment, landscape: Landscape) -> Floats:
    if experiment.start is None:
        return landscape.default_start
    if len(experiment.start) != len(landscape.names):
        raise InputError(
            f"The start needs {numbers.count(len(landscape.names), 'number')}, for "
            f"{listing(landscape.names)}; it has {len(experiment.start)}.",
            "start",
        )
    start = np.array(experiment.start, dtype=float)
    if isinstance(landscape, DataLandscape):
        return landscape.dataset.units[experiment.problem.scale].convert(start, landscape.units)
    return start


def with_start(experiment: Experiment, landscape: Landscape, start: Floats) -> Experiment:
    """Move every run's start to a point given in `landscape`'s units."""
    if isinstance(landscape, DataLandscape):
        start = landscape.units.convert(start, landscape.dataset.units[experiment.problem.scale])
    return replace(experiment, start=tuple(start.tolist()))


def _stage(method: Method, landscape: Landscape, start: Floats) -> Stage:
    optimizer = OPTIMIZERS[method.optimizer]
    if landscape.objective.size > (optimizer.most_parameters or math.inf):
        raise InputError(
            f"{optimizer.title} takes up to {optimizer.most_parameters:,} parameters; "
            f"this problem has {landscape.objective.size:,}.",
            "optimizer",
        )
    size = method.batch_size if (method.batch_size or math.inf) < landscape.rows else None
    return Stage(method, method.lr or automatic_rate(optimizer, landscape, start, size), size)


def automatic_rate(
    optimizer: Optimizer, landscape: Landscape, start: Floats, batch_size: int | None
) -> float:
    rate = optimizer.rate(landscape.terrain(start, batch_size))
    return numbers.round_down(rate) if 0 < rate < math.inf else 1.0
