"""Which learning rates are slow, good, too big or unstable for one run.

Each rate on trial is a real run, judged by the checks that make the findings. So the zones and
the findings agree, for any optimizer and any setting.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from typing import Literal

import numpy as np

from gdviz.common.progress import pause
from gdviz.engine.analysis.findings.of_speed import oscillating, slow
from gdviz.engine.runs.plan import RunPlan
from gdviz.engine.runs.planning import automatic_rate
from gdviz.engine.runs.recording import descend
from gdviz.engine.runs.sampling import on_a_sample
from gdviz.engine.runs.status import status_of, tail
from gdviz.engine.runs.trace import Trace

ZoneName = Literal["slow", "good", "too big", "unstable"]

MAX_DOUBLINGS = 12  # of the automatic rate, up or down
BISECTIONS = 5  # of one doubling, which finds an edge to about 2%
MIN_ITERATIONS, MAX_ITERATIONS, TRIAL_WORK = 100, 1000, 3e8  # of one trial
SAMPLED_WORK, MAX_WORK = 3e5, 1e7  # of one gradient: from here a sample is tried, or nothing
MIN_SAMPLE = 2000  # rows
LAG, GRACE = 2, 10  # clearly slower is twice the iterations, and ten more
LEAP = 0.01  # above the starting cost, as a share of it
SLOW_SPAN, OPEN_SPAN, UNSTABLE_SPAN = 100, 30, 4  # from end to end of a zone with one edge


@dataclass(frozen=True)
class Zone:
    name: ZoneName
    low: float
    high: float


@np.errstate(all="ignore")
def rate_zones(plan: RunPlan) -> tuple[Zone, ...]:
    """From the smallest rates up, with no gaps. Empty if no rate is good, or trials are too slow.

    The plan's own rate plays no part.
    """
    if plan.landscape.hidden:  # a short trial says too little about how a network's run ends
        return ()
    automatic, sample = automatic_rate(plan), on_a_sample(plan, SAMPLED_WORK, MIN_SAMPLE)
    if sample.landscape.objective.work > MAX_WORK or not 1e-290 < automatic < 1e290:
        return ()
    trials = _Trials(sample)
    lower = (automatic / 2**n for n in range(MAX_DOUBLINGS))
    if (sound := next((rate for rate in lower if not trials.troubled(rate)), None)) is None:
        return ()
    good = trials.as_good_as(sound)
    low, high = min(_edge(good, sound, 1 / 2), 0.99 * sound), _edge(good, sound, 2)
    top = sound * 2**MAX_DOUBLINGS
    unstable = _sharp_limit(plan) or trials.first_unstable(high, top)
    zones = [Zone("slow", low / SLOW_SPAN, low)] if low > sound / 2**MAX_DOUBLINGS else []
    if unstable:
        high = min(high, unstable)
        zones += [Zone("good", low, high), Zone("too big", high, unstable)]
        zones.append(Zone("unstable", unstable, UNSTABLE_SPAN * unstable))
    elif high < top:
        zones += [Zone("good", low, high), Zone("too big", high, OPEN_SPAN * high)]
    else:
        zones.append(Zone("good", low, OPEN_SPAN * sound))
    return tuple(zone for zone in zones if zone.low < zone.high)


def _sharp_limit(plan: RunPlan) -> float | None:
    """On a perfect bowl, theory says exactly where a constant rate blows up."""
    exact = plan.landscape.constant_curvature and plan.segment.method.schedule == "constant"
    return plan.stable_rate if exact else None


def _edge(holds: Callable[[float], bool], rate: float, factor: float) -> float:
    """The last rate that `holds`, going on from `rate` by steps of `factor`."""
    for _ in range(MAX_DOUBLINGS):
        if not holds(rate * factor):
            break
        rate *= factor
    else:
        return rate
    for _ in range(BISECTIONS):
        factor = math.sqrt(factor)
        if holds(rate * factor):
            rate *= factor
    return rate


class _Trials:
    def __init__(self, plan: RunPlan) -> None:
        self._plan = plan
        self._first = plan.segment.first
        self._last = self._first + np.clip(TRIAL_WORK / plan.work, MIN_ITERATIONS, MAX_ITERATIONS)
        self._latest: Trace | None = None
        self.diverges = cache(lambda rate: _ended(self._run(rate)).status == "diverged")

    def _run(self, rate: float) -> Trace:
        """To its end, or until the trial's time is up. Only the latest one is kept."""
        if self._latest is None or self._latest.plan.segment.lr != rate:
            *earlier, own = self._plan.segments
            for trace in descend(replace(self._plan, segments=(*earlier, replace(own, lr=rate)))):
                pause.get()()  # the window comes first
                if trace.last >= self._last:
                    break
            self._latest = trace
        return self._latest

    def troubled(self, rate: float) -> bool:
        return self.diverges(rate) or oscillating(_ended(self._run(rate))) is not None

    def as_good_as(self, sound: float) -> Callable[[float], bool]:
        """A test of other rates against one that is not troubled."""
        model = self._run(sound)
        ceiling = model.costs[self._first :].max(initial=model.costs[0])
        ceiling += LEAP * abs(model.costs[0])
        # A run that is called slow is told to use the larger rate, if that can mend it.
        may_run_on = self._plan.iterations is not None and not self._plan.segment.batch_size
        slow_anyway = slow(model) is not None and not may_run_on

        def good(rate: float) -> bool:
            trace = self._run(rate)
            if self.troubled(rate) or self._lags(trace, model):
                return False
            if rate > sound:
                return bool((trace.costs[self._first :] <= ceiling).all())
            return rate > 0.9 * sound or slow_anyway or not slow(trace)

        return good

    def _lags(self, trace: Trace, model: Trace) -> bool:
        """Whether `model` gets as far as `trace` in clearly fewer iterations."""
        made = (trace.converged_at or trace.last) - self._first
        if trace.converged_at is not None:
            needed = model.last if model.converged_at is None else model.converged_at
            return made > LAG * (needed - self._first) + GRACE
        if not trace.last:
            return False
        later = model.costs[model.at(self._first + made // LAG) :]
        noise = 1e-12 * abs(model.costs[0])
        return bool(later.max() + noise < trace.costs[tail(trace)].mean())

    def first_unstable(self, above: float, top: float) -> float | None:
        """The rate from which runs diverge, even at several times that rate."""
        rate = above
        while (rate := 2 * rate) <= top:
            if all(self.diverges(rate * times) for times in (1, 2, UNSTABLE_SPAN)):
                return _edge(lambda other: other > above and self.diverges(other), rate, 1 / 2)
        return None


def _ended(trace: Trace) -> Trace:
    """A run that the trial cut short is judged as if it had ended there."""
    return trace if trace.status else replace(trace, status=status_of(trace))
