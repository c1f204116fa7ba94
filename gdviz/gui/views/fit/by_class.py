"""Many inputs and two classes: how many rows of each class get each probability."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt

from gdviz.common.arrays import Floats, Indices
from gdviz.common.numbers import count
from gdviz.engine.analysis.metrics import chosen_classes
from gdviz.engine.problems.data_landscape import DataLandscape
from gdviz.engine.runs.trace import Trace
from gdviz.gui.plotting.axes import Scale
from gdviz.gui.plotting.canvas import Canvas
from gdviz.gui.state.state import State
from gdviz.gui.theme import faded
from gdviz.gui.views.fit.picture import threshold_of
from gdviz.gui.views.fit.summaries import Summary
from gdviz.gui.views.fit.threshold import Rule
from gdviz.gui.widgets.wording import class_names

BINS = 20
MARGIN = 0.24  # of the bars' height, above them and below, for the words
LINE = 22  # pixels
ROOMY = 12  # lines of height, under which only the classes are named


@dataclass(frozen=True)
class _BothWays(Scale):
    """Counts that grow both up and down from 0."""

    def ticks(self, ends: Floats, most: float) -> list[tuple[float, str]]:
        return [(value, text.lstrip("−")) for value, text in super().ticks(ends, most)]


class ByClass(Summary):
    """One class rises from the axis and the other hangs from it, so neither hides the other."""

    about = (
        "Each bar counts the rows of one class that get about the same probability. "
        "A good model pushes the two classes to opposite ends."
    )
    handle = Rule(axis=0, explained=True)
    gridded = False

    def __init__(self, landscape: DataLandscape) -> None:
        super().__init__(landscape)
        self._classes = negative, positive = class_names(self.design)
        self.scales = (
            Scale(f"predicted probability of {positive}{self.of_a_sample}"),
            _BothWays("rows", whole=True, tip=f"Up: rows of {positive}. Down: rows of {negative}."),
        )
        self._totals = np.bincount(self.y.astype(int), minlength=2)
        self.corners = _corners(self._totals)

    def corners_at(self, trace: Trace, t: int) -> Floats:
        """A bar can hold a whole class, as at the start. Once the rows spread out, look closer."""
        if trace.optimum:
            closer = 1.5 * self.counts(trace.optimum.theta).max()
            if self.counts(trace.path[t]).max() <= closer < self._totals.max() / 1.5:
                return _corners(np.minimum(closer, self._totals))
        return self.corners

    def places(self, examples: Indices, theta: Floats) -> Floats:
        side = self.design.training.y[examples] - 0.5
        return np.column_stack([self.predicted(examples, theta), side])

    def counts(self, theta: Floats) -> Indices:
        """For each class, the rows in each bin."""
        chances = self.predicted(self.shown, theta)
        bins = (np.nan_to_num(chances) * BINS).astype(int).clip(0, BINS - 1)
        known = ~np.isnan(chances)
        return np.array([np.bincount(bins[known & (self.y == y)], minlength=BINS) for y in (0, 1)])

    def paint_still(self, canvas: Canvas) -> None:
        rect, axis = canvas.rect, canvas.viewport.pixel((0, 0))[1]
        for colour, edge in zip(canvas.theme.classes, (rect.bottom(), rect.top()), strict=True):
            half = QRectF(rect.left(), axis, rect.width(), edge - axis).normalized()
            canvas.painter.fillRect(half, faded(colour, 0.07))
        canvas.rule(1, 0, canvas.theme.faint)

    def paint_live(self, canvas: Canvas, state: State) -> None:
        theme, painter, view = canvas.theme, canvas.painter, canvas.viewport
        counts = self.counts(state.parameters(state.results.trace))
        (left, base), (right, top) = view.pixel((0, 0)), view.pixel((1, 1))
        width, each, line = (right - left) / BINS, base - top, 14 * theme.zoom
        roomy = canvas.rect.height() > ROOMY * LINE * theme.zoom
        painter.setFont(theme.font(10))
        canvas.pen(theme.muted)
        for y, at in np.argwhere(counts).tolist():
            height = max(each * counts[y, at], 2)
            bar = QRectF(left + at * width + 0.5, base - y * height, width - 1, height)
            painter.fillRect(bar, faded(theme.classes[y], 0.85))
            if roomy:
                box = QRectF(
                    bar.center().x() - 20, bar.top() - line if y else bar.bottom(), 40, line
                )
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter, str(counts[y, at]))
        self._paint_words(canvas, state, roomy)

    def _paint_words(self, canvas: Canvas, state: State, roomy: bool) -> None:
        """Each class is named in its half, and the threshold's two sides beside its knob."""
        theme, rect, threshold = canvas.theme, canvas.rect, threshold_of(state)
        line, x = LINE * theme.zoom, canvas.viewport.pixel((threshold, 0))[0]
        heights = rect.bottom() - (0.5 + roomy) * line, rect.top() + 1.6 * line
        edge = rect.left() + 4 if threshold >= 0.5 else rect.right() - 4
        for name, y in zip(self._classes, heights, strict=True):
            _beside(canvas, edge, x, y, f"actually {name}", theme.ink)
        if not roomy:
            return
        foot, (negative, positive) = rect.bottom() - 10, self._classes
        gap = 20 * theme.zoom
        _beside(canvas, x - gap, rect.left(), foot, f"predicted {negative}", theme.link)
        _beside(canvas, x + gap, rect.right(), foot, f"predicted {positive}", theme.link)
        Z = self.landscape.scores(state.parameters(state.results.trace), self._features)
        said = chosen_classes(Z, threshold)
        for actual, side in np.ndindex(2, 2) if np.isfinite(Z).all() else ():
            rows = int(((self.y == actual) & (said == side)).sum())
            text, way = f"{rows:,} {'right' if actual == side else 'wrong'}", 2 * side - 1
            if (rect.right() - x if side else x - rect.left()) > 4 * line:
                canvas.label_if_free(QPointF(x + 3 * way, heights[actual]), text, (way, 0), 0)

    def tip(self, state: State, pointed: Floats) -> str:
        at, y = int(np.clip(pointed[0] * BINS, 0, BINS - 1)), int(pointed[1] > 0)
        if not (rows := int(self.counts(state.parameters(state.results.trace))[y, at])):
            return ""
        return (
            f"{count(rows, 'row')} of {self._classes[y]}, with a predicted probability of "
            f"{self._classes[1]} from {at / BINS:g} to {(at + 1) / BINS:g}"
        )


def _corners(tallest: Floats | Indices) -> Floats:
    margin = MARGIN * tallest.sum()
    return np.array([[-0.03, -tallest[0] - margin], [1.03, tallest[1] + margin]])


def _beside(canvas: Canvas, start: float, limit: float, y: float, text: str, colour: str) -> None:
    """From the pixel `start` towards `limit`, and shortened so as not to pass it."""
    way = 1 if limit > start else -1
    canvas.painter.setFont(canvas.theme.font(12))
    room = int(abs(limit - start)) - 8
    text = canvas.painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, room)
    if len(text) > 8:
        canvas.label(QPointF(start, y), text, colour, (way, 0))
