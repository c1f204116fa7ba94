"""A pyqtgraph view that repaints only what moves."""

from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFontMetricsF,
    QPainter,
    QPaintEvent,
    QRegion,
    QResizeEvent,
)

from gdviz.gui.plotting.axes import Axis, Scale
from gdviz.gui.plotting.canvas import Canvas
from gdviz.gui.plotting.geometry import Viewport, drawable, widened
from gdviz.gui.plotting.layers import Layers, Trail
from gdviz.gui.plotting.pointing import Pointable
from gdviz.gui.state.faults import reported_later
from gdviz.gui.theme import LIGHT, Theme, faded

HEADLINE = 26  # pixels
LARGE, SMALLER = 15, 12  # its type
LOW = 150  # pixels of height, under which a plot has no room for titles


class Headline(NamedTuple):
    """The line above a plot. With a colour it is large, as an equation is."""

    text: str
    tip: str = ""
    colour: str | None = None


class Plot(Pointable):
    """Subclasses paint in layers, from the bottom:

    - `paint_under`, every frame;
    - `paint_still`, kept until `refresh`;
    - `paint_trail`, kept, and extended by only the new iterations of each of `trails`;
    - `paint_live`, every frame.
    """

    opaque = True  # False for a view that paints under its still layer
    gridded = True
    headed = False  # it keeps room for a headline
    _only_live = False  # whether the painting under way leaves the axes' titles alone

    def __init__(self, name: str, title: str) -> None:
        super().__init__()
        self.setObjectName(name)
        self.setAccessibleName(title)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setMinimumSize(160, 70)
        self.setAcceptDrops(False)
        self.viewport().setAcceptDrops(False)
        self.for_export = False  # then nothing is cached, and legends are complete
        self.trails: list[Trail] = []
        self.label: Headline | None = None  # in place of its own headline
        self._axes = Axis("bottom"), Axis("left")
        for axis in self._axes:
            self.scene().addItem(axis)
        self._scales = Scale(), Scale()
        self._wanted, self._stretch = drawable(np.zeros((2, 2))), 0.0
        self._ticks: list[list[tuple[float, str]]] = [[], []]
        self._layers = Layers(self._paint_still, self.paint_trail)
        self.theme: Theme = LIGHT
        self.apply_theme(LIGHT)

    def apply_theme(self, theme: Theme) -> None:
        self.theme = theme
        self.setBackground(theme.card)
        for axis in self._axes:
            axis.apply_theme(theme)
        self._arrange()

    def frame(
        self, corners: Any, scales: tuple[Scale, Scale] | None = None, stretch: float = 0
    ) -> None:
        """Show at least `corners`. A `stretch` fixes y's units for each unit of x in a length."""
        self._wanted, self._stretch = drawable(corners), stretch
        self._scales = scales or self._scales
        self._arrange()

    def refresh(self) -> None:
        self._layers.forget()
        self.repaint_live()

    def repaint_live(self) -> None:
        self.viewport().update(self._live_region())

    def _live_region(self) -> QRegion:
        region = QRegion(QRectF(*self.view.area).toAlignedRect())
        return region.united(QRect(0, 0, self.width(), int(self.view.area[1]) * self.headed))

    def paintEvent(self, event: QPaintEvent) -> None:
        self._only_live = event.region().subtracted(self._live_region()).isEmpty()
        super().paintEvent(event)
        self._only_live = False

    @property
    def titled(self) -> bool:
        return bool(self.height() >= LOW * self.theme.zoom)

    def prepare_export(self) -> None:
        self.for_export = True
        for axis in self._axes:
            axis.setCacheMode(axis.CacheMode.NoCache)

    def export(self, painter: QPainter) -> None:
        self.render(painter, QRectF(self.rect()), self.rect())

    def paint_under(self, canvas: Canvas) -> None: ...
    def paint_still(self, canvas: Canvas) -> None: ...
    def paint_trail(
        self, canvas: Canvas, index: int, first: int, last: int, strong: bool
    ) -> None: ...
    def paint_live(self, canvas: Canvas) -> None: ...

    def reframed(self) -> None:
        """`view` has changed."""

    def headline(self) -> Headline:
        return Headline("")

    def tip(self) -> str:
        assert self.pointer is not None
        (x, y), (left, top, _, height) = self.pointer, self.view.area
        if y < top:
            return self.headline().tip or self.about
        if x < left or y > top + height:
            scale = self._scales[int(x < left)]
            return scale.tip or scale.title
        return super().tip()

    @np.errstate(all="ignore")
    def _arrange(self) -> None:
        zoom, metrics = self.theme.zoom, QFontMetricsF(self.theme.font(11))
        titles = 16 * zoom * self.titled
        top = round(HEADLINE * zoom) if self.headed and self.titled else 6
        height = max(self.height() - top - 19 * zoom - titles, 20)
        left = 36 * zoom + titles
        for _ in range(2):  # the labels' width decides the room, and the room the labels
            width = max(self.width() - left - 12, 20)
            corners = widened(self._wanted, width, height, self._stretch)
            self._ticks[1] = self._scales[1].ticks(
                corners[:, 1], height / ((44 if self.titled else 22) * zoom)
            )
            widest = max((metrics.horizontalAdvance(text) for _, text in self._ticks[1]), default=0)
            used, left = left, max(left, 12 * np.ceil((widest + 11 * zoom + titles) / 12))
        longest = max((len(text) for _, text in self._scales[0].ticks(corners[:, 0], 6)), default=0)
        self._ticks[0] = self._scales[0].ticks(
            corners[:, 0], width / (max(64, 8 * longest + 20) * zoom)
        )
        left = round(used)
        self._ticks[0] = [
            (value, text)
            for value, text in self._ticks[0]
            if (corners[1, 0] - value) / np.ptp(corners[:, 0]) * width + 12
            > metrics.horizontalAdvance(text) / 2
        ]  # the last label must not run off the edge
        self.view = Viewport(corners, (left, top, round(width), round(height)))
        boxes = QRectF(left, top + height, width, 20 * zoom), QRectF(0, top, left, height)
        for axis, box, ticks, (low, high) in zip(
            self._axes, boxes, self._ticks, corners.T, strict=True
        ):
            axis.setWidth(box.width())
            axis.setHeight(box.height())
            axis.setGeometry(box)
            axis.setTicks([[((value - low) / (high - low), text) for value, text in ticks]])
        self._layers.forget()
        self.viewport().update()
        self.reframed()

    def drawForeground(self, painter: QPainter, exposed: QRectF) -> None:
        with reported_later(self):
            self._paint(painter, exposed)

    def _paint(self, painter: QPainter, exposed: QRectF) -> None:
        area = QRectF(*self.view.area)
        if self.titled and not self._only_live:
            self._paint_titles(painter, area)
        if self.titled and self.headed and exposed.top() < area.top() - 2:
            self._paint_headline(painter, area)
        painter.save()
        canvas = Canvas(painter, self.view, self.theme)
        self.paint_under(canvas)
        if self.for_export:
            self._layers.paint_afresh(canvas, self.trails)
        else:
            ground = faded(self.theme.card, float(self.opaque))
            self._layers.paint(canvas, self.trails, ground, self.devicePixelRatioF())
        self.paint_live(canvas)
        painter.restore()

    def _paint_titles(self, painter: QPainter, area: QRectF) -> None:
        painter.save()
        painter.setClipRect(self.rect())  # an SVG would keep the clip of the last axis
        painter.setFont(self.theme.font(12))
        painter.setPen(QColor(self.theme.muted))
        line = 17 * self.theme.zoom
        metrics, flags = painter.fontMetrics(), Qt.AlignmentFlag.AlignCenter
        across, up = (
            metrics.elidedText(scale.title, Qt.TextElideMode.ElideMiddle, int(room))
            for scale, room in zip(
                self._scales, (area.width(), area.height() + 2 * line), strict=True
            )
        )
        painter.drawText(
            QRectF(area.left(), self.height() - line, area.width(), line), flags, across
        )
        painter.rotate(-90)
        # A long title grows downwards, since each frame wipes the headline's strip.
        length = max(area.height(), metrics.horizontalAdvance(up) + 2)
        painter.drawText(QRectF(-area.top() - length, 0, length, line), flags, up)
        painter.restore()

    def headline_fits(self, text: str, pixels: float = SMALLER) -> bool:
        metrics = QFontMetricsF(self.theme.font(pixels, bold=True))
        return bool(metrics.horizontalAdvance(text) <= self.width() - 4)

    def _paint_headline(self, painter: QPainter, area: QRectF) -> None:
        text, _, colour = self.label or self.headline()
        large = colour and not self.label and self.headline_fits(text, LARGE)
        painter.save()
        painter.setClipRect(self.rect())
        painter.setFont(self.theme.font(LARGE if large else SMALLER, bold=bool(colour)))
        painter.setPen(QColor(colour or self.theme.muted))
        metrics = painter.fontMetrics()
        text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, self.width() - 2)
        place = QRectF(0, 0, metrics.horizontalAdvance(text) + 2, area.top() - 4)
        place.moveRight(min(area.center().x() + place.width() / 2, self.width()))
        painter.drawText(place, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, text)
        painter.restore()

    def _paint_still(self, canvas: Canvas) -> None:
        if self.gridded:
            for axis, ticks in enumerate(self._ticks):
                for value, _ in ticks:
                    canvas.rule(axis, value, faded(self.theme.muted, 0.13))
        self.paint_still(canvas)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if hasattr(self, "view"):  # pyqtgraph resizes while it is being built
            self._arrange()
