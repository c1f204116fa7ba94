"""The main window: where the panels and decks stand."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent
from PySide6.QtWidgets import QDialog, QMainWindow, QMenu, QScrollArea, QSplitter, QWidget

from gdviz.gui.actions import menus
from gdviz.gui.documents import Documents
from gdviz.gui.homework import Homework
from gdviz.gui.jobs import Job
from gdviz.gui.menus import Menus, fill_examples, fill_recent
from gdviz.gui.pages import DECKS
from gdviz.gui.panels.data import DataPanel
from gdviz.gui.panels.hyperparameters import HyperparameterPanel
from gdviz.gui.panels.lesson import LessonBar
from gdviz.gui.panels.notice import Notice
from gdviz.gui.panels.transport import Transport
from gdviz.gui.player import Player
from gdviz.gui.preferences import Preferences
from gdviz.gui.presenter import Presenter
from gdviz.gui.recovery import Recovery
from gdviz.gui.sources import Sources
from gdviz.gui.state import State
from gdviz.gui.store import Store
from gdviz.gui.teaching import Teaching
from gdviz.gui.theme import dress, icon
from gdviz.gui.widgets.controls import boxed, column, row
from gdviz.gui.widgets.deck import Deck

GAP = 6
PRESENTING_ZOOM = 1.45
SHARES = {"plots": (600, 400), "side": (500, 500), "rows": (690, 310)}
_CONTROL_KEYS = (
    Qt.Key.Key_Space,
    Qt.Key.Key_Left,
    Qt.Key.Key_Right,
    Qt.Key.Key_Home,
    Qt.Key.Key_End,
)


class MainWindow(QMainWindow, Presenter):
    def __init__(self, store: Store, preferences: Preferences) -> None:
        super().__init__()
        self.watch(store)
        store.setParent(self)
        self.preferences, self.player = preferences, Player(store)
        self.documents, self.recovery = Documents(self, store, preferences), Recovery(self, store)
        may_leave = self.documents.may_leave
        self.teaching = Teaching(self, store, preferences, may_leave)
        self.sources = Sources(self, store, preferences, may_leave, self.teaching.open)
        self.homework = Homework(self, store)
        self.setWindowIcon(icon("gdviz"))
        self.setAcceptDrops(True)
        self.changed("theme", store.state.theme)
        dress(self, store.state.theme)
        fillers: dict[str, Callable[[QMenu], None]] = {
            "&Examples": partial(fill_examples, self.sources),
            "Open &recent": partial(fill_recent, self.sources, preferences),
            "&Lessons": self.teaching.fill_menu,
        }
        self.menus = Menus(self, store, menus(self), fillers)
        self.commands = self.menus.actions
        self.decks = {name: Deck(store, name, pages) for name, pages in DECKS.items()}
        self.setCentralWidget(central := self._build())
        self.resize(self.screen().availableSize().boundedTo(QSize(1500, 920)))
        self.restoreGeometry(preferences.layout("window"))
        self.reset_layout()
        for name, splitter in self._splitters.items():
            splitter.restoreState(preferences.layout(name))
        central.setFocus()

    def _build(self) -> QWidget:
        store, decks = self.store, self.decks
        self.data = DataPanel(store, self.commands["open"], self.menus.menus["&Examples"])
        self.hyperparameters = HyperparameterPanel(store, self.commands)
        self.notice, self.lesson = Notice(store), LessonBar(store, self.teaching)
        self._column = panels = column(self.data, self.hyperparameters, None, spacing=GAP)
        self._panels = QScrollArea(widgetResizable=True)
        self._panels.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._panels.setWidget(boxed(panels))
        self._panels.setFixedWidth(304)
        self._panels.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

        side = _split(Qt.Orientation.Vertical, decks["model"], decks["progress"])
        plots = _split(Qt.Orientation.Horizontal, decks["landscape"], side)
        upper = column(plots, self.notice, spacing=GAP)
        upper.setSizeConstraint(upper.SizeConstraint.SetMinAndMaxSize)  # the notice may stand alone
        rows = _split(Qt.Orientation.Vertical, boxed(upper), decks["numbers"])
        self._splitters = {"plots": plots, "side": side, "rows": rows}
        right = column(self.lesson, rows, spacing=GAP)
        right.setStretch(1, 1)
        whole = column(
            Transport(store, self.player, self.commands),
            row(self._panels, right, spacing=GAP),
            spacing=GAP,
        )
        whole.setStretch(1, 1)
        whole.setContentsMargins(8, 3, 8, 8)
        central = boxed(whole)
        central.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        return central

    def present(self, state: State) -> None:
        experiment, table = state.experiment, state.experiment.table
        if self.changed("theme", state.theme):
            dress(self, state.theme)
        name = (
            state.origin.saved_file.name
            if state.origin.saved_file
            else table.name
            if table
            else str(experiment.source)
        )
        if self.changed("title", name, state.unsaved):
            self.setWindowTitle(f"{'• ' * state.unsaved}{name} – gdviz")
        self.lesson.setVisible(state.bookmark is not None)
        taught = state.bookmark and any(p.name in state.viewing.pages for p in DECKS["numbers"])
        hidden = {"numbers"} if state.presenting and not taught else set()
        hidden |= set() if state.scene.experiment.table else {"model"}
        shown = (
            {state.maximised}
            if state.maximised and state.maximised not in hidden
            else self.decks.keys() - hidden
        )
        if self.changed("decks", shown, state.presenting):
            for key, deck in self.decks.items():
                deck.setVisible(key in shown)
            self._splitters["side"].setVisible(bool(shown & {"model", "progress"}))
            self._column.setStretch(0, int("model" not in hidden))  # the table takes spare room
            self._splitters["plots"].setVisible(shown != {"numbers"})
            self._panels.setVisible(not state.presenting and len(shown) > 1)
            self.menuBar().setVisible(not state.presenting)
            if self.isFullScreen() != state.presenting:
                self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)

    def page(self, name: str) -> QWidget:
        """The view or panel of that name, made if it has not been shown yet."""
        return next(
            deck.widget(page)
            for deck in self.decks.values()
            for page in deck.pages
            if page.name == name
        )

    @property
    def active_deck(self) -> Deck:
        """The one under the pointer or with the keyboard, else the contour's."""
        focus = self.focusWidget()
        used = (
            d for d in self.decks.values() if d.underMouse() or (focus and d.isAncestorOf(focus))
        )
        return next(used, self.decks[self.store.state.maximised or "landscape"])

    def toggle_maximised(self) -> None:
        self.active_deck.toggle_maximised()

    def toggle_presenting(self) -> None:
        state = self.store.state
        zoom = 1.0 if state.presenting else PRESENTING_ZOOM
        self.store.set(presenting=not state.presenting, theme=replace(state.theme, zoom=zoom))

    def show_everything(self) -> None:
        self.store.set(maximised=None) if self.store.state.maximised else self.toggle_presenting()

    def reset_view(self) -> None:
        self.page("contour").reset_view()  # type: ignore[attr-defined]

    def reset_layout(self) -> None:
        for name, splitter in self._splitters.items():
            splitter.setSizes([10 * share for share in SHARES[name]])

    def event(self, event: QEvent) -> bool:
        # A control reached with Tab keeps its own keys; otherwise they drive the run.
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            focus = self.focusWidget()
            if (
                focus
                and focus.hasFocus()
                and focus.focusPolicy() == Qt.FocusPolicy.TabFocus
                and event.key() in _CONTROL_KEYS
            ):
                event.accept()
                return True
        return super().event(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        files = [url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()]
        self.sources.open_file(Path(files[0]))

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.documents.may_leave():
            event.ignore()
            return
        self.recovery.close()
        state = self.store.state
        if not (state.presenting or state.maximised):
            self.preferences["window"] = self.saveGeometry()
            for name, splitter in self._splitters.items():
                self.preferences[name] = splitter.saveState()
        for dialog in self.findChildren(QDialog):
            dialog.reject()
        self.store.set(playing=False)
        for job in self.findChildren(Job):
            job.stop()
        self.store.close()


def _split(orientation: Qt.Orientation, *parts: QWidget) -> QSplitter:
    splitter = QSplitter(orientation, childrenCollapsible=False, handleWidth=GAP)
    for part in parts:
        splitter.addWidget(part)
    return splitter
