"""What can be done to a control of each kind. Any other widget gets the mouse and the keys."""

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QHelpEvent, QWheelEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractScrollArea,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QSpinBox,
    QSplitterHandle,
    QTabBar,
    QWidget,
)
from shiboken6 import isValid

from gdviz.gui.plotting.plot import Plot

Key, Button, Modifier = Qt.Key, Qt.MouseButton, Qt.KeyboardModifier
TEXTS = [
    *("", "0", "1", "2", "7", "0,3", "20%", "150", "-1", "1e-300", "1e300"),
    *("1e150, -1e150", "1, 2", "1 2 3", "x", "<b>&"),
]
KEYS = [
    *(Key.Key_Left, Key.Key_Right, Key.Key_Up, Key.Key_Down, Key.Key_Return, Key.Key_Tab),
    *(Key.Key_Delete, Key.Key_Escape, Key.Key_Plus, Key.Key_Minus),
]
CONTROLS = (
    *(QAbstractButton, QComboBox, QLineEdit, QPlainTextEdit, QSpinBox, QAbstractSlider),
    *(QAbstractItemView, QTabBar, QMenu, QSplitterHandle),
)


def controls_in(surface):
    """Those on show: Qt's own kinds, and each widget of ours that answers the mouse."""
    return [
        widget
        for widget in (surface, *surface.findChildren(QWidget))
        if widget.isVisible()
        and widget.isEnabled()
        and (isinstance(widget, CONTROLS) or answers_the_mouse(widget))
    ]


def answers_the_mouse(widget):
    ours = (kind for kind in type(widget).__mro__ if kind.__module__.startswith("gdviz"))
    return any({"mousePressEvent", "mouseMoveEvent"} & vars(kind).keys() for kind in ours)


def name_of(widget):
    return f"{type(widget).__name__} {widget.accessibleName()}"


class Hands:
    def __init__(self, qtbot, random):
        self.qtbot, self.random, self.pick = qtbot, random, random.choice

    def work(self, widget):
        match widget:
            case QAbstractButton():
                self.press(widget)
            case QComboBox():
                self.choose(widget)
            case QLineEdit():
                self.type(widget)
            case QPlainTextEdit():
                widget.setPlainText(self.pick(TEXTS))
            case QSpinBox():
                widget.setValue(self.pick([0, 1, 2, 3, 4, 60]))
            case QTabBar():
                widget.setCurrentIndex(self.random.randrange(widget.count()))
            case QMenu():
                self.run_one_of(widget.actions())
                widget.close()
            case QAbstractItemView():
                self.edit_cell(widget)
            case _:
                self.pick([self.drag, self.drag, self.hover, self.scroll, self.keys])(widget)

    def press(self, button):
        """A click on a button with a menu would wait until the menu closes."""
        if menu := getattr(button, "menu", lambda: None)():
            menu.popup(button.mapToGlobal(QPoint()))
        else:
            button.click()

    def choose(self, box):
        if "showPopup" in vars(type(box)):
            box.showPopup()
        elif box.count():
            box.setCurrentIndex(index := self.random.randrange(box.count()))
            box.activated.emit(index)

    def type(self, field):
        field.setFocus()
        field.selectAll()
        self.qtbot.keyClick(field, Key.Key_Delete)
        field.insert(text := self.pick(TEXTS))
        print(f"  types {text!r}")
        self.qtbot.keyClick(field, self.pick([Key.Key_Return] * 4 + [Key.Key_Escape]))

    def run_one_of(self, actions):
        usable = [a for a in actions if a.isEnabled() and a.text() and a.objectName() != "quit"]
        if usable:
            action = self.pick(usable)
            print(f"  picks {action.text()}")
            action.trigger()

    def edit_cell(self, grid):
        model, root = grid.model(), grid.rootIndex()
        if not model.rowCount(root):
            return
        columns = model.columnCount(root) if grid.inherits("QTableView") else 1
        cell = model.index(*map(self.random.randrange, (model.rowCount(root), columns)))
        grid.setCurrentIndex(cell)
        way = self.pick(["edit", "edit", "copy", "paste", "menu", "click"])
        print(f"  {way}: row {cell.row()}, column {cell.column()}")
        if way == "edit" and model.flags(cell) & Qt.ItemFlag.ItemIsEditable:
            model.setData(cell, self.pick(TEXTS))
        elif way in ("copy", "paste"):
            grid.setFocus()
            key = Key.Key_C if way == "copy" else Key.Key_V
            self.qtbot.keyClick(grid, key, Modifier.ControlModifier)
        elif way == "menu":
            self.run_one_of(grid.actions())
        else:
            corner = grid.visualRect(cell).topLeft() + QPoint(9, 9)  # where a tick box would be
            self.qtbot.mouseClick(grid.viewport(), Button.LeftButton, pos=corner)

    def spot(self, widget):
        """Anywhere in it. In a plot, often on a thing that it has a tip for."""
        if isinstance(widget, Plot) and self.random.random() < 0.5:
            things = [point for tip in widget.tips() for point in tip.points.reshape(-1, 2)[:3]]
            if widget.objectName() == "fit" and widget.picture:
                things += [*widget.places()[:5]]
            if held := [thing for thing in things if widget.view.holds(thing)]:
                return QPointF(*widget.view.pixels(self.pick(held))).toPoint()
        return QPoint(*(self.random.randint(0, side) for side in widget.size().toTuple()))

    def drag(self, widget):
        target, place = _target_of(widget), self.spot(widget)
        button = self.pick([Button.LeftButton] * 4 + [Button.RightButton])
        double = self.random.random() < 0.15
        print(f"  {button.name} {'twice ' if double else ''}at {place.toTuple()}")
        (self.qtbot.mouseDClick if double else self.qtbot.mousePress)(target, button, pos=place)
        for _ in range(self.random.randrange(3)):
            if isValid(target):  # the drag may have replaced it
                self.qtbot.mouseMove(target, place := self.spot(widget))
                self.qtbot.wait(self.pick([0, 5]))
        if isValid(target):
            self.qtbot.mouseRelease(target, button, pos=place)

    def hover(self, widget):
        target, place = _target_of(widget), self.spot(widget)
        self.qtbot.mouseMove(target, place)
        QApplication.sendEvent(target, QHelpEvent(QEvent.Type.ToolTip, place, place))

    def scroll(self, widget):
        """The most turns reach either end of the zoom."""
        place, turn = QPointF(self.spot(widget)), QPoint(0, self.pick([-1200, 1200]))
        plain = Button.NoButton, Modifier.NoModifier, Qt.ScrollPhase.NoScrollPhase, False
        turns = self.random.choices([1, 5, 25, 420], [20, 10, 5, 1])[0]
        print(f"  scrolls {turns} times by {turn.y()}")
        for _ in range(turns):
            wheel = QWheelEvent(place, place, QPoint(), turn, *plain)
            QApplication.sendEvent(_target_of(widget), wheel)

    def keys(self, widget):
        if widget.focusPolicy() != Qt.FocusPolicy.NoFocus:
            widget.setFocus()
            for key in self.random.choices(KEYS, k=3):
                if isValid(widget) and widget.hasFocus():
                    print(f"  {key.name}")
                    self.qtbot.keyClick(widget, key)


def _target_of(widget):
    return widget.viewport() if isinstance(widget, QAbstractScrollArea) else widget
