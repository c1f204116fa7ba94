"""The words around a figure: its title, the key to its runs, and its caption. All plain text."""

from collections.abc import Iterator

import numpy as np
from PySide6.QtCore import QPointF, QRect, QRectF
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter

from gdviz.engine.export.caption import Caption
from gdviz.gui.plotting.geometry import Viewport
from gdviz.gui.plotting.shapes import Shapes
from gdviz.gui.theme import Theme
from gdviz.gui.typesetting.text import wrapped

TITLE, KEY, CAPTION = 22, 19, 15  # pixels for each line
SAMPLE = 46  # pixels of a run's line: enough for two of its longest dashes
GAP = 6
MOMENT = 170  # pixels beside the title


class Heading:
    """`inside` is what is left of `room` for the pictures."""

    def __init__(self, title: str, caption: Caption, theme: Theme, room: QRect) -> None:
        self._theme, self._room = theme, room
        self._title = wrapped(title.split(), " ", theme.font(15, bold=True), room.width() - MOMENT)
        self._caption = wrapped(caption.shared, " · ", theme.font(11), room.width())
        top = room.top() + TITLE * len(self._title)
        self._key = [*self._flowed(caption.runs, top)]
        top = round(max([top, *(box.bottom() for *_, box in self._key)]))
        self.inside = room.adjusted(0, top + GAP - room.top(), 0, 0)
        self.inside.setBottom(room.bottom() - CAPTION * len(self._caption) - GAP)

    def _flowed(self, runs: dict[int, str], top: float) -> Iterator[tuple[int, str, QRectF]]:
        room, font = self._room, self._theme.font(12)
        corner = QPointF(room.left(), top)
        for colour, name in runs.items():
            lines = wrapped(name.split(), " ", font, room.width() - SAMPLE - GAP)
            width = SAMPLE + GAP + max(map(QFontMetricsF(font).horizontalAdvance, lines), default=0)
            if corner.x() > room.left() and corner.x() + width > room.right():
                corner = QPointF(room.left(), corner.y() + KEY)
            yield colour, "\n".join(lines), QRectF(corner.x(), corner.y(), width, KEY * len(lines))
            corner += QPointF(width + 3 * GAP, KEY * (len(lines) - 1))

    def paint_words(self, painter: QPainter, moment: str) -> None:
        theme, room = self._theme, self._room

        def write(
            lines: list[str], x: float, top: float, pitch: int, font: QFont, ink: str
        ) -> None:
            painter.setFont(font)
            painter.setPen(QColor(ink))
            for at, line in enumerate(lines):
                painter.drawText(QPointF(x, top + (at + 0.72) * pitch), line)

        write(self._title, room.left(), room.top(), TITLE, theme.font(15, bold=True), theme.ink)
        left = room.right() - QFontMetricsF(theme.font(12)).horizontalAdvance(moment)
        write([moment], left, room.top(), TITLE, theme.font(12), theme.muted)
        for _, name, box in self._key:
            left = box.left() + SAMPLE + GAP
            write(name.split("\n"), left, box.top(), KEY, theme.font(12), theme.ink)
        top = self.inside.bottom() + GAP
        write(self._caption, room.left(), top, CAPTION, theme.font(11), theme.muted)

    def paint_samples(self, painter: QPainter) -> None:
        """Last of all, since an SVG keeps their clip."""
        ends = np.array([[0.03, 0.5], [0.86, 0.5]])
        for colour, _, box in self._key:
            style, area = self._theme.run_style(colour), (box.left(), box.top(), SAMPLE, KEY)
            shapes = Shapes(painter, Viewport(np.array([[0.0, 0], [1, 1]]), area), self._theme)
            shapes.run_line(ends, style, 2.2)
            shapes.marks(ends[1], style.colour, 9, style.mark)
