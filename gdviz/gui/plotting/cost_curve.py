"""The cost along a line through the parameters, drawn against one of them."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from gdviz.common.arrays import Floats
from gdviz.engine.analysis.landmarks import anchor_of, hops, landmarks, opening
from gdviz.engine.runs.trace import Trace
from gdviz.gui.plotting.canvas import Canvas
from gdviz.gui.plotting.geometry import around
from gdviz.gui.theme import faded

NODES = np.column_stack([np.ones(121), np.linspace(-1, 1, 121)])
FRAME_WORK = 1e7


def hops_on_curve(trace: Trace) -> range:
    """Those of a diverging run, where they keep to one line. Only a perfect bowl makes them."""
    on_a_line = trace.landscape.constant_curvature or trace.path.shape[1] == 1
    return hops(trace) if on_a_line else range(0)


@dataclass(frozen=True, eq=False)
class CostCurve:
    j: int  # the parameter on the axis
    way: Floats  # how all the parameters change when that one grows by 1
    middle: float = 0.0
    reach: float = 1.0  # each way from the middle

    @classmethod
    @np.errstate(all="ignore")
    def framing(cls, trace: Trace, j: int, others: Floats | None = None) -> tuple[Self, Floats]:
        """The curve for a run, and corners that hold its steps and the bottom of the curve.

        The hops of a diverging run lie on no parabola of one parameter, so it follows their line.
        """
        curve, climb = cls(j, np.eye(1, trace.path.shape[1], j)[0]), list(hops_on_curve(trace))
        if len(climb) > 1:
            hop = trace.path[climb[-1]] - trace.path[climb[-2]]
            curve = replace(curve, way=hop / hop[j]) if np.isfinite(hop / hop[j]).all() else curve
        goal, start = anchor_of(trace).theta, trace.path[0]
        some = np.union1d(opening(trace, 200), landmarks(trace))
        calm = some[trace.costs[some] <= trace.costs[0] + abs(trace.costs[0])]
        held = np.array([0, *climb, *(calm[calm < climb[0]] if climb else calm)])
        visited = np.concatenate([trace.path[held, j], [goal[j]], () if others is None else others])
        if len(climb) > 1:
            curve = curve.covering(visited, 0.75)
            steps = np.column_stack([trace.path[held, j], trace.costs[held]])
            bottom = curve.points(trace, trace.path[climb[-1]])[0]
            return curve.covering(visited, 1), around(np.vstack([steps, _lowest(bottom)]), 0.14)
        curve = curve.covering(visited, 30 if trace.optimum else 0.75)
        for _ in range(2 if trace.optimum else 0):  # a wide look for the bottom, and a closer one
            bottom = _lowest(curve.points(trace, start)[0])
            curve = curve.covering(np.append(visited, bottom[0]), 0.75)
        ends = [curve.points(trace, theta)[0] for theta in (start, goal)]
        return curve, around(np.vstack(ends), 0.04)

    def covering(self, places: Floats, share: float) -> Self:
        """Reaching `share` of the width of `places` each way from their middle."""
        middle = places.min() / 2 + places.max() / 2
        return replace(self, middle=middle, reach=share * float(np.ptp(places)) or 1.0)

    @np.errstate(all="ignore")
    def points(self, trace: Trace, theta: Floats) -> tuple[Floats, bool]:
        """The curve through `theta`, and whether all the rows went into it."""
        frame = np.array([theta + (self.middle - theta[self.j]) * self.way, self.reach * self.way])
        frame[0, self.j] = self.middle  # exactly, however far away θ is
        costs, complete = trace.landscape.objective.sketch(frame, NODES, FRAME_WORK)
        return np.column_stack([NODES @ frame[:, self.j], costs]), complete

    @np.errstate(all="ignore")
    def paint_tangent(self, canvas: Canvas, here: Floats, slope: float, colour: str) -> None:
        if canvas.spot(here) is not None:
            width = 0.2 * np.ptp(canvas.viewport.corners[:, 0])
            canvas.line(here + np.outer([-width, width], [1, slope]), colour, 2)


@np.errstate(all="ignore")
def paint_hops(canvas: Canvas, points: Floats, walked: int, colour: str) -> None:
    """A line from each of `points` to the next. Those after the first `walked` are faint."""
    canvas.line(points[walked:], faded(colour, 0.45))
    canvas.dots(points[walked + 1 :], faded(colour, 0.45), 3.5)
    canvas.line(points[: walked + 1], colour, 1.5)
    canvas.dots(points[: walked + 1], colour, 6)


def _lowest(points: Floats) -> Floats:
    return points[np.nan_to_num(points[:, 1], nan=np.inf).argmin()]  # type: ignore[no-any-return]
