"""Holds the user's own run against the selected one, again whenever its settings change."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QFileDialog, QWidget

from gdviz.common.errors import InputError
from gdviz.engine.runs.plan import RunPlan
from gdviz.gui.background.jobs import Job
from gdviz.gui.state.state import Message, State, Task
from gdviz.gui.state.store import Store
from gdviz.teaching.checking import History, Verdict, compare, read_history


class Homework(QObject):
    def __init__(self, window: QWidget, store: Store) -> None:
        super().__init__(window)
        self._window, self._store = window, store
        self._compared: tuple[History | None, RunPlan] | None = None
        self._job = Job(self, self._show, self._drop)
        store.changed.connect(self._follow)
        self._follow(store.state)

    def choose_file(self, folder: Path) -> None:
        title = "Your history: columns iteration, cost, w1 … wn, b, or some of them"
        name, _ = QFileDialog.getOpenFileName(self._window, title, str(folder))
        if name:
            self.open(Path(name))

    def open(self, path: Path) -> None:
        store, plan = self._store, self._store.state.results.trace.plan
        read = partial(read_history, path, plan)
        store.begin(Task(f"Reading {path.name}", read, lambda theirs: store.set(theirs=theirs)))

    def clear(self) -> None:
        self._store.set(theirs=None, verdict=None, message=None)

    def _follow(self, state: State) -> None:
        theirs, plan = asked = state.theirs, state.results.trace.plan
        if state.dragging or asked == self._compared:
            return
        self._compared = asked
        self._job.cancel()
        if theirs is not None:
            self._job.start(lambda: compare(plan, theirs))

    def _show(self, verdict: Verdict) -> None:
        title, tone = ("Correct", "lesson") if verdict.matches else ("Not the same", "warning")
        title = "Incomplete" if verdict.mistake == "incomplete" else title
        self._store.set(verdict=verdict, message=Message(title, verdict.message, tone))

    def _drop(self, error: InputError) -> None:
        self.clear()
        self._store.complain(error)
