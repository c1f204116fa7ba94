"""Many learning rates as one batched descent."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from gdviz.common.arrays import Floats
from gdviz.common.numbers import round_down
from gdviz.common.progress import report
from gdviz.engine.experiment.experiment import Experiment
from gdviz.engine.runs.plan import RunPlan
from gdviz.engine.runs.rates import MAX_FACTOR, descend_at_rates, first_guess
from gdviz.engine.runs.sampling import on_a_sample, sample_size
from gdviz.engine.runs.trace import Trace
from gdviz.maths.optimizers import Optimizer

RATES = 200
MAP_SIDE = 48
USUAL_ITERATIONS = 100  # for a run with no set length
LONGEST_TUNING = 1000
FIRST_WORK = 8e8  # of a sweep on a sample: a fifth of a second
WORTH_SAMPLING = 4  # times as many rows as the sample has
MIN_SAMPLE = 200  # rows
SLOW_WORK = 1e10  # of a sweep, from which a coarse one comes first if no sample can
FEW_RATES, SMALL_MAP_SIDE = 16, 6
BETWEEN_FEW = np.geomspace(0.6, 1 / 0.6, 5)  # times the best of few rates
NEAR_BEST = np.geomspace(0.6, 1.15, 6)  # times a sample's best rate, which may be a little too bold


@dataclass(frozen=True, eq=False)
class RateSweep:
    rates: Floats
    momenta: Floats | None  # for a map, whose rows they label
    costs: Floats  # after `iterations`; infinite where the run overflowed
    iterations: int
    arrivals: Floats  # about when each converged; infinite if it did not
    sample: int | None = None  # the rows that it used, if not all

    @property
    def best(self) -> tuple[int, ...]:
        """Where a run converged soonest or, if none did, ended lowest."""
        score = self.arrivals if np.isfinite(self.arrivals).any() else self.costs
        return tuple(map(int, np.unravel_index(score.argmin(), score.shape)))


def sweep_rates(plan: RunPlan) -> Iterator[RateSweep]:
    """The final cost at 200 rates around those that suit the plan's optimizer.

    If that is slow, a sweep on a sample or at fewer rates comes first.
    """
    for one, is_coarse in _stages(plan, RATES):
        rates = _rates(plan, FEW_RATES if is_coarse else RATES)
        yield RateSweep(rates, None, *_run(one, rates, _length(one)), _sample_of(one, plan))


def sweep_momentum(plan: RunPlan) -> Iterator[RateSweep]:
    """The same for each rate and momentum; by the momentum optimizer if this one has none."""
    if not (name := momentum_setting(plan.segment.optimizer)):
        method = plan.segment.method.changed(optimizer="momentum")
        segment = replace(plan.segment, method=method, since=plan.segment.first)
        plan, name = replace(plan, segments=(*plan.segments[:-1], segment)), "beta"
    for one, is_coarse in _stages(plan, MAP_SIDE**2):
        side = SMALL_MAP_SIDE if is_coarse else MAP_SIDE
        rates, momenta = _rates(plan, side), np.linspace(0, 0.99, side)
        rate, momentum = np.meshgrid(rates, momenta)
        found = _run(one, rate, _length(one), **{name: momentum.reshape(-1, 1)})
        yield RateSweep(rates, momenta, *found, _sample_of(one, plan))


def _stages(plan: RunPlan, members: int) -> list[tuple[RunPlan, bool]]:
    """What to sweep in turn, and whether coarsely."""
    steps = members * (_length(plan) + 1)
    rows = sample_size(plan, FIRST_WORK / steps, MIN_SAMPLE)
    if rows and WORTH_SAMPLING * rows <= plan.landscape.rows and not plan.segment.batch_size:
        return [(on_a_sample(plan, FIRST_WORK / steps, MIN_SAMPLE), False), (plan, False)]
    return [(plan, True), (plan, False)] if steps * plan.work > SLOW_WORK else [(plan, False)]


def _sample_of(stage: RunPlan, plan: RunPlan) -> int | None:
    return None if stage is plan else stage.landscape.rows


def _length(plan: RunPlan) -> int:
    return plan.segment.first + USUAL_ITERATIONS if plan.iterations is None else plan.iterations


def momentum_setting(optimizer: Optimizer) -> str | None:
    return next((s.name for s in optimizer.settings if s.title == "Momentum"), None)


def tuned(experiment: Experiment, traces: tuple[Trace, ...]) -> Experiment:
    """Each run with its best rate, so that a race is fair."""
    for index, trace in enumerate(traces):
        plan = trace.plan
        horizon = plan.segment.first + min(max(trace.last, USUAL_ITERATIONS), LONGEST_TUNING)
        sweep = _tuning(replace(plan, iterations=plan.iterations or horizon))
        stands = trace.status == "converged" and (trace.converged_at or 0) <= sweep.arrivals.min()
        lr = plan.segment.lr if stands else float(sweep.rates[sweep.best])
        method = experiment.runs[index].method.changed(lr=lr)
        experiment = experiment.with_run(index, method=method)
    return experiment


def _tuning(plan: RunPlan) -> RateSweep:
    """A sample or a coarse sweep only narrows the choice. All the rows decide."""
    sweep = next(sweep_rates(plan))
    if sweep.sample is None and len(sweep.rates) == RATES:
        return sweep
    near = NEAR_BEST if sweep.sample else BETWEEN_FEW
    rates = np.array([round_down(rate, 3) for rate in sweep.rates[sweep.best] * near])
    enough = int(min(2 * sweep.arrivals.min() + 10, sweep.iterations))
    return RateSweep(rates, None, *_run(plan, rates, enough))


def rate_range(plan: RunPlan) -> tuple[float, float]:
    """From a rate that crawls to one that is too large."""
    suits = first_guess(plan.segment, plan.landscape, plan.start)
    highest = min(4 * plan.stable_rate if plan.stable_rate else MAX_FACTOR * suits, 1e307)
    highest *= 1 if plan.landscape.constant_curvature or not plan.stable_rate else 10
    return suits / 300, highest


def _rates(plan: RunPlan, count: int) -> Floats:
    return np.array([round_down(rate, 3) for rate in np.geomspace(*rate_range(plan), count)])


@np.errstate(all="ignore")
def _run(
    plan: RunPlan, rates: Floats, total: int, **settings: Floats
) -> tuple[Floats, int, Floats]:
    landscape, start = plan.landscape, plan.start
    plan.require_room(rates.size)
    report(0)
    arrivals = np.full(rates.size, np.inf)
    for now in descend_at_rates(plan, landscape.objective, rates, _looks(total), **settings):
        report(now.t / (total + 1))
        converged = landscape.converged(now.theta, now.g, start)
        arrivals = np.where(converged, np.minimum(arrivals, now.t), np.inf)
    costs = landscape.objective.cost(now.theta)
    costs = np.where(np.isfinite(costs), costs, np.inf)
    return costs.reshape(rates.shape), total, arrivals.reshape(rates.shape)


def _looks(total: int) -> set[int]:
    """Iterations at widening gaps, as checking for convergence costs more than stepping."""
    looks, t = {total}, 1
    while t < total:
        looks.add(t)
        t = int(t * 1.08) + 1
    return looks
