"""Thousands of starts flowing down together, as one batched descent."""

import math
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from gdviz.common.arrays import Flags, Floats, Indices
from gdviz.common.progress import SLOW_WORK, interruptible, report
from gdviz.engine.analysis.plane import Plane
from gdviz.engine.runs.plan import RunPlan
from gdviz.engine.runs.sampling import sample_size
from gdviz.maths.speed.tilted import TiltedSample

MAX_STARTS = 10_000
MAX_ITERATIONS = 1000
LOST = -1
STEP_WORK = 5e7  # for all the members: about a frame
MIN_SAMPLE = 300  # rows
RESTS_FOR = 10  # iterations
UNSEEN = 1e-3  # of the view: less than a pixel


@dataclass(frozen=True, eq=False)
class Swarm:
    places: Floats  # (iterations + 1, starts, 2), as shares of the way across `corners`
    corners: Floats
    sample: int | None  # the rows behind each step, if not all
    fates: Indices | None = None  # once it ends: each one's basin, the commonest 0; or LOST

    def at(self, t: int) -> Floats:
        """Where on the plane each member is."""
        shares = self.places[min(t, len(self.places) - 1)]
        return self.corners[0] + shares * (self.corners[1] - self.corners[0])  # type: ignore[no-any-return]


def flow(plan: RunPlan, plane: Plane, corners: Floats, starts: int) -> Iterator[Swarm]:
    """Ever longer swarms, from a grid of about `starts` starts between `corners` of `plane`."""
    starts = min(starts, MAX_STARTS)
    if plan.batched:  # noise keeps every cost above the lowest, so levelling would draw a ring
        plane = replace(plane, levelling=None)
    side = int(starts**0.5)
    sides = (side, side) if len(plan.origin) > 1 else (starts, 1)
    plan.require_room(math.prod(sides))
    total = min(MAX_ITERATIONS if plan.iterations is None else plan.iterations, MAX_ITERATIONS)
    size = corners[1] - corners[0]
    grid = np.stack(np.meshgrid(*[(np.arange(n) + 0.5) / n for n in sides]), axis=-1).reshape(-1, 2)
    first = plane.start_at(corners[0] + grid * size, plan.start)
    places = np.empty((total + 1, len(grid), 2), dtype=np.float32)
    objective, rows = plan.landscape.objective, sample_size(plan, STEP_WORK / len(grid), MIN_SAMPLE)
    if rows:
        objective = TiltedSample(objective, rows, plane.through)
    sample = None if plan.segment.batch_size else rows
    walk, told = plan.walk(first, None, objective), time.perf_counter()
    slow = plan.segment.optimizer.work(objective) * len(grid) > SLOW_WORK
    for t in range(total + 1):
        report(t / (total + 1))
        with np.errstate(all="ignore"):
            theta = interruptible(walk.__next__, slow=slow).theta
            costs = objective.cost(theta) if rows and plane.levelling else None
            places[t] = (plane.place(theta, costs) - corners[0]) / size
        if t > plan.segment.first + RESTS_FOR and _at_rest(places[: t + 1], total - t):
            places = places[: t + 1].copy()
            break
        if time.perf_counter() - told > 0.1:
            told = time.perf_counter()
            yield Swarm(places[: t + 1], corners, sample)
    with np.errstate(all="ignore"):
        cost = objective.cost
        lost = ~(cost(theta) <= np.fmax.reduce(cost(first))) | ~(np.abs(places[-1]) < 50).all(
            axis=1
        )
    yield Swarm(places, corners, sample, _basins(places[-1], lost))


@np.errstate(all="ignore")
def _at_rest(places: Floats, steps_left: int) -> bool:
    """Whether no member would be seen to move again, even if it kept its speed."""
    if len(places) % RESTS_FOR:  # to look takes as long as a step
        return False
    moves = np.abs(np.diff(places[-RESTS_FOR:], axis=0))
    return not (moves * steps_left > UNSEEN).any()


def _basins(ends: Floats, lost: Flags) -> Indices:
    """Number the clumps in which the members end."""
    from scipy.ndimage import label

    cells = (np.where(lost[:, None], 0, ends).clip(-1, 2) * 60 + 60).astype(int)
    taken = np.zeros((181, 181), dtype=bool)
    taken[tuple(cells[~lost].T)] = True
    clumps = label(taken, np.ones((3, 3)))[0][tuple(cells.T)]
    rank = np.argsort(np.argsort(-np.bincount(clumps, weights=~lost), kind="stable"))
    return np.where(lost, LOST, rank[clumps])
