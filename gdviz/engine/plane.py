"""The two-dimensional cut through parameter space that a contour shows."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from gdviz.common.arrays import Floats
from gdviz.engine.data_landscape import DataLandscape
from gdviz.engine.trace import Trace
from gdviz.engine.viewing import PlaneKind, Viewing

MANY = 40  # parameters, from which no single pair shows much of the movement
MOST_FOR_CURVATURE = 300


@dataclass(frozen=True, eq=False)
class Plane:
    through: Floats  # a point on it
    basis: Floats  # 2 × p, orthonormal
    labels: tuple[str, str]
    kind: PlaneKind
    caption: str = ""  # which plane this is, where it is not the whole space

    @np.errstate(all="ignore")
    def project(self, theta: Floats) -> Floats:
        return theta @ self.basis.T

    def point(self, place: Floats, through: Floats | None = None) -> Floats:
        """The parameters at `place`, on this plane or on its parallel `through` a point."""
        base = self.through if through is None else through
        return base - self.project(base) @ self.basis + place @ self.basis

    def moved(self, through: Floats) -> Self:
        return replace(self, through=through)


def plane_kind(trace: Trace, viewing: Viewing) -> PlaneKind:
    """The kind asked for, if this problem allows it."""
    size = trace.landscape.objective.size
    if size <= 2:
        return "pair"
    if viewing.plane == "auto" or (viewing.plane == "curvature" and size > MOST_FOR_CURVATURE):
        return "pair" if size <= MANY else "path"
    return viewing.plane


def plane_for(trace: Trace, viewing: Viewing) -> Plane:
    landscape, kind = trace.landscape, plane_kind(trace, viewing)
    size = landscape.objective.size
    anchor, anchor_name = _anchor(trace)
    where = f"through {'the current iteration' if viewing.follow else anchor_name}"
    if kind == "path":
        basis, share = _principal(trace)
        caption = f"{share:.1%} of the movement" + f", {where}" * viewing.follow
        return Plane(anchor, basis, ("main direction", "second direction"), kind, caption)
    if kind == "curvature":
        basis = _extremes(trace, anchor)
        return Plane(
            anchor, basis, ("flattest direction", "steepest direction"), kind, f"Slice {where}"
        )
    if size == 1:
        caption = "One parameter: only left and right matter"
        return Plane(anchor, np.array([[1.0], [0.0]]), (landscape.names[0], ""), kind, caption)
    i, j = pair_for(size, viewing)
    basis = np.zeros((2, size))
    basis[0, i] = basis[1, j] = 1
    caption = f"Slice {where}" if size > 2 else ""
    return Plane(anchor, basis, (landscape.names[i], landscape.names[j]), kind, caption)


def pair_for(size: int, viewing: Viewing) -> tuple[int, int]:
    i, j = viewing.pair
    return (i, j) if i != j and min(i, j) >= 0 and max(i, j) < size else (0, 1)


def _anchor(trace: Trace) -> tuple[Floats, str]:
    if trace.optimum:
        return trace.optimum.theta, "the optimum"
    return trace.path[sane_end(trace)], "the path's end"


def sane_end(trace: Trace) -> int:
    """The last iteration before a run leaves for good, and at least the first step."""
    within = np.flatnonzero(trace.costs <= trace.costs[0] + abs(trace.costs[0]))
    return min(max(int(within[-1]), 1), trace.last)


@np.errstate(all="ignore")
def _principal(trace: Trace) -> tuple[Floats, float]:
    """The two directions along which the path spreads most, and their share of that spread."""
    picks = np.unique(np.geomspace(1, sane_end(trace) + 1, 40).round().astype(int)) - 1
    moves = trace.path[picks] - trace.path[picks].mean(axis=0)
    moves = np.nan_to_num(moves / np.abs(moves).max())
    spreads, mixes = np.linalg.eigh(moves @ moves.T)
    main = mixes[:, ::-1][:, :2].T @ moves
    basis = np.linalg.qr(np.vstack([main, np.eye(2, moves.shape[1])]).T).Q.T[:2]
    heading = np.where(basis @ (moves[-1] - moves[0]) < 0, -1, 1)
    return basis * heading[:, None], float(
        spreads[-2:].sum() / spreads.sum()
    ) if moves.any() else 1.0


@np.errstate(all="ignore")
def _extremes(trace: Trace, anchor: Floats) -> Floats:
    objective = trace.landscape.objective
    if isinstance(trace.landscape, DataLandscape) and not trace.landscape.quadratic:
        objective = trace.landscape.objective.thinned(5000)
    curvatures, axes = np.linalg.eigh(np.nan_to_num(objective.hessian(anchor), posinf=0, neginf=0))
    flattest = min(int((curvatures > 1e-14 * curvatures[-1]).argmax()), len(curvatures) - 2)
    return axes[:, [flattest, -1]].T


@np.errstate(all="ignore")
def first_view(traces: list[Trace], plane: Plane) -> tuple[Floats, float]:
    """What to show for the first of `traces`: its corners (2 × 2), and y's units per unit of x.

    The view holds the start and the optimum. Paths may widen it a little, never shrink the bowl.
    """
    trace = traces[0]
    landscape, start = trace.landscape, trace.course.start
    goals = landscape.scenery or [_anchor(trace)[0]]
    places = plane.project(np.array([start, *goals]))
    places = np.nan_to_num(places).clip(-1e300, 1e300)
    if plane.kind == "path":
        places = np.vstack([places, plane.project(trace.path[: sane_end(trace) + 1][:300])])
        ends = np.array([places.min(axis=0), places.max(axis=0)])
        return ends + 0.25 * np.ptp(ends, axis=0).max() * np.array([[-1], [1]]), 1.0
    if landscape.scenery:
        return np.array([places.min(axis=0), places.max(axis=0)]), 1.0
    stretch = _stretch(trace, plane)
    span = np.abs(places[1] - places[0]) / [1, stretch]
    reach = (span.max() or np.abs(places).max() or 1.0) * np.array([1, stretch])
    walked = [
        plane.project(other.landscape.units.convert(other.path[:200], landscape.units))
        for other in traces
        if other.costs[:200].max() <= 2 * other.costs[0]
    ]
    points = np.vstack([places, places[1] - 0.4 * reach, places[1] + 0.4 * reach, *walked])
    points = points[np.isfinite(points).all(axis=1)].clip(
        places[1] - 4 * reach, places[1] + 4 * reach
    )
    return np.array([points.min(axis=0) - 0.1 * reach, points.max(axis=0) + 0.1 * reach]), stretch


def _stretch(trace: Trace, plane: Plane) -> float:
    """1, so that steps cross isolines at right angles, unless that would show a sliver."""
    assert isinstance(trace.landscape, DataLandscape)
    objective = trace.landscape.objective.thinned(5000)
    sizes = np.hypot.reduce(plane.basis @ objective.X, axis=1) / np.sqrt(objective.m)
    across, up = np.hypot(sizes, np.sqrt(plane.basis**2 @ objective.penalty))
    ratio = float(across / up) if across and up else 1.0
    return 1.0 if 1 / 6 < ratio < 6 else float(np.clip(ratio, 1e-200, 1e200))
