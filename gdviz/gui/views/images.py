"""Each class's weights as an image, for data that came as images."""

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QMouseEvent, QPainter

from gdviz.common.arrays import Floats
from gdviz.common.number_style import printed
from gdviz.common.numbers import count
from gdviz.engine.analysis.weight_images import WeightImages, destination, scale_limit
from gdviz.gui.plotting.painted_view import PaintedView
from gdviz.gui.plotting.tiles import (
    Colours,
    Tile,
    dark_to_light,
    diverging,
    image_of,
    levels,
    tiled,
)
from gdviz.gui.state.last_seen import LastSeen
from gdviz.gui.state.state import State
from gdviz.gui.state.store import Store
from gdviz.gui.typesetting.text import PARAGRAPH, paint_text
from gdviz.gui.widgets.controls import set_tip
from gdviz.gui.widgets.wording import moment_line
from gdviz.maths.models import Task

ABOUT = (
    "Each pixel has a weight, drawn here in its place. A high pixel value raises the score "
    "where the weight is orange, and lowers it where the weight is blue."
)
MAX_BAR = 160  # pixels of width
EXPORT_SIDE = 512  # viewers of SVG and PDF blur a small image, so it is enlarged to about this


class ImagesView(PaintedView):
    def __init__(self, store: Store) -> None:
        super().__init__(store, "images", "Weight images")
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        set_tip(self, ABOUT)
        self.setMouseTracking(True)
        self.images: WeightImages | None = None
        self.weights: Floats = np.zeros((0, 0, 0, 0))
        self.limit = self._channel_limit = 1.0  # of a pixel's weights added up, and of each alone
        self.tiles: list[Tile] = []
        self._pointer: QPoint | None = None
        self._last_landscape, self._last_scale, self._last_frame = (LastSeen() for _ in range(3))

    @np.errstate(all="ignore")
    def present(self, state: State) -> None:
        self.state, trace = state, state.results.trace
        if self._last_landscape.update(trace.landscape):
            design = trace.landscape.design
            shape = design.table.image_shape if design else None
            self.images = WeightImages(trace.landscape.data, shape) if shape else None
        if self.images and self._last_scale.update(trace):
            final = self.images.at(destination(trace))
            self.limit, self._channel_limit = scale_limit(final.sum(axis=-1)), scale_limit(final)
        if self._last_frame.update(trace, state.selected_t, state.glide, state.theme):
            if self.images:
                self.weights = self.images.at(state.parameters(trace))
                self.setAccessibleDescription(f"{ABOUT} {moment_line(state)}")
            self.update()

    @property
    def _ramp(self) -> Colours:
        return dark_to_light() if self.for_export else diverging(self.state.theme)

    @np.errstate(all="ignore")
    def export(self, painter: QPainter) -> None:
        if not (images := self.images):
            return
        theme = self.state.theme
        painter.setFont(theme.font(11.5))
        metrics, room = QFontMetrics(painter.font()), self.rect().adjusted(0, 0, -5, 0)
        line, caption = metrics.height(), self.caption(images)
        below = QRect(room)
        below.setTop(room.bottom() + 1 - metrics.boundingRect(room, PARAGRAPH, caption).height())
        key = QRect(room.left(), below.top() - line - 2, room.width(), line)
        room.setBottom(key.top() - 6)
        panels = [self._ramp[levels(self.weights.sum(axis=-1), self.limit)]]
        height, width, channels = images.shape
        if channels > 1:
            panels.append(levels(self.weights, self._channel_limit))
        self.tiles = tiled(room, len(self.weights), len(panels), height / width, line)
        for k, (tile, title) in enumerate(zip(self.tiles, images.titles, strict=True)):
            if not tile.title.isEmpty():
                paint_text(painter, tile.title, title, theme.ink)
            for box, colours in zip(tile.panels, panels, strict=True):
                self._paint_image(painter, box, colours[k])
        self._paint_key(painter, key, images)
        if pointed := self.pointed():
            self._paint_pointed(painter, below, images, *pointed)
        else:
            painter.setPen(QColor(theme.muted))
            painter.drawText(below, PARAGRAPH, caption)

    def caption(self, images: WeightImages) -> str:
        landscape, state = images.landscape, self.state
        if not state.parameters(state.results.trace).any():
            parts = [
                "Every weight is 0 here, so the images are blank. Press Play to see them form."
            ]
        elif landscape.model.task is Task.NUMBER:
            parts = ["Colour: how a high pixel value moves the prediction."]
        else:
            parts = ["Colour: how a high pixel value moves the class's score."]
        units = "scaled" if landscape.scaled else "the file's"
        parts.append(f"Weights in {units} units.")
        if images.shape[2] > 1:
            parts.append("Left: R + G + B weights. Right: the three as one picture; grey is 0.")
        if images.others:
            parts.append(f"Not shown: {count(images.others, 'other feature')}.")
        if state.results.trace.status == "diverged":
            parts.append("This run diverges.")
        return " ".join(parts)

    def _paint_image(self, painter: QPainter, box: QRect, colours: Colours) -> None:
        image = image_of(colours)
        if self.for_export:
            times = min(EXPORT_SIDE, 4 * box.width()) // max(colours.shape[:2])
            image = image.scaled(image.size() * max(times, 1))
        painter.drawImage(box, image)
        painter.setPen(QColor(self.state.theme.border))
        painter.drawRect(box.adjusted(-1, -1, 0, 0))

    def _paint_key(self, painter: QPainter, box: QRect, images: WeightImages) -> None:
        """The colour bar between its two meanings, with as many words as fit."""
        if images.landscape.model.task is Task.NUMBER:
            wordings = [("lowers it", "raises it")]
        else:
            wordings = [
                ("counts against this class", "counts for this class"),
                ("against this class", "for this class"),
                ("against", "for"),
            ]
        measure, limit = painter.fontMetrics().horizontalAdvance, printed(self.limit, 2)
        for against, in_favour in wordings:
            left, right = f"{against}  ≤ −{limit} ", f" ≥ {limit}  {in_favour}"
            if (spare := box.width() - measure(left) - measure(right) - 14) >= MAX_BAR / 3:
                break
        width = min(max(spare, 10), MAX_BAR)
        start = box.center().x() + (measure(left) - measure(right) - width) // 2
        bar = QRect(start, box.top() + 3, width, box.height() - 6)
        self._paint_image(painter, bar, self._ramp[None])
        painter.setPen(QColor(self.state.theme.ink))
        baseline = box.top() + painter.fontMetrics().ascent()
        painter.drawText(bar.left() - 2 - measure(left), baseline, left)
        painter.drawText(bar.right() + 3, baseline, right)

    def _paint_pointed(
        self, painter: QPainter, box: QRect, images: WeightImages, k: int, row: int, column: int
    ) -> None:
        painter.setPen(QColor(self.state.theme.ink))
        for panel in self.tiles[k].panels:
            dx, dy = panel.width() / images.shape[1], panel.height() / images.shape[0]
            painter.drawRect(QRectF(panel.left() + column * dx, panel.top() + row * dy, dx, dy))
        paint_text(painter, box, self.describe(images, k, row, column), self.state.theme.ink)

    def describe(self, images: WeightImages, k: int, row: int, column: int) -> str:
        """One pixel, by the name that it has in the table."""
        weights = self.weights[k, row, column]
        if not images.used[row, column].any():
            said = "left out, so it has no weight"
        elif len(weights) == 1:
            said = f"w = {printed(weights[0], 3)}"
        else:
            said = ", ".join(f"{c} {printed(w, 2)}" for c, w in zip("RGB", weights, strict=True))
        return f"{images.titles[k]} · {images.name(row, column)}: {said}"

    def pointed(self) -> tuple[int, int, int] | None:
        """The image, row and column under the pointer."""
        _, height, width, _ = self.weights.shape
        for k, tile in enumerate(self.tiles):
            for box in tile.panels:
                if self._pointer is not None and box.contains(self._pointer):
                    at = self._pointer - box.topLeft()
                    return k, at.y() * height // box.height(), at.x() * width // box.width()
        return None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position().toPoint()
        self.update()

    def leaveEvent(self, event: QEvent) -> None:
        self._pointer = None
        self.update()
