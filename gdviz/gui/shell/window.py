"""The main window: it joins the store, the commands and the workspace."""

from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path

from PySide6.QtCore import QEvent, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QFileOpenEvent, QKeyEvent
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QDialog, QMainWindow, QMenu

from gdviz.gui.background.jobs import Job
from gdviz.gui.background.tasks import TaskRunner
from gdviz.gui.background.worker import Worker
from gdviz.gui.controllers.authoring import Authoring
from gdviz.gui.controllers.documents import Documents
from gdviz.gui.controllers.homework import Homework
from gdviz.gui.controllers.player import Player
from gdviz.gui.controllers.programs import ProgramRunner
from gdviz.gui.controllers.recovery import Recovery
from gdviz.gui.controllers.shelving import Shelving
from gdviz.gui.controllers.sources import Sources
from gdviz.gui.controllers.teaching import Teaching
from gdviz.gui.layout.pages import group_of
from gdviz.gui.layout.workspace import Workspace
from gdviz.gui.panels.data import DataPanel
from gdviz.gui.panels.hyperparameters import HyperparameterPanel
from gdviz.gui.panels.lesson import LessonBar
from gdviz.gui.panels.notice import Notice
from gdviz.gui.panels.presenting import PresentingControls
from gdviz.gui.panels.transport import Transport
from gdviz.gui.shell.actions import menus
from gdviz.gui.shell.menus import Menus, fill_recent
from gdviz.gui.shell.tour import Tour, pointers
from gdviz.gui.state.last_seen import LastSeen
from gdviz.gui.state.preferences import Preferences
from gdviz.gui.state.presenter import Presenter
from gdviz.gui.state.priority import claim
from gdviz.gui.state.state import State
from gdviz.gui.state.store import Store
from gdviz.gui.theme import apply_theme, icon
from gdviz.gui.widgets.inputs import Field
from gdviz.teaching.programs.source import SUFFIXES

ROOMY = QSize(1500, 920)
_CONTROL_KEYS = {Qt.Key[f"Key_{name}"] for name in ("Left", "Right", "Home", "End")}


