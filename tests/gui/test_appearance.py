"""Themes, the layout and the keyboard."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QComboBox,
    QHeaderView,
    QLineEdit,
    QScrollBar,
    QSpinBox,
    QTabBar,
    QWidget,
)

from gdviz.data.generators import generate
from gdviz.gui.state.preferences import Preferences
from tests.gui.cases import EVERY_PAGE


def test_theme_and_layout_are_remembered(launch):
    first = launch(example="homes")
    first.commands["dark"].trigger()
    first.workspace.plots.setSizes([300, 700])
    first.close()
    second = launch(example="homes")
    assert second.store.state.theme.name == "dark"
    assert second.workspace.landscape.width() < 0.6 * second.workspace.model.width()


def test_damaged_settings_count_as_none(launch):
    for name in ("theme", "window", "pictures", "drawer", "recent"):
        Preferences()[name] = 7
    window = launch(example="homes")
    assert (window.store.state.theme.name, window.preferences.recent) == ("light", [])
    assert window.preferences.text("drawer") == "7" and not window.workspace.drawer.shown


def test_presenting_hides_the_panels_and_enlarges_type(window, settle):
    window.commands["present"].trigger()
    assert settle(window).theme.zoom > 1 and not window.data.isVisible()
    window.commands["leave"].trigger()
    assert window.data.isVisible()


def test_every_control_has_a_name_and_takes_the_keyboard(launch):
    window = launch(generate("line"))
    for page in EVERY_PAGE:
        window.page(page.name)
    kinds = (
        QAbstractButton,
        QComboBox,
        QLineEdit,
        QAbstractSlider,
        QSpinBox,
        QAbstractItemView,
        QTabBar,
    )
    inner = QSpinBox, QComboBox, QAbstractItemView, QTabBar
    controls = [
        widget
        for widget in window.findChildren(QWidget)
        if isinstance(widget, kinds)
        and not isinstance(widget, QScrollBar | QHeaderView)
        and not isinstance(widget.parent(), inner)
        and not isinstance(widget.parent().parent(), QComboBox)
        and not widget.objectName().startswith("qt_")
    ]
    assert len(controls) > 40
    assert not [c for c in controls if not c.accessibleName()]
    assert not [c for c in controls if c.height() and not c.focusPolicy() & Qt.FocusPolicy.TabFocus]


def test_the_first_screen_fits_1280_by_720(window, settle):
    window.commands["add_run"].trigger()
    window.store.show_page("step")
    settle(window)
    assert window.minimumSizeHint().width() <= 1280
    assert not window.workspace.sidebar.verticalScrollBar().isVisible()


def test_no_shortcut_is_one_that_a_mac_keeps_for_itself(window):
    used = {keys.toString() for action in window.commands.values() for keys in action.shortcuts()}
    assert "Ctrl+O" in used and not used & {"Ctrl+M", "Ctrl+H", "Ctrl+Space", "Ctrl+Tab"}
