"""A field for each number or date, and a list for each category."""

import math
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QComboBox, QGridLayout, QLabel, QScrollArea, QWidget

from gdviz.common.errors import InputError
from gdviz.data.dates import Days
from gdviz.gui.panels.prediction.new_row import NewRow
from gdviz.gui.widgets.controls import described, label, styled
from gdviz.gui.widgets.inputs import Choice, Field
from gdviz.gui.widgets.layouts import boxed, column

Align = Qt.AlignmentFlag
MAX_NAME = 18  # line heights
GAP = 8


class _ValueField(Field):
    pasted = Signal(str)

    def __init__(self, row: NewRow, at: int) -> None:
        super().__init__()
        self._row, self._at = row, at

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """A pasted text that is no single value is taken for a whole row."""
        if event.matches(QKeySequence.StandardKey.Paste):
            text = QGuiApplication.clipboard().text()
            try:
                self._row.read(self._at, text)
            except InputError:
                self.pasted.emit(text)
                return
        super().keyPressEvent(event)


class RowForm(QScrollArea):
    """In as few columns as show every field, or else in as many as fit."""

    edited = Signal()
    pasted = Signal(str)

    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.setProperty("role", "form")
        self.setAccessibleName("Values to predict from")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.inputs: dict[int, Field | Choice] = {}
        self._labels: list[QLabel] = []
        self._grid = QGridLayout()

    def build(self, row: NewRow, wanted: list[int]) -> None:
        self._row, metrics = row, self.fontMetrics()
        self.inputs = {at: self._input(row, at) for at in wanted}
        self._labels = []
        for at, made in self.inputs.items():
            name = row.names[at]
            short = metrics.elidedText(
                name, Qt.TextElideMode.ElideMiddle, MAX_NAME * metrics.height()
            )
            self._labels.append(label(short))
            self._labels[-1].setToolTip(made.toolTip())
        self._grid = QGridLayout(fields := QWidget())
        self._grid.setHorizontalSpacing(GAP)
        self._grid.setVerticalSpacing(2)
        sheet = boxed(corner := column())
        corner.addWidget(fields, 0, Align.AlignTop | Align.AlignLeft)
        self._grid.setContentsMargins(0, 0, 0, 0)
        for name_label, made in zip(self._labels, self.inputs.values(), strict=True):
            self._grid.addWidget(name_label)
            self._grid.addWidget(made)
        if old := self.takeWidget():  # deleted at once, a field that is taking the focus crashes Qt
            old.setParent(self)
            old.deleteLater()
        self.setWidget(sheet)
        self.show_values()
        self._arrange()

    def _input(self, row: NewRow, at: int) -> Field | Choice:
        name, line = row.names[at], self.fontMetrics().height()
        made: Field | Choice
        if row.design.is_category(at):
            titles = [row.written(at, level) for level in row.levels(at)]
            made, tip = Choice({title: title for title in titles}), name
            made.chosen.connect(partial(self._give, at))
        else:
            made, tip = _ValueField(row, at), f"{name}\nThe training rows go {row.span(at)}."
            made.textEdited.connect(partial(self._give, at))
            made.pasted.connect(self.pasted)
        roomy = len(row.names) <= 16 or row.design.is_category(at)
        made.setFixedWidth(line * (10 if roomy or isinstance(row.design.inputs[at], Days) else 5))
        return described(made, f"Value of {name}", tip)

    def _give(self, at: int, text: str) -> None:
        self._row.give(at, text)
        self._mark()
        self.edited.emit()

    def show_values(self) -> None:
        for at, made in self.inputs.items():
            if isinstance(made, QComboBox):
                made.show_value(self._row.written(at, self._row.values[at]))
            else:
                made.setText(self._row.text(at))
                made.show_text(made.text())  # which Escape goes back to
                made.setCursorPosition(0)
        self._mark()

    def _mark(self) -> None:
        outside = set(self._row.outside())
        for at, made in self.inputs.items():
            styled(made, invalid=at in self._row.faults, unusual=at in outside)

    def _arrange(self) -> None:
        if not self.inputs:
            return
        inputs, room = list(self.inputs.values()), self.contentsRect()
        pairs = list(zip(self._labels, inputs, strict=True))
        widths = [(name.sizeHint().width(), made.maximumWidth()) for name, made in pairs]

        def width_with(down: int) -> int:
            columns = (
                zip(*widths[at : at + down], strict=True) for at in range(0, len(pairs), down)
            )
            return sum(max(names) + max(fields) + 3 * GAP for names, fields in columns)

        fitting = max(room.height() // (inputs[0].sizeHint().height() + 2), 1)
        depths = (math.ceil(len(pairs) / n) for n in range(math.ceil(len(pairs) / fitting), 0, -1))
        down = next((d for d in depths if width_with(d) <= room.width()), len(pairs))
        for at, (name, made) in enumerate(pairs):
            across, place = divmod(at, down)
            name.setIndent(GAP if across else 0)
            self._grid.addWidget(name, place, 2 * across)
            self._grid.addWidget(made, place, 2 * across + 1)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._arrange()
