"""A grid of costs as filled bands and labelled isolines."""

import contourpy
import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPainterPath, QPen, QTransform

from gdviz.common.arrays import Floats
from gdviz.common.number_style import spread_labels
from gdviz.engine.analysis.cost_grid import SIDE, CostGrid
from gdviz.gui.plotting.canvas import Canvas
from gdviz.gui.plotting.colour_map import cost_colours
from gdviz.gui.theme import faded


class Bands:
    """For each level, the region above it, in grid steps. Any thread may build them."""

    def __init__(self, cost_grid: CostGrid) -> None:
        self.cost_grid = cost_grid
        self.labelled: Floats = np.empty((0, 2))  # pixels, as it was last painted
        self.regions: list[tuple[float, QPainterPath, Floats]] = []
        defined = np.isfinite(cost_grid.costs)
        generator = contourpy.contour_generator(z=cost_grid.costs, fill_type="ChunkCombinedOffset")
        # The first region is all that is defined: a plain rectangle is quicker to find.
        for level in [-np.inf, *cost_grid.levels]:
            if level == -np.inf and defined.all():
                points, ends = np.array([[0, 0], [1, 0], [1, 1], [0, 1.0]]) * (SIDE - 1), [0, 4]
            else:
                (points,), (ends,) = generator.filled(level, np.inf)  # type: ignore[assignment, misc]
            if points is not None:
                joined = np.ones(len(points), dtype=np.int32)
                joined[np.asarray(ends[1:]) - 1] = 0
                path = pg.arrayToQPath(*points.T, connect=joined, finiteCheck=False)
                self.regions.append((level, path, points))

    def paint(self, canvas: Canvas, shun: Floats | None = None) -> None:
        """Labels keep away from the points `shun`. Without those, there are no labels."""
        low, high = canvas.viewport.pixels(self.cost_grid.corners)
        if not (np.abs([low, high]) < 30_000).all():
            return  # the view has zoomed far past it, and a new one is coming
        step = (high - low) / (SIDE - 1)
        shades = cost_colours(canvas.theme, np.linspace(0, 1, len(self.cost_grid.levels) + 1))
        shade_of = {
            level: QColor(*shade)
            for level, shade in zip([-np.inf, *self.cost_grid.levels], shades.tolist(), strict=True)
        }
        to_pixels = QTransform(step[0], 0, 0, step[1], *low)
        paths = [to_pixels.map(path) for _, path, _ in self.regions]
        painter = canvas.painter
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        for (level, _, _), path in zip(self.regions, paths, strict=True):
            painter.fillPath(path, shade_of[level])
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for path in paths[1:]:
            painter.strokePath(path, QPen(faded(canvas.theme.isoline, 0.3), 1))
        if shun is not None:
            self._label(canvas, low, step, shade_of, canvas.viewport.pixels(shun))

    @np.errstate(all="ignore")
    def _label(
        self, canvas: Canvas, low: Floats, step: Floats, shades: dict[float, QColor], shun: Floats
    ) -> None:
        painter, zoom, self.labelled = canvas.painter, canvas.theme.zoom, np.empty((0, 2))
        left, top, width, height = canvas.viewport.area
        centre, half = np.array([left + width / 2, top + height / 2]), np.array([width, height]) / 2
        # They line up along a ray from the floor, away from the start.
        away = np.nan_to_num((shun[-1] - shun[0]) / np.hypot(*(shun[-1] - shun[0])), nan=0.7)
        ray = away @ [[0.8, 0.6], [-0.6, 0.8]]
        floor = shun[-1] if (np.abs(shun[-1] - centre) < half).all() else centre - half * ray
        taken = [shun[0] + [across * zoom, 0] for across in (-40, 40)]  # the start's name
        taken += [shun[-1] + [across * zoom, 0] for across in (-50, 50)]  # and the star's
        painter.setFont(font := canvas.theme.font(10.5))
        named = self.regions[2::2]
        levels = [level for level, _, _ in named]
        texts = spread_labels(levels, max(map(self._digits, levels), default=1))
        for (level, _, nodes), text in zip(named, texts, strict=True):
            points = low + nodes * step
            free = (np.abs(points - centre) < half - 34 * zoom).all(axis=1)
            free &= points[:, 1] > top + 40 * zoom  # below the captions
            free &= (nodes % 1 != 0).any(axis=1)  # not the edge of an undefined region
            candidates = np.flatnonzero(free[1:-1])[:: max(free.sum() // 50, 1)] + 1
            clear = np.linalg.norm(points[candidates, None] - np.vstack([shun, *taken]), axis=2)
            candidates = candidates[np.fmin.reduce(clear, axis=1) > 36 * zoom]
            if not len(candidates):
                continue
            offsets = points[candidates] - floor
            best = candidates[(offsets @ ray / np.hypot(*offsets.T)).argmax()]
            taken.append(points[best])
            self.labelled = np.vstack([self.labelled, points[best] + np.outer([-1, 0, 1], [12, 0])])
            dx, dy = points[best + 1] - points[best - 1]
            box = QRectF(0, 0, QFontMetricsF(font).horizontalAdvance(text) + 6, 12 * zoom)
            box.moveCenter(QPointF())
            painter.save()
            painter.translate(*points[best])
            painter.rotate((np.degrees(np.arctan2(dy, dx)) + 90) % 180 - 90)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(shades[level])
            painter.drawRoundedRect(box, 5, 5)
            painter.setPen(QColor(canvas.theme.isoline))
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, text)
            painter.restore()

    @staticmethod
    def _digits(level: float) -> int:
        return next((d for d in range(1, 15) if float(f"{level:.{d}g}") == level), 15)
