"""The key to the points. It stands beside the tab, where it hides none of them."""

import html

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QLabel

from gdviz.gui.plotting.canvas import Legend

GLYPHS = {"dot": "●", "square": "■", "ring": "○"}


class Key(QLabel):
    def __init__(self) -> None:
        super().__init__(textFormat=Qt.TextFormat.RichText)
        self.setProperty("role", "muted")
        self.setContentsMargins(0, 0, 4, 0)

    def show_entries(self, entries: Legend) -> None:
        room = 12 * self.fontMetrics().height() // max(len(entries), 1)
        self.setText(
            "&ensp;".join(
                f'<span style="color:{QColor(colour).name()}">{GLYPHS[mark]}</span>&nbsp;'
                + html.escape(
                    self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, room)
                )
                for name, colour, mark in entries
            )
        )
