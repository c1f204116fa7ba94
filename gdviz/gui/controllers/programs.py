"""Checks the user's own programs, and keeps one of them running beside the selected run."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QFileSystemWatcher, QObject, QTimer
from PySide6.QtWidgets import QFileDialog, QWidget

from gdviz.common.errors import InputError
from gdviz.common.numbers import count
from gdviz.engine.experiment.editing import with_recorded
from gdviz.engine.experiment.experiment import Experiment, Run
from gdviz.engine.experiment.method import Method
from gdviz.engine.runs.plan import RunPlan
from gdviz.engine.runs.planning import with_start
from gdviz.gui.background.jobs import Job
from gdviz.gui.dialogs.asking import Answer, ask
from gdviz.gui.state.programs import Programs
from gdviz.gui.state.state import State, Task
from gdviz.gui.state.store import Store
from gdviz.teaching.programs.beside import Comparison, as_they_run_it, compared, suits
from gdviz.teaching.programs.marking import Marked, mark, mark_all, programs_in

SAVED_MS = 200  # an editor may write a file in several steps
RISK = (
    "gdviz runs the functions in it, now and each time it is saved. "
    "Like any program, it can change your files. Run only code that you trust."
)


class ProgramRunner(QObject):
    def __init__(self, window: QWidget, store: Store) -> None:
        super().__init__(window)
        self._window, self._store = window, store
        self._asked: tuple[Marked, RunPlan] | None = None
        self._shown: Path | None = None
        self._job = Job(self, self._draw, store.complain)
        self._marking = Job(self, self._take_again)
        self._watcher = QFileSystemWatcher(self)
        self._saved = QTimer(self, singleShot=True, interval=SAVED_MS)
        self._watcher.fileChanged.connect(lambda _: self._saved.start())
        self._saved.timeout.connect(self._mark_again)
        store.changed.connect(self._follow)

    def choose_files(self, folder: Path) -> None:
        names, _ = QFileDialog.getOpenFileNames(
            self._window, "Programs to check", str(folder), "Python (*.py *.ipynb)"
        )
        if names:
            self.open([*map(Path, names)])

    def open(self, paths: list[Path]) -> None:
        try:
            found = programs_in(paths)
        except InputError as error:
            self._store.complain(error)
            return
        what = found[0].name if len(found) == 1 else count(len(found), "program")
        answers, words = Answer.Yes | Answer.Cancel, {Answer.Yes: "Run and check"}
        if ask(self._window, f"Run {what}?", RISK, answers, words, Answer.Cancel) == Answer.Yes:
            self._store.begin(Task(f"Checking {what}", partial(mark_all, found), self._take))

    def clear(self) -> None:
        self._store.adjust(partial(with_recorded, run=None), programs=None)

    def _take(self, marked: list[Marked]) -> None:
        self._shown = None
        viewing = self._store.state.viewing.showing("code")
        self._store.set(programs=Programs(tuple(marked)), viewing=viewing)

    def _mark_again(self) -> None:
        if programs := self._store.state.programs:
            self._watch(path := programs.shown.path)  # saving may have put a new file in its place
            self._marking.start(partial(mark, path))

    def _take_again(self, new: Marked) -> None:
        if programs := self._store.state.programs:
            if (old := programs.shown).path == new.path and old.habits != new.habits:
                self._shown = None
            marked = (new if one.path == new.path else one for one in programs.marked)
            self._store.set(programs=replace(programs, marked=tuple(marked)))

    def _watch(self, path: Path | None) -> None:
        if watched := self._watcher.files():
            self._watcher.removePaths(watched)
        if path and path.exists():
            self._watcher.addPath(str(path))

    def _follow(self, _: State) -> None:
        state = self._store.state
        shown = state.programs.shown if state.programs else None
        if (path := shown.path if shown else None) != self._shown:
            self._shown, self._asked = path, None
            self._watch(path)
            self._job.cancel()
            if shown and shown.habits and suits(state.experiment, shown.habits):
                self._store.edit(partial(_beside, shown))
        state = self._store.state
        if shown and state.settled and not state.dragging:
            plans = (t.plan for t in (state.results.trace, *state.results.traces))
            plan = next((one for one in plans if not one.segment.recorded), None)
            if plan and (shown, plan) != self._asked:
                self._asked = shown, plan
                self._job.start(partial(compared, shown.source, shown.habits, plan))

    def _draw(self, comparison: Comparison) -> None:
        state = self._store.state
        if not (state.programs and self._asked and state.settled):
            self._asked = None  # to ask again, even if this edit leaves the plan the same
            return
        (shown, plan), path = self._asked, comparison.path
        programs = replace(state.programs, on_data=comparison.words, parts_at=comparison.parts_at)
        own = state.experiment.run.own
        run = Run(Method(lr=plan.segment.lr), shown.path.name, own=own, recorded=path)

        def change(experiment: Experiment) -> Experiment:
            if comparison.own_start:
                experiment = with_start(experiment, plan.landscape, np.array(path[0]))
            return with_recorded(experiment, run if path else None)

        try:
            self._store.adjust(change, programs=programs)
        except InputError as error:
            self._store.complain(error)


def _beside(shown: Marked, experiment: Experiment) -> Experiment:
    assert shown.habits
    return as_they_run_it(with_recorded(experiment, None), shown.habits)