class MainWindow(QMainWindow, Presenter):
    def __init__(self, store: Store, worker: Worker, preferences: Preferences) -> None:
        super().__init__()
        self._last_theme = LastSeen()
        self._last_title = LastSeen()
        self._last_presenting = LastSeen()
        self.watch(store)
        store.setParent(self)
        self.worker, self._tasks = worker, TaskRunner(store)
        self.preferences, self.player = preferences, Player(store)
        self.shelving = Shelving(self, store)
        self.documents = Documents(self, store, preferences, self.shelving.discard)
        may_leave = self.documents.may_leave
        self.recovery = Recovery(self, store, may_leave)
        self._interrupted = False
        self.teaching = Teaching(self, store, preferences, may_leave, group_of)
        self.authoring = Authoring(
            self, store, preferences, self.teaching.open, lambda: self.workspace.enlarged_page
        )
        self.programs = ProgramRunner(self, store)
        self.sources = Sources(self, store, preferences, may_leave, self.teaching.open)
        self.homework = Homework(self, store)
        self.setWindowIcon(icon("gdviz"))
        self.setAcceptDrops(True)
        self._last_theme.update(store.state.theme)
        apply_theme(self, store.state.theme)
        fillers: dict[str, Callable[[QMenu], None]] = {
            "Open &recent": partial(fill_recent, self.sources, preferences),
            "Ear&lier work": self.recovery.fill_menu,
            "&Lessons": self.teaching.fill_menu,
        }
        table = menus(
            self,
            store,
            preferences,
            player=self.player,
            sources=self.sources,
            documents=self.documents,
            teaching=self.teaching,
            authoring=self.authoring,
            homework=self.homework,
            programs=self.programs,
            workspace=lambda: self.workspace,
            tour=lambda: self.tour.begin(),
        )
        self.menus = Menus(self, store, table, fillers)
        self.commands = self.menus.actions
        self.data = DataPanel(store, self.commands)
        self.hyperparameters = HyperparameterPanel(
            store, self.commands, self.menus.menus["&Compare"]
        )
        self.transport = Transport(store, self.player, self.commands)
        self.notice, self.lesson = Notice(store), LessonBar(store, self.teaching)
        self.workspace: Workspace = Workspace(
            store,
            transport=self.transport,
            data=self.data,
            runs=self.hyperparameters,
            lesson=self.lesson,
            notice=self.notice,
            controls=PresentingControls(store, self.hyperparameters.rate),
        )
        self.page = self.workspace.page
        self.setCentralWidget(self.workspace)
        self.resize(ROOMY.boundedTo(self.screen().availableSize()))
        if self.size() != ROOMY:
            self.setWindowState(Qt.WindowState.WindowMaximized)  # which leaves room for its title
        self.restoreGeometry(preferences.layout("window"))
        self.workspace.restore(preferences)
        self.workspace.setFocus()

    @cached_property
    def tour(self) -> Tour:
        space = self.workspace
        parts = space.landscape, space.model, space.timeline, self.hyperparameters, self.data
        return Tour(self, pointers(*parts))

    def greet(self) -> None:
        """Offer the tour, once."""
        if not self.preferences.text("greeted"):
            self.preferences["greeted"] = "yes"
            self.tour.offer()

    def present(self, state: State) -> None:
        if self._last_theme.update(state.theme):
            apply_theme(self, state.theme)
        if self._last_title.update(state.name, unsaved := state.unsaved):
            self.setWindowTitle(f"{'• ' if unsaved else ''}{state.name} – gdviz")
        if self._last_presenting.update(state.presenting):
            self.menuBar().setVisible(not state.presenting)
            if self.isFullScreen() != state.presenting:
                self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.UpdateRequest:
            claim()
        if isinstance(event, QFileOpenEvent):
            self._open_soon([Path(event.file())])
            return True
        overriding = event.type() == QEvent.Type.ShortcutOverride
        if overriding and isinstance(event, QKeyEvent) and self._focus_keeps(event.key()):
            event.accept()
            return True
        return super().event(event)

    def _focus_keeps(self, key: int) -> bool:
        """Escape first takes back typing. A control reached with Tab keeps its arrow keys."""
        focus = self.focusWidget()
        if key == Qt.Key.Key_Escape:
            return isinstance(focus, Field) and focus.isModified()
        tabbed_to = focus and focus.focusPolicy() == Qt.FocusPolicy.TabFocus
        return bool(tabbed_to) and key in _CONTROL_KEYS

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Space always plays, so Enter works the control that has the keyboard."""
        focus, enter = self.focusWidget(), event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if enter and isinstance(focus, QAbstractButton):
            focus.click()
        elif enter and isinstance(focus, QComboBox):
            focus.showPopup()
        else:
            super().keyPressEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        urls = event.mimeData().urls()
        self._open_soon([Path(url.toLocalFile()) for url in urls if url.isLocalFile()])

    def _open_soon(self, paths: list[Path]) -> None:
        code = [path for path in paths if path.is_dir() or path.suffix.lower() in SUFFIXES]
        act = (
            partial(self.programs.open, code) if code else partial(self.sources.open_file, paths[0])
        )
        # Later, or a question asked here would hold up the program that the file came from.
        QTimer.singleShot(0, self, act)

    def interrupt(self) -> None:
        """Close with no question. Unsaved work stays on its shelf."""
        self._interrupted = True
        if inner := QApplication.activePopupWidget() or QApplication.activeModalWidget():
            inner.close()
            QTimer.singleShot(10, self, self.interrupt)  # once the code that waited for it is done
        else:
            self.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        if not (self._interrupted or (self.authoring.may_close() and self.documents.may_leave())):
            event.ignore()
            return
        self.shelving.close()
        state = self.store.state
        if self.isVisible() and not (state.presenting or state.maximised or state.bookmark):
            self.preferences["window"] = self.saveGeometry()
            self.workspace.remember(self.preferences)
        for dialog in self.findChildren(QDialog):
            dialog.reject()
        self.store.set(playing=False)
        for job in self.findChildren(Job):
            job.stop()
        self.worker.stop()
