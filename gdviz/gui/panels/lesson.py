"""The bar above the plots that shows a lesson's step."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QSpacerItem, QWidget

from gdviz.gui.controllers.teaching import Teaching
from gdviz.gui.state.bookmark import Bookmark
from gdviz.gui.state.last_seen import LastSeen
from gdviz.gui.state.presenter import Presenter
from gdviz.gui.state.state import State
from gdviz.gui.state.store import Store
from gdviz.gui.widgets.answer_row import AnswerRow
from gdviz.gui.widgets.controls import Line, button, icon_button, label, styled
from gdviz.gui.widgets.layouts import Card, column, row
from gdviz.gui.widgets.prose import Prose
from gdviz.teaching.questions import compared, in_words

CAPTIONS = {
    "text": "Set-up", "predict": "Predict", "asking": "Answer", "answer": "Answer", "task": "Try",
    "observe": "Observe",
}  # fmt: skip


class LessonBar(Card, Presenter):
    """It shows about three lines at each stage, to leave room for the plots."""

    def __init__(self, store: Store, teaching: Teaching) -> None:
        super().__init__()
        self.setObjectName("lesson")
        self.setContentsMargins(11, 5, 6, 5)
        styled(self, tone="lesson")
        self.title = Line("title")
        self.again = button("Reset", "Start this step again.", lambda: teaching.turn(0), "link")
        self.try_it = button("Try it for me", "Do as the step says.", teaching.try_it)
        self.reveal = button("Observe", "Show or hide the answer (Ctrl+R).", teaching.reveal)
        self.reveal.setCheckable(True)
        self.back = button("Back", "The step before (Page Up).", lambda: teaching.turn(-1))
        self.next = button("Next", "The next step (Page Down).", lambda: teaching.turn(1))
        self.leave = icon_button("close", "Leave the lesson", teaching.leave)
        buttons = self.again, self.try_it, self.reveal, self.back, self.next, self.leave

        self.asking = AnswerRow(teaching.answer)
        self.words = {name: Prose() for name in CAPTIONS if name != "asking"}
        styled(self.words["answer"], role="title")
        self._parts: dict[str, QWidget] = {**self.words, "asking": self.asking}
        self._captions = {name: label(caption, "muted") for name, caption in CAPTIONS.items()}
        self._grid = grid = QGridLayout()
        grid.setHorizontalSpacing(10)
        grid.setVerticalSpacing(1)
        grid.setColumnStretch(1, 1)
        grid.setRowStretch(len(CAPTIONS), 1)
        for at, (name, caption) in enumerate(self._captions.items()):
            level = Qt.AlignmentFlag.AlignVCenter if name == "asking" else Qt.AlignmentFlag.AlignTop
            grid.addWidget(caption, at, 0, level)
            grid.addWidget(self._parts[name], at, 1)
        lines, self._strut = row(spacing=0), QSpacerItem(0, 0)  # so that the plots hold still
        lines.addLayout(grid, 1)
        lines.addItem(self._strut)
        self.setLayout(column(row(self.title, *buttons), lines, spacing=2))
        self._last_step, self._last_question = LastSeen(), LastSeen()
        self.watch(store)

    def present(self, state: State) -> None:
        mark = state.bookmark
        if not (mark and self._last_step.update(mark, state.theme)):
            return
        step, steps, lines = mark.step, len(mark.lesson.steps), _lines(mark)
        self.title.setText(f"{mark.lesson.title} · {mark.at + 1} of {steps} · {step.script.title}")
        if self._last_question.update(step, mark.stage) and step.question:
            self.asking.ask(step.question)
        for name, words in self.words.items():
            words.show_words(lines.get(name, ""), state.theme)
        for name, part in self._parts.items():
            for widget in (part, self._captions[name]):
                widget.setVisible(mark.awaits_answer if name == "asking" else bool(lines.get(name)))
        widest = max(caption.sizeHint().width() for caption in self._captions.values())
        self._grid.setColumnMinimumWidth(0, widest)
        height, fixed = 3 * self.fontMetrics().height() + 12, QSizePolicy.Policy.Fixed
        self._strut.changeSize(0, height, fixed, QSizePolicy.Policy.Minimum)
        self._grid.invalidate()
        self.try_it.setEnabled(step.tried is not None)
        self.reveal.setEnabled(step.asks or bool(step.script.observe))
        self.reveal.setChecked(mark.revealed)
        self.back.setEnabled(mark.at > 0)
        self.next.setText("Next" if mark.at + 1 < steps else "Finish")
        self.next.setAccessibleName(self.next.text())


def _lines(mark: Bookmark) -> dict[str, str]:
    script, question = mark.step.script, mark.step.question
    if mark.awaits_answer:
        return {"text": script.text, "predict": script.predict}
    if mark.revealed:
        answer = compared(question, mark.guess) if question else ""
        return {
            "predict": "" if answer else script.predict,
            "answer": answer,
            "observe": script.observe,
        }
    said = "" if mark.guess is None else f"You said {in_words(mark.guess)}."
    lead = {"answer": said} if said else {"text": script.text}
    return lead | {"predict": script.predict, "task": script.task}
