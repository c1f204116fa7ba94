"""Drawing with words: labels, arrows and legends that keep out of each other's way."""

from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from gdviz.common.arrays import Floats
from gdviz.gui.plotting.geometry import Viewport, along
from gdviz.gui.plotting.shapes import Colour, Shapes
from gdviz.gui.theme import LIGHT, RunStyle, Theme, faded
from gdviz.gui.widgets.symbols import CLASS_MARKS

# A name, a colour, and line, dashed, ring, one of CLASS_MARKS or a run's style.
Legend: TypeAlias = list[tuple[str, Colour, str | RunStyle]]

TYPE = 12  # pixels
MAX_COVERED = 5  # points, of data or along a line
MAX_TRIES = 24  # places along a line for its name
_STAR = np.exp(1j * np.pi * (np.arange(10) / 5 - 0.5)) * np.tile([12, 5.4], 5)
_POINTER = np.array([0, -19 + 9j, -14, -19 - 9j])
_AROUND = np.exp(1j * np.pi / 4 * np.array([0, 4, 2, 6, 7, 5, 1, 3]))  # the best sides first


class Label(NamedTuple):
    box: QRectF
    text: str
    colour: Colour
    boxed: bool


@lru_cache(maxsize=4096)
def _size(text: str, zoom: float) -> tuple[float, float]:
    metrics = QFontMetricsF(replace(LIGHT, zoom=zoom).font(TYPE))
    return metrics.horizontalAdvance(text), metrics.height()


