"""Builds the menu bar from the table of commands, and keeps it true to the state."""

import os
from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from gdviz.gui.controllers.sources import Sources
from gdviz.gui.shell.actions import Command, Menu
from gdviz.gui.state.preferences import Preferences
from gdviz.gui.state.state import State
from gdviz.gui.state.store import Store
from gdviz.gui.theme import icon
from gdviz.gui.widgets.controls import as_tip, literal


class Menus(QObject):
    """A menu that the table names but does not list is filled by `fillers` each time it opens."""

    def __init__(
        self,
        window: QMainWindow,
        store: Store,
        table: dict[str, Menu],
        fillers: Mapping[str, Callable[[QMenu], None]],
    ) -> None:
        super().__init__(window)
        self.actions: dict[str, QAction] = {}
        self.menus = {title: QMenu(title, window) for title in (*table, *fillers)}
        self._store = store
        self._commands: list[Command] = []
        nested = {item for items in table.values() for item in items if isinstance(item, str)}
        for title, items in table.items():
            menu = self.menus[title]
            if title not in nested:
                window.menuBar().addMenu(menu)
            for item in items:
                if isinstance(item, Command):
                    menu.addAction(self._action(window, item))
                elif item:
                    menu.addMenu(self.menus[item])
                else:
                    menu.addSeparator()
        for title, fill in fillers.items():
            self.menus[title].setToolTipsVisible(True)
            self.menus[title].aboutToShow.connect(partial(_refill, self.menus[title], fill))
        for name in ("restart", "step_back", "step_forward", "go_to_end"):
            self.actions[name].setIcon(icon(name))
        self._faces = {
            False: ("Play", icon("play", "white")),
            True: ("Pause", icon("pause", "white")),
        }
        self._face: bool | None = None
        store.changed.connect(self._present)
        self._present(store.state)

    def _action(self, window: QMainWindow, command: Command) -> QAction:
        self.actions[command.name] = action = QAction(command.text, window)
        action.setObjectName(command.name)
        action.setShortcuts(QKeySequence.listFromString(command.keys))
        action.setToolTip(f"{action.toolTip()} ({command.keys})")
        action.setCheckable(command.checked is not None)
        action.setIconVisibleInMenu(False)
        action.triggered.connect(partial(self._run, command))
        if command.keys:
            window.addAction(action)  # so that they work while the menu bar is hidden
        if command.enabled or command.checked:
            self._commands.append(command)
        return action

    def _run(self, command: Command, *_: bool) -> None:
        command.run()
        self._present(self._store.state)

    def _present(self, state: State) -> None:
        for command in self._commands:
            if command.enabled:
                self.actions[command.name].setEnabled(command.enabled(state))
            if command.checked:
                self.actions[command.name].setChecked(command.checked(state))
        if self._face != state.playing:
            self._face = state.playing
            text, picture = self._faces[state.playing]
            self.actions["play"].setText(text)
            self.actions["play"].setIcon(picture)


def _refill(menu: QMenu, fill: Callable[[QMenu], None]) -> None:
    for child in menu.findChildren(QMenu):
        child.deleteLater()
    menu.clear()
    fill(menu)


def fill_recent(sources: Sources, preferences: Preferences, menu: QMenu) -> None:
    for path in filter(os.path.exists, preferences.recent):
        menu.addAction(literal(path.name), partial(sources.open_file, path)).setToolTip(
            as_tip(str(path))
        )
    if menu.isEmpty():
        menu.addAction("None yet").setEnabled(False)
