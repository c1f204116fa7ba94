"""The report of an unexpected error."""

import traceback

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from gdviz.gui.dialogs.base import Dialog
from gdviz.gui.widgets.controls import button, described, label
from gdviz.gui.widgets.layouts import row


def show_crash(window: QWidget, error: BaseException) -> None:
    """One report at a time: a fault in painting would otherwise raise one a frame."""
    from importlib import metadata  # slow to import

    if window.findChild(Dialog, "crash"):
        return
    details = f"gdviz {metadata.version('gdviz')}\n" + "".join(traceback.format_exception(error))
    dialog = Dialog(window, "Something went wrong")
    dialog.setObjectName("crash")
    text = described(QPlainTextEdit(details, readOnly=True), "Details")
    text.setMinimumSize(560, 200)
    copy = button(
        "Copy details",
        "Copy this text, to paste into a bug report.",
        lambda: QGuiApplication.clipboard().setText(details),
    )
    dialog.fill(
        label("That did not work, because of a bug in gdviz. Your work is still here."),
        text,
        row(copy, None),
        accept="Continue",
        cancel=False,
    )
    dialog.open()
