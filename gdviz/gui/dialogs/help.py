"""The shortcut sheet, the about box and the report of an unexpected error."""

import html
import traceback
from collections.abc import Iterable
from importlib import metadata

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QGuiApplication, QKeySequence
from PySide6.QtWidgets import QLabel, QPlainTextEdit, QWidget

from gdviz.gui.dialogs.base import Dialog
from gdviz.gui.widgets.controls import button, described, label, row

GESTURES = {
    "Move the start": "Click or drag on the contour",
    "Pan, zoom": "Drag the ground, scroll",
    "Add a point": "Double-click the model fit",
    "Delete a point": "Right-click it",
}


def show_shortcuts(window: QWidget, actions: Iterable[QAction]) -> None:
    keys = {
        action.text().replace("&", "").rstrip("…"): action.shortcut().toString(
            QKeySequence.SequenceFormat.NativeText
        )
        for action in actions
        if not action.shortcut().isEmpty()
    }
    lines = [
        f"<tr><td>{html.escape(what)}&emsp;</td><td><b>{html.escape(how)}</b></td></tr>"
        for what, how in (keys | GESTURES).items()
    ]
    half = (len(lines) + 1) // 2
    dialog = Dialog(window, "Shortcuts")
    sheets = (
        QLabel(
            f'<table cellpadding="3">{"".join(part)}</table>', alignment=Qt.AlignmentFlag.AlignTop
        )
        for part in (lines[:half], lines[half:])
    )
    dialog.fill(row(*sheets, spacing=24), accept="Close", cancel=False)
    dialog.open()


def show_about(window: QWidget) -> None:
    dialog = Dialog(window, "About gdviz")
    about = "Watch gradient descent at work on your own data.\nMIT licence. Set in Inter (OFL)."
    dialog.fill(
        label(f"gdviz {metadata.version('gdviz')}", "title"),
        label(about),
        accept="Close",
        cancel=False,
    )
    dialog.open()


def show_crash(window: QWidget, error: BaseException) -> None:
    """One report at a time: a fault in painting would otherwise raise one a frame."""
    if window.findChild(Dialog, "crash"):
        return
    details = f"gdviz {metadata.version('gdviz')}\n" + "".join(traceback.format_exception(error))
    dialog = Dialog(window, "Something went wrong")
    dialog.setObjectName("crash")
    text = described(QPlainTextEdit(details, readOnly=True), "Details")
    text.setMinimumSize(560, 200)
    copy = button(
        "Copy details", "For a bug report.", lambda: QGuiApplication.clipboard().setText(details)
    )
    dialog.fill(
        label("That did not work, through a fault in gdviz. Your work is still here."),
        text,
        row(copy, None),
        accept="Go on",
        cancel=False,
    )
    dialog.open()
