"""The steps of a lesson that is being written. The main window stays in use beside it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSignalBlocker, QSize, Qt, QTimer
from PySide6.QtWidgets import QLineEdit, QListWidget, QScrollArea, QWidget

from gdviz.common.errors import InputError, listing
from gdviz.engine.saving import Document
from gdviz.gui.dialogs.asking import Answer, ask
from gdviz.gui.dialogs.base import Dialog
from gdviz.gui.dialogs.step_form import StepForm
from gdviz.gui.state.state import State
from gdviz.gui.state.store import Store
from gdviz.gui.widgets.controls import button, described, icon_button, label, styled
from gdviz.gui.widgets.layouts import boxed, column, row
from gdviz.teaching.lesson_draft import Draft
from gdviz.teaching.lesson_format import MAX_TITLE

PAUSE_MS = 500  # in typing, after which the lesson is saved


class LessonEditor(Dialog):
    """Every change is saved at once. `view` gives what the main window shows now."""

    def __init__(
        self,
        window: QWidget,
        store: Store,
        draft: Draft,
        view: Callable[[], tuple[Document, str | None]],
        show_step: Callable[[Path, int], None],
        ask_for_file: Callable[[str], Path | None],
    ) -> None:
        super().__init__(window, "Write a lesson")
        self.draft, self._view = draft, view
        self._show_step, self._ask_for_file = show_step, ask_for_file
        self._saved = False
        self._soon = QTimer(self, singleShot=True, interval=PAUSE_MS)
        self._soon.timeout.connect(self.save)
        self.title = described(QLineEdit(draft.title, maxLength=MAX_TITLE), "Lesson's title")
        self.title.textEdited.connect(self._retitle)
        self.steps = described(QListWidget(), "Steps")
        self.steps.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.steps.currentRowChanged.connect(self.select)
        self.form = StepForm(store.state.theme)
        self.form.edited.connect(self._reword)
        self.status = label(wrap=True)
        self._lay_out(store.state.theme.zoom)
        store.changed.connect(self._follow)
        self._soon.start()

    def _lay_out(self, zoom: float) -> None:
        tip = "Add the main window's data, runs, iteration and tabs after this step."
        self.add = button("Add this view as a step", tip, self.add_view, "primary")
        self.up = icon_button("up", "Move the step up", partial(self._move, -1))
        self.down = icon_button("down", "Move the step down", partial(self._move, 1))
        self.delete = button("Delete", "Delete this step.", self._delete)
        tip = "Bring back the step that was last deleted, or whose view was last replaced."
        self.bring_back = button("Bring back", tip, self._bring_back, "link")
        self.preview = button("Show step", "Close, and see it as the learner will.", self._preview)
        tip = "Let this step begin with what the main window shows now."
        self.set_view = button("Use this view as its start", tip, self._set_view)
        tip = "Do the task in the main window, then press this. “Try it for me” will go there."
        self.set_tried = button("Use this view as its result", tip, self._set_tried)
        self.set_tried.setCheckable(True)
        left = boxed(column(
            label("Lesson's title", "muted"), self.title, label("Steps", "muted"), self.steps,
            row(self.up, self.down, self.delete, None, self.bring_back, spacing=2), self.add,
        ))  # fmt: skip
        left.setFixedWidth(round(230 * zoom))
        scroll = QScrollArea(widgetResizable=True)
        scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        scroll.setWidget(boxed(column(self.form, None)))
        self._right = boxed(column(scroll, row(self.preview, None, self.set_view, self.set_tried)))
        self.save_as = button(
            "Save as…", "Save the lesson in another file, and go on writing there.", self._save_as
        )
        self.accept_button = button("Done", "Close. The lesson is saved as you write.", self.accept)
        foot = row(self.status, self.save_as, self.accept_button)
        foot.setStretch(0, 1)
        self.setLayout(column(row(left, self._right, spacing=16), foot, spacing=10))
        self.setContentsMargins(16, 16, 16, 16)
        self.resize(
            QSize(round(840 * zoom), round(620 * zoom)).boundedTo(self.screen().availableSize())
        )

    def _follow(self, state: State) -> None:
        self.form.apply_theme(state.theme)

    @property
    def _at(self) -> int:
        return self.steps.currentRow()

    def select(self, at: int) -> None:
        steps = self.draft.steps
        at = min(at, len(steps) - 1)
        with QSignalBlocker(self.steps):
            while self.steps.count() > len(steps):
                self.steps.takeItem(0)
            self.steps.addItems([""] * (len(steps) - self.steps.count()))
            self.steps.setCurrentRow(at)
        self._name_steps()
        self._right.setEnabled(bool(steps))
        self.up.setEnabled(at > 0)
        self.down.setEnabled(at < len(steps) - 1)
        self.delete.setEnabled(len(steps) > 1)
        self.bring_back.setEnabled(bool(self.draft.removed))
        if steps:
            self.form.show_script(steps[at].script)
            self.set_tried.setChecked(steps[at].tried is not None)

    def _name_steps(self) -> None:
        for at, step in enumerate(self.draft.steps):
            self.steps.item(at).setText(f"{at + 1}. {step.script.title}")

    def add_view(self) -> None:
        at = self._at + 1
        if self._change(lambda: self.draft.add(at, *self._view()), at):
            self.activateWindow()
            self.form.title.setFocus()
            self.form.title.selectAll()

    def _change(self, change: Callable[[], object], then_select: int) -> bool:
        try:
            change()
        except InputError as error:
            self._say(error.message, "error")
            return False
        self.select(then_select)
        self.save()
        return True

    def _move(self, by: int) -> None:
        self._change(partial(self.draft.move, self._at, self._at + by), self._at + by)

    def _delete(self) -> None:
        self._change(partial(self.draft.delete, self._at), self._at)

    def _bring_back(self) -> None:
        self._change(self.draft.bring_back, self.draft.removed[-1][0])

    def _set_view(self) -> None:
        self._change(partial(self.draft.set_view, self._at, *self._view()), self._at)

    def _set_tried(self) -> None:
        view = self._view()[0] if self.set_tried.isChecked() else None
        self._change(partial(self.draft.set_tried, self._at, view), self._at)

    def _retitle(self, title: str) -> None:
        self.draft.title, self._saved = title.strip(), False
        self._soon.start()

    def _reword(self) -> None:
        self.draft.reword(self._at, **self.form.wording())
        self._name_steps()
        self._saved = False
        self._soon.start()

    def _preview(self) -> None:
        if self.save():
            self._show_step(self.draft.path, self._at)
            self.accept()  # on a laptop it would cover the step

    def _save_as(self) -> None:
        if path := self._ask_for_file(f"{self.draft.path.stem} (copy)"):
            self.draft.move_to(path)
            self.save()

    def save(self) -> bool:
        self._soon.stop()
        try:
            self.draft.save()
        except InputError as error:
            self._saved = False
            self._say(f"Not saved. {error.message}", "error")
            return False
        self._saved, name, beside = True, self.draft.path.name, self.draft.beside
        large = f" The data is large, so keep {listing(beside)} with it."
        self._say(f"Saved in {name}.{large if beside else ' It holds its data too.'}", "muted")
        return True

    def _say(self, text: str, role: str) -> None:
        styled(self.status, role=role).setText(text)

    def done(self, result: int) -> None:
        if self._saved or self.save() or self._may_discard():
            self._soon.stop()
            super().done(result)

    def _may_discard(self) -> bool:
        question = "Close the lesson without your latest changes?"
        answers, words = Answer.Discard | Answer.Cancel, {Answer.Discard: "Discard"}
        return ask(self, question, self.status.text(), answers, words) == Answer.Discard
