"""Opening lessons and walking through their steps."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QFileDialog, QMenu, QWidget

from gdviz.engine.saving import Document
from gdviz.gui.state.bookmark import Bookmark
from gdviz.gui.state.fields import StateFields, state_of
from gdviz.gui.state.preferences import Preferences
from gdviz.gui.state.state import Task
from gdviz.gui.state.store import Store
from gdviz.gui.widgets.controls import as_tip, literal
from gdviz.teaching.questions import Guess

if TYPE_CHECKING:
    from gdviz.teaching.lessons import Lesson

LESSON_SUFFIX = ".toml"


class Teaching:
    """`gdviz.teaching.lessons` needs msgspec, so it is imported only when a lesson is wanted."""

    def __init__(
        self,
        window: QWidget,
        store: Store,
        preferences: Preferences,
        may_leave: Callable[[], bool],
        group_of: Callable[[str | None], str | None],
    ) -> None:
        self._window, self._store, self._group_of = window, store, group_of
        self._preferences, self._may_leave = preferences, may_leave

    def fill_menu(self, menu: QMenu) -> None:
        from gdviz.teaching.lessons import built_in

        for path, lesson in built_in().items():
            action = menu.addAction(literal(lesson.title), partial(self.open, path))
            action.setToolTip(as_tip(lesson.about))
        menu.addAction("&Open a lesson file…", self._choose_file)
        for kind in ("lesson_", "author_"):
            menu.addSeparator()
            menu.addActions([a for a in self._window.actions() if a.objectName().startswith(kind)])

    def open(self, path: Path, at: int | None = None) -> None:
        """A lesson that is opened again, after an edit, stays at its step."""
        from gdviz.teaching.lessons import read_lesson

        def begin(lesson: "Lesson") -> None:
            mark = self._store.state.bookmark
            kept = mark.at if mark and mark.lesson.path == path else 0
            self._go_to(Bookmark(lesson, min(kept if at is None else at, len(lesson.steps) - 1)))

        self._store.begin(Task("Setting up the lesson", partial(read_lesson, path), begin))

    def turn(self, steps: int) -> None:
        """By 0, the step is set up afresh. Past the last step the lesson ends."""
        if mark := self._store.state.bookmark:
            if mark.at + steps == len(mark.lesson.steps):
                self.leave()
            elif mark.at + steps >= 0:
                self._go_to(Bookmark(mark.lesson, mark.at + steps))

    def answer(self, guess: Guess | None) -> None:
        if mark := self._store.state.bookmark:
            self._store.set(bookmark=mark.answered(guess))

    def try_it(self) -> None:
        if (mark := self._store.state.bookmark) and mark.step.tried:
            self._show(mark.step.tried, mark if mark.revealed else mark.answered(mark.guess))

    def reveal(self) -> None:
        """If the task has not been begun, it is done now: the observation speaks of its result."""
        if not (mark := (state := self._store.state).bookmark):
            return
        setup, turned = mark.step.setup, replace(mark, stage="try" if mark.revealed else "observe")
        untouched = (state.experiment, state.cursor) == (setup.experiment, setup.cursor)
        if mark.step.tried and turned.revealed and untouched:
            self._show(mark.step.tried, turned)
        else:
            self._store.set(bookmark=turned)

    def leave(self) -> None:
        self._store.set(bookmark=None, maximised=None, phase=None)

    def _go_to(self, mark: Bookmark) -> None:
        self._show(mark.step.setup, mark)

    def _show(self, document: Document, mark: Bookmark) -> None:
        if self._may_leave():
            large = self._group_of(mark.step.script.enlarge)
            step: StateFields = {"bookmark": mark, "maximised": large}
            step |= {"row": document.row, "phase": document.phase}
            self._store.open(document.experiment, **state_of(document) | step)

    def _choose_file(self) -> None:
        name, _ = QFileDialog.getOpenFileName(
            self._window, "Open a lesson", str(self._preferences.folder), "Lessons (*.toml)"
        )
        if name:
            self._preferences.remember(Path(name))
            self.open(Path(name))
