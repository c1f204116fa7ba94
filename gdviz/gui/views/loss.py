"""The loss of one row against its prediction, with a dot for each row."""

import numpy as np
from PySide6.QtCore import QPointF

from gdviz.common.arrays import Floats, Indices
from gdviz.common.number_style import printed
from gdviz.engine.analysis.row_loss import LOSS_AXES, row_places
from gdviz.engine.problems.data_landscape import DataLandscape
from gdviz.gui.plotting.axes import Scale
from gdviz.gui.plotting.canvas import Canvas, Legend
from gdviz.gui.plotting.geometry import drawable
from gdviz.gui.plotting.view import View
from gdviz.gui.state.last_seen import LastSeen
from gdviz.gui.state.state import State
from gdviz.gui.state.store import Store
from gdviz.gui.theme import faded
from gdviz.maths.losses import Loss

MIN_ROWS, MAX_ROWS = 20, 400
MAX_NUMBERS = 1_000_000  # multiplied in one frame
HEADROOM = 1.3  # for the legend


class LossView(View):
    about = (
        "The loss says how bad one row's prediction is. Each dot is a row, and slides along the "
        "curve as the model learns. The cost J is the mean of their heights, plus any penalty."
    )

    def __init__(self, store: Store) -> None:
        self._landscape: DataLandscape | None = None
        super().__init__(store, "loss", "Loss of each row")
        self._last_rows, self._last_curves, self._last_frame = LastSeen(), LastSeen(), LastSeen()

    def update_view(self, state: State) -> None:
        trace = state.results.trace
        if not trace.landscape.design:
            self._landscape = None
            return
        self._landscape = landscape = trace.landscape.data
        self._axis = LOSS_AXES[landscape.model.task]
        if other_rows := self._last_rows.update(landscape):
            affordable = max(MAX_NUMBERS // landscape.objective.size, MIN_ROWS)
            count = min(landscape.rows, MAX_ROWS, affordable)
            self._rows = self._take(np.random.default_rng(0).choice(landscape.rows, count, False))
        self._others = self._other_losses(landscape)
        other_curves = self._last_curves.update(self._others, state.colour) or other_rows
        known = trace.plan.start.tobytes(), trace.optimum is None
        if (self._last_frame.update(known, state.dragging) and not state.dragging) or other_curves:
            self._frame(landscape)

    def _take(self, examples: Indices) -> tuple[Floats, Floats]:
        assert self._landscape is not None
        training = self._landscape.design.training
        return self._landscape.matrix(training.X[:, examples]), training.y[examples]

    def _other_losses(self, landscape: DataLandscape) -> list[tuple[Loss, str]]:
        """Each loss once, in the colour of a run that has it."""
        found = {}
        for run, trace in self.state.results.shown:
            other = trace.landscape.data  # its δ may be in other units than this axis
            fits = not other.loss.delta or other.scaler.target_unit == landscape.scaler.target_unit
            if fits and other.model.task is landscape.model.task:
                found[_name(other.loss)] = other.loss, self.state.theme.runs[run.colour]
        found.pop(_name(landscape.loss), None)
        return list(found.values())

    @np.errstate(all="ignore")
    def _frame(self, landscape: DataLandscape) -> None:
        """From the start and the optimum alone, so that the axes hold still during play."""
        trace, axis = self.state.results.trace, self._axis
        losses = [landscape.loss, *(loss for loss, _ in self._others)]
        first, last = (
            row_places(landscape, theta, *self._rows)[:, 0]
            for theta in (trace.plan.start, trace.optimum.theta if trace.optimum else trace.path[0])
        )
        ends = axis.ends(first, last, max(loss.delta or 0 for loss in losses))
        ends = ends + 0.03 * (ends - ends[::-1])
        self._curves = [axis.curves(landscape.model, loss, ends) for loss in losses]
        highest = max(curve[:, 1].max() for curves in self._curves for curve in curves)
        self._top = min(highest, axis.max_loss(self._curves[0]))
        corners = [[ends[0], -0.06 * self._top], [ends[1], HEADROOM * self._top]]
        title = axis.title.format(positive=(landscape.design.classes or "01")[1])
        title += ", with y standardised" if landscape.scaler.last else ""
        self.frame(drawable(corners), (Scale(title), Scale("loss of one row")))

    def _colours(self) -> tuple[str, ...]:
        """Of the selected run's curves."""
        return self.theme.classes if self._axis.by_class else (self.state.colour,)

    def paint_still(self, canvas: Canvas) -> None:
        if self._landscape is None:
            return
        own, *others = self._curves
        for (loss, colour), curves in zip(self._others, others, strict=True):
            self._paint_width(canvas, loss, colour)
            for curve in curves:
                canvas.line(curve[::2], colour, 1.6, dashed=True)
        self._paint_width(canvas, self._landscape.loss, self.state.colour)
        for curve, colour in zip(own, self._colours(), strict=True):
            canvas.line(curve, colour, 1.8)

    def _paint_width(self, canvas: Canvas, loss: Loss, colour: str) -> None:
        for sign, text in ((-1, "−δ"), (1, "+δ")) if loss.delta else ():
            error = sign * (loss.delta or 0)
            canvas.rule(0, error, faded(colour, 0.7), dashed=True)
            if (spot := canvas.spot((error, 0.75 * self._top))) is not None:
                canvas.label(spot + QPointF(3 * sign, 0), text, colour, (sign, 0))

    def places(self) -> Floats:
        """Of the rows that are drawn."""
        assert self._landscape is not None
        theta = self.state.parameters(self.state.results.trace)
        return row_places(self._landscape, theta, *self._rows)

    def paint_live(self, canvas: Canvas) -> None:
        if (landscape := self._landscape) is None:
            return
        state, theme, places, y = self.state, self.theme, self.places(), self._rows[1]
        size = 7 if len(y) <= 150 else 5.5
        if self._axis.by_class:
            canvas.dots(places[y == 0], faded(theme.classes[0], 0.7), size)
            canvas.dots(places[y == 1], faded(theme.classes[1], 0.7), 0.88 * size, square=True)
        else:
            canvas.dots(places, faded(theme.point, 0.7), size)
        if (example := landscape.design.example_at(state.row)) is not None:
            theta = state.parameters(state.results.trace)
            place = row_places(landscape, theta, *self._take(np.array([example])))[0]
            canvas.marker(place, None, theme.accent, 9)
        canvas.legend(self.legend(), flat=True)
        if note := self.note():
            spot = QPointF(canvas.rect.center().x(), canvas.rect.top() + 22 * theme.zoom)
            canvas.label(spot, note, theme.muted, (0, 1), boxed=True)

    def legend(self) -> Legend:
        assert self._landscape is not None
        loss, colours = self._landscape.loss, self._colours()
        others: Legend = [(_name(other), colour, "dashed") for other, colour in self._others]
        if not self._axis.by_class:
            return [(_name(loss), colours[0], "line"), *others]
        negative, positive = self._landscape.design.classes or ("0", "1")
        return [(positive, colours[1], "square"), (negative, colours[0], "dot"), *others]

    def note(self) -> str:
        assert self._landscape is not None
        places, (low, high), rows = self.places(), self.view.corners, self._landscape.rows
        outside = len(places) - int(((places >= low) & (places <= high)).all(axis=1).sum())
        notes = [f"{len(places):,} of {rows:,} rows"] if len(places) < rows else []
        if self._axis.by_class:  # the legend names the classes instead
            title = self._landscape.loss.title
            notes.insert(0, f"Solid: {title}" if self._others else title)
        if outside:
            notes.append(f"{outside:,} outside the picture")
        return "; ".join(notes)


def _name(loss: Loss) -> str:
    return f"{loss.title}, δ = {printed(loss.delta)}" if loss.delta else loss.title
