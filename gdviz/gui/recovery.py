"""Keeps a copy of unsaved work, and offers it again after a crash."""

import os
import shutil
import time
import uuid
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QStandardPaths, QTimer
from PySide6.QtWidgets import QWidget

from gdviz.common.errors import InputError
from gdviz.common.writing import replacing
from gdviz.engine.experiment import Experiment
from gdviz.engine.saving import Document, load_document, save_document
from gdviz.gui.dialogs.asking import Answer, ask
from gdviz.gui.jobs import Job
from gdviz.gui.state import Message, Origin, State, Task
from gdviz.gui.store import Store

DELAY_MS = 1000
COPY, PATHS = "unsaved.gdviz", "paths"


def home() -> Path:
    data = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
    return Path(data) / "gdviz" / "recovery"


class Shelf:
    """One window's folder. It is locked while that window's process lives."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._lock = QLockFile(f"{folder}.lock")
        self._lock.setStaleLockTime(0)  # stale by its owner's death, never by age

    def claim(self) -> bool:
        return self._lock.isLocked() or self._lock.tryLock(0)

    def release(self) -> None:
        self._lock.unlock()

    def put(self, document: Document, saved_file: Path | None) -> None:
        with suppress(OSError):  # writing says why
            self.folder.mkdir(0o700, parents=True, exist_ok=True)
        self.claim()
        paths = (saved_file, document.data_file)
        with replacing(self.folder / PATHS) as draft:
            draft.write_bytes(b"\0".join(bytes(path.absolute()) if path else b"" for path in paths))
        beside = save_document(self.folder / COPY, replace(document, data_file=None))
        for file in self.folder.iterdir():
            if file.name not in (COPY, PATHS, beside and beside.name):
                file.unlink()

    def origin(self) -> Origin:
        with suppress(OSError, ValueError):
            names = os.fsdecode((self.folder / PATHS).read_bytes()).split("\0")
            saved_file, data_file = (Path(name) if name else None for name in names)
            return Origin(data_file=data_file, saved_file=saved_file)
        return Origin()

    def clear(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        self.release()


class Recovery(QObject):
    def __init__(self, window: QWidget, store: Store) -> None:
        super().__init__(window)
        self._window, self._store = window, store
        self._shelf = Shelf(home() / uuid.uuid4().hex)
        self._kept: Experiment | None = None
        self._warned = False
        self._job = Job(self, lambda _: None, self._warn)
        self._timer = QTimer(self, singleShot=True, interval=DELAY_MS)
        self._timer.timeout.connect(self._keep)
        store.changed.connect(self._notice)

    def close(self) -> None:
        """The window is closing by the user's wish, so its copy is not wanted."""
        self._timer.stop()
        self._timer.blockSignals(True)
        self._job.stop()
        self._shelf.clear()

    def offer(self) -> None:
        """Ask about what crashed windows have left, until one is taken up."""
        for copy in sorted(home().glob(f"*/{COPY}")):
            if not (shelf := Shelf(copy.parent)).claim():
                continue
            origin = shelf.origin()
            source = origin.saved_file or origin.data_file
            when = time.strftime("%d %B at %H:%M", time.localtime(copy.stat().st_mtime))
            answer = ask(
                self._window,
                f"Recover your unsaved work{f' on {source.name}' if source else ''}?",
                f"gdviz did not close properly. It kept a copy on {when.lstrip('0')}.",
                Answer.Open | Answer.Discard | Answer.Cancel,
                {Answer.Open: "Recover", Answer.Discard: "Discard", Answer.Cancel: "Not now"},
            )
            if answer == Answer.Open:
                load = partial(load_document, copy)
                self._store.begin(Task("Recovering", load, partial(self._take_up, shelf)))
                return
            shelf.clear() if answer == Answer.Discard else shelf.release()

    def _take_up(self, shelf: Shelf, document: Document) -> None:
        """Its shelf becomes this window's, so the work is never without a copy."""
        self._job.stop()
        self._shelf.clear()
        experiment, origin = document.experiment, shelf.origin()
        if experiment.table and not origin.saved_file:
            experiment = replace(experiment, source=replace(experiment.table, edited=True))
        self._shelf, self._kept = shelf, experiment
        self._store.open(experiment, origin, cursor=document.cursor, viewing=document.viewing)

    def _notice(self, state: State) -> None:
        if _at_risk(state) is not self._kept and not self._timer.isActive():
            self._timer.start()

    def _keep(self) -> None:
        state = self._store.state
        self._kept = _at_risk(state)
        put = partial(self._shelf.put, state.document, state.origin.saved_file)
        self._job.start(put if self._kept else self._shelf.clear, patient=True)

    def _warn(self, error: InputError) -> None:
        if not self._warned:
            self._warned = True
            text = f"A crash would lose your changes, so save them. {error}"
            self._store.set(message=Message("No recovery copy", text, "warning"))


def _at_risk(state: State) -> Experiment | None:
    return state.experiment if state.unsaved else None
