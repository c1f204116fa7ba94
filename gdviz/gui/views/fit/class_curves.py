"""One input and many classes: the probability of each, under a row of points for each."""

import numpy as np

from gdviz.common.arrays import Floats, Indices
from gdviz.data.dates import axis_title
from gdviz.engine.experiment.experiment import Run
from gdviz.engine.problems.data_landscape import DataLandscape
from gdviz.gui.plotting.axes import Scale
from gdviz.gui.plotting.canvas import Canvas
from gdviz.gui.plotting.geometry import around
from gdviz.gui.state.state import State
from gdviz.gui.views.fit.curve import MAX_RESIDUALS
from gdviz.gui.views.fit.picture import MAX_BOLD, ColumnPicture, parameters
from gdviz.gui.widgets.symbols import class_mark


class _Probability(Scale):
    def ticks(self, ends: Floats, most: float) -> list[tuple[float, str]]:
        """Above 1 the height only keeps the classes' points apart."""
        return super().ticks(np.array([0.0, 1.0]), most / float(np.ptp(ends)))


class ClassCurves(ColumnPicture):
    about = (
        "Each curve is the probability that the model gives to one class; a dashed one is the "
        "best fit's. The marks along the top are the rows of your data."
    )

    def __init__(self, landscape: DataLandscape) -> None:
        super().__init__(landscape)
        self.axes = self.design.inputs[0], self.design.target
        self.scales = Scale(axis_title(self.axes[0])), _Probability("probability of each class")
        self._lanes = 1.06 + np.linspace(0, min(0.05 * landscape.outputs, 0.4), landscape.outputs)
        self.corners = around(np.vstack([self.places(self.shown), self.held_out()]), 0.12)
        self.corners[:, 1] = -0.04, self._lanes[-1] + 0.14

    def of_rows(self, rows: Indices, y: Floats) -> Floats:
        return np.column_stack([self.axes[0].values[rows], self._lanes[y.astype(int)]])

    def _curves(self, landscape: DataLandscape, theta: Floats) -> list[Floats]:
        chances = landscape.predict(theta, self.grid_matrix(landscape))
        if len(chances) == 1:  # a logistic run on the same two classes
            chances = np.vstack([1 - chances, chances])
        return [_without_flat_tails(np.column_stack([self.inputs[0], one])) for one in chances]

    def _paint_classes(self, canvas: Canvas, theta: Floats, width: float, *, dashed: bool) -> None:
        for k, curve in enumerate(self._curves(self.landscape, theta)):
            canvas.line(curve, colour := canvas.theme.class_colour(k), width, dashed=dashed)
            if not dashed:  # its class's shape at its peak, for grey print
                inner = curve[3:-3] if len(curve) > 6 else curve
                canvas.marks(inner[inner[:, 1].argmax()], colour, 5 * width, class_mark(k))

    def coloured_runs(self, state: State) -> list[Run]:
        selected = state.results.experiment.run
        return [run for run in super().coloured_runs(state) if run is not selected]

    def paint_optimum(self, canvas: Canvas, state: State, theta: Floats) -> None:
        self._paint_classes(canvas, theta, 1, dashed=True)

    def paint_live(self, canvas: Canvas, state: State) -> None:
        width = 2.4 if self.landscape.outputs <= MAX_BOLD else 1
        for run, trace in self.runs(state):
            theta = state.parameters(trace)
            if run is state.results.experiment.run:
                self._paint_classes(canvas, theta, width, dashed=False)
                self._paint_phase(canvas, state, theta)
            else:
                for curve in self._curves(trace.landscape.data, theta):
                    canvas.run_line(curve, canvas.theme.run_style(run.colour), 1.2)

    def _paint_phase(self, canvas: Canvas, state: State, theta: Floats) -> None:
        if state.phase_name == "Update":
            self._paint_classes(
                canvas, parameters(state.results.trace, state.t + 1), 2, dashed=True
            )
        elif state.phase_name in ("Predict", "Error"):
            few = slice(None, None, len(self.shown) // MAX_RESIDUALS + 1)
            x, y = self.places(self.shown[few])[:, 0], self.y[few]
            on_curve = np.column_stack([x, self.chance_of_right_class(theta, x[None], y)])
            if state.phase_name == "Error":
                wanted = np.column_stack([x, np.ones_like(x)])
                canvas.segments(on_curve, wanted, canvas.theme.danger, 2)
            self.paint_points(canvas, on_curve, y)


def _without_flat_tails(curve: Floats) -> Floats:
    """Most classes lie on 0 most of the way, and there one segment will do."""
    kept = np.convolve(curve[:, 1] > 0.001, np.ones(3), "same") > 0
    kept[[0, -1]] = True
    return curve[kept]
