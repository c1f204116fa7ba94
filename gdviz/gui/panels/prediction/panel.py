"""A form for one new row, and the model's answer beside it."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QResizeEvent
from PySide6.QtWidgets import QWidget

from gdviz.common.errors import InputError
from gdviz.engine.experiment.viewing import END
from gdviz.gui.panels.prediction.answer import Prediction, predict
from gdviz.gui.panels.prediction.chances import Chances
from gdviz.gui.panels.prediction.form import RowForm
from gdviz.gui.panels.prediction.new_row import NewRow
from gdviz.gui.state.last_seen import LastSeen
from gdviz.gui.state.presenter import Presenter
from gdviz.gui.state.state import State
from gdviz.gui.state.store import Store
from gdviz.gui.widgets.controls import Line, button, described, label, set_tip, styled
from gdviz.gui.widgets.inputs import Field
from gdviz.gui.widgets.layouts import boxed, column, row
from gdviz.gui.widgets.wording import when

MAX_FIELDS = 100  # on show at once; the others are found by name
TYPICAL = "Each number's median in the training rows, and each category's commonest value."
FEW = 6  # inputs, which stand in one column with the answer close beside them
ANSWER_WIDTH, FEW_WIDTH = 17, 43  # line heights


class PredictionPanel(QWidget, Presenter):
    leisurely = True

    def __init__(self, store: Store) -> None:
        super().__init__()
        self.new_row: NewRow | None = None
        self._copied: int | None = None  # the row of the table that the form holds
        self.form, self.source = RowForm(), Line()
        self.form.edited.connect(self._changed)
        self.form.pasted.connect(self._paste)
        self.search = described(
            Field("Find a feature", 130), "Find a feature", "Type a part of its name."
        )
        self.search.textChanged.connect(self._build)
        self.typical = button("Use typical values", TYPICAL, self._reset, "link")
        self.from_row = button("Use the selected row", "", self._copy_row, "link")
        self.paste = button(
            "Paste a row",
            "Fill every field from a row of values that you have copied.",
            lambda: self._paste(QGuiApplication.clipboard().text()),
            "link",
        )
        self.title, self.answer, self.chances = Line(), label(wrap=True), Chances()
        self.answer.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.when, self.note = label(role="muted", wrap=True), label(wrap=True)
        self.to_end = button(
            "Use the end of the run",
            "Move the timeline to the end, where the model has learned the most.",
            lambda: store.set(cursor=END, playing=False, phase=None),
            "link",
        )
        parts = self.title, self.answer, self.chances, self.note, self.when, self.to_end
        self._beside = styled(boxed(column(*parts, None)), role="beside")
        self._beside.setContentsMargins(14, 0, 6, 0)
        ways = row(self.source, self.search, self.typical, self.from_row, self.paste, spacing=10)
        self.setLayout(row(column(ways, self.form, spacing=6), self._beside, spacing=10))
        self._last_form, self._last_answer = LastSeen(), LastSeen()
        self.watch(store)

    def present(self, state: State) -> None:
        trace = state.results.trace
        if not (design := trace.landscape.design):
            return
        if self._last_form.update(design, state.theme.zoom):
            earlier, self.new_row, self._copied = self.new_row, NewRow(design), None
            if earlier:
                self.new_row.take_over(earlier)
            self.search.setVisible(many := len(design.inputs) > MAX_FIELDS)
            if not many:
                self.search.clear()
            self._share_width()
            self._build()
        self._offer_row(state.row if state.row in range(design.table.rows) else None)
        if self._last_answer.update(state.results, state.result_cursor, state.theme):
            self._answer()

    def _share_width(self) -> None:
        line, few = self.fontMetrics().height(), self.new_row and len(self.new_row.names) <= FEW
        rest = self.width() - FEW_WIDTH * line if few else 0
        self._beside.setFixedWidth(max(rest, ANSWER_WIDTH * line))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._share_width()

    def _offer_row(self, selected: int | None) -> None:
        text = "Use the selected row" if selected is None else f"Use row {selected + 1:,}"
        tip = "Select a row of the data, or click its point. This then fills the fields from it."
        described(self.from_row, text, tip).setText(text)
        self.from_row.setEnabled(selected is not None)

    def _build(self) -> None:
        assert self.new_row
        wanted = self.search.text().strip().casefold()
        found = [at for at, name in enumerate(self.new_row.names) if wanted in name.casefold()]
        self.form.build(self.new_row, found[:MAX_FIELDS])
        self._answer()

    def _reset(self) -> None:
        assert self.new_row
        self.new_row.reset()
        self.form.show_values()
        self._changed()

    def _copy_row(self) -> None:
        selected = self.store.state.row
        assert self.new_row and selected is not None
        self.new_row.copy_row(selected)
        self.form.show_values()
        self._changed(selected)

    def _paste(self, text: str) -> None:
        assert self.new_row
        try:
            self.new_row.paste(text)
        except InputError as error:
            self._say(str(error), "error")
            return
        self.form.show_values()
        self._changed()

    def _changed(self, copied: int | None = None) -> None:
        self._copied = copied
        self._answer()

    def _answer(self) -> None:
        state, new_row = self.store.state, self.new_row
        trace, cursor = state.results.trace, state.result_cursor
        if not new_row or trace.landscape.design is not new_row.design:
            return
        design, threshold = new_row.design, float(state.results.experiment.value("threshold"))
        said, fault = Prediction("?"), next(iter(new_row.faults.values()), "")
        if not fault:
            theta = trace.path[trace.at(cursor)]
            try:
                said = predict(trace.landscape.data, theta, threshold, new_row.values)
            except InputError as error:
                fault = str(error)
        self.title.setText(title := f"Predicted {design.target.name}")
        set_tip(self.title, title)
        described(self.answer, title, said.text).setText(said.text)
        size = (28 if len(said.text) <= 14 else 18) * state.theme.zoom
        self.answer.setStyleSheet(f"font-size: {round(size)}px; font-weight: 600;")
        self.chances.show_chances(said.chances, design.classes or (), state.theme)
        moment = f"{when(trace, cursor)[1].capitalize()}."
        if len(state.results.traces) > 1:
            moment += f" Run: {state.results.experiment.run.title}."
        if design.classes and len(said.chances) == 2 and threshold != 0.5:
            moment += f" It says {design.classes[1]} at a probability of {threshold:.0%} or more."
        self.when.setText(moment)
        self.to_end.setVisible(cursor < trace.last and trace.status != "diverged")
        if trace.status == "diverged":
            fault = fault or "This run diverges, so do not trust its answer."
        self._say(fault or _caution(new_row), "error" if fault else "")
        self.source.setText(source := self._source(new_row))
        set_tip(self.source, source)

    def _say(self, text: str, role: str) -> None:
        styled(self.note, role=role).setText(text)
        self.note.setVisible(bool(text))

    def _source(self, new_row: NewRow) -> str:
        """Where the values come from."""
        target, shown, total = new_row.design.target, len(self.form.inputs), len(new_row.names)
        if self._copied is not None:
            actual = target.label(target.values[self._copied]) or "missing"
            text = f"Row {self._copied + 1:,}, whose actual {target.name} is {actual}."
        elif not new_row.given:
            text = "These are typical values. Type your own."
        else:
            text = "Your values" + (
                "." if len(new_row.given) == total else ". The others are typical ones."
            )
        return text if shown == total else f"{shown} of {total:,} shown. {text}"


def _caution(new_row: NewRow) -> str:
    if not (outside := new_row.outside()):
        return ""
    first, others = outside[0], len(outside) - 1
    more = f" So {'is 1 other value' if others == 1 else f'are {others:,} other values'}."
    return (
        f"Careful: “{new_row.names[first]}” is outside the training range, "
        f"{new_row.span(first)}.{more if others else ''}"
    )
