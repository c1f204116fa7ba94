"""The detail, one click away. It is open while the state names one of its pages."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QPushButton, QSizePolicy, QStyleOptionButton

from gdviz.gui.layout.pages import CHARTS, GROUPS, NUMBERS, presented_tabs
from gdviz.gui.state.last_seen import LastSeen
from gdviz.gui.state.presenter import Presenter
from gdviz.gui.state.state import State
from gdviz.gui.state.store import Store
from gdviz.gui.theme import icon
from gdviz.gui.widgets.controls import described, icon_button, unhover
from gdviz.gui.widgets.layouts import Card, column, row
from gdviz.gui.widgets.page_stack import Page, PageStack, asked_page, enlarge_button

MAX_UNCUT = 10  # letters of a title
MARGINS = 12  # beside a tab's title, by the style sheet


class Tab(QPushButton):
    """In a narrow window, a long title is cut short with an ellipsis."""

    def __init__(self, page: Page, on_click: Callable[[], None]) -> None:
        super().__init__(page.title)
        self.setCheckable(True)
        described(self, page.title, page.about).setProperty("role", "tab")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self.clicked.connect(lambda: on_click())
        self.clicked.connect(lambda: unhover(self))

    def minimumSizeHint(self) -> QSize:
        spare = self.text()[6:] if len(self.text()) > MAX_UNCUT else ""
        return self.sizeHint() - QSize(self.fontMetrics().horizontalAdvance(spare), 0)

    def initStyleOption(self, option: QStyleOptionButton) -> None:
        super().initStyleOption(option)
        option.text = self.fontMetrics().elidedText(
            self.text(), Qt.TextElideMode.ElideRight, self.width() - MARGINS
        )


class Drawer(Card, Presenter):
    turned = Signal()  # it has opened, closed or changed its page

    def __init__(self, store: Store) -> None:
        super().__init__()
        self.setContentsMargins(11, 1, 6, 2)
        self.pages = GROUPS["drawer"]
        self.shown: list[Page] = []
        self._latest = self.pages[0]
        self.tabs = {page.name: Tab(page, partial(self.pick, page)) for page in self.pages}
        self._enlarge = enlarge_button(store, "drawer", "the drawer")
        self._toggle = icon_button("open_drawer", "Open the drawer", self.toggle)
        stops = self.tabs[self.pages[-1].name], self._enlarge
        self.stacks: dict[tuple[Page, ...], PageStack] = {
            pages: PageStack(store, stops) for pages in (NUMBERS, CHARTS)
        }
        bar = row(*self.tabs.values(), None, self._enlarge, self._toggle, spacing=0)
        tools = row(None, *(stack.tools for stack in self.stacks.values()))
        bar.insertLayout(len(self.tabs) + 1, tools)
        body = row(spacing=12)
        for stack, share in zip(self.stacks.values(), (2, 1), strict=True):
            body.addWidget(stack, share)
        self.setLayout(column(body, bar, spacing=2))  # so the tabs stay still as its height changes
        self._bar = bar
        self._last_pages = LastSeen()
        self.watch(store)
        self.present(store.state)

    @property
    def page(self) -> Page:
        return self.shown[-1] if self.shown else self._latest

    @property
    def closed_height(self) -> int:
        return self._bar.sizeHint().height() + 5

    def toggle(self) -> None:
        fitting = self._latest if self._latest.applies(self.store.state) else self.pages[0]
        self._show(None if self.shown else fitting)

    def pick(self, page: Page) -> None:
        """The tab of the open page closes it."""
        self._show(None if self.shown == [page] else page)

    def _show(self, page: Page | None) -> None:
        state = self.store.state
        others = [name for name in state.viewing.pages if name not in self.tabs]
        self.store.view(pages=(*others, page.name) if page else tuple(others))
        if not page and state.maximised == "drawer":
            self.store.set(maximised=None)

    def present(self, state: State) -> None:
        offered = [page for page in self.pages if page.applies(state)]
        fronts = [asked_page(pages, state) for pages in self.stacks]
        if state.presenting:  # in large type there is no room for all the tabs
            offered = presented_tabs(state)
        if not self._last_pages.update(offered, fronts, state.theme.zoom):
            return
        self.shown = [page for page in fronts if page]
        self._latest = self.page
        for page in self.pages:
            self.tabs[page.name].setVisible(page in offered)
            self.tabs[page.name].setChecked(page in self.shown)
        for stack, front in zip(self.stacks.values(), fronts, strict=True):
            stack.show_page(front)
        self._enlarge.setVisible(bool(self.shown))
        verb = "close" if self.shown else "open"
        described(self._toggle, f"{verb.title()} the drawer").setIcon(icon(f"{verb}_drawer"))
        self.turned.emit()
