"""Drawing in data coordinates. Qt only ever sees pixels near the view: far ones crash it."""

from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from gdviz.common.arrays import Flags, Floats
from gdviz.gui.plotting.geometry import Viewport, clip_segments, dashes, thin
from gdviz.gui.theme import RunStyle, Theme
from gdviz.gui.widgets.symbols import OUTLINES

Colour: TypeAlias = str | QColor

NEAR = 5000  # pixels within which Qt can be trusted to clip
SCRIBBLE, LONG_PIECE = 600, 6  # pixels: of a whole line, and of its mean piece
_NO_BRUSH = Qt.BrushStyle.NoBrush


@lru_cache(maxsize=256)
def _pen(colour: str | int, width: float, dash: tuple[float, ...]) -> QPen:
    """`dash` is in widths."""
    paint = QColor(colour) if isinstance(colour, str) else QColor.fromRgba(colour)
    pen = QPen(paint, width, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin)
    if dash:
        pen.setDashPattern(dash)
    return pen


class Shapes:
    """Points are (k, 2) arrays; sizes are pixels, before the theme's zoom."""

    def __init__(self, painter: QPainter, viewport: Viewport, theme: Theme) -> None:
        self.painter, self.viewport, self.theme = painter, viewport, theme
        self.rect = QRectF(*viewport.area)
        self.gone = 0.0  # pixels along the dashed line that is being drawn
        painter.setRenderHints(
            QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
        )
        painter.setClipRect(self.rect)

    def pen(self, colour: Colour, width: float = 1, *, dashed: bool = False) -> None:
        name = colour if isinstance(colour, str) else colour.rgba()
        dash = () if not dashed else (3, 4) if width < 1.5 else (2, 3)
        self.painter.setPen(_pen(name, width * self.theme.zoom, dash))
        self.painter.setBrush(_NO_BRUSH)

    def line(
        self,
        points: Any,
        colour: Colour,
        width: float = 1,
        *,
        dashed: bool = False,
        ink: float = 150_000,
    ) -> None:
        """`ink` bounds the length, in pixels, and so the time."""
        self.pen(colour, width, dashed=dashed)
        if (len(points) == 2 or (dashed and len(points) < 200)) and self._draw_if_near(points):
            return
        pixels = thin(self.viewport.pixels(points), ink)
        self._stroke(pixels[:-1], pixels[1:])

    def run_line(self, points: Any, style: RunStyle, width: float) -> None:
        dash = tuple(length / width for length in style.dash)
        self.painter.setPen(_pen(style.colour, width * self.theme.zoom, dash))
        if not (len(points) == 2 and self._draw_if_near(points)):
            self.gone = 0
            self.extend_line(points, style, width)

    def _draw_if_near(self, points: Any) -> bool:
        """A few points are quicker without NumPy."""
        corners = [self.viewport.pixel(point) for point in points]
        if near := all(abs(x) < NEAR and abs(y) < NEAR for x, y in corners):
            self.painter.drawPolyline([QPointF(*corner) for corner in corners])
        return near

    def extend_line(self, points: Any, style: RunStyle, width: float, ink: float = 150_000) -> None:
        """Its dashes carry on from `gone`."""
        pixels = thin(self.viewport.pixels(points), ink)
        self._stroke_run(pixels[:-1], pixels[1:], style, width)

    def run_segments(self, starts: Floats, ends: Floats, style: RunStyle, width: float) -> None:
        self.gone = 0
        self._stroke_run(self.viewport.pixels(starts), self.viewport.pixels(ends), style, width)

    def _stroke_run(self, starts: Floats, ends: Floats, style: RunStyle, width: float) -> None:
        self.pen(style.colour, width)
        pieces = clip_segments(starts, ends, self.viewport.area)
        if style.dash:
            pieces, self.gone = dashes(pieces, np.multiply(style.dash, self.theme.zoom), self.gone)
        self._draw(pieces)

    def run_marker(self, point: Any, style: RunStyle, radius: float = 6) -> None:
        if (spot := self.spot(point)) is not None:
            self.pen(self.theme.card, 2)
            self.painter.setBrush(QColor(style.colour))
            self._polygon(spot, (2 * radius + 1) * OUTLINES[style.mark])

    def segments(self, starts: Any, ends: Any, colour: Colour, width: float = 1) -> None:
        self.pen(colour, width)
        self._stroke(self.viewport.pixels(starts), self.viewport.pixels(ends))

    def _stroke(self, starts: Floats, ends: Floats) -> None:
        self._draw(clip_segments(starts, ends, self.viewport.area))

    def _draw(self, pieces: Floats) -> None:
        # Separate segments: Qt strokes one long self-crossing line ten times more slowly.
        if not len(pieces):
            return
        pen, length = self.painter.pen(), np.abs(pieces[:, 2:] - pieces[:, :2]).sum()
        # Round ends take ten times as long again. A pale line needs them, or its crossings darken.
        if pen.color().alpha() == 255 and length > max(SCRIBBLE, LONG_PIECE * len(pieces)):
            pen.setCapStyle(Qt.PenCapStyle.FlatCap)
            self.painter.setPen(pen)
        lines = PrimitiveArray(QLineF, 4)
        lines.resize(len(pieces))
        lines.ndarray()[:] = pieces
        self.painter.drawLines(*lines.drawargs())

    def rule(
        self, axis: int, value: float, colour: Colour, width: float = 1, *, dashed: bool = False
    ) -> None:
        """A line across the whole view, at `value` on one axis."""
        ends = self.viewport.corners.copy()
        ends[:, axis] = value
        self.line(ends, colour, width, dashed=dashed)

    def dots(self, points: Any, colour: Colour, size: float, *, square: bool = False) -> None:
        pixels = self.viewport.pixels(points).reshape(-1, 2)
        x, y = pixels[self._near(pixels)].T.copy()
        cap = Qt.PenCapStyle.SquareCap if square else Qt.PenCapStyle.RoundCap
        self.painter.setPen(QPen(QColor(colour), size * self.theme.zoom, c=cap))
        if len(x):
            self.painter.drawPointsNp(x, y)

    def marks(self, points: Any, colour: Colour, size: float, mark: str) -> None:
        """Like `dots`, in one of `CLASS_MARKS`."""
        if mark in ("dot", "square"):
            square = mark == "square"
            self.dots(points, colour, 0.88 * size if square else size, square=square)
            return
        pixels = self.viewport.pixels(points).reshape(-1, 2)
        self.painter.setPen(Qt.PenStyle.NoPen)
        self.painter.setBrush(QColor(colour))
        for x, y in pixels[self._near(pixels)].tolist():
            self._polygon(QPointF(x, y), size * OUTLINES[mark])

    def spot(self, point: Any) -> QPointF | None:
        """The pixel at `point`, if it is in view."""
        (x, y), (left, top, width, height) = self.viewport.pixel(point), self.viewport.area
        inside = left - 9 < x < left + width + 9 and top - 9 < y < top + height + 9
        return QPointF(x, y) if inside else None

    def marker(self, point: Any, fill: Colour | None, rim: Colour, radius: float = 6) -> None:
        if (spot := self.spot(point)) is not None:
            self.pen(rim, 2)
            if fill is not None:
                self.painter.setBrush(QColor(fill))
            self.painter.drawEllipse(spot, radius * self.theme.zoom, radius * self.theme.zoom)

    def _polygon(self, centre: QPointF, offsets: Any) -> None:
        scaled = (complex(centre.x(), centre.y()) + offsets * self.theme.zoom).tolist()
        self.painter.drawPolygon(QPolygonF([QPointF(z.real, z.imag) for z in scaled]))

    def _near(self, pixels: Floats, margin: float = 10) -> Flags:
        left, top, width, height = self.viewport.area
        x, y = pixels.T
        return (  # type: ignore[no-any-return]
            (x > left - margin)
            & (x < left + width + margin)
            & (y > top - margin)
            & (y < top + height + margin)
        )