class Canvas(Shapes):
    def __init__(self, painter: QPainter, viewport: Viewport, theme: Theme) -> None:
        super().__init__(painter, viewport, theme)
        self._taken: list[QRectF] = []  # by stars, labels and legends
        self.labels: list[Label] = []
        self.lines: Floats = np.empty((0, 2))  # pixels that the start's and arrows' labels keep off

    def star(self, point: Any) -> None:
        if (spot := self.spot(point)) is not None:
            self.pen("#4a3b00")
            self.painter.setBrush(QColor(self.theme.star))
            self._polygon(spot, _STAR)
            reach = QPointF(11, 11) * self.theme.zoom
            self._taken.append(QRectF(spot - reach, spot + reach))

    def arrow(
        self, tail: Any, move: Any, colour: Colour, label: str = "", length: float = 0
    ) -> None:
        """From `tail` by `move`; or, with a `length` in pixels, only in its direction."""
        spot, (dx, dy) = self.spot(tail), self.viewport.pixel_moves(move).tolist()
        size = float(np.hypot(dx, dy))
        if spot is None or not (0 if length else 9) < size < np.inf:
            return
        heading = complex(dx / size, dy / size)
        reach = length * self.theme.zoom or min(size, 3000)
        tip = spot + QPointF(heading.real, heading.imag) * reach
        self.pen(colour, 1.8)
        self.painter.drawLine(spot, tip - QPointF(heading.real, heading.imag) * 5)
        self.painter.setPen(Qt.PenStyle.NoPen)
        self.painter.setBrush(QColor(colour))
        self._polygon(tip, heading * np.array([1, -9 + 4.5j, -9 - 4.5j]))
        if label and self.rect.contains(tip):
            self._label_tip(tip, heading, label, colour)

    def pointer(self, tip: QPointF, heading: complex, colour: Colour, label: str = "") -> None:
        """An arrowhead at a pixel, for something that lies beyond the edge."""
        self.pen(self.theme.card, 1.5)
        self.painter.setBrush(QColor(colour))
        self._polygon(tip, heading * _POINTER)
        if label:
            back = tip - QPointF(heading.real, heading.imag) * 16 * self.theme.zoom
            self._label_tip(back, -heading, label, self.theme.ink)

    def tag(self, spot: QPointF, text: str, colour: Colour, side: complex) -> None:
        """A short text on one `side` of a dot or else the other, unless both are taken."""
        for way in (side, -side):
            anchor = spot + QPointF(way.real, way.imag) * 15 * self.theme.zoom
            if not any(map(self._box(anchor, text, (0, 0), boxed=False).intersects, self._taken)):
                self.plate(self._box(anchor, text, (0, 0), boxed=False).adjusted(-2, 0, 2, 0))
                self.label(anchor, text, colour)
                return

    def _label_tip(self, tip: QPointF, heading: complex, text: str, colour: Colour) -> None:
        """Ahead of an arrow or to one side, wherever nothing else stands."""
        ways = heading * np.exp(1j * np.pi / 4 * np.array([0, 1, -1, 2, -2]))
        self._name(np.full(len(ways), complex(tip.x(), tip.y())), ways, 4, text, colour, self.lines)

    def name_point(
        self, point: Any, text: str, colour: Colour, shun: Floats, gap: float = 13
    ) -> None:
        """A name beside `point`, on the side that covers the fewest of the pixels `shun`."""
        if (spot := self.spot(point)) is not None:
            here = np.full(len(_AROUND), complex(spot.x(), spot.y()))
            self._name(here, _AROUND, gap, text, colour, shun)

    def name_line(
        self, points: Floats, text: str, colour: Colour, shun: Floats, rivals: Floats | None = None
    ) -> bool:
        """A name beside a line, as near to its first point in view as there is room.

        It goes where the line is apart from the pixels `rivals`. False if too little is in view.
        """
        own = along(self.viewport.pixels(points), self.viewport.area, 12)
        if len(own) < 3:
            return False
        pixels = own @ [1, 1j]
        order = np.arange(1, len(own), max(len(own) // MAX_TRIES, 2))
        if rivals is not None and len(rivals):
            gaps = np.abs(pixels[order, None] - rivals @ [1, 1j]).min(axis=1)
            order = order[np.argsort(-(gaps // 10).clip(max=4), kind="stable")]
        normals = np.outer(1j * np.exp(1j * np.angle(np.gradient(pixels)[order])), [-1, 1]).ravel()
        self._name(np.repeat(pixels[order], 2), normals, 6, text, colour, np.vstack([shun, own]))
        return True

    def name_in_room(self, text: str, colour: Colour, shun: Floats, boxed: bool = False) -> None:
        """A note along the top or the bottom, from the right, where it covers least."""
        room = self.rect.adjusted(4, 0, -4, 0)
        half = self._box(QPointF(), text, (0, 0), boxed=False).width() / 2 + 1
        xs = np.linspace(room.right() - half, room.left() + half, 9)
        anchors = np.concatenate([xs + 1j * room.top(), xs + 1j * room.bottom()])
        self._name(anchors, np.repeat([1j, -1j], len(xs)), 4, text, colour, shun, boxed)

    def _name(
        self,
        anchors: Any,
        ways: Any,
        gap: float,
        text: str,
        colour: Colour,
        shun: Floats,
        boxed: bool = False,
    ) -> None:
        """At the first of `anchors` with room in its direction. Both are complex pixels."""
        half = np.add(_size(text, self.theme.zoom), (2, 0)) / 2
        sides = np.column_stack([ways.real, ways.imag])
        clear = gap * self.theme.zoom + np.abs(sides) @ half
        centres = anchors + ways * clear
        x, y = centres.real[:, None], centres.imag[:, None]
        near = (np.abs(x - shun[:, 0]) < half[0] + 3) & (np.abs(y - shun[:, 1]) < half[1] + 3)
        covered = near.sum(axis=1)
        order, (across, up) = covered.argsort(kind="stable").tolist(), half.tolist()
        for at in order:
            if covered[at] > MAX_COVERED and self._taken:
                return
            centre = complex(centres[at])
            box = QRectF(centre.real - across, centre.imag - up, 2 * across, 2 * up)
            if self.rect.contains(box) and not any(map(box.intersects, self._taken)):
                self.label(box.center(), text, colour, boxed=boxed)
                return
        if not self._taken:  # no place is any better
            best = centres[order[0]]
            self.label(QPointF(best.real, best.imag), text, colour, boxed=boxed)

    def label(
        self,
        anchor: QPointF,
        text: str,
        colour: Colour,
        side: tuple[float, float] = (0, 0),
        *,
        boxed: bool = False,
    ) -> QRectF:
        """Plain text on one `side` of a pixel, (1, 0) being its right, kept inside the view."""
        if _size(text, self.theme.zoom)[0] > (room := self.rect.width() - 20):
            metrics = QFontMetricsF(self.theme.font(TYPE))
            text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, room)
        self.write(Label(box := self._box(anchor, text, side, boxed=boxed), text, colour, boxed))
        return box

    def write(self, label: Label) -> None:
        self._taken.append(label.box)
        self.labels.append(label)
        if label.boxed:
            self.plate(label.box)
        self.painter.setFont(self.theme.font(TYPE))
        self.pen(label.colour)
        self.painter.drawText(label.box, Qt.AlignmentFlag.AlignCenter, label.text)

    def label_if_free(
        self, anchor: QPointF, text: str, side: tuple[float, float], gap: float
    ) -> None:
        """A boxed label, unless it would come within `gap` pixels of another."""
        box = self._box(anchor, text, side, boxed=True).adjusted(-gap, -gap, gap, gap)
        if not any(map(box.intersects, self._taken)):
            self.label(anchor, text, self.theme.ink, side, boxed=True)

    def label_in_corner(self, text: str) -> None:
        """A note at the bottom right, above any label that is already there."""
        anchor = self.rect.bottomRight()
        box = self._box(anchor, text, (-1, -1), boxed=True)
        anchor.setY(
            min([anchor.y(), *(one.top() - 2 for one in self._taken if one.intersects(box))])
        )
        self.label(anchor, text, self.theme.muted, (-1, -1), boxed=True)

    def _box(self, anchor: QPointF, text: str, side: tuple[float, float], *, boxed: bool) -> QRectF:
        left, top, across, up = self.viewport.area
        width, height = _size(text, self.theme.zoom)
        width, height = width + (12 if boxed else 2), height + (5 if boxed else 0)
        x, y = anchor.x() + (side[0] - 1) * width / 2, anchor.y() + (side[1] - 1) * height / 2
        x = min(max(x, left + 4), left + across - 4 - width)
        return QRectF(x, min(max(y, top + 4), top + up - 4 - height), width, height)

    def plate(self, box: QRectF) -> None:
        """A backing that keeps text legible."""
        self._taken.append(box)
        self.painter.setPen(Qt.PenStyle.NoPen)
        self.painter.setBrush(faded(self.theme.card, 0.86))
        self.painter.drawRoundedRect(box, 5, 5)

    def legend(
        self, entries: Legend, *, flat: bool = False, top: float = 0, shun: Floats | None = None
    ) -> None:
        """Each entry is a name, a colour and a mark. It keeps off the points `shun`."""
        font, zoom = self.theme.font(TYPE), self.theme.zoom
        metrics = QFontMetricsF(font)
        names = [metrics.elidedText(e[0], Qt.TextElideMode.ElideRight, 170 * zoom) for e in entries]
        if not names:
            return
        pitch = metrics.height() + 1
        widths = [metrics.horizontalAdvance(name) + 34 * zoom for name in names]
        flat = flat and sum(widths) < self.rect.width() - 8  # one row, along the top
        box = QRectF(
            0,
            self.rect.top() + top + 2,
            *((sum(widths), pitch + 2) if flat else (max(widths), pitch * len(names) + 2)),
        )
        box.moveLeft(self.rect.left() + 2 if flat else self.rect.right() - 2 - box.width())
        if shun is not None:
            box = self._emptiest(box, self.viewport.pixels(shun))
        self.plate(box)
        self.painter.setFont(font)
        for i, (name, (_, colour, mark)) in enumerate(zip(names, entries, strict=True)):
            x = box.left() + 14 * zoom + sum(widths[:i]) * flat
            y = box.top() + 1 + (0.5 if flat else i + 0.5) * pitch
            if isinstance(mark, RunStyle):
                ends = self.viewport.data(np.array([[x - 11 * zoom, y], [x + 7 * zoom, y]]))
                self.run_line(ends, mark, 2)
                self.marks(ends[1], colour, 8, mark.mark)
            elif mark == "ring":
                self.marker(self.viewport.data((x, y)), None, colour, 3)
            elif mark in CLASS_MARKS:
                self.marks(self.viewport.data((x, y)), colour, 7, mark)
            else:
                self.pen(colour, 1.2 if mark == "dashed" else 2.2, dashed=mark == "dashed")
                self.painter.drawLine(QLineF(x - 8 * zoom, y, x + 8 * zoom, y))
            self.pen(self.theme.ink)
            self.painter.drawText(QPointF(x + 14 * zoom, y + metrics.capHeight() / 2), name)

    def _emptiest(self, box: QRectF, pixels: Floats) -> QRectF:
        """`box`, from the top right to whichever corner covers the fewest of `pixels`."""
        left, down = self.rect.left() + 2 - box.left(), self.rect.bottom() - 2 - box.bottom()

        def covered(place: QRectF) -> int:
            reach = np.array([place.width(), place.height()]) / 2 + 12
            return int((np.abs(pixels - place.center().toTuple()) < reach).all(axis=1).sum())

        return min((box.translated(x, y) for y in (0, down) for x in (0, left)), key=covered)
