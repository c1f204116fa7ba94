"""Which part of a plane to show at first."""

import numpy as np

from gdviz.common.arrays import Floats
from gdviz.engine.analysis.landmarks import anchor_of, hops, landmarks, opening
from gdviz.engine.analysis.penalty_shape import lowest_place, on_two_weights, radii
from gdviz.engine.analysis.plane import Plane, drawn
from gdviz.engine.runs.trace import Trace

SATURATED = 8  # a score at which a sigmoid is flat
MAX_QUICK_WORK = 100_000  # for a search that a frame can spare
MAX_ASPECT = 5  # of a valley as it is drawn, on a plane that lies along it


@np.errstate(all="ignore")
def first_view(traces: list[Trace], plane: Plane) -> tuple[Floats, float]:
    """What to show for the first of `traces`: its corners (2 × 2), and y's units per unit of x.

    The view holds the start, the anchor and the first hops of a run that diverges. Other paths may
    widen it a little, never shrink the bowl.
    """
    trace = traces[0]
    landscape, climb = trace.landscape, list(hops(trace))
    goals = plane.project(np.array(landscape.region or [anchor_of(trace).theta]))
    places = np.vstack([drawn(trace, trace, plane, 0), goals])
    places = np.nan_to_num(places).clip(-1e300, 1e300)
    hopped = _with_room(drawn(trace, trace, plane, np.array(climb, dtype=int)))
    if landscape.region:
        margin = 0.06 * np.ptp(places, axis=0)  # the start must not sit on the edge
        places = np.vstack([places, places[0] - margin, places[0] + margin, hopped])
        return np.array([places.min(axis=0), places.max(axis=0)]), 1.0
    if landscape.hidden:
        return _around_paths(traces, plane, np.vstack([places, hopped])), 1.0
    stretch = _stretch(trace, plane)
    span = np.abs(places[1] - places[0]) / [1, stretch]
    reach = (span.max() or np.abs(places).max() or 1.0) * np.array([1, stretch])
    walked = [
        drawn(other, trace, plane, np.union1d(opening(other, 40), landmarks(other)))
        for other in traces
        if landscape.shares_parameters(other.landscape)
        and other.status != "diverged"
        and other.costs[:200].max() <= 2 * other.costs[0]
    ]
    points = np.vstack([places, places[1] - 0.4 * reach, places[1] + 0.4 * reach, *walked])
    points = points[np.isfinite(points).all(axis=1)].clip(
        places[1] - 4 * reach, places[1] + 4 * reach
    )
    points = np.vstack([points, hopped, _plateaus(trace, plane), _penalty_landmarks(trace, plane)])
    return np.array([points.min(axis=0) - 0.1 * reach, points.max(axis=0) + 0.1 * reach]), stretch


def _around_paths(traces: list[Trace], plane: Plane, places: Floats) -> Floats:
    """A network has no one bowl to frame, so every run that keeps its footing is shown whole."""
    trace = traces[0]
    paths = [
        drawn(one, trace, plane, landmarks(one))
        for one in dict.fromkeys(traces)
        if one.status != "diverged" and trace.landscape.shares_parameters(one.landscape)
    ]
    points = np.nan_to_num(np.vstack([places, *paths])).clip(-1e300, 1e300)
    margin = 0.2 * np.ptp(points, axis=0).max() or 1.0
    return np.array([points.min(axis=0) - margin, points.max(axis=0) + margin])


def _with_room(places: Floats) -> Floats:
    """Points that leave room for the numbers beside `places`."""
    places = places[np.isfinite(places).all(axis=1)]
    return places + 0.2 * (places - places.mean(axis=0)) if len(places) else places


def _penalty_landmarks(trace: Trace, plane: Plane) -> Floats:
    """The whole of the penalty's shape, and the minimum without it unless that is far away."""
    if not on_two_weights(trace, plane):
        return np.empty((0, 2))
    landscape = trace.landscape.data
    reach = 1.1 * np.nan_to_num(radii(landscape.penalty, plane), posinf=0)
    quick = landscape.unpenalised.work < MAX_QUICK_WORK
    lowest = lowest_place(landscape.unpenalised, plane) if quick else None
    if lowest is None or (reach.any() and (np.abs(lowest) > 6 * reach).any()):
        return np.array([-reach, reach])
    # The last keeps the origin off the edge, where the shape has shrunk to a point.
    return np.array([-reach, reach, 1.2 * lowest, -0.25 * lowest])


def has_plateaus(trace: Trace) -> bool:
    landscape = trace.landscape
    return bool(landscape.design and not landscape.hidden and not landscape.data.loss.convex)


def _plateaus(trace: Trace, plane: Plane) -> Floats:
    """A cost that is not convex levels off where the scores are large, on every side of 0."""
    if not has_plateaus(trace):
        return np.empty((0, 2))
    reach = np.nan_to_num(SATURATED / _score_sizes(trace, plane), posinf=0)
    return np.array([-reach, reach])


def _score_sizes(trace: Trace, plane: Plane) -> Floats:
    """How far a typical row's score moves for a unit along each axis."""
    objective = trace.landscape.data.objective.subsample(5000)
    scores = objective.scores(plane.basis).reshape(2, -1)
    return np.hypot.reduce(scores, axis=1) / np.sqrt(objective.m)  # type: ignore[no-any-return]


def _stretch(trace: Trace, plane: Plane) -> float:
    """1, so that steps cross isolines at right angles, unless that would show a sliver."""
    if plane.levelling:
        # Its axes lie along the valley and across it, so a full stretch would show a round bowl.
        flat, steep = plane.levelling.sizes
        return 1.0 if steep < 2 * MAX_ASPECT * flat else float(MAX_ASPECT * flat / steep)
    objective, sizes = trace.landscape.objective, _score_sizes(trace, plane)
    across, up = np.hypot(
        sizes, np.sqrt(plane.basis**2 @ objective.penalty.curvature(objective.size))
    )
    ratio = float(across / up) if across and up else 1.0
    return 1.0 if 1 / 6 < ratio < 6 else float(np.clip(ratio, 1e-200, 1e200))
