"""A network's picture: the plane in which its path moves most, bent to pass through that path.

A flat plane misses the path, and a network's cost rises steeply beside it, so a falling cost would
be drawn climbing. Here a place's two coordinates are those of the flat plane, and what that leaves
out of θ is interpolated from the path. So every place is a real network with its real cost.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gdviz.common.arrays import Floats, Indices
from gdviz.engine.analysis.directions import units
from gdviz.engine.analysis.landmarks import affordable, hops, landmarks
from gdviz.engine.runs.trace import Trace

MAX_CANDIDATES = 200  # iterations of each run
MAX_PINS = 240
SPACING = 0.012  # between pins, as a share of a path's width: nearer ones would crease it
FAR = 1e100  # so that squares do not overflow
ROUNDING = 2  # of the bend at each pin, in spacings


@dataclass(frozen=True, eq=False)
class Bend:
    """It is pinned to some points of the paths. Between those, it is a multiquadric spline."""

    pins: Floats  # k × 2
    lifts: Floats  # k × p: from the flat plane to the path, at each pin
    radius: float
    solver: Floats  # (k + 1) × k

    @classmethod
    def through(cls, pins: Floats, lifts: Floats, radius: float) -> "Bend":
        k = len(pins)
        system = np.vstack([_bends(pins, pins, radius), np.append(np.ones(k), 0)])
        return cls(pins, lifts, radius, np.linalg.inv(system)[:, :k])

    def shares(self, places: Floats) -> Floats:
        """How much of each of the `lifts` each place takes."""
        return _bends(places, self.pins, self.radius) @ self.solver


def _bends(places: Floats, pins: Floats, radius: float) -> Floats:
    gaps = (places[..., None, :] - pins) / radius
    bends = np.sqrt(1 + np.vecdot(gaps, gaps))
    return np.concatenate([bends, np.ones((*bends.shape[:-1], 1))], axis=-1)


def _apart(places: Floats, spacing: float) -> list[int]:
    """Of places that crowd each other, the first."""
    chosen, free = list[int](), np.ones(len(places), dtype=bool)
    while free.any() and len(chosen) < MAX_PINS:
        chosen.append(int(free.argmax()))
        free &= np.hypot(*(places - places[chosen[-1]]).T) > spacing
    return chosen


class Paths:
    """Some iterations along each of the runs that descend one cost."""

    def __init__(self, traces: Sequence[Trace]) -> None:
        self._traces = traces
        self._times = [_along(trace, affordable(trace) // len(traces)) for trace in traces]
        runs = zip(traces, self._times, strict=True)
        self._points = np.array([trace.path[t] for trace, times in runs for t in times])
        self._points.clip(-FAR, FAR, out=self._points)
        ends = np.cumsum([len(times) for times in self._times])
        self._rows = np.split(np.arange(len(self._points)), ends[:-1])  # of each run's points
        self._steps = [_lengths(path) for path in np.split(self._points, ends[:-1])]

    def directions(self) -> Floats:
        """The principal two, 2 × p. Each point counts by the distance that it stands for."""
        points, steps = self._points, [np.pad(lengths, 1) for lengths in self._steps]
        weights = np.concatenate([lengths[:-1] + lengths[1:] for lengths in steps])
        weights = weights / weights.sum() if weights.any() else np.ones(len(points)) / len(points)
        moves = points - weights @ points
        moves *= np.sqrt(weights)[:, None]
        moves /= max(moves.max(), -moves.min()) or 1
        main = np.linalg.eigh(moves @ moves.T).eigenvectors[:, :-3:-1].T @ moves
        # The spare ones count only where the path is a point or a straight line.
        spare = units([0, 1], points.shape[1])
        basis = np.linalg.qr(np.vstack([main[np.abs(main).max(axis=1) > 1e-7], spare])[:2].T).Q.T
        start, middle, end = points[[0, self._rows[0][-1] // 2, self._rows[0][-1]]] @ basis.T
        signs = (end - start)[0], (2 * middle - start - end)[1]  # to the right, in an arch
        return np.where(np.less(signs, 0)[:, None], -basis, basis)

    def share(self, basis: Floats) -> float:
        """Of the distance that the runs travel, how much is seen along `basis`."""
        places, whole = self._points @ basis.T, np.concatenate(self._steps).sum()
        seen = sum(_lengths(places[rows]).sum() for rows in self._rows)
        return float(seen / whole) if whole else 1.0

    def bend(self, through: Floats, basis: Floats) -> Bend:
        """For the plane along `basis` that holds `through`. Lowest points and starts come first."""
        places, ends, others = self._points @ basis.T, [], []
        for trace, times, rows in zip(self._traces, self._times, self._rows, strict=True):
            costs = trace.costs[times]
            ends += [rows[costs.argmin()], rows[0]]
            # A spike in the cost is a short jump off the plane, which no bend could follow.
            calm = (costs <= np.minimum.accumulate(costs)) | np.isin(times, hops(trace))
            others += rows[calm][::-1].tolist()
        width = np.median([np.ptp(places[rows], axis=0).max() for rows in self._rows])
        spacing = SPACING * float(max(width, 0.1 * np.ptp(places, axis=0).max())) or 1.0
        order = np.array(ends + others)
        chosen = order[_apart(places[order], spacing)]
        lifts = self._points[chosen]
        lifts -= through
        lifts -= lifts @ basis.T @ basis
        return Bend.through(places[chosen], lifts, ROUNDING * spacing)


def _along(trace: Trace, most: int) -> Indices:
    end, most = landmarks(trace)[-1], int(np.clip(most, 16, MAX_CANDIDATES))
    return trace.ready(np.geomspace(1, end + 1, most).round().astype(int) - 1)


def _lengths(path: Floats) -> Floats:
    steps = np.diff(path, axis=0)
    return np.sqrt(np.vecdot(steps, steps))  # type: ignore[no-any-return]
