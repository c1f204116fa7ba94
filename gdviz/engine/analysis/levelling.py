"""Puts each point of a picture on the isoline of its true cost.

No plane holds a path through many parameters, and the cost under a projected point is not its own.
So a point keeps its direction from the plane's lowest place, and slides along that ray to where the
plane has its cost. On a convex cost there is one such place, and a falling cost stays downhill.
"""

import numpy as np

from gdviz.common.arrays import Floats, Indices
from gdviz.engine.analysis.landmarks import MAX_ROWS, Anchor
from gdviz.engine.runs.trace import Trace

RINGS = 2.0 ** np.array([-12, -8, -6, -4, -3, -2, -1.5, -1, -0.6, -0.3, -0.1, 0, 0.3, 1, 2, 4, 6])
LEVELS = np.linspace(-18, 6, 145)  # logarithms of the cost above the lowest, over a typical one
CHECKS = 2
MAX_CHECKED_WORK = 30_000  # for each place: about a thousand rows
MAX_NUMBERS = 2_000_000  # in the rows that give the slope under an L1 penalty
RAYS = 24  # evenly spread, besides those through the path itself


class RelativeCost:
    """The cost around an anchor, less the anchor's. It is quick, as it samples long data.

    A sample has its minimum elsewhere, so it is tilted to have the true slope at the anchor.
    """

    def __init__(self, trace: Trace, anchor: Anchor) -> None:
        whole = trace.landscape.data.objective
        self.anchor = anchor
        self.sample = whole.subsample(max(MAX_ROWS // whole.network.outputs, MAX_ROWS // 4))
        self._tilt: Floats = np.zeros(whole.size)
        if self.sample is not whole:
            g = self.sample.gradient(anchor.theta)
            if anchor.t is None:
                # The slope there is 0, but L1's creases hide part of it, which more rows reveal.
                rows = max(MAX_NUMBERS // whole.size, MAX_ROWS)
                better = (
                    g if whole.penalty.l1 is None else whole.subsample(rows).gradient(anchor.theta)
                )
                self._tilt = better - g - whole.penalty.slope(anchor.theta, better)
            elif not trace.plan.segment_at(anchor.t).batch_size:
                self._tilt = trace.gradients[anchor.t] - g
        self._base = self.sample.cost(anchor.theta)

    def at(self, theta: Floats) -> Floats:
        return self.sample.cost(theta) - self._base + (theta - self.anchor.theta) @ self._tilt

    def on(self, basis: Floats, offsets: Floats) -> Floats:
        """At `offsets` (k × 2) from the anchor along `basis`. Far quicker than `at`."""
        unit = 1e-9 * np.abs(offsets).max() or 1.0  # a sketch of a tiny frame keeps every digit
        frame = np.vstack([self.anchor.theta, unit * basis])
        weights = np.column_stack([np.ones(len(offsets)), offsets / unit])
        costs, _ = self.sample.sketch(frame, weights, 1e30)
        return costs - self._base + offsets @ (basis @ self._tilt)


class Levelling:
    """A table of how far along each ray each cost lies. Places are offsets from the anchor."""

    @np.errstate(all="ignore")
    def __init__(
        self, relative: RelativeCost, basis: Floats, sizes: Floats, path: Floats, *, exact: bool
    ) -> None:
        """`sizes` make the isolines roughly round. The table is most exact along `path`.

        A noisy path takes long steps that hardly change its cost. For those, `exact` checks each
        place against the cost itself, where that is quick.
        """
        self.relative, self.sizes = relative, sizes
        basis, path = basis / sizes[:, None], path * sizes
        self._basis = basis
        self._checks = CHECKS if exact and relative.sample.sketch_work < MAX_CHECKED_WORK else 0
        reach = float(np.hypot(*path[0]) or np.hypot(*path.T).max()) or 1.0
        self._centre: Floats = np.zeros(2)
        self._floor = 0.0
        if relative.anchor.t is not None:
            self._centre, self._floor = _lowest(relative, basis, reach)
            reach = float(np.hypot(*path[0] - self._centre)) or reach
        along = np.unique(_angles(path - self._centre).round(3)).clip(-np.pi, np.pi)
        self._angles = np.union1d(np.linspace(-np.pi, np.pi, RAYS + 1), along)
        ways = np.column_stack([np.cos(self._angles), np.sin(self._angles)])
        nodes = self._centre + ways[:, None] * (reach * RINGS)[:, None]
        rises = relative.on(basis, nodes.reshape(-1, 2)).reshape(len(ways), -1) - self._floor
        self._unit = np.median(rises[:, RINGS == 1])
        noise = 1e-12 * abs(relative.anchor.cost) / self._unit
        self._radii = np.log(reach) + np.array([_inverse(ray, noise) for ray in rises / self._unit])

    @property
    def lowest_cost(self) -> float:
        """No lower one has a place of its own."""
        return self.relative.anchor.cost + self._floor

    @np.errstate(all="ignore")
    def slide(self, places: Floats, rises: Floats) -> Floats:
        """`places`, each moved to where the cost is `rises` above the anchor's, if there is one."""
        ways = (places * self.sizes - self._centre).reshape(-1, 2)
        wanted = np.log((rises - self._floor) / self._unit).reshape(-1)
        moved = self._along(ways, wanted)
        checked = np.isfinite(moved).all(axis=1) & (wanted > LEVELS[0]) & (wanted < LEVELS[-1])
        asked, wanted = wanted[checked], wanted[checked]
        for _ in range(self._checks if checked.any() else 0):
            found = np.log(
                (self.relative.on(self._basis, moved[checked]) - self._floor) / self._unit
            )
            asked = asked + np.nan_to_num(wanted - found).clip(-1, 1)
            better = self._along(ways[checked], asked)
            moved[checked] = np.where(np.isfinite(better), better, moved[checked])
        moved = moved.reshape(places.shape) / self.sizes
        return np.where(np.isfinite(moved).all(axis=-1, keepdims=True), moved, places)

    def _along(self, ways: Floats, levels: Floats) -> Floats:
        """Where the table puts each of `levels`, along its ray from the centre."""
        ray, across = _between(self._angles, _angles(ways))
        step, up = _between(LEVELS, levels)
        near, far = (
            self._radii[one, step] * (1 - up) + self._radii[one, step + 1] * up
            for one in (ray, ray + 1)
        )
        factor = np.exp(near * (1 - across) + far * across) / np.hypot(*ways.T)
        return self._centre + ways * factor[:, None]  # type: ignore[no-any-return]


def _angles(ways: Floats) -> Floats:
    return np.nan_to_num(np.arctan2(ways[..., 1], ways[..., 0]))


def _between(nodes: Floats, values: Floats) -> tuple[Indices, Floats]:
    """The node before each value, and the share of the way to the next. The ends extend."""
    index = np.searchsorted(nodes[1:-1], values)
    return index, (values - nodes[index]) / (nodes[index + 1] - nodes[index])


def _inverse(rises: Floats, noise: float) -> Floats:
    """The log radius of each of `LEVELS` along one ray; NaN where the ray never gets so high."""
    before = np.fmax.accumulate(np.append(noise, rises[:-1]))
    climbing = np.isfinite(rises) & (rises > before)
    if climbing.sum() < 2:
        return np.full(len(LEVELS), np.nan)
    heights, radii = np.log(rises[climbing]), np.log(RINGS[climbing])
    index, share = _between(heights, LEVELS)
    # A convex cost climbs at least in proportion. Any other has reached a plateau.
    endless = heights[-1] - heights[-2] > 0.9 * (radii[-1] - radii[-2])
    found = radii[index] * (1 - share) + radii[index + 1] * share
    return np.where(endless | (heights[-1] >= LEVELS), found, np.nan)


def _lowest(relative: RelativeCost, basis: Floats, reach: float) -> tuple[Floats, float]:
    """The lowest place within about `reach` of the anchor, and its rise, on ever finer grids."""
    grid = np.dstack(np.meshgrid(*[np.linspace(-1, 1, 9)] * 2)).reshape(-1, 2)
    centre, floor = np.zeros(2), 0.0
    for side in reach * np.array([0.5, 0.1, 0.02]):
        rises = np.nan_to_num(relative.on(basis, centre + side * grid), nan=np.inf)
        if rises.min() < floor:
            centre, floor = centre + side * grid[rises.argmin()], float(rises.min())
    return centre, floor
