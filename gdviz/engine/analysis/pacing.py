"""When each iteration is shown, so that a run of any length takes about ten seconds to watch."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from gdviz.common.arrays import Floats, Indices
from gdviz.engine.analysis.landmarks import last_drawn
from gdviz.engine.runs.trace import Trace

WHOLE = 10.0  # seconds
SLOWEST = 0.8  # seconds for one iteration
OUT_OF_SIGHT = 1.0  # seconds for all that follows once every run has left the picture
FOR_THE_FALL = 0.35  # the share of the time that goes to wherever the cost falls
KNOTS = 200


@dataclass(frozen=True, eq=False)
class Pace:
    """`iterations` are on show at `seconds`. Between them, the pace is even."""

    iterations: Floats
    seconds: Floats
    gappy: tuple[Trace, ...] = ()  # those that do not have every iteration at hand

    @classmethod
    def of(cls, traces: Sequence[Trace]) -> Self:
        """Each doubling of the iterations gets the same time, and a fall in cost gets more."""
        last = max(trace.last if trace.status else trace.planned for trace in traces)
        seen = max(last_drawn(trace) if trace.status else trace.planned for trace in traces)
        knots = np.unique(np.geomspace(1, max(seen, 1) + 1, KNOTS).round().astype(int)) - 1
        doublings = np.diff(np.log(knots + 2))
        falls = np.mean([_falls(trace, knots) for trace in traces], axis=0)
        shares = (1 - FOR_THE_FALL) * doublings / doublings.sum() + FOR_THE_FALL * falls
        seconds = np.append(0, _shared_out(shares, SLOWEST * np.diff(knots)).cumsum())
        if last > knots[-1]:
            knots, seconds = np.append(knots, last), np.append(seconds, seconds[-1] + OUT_OF_SIGHT)
        gappy = tuple(one for one in traces if one.checkpointed or one.measured is not None)
        return cls(knots.astype(float), seconds, gappy)

    def time_of(self, iteration: float) -> float:
        return float(np.interp(iteration, self.iterations, self.seconds))

    def iteration_at(self, seconds: float) -> float:
        """For a frame. It waits at a checkpoint until it is time for the next."""
        iteration = self.later(0, seconds)
        for trace in self.gappy:
            if (t := int(iteration)) < trace.last:
                kept = trace.ready(np.array([t, t + 1])).tolist()
                iteration = iteration if kept == [t, t + 1] else max(k for k in kept if k <= t)
        return iteration

    def later(self, iteration: float, seconds: float) -> float:
        return float(np.interp(self.time_of(iteration) + seconds, self.seconds, self.iterations))


def eased(share: float) -> float:
    """A step that starts and ends gently is seen as one step."""
    return share * share * (3 - 2 * share)


@np.errstate(all="ignore")
def _falls(trace: Trace, knots: Indices) -> Floats:
    """The share of the whole fall in cost that comes between each knot and the next."""
    lowest = np.fmin.accumulate(trace.costs[np.minimum(knots, trace.last)])
    falls = -np.diff(lowest)
    return np.nan_to_num(falls / falls.sum(), posinf=0, neginf=0)  # type: ignore[no-any-return]


def _shared_out(shares: Floats, most: Floats) -> Floats:
    """`WHOLE` in proportion to `shares`. What one cannot take goes to the others."""
    for _ in range(8):
        shares = np.minimum(shares * WHOLE / shares.sum(), most)
    return shares
