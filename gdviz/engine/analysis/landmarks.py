"""Where a run goes, as far as a picture should follow it."""

from typing import NamedTuple

import numpy as np

from gdviz.common.arrays import Floats, Indices
from gdviz.engine.runs.checkpoints import Replayed
from gdviz.engine.runs.trace import Trace
from gdviz.maths.optimum.answer import NoOptimum

MAX_ROWS = 2000  # in the sample that shapes a picture; more than a compressed cost has
MAX_LANDMARKS = 40
MAX_NUMBERS = 2_000_000  # in the parameters that a frame draws
LONG = 1000  # iterations
MAX_HOPS = 8
MAX_HOP_COST = 150  # times the start's, each less the minimum
MAX_HOP_LENGTH = 12  # times the way from the start to the optimum


class Anchor(NamedTuple):
    """The point that a run's pictures are built around."""

    theta: Floats
    cost: float
    t: int | None  # the iteration that it is, or None for the optimum

    @property
    def name(self) -> str:
        return "the optimum" if self.t is None else "the run's lowest point"


def anchor_of(trace: Trace) -> Anchor:
    if trace.optimum and not is_far(trace):
        return Anchor(trace.optimum.theta, trace.optimum.cost, None)
    t = int(trace.costs.argmin())
    if trace.checkpointed:
        kept = every_kept(trace)
        t = int(kept[trace.costs[kept].argmin()])
    return Anchor(trace.path[t], float(trace.costs[t]), t)


@np.errstate(all="ignore")
def is_far(trace: Trace) -> bool:
    """Whether a run that has done real work would be a speck in a picture of its optimum.

    One that has hardly lowered its cost does not count: there the speck is the lesson.
    """
    if not (trace.optimum and trace.landscape.design):
        return False
    if trace.status is None and trace.last < LONG:
        return False  # it may yet get there
    t, start = trace.costs.argmin(), trace.path[0]
    if not trace.costs[t] - trace.optimum.cost < 0.45 * (trace.costs[0] - trace.optimum.cost):
        return False
    objective = trace.landscape.data.objective
    moves = objective.centred(np.array([trace.path[t], trace.optimum.theta]) - start)
    gone, whole = np.hypot.reduce(np.abs(moves), axis=1)
    if not gone < 0.15 * whole:
        return False
    # Unscaled, a short move can change the predictions a lot. Unequal axes will show that one.
    scores = objective.subsample(MAX_ROWS).scores(moves).reshape(2, -1)
    gone, whole = np.hypot.reduce(np.abs(scores), axis=1)
    return bool(gone < 0.3 * whole)


def is_separable(trace: Trace) -> bool:
    return isinstance(trace.solution, NoOptimum) and trace.solution.separable


def hops(trace: Trace) -> range:
    """The iterations at which a diverging run begins to climb: as many as a picture can hold."""
    if trace.status != "diverged" or not (risen := trace.costs > trace.costs[0]).any():
        return range(0)
    first = int(risen.argmax()) - 1
    some = slice(first, first + MAX_HOPS + 1)
    fits = trace.costs[some] <= _cost_times(trace, MAX_HOP_COST)
    if trace.optimum:
        with np.errstate(all="ignore"):
            lengths = np.hypot.reduce(np.abs(trace.path[some] - trace.optimum.theta), axis=1)
            way = np.hypot.reduce(np.abs(trace.path[0] - trace.optimum.theta))
            fits &= lengths <= MAX_HOP_LENGTH * way
    climb = range(first, first + max(int(np.cumprod(fits).sum()), 1))
    return climb if np.array_equal(trace.kept(np.array(climb)), climb) else range(0)


def last_drawn(trace: Trace) -> int:
    """Where a path stops. Once a run has left for good, its swings would only flood the view."""
    limit = _cost_times(trace, MAX_HOP_COST)
    if trace.costs[-1] <= limit:
        return trace.last
    return int(np.flatnonzero(trace.costs <= limit)[-1]) + 1


def wavers(trace: Trace, first: int = 0) -> bool:
    """Whether the cost rises anywhere from iteration `first` on, by more than rounding error."""
    costs = trace.costs[first : last_drawn(trace)]
    return bool((np.diff(costs) > 1e-12 * abs(trace.costs[0])).any())


def landmarks(trace: Trace) -> Indices:
    """A few iterations that give the path's shape: the early ones, then ever fewer."""
    end = min(climb.stop, trace.last) if (climb := hops(trace)) else last_drawn(trace)
    spread = np.geomspace(1, end + 1, MAX_LANDMARKS).round().astype(int) - 1
    return trace.ready(np.append(spread, np.array(climb, dtype=int)))


def opening(trace: Trace, most: int) -> Indices:
    """The first iterations, as far as they are kept and quick to draw."""
    return trace.kept(np.arange(min(trace.last + 1, most, affordable(trace))))


def affordable(trace: Trace) -> int:
    """How many of its points one frame can place."""
    return max(MAX_NUMBERS // trace.path.shape[1], MAX_LANDMARKS // 2)


def every_kept(trace: Trace) -> Indices:
    if isinstance(trace.path, Replayed):
        times = trace.path.checkpoints.times
        return np.append(times[times < trace.last], trace.last)
    return np.arange(trace.last + 1)


def _cost_times(trace: Trace, factor: float) -> float:
    first = float(trace.costs[0])
    return first + factor * abs(first - (trace.optimum.cost if trace.optimum else 0))
