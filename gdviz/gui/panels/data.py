"""The data, and what to learn from it."""

from typing import Any

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

from gdviz.common.numbers import count, parse_number, typed
from gdviz.data.edits import add_row, delete_row, type_cell
from gdviz.data.problem import MODELS, MOST_DEGREE
from gdviz.data.scaling import SCALINGS
from gdviz.data.table import Table
from gdviz.engine.editing import with_choices, with_source, with_table
from gdviz.engine.wording import column_line, data_notes
from gdviz.gui.presenter import Presenter
from gdviz.gui.state import State
from gdviz.gui.store import Store
from gdviz.gui.widgets.controls import Line, button, column, label, row, set_tip, tick_box
from gdviz.gui.widgets.feature_picker import FeaturePicker
from gdviz.gui.widgets.form import Card, Form
from gdviz.gui.widgets.grid import Cells, Grid
from gdviz.gui.widgets.inputs import Choice, Counter, Field
from gdviz.gui.widgets.notes import Notes
from gdviz.maths.functions import function_for

MOST_CLASSES = 100


class DataPanel(Card, Presenter):
    def __init__(self, store: Store, open_file: QAction, examples: QMenu) -> None:
        super().__init__()
        self._summary, self._notes, self._more = Line(), Notes(store), False
        self._title = Line("title")
        self.grid = Grid("Data", 76)
        self.grid.picked.connect(lambda picked, _: store.set(row=picked))
        self.grid.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.grid.customContextMenuRequested.connect(self._row_menu)
        choose = button("Examples", "Datasets, made-up data and test functions.")
        choose.setMenu(examples)
        opener = button(
            "Open",
            "Open your own data. You can also drop a file here, or paste cells.",
            open_file.trigger,
        )
        self._form = self._build_form(store)
        self.setLayout(
            column(
                row(self._title, choose, opener),
                row(self._summary, self._notes),
                self.grid,
                self._form,
            )
        )
        self.watch(store)

    def _build_form(self, store: Store) -> Form:
        self.choices = {name: Choice() for name in ("target", "positive", "negative")}
        self.choices |= {
            "model": Choice(MODELS),
            "scale": Choice({k: s.title for k, s in SCALINGS.items()}),
        }
        for name, choice in self.choices.items():
            choice.chosen.connect(lambda value, name=name: self._choose(name, value))
        self.features = FeaturePicker(store)
        self.degree = Counter(1, MOST_DEGREE)
        self.degree.counted.connect(lambda degree: self._choose("degree", degree))
        self._bias = tick_box(
            "Learn a bias b",
            "Without it, the model passes through the origin.",
            lambda on: self._choose("bias", on),
        )
        self.validation, self.formula = Field("none"), Field()
        self.validation.entered.connect(
            lambda text: store.edit(lambda e: e.with_problem(validation=_share(text)), "validation")
        )
        self.formula.entered.connect(
            lambda text: store.edit(lambda e: with_source(e, text), "formula")
        )
        self._toggle = button(
            "More", "Show or hide the bias and the validation split.", self._toggle_more, "link"
        )

        form = Form(68)
        form.add(
            "formula",
            "J(x, y)",
            "Use x, y, + − * / ^, pi, e, sin, cos, exp, log, sqrt, abs …",
            self.formula,
        )
        form.add("target", "Target", "The column to predict, y.", self.choices["target"])
        form.add(
            "positive",
            "Classes",
            "The class that counts as 1, against the one that counts as 0.",
            self.choices["positive"],
            label("vs", "muted"),
            self.choices["negative"],
        )
        form.add("features", "Features", "The columns to predict it from, x.", self.features)
        form.add(
            "model",
            "Model",
            "Linear predicts a number. Logistic predicts the probability of a class.",
            self.choices["model"],
        )
        form.add(
            "scale",
            "Scaling",
            "Features of like size make a round bowl, which is quick to descend.",
            self.choices["scale"],
        )
        form.add(
            "degree",
            "Degree",
            "Above 1, products such as x² join the features, so the fit can bend.",
            self.degree,
            self._toggle,
        )
        form.add("bias", "", "", self._bias)
        form.add(
            "validation",
            "Validation",
            "The share of rows to hold out, such as 20%. They reveal overfitting.",
            self.validation,
        )
        return form

    def _choose(self, name: str, value: Any) -> None:
        choices = {name: value}
        problem = self.store.state.experiment.problem
        if name == "negative":
            choices["positive"] = self.choices["positive"].value
        elif name == "positive" and value == problem.negative:
            choices["negative"] = problem.positive
        self.store.edit(
            lambda e: with_choices(e, **choices), "positive" if name == "negative" else name
        )

    def _toggle_more(self) -> None:
        self._more = not self._more
        self.present(self.store.state)

    def present(self, state: State) -> None:
        experiment, design = state.experiment, state.scene.trace.landscape.design
        table, problem = experiment.table, experiment.problem
        if self.changed("form", experiment.source, problem, state.message, self._more, design):
            self._form.show_message(state.message)
            more = bool(table) and (self._more or not problem.bias or problem.validation > 0)
            self._toggle.setText("Less" if self._more else "More")
            classes = bool(
                table and design and design.classes and design.target.name == problem.target
            )
            data = dict.fromkeys(("target", "features", "model", "scale", "degree"), bool(table))
            self._form.reveal(
                formula=not table, positive=classes, bias=more, validation=more, **data
            )
            self.grid.setVisible(bool(table))
            self._notes.show_notes(data_notes(experiment))
            if table:
                self._present_table(state, table, classes)
            else:
                function = function_for(str(experiment.source))
                self._title.setText(
                    function.title if function.title != function.formula else "Your formula"
                )
                self._summary.setText("Edit the formula to make it your own")
                self.formula.show_text(function.formula)
        self.grid.follow_row(state.row if table and (state.row or 0) < table.rows else None)

    def _present_table(self, state: State, table: Table, classes: bool) -> None:
        problem, design = state.experiment.problem, state.scene.trace.landscape.design
        skipped = int(design.skipped.sum()) if design and design.table is table else None
        self._title.setText(table.name + " (edited)" * table.edited)
        set_tip(self._title, self._title.text())
        skips = (
            "" if skipped is None else f" · {format(skipped, ',') if skipped else 'none'} skipped"
        )
        self._summary.setText(count(table.rows, "row") + skips)
        if self.changed("cells", table):
            self.grid.show_cells(self._cells(table))
            self.choices["target"].offer(
                {c.name: c.name for c in table.columns if c.kind != "date"}
            )
        for name in ("target", "model", "scale"):
            self.choices[name].show_value(getattr(problem, name))
        if classes and design and design.classes:
            target = design.target
            labels = {name: name for name in map(target.label, target.distinct[:MOST_CLASSES])}
            positive = design.classes[1]
            others = {name: name for name in labels if name != positive}
            self.choices["positive"].offer(labels | {positive: positive})
            self.choices["positive"].show_value(positive)
            self.choices["negative"].offer(
                {None: "the rest", **others} if len(others) > 1 else {None: design.classes[0]}
            )
            self.choices["negative"].show_value(
                design.classes[0] if problem.negative and len(others) > 1 else None
            )
        self.features.present(state.experiment)
        self.degree.show_value(problem.degree)
        self._bias.setChecked(problem.bias)
        self.validation.show_text(
            f"{typed(100 * problem.validation)}%" if problem.validation else ""
        )

    def _cells(self, table: Table) -> Cells:
        columns = table.columns

        def cell(at: int, j: int) -> float | str:
            value = columns[j].values[at]
            return (
                value if columns[j].kind == "number" and value == value else columns[j].label(value)
            )

        def edit(at: int, j: int, text: str) -> None:
            self.store.edit(
                lambda e: with_table(e, lambda now: type_cell(now, at, now.columns[j], text))
            )

        return Cells(
            list(table.names),
            table.rows,
            cell,
            lambda at: f"{at + 1:,}",
            lambda j: column_line(columns[j]),
            edit,
            7,
            False,
        )

    def _row_menu(self, place: QPoint) -> None:
        if (at := self.grid.rowAt(place.y())) < 0:
            return
        menu, edit = QMenu(self), self.store.edit
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        end = self.grid.model().rowCount()
        menu.addAction(
            "Add a row like this",
            lambda: edit(lambda e: with_table(e, lambda t: add_row(t, at, {})), row=end),
        )
        menu.addAction(
            "Delete this row",
            lambda: edit(lambda e: with_table(e, lambda t: delete_row(t, at)), row=None),
        )
        menu.popup(self.grid.viewport().mapToGlobal(place))


def _share(text: str) -> float:
    """20%, 20 and 0.2 are all a fifth."""
    number = parse_number(text.rstrip("% ") or "0")
    return number / 100 if text.endswith("%") or number >= 1 else number
