"""The colours of a cost landscape."""

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage

from gdviz.common.arrays import Floats
from gdviz.gui.plotting.canvas import Canvas
from gdviz.gui.theme import Theme


def cost_colours(theme: Theme, heights: Floats) -> NDArray[np.uint8]:
    """RGBA for `heights` from 0, the floor, to 1."""
    return np.asarray(pg.ColorMap(None, theme.ground).map(heights), dtype=np.uint8)


def paint_image(canvas: Canvas, rgba: NDArray[np.uint8]) -> None:
    """Fill the view with an image whose first row is at the bottom."""
    pixels = np.ascontiguousarray(rgba[::-1])
    height, width, _ = pixels.shape
    image = QImage(pixels.data, width, height, QImage.Format.Format_RGBA8888)
    canvas.painter.drawImage(QRectF(*canvas.viewport.area), image.copy())
