"""A run's path through the surface's box."""

import numpy as np

from gdviz.common.arrays import Floats, Indices
from gdviz.engine.analysis.landmarks import hops, last_drawn
from gdviz.engine.analysis.plane import Plane, drawn
from gdviz.engine.runs.trace import Trace
from gdviz.gui.plotting.canvas import Canvas
from gdviz.gui.plotting.geometry import stretch_of
from gdviz.gui.theme import RunStyle, faded
from gdviz.gui.views.surface.camera import CENTRE, HEIGHT, Camera
from gdviz.gui.views.surface.mesh import SurfaceMesh

MAX_STEPS = 1200
PIECE = 0.04  # steps are cut this short, so that part of one can lie behind a hill
GRAIN = 0.004  # about half a pixel: shorter steps are joined
BOUNDS = np.array([2.5, 2.5, 2 * HEIGHT])  # from the centre: a run is seen to fly out


@np.errstate(all="ignore")
def boxed_in(points: Floats) -> Floats:
    """NaN in place of the points that have left the box."""
    return np.where((np.abs(points - CENTRE) <= BOUNDS).all(-1, keepdims=True), points, np.nan)


class Track:
    """Each iteration stands at its true cost, in the units of the `selected` run."""

    def __init__(self, trace: Trace, selected: Trace, plane: Plane, mesh: SurfaceMesh) -> None:
        self.trace, self._selected, self.hops = trace, selected, hops(trace)
        self._plane, self._mesh = plane, mesh
        iterations = np.r_[stretch_of(trace, 0, last_drawn(trace), MAX_STEPS)]
        steps = np.nan_to_num(self.at(iterations), nan=1e9).clip(-1e9, 1e9)
        steps /= np.maximum(np.abs(steps).max(axis=1, keepdims=True) / 20, 1)
        lengths = np.linalg.norm(np.diff(steps, axis=0), axis=1)
        inside = np.isfinite(boxed_in(steps)[:, 0])
        seen = inside[:-1] | inside[1:]
        along = np.append(0, np.cumsum(lengths * seen + GRAIN * ~seen + 1e-9))
        cuts = np.linspace(0, along[-1], min(int(along[-1] / PIECE), MAX_STEPS))
        apart = np.diff(along // GRAIN, prepend=-1) > 0
        cuts = np.union1d(along[apart], [*cuts, along[-1]])
        self.times = np.interp(cuts, along, iterations)
        self.points = boxed_in(np.column_stack([np.interp(cuts, along, one) for one in steps.T]))
        self._dots = np.searchsorted(cuts, along[1:][(lengths > PIECE) & apart[1:]][:150])
        self._camera: Camera | None = None

    def at(self, iterations: int | Indices) -> Floats:
        trace = self.trace
        places = drawn(trace, self._selected, self._plane, iterations)
        return self._mesh.lift(places, np.asarray(trace.costs[iterations]))

    @np.errstate(all="ignore")
    def way_out(self, t: int) -> Floats:
        """Iteration t; or, once it has left the box, a far point where the track last led."""
        if np.isfinite(point := boxed_in(self.at(t))).all():
            return point
        way = np.nan_to_num(self.at(min(t, int(self.times[-1]))) - CENTRE)
        return CENTRE + 1e3 * (way / np.abs(way).max())  # type: ignore[no-any-return]

    def paint(self, canvas: Canvas, camera: Camera, t: int, style: RunStyle) -> None:
        """Strong where walked, faint ahead, and pale behind a hill."""
        if camera != self._camera:
            self._camera, self._hidden = camera, self._mesh.hides(self.points, camera.eye)
        places, walked = camera.project(self.points), self.times <= t
        plain = walked & ~self._hidden
        for part, opacity, width, dot in (
            (~walked, canvas.theme.ahead, 1, 3.5),
            (walked & self._hidden, 0.3, 1.6, 4),
        ):
            ends, shade = np.flatnonzero(part[1:]) + 1, faded(style.colour, opacity)
            canvas.segments(places[ends - 1], places[ends], shade, width)
            canvas.dots(places[self._dots[part[self._dots]]], shade, dot)
        ends = np.flatnonzero(plain[1:]) + 1
        canvas.run_segments(places[ends - 1], places[ends], style, 2.2)
        canvas.marks(places[self._dots[plain[self._dots]]], style.colour, 5.5, style.mark)
