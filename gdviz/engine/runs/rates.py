"""The automatic learning rate: an optimizer's first guess, refined by a short trial.

The trial never asks for the optimum, which may be slow to find. The lowest cost that any of its
rates reaches stands in for it.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from weakref import ref

import numpy as np

from gdviz.common.arrays import Floats
from gdviz.common.numbers import round_down
from gdviz.common.progress import SLOW_WORK, interruptible, pause
from gdviz.engine.experiment.method import Method
from gdviz.engine.problems.landscape import TOLERANCE, Landscape
from gdviz.engine.runs.plan import RunPlan, Segment
from gdviz.engine.runs.sampling import MIN_ROWS
from gdviz.maths.iteration import Iteration
from gdviz.maths.objective import Objective

POWERS = np.arange(-4, 12) / 5  # the rates on trial are the first guess times 10 to these
MAX_FACTOR = 100  # the last rate only shows that the one before it is safe
LOOKS = np.r_[:5, 5:201:5]  # when the cost is read; an odd gap sees both sides of a zigzag
MAX_WORK = 3e4  # of one gradient, which keeps a trial to some tens of milliseconds
ARRIVED = TOLERANCE**2  # of the fall in cost, which goes as distance squared
MAX_JITTER = 5e-5  # of the fall in cost
MAX_SWING = 1e-3  # of the fall in cost
SLACKS = np.linspace(0.02, 0.12, 21)  # how much worse than the best is still almost as good


def first_guess(segment: Segment, landscape: Landscape, start: Floats) -> float:
    """The rate that the optimizer declares."""
    rate = segment.optimizer.rate(landscape.curvature_bounds(start, segment.batch_size))
    return round_down(rate) if 0 < rate < math.inf else 1.0


def refined(segment: Segment, landscape: Landscape, start: Floats) -> float:
    """The first guess, or a rate that does clearly better with the segment's settings."""
    guess, method = first_guess(segment, landscape, start), segment.method
    if not segment.optimizer.trial or segment.batch_size:  # the batches' luck would pick the winner
        return guess
    if landscape.hidden:  # the first steps say little about a network's later ones
        return guess
    jitters = segment.optimizer.jitters and method.schedule == "constant"
    settings = tuple(segment.settings.items())
    return _winner(
        _Trial(ref(landscape), tuple(start.tolist()), method.optimizer, settings, guess, jitters)
    )


def descend_at_rates(
    plan: RunPlan, objective: Objective, rates: Floats, looks: set[int], **settings: Floats
) -> Iterator[Iteration]:
    """One batched descent with a member for each rate, seen at the iterations in `looks`."""
    theta = np.tile(plan.start, (rates.size, 1))
    walk = plan.walk(theta, None, objective, lr=rates.reshape(-1, 1), **settings)
    slow = plan.segment.optimizer.work(objective) * rates.size > SLOW_WORK
    for t in range(max(looks) + 1):
        pause.get()()  # the window comes first
        now = interruptible(walk.__next__, slow=slow)
        if t in looks:
            yield now


@dataclass(frozen=True)
class _Trial:
    landscape: ref[Landscape]  # weak, so that the cache keeps no data alive
    start: tuple[float, ...]
    optimizer: str
    settings: tuple[tuple[str, float], ...]
    guess: float
    jitters: bool


@lru_cache(maxsize=64)
@np.errstate(all="ignore")
def _winner(trial: _Trial) -> float:
    landscape = trial.landscape()
    assert landscape
    if (objective := _affordable(landscape)) is None:
        return trial.guess
    costs, rate = _costs(trial, landscape, objective), trial.guess
    fall = costs[0, 0] - costs.min()
    if not 1e-9 * abs(costs[0, 0]) < fall < math.inf:  # the start is at the bottom already
        return rate
    if np.isfinite(scores := _scores(costs, fall, trial.jitters)).any():
        rate *= 10 ** _power(scores)
    elif trial.jitters:
        rate = _calm_rate(trial, landscape, fall)
    return round_down(rate) if 0 < rate < math.inf else trial.guess


def _affordable(landscape: Landscape) -> Objective | None:
    """The objective or a sample of its rows, if either is small enough for a trial."""
    objective = landscape.objective
    if objective.work <= MAX_WORK or not landscape.design:
        return objective
    rows = int(len(landscape.data.objective.Y) * MAX_WORK / objective.work)
    return objective.subsample(rows) if rows >= MIN_ROWS * objective.size else None


def _costs(trial: _Trial, landscape: Landscape, objective: Objective) -> Floats:
    """A row for each look and a column for each rate."""
    segment = Segment(Method(trial.optimizer, settings=dict(trial.settings)), trial.guess, None)
    plan = RunPlan(landscape, trial.start, (segment,), iterations=None, seed=0)
    looks = descend_at_rates(plan, objective, trial.guess * 10**POWERS, set(LOOKS.tolist()))
    costs = [objective.cost(now.theta) for now in looks]
    return np.where(np.isfinite(costs), costs, np.inf)


def _scores(costs: Floats, fall: float, jitters: bool) -> Floats:
    """The area under each cost curve on a log scale, or infinity for a rate that is unsafe.

    To arrive at once scores 0, and to stand still scores 1.
    """
    left = np.maximum((costs - costs.min()) / fall, ARRIVED)
    if jitters:  # it can only pass through the optimum, and the run ends there
        left = np.minimum.accumulate(left)
        safe = left[-1] <= ARRIVED
    else:  # a dip counts only if the cost stays down
        left = np.maximum.accumulate(left[::-1])[::-1]
        # To end clearly higher than a smaller rate is to swing, perhaps for ever.
        ends = left[-1]
        safe = (ends < 1) & (ends <= np.minimum.accumulate(ends) + MAX_SWING)
    safe &= np.append(safe[1:], False)  # the next rate up must work too, so this one is no fluke
    safe &= costs.max(axis=0) <= costs[0]  # a leap above the start looks like divergence
    areas = np.trapezoid(1 - np.log(left) / np.log(ARRIVED), LOOKS / LOOKS[-1], axis=0)
    return np.where(safe, areas, np.inf)


def _power(scores: Floats) -> float:
    """Of the powers that score almost best, the one nearest to the first guess.

    It is a mean over several meanings of "almost", and may lie between two powers that were tried,
    so that the rate glides while something is dragged.
    """
    powers = np.arange(100 * POWERS[0], 100 * POWERS[-1]) / 100
    between = np.interp(powers, POWERS, np.minimum(scores, 1e300))
    best = between.min()
    good = between <= best + SLACKS[:, None] * min(best, abs(1 - best))
    return float(powers[np.where(good, np.abs(powers), np.inf).argmin(axis=1)].mean())


def _calm_rate(trial: _Trial, landscape: Landscape, fall: float) -> float:
    """Jitter of ±α / 2 in p parameters adds at most L p α² / 8 to the cost."""
    largest = landscape.curvature_bounds(np.array(trial.start), None).largest
    return math.sqrt(8 * MAX_JITTER * fall / len(trial.start)) / math.sqrt(largest)
