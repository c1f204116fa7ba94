"""Rows, columns and cards."""

from PySide6.QtWidgets import QBoxLayout, QFrame, QHBoxLayout, QVBoxLayout, QWidget


class Card(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.setContentsMargins(11, 6, 11, 8)


def row(*parts: QWidget | QBoxLayout | None, spacing: int = 6) -> QBoxLayout:
    """Side by side; None is a stretch."""
    return _filled(QHBoxLayout(), parts, spacing)


def column(*parts: QWidget | QBoxLayout | None, spacing: int = 4) -> QBoxLayout:
    return _filled(QVBoxLayout(), parts, spacing)


def _filled(
    layout: QBoxLayout, parts: tuple[QWidget | QBoxLayout | None, ...], spacing: int
) -> QBoxLayout:
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(spacing)
    for part in parts:
        if part is None:
            layout.addStretch()
        elif isinstance(part, QWidget):
            layout.addWidget(part)
        else:
            layout.addLayout(part)
    return layout


def boxed(layout: QBoxLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget
