"""The penalty's shape on the contour, touching the cost without the penalty."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QObject, QPointF, QRectF
from PySide6.QtGui import QFontMetricsF

from gdviz.common.arrays import Flags, Floats
from gdviz.engine.analysis.penalty_shape import PenaltyShape, penalty_shape
from gdviz.engine.analysis.plane import Plane
from gdviz.engine.problems.data_landscape import DataLandscape
from gdviz.gui.background.jobs import Job
from gdviz.gui.plotting.canvas import Canvas
from gdviz.gui.plotting.geometry import around
from gdviz.gui.state.last_seen import LastSeen

MAX_SPOTS = 16  # along a line, that are tried for its label
MAX_SHUNNED = 100  # points of each line, that labels keep off
WAYS = np.array([(x, y) for x in (1, -1, 0) for y in (-1, 1, 0) if x or y])
THREADS = np.vstack([length * WAYS for length in (9, 26, 50)])  # from a spot to its label
HINT = np.vstack([length * WAYS * [1, 0.25] for length in (20, 45, 90)])  # around the start


class PenaltyLayer:
    def __init__(self, parent: QObject, on_change: Callable[[], None]) -> None:
        self.shape: PenaltyShape | None = None
        self._on_change = on_change
        self._job = Job(parent, self._take)
        self._last_cut = LastSeen()
        self._last_view = LastSeen()

    def cover(
        self, landscape: DataLandscape, plane: Plane, corners: Floats, *, moving: bool
    ) -> None:
        """Only while `moving` does the shape of another optimum stay until the new one comes."""
        other_cut = self._last_cut.update(landscape, plane.basis.tobytes(), plane.through.tobytes())
        if other_cut and not moving:
            self._take(None)
        if self._last_view.update(corners.tobytes()) or other_cut:
            self._job.start(
                lambda: penalty_shape(landscape, plane, around(corners)),
                patient=moving or not other_cut,
            )

    def clear(self) -> None:
        self._job.cancel()
        self._last_cut.forget()
        self._take(None)

    def _take(self, shape: PenaltyShape | None) -> None:
        if shape is not self.shape:
            self.shape = shape
            self._on_change()

    @property
    def outline(self) -> Floats:
        """Some points of the lines. An isoline's number beside them would be read as theirs."""
        pieces = [*self.shape.same_penalty, *self.shape.same_cost] if self.shape else []
        return np.vstack([np.empty((0, 2)), *(one[:: len(one) // 40 + 1] for one in pieces)])

    def paint(self, canvas: Canvas, paths: Floats, top: float) -> None:
        """Labels keep off the `paths`, which begin at the start, and off the `top` pixels."""
        if (shape := self.shape) is None:
            return
        theme = canvas.theme
        for piece in shape.same_penalty:
            canvas.line(piece, theme.ink, 1.8)
        for piece in shape.same_cost:
            canvas.line(piece, theme.link, 1.8)
        labels = _Labels(canvas, shape, paths, top)
        if shape.minimum is not None:
            name = "minimum" if shape.minimum_is_global else "slice's minimum"
            labels.put([shape.minimum[None]], f"{name} without the penalty", theme.link)
            canvas.marker(shape.minimum, theme.link, theme.card, 4.5)
        labels.put(shape.same_cost, "same cost without the penalty", theme.link)
        labels.put(shape.same_penalty, "same penalty", theme.ink)


class _Labels:
    """Puts each label where it hides the least, with a thread to what it names. In pixels."""

    def __init__(self, canvas: Canvas, shape: PenaltyShape, paths: Floats, top: float) -> None:
        self._canvas = canvas
        self._room = canvas.rect.adjusted(4, top, -4, -4)
        self._touch = canvas.viewport.pixels(shape.touch)
        steps = np.linspace(paths[:-1], paths[1:], 4).reshape(-1, 2)
        start = canvas.viewport.pixels(paths[:1])  # none while every run is hidden
        hints = [place + HINT * canvas.theme.zoom for place in start]
        drawn = [self._in_view(one) for one in (shape.same_penalty, shape.same_cost, [steps])]
        self._shun = np.vstack([*drawn, *hints])
        self._paths = drawn[-1]
        self._taken: list[QRectF] = []

    def _in_view(self, pieces: list[Floats], most: int = MAX_SHUNNED) -> Floats:
        points = np.vstack([np.empty((0, 2)), *pieces])
        low, high = self._canvas.viewport.corners
        points = points[((points > low) & (points < high)).all(axis=1)]
        return self._canvas.viewport.pixels(points[:: len(points) // most + 1])

    def put(self, pieces: list[Floats], text: str, colour: str) -> None:
        canvas, zoom = self._canvas, self._canvas.theme.zoom
        if not len(spots := self._in_view(pieces, MAX_SPOTS)):
            return
        metrics = QFontMetricsF(canvas.theme.font(11.5))
        half = np.array([metrics.horizontalAdvance(text) + 12, metrics.height() + 5]) / 2
        starts = np.repeat(spots, len(THREADS), axis=0)
        threads = np.tile(THREADS, (len(spots), 1))
        centres = starts + threads * zoom + np.sign(threads) * half

        def within(points: Floats, box: QRectF, margin: Floats | float) -> Flags:
            reach = np.array([box.width(), box.height()]) / 2 + margin
            return (np.abs(points - box.center().toTuple()) < reach).all(axis=1)  # type: ignore[no-any-return]

        across, up = (np.abs(centres[:, [i]] - self._shun[:, i]) < half[i] + 4 for i in (0, 1))
        harm = (across & up).sum(axis=1) + np.hypot(*threads.T) / 30
        harm += 1000 * ~within(centres, self._room, -half)
        for box in self._taken:
            harm += 500 * within(centres, box, half + 3) + 5 * within(centres, box, half + 30)
            harm += sum(
                100 * within(starts + part * threads * zoom, box, 2) for part in (0, 0.4, 0.7)
            )
        # A label beside the optimum or a run would be read as its name.
        harm += 50 * (np.abs(centres - self._touch) < half + 24 * zoom).all(axis=1)
        harm += 20 * (np.abs(centres[:, None] - self._paths) < half + 28 * zoom).all(axis=2).any(
            axis=1
        )
        # Where the lines touch, a thread could point to either.
        harm -= np.hypot(*(starts - self._touch).T).clip(max=60) / 20
        best = harm.argmin()
        canvas.pen(colour, 0.8)
        canvas.painter.drawLine(
            QPointF(*starts[best]), QPointF(*starts[best] + threads[best] * zoom)
        )
        self._taken.append(canvas.label(QPointF(*centres[best]), text, colour, boxed=True))
