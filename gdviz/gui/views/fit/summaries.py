"""Many inputs: what their pictures share, and predicted against actual."""

import numpy as np
from PySide6.QtCore import QPointF

from gdviz.common.arrays import Flags, Floats, Indices
from gdviz.common.number_style import printed
from gdviz.common.numbers import count
from gdviz.engine.problems.data_landscape import DataLandscape
from gdviz.gui.plotting.axes import Scale
from gdviz.gui.plotting.canvas import Canvas, Legend
from gdviz.gui.plotting.geometry import Viewport, around
from gdviz.gui.plotting.pointing import Tip
from gdviz.gui.state.state import State
from gdviz.gui.theme import Theme, faded
from gdviz.gui.views.fit.picture import Picture

MAX_HELD_OUT = 200  # points drawn
PERFECT = "A row on this line is predicted exactly. Above it, the prediction is too high."


class Summary(Picture):
    def __init__(self, landscape: DataLandscape) -> None:
        super().__init__(landscape)
        self._features = landscape.scaler.matrix(self.design.training.X[:, self.shown])

    @property
    def of_a_sample(self) -> str:
        """For the title of an axis, which no mark can crowd out."""
        shown, rows = len(self.shown), self.landscape.rows
        return f" (a sample: {shown:,} of {rows:,} rows)" if shown < rows else ""

    def note(self, state: State) -> str:
        return ""

    def matrix(self, examples: Indices) -> Floats:
        if examples is self.shown:
            return self._features
        return self.landscape.matrix(self.design.training.X[:, examples])

    def predicted(self, examples: Indices, theta: Floats) -> Floats:
        return self.landscape.predict(theta, self.matrix(examples))[0]  # type: ignore[no-any-return]


class AgainstActual(Summary):
    about = "Each dot is a row. The better the model, the nearer the dots are to the diagonal."
    max_points = 500

    def __init__(self, landscape: DataLandscape) -> None:
        super().__init__(landscape)
        name = self.design.target.name
        self.scales = (
            Scale(f"actual {name}{self.of_a_sample}", tip="The value in the data."),
            Scale(f"predicted {name}", tip="The model's answer at this iteration."),
        )
        actual = np.append(self.y, self.held[1][:MAX_HELD_OUT] if self.held else [])
        self.corners = around(np.column_stack([actual, actual]), 0.1)

    def places(self, examples: Indices, theta: Floats) -> Floats:
        return np.column_stack([self.design.training.y[examples], self.predicted(examples, theta)])

    def held_places(self, theta: Floats) -> Floats:
        if not self.held:
            return np.empty((0, 2))
        X, y = (part[..., :MAX_HELD_OUT] for part in self.held)
        return np.column_stack([y, self.landscape.predict(theta, X)[0]])

    def paint_still(self, canvas: Canvas) -> None:
        canvas.line(_diagonal(canvas.viewport), canvas.theme.muted, dashed=True)

    def paint_live(self, canvas: Canvas, state: State) -> None:
        theme, view, theta = canvas.theme, canvas.viewport, state.parameters(state.results.trace)
        own, held = self.places(self.shown, theta), self.held_places(theta)
        if state.phase_name == "Error":
            canvas.segments(own, own[:, [0, 0]], theme.danger, 1.5)
        canvas.dots(own, faded(state.colour, 0.75), self.size)
        canvas.dots(held, theme.link, self.size + 1)
        canvas.dots(held, theme.card, self.size - 2)
        for places, colour in ((own, state.colour), (held, theme.link)):
            for mark, beyond in zip(("down", "up"), _beyond(view, places), strict=True):
                canvas.marks(_pinned(view, places[beyond]), colour, 9, mark)
        every = np.vstack([own, held])
        shun = view.pixels(_pinned(view, every))
        self._explain_beyond(canvas, every, shun)
        canvas.name_line(_diagonal(view)[::-1], "perfect prediction", theme.muted, shun)

    def _explain_beyond(self, canvas: Canvas, places: Floats, shun: Floats) -> None:
        """The start predicts 0, which is often far from the data."""
        below, above = _beyond(canvas.viewport, places)
        if below.all() or above.all():
            side, rect = 1 if above.all() else -1, canvas.rect
            y = (rect.top() if above.all() else rect.bottom()) + side * 16 * canvas.theme.zoom
            low, high = (printed(value, 3) for value in (places[:, 1].min(), places[:, 1].max()))
            span = f"all {low}" if low == high else f"from {low} to {high}"
            text = f"{'↑' if above.all() else '↓'} The predictions are {span}"
            canvas.label(QPointF(rect.center().x(), y), text, canvas.theme.ink, (0, side))
        elif outside := int((below | above).sum()):
            text = f"{count(outside, 'prediction')} beyond the edge"
            canvas.name_in_room(text, canvas.theme.muted, shun, boxed=True)

    def legend(self, theme: Theme) -> Legend:
        return [("held out", theme.link, "ring")] if self.held else []

    def tips(self, state: State, view: Viewport) -> list[Tip]:
        theta = state.parameters(state.results.trace)
        held, own = self.held_places(theta), self.places(self.shown, theta)
        return [
            Tip(_pinned(view, held), "A held-out row: the model does not learn from it."),
            Tip(_pinned(view, own), "This row's prediction lies beyond the edge of the picture."),
            Tip(_diagonal(view), PERFECT, line=True),
        ]


def _diagonal(view: Viewport) -> Floats:
    return np.repeat(view.corners[:, :1], 2, axis=1)


def _beyond(view: Viewport, places: Floats) -> Flags:
    """Whether each place is below the view, and whether it is above."""
    return np.array([places[:, 1] < view.corners[0, 1], places[:, 1] > view.corners[1, 1]])


def _pinned(view: Viewport, places: Floats) -> Floats:
    """Those beyond the view are moved to just inside its edge."""
    inset = 6 / view.area[3] * (view.corners[::-1] - view.corners)
    return places.clip(*view.corners + inset)
