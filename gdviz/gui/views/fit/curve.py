"""One input: the line, the polynomial or the sigmoid through the points."""

import numpy as np

from gdviz.common.arrays import Floats
from gdviz.data.dates import axis_title
from gdviz.engine.analysis.landmarks import landmarks, opening
from gdviz.engine.experiment.experiment import Run
from gdviz.engine.problems.data_landscape import DataLandscape
from gdviz.engine.runs.trace import Trace
from gdviz.gui.plotting.axes import Scale
from gdviz.gui.plotting.canvas import Canvas
from gdviz.gui.plotting.geometry import Viewport, around
from gdviz.gui.plotting.marks import paint_pointer
from gdviz.gui.state.last_seen import LastSeen
from gdviz.gui.state.state import State
from gdviz.gui.theme import faded
from gdviz.gui.views.fit.picture import (
    ColumnPicture,
    is_flat,
    matrix_for,
    parameters,
)
from gdviz.gui.views.fit.threshold import Rule

MAX_RESIDUALS = 150
MAX_SQUEEZE = 1.8  # by which the start's line may widen the frame for good


class Curve(ColumnPicture):
    names_its_lines = True
    about = (
        "Each dot is one row of your data. The coloured line is what the model predicts now, "
        "and the thin lines are its errors. The descent makes them smaller."
    )

    def __init__(self, landscape: DataLandscape) -> None:
        super().__init__(landscape)
        design = self.design
        self.axes = design.inputs[0], design.target
        up = f"probability of {self.names[1]}" if self.names else design.target.name
        self.scales = Scale(axis_title(design.inputs[0])), Scale(up)
        self.corners = around(np.vstack([self.places(self.shown), self.held_out()]), 0.12)
        self.show_zero()
        self._last_run = LastSeen()
        self._few = self.places(self.shown[:: len(self.shown) // MAX_RESIDUALS + 1])
        self._few_features = matrix_for(landscape, self._few.T[:1])

    @np.errstate(all="ignore")
    def corners_at(self, trace: Trace, t: int) -> Floats:
        """With the start's line. If that squeezes the data, only until the line has come near."""
        if self._last_run.update(trace.plan, trace.last.bit_length()):
            some = np.union1d(opening(trace, 30), landmarks(trace))
            lines = [self.landscape.predict(one, self._few_features)[0] for one in trace.path[some]]
            middles, (low, high) = np.median(lines, axis=1), self.corners[:, 1]
            self._wide, margin = self.corners.copy(), 0.05 * max(high - low, abs(middles[0] - low))
            if not low < middles[0] < high:
                reach = np.array([lines[0].min() - margin, lines[0].max() + margin])
                self._wide[:, 1] = min(low, reach[0]), max(high, reach[1])
            near = some[(low < middles) & (middles < high)]
            squeezed = np.ptp(self._wide[:, 1]) > MAX_SQUEEZE * (high - low)
            self._arrival = near[0] if squeezed and len(near) else np.inf
        return self._wide if t < self._arrival else self.corners

    def _curve(self, landscape: DataLandscape, theta: Floats) -> Floats:
        predicted = landscape.predict(theta, self.grid_matrix(landscape))[-1]
        curve = np.column_stack([self.inputs[0], predicted])
        return curve[[0, -1]] if is_flat(landscape) and not self.names else curve

    def paint_optimum(self, canvas: Canvas, state: State, theta: Floats) -> None:
        canvas.line(self._curve(self.landscape, theta), canvas.theme.muted, dashed=True)

    @np.errstate(all="ignore")
    def paint_live(self, canvas: Canvas, state: State) -> None:
        selected, theme = state.results.trace, canvas.theme
        phase = state.phase_name
        if state.results.experiment.run.visible:
            predicted = self.landscape.predict(state.parameters(selected), self._few_features)[0]
            on_curve = np.column_stack([self._few[:, 0], predicted])
            if phase == "Error":
                canvas.segments(self._few, on_curve, theme.danger, 2)
            elif phase == "Predict":
                canvas.dots(on_curve, state.colour, 7)
            else:
                canvas.segments(self._few, on_curve, faded(state.colour, 0.35))
            if phase == "Update":
                canvas.line(
                    self._curve(self.landscape, parameters(selected, state.t + 1)),
                    state.colour,
                    2,
                    dashed=True,
                )
        curves = self._curves(state)
        for run, curve in curves:
            canvas.run_line(curve, theme.run_style(run.colour), 2.6)
            low, high = canvas.viewport.corners[:, 1]
            if curve[:, 1].max() < low or curve[:, 1].min() > high:
                name = state.results.titles[run.colour] if curves[1:] else "the model"
                paint_pointer(canvas, curve.mean(axis=0), theme.runs[run.colour], name)
        self.paint_names(canvas, state)

    def _curves(self, state: State) -> list[tuple[Run, Floats]]:
        runs = self.runs(state)
        return [(run, self._curve(one.landscape.data, state.parameters(one))) for run, one in runs]

    def lines(self, state: State, view: Viewport) -> tuple[list[tuple[Run, Floats]], Floats | None]:
        best = state.results.trace.optimum
        return self._curves(state), self._curve(self.landscape, best.theta) if best else None


class Sigmoid(Curve):
    handle = Rule(axis=1)
