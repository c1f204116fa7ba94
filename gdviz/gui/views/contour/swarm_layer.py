"""The swarm on the contour."""

import numpy as np
from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QPainter

from gdviz.common.arrays import Floats
from gdviz.common.errors import InputError
from gdviz.engine.analysis.plane import Plane
from gdviz.engine.analysis.swarm import LOST, Swarm, flow
from gdviz.gui.background.jobs import Job
from gdviz.gui.plotting.canvas import Canvas
from gdviz.gui.plotting.view import View
from gdviz.gui.state.last_seen import LastSeen


class SwarmLayer(QObject):
    """It computes only while its view is on show."""

    def __init__(self, view: View) -> None:
        super().__init__(view)
        self.swarm: Swarm | None = None
        self._view, self._last_start = view, LastSeen()
        self._job = Job(self, self._take, self._refuse, self._advance)
        self._done = 0.0
        view.installEventFilter(self)

    def follow(self, plane: Plane, corners: Floats) -> None:
        """A new swarm fills `corners`, if the run, the plane or the number of starts is new."""
        state = self._view.state
        plan = state.results.trace.plan
        starts = 0 if plan.landscape.hidden else state.swarm
        if self._last_start.update(starts and (plan, plane.basis.tobytes(), starts)):
            self._job.cancel()
            self.swarm, self._done = None, 0.0
            if starts:
                self._job.start(lambda: flow(plan, plane, corners, starts))
            self._view.repaint_live()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Hide and self._job.busy:
            self._job.cancel()
            self._last_start.forget()  # so that it starts again when the view is back
        return False

    def _refuse(self, error: InputError) -> None:
        self._view.store.set(swarm=0)
        self._view.store.complain(error)

    @property
    def captions(self) -> list[str]:
        rows = self.swarm and self.swarm.sample
        return [self._status, f"The swarm uses a sample of {rows:,} rows" if rows else ""]

    @property
    def _status(self) -> str:
        if self.swarm and self.swarm.fates is not None:
            starts, lost = len(self.swarm.fates), int((self.swarm.fates == LOST).sum())
            return f"{starts:,} starts, coloured by where they end" + (
                f"; {lost:,} diverge (grey)" if lost else ""
            )
        return f"Computing the swarm: {self._done:.0%}" if self._job.busy else ""

    def _take(self, swarm: Swarm) -> None:
        self.swarm = swarm
        self._view.repaint_live()

    def _advance(self, done: float) -> None:
        self._done = done
        self._view.repaint_live()

    @np.errstate(all="ignore")
    def paint(self, canvas: Canvas, t: int, curve: Floats | None = None) -> None:
        """With one parameter, its members stand on the points of a `curve`."""
        if self.swarm is None:
            return
        places, fates, colours = self.swarm.at(t), self.swarm.fates, canvas.theme.runs
        if curve is not None:
            heights = np.interp(places[:, 0], curve[:, 0], curve[:, 1], np.nan, np.nan)
            places = np.column_stack([places[:, 0], heights])
        many = len(places) > 1500
        canvas.painter.setRenderHint(QPainter.RenderHint.Antialiasing, not many)
        shades = (
            np.full(len(places), LOST)
            if fates is None
            else np.where(fates == LOST, LOST, (fates + 1) % len(colours))
        )
        for shade in np.flatnonzero(np.bincount(shades - LOST)) + LOST:
            colour = canvas.theme.muted if shade == LOST else colours[shade]
            canvas.dots(places[shades == shade], colour, 2 if many else 4, square=many)
        canvas.painter.setRenderHint(QPainter.RenderHint.Antialiasing)
