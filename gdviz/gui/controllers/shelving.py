"""Keeps the document on show on its shelf, so that neither quitting nor a crash loses it."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QLockFile, QObject, QTimer

from gdviz.common.errors import InputError
from gdviz.engine.experiment.experiment import Experiment
from gdviz.engine.saving.label import Label, path_bytes
from gdviz.gui.background.jobs import Job
from gdviz.gui.controllers import shelves
from gdviz.gui.state.state import Message, State, same_settings
from gdviz.gui.state.store import Store

if TYPE_CHECKING:
    from gdviz.engine.saving.shelf import Shelf

DELAY_MS = 1000
LASTING_MS = 30_000  # after an edit, until a large table is copied, once


class Shelving(QObject):
    def __init__(self, parent: QObject, store: Store) -> None:
        super().__init__(parent)
        self._store = store
        self._lock: QLockFile | None = None
        self._kept: object = None
        self._discarded: Experiment | None = None
        self._warned = False
        self._job = Job(self, lambda _: None, self._warn)
        self._timer = QTimer(self, singleShot=True, interval=DELAY_MS)
        self._timer.timeout.connect(self._keep)
        self._lasting = QTimer(self, singleShot=True, interval=LASTING_MS)
        self._lasting.timeout.connect(lambda: self._keep(lasting=True))
        self._latest = store.state
        self._enter()
        store.changed.connect(self._follow)

    def discard(self) -> None:
        """The user is about to leave the document, and does not want its unsaved changes."""
        self._discarded = self._store.state.experiment

    def close(self) -> None:
        if not self._timer.signalsBlocked():
            self._timer.blockSignals(True)
            self._leave(closing=True)

    def _follow(self) -> None:
        state = self._store.state
        if self._timer.signalsBlocked():
            return
        if state.origin is not self._latest.origin:
            self._leave(closing=False)
            self._latest = state
            self._enter()
        self._latest = state
        if not self._timer.isActive() and _essence(state) != self._kept:
            self._timer.start()

    def _enter(self) -> None:
        origin = self._latest.origin
        origin.opened = origin.opened or self._latest.experiment
        if origin.shelf:
            self._claim()
        self._kept = None
        self._timer.start()

    def _claim(self) -> "Shelf":
        """The document's shelf, or a new one if it has none or another window has taken it."""
        origin = self._latest.origin
        if origin.shelf and not self._lock:
            self._lock = shelves.claim(origin.shelf)
        if not (origin.shelf and self._lock):
            origin.shelf = shelves.new_shelf()
            self._lock = shelves.claim(origin.shelf)
        return origin.shelf

    def _writing(self, state: State, *, lasting: bool) -> Callable[[], None]:
        opened = state.origin.opened.table if state.origin.opened else None
        return partial(self._claim().put, state.document, _label(state), opened, lasting=lasting)

    def _keep(self, *, lasting: bool = False) -> None:
        state = self._latest
        self._kept = _essence(state)
        self._job.start(self._writing(state, lasting=lasting), patient=True)
        if _label(state).edited and not (lasting or self._lasting.isActive()):
            self._lasting.start()

    def _leave(self, *, closing: bool) -> None:
        """Not in the background: the next document's copy would overtake this one."""
        self._timer.stop()
        self._lasting.stop()
        self._job.stop()
        latest = self._latest
        state = _without_changes(latest) if latest.experiment is self._discarded else latest
        self._discarded = None
        if state and (closing or _label(state).worth_keeping):
            try:
                self._writing(state, lasting=True)()
            except InputError as error:
                # Later, or the change that is under way would clear the message.
                QTimer.singleShot(0, self, partial(self._warn, error))
            shelves.prune()
        elif latest.origin.shelf and self._lock:
            latest.origin.shelf.clear()
        if self._lock:
            self._lock.unlock()
        self._lock = None

    def _warn(self, error: InputError) -> None:
        if not self._warned:
            self._warned = True
            text = f"gdviz cannot keep your work for next time, so save it. {error}"
            self._store.set(message=Message("No recovery copy", text, "warning"))


def _essence(state: State) -> object:
    """What the shelf must follow."""
    origin = state.origin
    return state.experiment, state.viewing, state.cursor, origin.saved, origin.saved_file


def _label(state: State) -> Label:
    experiment, origin = state.experiment, state.origin
    return Label(
        state.name,
        len(experiment.runs),
        time.time(),
        set_up=origin.set_up or not same_settings(experiment, origin.opened),
        unsaved=state.unsaved,
        edited=bool(experiment.table and experiment.table.edited),
        saved_path=path_bytes(origin.saved_file),
        data_path=path_bytes(origin.data_file),
        file_hash=origin.file_hash,
    )


def _without_changes(state: State) -> State | None:
    """The saved experiment, or the same runs on the data as it was. None if nothing is left."""
    origin = state.origin
    if not (before := origin.saved or origin.opened):
        return None
    if not origin.saved_file:
        before = replace(state.experiment, source=before.source)
    state = replace(state, experiment=before)
    return None if state.unsaved else state
