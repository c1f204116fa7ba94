"""What the contour draws on its ground."""

import numpy as np

from gdviz.common.arrays import Floats, Indices
from gdviz.engine.analysis.downhill import at_minimum, downhill, heading
from gdviz.engine.analysis.plane import Plane, drawn
from gdviz.engine.analysis.step import Step
from gdviz.engine.experiment.experiment import Run
from gdviz.engine.runs.trace import Trace
from gdviz.gui.plotting.canvas import Canvas
from gdviz.gui.plotting.layers import Trail
from gdviz.gui.plotting.marks import paint_pointer
from gdviz.gui.state.state import State
from gdviz.gui.theme import faded

MAX_DOTS = 150  # iterations that are marked
GRAIN = 3  # pixels: any nearer, and a point covers the minimum


def places(state: State, plane: Plane, trace: Trace, iterations: int | slice | Indices) -> Floats:
    """Any run's iterations on the selected run's plane, in that run's units."""
    return drawn(trace, state.results.trace, plane, iterations)


def run_trails(state: State) -> list[Trail]:
    runs = state.results.on_plane
    return [Trail((one.plan, run.colour), one.at(state.t), one.last) for run, one in runs]


def paint_path(
    canvas: Canvas, points: Floats, run: Run, first: int, strong: bool, *, dotted: bool = True
) -> None:
    """A stretch added to a long path, as happens every frame, gets less ink than a whole one."""
    style, ink = canvas.theme.run_style(run.colour), 150_000 if first < MAX_DOTS else 6000
    shade = style.colour if strong else faded(style.colour, canvas.theme.ahead)
    if strong:
        canvas.extend_line(points, style, 2.2, ink)
    else:  # Qt draws a hairline far faster
        canvas.line(points, shade, 1.3 if first < MAX_DOTS else 1 / canvas.theme.zoom, ink=ink)
    if dotted and first < MAX_DOTS:
        early = points[: MAX_DOTS - first + 1]
        with np.errstate(all="ignore"):
            apart = np.hypot(*canvas.viewport.pixel_moves(np.diff(early, axis=0)).T) > 9
        canvas.marks(early[1:][apart], shade, 6 if strong else 3.5, style.mark if strong else "dot")


@np.errstate(all="ignore")
def paint_point(canvas: Canvas, state: State, step: Floats, run: Run) -> None:
    """A run's point, at `step[0]` or on its way from there to `step[1]`."""
    here, style = state.glided(step), canvas.theme.run_style(run.colour)
    if state.glide:
        canvas.run_line(np.array([step[0], here]), style, 2.2)
    canvas.run_marker(here, style, 6 if state.t or state.glide else 4.5)
    paint_pointer(canvas, here, style.colour)


def paint_arrows(canvas: Canvas, state: State, plane: Plane) -> None:
    """The way down from the selected run's point, and the parts of its next step."""
    trace, t, theme = state.results.trace, state.selected_t, canvas.theme
    step, phase = Step(trace, t), state.phase_name
    here, view = places(state, plane, trace, t), canvas.viewport
    if phase in ("Predict", "Error") or state.hides("downhill") or canvas.spot(here) is None:
        return
    if at_minimum(trace, plane, t, GRAIN * np.ptp(view.corners, axis=0) / view.area[2:]):
        return
    way, name = downhill(trace, plane, t)
    length = 70.0 if phase == "Gradient" else 40.0
    if trace.optimum and plane.at_optimum:  # it must not seem to lead past the star
        gap = np.hypot(*view.pixel_moves(plane.project(trace.optimum.theta) - here)) / theme.zoom
        length = min(length, gap - 12)
    if length > 14:
        named = length > 30 and not state.playing and (phase or len(state.results.traces) == 1)
        canvas.arrow(here, way, theme.ink, name if named else "", length)
    if phase == "Gradient" or t == trace.last or (trace.checkpointed and not phase):
        return
    for name, move in step.arrows.items():
        canvas.arrow(
            here, heading(trace, plane, t, move), theme.muted, "" if state.playing else name
        )
    if phase == "Update" or step.segment.method.optimizer != "gd":
        following = places(state, plane, trace, t + 1)
        with np.errstate(all="ignore"):
            canvas.arrow(here, following - here, state.colour, "step" if phase else "")
        if phase:
            canvas.marker(following, None, state.colour)
