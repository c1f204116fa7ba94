"""Working the window's controls, and reading what they show."""

from PySide6.QtWidgets import QLabel


def choose(choice, title):
    choice.activated.emit(choice.findText(title))


def table_of(window):
    window.store.show_page("table")
    return window.page("table")


def shown_text(widget):
    return " ".join(label.text() for label in widget.findChildren(QLabel) if label.isVisible())


def cells(grid):
    model = grid.model()
    return [
        [model.index(i, j).data() for j in range(model.columnCount())]
        for i in range(model.rowCount())
    ]
