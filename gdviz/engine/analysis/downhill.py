"""The arrows at a run's point, as they lie in a picture."""

import numpy as np

from gdviz.common.arrays import Floats
from gdviz.engine.analysis.landmarks import MAX_ROWS
from gdviz.engine.analysis.plane import Plane
from gdviz.engine.problems.landscape import TOLERANCE
from gdviz.engine.runs.trace import Trace

NUDGE = 1e-3  # the share of a point's distance or height over which a direction is measured


@np.errstate(all="ignore")
def downhill(trace: Trace, plane: Plane, t: int) -> tuple[Floats, str]:
    """The way down from iteration t, and its name. `plane` is the one whose colours are shown."""
    slope = trace.slope(t)
    way = -slope / np.abs(slope).max()
    if trace.plan.segment_at(t).batch_size:
        return plane.project(way), "downhill for this batch"  # which may well point uphill
    if plane.levelling or plane.share is not None or len(slope) <= 2:
        return heading(trace, plane, t, way), "downhill, −∇J"
    own = plane.basis @ _slope_under(trace, plane, t)
    if own @ plane.project(way) < 0:
        return plane.project(way), "downhill, −∇J"
    # The point is so far from this slice that the two slope in opposite ways.
    return -own, "downhill on this slice"


@np.errstate(all="ignore")
def heading(trace: Trace, plane: Plane, t: int, move: Floats) -> Floats:
    """`move` from iteration t as it is drawn: the way that the point would set off."""
    if plane.levelling is None or trace.plan.segment_at(t).batch_size:
        return plane.project(move)
    theta, cost, fall = trace.path[t], trace.costs[t], trace.slope(t) @ move
    height, offset = cost - plane.levelling.lowest_cost, plane.project(theta - plane.through)
    share = NUDGE * np.fmin(
        abs(height / fall), np.hypot(*offset) / np.hypot(*plane.project(move)) or np.nan
    )
    here, there = plane.place(
        np.array([theta, theta + share * move]), np.array([cost, cost + share * fall])
    )
    return (there - here) / share  # type: ignore[no-any-return]


@np.errstate(all="ignore")
def at_minimum(trace: Trace, plane: Plane, t: int, grain: Floats) -> bool:
    """Whether there is no way down left to see, where `grain` is too small to see on each axis."""
    theta, slope, landscape = trace.path[t], trace.slope(t), trace.landscape
    if trace.plan.segment_at(t).batch_size:
        return False  # a batch has a slope even there
    if trace.status == "converged" and trace.converged_at is not None and t >= trace.converged_at:
        return True
    if trace.optimum and plane.at_optimum:
        gap = plane.place(theta, trace.costs[t]) - plane.project(trace.optimum.theta)
        if (np.abs(gap) < grain).all():
            return True
    if len(theta) <= 2 and not (landscape.design and trace.optimum):
        # Newton's step leads to a minimum that nobody has listed.
        H = landscape.objective.subsample(MAX_ROWS).hessian(theta)
        curvatures, axes = np.linalg.eigh(np.nan_to_num(H, posinf=0, neginf=0))
        step = axes @ (slope @ axes / curvatures.clip(min=1e-12 * curvatures[-1]))
        return bool(curvatures[-1] > 0 and (np.abs(plane.project(step)) < grain).all())
    return not trace.optimum and np.abs(slope).max() <= TOLERANCE * np.abs(trace.slope(0)).max()


def _slope_under(trace: Trace, plane: Plane, t: int) -> Floats:
    """The gradient at the point of `plane` on which iteration t is drawn."""
    sample, theta = trace.landscape.objective.subsample(MAX_ROWS), trace.path[t]
    under = plane.point(plane.project(theta))
    there, here = sample.gradient(np.array([under, theta]))
    # A sample errs alike at both points, and the true gradient at one of them is known.
    return sample.penalty.slope(under, trace.gradients[t] + there - here)
