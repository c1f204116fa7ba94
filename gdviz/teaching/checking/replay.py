"""Run a plan again, rightly or with a mistake."""

from collections.abc import Iterator, Sequence
from functools import cached_property, partial

import numpy as np

from gdviz.common.arrays import Floats, Indices
from gdviz.common.progress import report
from gdviz.engine.runs.plan import RunPlan
from gdviz.maths.iteration import Iteration
from gdviz.teaching.checking.mistakes import Gradient
from gdviz.teaching.checking.numbering import Numbering

NUDGE = 1e-15  # a rounding error, as a share of the first gradient
MARGIN = 1000  # how much further than its twin a right descent may drift
MAX_KEPT = 200_000  # numbers that one replay remembers
OVERHEAD = 20  # what keeping an iteration costs besides its parameters, in numbers


class Replay:
    """One descent for each of `rates`, run only as far as it is asked about.

    Each has a twin, nudged by a rounding error at every step. Where a descent is chaotic the two
    part, and from there on two right programs need not agree either. Without `twins`, none drifts.

    It remembers the first rows of `numberings`, where most guesses fail. To go back to any other
    iteration, it starts again.
    """

    def __init__(
        self,
        plan: RunPlan,
        numberings: Sequence[Numbering] = (),
        gradient: Gradient | None = None,
        rates: Floats | None = None,
        twins: bool = True,
    ) -> None:
        rates = np.array([plan.segment.lr]) if rates is None else rates
        self.plan, self.width = plan, len(rates) * len(plan.origin)
        rows = MAX_KEPT // (self.width + OVERHEAD) // max(len(numberings), 1)
        self._wanted = {
            t
            for n in numberings
            for of in (n.of_parameters, n.of_costs)
            for t in of[:rows].tolist()
        }
        self._kept: dict[int, tuple[Floats, Floats]] = {}
        self._length = int(numberings[0].of_parameters[-1]) if numberings else 0  # for progress
        self._new_walk = partial(_walk, plan, gradient, rates, twins)
        self._walk, self._reached = self._new_walk(), -1

    @cached_property
    def feature_sizes(self) -> Floats | float:
        """For each parameter, the length of the feature that it multiplies."""
        if not self.plan.landscape.design:
            return 1.0
        X, network = self.plan.landscape.data.objective.X, self.plan.landscape.data.network
        sizes = np.sqrt(np.einsum("ij,ij->i", X, X))
        return network.from_matrix(np.tile(sizes, (network.outputs, 1)))

    @np.errstate(all="ignore")
    def at(self, iterations: Indices) -> Floats:
        """The parameters and how far they may drift, each rising `iterations` × rates × p."""
        found = [self._kept.get(t) or self._walk_to(t) for t in iterations.tolist()]
        return np.array(found).swapaxes(0, 1)

    def _walk_to(self, t: int) -> tuple[Floats, Floats]:
        if t < self._reached:
            self._walk, self._reached = self._new_walk(), -1
        while self._reached < t:
            self._latest = next(self._walk)
            self._reached += 1
            report(self._reached / max(t + 1, self._length))
            if self._reached in self._wanted:
                self._kept[self._reached] = self._latest
        return self._latest


def _walk(
    plan: RunPlan, gradient: Gradient | None, rates: Floats, twins: bool
) -> Iterator[tuple[Floats, Floats]]:
    count, start = len(rates), plan.start
    lr = np.tile(rates, 2 if twins else 1)[:, None]
    slope = np.abs(plan.landscape.objective.gradient(start)).max()
    nudges = NUDGE * slope * np.random.default_rng(0).normal(size=(101, len(start)))
    drift = np.zeros((count, len(start)))

    def steer(now: Iteration) -> Floats:
        g = gradient(now) if gradient else now.g
        g[count:] += nudges[now.t % len(nudges)]
        return g

    for now in plan.walk(np.tile(start, (len(lr), 1)), steer, lr=lr):
        if twins:
            drift = np.fmax(drift, MARGIN * np.abs(now.theta[count:] - now.theta[:count]))
        yield now.theta[:count], drift
