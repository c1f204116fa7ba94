"""Inputs that report what the user does, and never echo what they are shown."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QFocusEvent, QHideEvent, QKeyEvent, QMouseEvent, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QComboBox,
    QLineEdit,
    QSizePolicy,
    QSlider,
    QSpinBox,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionComboBox,
    QStylePainter,
)

_ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)


class Choice(QComboBox):
    """Picks one of some values by title, and reports only the user's own picks."""

    chosen = Signal(object)

    def __init__(self, options: Mapping[Any, str] | None = None, *, snug: bool = False) -> None:
        super().__init__(maxVisibleItems=16)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setItemDelegate(QStyledItemDelegate(self))  # Qt's own ignores the style sheet
        policy = self.SizeAdjustPolicy
        self.setSizeAdjustPolicy(
            policy.AdjustToContents if snug else policy.AdjustToMinimumContentsLengthWithIcon
        )
        self.setSizePolicy(
            QSizePolicy.Policy.Fixed if snug else QSizePolicy.Policy.Expanding,
            QSizePolicy.Policy.Fixed,
        )
        self._options: Mapping[Any, str] = {}
        self.offer(options or {})
        self.activated.connect(lambda index: self.chosen.emit(list(self._options)[index]))

    @property
    def value(self) -> Any:
        return list(self._options)[self.currentIndex()]

    def offer(self, options: Mapping[Any, str]) -> None:
        if list(options.items()) != list(self._options.items()):
            self._options = options
            self.clear()
            self.addItems(list(options.values()))

    def show_value(self, value: Any) -> None:
        self.setCurrentIndex(list(self._options).index(value) if value in self._options else -1)

    def paintEvent(self, event: QPaintEvent) -> None:
        """As Qt does, but a long title ends in an ellipsis."""
        option, painter = QStyleOptionComboBox(), QStylePainter(self)
        self.initStyleOption(option)
        option.currentText = self.fontMetrics().elidedText(
            self.currentText(), Qt.TextElideMode.ElideRight, self.width() - 28
        )
        painter.drawComplexControl(QStyle.ComplexControl.CC_ComboBox, option)
        painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)
        painter.end()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling the panel must not change a setting


class Field(QLineEdit):
    """Reports what the user typed when they finish, and is not overwritten while they type."""

    entered = Signal(str)

    def __init__(self, placeholder: str = "", width: int = 0) -> None:
        super().__init__(placeholderText=placeholder, maxLength=1_000_000)
        if width:
            self.setFixedWidth(width)
        self.setAcceptDrops(False)  # a dropped file is for the window
        self._shown, self._clicked_into = "", False
        self.editingFinished.connect(self._finish)

    def show_text(self, text: str) -> None:
        self._shown = text
        if not self.isModified() and not self.property("invalid") and text != self.text():
            self.setText(text)
            self.setCursorPosition(0)

    def _finish(self) -> None:
        if self.isModified():
            self.setModified(False)
            self.entered.emit(self.text().strip())

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self._clicked_into = event.reason() == Qt.FocusReason.MouseFocusReason

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        """The first click selects one value, so that typing replaces it."""
        super().mouseReleaseEvent(event)
        if self._clicked_into and not self.hasSelectedText() and " " not in self.text():
            self.selectAll()
        self._clicked_into = False

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.isModified():
            self.setText(self._shown)
            return
        super().keyPressEvent(event)
        if event.key() in _ENTER and not self.property("invalid"):
            self.clearFocus()  # so that Space and the arrows drive the run again


class Counter(QSpinBox):
    """A whole number. `counted` is the user's doing."""

    counted = Signal(int)

    def __init__(self, least: int, most: int) -> None:
        super().__init__(minimum=least, maximum=most)
        self.setKeyboardTracking(False)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.valueChanged.connect(self.counted)

    def show_value(self, value: int, most: int | None = None) -> None:
        with QSignalBlocker(self):
            if most is not None and most != self.maximum():  # it lays out the whole window again
                self.setMaximum(most)
            self.setValue(value)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        super().keyPressEvent(event)
        if event.key() in _ENTER:
            self.clearFocus()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        self.clearFocus()  # after a click on an arrow, Space should still play

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Slider(QSlider):
    """Jumps to a click. `moved` is the user's doing; `held` brackets a drag."""

    moved = Signal(int)
    held = Signal(bool)

    def __init__(self, most: int) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setMaximum(most)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.valueChanged.connect(self.moved)

    def show_value(self, value: int, most: int | None = None) -> None:
        with QSignalBlocker(self):
            if most is not None:
                self.setMaximum(most)
            if not self.isSliderDown():
                self.setValue(value)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(True)
        self.held.emit(True)
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            along = round(event.position().x()) - 8
            self.setValue(
                QStyle.sliderValueFromPosition(0, self.maximum(), along, self.width() - 16)
            )

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._let_go()

    def hideEvent(self, event: QHideEvent) -> None:
        self._let_go()  # no release will come

    def _let_go(self) -> None:
        if self.isSliderDown():
            self.setSliderDown(False)
            self.held.emit(False)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()
