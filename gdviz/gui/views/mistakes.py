"""The images that the model puts in the wrong class, the surest mistakes first."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QRect
from PySide6.QtGui import QHelpEvent, QMouseEvent, QPainter

from gdviz.common.arrays import Floats, Indices
from gdviz.common.numbers import count
from gdviz.engine.analysis.metrics import chosen_classes
from gdviz.engine.problems.data_landscape import DataLandscape
from gdviz.gui.plotting.painted_view import PaintedView
from gdviz.gui.plotting.tiles import Colours, Tile, image_of, tiled
from gdviz.gui.state.last_seen import LastSeen
from gdviz.gui.state.state import State
from gdviz.gui.state.store import Store
from gdviz.gui.typesetting.text import paint_text
from gdviz.gui.widgets.controls import set_tip

MAX_SHOWN = 30
MAX_WORK = 3e7  # multiplications for one look at the rows
ABOUT = (
    "Above each image: its true class → the model's answer. "
    "The first images are those where the model is most sure, but wrong."
)


class Mistake(NamedTuple):
    row: int
    actual: str
    said: str
    chance: float  # that the model gives to its answer


class TestedRows:
    """The validation rows if there are any, or else the training rows; of many, a sample."""

    def __init__(self, landscape: DataLandscape) -> None:
        self.landscape, design = landscape, landscape.design
        examples = design.validation or design.training
        stride = slice(None, None, int(len(examples.y) * landscape.objective.size // MAX_WORK) + 1)
        self.rows: Indices = examples.rows[stride]
        self._X, self._y = landscape.matrix(examples.X[:, stride]), examples.y[stride].astype(int)
        kind = "held-out image" if design.validation else "training image"
        self.words = count(len(self.rows), kind if stride.step == 1 else f"sampled {kind}")
        self._pixels = [column for column in design.inputs if column.pixel]
        self._range = design.stats.low.min(), design.stats.high.max()

    @np.errstate(all="ignore")
    def mistakes(self, theta: Floats, threshold: float) -> tuple[int, list[Mistake]]:
        """How many there are, and the surest of them."""
        Z, classes = self.landscape.scores(theta, self._X), self.landscape.design.classes or ()
        said, A = chosen_classes(Z, threshold), self.landscape.model.predict(Z)
        chances = (np.vstack([1 - A, A]) if len(A) == 1 else A)[said, np.arange(len(said))]
        wrong = np.flatnonzero(said != self._y)
        surest = wrong[np.argsort(-chances[wrong], kind="stable")[:MAX_SHOWN]]
        return len(wrong), [
            Mistake(int(self.rows[i]), classes[self._y[i]], classes[said[i]], float(chances[i]))
            for i in surest
        ]

    def image(self, row: int) -> Colours:
        """A pixel that is no feature is black."""
        (low, high), shape = self._range, self.landscape.design.table.image_shape
        assert shape is not None
        shares = np.zeros(shape)
        places = np.array([column.pixel[:3] for column in self._pixels if column.pixel], int)
        shares[*places.reshape(-1, 3).T] = [
            (c.values[row] - low) / (high - low) for c in self._pixels
        ]
        bright = (255 * np.nan_to_num(shares).clip(0, 1)).astype(np.uint8)
        return np.broadcast_to(bright, (*shape[:2], 3))


class MistakesView(PaintedView):
    leisurely = True

    def __init__(self, store: Store) -> None:
        super().__init__(store, "mistakes", "Misclassified images")
        self.headline = ""
        self.mistakes: list[Mistake] = []
        self.tiles: list[Tile] = []
        self._images: dict[int, Colours] = {}
        self._last_landscape, self._last_frame = LastSeen(), LastSeen()

    def present(self, state: State) -> None:
        self.state, trace = state, state.results.trace
        design, threshold = trace.landscape.design, state.results.experiment.value("threshold")
        if not (design and design.classes and design.table.image_shape):
            return  # its tab is about to go
        if self._last_landscape.update(trace.landscape):
            self._tested, self._images = TestedRows(trace.landscape.data), {}
        if self._last_frame.update(trace.plan, state.selected_t, threshold):
            wrong, self.mistakes = self._tested.mistakes(trace.path[state.selected_t], threshold)
            known, image = self._images, self._tested.image
            rows = (mistake.row for mistake in self.mistakes)
            self._images = {row: known[row] if row in known else image(row) for row in rows}
            self.headline = f"Wrong: {wrong:,} of {self._tested.words}"
            self.setAccessibleDescription(
                f"Iteration {state.selected_t:,}. {self.headline}. {ABOUT}"
            )
        self.update()

    def export(self, painter: QPainter) -> None:
        state, theme, width = self.state, self.state.theme, self.width()
        line = round(20 * theme.zoom)
        painter.setFont(theme.font(15, bold=True))
        paint_text(painter, QRect(0, 0, width, line + 4), self.headline, state.colour)
        self.tiles = []
        if not self.mistakes:
            return
        painter.setFont(theme.font(12))
        below = QRect(0, self.height() - line, width, line)
        paint_text(painter, below, "true class → the model's answer", theme.muted)
        height, across, _ = self._images[self.mistakes[0].row].shape
        room = self.rect().adjusted(0, line + 4, -5, -line)
        self.tiles = tiled(room, MAX_SHOWN, 1, height / across, line)[: len(self.mistakes)]
        for tile, mistake in zip(self.tiles, self.mistakes, strict=True):
            image = image_of(self._images[mistake.row])
            painter.drawImage(tile.panels[0], image.scaled(tile.panels[0].size() * 2))
            colour = theme.accent if mistake.row == state.row else theme.ink
            paint_text(painter, tile.title, f"{mistake.actual} → {mistake.said}", colour)

    def _mistake_at(self, point: QPoint) -> Mistake | None:
        pairs = zip(self.tiles, self.mistakes, strict=False)
        return next((one for tile, one in pairs if tile.panels[0].contains(point)), None)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            one = self._mistake_at(event.pos())
            said = one and (
                f"Row {one.row + 1:,} is “{one.actual}”. "
                f"The model says “{one.said}”, with a probability of {one.chance:.0%}."
            )
            set_tip(self, said or ABOUT)
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        one, table = self._mistake_at(event.position().toPoint()), self.state.experiment.table
        self.store.set(row=one.row if one and table and one.row < table.rows else None)
