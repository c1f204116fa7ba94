"""Links, numbers and small pictures. Orange is above 0, and blue is below."""

import math
from collections.abc import Iterable
from functools import cache, lru_cache

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from gdviz.common.arrays import Floats
from gdviz.common.number_style import printed
from gdviz.gui.plotting.geometry import Viewport
from gdviz.gui.plotting.tiles import Colours, image_of
from gdviz.gui.theme import Theme, faded

GRADES = 32  # of a link's width
EXPORT_SIDE = 160  # viewers of SVG and PDF each blur a small image in their own way


def brief(value: float) -> str:
    """Short enough to stand on a link."""
    return printed(value, 3 if 0.1 <= abs(value) < 1e4 else 2)


@lru_cache(maxsize=512)
def _link_pen(colour: str, zoom: float, grade: int, negative: bool, dimmed: bool) -> QPen:
    share = grade / GRADES
    width = (1 + 3.5 * share**1.5 if share > 0.2 else 1) * zoom
    opacity = (0.22 + 0.73 * share**0.6) * (0.2 if dimmed else 1)
    pen = QPen(faded(colour, opacity), width, c=Qt.PenCapStyle.FlatCap)
    if negative:
        pen.setDashPattern([(5 + width) / width, 4 / width])
    return pen


def paint_link(
    painter: QPainter, theme: Theme, line: QLineF, share: float, *, dimmed: bool = False
) -> None:
    """`share` is of the value that gets the widest line. A negative one is dashed."""
    if share and not math.isnan(share):
        grade, colour = round(min(abs(share), 1) * GRADES), theme.classes[share > 0]
        painter.setPen(_link_pen(colour, theme.zoom, grade, share < 0, dimmed))
    else:
        painter.setPen(faded(theme.faint, 0.15 if dimmed else 0.5))
    painter.drawLine(line)


def paint_plate(painter: QPainter, box: QRectF, fill: str | QColor, rim: str | QColor) -> None:
    painter.setPen(QColor(rim))
    painter.setBrush(QColor(fill))
    painter.drawRoundedRect(box, 4, 4)


def shaded(shares: Floats, theme: Theme, high: str) -> Colours:
    """From blue at −1, through the page's colour at 0, to `high` at 1."""
    steps = (127 * shares + 127.5).astype(int)
    return _shades(theme.classes[0], theme.page, high).take(steps, axis=0, mode="clip")


@cache
def _shades(*stops: str) -> Colours:
    return np.array(pg.ColorMap(None, stops).map(np.linspace(0, 1, 255))[:, :3], dtype=np.uint8)


def paint_colours(painter: QPainter, box: QRectF, colours: Colours, *, smooth: bool) -> None:
    image, modes = image_of(colours), Qt.TransformationMode
    if painter.paintEngine().type() != painter.paintEngine().Type.Raster:
        mode = modes.SmoothTransformation if smooth else modes.FastTransformation
        image = image.scaled(image.size() * math.ceil(EXPORT_SIDE / image.width()), mode=mode)
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, smooth)
    painter.drawImage(box, image)


def paint_profile(
    painter: QPainter, view: Viewport, across: Floats, heights: Floats, colours: Iterable[str]
) -> None:
    """Shade between 0 and `heights`, in one colour below 0 and in another above."""
    painter.setPen(Qt.PenStyle.NoPen)
    across = np.concatenate([across[:1], across, across[-1:]])
    for colour, part in zip(colours, (heights.clip(-1, 0), heights.clip(0, 1)), strict=True):
        if part.any():
            xs, ys = view.pixels(np.column_stack([across, np.concatenate([[0], part, [0]])])).T
            painter.setBrush(QColor(colour))
            painter.drawPolygon(pg.functions.arrayToQPolygonF(xs, ys))


def around_point(centre: QPointF, width: float, height: float) -> QRectF:
    return QRectF(centre.x() - width / 2, centre.y() - height / 2, width, height)
