"""The thread that runs the descents."""

import threading
import time

from PySide6.QtCore import QThread, Signal

from gdviz.common.progress import Cancelled, listening
from gdviz.engine.experiment import Experiment
from gdviz.engine.scene import Descents
from gdviz.gui.priority import give_way

FIRST_SCENE = 0.02  # seconds: most classroom runs are whole by then
LATER_SCENES = 0.05


class Worker(QThread):
    """Sends a `Scene` holding every iteration so far, and sleeps once it is ahead of the cursor.

    Requests arrive through plain attributes and an event: a queued slot would never run here.
    """

    advanced = Signal(object)  # Scene
    failed = Signal(object, object)  # the experiment, and the exception

    def __init__(self, descents: Descents) -> None:
        super().__init__()
        self._descents = descents
        self._wanted = descents.experiment
        self._cursor = 0
        self._broken: Experiment | None = None
        self._wake = threading.Event()

    def follow(self, experiment: Experiment, cursor: int) -> None:
        if experiment is not self._wanted:
            self._broken = None
        self._wanted, self._cursor = experiment, cursor
        self._wake.set()

    def stop(self) -> None:
        self.requestInterruption()
        self._wake.set()
        self.wait()
        self._descents.close()

    def run(self) -> None:
        while not self.isInterruptionRequested():
            self._wake.clear()
            wanted = self._wanted
            fresh = wanted is not self._descents.experiment
            if wanted is self._broken or not (fresh or self._descents.behind(self._cursor)):
                self._wake.wait()
                continue
            try:
                self._work(wanted, fresh)
            except Cancelled:
                pass
            except Exception as error:
                self._broken = wanted
                self.failed.emit(wanted, error)

    def _work(self, wanted: Experiment, fresh: bool) -> None:
        def still_wanted(_: float) -> None:
            if self.isInterruptionRequested() or self._wanted.source != wanted.source:
                raise Cancelled

        until = time.monotonic() + (FIRST_SCENE if fresh else LATER_SCENES)
        if fresh:
            with listening(still_wanted):
                self._descents.switch(wanted)
        while self._descents.behind(self._cursor):
            if not fresh:
                give_way()
            self._descents.advance(self._cursor)
            if time.monotonic() > until or (not fresh and self._wanted is not wanted):
                break
        self.advanced.emit(self._descents.scene())
