"""Named bars, the longest first, that move with the run."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QHelpEvent, QPainter, QWheelEvent
from PySide6.QtWidgets import QToolTip

from gdviz.common.number_style import NumberStyle, printed
from gdviz.gui.plotting.axes import Scale
from gdviz.gui.plotting.canvas import Canvas
from gdviz.gui.plotting.geometry import Viewport, drawable
from gdviz.gui.plotting.painted_view import PaintedView
from gdviz.gui.state.last_seen import LastSeen
from gdviz.gui.state.state import State
from gdviz.gui.state.store import Store
from gdviz.gui.theme import faded
from gdviz.gui.typesetting.text import LEFT, PARAGRAPH, RIGHT, paint_text
from gdviz.gui.views.bars.bars import Bars
from gdviz.gui.widgets.controls import as_tip

SIGNED = "A longer bar matters more. Its side shows what a higher value does."
BY_CLASS = "A longer bar matters more. Its colour shows which class a higher value favours."
ABOUT = (
    "The size of a weight depends on its feature's units. So each bar is the weight × the "
    "feature's spread: how much a typical rise in that feature changes the model's answer."
)
MAX_PITCH = 54  # pixels from one bar to the next
MAX_DESCRIBED = 5
GAP = 8


class BarsView(PaintedView):
    def __init__(self, store: Store) -> None:
        super().__init__(store, "bars", "Which features matter")
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.bars: Bars | None = None
        self.rows: dict[int, QRectF] = {}  # of the features on show
        self._scrolled = 0.0  # rows
        self._last_landscape, self._last_aim, self._last_frame = (LastSeen() for _ in range(3))

    def present(self, state: State) -> None:
        self.state, trace = state, state.results.trace
        if self._last_landscape.update(trace.landscape):
            self.bars = Bars(trace.landscape.data) if trace.landscape.design else None
            self._scrolled = 0
        if not (bars := self.bars):
            return
        if aimed := self._last_aim.update(trace, state.playing):
            bars.aim(trace, keep_order=state.playing)
        theta = state.parameters(trace)
        if self._last_frame.update(theta.tobytes(), state.theme) or aimed:
            bars.show(theta)
            largest = (
                f"{bars.name(j)} {printed(bars.lengths[j], 3)}" for j in bars.order[:MAX_DESCRIBED]
            )
            self.setAccessibleDescription(
                " ".join([f"Bars of {bars.axis_title}: {', '.join(largest)}.", *bars.notes()])
            )
            self.update()

    def export(self, painter: QPainter) -> None:
        if not (bars := self.bars):
            return
        theme = self.state.theme
        painter.save()
        room = QRectF(self.rect()).adjusted(2, 4, -8, -2)
        painter.setFont(theme.font(12.5))
        painter.setPen(QColor(theme.muted))
        painter.drawText(room, PARAGRAPH, headline := SIGNED if bars.signed else BY_CLASS)
        room.setTop(painter.boundingRect(room, PARAGRAPH, headline).bottom() + GAP)
        painter.setFont(theme.font(11.5))
        line = QFontMetricsF(painter.font()).height() + 2
        # The notes come and go during a run, and the bars must not jump: their room is kept.
        notes = " ".join(bars.notes())
        kept = max(painter.boundingRect(room, PARAGRAPH, notes).height(), 2 * line)
        room.adjust(0, line, 0, -3 * line - kept - 4)
        fitting = min(max(int(room.height() / line), 1), len(bars.order))
        self._scrolled = min(max(self._scrolled, 0), len(bars.order) - fitting)
        shown = bars.order[int(self._scrolled) :][:fitting].tolist()
        pitch = max(min(room.height() / fitting, MAX_PITCH * theme.zoom), 1)
        room.setHeight(pitch * fitting)
        self.rows = {
            j: QRectF(room.left(), room.top() + at * pitch, room.width(), pitch)
            for at, j in enumerate(shown)
        }
        plot = self._paint_columns(painter, bars, room, line)
        area = plot.left(), plot.top(), plot.width(), plot.height()
        view = Viewport(drawable(np.column_stack([bars.ends, [0, 1]])), area)
        ticks = Scale().ticks(view.corners[:, 0], plot.width() / (52 * theme.zoom))
        for value, text in ticks:
            x = view.pixel((value, 0))[0]
            paint_text(painter, QRectF(x - 50, plot.bottom() + 2, 100, line), text, theme.muted)
        self._paint_sides(painter, bars, view, room, line)
        below = QRectF(room.left(), room.bottom() + line + 2, room.width(), line)
        paint_text(painter, below, bars.axis_title, theme.muted)
        self._paint_key(painter, bars, below.translated(0, line + 2))
        below.setRect(room.left(), below.bottom() + line + 2, room.width(), kept)
        painter.setPen(QColor(theme.ink))
        painter.drawText(below, PARAGRAPH, notes)
        self._paint_bars(Canvas(painter, view, theme), bars, [value for value, _ in ticks])
        painter.restore()

    def _paint_columns(self, painter: QPainter, bars: Bars, room: QRectF, line: float) -> QRectF:
        """Names on the left and values on the right. Returns the room between them."""
        theme, measure = self.state.theme, QFontMetricsF(painter.font()).horizontalAdvance
        style = NumberStyle.of([1.001 * np.abs(bars.ends).max(), np.abs(bars.ends).max() / 7], 3)
        names = min(max(measure(bars.name(j)) for j in self.rows) + 2, 0.42 * room.width())
        values = max(*(measure(style(10 * end)) for end in bars.ends), measure("exactly 0")) + 2
        classes = 0 if bars.signed else min(max(map(measure, bars.classes)) + GAP + 2, 8 * line)
        plot = room.adjusted(names + GAP, 0, -values - classes - GAP, 0)
        plot.setWidth(max(plot.width(), 20))
        for j, row in self.rows.items():
            length, colour = bars.lengths[j], theme.muted if bars.unused[j] else theme.ink
            name = QRectF(row.left(), row.top(), names, row.height())
            paint_text(painter, name, bars.name(j), theme.ink, RIGHT)
            text = "exactly 0" if bars.unused[j] and not bars.unused.all() else style(length)
            if measure(text) > values:
                text = "too large"
            value = QRectF(plot.right() + GAP, row.top(), values, row.height())
            paint_text(painter, value, text, colour, RIGHT)
            if not bars.signed and 0 < length < np.inf:
                place = QRectF(value.right() + GAP, row.top(), classes - GAP, row.height())
                paint_text(painter, place, bars.classes[bars.favoured(j)], colour, LEFT)
        return plot

    def _paint_sides(
        self, painter: QPainter, bars: Bars, view: Viewport, room: QRectF, line: float
    ) -> None:
        left, right = bars.sides()
        above = QRectF(room.left(), room.top() - line - 2, room.width(), line)
        if not left:
            paint_text(painter, above, right, self.state.theme.muted, RIGHT)
            return
        zero, ink = view.pixel((0, 0))[0], self.state.theme.ink
        before, after = QRectF(above), QRectF(above)
        before.setRight(zero - GAP)
        after.setLeft(zero + GAP)
        paint_text(painter, before, f"← {left}", ink, RIGHT)
        paint_text(painter, after, f"{right} →", ink, LEFT)

    def _paint_key(self, painter: QPainter, bars: Bars, box: QRectF) -> None:
        parts = [] if bars.goal is None else [f"Sorted by the {bars.goal_name} (dashed)."]
        if len(self.rows) < len(bars.order):
            first, total = int(self._scrolled), len(bars.order)
            which = f"{first + 1:,} to {first + len(self.rows):,}"
            which = f"Bars {which}" if first else f"The first {len(self.rows)}"
            parts.append(f"{which} of {total:,}{'.' if self.for_export else ': scroll for more.'}")
        paint_text(painter, box, " ".join(parts), self.state.theme.muted)

    def _paint_bars(self, canvas: Canvas, bars: Bars, ticks: list[float]) -> None:
        theme, view = canvas.theme, canvas.viewport
        for value in ticks:
            canvas.rule(0, value, faded(theme.muted, 0.13))
        zero, (low, high) = view.pixel((0, 0))[0], view.corners[:, 0]

        def bar(length: float, row: QRectF) -> QRectF:
            end, half = view.pixel((np.clip(length, low, high), 0))[0], 0.33 * row.height()
            return QRectF(zero, row.center().y() - half, end - zero, 2 * half).normalized()

        for j, row in self.rows.items():
            length, colour = bars.lengths[j], theme.class_colour(bars.favoured(j))
            if not np.isnan(length):
                canvas.painter.fillRect(bar(length, row), faded(colour, 0.85))
            if bars.goal is not None and np.isfinite(bars.goal[j]):
                canvas.pen(faded(theme.ink, 0.7), dashed=True)
                canvas.painter.drawRect(bar(bars.goal[j], row))
            if length < low or length > high:
                edge = canvas.rect.right() if length > high else canvas.rect.left()
                canvas.pointer(QPointF(edge, row.center().y()), np.sign(length), theme.ink)
        canvas.rule(0, 0, theme.muted)

    def tip(self, pointer: QPointF) -> str:
        pointed = [j for j, row in self.rows.items() if row.contains(pointer)]
        return self.bars.describe(pointed[0]) if self.bars and pointed else ABOUT

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            QToolTip.showText(event.globalPos(), as_tip(self.tip(QPointF(event.pos()))), self)
            return True
        return super().event(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._scrolled -= event.angleDelta().y() / 40
        self.update()
