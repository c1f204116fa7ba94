"""A picture with no axes, which paints itself in the same way on screen and in an export."""

from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from gdviz.gui.state.faults import reported_later
from gdviz.gui.state.presenter import Presenter
from gdviz.gui.state.store import Store


class PaintedView(QWidget, Presenter):
    def __init__(self, store: Store, name: str, title: str) -> None:
        super().__init__()
        self.setObjectName(name)
        self.setAccessibleName(title)
        self.state, self.for_export = store.state, False
        self.tools: list[QWidget] = []  # shown beside its tab
        self.watch(store)

    def prepare_export(self) -> None:
        self.for_export = True

    def export(self, painter: QPainter) -> None:
        raise NotImplementedError

    def paintEvent(self, event: QPaintEvent) -> None:
        with reported_later(self), QPainter(self) as painter:
            self.export(painter)
