"""Many inputs and many classes: how often each class is taken for each other one."""

import math
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF

from gdviz.common.arrays import Floats, Indices
from gdviz.common.numbers import count
from gdviz.engine.analysis.metrics import chosen_classes
from gdviz.engine.problems.data_landscape import DataLandscape
from gdviz.gui.plotting.axes import Scale
from gdviz.gui.plotting.canvas import Canvas, Legend
from gdviz.gui.state.state import State
from gdviz.gui.theme import LIGHT, Theme, faded
from gdviz.gui.views.fit.summaries import Summary
from gdviz.gui.widgets.wording import class_keys, keyed

MAX_LETTERS = 36  # a longer name would leave the matrix no room
GAP, LINE = 5, 11  # pixels


@dataclass(frozen=True)
class _Named(Scale):
    labels: tuple[tuple[float, str], ...] = ()

    def ticks(self, ends: Floats, most: float) -> list[tuple[float, str]]:
        return list(self.labels)


class Confusion(Summary):
    """The first class is at the top left, as in a table."""

    about = "The confusion matrix. The diagonal counts the rows whose predicted class is right."
    gridded = False
    pickable = False

    def __init__(self, landscape: DataLandscape) -> None:
        super().__init__(landscape)
        self._classes = classes = landscape.outputs
        self.scales = Scale(), Scale()
        self.corners = np.array([[0.0, 0.0], [classes, classes]])
        self._totals = np.bincount(self.y.astype(int), minlength=classes)

    def scales_for(self, width: float, height: float) -> tuple[Scale, Scale]:
        """Columns too narrow for names get the rows' letters. Of very many, every few are named."""
        classes = self._classes
        measure = QFontMetricsF(LIGHT.font(11)).horizontalAdvance
        names = [_shortened(name) for name in self.names]
        keys = names if max(map(measure, names)) + GAP < width / classes else class_keys(names)
        across = [(k + 0.5, key) for k, key in enumerate(keys)]
        down = [(classes - k - 0.5, keyed(keys[k], name)) for k, name in enumerate(names)]
        every = math.ceil((max(map(measure, keys)) + GAP) * classes / width)
        held = " (training rows)" if self.design.validation else ""
        return (
            _Named(f"predicted class{self.of_a_sample or held}", labels=tuple(across[::every])),
            _Named("actual class", labels=tuple(down[:: math.ceil(LINE * classes / height)])),
        )

    def places(self, examples: Indices, theta: Floats) -> Floats:
        said = chosen_classes(self.landscape.scores(theta, self.matrix(examples)))
        spread = 0.15 + 0.7 * (examples * 0.618 % 1)  # along the foot of the cell, off its count
        actual = self.design.training.y[examples]
        return np.column_stack([said + spread, self._classes - actual - 0.8])

    def _scores(self, state: State, rows: int | None = None) -> Floats:
        theta = state.parameters(state.results.trace)
        return self.landscape.scores(theta, self.matrix(self.shown)[:, :rows])

    def counts(self, state: State) -> Indices:
        cells = self._classes * self.y.astype(int) + chosen_classes(self._scores(state))
        return np.bincount(cells, minlength=self._classes**2).reshape(self._classes, -1)

    def _cell(self, canvas: Canvas, actual: int, said: int) -> QRectF:
        top, pixel = self._classes - actual, canvas.viewport.pixel
        return QRectF(QPointF(*pixel((said, top))), QPointF(*pixel((said + 1, top - 1))))

    def paint_still(self, canvas: Canvas) -> None:
        edges = np.arange(0, self._classes + 1, 1 if self._classes <= 30 else self._classes)
        starts, ends = (np.column_stack([edges, 0 * edges + end]) for end in (0, self._classes))
        canvas.segments(starts, ends, canvas.theme.border)
        canvas.segments(starts[:, ::-1], ends[:, ::-1], canvas.theme.border)

    def paint_live(self, canvas: Canvas, state: State) -> None:
        theme, painter, counts = canvas.theme, canvas.painter, self.counts(state)
        room, font = self._cell(canvas, 0, 0), theme.font(13 if self._classes < 7 else 11)
        needed = QFontMetricsF(font).tightBoundingRect(f"{self._totals.max():,}")
        numbered = needed.width() + 3 < room.width() and needed.height() + 1 < room.height()
        painter.setFont(font)
        canvas.pen(theme.ink)
        for actual, said in np.argwhere(counts).tolist():
            cell, rows = self._cell(canvas, actual, said), counts[actual, said]
            colour = theme.classes[0] if actual == said else theme.danger
            # Even one mistake must show, and a count must stay legible on the strongest colour.
            strength = 0.14 + (0.42 if numbered else 0.86) * rows / self._totals[actual]
            painter.fillRect(cell, faded(colour, strength))
            if numbered:
                painter.drawText(cell, Qt.AlignmentFlag.AlignCenter, f"{rows:,}")

    def legend(self, theme: Theme) -> Legend:
        return [("right", theme.classes[0], "square"), ("wrong", theme.danger, "square")]

    @np.errstate(all="ignore")
    def note(self, state: State) -> str:
        Z = self._scores(state, 50)
        return "All tie, so the first is chosen" if (Z - Z[0] == 0).all() else ""

    def tip(self, state: State, pointed: Floats) -> str:
        said, up = pointed.astype(int).clip(0, self._classes - 1)
        actual = self._classes - 1 - up
        rows = count(int(self.counts(state)[actual, said]), "row")
        return f"{rows} of {self.names[actual]}, predicted as {self.names[said]}"


def _shortened(name: str) -> str:
    """Names often differ only at their ends."""
    half = MAX_LETTERS // 2
    return name if len(name) <= MAX_LETTERS else f"{name[: half - 1]}…{name[-half:]}"
