"""Ticks the features among any number of columns."""

from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, Qt, Signal
from PySide6.QtGui import QShortcut
from PySide6.QtWidgets import QLineEdit, QListView

from gdviz.common.errors import listing
from gdviz.data.table import Column
from gdviz.engine.analysis.wording import column_line
from gdviz.engine.experiment.editing import with_choices
from gdviz.engine.experiment.experiment import Experiment
from gdviz.gui.state.store import Store
from gdviz.gui.widgets.controls import as_tip, button, described, literal, pop_up, tick_box, unhover
from gdviz.gui.widgets.grid import Index
from gdviz.gui.widgets.inputs import Choice
from gdviz.gui.widgets.layouts import boxed, column, row


class _Columns(QAbstractListModel):
    toggled = Signal(QModelIndex)
    columns: tuple[Column, ...] = ()
    ticked: frozenset[str] = frozenset()

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.columns)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsUserCheckable

    def setData(self, index: Index, value: Any, role: int = 0) -> bool:
        self.toggled.emit(index)
        return True

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        shown = self.columns[index.row()]
        if role == Qt.ItemDataRole.CheckStateRole:
            return Qt.CheckState.Checked if shown.name in self.ticked else Qt.CheckState.Unchecked
        if role == Qt.ItemDataRole.ToolTipRole:
            return as_tip(column_line(shown))
        return shown.name if role == Qt.ItemDataRole.DisplayRole else None


class FeaturePicker(Choice):
    """Each tick takes effect at once. With none ticked, the last features stay until one is."""

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self._model = _Columns(self)
        self.list = described(QListView(uniformItemSizes=True), "Features")
        self.list.setModel(self._model)
        self.list.setFixedSize(290, 220)
        self._model.toggled.connect(self._toggle)
        self.list.doubleClicked.connect(self._toggle)
        space = QShortcut(Qt.Key.Key_Space, self.list, context=Qt.ShortcutContext.WidgetShortcut)
        space.activated.connect(lambda: self._toggle(self.list.currentIndex()))
        self.search = described(QLineEdit(placeholderText="Find a column"), "Find a column")
        self.search.textChanged.connect(self._list_columns)
        self._category = tick_box(
            "Treat as a category",
            "One 0/1 column for each value, in place of the number.",
            self._categorise,
        )
        every = button(
            "All",
            "Tick every column listed.",
            lambda: self._tick(self._model.ticked | self._listed),
            "link",
        )
        none = button(
            "None",
            "Untick every column listed.",
            lambda: self._tick(self._model.ticked - self._listed),
            "link",
        )
        self.list.selectionModel().currentChanged.connect(self._show_category)
        self._menu = pop_up(
            self, boxed(column(row(self.search, every, none), self.list, self._category))
        )
        self._menu.aboutToHide.connect(lambda: unhover(self))

    def showPopup(self) -> None:
        self.present(self._store.state.experiment)
        self._list_columns()
        self._menu.popup(self.mapToGlobal(self.rect().bottomLeft()))
        self.search.setFocus()

    @property
    def _listed(self) -> frozenset[str]:
        return frozenset(shown.name for shown in self._model.columns)

    def present(self, experiment: Experiment) -> None:
        features = experiment.current.problem.features
        self.offer(
            {None: listing(features) if len(features) <= 3 else f"{len(features):,} columns"}
        )
        self._model.ticked = frozenset(features)
        self.list.viewport().update()
        self._show_category()

    def _list_columns(self) -> None:
        experiment, wanted = self._store.state.experiment, self.search.text().casefold()
        columns = experiment.table.columns if experiment.table else ()
        self._model.beginResetModel()
        self._model.columns = tuple(
            c
            for c in columns
            if wanted in c.name.casefold() and c.name != experiment.current.problem.target
        )
        self._model.endResetModel()
        self._show_category()

    def _toggle(self, index: QModelIndex) -> None:
        if index.isValid():
            self._tick(self._model.ticked ^ {self._model.columns[index.row()].name})

    def _tick(self, names: frozenset[str], **also: list[str]) -> None:
        self._model.ticked = names
        self.list.viewport().update()
        if names and (table := self._store.state.experiment.table):
            features = [name for name in table.names if name in names]
            self._store.edit(lambda e: with_choices(e, features=features, **also), "features")

    @property
    def _current(self) -> Column | None:
        at = self.list.currentIndex().row()
        return self._model.columns[at] if at >= 0 else None

    def _show_category(self) -> None:
        current, marked = self._current, self._store.state.experiment.current.problem.categorical
        name = self.fontMetrics().elidedText(
            current.name if current else "", Qt.TextElideMode.ElideRight, 120
        )
        self._category.setText(
            literal(f"Treat {name} as a category")
            if current
            else "Treat the selected column as a category"
        )
        self._category.setEnabled(bool(current and current.kind != "text"))
        self._category.setChecked(
            bool(current and (current.kind == "text" or current.name in marked))
        )

    def _categorise(self, on: bool) -> None:
        if current := self._current:
            marked = set(self._store.state.experiment.current.problem.categorical)
            marked = marked | {current.name} if on else marked - {current.name}
            self._tick(self._model.ticked | {current.name}, categorical=sorted(marked))
