"""Small pictures of an experiment: it is run, and drawn by the views' own painters.

They use no widget, so any thread may draw them. None is kept on disk, so none is ever out of date.
"""

from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import QRect, QRectF, QSize
from PySide6.QtGui import QColor, QImage, QPainter

from gdviz.common.arrays import Floats
from gdviz.common.progress import report
from gdviz.engine.analysis.cost_grid import cost_grids
from gdviz.engine.analysis.framing import first_view
from gdviz.engine.analysis.landmarks import last_drawn
from gdviz.engine.analysis.plane import plane_for, slice_at
from gdviz.engine.analysis.results import RunResults
from gdviz.engine.analysis.weight_images import WeightImages, scale_limit
from gdviz.engine.experiment.experiment import Experiment
from gdviz.engine.experiment.viewing import END
from gdviz.engine.runs.plan import RunPlan
from gdviz.engine.runs.planning import plan_runs
from gdviz.engine.runs.recording import descend
from gdviz.engine.runs.trace import Trace
from gdviz.gui.plotting.canvas import Canvas
from gdviz.gui.plotting.geometry import Viewport, drawable, stretch_of, widened
from gdviz.gui.plotting.tiles import diverging, image_of, levels, tiled
from gdviz.gui.state.state import State
from gdviz.gui.theme import Theme
from gdviz.gui.views.contour.bands import Bands
from gdviz.gui.views.contour.contour_layer import MARGIN
from gdviz.gui.views.contour.painting import paint_path, places
from gdviz.gui.views.fit.choice import picture_for

MAX_ITERATIONS, MAX_WORK = 2000, 1e8  # of a run; a longer one is shown part of the way
FEW_ROWS = 12  # their points would vanish under the line
ZOOM = 0.62  # of lines and marks


class _WordlessPainter(QPainter):
    """Text would be too small to read."""

    def drawText(self, *_: Any, **__: Any) -> None: ...  # type: ignore[override]


class _SmallCanvas(Canvas):
    def __init__(
        self, painter: QPainter, box: QRect, corners: Floats, stretch: float, theme: Theme
    ) -> None:
        area = box.left(), box.top(), box.width(), box.height()
        corners = widened(drawable(corners), box.width(), box.height(), stretch)
        super().__init__(painter, Viewport(corners, area), theme)

    def plate(self, box: QRectF) -> None:
        """There are no words to back."""


@np.errstate(all="ignore")
def thumbnail(experiment: Experiment, theme: Theme, size: QSize, pixel_ratio: float) -> QImage:
    """As in the window: the cost on the left and the fit on the right. Images show weights."""
    results = RunResults(experiment, tuple(map(_run, plan_runs(experiment))), ())
    state = State(experiment, results, cursor=END, theme=replace(theme, zoom=ZOOM * theme.zoom))
    image = QImage(size * pixel_ratio, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(pixel_ratio)
    image.fill(QColor(theme.card))
    whole, half = QRect(0, 0, size.width(), size.height()), size.width() // 2
    with _WordlessPainter(image) as painter:
        if experiment.table is None:
            _paint_contour(painter, whole, state)
        elif shape := experiment.table.image_shape:
            _paint_weights(painter, whole, state, WeightImages(results.trace.landscape.data, shape))
        elif results.trace.landscape.objective.size == 1:
            _paint_fit(painter, whole, state)
        else:
            _paint_contour(painter, whole.adjusted(0, 0, -half, 0), state)
            _paint_fit(painter, whole.adjusted(half, 0, 0, 0), state)
    return image


def _run(plan: RunPlan) -> Trace:
    for trace in descend(plan):
        report(0)
        if trace.last >= min(MAX_ITERATIONS, MAX_WORK / plan.work):
            break
    return trace


def _paint_contour(painter: QPainter, box: QRect, state: State) -> None:
    trace, runs, theme = state.results.trace, state.results.on_plane, state.theme
    plane = plane_for(trace, state.viewing)
    canvas = _SmallCanvas(painter, box, *first_view([trace, *(t for _, t in runs)], plane), theme)
    corners = canvas.viewport.corners
    _, floor = slice_at(trace, plane, None)
    wider = corners + MARGIN * (corners - corners[::-1])
    Bands(next(cost_grids(trace.landscape.objective, plane, wider, floor))).paint(canvas)
    for run, one in runs:
        path = places(state, plane, one, stretch_of(one, 0, last_drawn(one), one.last + 1))
        paint_path(canvas, path, run, 0, strong=True)
        canvas.marker(path[-1], theme.runs[run.colour], theme.card, 5)
    if trace.optimum and plane.at_optimum:
        for star in trace.landscape.minima or [trace.optimum.theta]:
            canvas.star(plane.project(star))
    canvas.marker(places(state, plane, trace, 0), theme.card, theme.ink, 5)


def _paint_fit(painter: QPainter, box: QRect, state: State) -> None:
    picture = picture_for(state.results.trace.landscape.data)
    if len(picture.shown) <= FEW_ROWS:
        picture.size *= 1.5
    canvas = _SmallCanvas(painter, box, picture.corners, picture.stretch, state.theme)
    picture.reframed(canvas.viewport.corners)
    picture.paint_under(canvas, state)
    picture.paint_still(canvas)
    picture.paint_live(canvas, state)


def _paint_weights(painter: QPainter, box: QRect, state: State, images: WeightImages) -> None:
    weights = images.at(state.results.trace.path[-1]).sum(axis=-1)
    colours = diverging(state.theme)[levels(weights, scale_limit(weights))]
    count, height, width = weights.shape
    tiles = tiled(box.adjusted(4, 4, -4, -4), count, 1, height / width, 0)
    for tile, pixels in zip(tiles, colours, strict=True):
        painter.drawImage(tile.panels[0], image_of(pixels))
