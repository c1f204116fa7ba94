"""How a run ended."""

import math
from typing import cast

import numpy as np

from gdviz.common.arrays import Floats, Indices
from gdviz.engine.problems.network_landscape import NetworkLandscape
from gdviz.engine.runs.health import LEARNED, UNLEARNED, Health
from gdviz.engine.runs.plan import RunPlan
from gdviz.engine.runs.trace import Status, Trace

MIN_TAIL = 6  # updates
MAX_SAMPLED = 100  # iterations of a mini-batch run's tail
LEVEL_FOR, WINDOW, RESTS_FOR = 500, 100, 30  # iterations
PATIENCE = 4  # times as long
LEVEL = 2e-3  # of a blind guess's cost


def levelled_off(costs: Floats, plan: RunPlan) -> bool:
    """Whether a network's cost has all but stopped changing.

    A level cost may be only a plateau. So a run with much left to learn must stay level for longer,
    and one that does no better than a blind guess never counts.
    """
    blind = _blind_cost(plan) or costs[0]
    span = LEVEL_FOR * (1 if costs[-1] < LEARNED * blind else PATIENCE)
    span //= 10 if plan.segment.uses_curvature else 1  # whose steps go much further
    span = max(span, 5 * math.ceil(plan.epoch(plan.segment) / 5))
    if len(costs) - plan.segment.first <= span:
        return False
    means = costs[-span:].reshape(5, -1).mean(axis=1)
    allowed = LEVEL * blind * (1 if costs[-1] < LEARNED * blind else 2)
    learned = means[-1] <= min(costs[0], UNLEARNED * blind)
    return bool(learned and np.ptp(means) < allowed and costs[-1] < means[-1] + allowed)


def _blind_cost(plan: RunPlan) -> float:
    return cast(NetworkLandscape, plan.landscape).blind_cost


def _at_rest(trace: Trace) -> bool:
    late = trace.costs[-RESTS_FOR:]
    still = len(late) == RESTS_FOR and np.ptp(late) <= 1e-9 * min(late[-1], trace.costs[0])
    return bool(still and late[-1] <= trace.costs[0]) or levelled_off(trace.costs, trace.plan)


def tail(trace: Trace) -> Indices:
    """The last tenth of the iterations. Judged on those, a steady cycle keeps one verdict."""
    length = min(max(trace.last // 10, MIN_TAIL), trace.last)
    times = np.arange(trace.last - length + 1, trace.last + 1)
    if trace.measured is not None:
        times = np.union1d(np.intersect1d(times, trace.measured), times[-1:])
    if trace.batch_costs is None or len(times) <= MAX_SAMPLED:
        return times
    return np.asarray(times[np.linspace(0, len(times) - 1, MAX_SAMPLED).round().astype(int)])


@np.errstate(all="ignore")
def status_of(trace: Trace) -> Status:
    if trace.halted:
        return "diverged" if trace.halted == "overflow" else "unfinished"
    if trace.landscape.converged(trace.path[-1:], trace.gradients[-1:], trace.plan.start)[0]:
        return "converged"
    if trace.landscape.hidden and _at_rest(trace):
        return "unfinished" if Health(trace).stuck else "converged"
    if not trace.last:
        return "unfinished"
    times, size = tail(trace), abs(trace.costs[0])
    allowed = 0.01 * size
    if trace.batch_costs is not None:
        # Batches differ from the whole cost by this. It is capped, as it grows in a blow-up.
        noise = np.std(trace.batch_costs[times] - trace.costs[times])
        allowed = max(allowed, np.fmin(noise, size))
    # A network that falls back to a blind guess has collapsed, and a finding says why.
    ceiling = (
        max(trace.costs[0], _blind_cost(trace.plan)) if trace.landscape.hidden else trace.costs[0]
    )
    return "diverged" if trace.costs[times].mean() > ceiling + allowed else "unfinished"
