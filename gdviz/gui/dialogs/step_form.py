"""The words and the question of one step of a lesson."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import (
    QButtonGroup,
    QGridLayout,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QPushButton,
    QRadioButton,
    QWidget,
)

from gdviz.common.errors import InputError
from gdviz.common.numbers import parse_number, typed
from gdviz.gui.state.state import Message
from gdviz.gui.theme import Theme, icon
from gdviz.gui.widgets.controls import described, label, with_menu
from gdviz.gui.widgets.form import Form
from gdviz.gui.widgets.inputs import Choice, Counter
from gdviz.gui.widgets.layouts import boxed, column, row
from gdviz.gui.widgets.prose import Prose
from gdviz.teaching.lesson_draft import TEXTS
from gdviz.teaching.lesson_format import MAX_CHOICE, MAX_CLICK, MAX_TITLE, MAX_WORDS, Script
from gdviz.teaching.lessons import CONTROLS
from gdviz.teaching.questions import MAX_CHOICES, SECRETS

HINTS = {
    "text": "What the learner sees here. A formula goes between dollar signs: $w - alpha * dw$",
    "predict": "Your question. While it is open, the run's future is hidden.",
    "task": "What to do after answering, such as: Set α to 2.1 and press Play.",
    "observe": "What happened, and why. It is shown last.",
}
KINDS = {"": "In words, aloud", "number": "A number", "choice": "A choice", "click": "A click"}


class MultiChoice(QPushButton):
    """Picks any of some values from a menu, and lists them."""

    picked = Signal()

    def __init__(self, titles: Mapping[Any, str], none: str) -> None:
        super().__init__(autoDefault=False)
        self.setStyleSheet("text-align: left; padding-left: 6px")
        self.setIcon(icon("down"))
        self.setMinimumWidth(1)
        self._none, menu = none, QMenu(self)
        self.options = {value: menu.addAction(title) for value, title in titles.items()}
        for action in self.options.values():
            action.setCheckable(True)
        menu.triggered.connect(lambda: self.show_values(self.values))
        menu.triggered.connect(self.picked)
        with_menu(self, menu)

    @property
    def values(self) -> list[Any]:
        return [value for value, action in self.options.items() if action.isChecked()]

    def show_values(self, values: list[Any]) -> None:
        for value, action in self.options.items():
            action.setChecked(value in values)
        self.setText(", ".join(self.options[one].text() for one in self.values) or self._none)


class StepForm(Form):
    edited = Signal()

    def __init__(self, theme: Theme) -> None:
        super().__init__(84)
        self._theme = theme
        self.title = self._line("", MAX_TITLE)
        self.add("title", "Step's title", "A few words, shown above the pictures.", self.title)
        self.texts = {name: QPlainTextEdit(placeholderText=HINTS[name]) for name in TEXTS}
        self.previews = {name: Prose() for name in TEXTS}
        for name in ("text", "predict"):
            self._add_text(name)
        self._add_answers()
        self.secrets = MultiChoice(SECRETS, "Only the run's future")
        self.add("hide", "Hide", "What stays hidden until the learner answers.", self.secrets)
        for name in ("task", "observe"):
            self._add_text(name)
        named = {name: one.label for name, one in CONTROLS.items() if name != "lr"}
        self.controls = MultiChoice(named, "α, and what the task changes")
        self.add("controls", "Controls", "What stays on screen while presenting.", self.controls)
        for choice in self.secrets, self.controls:
            choice.picked.connect(self.edited)
        self.edited.connect(self._arrange)

    def _line(self, hint: str, most: int = 40) -> QLineEdit:
        line = QLineEdit(placeholderText=hint, maxLength=most)
        line.textEdited.connect(self.edited)
        return line

    def _add_text(self, name: str) -> None:
        box = described(self.texts[name], TEXTS[name], HINTS[name])
        box.setProperty("role", "field")
        box.setTabChangesFocus(True)
        box.setFixedHeight(round(58 * self._theme.zoom))
        box.textChanged.connect(self.edited)
        both = boxed(column(box, self.previews[name], spacing=2))
        both.setAccessibleName(f"{TEXTS[name]}, as it will look")
        self.add(name, TEXTS[name], HINTS[name], both)

    def _add_answers(self) -> None:
        self.kind = Choice(KINDS)
        self.kind.chosen.connect(self.edited)
        self.add("kind", "Answer", "How the learner answers the question.", self.kind)
        self.number, self.within = self._line("The true number"), self._line("1% of it")
        described(self.within, "Tolerance", "An answer this near to the true number is right.")
        self.add("number", "Right answer", "The true number.", self.number, label("±"), self.within)
        self.choices = [self._line(f"Choice {at + 1}", MAX_CHOICE) for at in range(MAX_CHOICES)]
        self.rights, grid = QButtonGroup(self), QGridLayout(choices := QWidget())
        grid.setContentsMargins(0, 0, 0, 0)
        for at, line in enumerate(self.choices):
            right = described(QRadioButton(), f"Choice {at + 1} is right")
            self.rights.addButton(right, at)
            grid.addLayout(row(right, described(line, f"Choice {at + 1}")), *divmod(at, 2))
        self.rights.idClicked.connect(self.edited)
        self.add("choice", "Choices", "Mark the right one, or none to ask for opinions.", choices)
        self.iteration = Counter(1, MAX_CLICK)
        self.iteration.counted.connect(self.edited)
        tip = "The learner clicks where the run will be at this iteration. gdviz checks it."
        self.add("click", "Iteration", tip, self.iteration, label("is to be found on the contour"))

    def show_script(self, script: Script) -> None:
        answer = script.answer
        with QSignalBlocker(self):
            self.title.setText(script.title)
            for name, box in self.texts.items():
                box.setPlainText(getattr(script, name))
            given = {"click": script.click, "choice": script.choices, "number": answer is not None}
            self.kind.show_value(next((kind for kind, value in given.items() if value), ""))
            self.number.setText(typed(answer) if isinstance(answer, float) else "")
            self.within.setText("" if script.within is None else typed(script.within))
            self.rights.setExclusive(False)  # or the last mark could not be taken off
            for at, line in enumerate(self.choices):
                line.setText("".join(script.choices[at : at + 1]))
                self.rights.button(at).setChecked(line.text() == answer)
            self.rights.setExclusive(True)
            self.iteration.show_value(script.click or 1)
            self.secrets.show_values(script.hide)
            self.controls.show_values(script.controls)
        self._arrange()

    def wording(self) -> dict[str, Any]:
        """A number that cannot be read is left out, and its row says why."""
        kind, at = self.kind.value, self.rights.checkedId()
        keys: dict[str, Any] = {name: box.toPlainText() for name, box in self.texts.items()}
        keys |= {"title": self.title.text().strip() or "Untitled", "controls": self.controls.values}
        keys |= {"choices": [], "answer": None, "within": None, "click": None}
        keys["hide"] = self.secrets.values
        self.show_message(None)
        if kind == "choice":
            texts = [line.text().strip() for line in self.choices]
            keys |= {"choices": [*filter(None, texts)], "answer": (at >= 0 and texts[at]) or None}
        elif kind == "click":
            keys["click"] = self.iteration.value()
        elif kind == "number":
            try:
                for key, line in ("answer", self.number), ("within", self.within):
                    keys[key] = parse_number(line.text()) if line.text().strip() else None
            except InputError as error:
                self.show_message(Message("", error.message, field="number"))
        return keys

    def apply_theme(self, theme: Theme) -> None:
        if theme is not self._theme:
            self._theme = theme
            self._arrange()

    def _arrange(self) -> None:
        self.reveal(**{kind: kind == self.kind.value for kind in KINDS if kind})
        for name, box in self.texts.items():
            self.previews[name].show_words(text := box.toPlainText()[:MAX_WORDS], self._theme)
            self.previews[name].setVisible(text.count("$") > 1)
