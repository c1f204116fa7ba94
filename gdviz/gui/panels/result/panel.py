"""The model's weights, predictions and quality: at the end of the run, or at the cursor."""

from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from gdviz.common.arrays import Floats
from gdviz.common.number_style import printed
from gdviz.common.numbers import count
from gdviz.data.design import Design
from gdviz.engine.analysis.metrics import metrics
from gdviz.engine.analysis.wording import metrics_line, optimum_line
from gdviz.engine.problems.data_landscape import DataLandscape
from gdviz.engine.runs.trace import Trace
from gdviz.gui.background.jobs import Job
from gdviz.gui.panels.result.tables import (
    confusion_cells,
    is_shifted,
    layer_cells,
    prediction_cells,
    weight_cells,
)
from gdviz.gui.state.last_seen import LastSeen
from gdviz.gui.state.presenter import Presenter
from gdviz.gui.state.state import State
from gdviz.gui.state.store import Store
from gdviz.gui.widgets.controls import Line, button, label, set_tip, styled, tick_box
from gdviz.gui.widgets.grid import Grid
from gdviz.gui.widgets.layouts import boxed, column, row
from gdviz.gui.widgets.wording import when

QUICK = 2e6
MAX_LISTED = 20_000  # of a network's parameters
SHIFTED = "The run adds the same number to every class's score. That changes no prediction."
CONFUSION = "Rows: actual. Columns: predicted."
MEASURES = {
    "r2": "R² is 1 for a perfect fit, and 0 for always predicting the mean.",
    "rmse": "RMSE is the size of a typical error, in the target's units.",
    "accuracy": "Accuracy is the share of rows whose predicted class is right.",
    "precision": "Precision: of the rows predicted as {positive}, the share that really are.",
    "recall": "Recall: of the rows that really are {positive}, the share that the model finds.",
}


class ResultPanel(QWidget, Presenter):
    leisurely = True

    def __init__(self, store: Store) -> None:
        super().__init__()
        self.weights = Grid("Weights", 70)
        self.rows = Grid("Predictions", 70)
        self.rows.picked.connect(self._pick)
        self.confusion = Grid("Confusion matrix", 44)
        for grid in (self.weights, self.confusion):
            grid.max_name_width = 16
            grid.verticalHeader().setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self._counted: tuple[tuple[str, ...], list[list[int]]] | None = None  # classes and counts
        self.when, self.quality = label(role="muted", wrap=True), label(wrap=True)
        self.shift = label(SHIFTED, "muted", wrap=True)
        self._caption = Line()
        self.predict = button(
            "Predict a new row",
            "Type your own values, and see the model's answer.",
            lambda: store.show_page("predict"),
            "link",
        )
        self.each_row = tick_box(
            "Show each row",
            "Each row's predicted probabilities, in place of the confusion matrix.",
            lambda _: self._show_table(),
        )
        self.each_weight = tick_box(
            "Show each weight",
            "Every weight and bias, in place of the layers.",
            lambda _: self.present(store.state),
        )
        under = row(self.when, self.each_weight)
        under.setStretch(0, 1)
        left = column(self.weights, self.shift, under, spacing=2)
        foot = row(self._caption, self.each_row, self.predict, spacing=12)
        self._model = boxed(column(self.quality, self.confusion, self.rows, foot, spacing=2))
        styled(self._model, role="beside").setContentsMargins(12, 0, 6, 0)
        self._model.setMinimumWidth(1)
        self._halves = row(boxed(left), self._model, spacing=12)
        self._halves.setStretch(0, 3)
        self.setLayout(self._halves)
        self._job = Job(self, lambda made: self._show_quality(*made))
        self._last_result = LastSeen()
        self._last_landscape = LastSeen()
        self.watch(store)

    def present(self, state: State) -> None:
        trace, cursor = state.results.trace, state.result_cursor
        landscape, t = trace.landscape, trace.at(cursor)
        header, in_full = when(trace, cursor)
        listable = len(landscape.names) <= MAX_LISTED
        self.each_weight.setVisible(bool(landscape.hidden) and listable)
        by_layer = bool(landscape.hidden) and not (listable and self.each_weight.isChecked())
        shown = trace.solution, in_full, _threshold(state), by_layer
        if self._last_result.update(trace.plan, t, shown):
            self.shift.setVisible(landscape.outputs > 1 and is_shifted(trace, t))
            same = not self._last_landscape.update(landscape, by_layer)
            cells = layer_cells(trace, t) if by_layer else weight_cells(trace, t, header)
            self.weights.show_cells(cells, same_columns=same)
            self.when.setText(_totals(trace, t, in_full) if by_layer else _footnote(trace, in_full))
            self._model.setVisible(landscape.design is not None)
            if landscape.design:
                self._present_model(state, landscape.data, trace.path[t])
        self.rows.follow_row(landscape.design.example_at(state.row) if landscape.design else None)

    def _present_model(self, state: State, landscape: DataLandscape, theta: Floats) -> None:
        self.rows.show_cells(prediction_cells(landscape, theta))
        threshold = _threshold(state)
        if landscape.objective.work < QUICK:
            self._job.cancel()
            self._show_quality(landscape.design, metrics(landscape, theta, threshold))
        else:
            trace = state.results.trace
            growing = trace.status is None and state.result_cursor > trace.last
            self._job.start(
                lambda: (landscape.design, metrics(landscape, theta, threshold)),
                patient=state.playing or state.dragging or growing,
            )

    def _show_quality(self, design: Design, measured: dict[str, Any]) -> None:
        line = metrics_line(measured).replace("; validation", "\nValidation")
        self.quality.setText(line[:1].upper() + line[1:])
        meanings = "\n".join(text for name, text in MEASURES.items() if name in measured)
        set_tip(self.quality, meanings.format(positive=(design.classes or "01")[1]))
        counts = measured.get("confusion")
        self._counted = (design.classes, counts) if design.classes and counts else None
        self._show_table()

    def _show_table(self) -> None:
        """The confusion matrix and the rows take turns, so that each has room for its names."""
        matrix = self._counted is not None and not self.each_row.isChecked()
        self._halves.setStretch(1, 3 if self._counted else 2)
        self.each_row.setVisible(self._counted is not None)
        self.confusion.setVisible(matrix)
        self.rows.setVisible(not matrix)
        self._caption.setText(CONFUSION if matrix else "The training rows.")
        set_tip(self._caption, self._caption.text())
        if self._counted:
            classes, counts = self._counted
            widest = max(map(self.fontMetrics().horizontalAdvance, classes)) + 18
            named = (len(classes) + 1) * widest < self.width() / 2 - 40
            self.confusion.show_cells(confusion_cells(classes, counts, named=named))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show_table()

    def _pick(self, example: int, _: int) -> None:
        if design := self.store.state.results.trace.landscape.design:
            self.store.set(row=int(design.training.rows[example]))


def _footnote(trace: Trace, moment: str) -> str:
    units = ", in the file's units" if trace.landscape.design else ""
    return f"{moment.capitalize()}{units}. {optimum_line(trace)}".strip()


def _totals(trace: Trace, t: int, moment: str) -> str:
    size = len(trace.landscape.names)
    rest = " File > Export saves them all." if size > MAX_LISTED else ""
    cost = f"cost J = {printed(trace.cost(t))}"
    return f"{moment.capitalize()}: {cost}, with {count(size, 'parameter')}.{rest}"


def _threshold(state: State) -> float:
    return float(state.results.experiment.value("threshold"))
