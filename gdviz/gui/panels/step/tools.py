"""The choices of how a step is shown."""

from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QMenu, QWidget

from gdviz.engine.experiment.viewing import DIGITS
from gdviz.engine.problems.landscape import Landscape
from gdviz.gui.state.state import State
from gdviz.gui.state.store import Store
from gdviz.gui.widgets.controls import button, tick_box, with_menu
from gdviz.teaching.notation import NOTATIONS


class Tools:
    def __init__(self, store: Store) -> None:
        self.phases = tick_box(
            "By phases",
            "Go through each step in four parts: predict, error, gradient and update. "
            "A network goes layer by layer.",
            lambda on: store.walk(0 if on else None),
        )
        self.phases.setStyleSheet("margin-right: 10px")
        opener = button("Show as", "Your course's notation, more digits, or a table", role="link")
        self.menu = QMenu(opener)
        self._notations = self._one_of(
            {name: f"Notation {notation.title}" for name, notation in NOTATIONS.items()},
            lambda name: store.view(notation=name),
        )
        self._digits = self._one_of(
            {digits: f"{digits} digits" for digits in DIGITS},
            lambda digits: store.view(digits=digits),
        )
        self._forms = self._one_of(
            {False: "Matrices", True: "A table of every row"},
            lambda table: store.view(step_table=table),
        )
        self.widgets: list[QWidget] = [self.phases, with_menu(opener, self.menu)]

    def show_state(self, state: State, landscape: Landscape) -> None:
        viewing = state.viewing
        self._notations[viewing.notation].setChecked(True)
        self._digits[viewing.digits].setChecked(True)
        self._forms[viewing.step_table].setChecked(True)
        for form in self._forms.values():
            form.setVisible(bool(landscape.design) and not landscape.hidden)
        self.phases.setChecked(state.phase is not None)

    def _one_of(self, titles: Mapping[Any, str], pick: Callable[[Any], None]) -> dict[Any, QAction]:
        group = QActionGroup(self.menu)
        actions = {value: self.menu.addAction(title) for value, title in titles.items()}
        for value, action in actions.items():
            group.addAction(action).setCheckable(True)
            action.triggered.connect(lambda _=False, value=value: pick(value))
        self.menu.addSeparator()
        return actions
