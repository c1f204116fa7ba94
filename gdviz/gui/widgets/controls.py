"""Labels and buttons that show users' text as text, and say what they are for."""

import html
from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QCursor, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QLabel,
    QMenu,
    QPushButton,
    QSizePolicy,
    QToolButton,
    QWidget,
    QWidgetAction,
)

from gdviz.gui.theme import icon

W = TypeVar("W", bound=QWidget)
B = TypeVar("B", QPushButton, QToolButton)


def described(widget: W, name: str, tip: str = "") -> W:
    widget.setAccessibleName(name)
    set_tip(widget, tip or name)
    return widget


def set_tip(widget: QWidget, text: str) -> None:
    widget.setToolTip(as_tip(text))


def as_tip(text: str) -> str:
    """Tooltips parse HTML, and wrap only if they are HTML."""
    return "<qt>" + html.escape(text).replace("\n", "<br>") + "</qt>" if text else ""


def literal(text: str) -> str:
    """For buttons, tabs and menus, which swallow `&`."""
    return text.replace("&", "&&")


def styled(widget: W, **properties: str | bool) -> W:
    """Set properties that the style sheet selects on."""
    for name, value in properties.items():
        if widget.property(name) != value:
            widget.setProperty(name, value)
            widget.style().polish(widget)
    return widget


def label(text: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setProperty("role", role)
    return made


def button(
    text: str, tip: str, on_click: Callable[[], object] | None = None, role: str = ""
) -> QPushButton:
    made = described(QPushButton(text), text or tip, tip)
    made.setProperty("role", role)
    made.setAutoDefault(False)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if on_click:
        made.clicked.connect(lambda: on_click())
        made.clicked.connect(lambda: unhover(made))
    return made


def icon_button(name: str, tip: str, on_click: Callable[[], object] | None = None) -> QToolButton:
    made = described(QToolButton(), tip)
    made.setProperty("role", "quiet")
    made.setIcon(icon(name))
    made.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    if on_click:
        made.clicked.connect(lambda: on_click())
    return made


def tick_box(text: str, tip: str, on_click: Callable[[bool], object]) -> QCheckBox:
    made = described(QCheckBox(text), text, tip)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.clicked.connect(lambda: on_click(made.isChecked()))
    return made


def pop_up(opener: QWidget, content: QWidget) -> QMenu:
    menu = QMenu(opener)
    action = QWidgetAction(menu)
    content.setContentsMargins(6, 6, 6, 6)
    action.setDefaultWidget(content)
    menu.addAction(action)
    return menu


def with_menu(opener: B, menu: QMenu) -> B:
    opener.setMenu(menu)
    menu.aboutToHide.connect(lambda: unhover(opener))
    return opener


def unhover(widget: QWidget) -> None:
    """Qt sends no leave event if the pointer went away while a menu or a dialog was open."""
    if not widget.rect().contains(widget.mapFromGlobal(QCursor.pos())):
        widget.setAttribute(Qt.WidgetAttribute.WA_UnderMouse, False)
        widget.update()


class Line(QLabel):
    """One line of plain text, cut short with an ellipsis. It never widens its layout."""

    def __init__(self, role: str = "muted") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setMinimumWidth(1)

    def sizeHint(self) -> QSize:
        return QSize(1, self.fontMetrics().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), text)
