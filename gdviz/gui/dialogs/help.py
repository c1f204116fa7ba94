"""The shortcut sheet and the about box."""

import html
from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QLabel, QMenu, QWidget

from gdviz.gui.dialogs.base import Dialog
from gdviz.gui.widgets.controls import label
from gdviz.gui.widgets.layouts import row

COLUMNS = 3
GAP = "<tr><td></td></tr>"
GESTURES = {
    "Move the start": "Click or drag on the contour",
    "Pan, zoom": "Drag the background; scroll or pinch",
    "Press a button": "Tab to it, then Enter",
    "Add a point": "Double-click the model fit",
    "Delete a point": "Right-click it",
}


def show_shortcuts(window: QWidget, actions: Iterable[QAction]) -> None:
    """Under the titles of their menus."""
    groups: dict[str, dict[str, str]] = {}
    for action in actions:
        if keys := action.shortcut().toString(QKeySequence.SequenceFormat.NativeText):
            menu = next(one for one in action.associatedObjects() if isinstance(one, QMenu))
            groups.setdefault(_plain(menu.title()), {})[_plain(action.text())] = keys
    groups["Other"] = GESTURES
    columns: list[list[str]] = [[] for _ in range(COLUMNS)]
    above, total = 0, sum(map(len, groups.values()))
    for title, lines in groups.items():  # into columns of about the same length
        columns[(above + len(lines) // 2) * COLUMNS // total].append(_table(title, lines))
        above += len(lines)
    top = Qt.AlignmentFlag.AlignTop
    sheets = (
        QLabel(f'<table cellpadding="2">{GAP.join(c)}</table>', alignment=top) for c in columns
    )
    dialog = Dialog(window, "Shortcuts")
    dialog.fill(row(*sheets, spacing=28), accept="Close", cancel=False)
    dialog.open()


def _plain(text: str) -> str:
    return text.replace("&", "").rstrip("…")


def _table(title: str, lines: dict[str, str]) -> str:
    rows = (
        f"<tr><td>{html.escape(what)}&emsp;</td><td>{html.escape(how)}</td></tr>"
        for what, how in lines.items()
    )
    return f'<tr><th align="left" colspan="2">{title}</th></tr>{"".join(rows)}'


def show_about(window: QWidget) -> None:
    from importlib import metadata  # slow to import

    dialog = Dialog(window, "About gdviz")
    dialog.fill(
        label(f"gdviz {metadata.version('gdviz')}", "heading"),
        label("Watch gradient descent at work on your own data."),
        label("gdviz has the MIT licence.", "muted"),
        label("Its fonts, Inter and STIX Two Math, have the SIL Open Font License.", "muted"),
        accept="Close",
        cancel=False,
    )
    dialog.open()
