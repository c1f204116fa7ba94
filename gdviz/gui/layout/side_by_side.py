"""A picture for each run, all on one clock."""

import math
from collections.abc import Callable
from typing import Self

from PySide6.QtCore import QRect
from PySide6.QtGui import QPainter, QResizeEvent
from PySide6.QtWidgets import QWidget

from gdviz.common.number_style import printed
from gdviz.gui.background.jobs import Job
from gdviz.gui.plotting.plot import Headline
from gdviz.gui.plotting.view import View
from gdviz.gui.state.presenter import Presenter
from gdviz.gui.state.run_store import RunStore
from gdviz.gui.state.state import State
from gdviz.gui.state.store import Store
from gdviz.gui.widgets.layouts import boxed, row

MAX_IN_A_ROW = 6
Maker = Callable[[Store], QWidget]


class SideBySide(QWidget, Presenter):
    """`choose` gives the maker of the view that suits one run's state."""

    def __init__(
        self, store: Store, name: str, title: str, choose: Callable[[State], Maker]
    ) -> None:
        super().__init__()
        self.setObjectName(name)
        self.setAccessibleName(title)
        self.max_in_a_row = MAX_IN_A_ROW
        self._tools = row()  # of each view; those of the selected run's are on show
        self._tools_of: dict[View, QWidget] = {}
        self.tools = [boxed(self._tools)]
        self._choose, self._for_export = choose, False
        self._stores: dict[int, RunStore] = {}
        self._panes: dict[tuple[int, Maker], View] = {}
        self.watch(store)

    @property
    def views(self) -> list[View]:
        return list(self._panes.values())

    def present(self, state: State) -> None:
        runs = state.results.experiment.runs if state.side_by_side else ()
        shown = [at for at, run in enumerate(runs) if run.visible]
        self._stores = {at: self._stores.get(at) or RunStore(self.store, at) for at in shown}
        wanted = [(at, self._choose(store.state_in(state))) for at, store in self._stores.items()]
        if wanted != list(self._panes):
            self._replace_panes(wanted)
        for (at, _), view in self._panes.items():
            narrowed = self._stores[at].state_in(state)
            view.label = _label(narrowed, with_costs=self.objectName() == "fit")
            self._stores[at].follow(state)
            self._tools_of[view].setVisible(at == state.results.experiment.selected)

    def _replace_panes(self, wanted: list[tuple[int, Maker]]) -> None:
        for key in self._panes.keys() - set(wanted):
            view = self._panes.pop(key)
            view.hide()
            self._tools_of[view].hide()
            for job in view.findChildren(Job):
                job.stop()
            view.deleteLater()
            self._tools_of.pop(view).deleteLater()
        self._panes = {key: self._panes.get(key) or self._make(*key) for key in wanted}
        self._arrange()

    def _make(self, at: int, make: Maker) -> View:
        self._stores[at].follow(self.store.state)
        view = make(self._stores[at])
        assert isinstance(view, View)
        view.setParent(self)
        self._tools_of[view] = boxed(row(*view.tools, spacing=2))
        self._tools.addWidget(self._tools_of[view])
        if self._for_export:
            view.prepare_export()
        return view

    def _arrange(self) -> None:
        rows = math.ceil(len(self._panes) / self.max_in_a_row) or 1
        across = math.ceil(len(self._panes) / rows) or 1
        width, height = self.width() // across, self.height() // rows
        for place, view in enumerate(self.views):
            row, column = divmod(place, across)
            view.setGeometry(QRect(column * width, row * height, width, height))
            view.show()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def reset_view(self) -> None:
        for view in self.views:
            view.reset_view()

    def prepare_export(self) -> None:
        self._for_export = True

    def take_after(self, original: Self) -> None:
        for view, theirs in zip(self.views, original.views, strict=False):
            if type(view) is type(theirs):
                view.take_after(theirs)

    def export(self, painter: QPainter) -> None:
        for view in self.views:
            painter.save()
            painter.translate(view.pos())
            view.export(painter)
            painter.restore()


def _label(state: State, *, with_costs: bool) -> Headline:
    results, t = state.results, state.selected_t
    text, trace = results.titles[results.experiment.run.colour], results.trace
    if with_costs and trace.validation_costs is not None:
        text += f" · validation cost {printed(trace.validation_cost(t), 3)}"
    return Headline(text, colour=state.colour)
