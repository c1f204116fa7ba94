"""Two inputs: each class's region, shaded by how sure the model is, and the boundaries."""

import math

import numpy as np
from PySide6.QtGui import QColor

from gdviz.common.arrays import Floats
from gdviz.data.dates import axis_title
from gdviz.engine.experiment.experiment import Run
from gdviz.engine.problems.data_landscape import DataLandscape
from gdviz.gui.plotting.axes import Scale
from gdviz.gui.plotting.canvas import Canvas
from gdviz.gui.plotting.colour_map import paint_image
from gdviz.gui.plotting.geometry import Viewport, around
from gdviz.gui.plotting.shapes import Colour
from gdviz.gui.state.state import State
from gdviz.gui.theme import faded
from gdviz.gui.views.fit.borders import borders, joined
from gdviz.gui.views.fit.picture import (
    MAX_BOLD,
    ColumnPicture,
    is_flat,
    parameters,
    threshold_of,
)
from gdviz.gui.views.fit.threshold import Slider
from gdviz.maths.models import softmax

SIDE = 65
MAX_ERRORS = 300
ALIKE = 1.6  # inputs whose ranges differ by less get equal units


class Boundary(ColumnPicture):
    opaque = False
    names_its_lines = True
    about = (
        "Each mark is one row of your data. The shading shows which class the model predicts "
        "there, and is stronger where it is surer. The line is the boundary between them."
    )

    def __init__(self, landscape: DataLandscape) -> None:
        super().__init__(landscape)
        self.axes = across, up = self.design.inputs[0], self.design.inputs[1]
        self.scales = Scale(axis_title(across)), Scale(axis_title(up))
        self.corners = around(np.vstack([self.places(self.shown), self.held_out()]), 0.07)
        with np.errstate(all="ignore"):  # a circle must look like one
            across_range, up_range = np.ptp(self.corners, axis=0)
            self.stretch = float(1 / ALIKE < across_range / up_range < ALIKE)

    def grid(self, corners: Floats) -> Floats:
        return np.reshape(np.meshgrid(*np.linspace(corners[0], corners[1], SIDE).T), (2, -1))

    def _scores(self, landscape: DataLandscape, theta: Floats, threshold: float) -> Floats:
        """A score for each class. Where there is only one, its rival is the threshold."""
        Z = landscape.scores(theta, self.grid_matrix(landscape))
        if len(Z) == 1:
            Z = np.vstack([np.full_like(Z, math.log(threshold / (1 - threshold))), Z])
        return Z if np.abs(Z).max() < 1e300 else np.zeros_like(Z)  # overflow says nothing

    def paint_under(self, canvas: Canvas, state: State) -> None:
        theta = state.parameters(state.results.trace)
        Z = self._scores(self.landscape, theta, threshold_of(state))
        A, winners = softmax(Z), Z.argmax(axis=0)
        best = A.max(axis=0)
        A[winners, np.arange(len(winners))] = 0
        shades = [QColor(canvas.theme.class_colour(k)).getRgb() for k in range(len(Z))]
        shading = np.array(shades, dtype=np.uint8)[winners]
        shading[:, 3] = 62 * (best - A.max(axis=0))  # the lead fades to nothing at a boundary
        paint_image(canvas, shading.reshape(SIDE, SIDE, 4))

    def _borders(self, landscape: DataLandscape, theta: Floats, threshold: float) -> Floats:
        # Straight boundaries are exact on any grid, but a coarse cell holds many rival classes.
        coarse = 16 if landscape.outputs <= MAX_BOLD else 2
        stride = coarse if is_flat(landscape) else 1
        Z = self._scores(landscape, theta, threshold).reshape(-1, SIDE, SIDE)
        return borders(Z[:, ::stride, ::stride])

    def _paint_dashed(
        self, canvas: Canvas, state: State, theta: Floats, colour: Colour, width: float
    ) -> None:
        for line in joined(self._borders(self.landscape, theta, threshold_of(state))):
            stride = len(line) // 190 + 1  # the canvas dashes only short lines evenly
            points = np.vstack([line[:-1:stride], line[-1:]])
            canvas.line(_in_view(canvas.viewport, points), colour, width, dashed=True)

    def paint_optimum(self, canvas: Canvas, state: State, theta: Floats) -> None:
        self._paint_dashed(canvas, state, theta, canvas.theme.muted, 1)

    def paint_live(self, canvas: Canvas, state: State) -> None:
        selected, theme = state.results.trace, canvas.theme
        width = 2.4 if self.landscape.outputs <= MAX_BOLD else 1.2
        if state.phase_name == "Error":
            self._paint_errors(canvas, parameters(selected, state.t))
        if state.phase_name == "Update":
            following = parameters(selected, state.t + 1)
            self._paint_dashed(canvas, state, following, state.colour, min(width, 2))
        for run, trace in self.runs(state):
            found = self._borders(
                trace.landscape.data, state.parameters(trace), threshold_of(state, run)
            )
            if (style := theme.run_style(run.colour)).dash:
                for line in joined(found):
                    canvas.run_line(_in_view(canvas.viewport, line), style, width)
            else:
                starts, ends = _in_view(canvas.viewport, found).swapaxes(0, 1)
                canvas.segments(starts, ends, style.colour, width)
        self.paint_names(canvas, state)

    def lines(self, state: State, view: Viewport) -> tuple[list[tuple[Run, Floats]], Floats | None]:
        """Of several boundaries, the longest."""

        def longest(landscape: DataLandscape, theta: Floats, run: Run | None = None) -> Floats:
            lines = joined(self._borders(landscape, theta, threshold_of(state, run)))
            return _in_view(view, max(lines, key=len, default=np.empty((0, 2))))

        runs, best = self.runs(state), state.results.trace.optimum
        lines = [
            (run, longest(one.landscape.data, state.parameters(one), run)) for run, one in runs
        ]
        return lines, longest(self.landscape, best.theta) if best else None

    def note(self, state: State) -> str:
        if not state.parameters(state.results.trace).any():
            return "No boundary yet: every weight is 0"
        if state.phase_name == "Error":
            return "A larger red circle is a larger error"
        return super().note(state)

    def _paint_errors(self, canvas: Canvas, theta: Floats) -> None:
        few = self.places(self.shown[:MAX_ERRORS])
        errors = 1 - self.chance_of_right_class(theta, few.T, self.y[:MAX_ERRORS])
        for place, error in zip(few, errors.tolist(), strict=True):
            if error > 0.05:
                canvas.dots(place, faded(canvas.theme.danger, 0.25), 8 + 12 * error)


class TwoRegions(Boundary):
    def __init__(self, landscape: DataLandscape) -> None:
        super().__init__(landscape)
        low, high = self.corners
        with np.errstate(all="ignore"):
            self.handle = Slider((self.places(self.shown) - low) / (high - low), self.y)


def _in_view(view: Viewport, shares: Floats) -> Floats:
    low, high = view.corners
    return low + shares * (high - low)  # type: ignore[no-any-return]
