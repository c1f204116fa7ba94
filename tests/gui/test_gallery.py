"""The gallery of examples and lessons, used as a learner would."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QAbstractButton, QMessageBox, QScrollArea

import gdviz
from gdviz.data.edits import set_values
from gdviz.engine.experiment.examples import examples, open_example
from gdviz.engine.experiment.opening import open_experiment
from gdviz.gui.dialogs.making import MakeDialog
from gdviz.gui.gallery.dialog import OWN_FORMULA, Gallery
from gdviz.gui.gallery.thumbnail import thumbnail
from gdviz.gui.theme import DARK, LIGHT
from gdviz.maths.functions.named import FUNCTIONS
from gdviz.teaching.lessons import built_in

SIZE = QSize(216, 104)


@pytest.fixture
def window(launch):
    return launch(example="two-points", iterations=0)


@pytest.fixture
def gallery(window, qtbot, monkeypatch):
    monkeypatch.setattr("gdviz.gui.gallery.thumbnail.MAX_ITERATIONS", 1)

    def opened():
        window.commands["examples"].trigger()
        (shown,) = (one for one in window.findChildren(Gallery) if one.isVisible())
        qtbot.waitUntil(shown.isActiveWindow)
        return shown

    return opened


def named(gallery, name):
    (found,) = (b for b in gallery.findChildren(QAbstractButton) if b.accessibleName() == name)
    return found


def pixels(image):
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., 2::-1]


def holds(picture, colour):
    return (picture == QColor(colour).getRgb()[:3]).all(axis=-1).any()


def test_everything_has_a_card_of_its_own_with_a_line_and_a_picture(window, gallery, settle):
    shown = gallery()
    settle(window)
    for one in (*examples().values(), *FUNCTIONS.values(), *built_in().values()):
        assert one.about and named(shown, one.title).about == one.about
    drawn = [pixels(card.image) for card in shown.cards.values()]
    assert len({one.tobytes() for one in drawn}) == len(examples()) + len(FUNCTIONS)


def test_it_fits_the_window_and_cuts_no_card(window, gallery):
    for size in ((1366, 700), (1280, 660), (1000, 640)):
        window.resize(*size)
        shown = gallery()
        assert shown.width() <= window.width() and shown.height() <= window.height()
        for area in shown.findChildren(QScrollArea):
            for card in area.widget().findChildren(QAbstractButton):
                assert card.geometry().right() < area.viewport().width()
                assert card.height() >= card.sizeHint().height()
        shown.reject()


def test_one_click_opens_it(window, gallery, qtbot):
    store = window.store
    window.setUpdatesEnabled(False)  # nothing here is looked at
    for name, opened in {
        "Home prices": lambda: store.state.name == "Home prices",
        "Rosenbrock": lambda: store.state.experiment.source == "rosenbrock",
        "Your own formula": lambda: store.state.experiment.source == OWN_FORMULA,
        "One step by hand": lambda: store.state.bookmark is not None,
        "Make data…": lambda: window.findChild(MakeDialog) is not None,
    }.items():
        shown = gallery()
        qtbot.mouseClick(named(shown, name), Qt.MouseButton.LeftButton)
        assert not shown.isVisible()
        qtbot.waitUntil(opened)


def test_the_keyboard_reaches_a_card_and_shows_its_credit(window, gallery, qtbot):
    for last in (Qt.Key.Key_Return, Qt.Key.Key_Space):
        shown = gallery()
        for key in (Qt.Key.Key_Down, Qt.Key.Key_Down, Qt.Key.Key_Right):
            qtbot.keyClick(shown.focusWidget(), key)
        card = shown.focusWidget()
        (example,) = (one for one in examples().values() if one.title == card.title)
        assert example is not examples()["homes"] and example.credit in shown.credit.text()
        assert card.visibleRegion().contains(card.rect().bottomRight() - QPoint(1, 1))
        qtbot.keyClick(card, last)
        qtbot.waitUntil(lambda title=example.title: window.store.state.name == title)
        assert not window.store.state.playing
        window.store.undo()


def test_unsaved_data_is_asked_about(window, gallery, qtbot, user, settle):
    window.store.edit(lambda e: replace(e, source=set_values(e.table, 0, {"price": 1})))
    before = settle(window).experiment
    user.answers = [QMessageBox.StandardButton.Cancel]
    named(gallery(), "Rings").click()
    qtbot.waitUntil(lambda: bool(user.asked))
    assert window.store.state.experiment is before


@pytest.mark.parametrize("theme", [LIGHT, DARK])
def test_a_thumbnail_has_the_themes_colours_and_the_screens_pixels(qapp, theme):
    image = thumbnail(open_example("homes"), theme, SIZE, 1.5)
    assert image.size() == QSize(324, 156)
    contour, fit = np.hsplit(pixels(image), 2)
    assert holds(contour, theme.star) and holds(contour, theme.runs[0])
    assert holds(fit, theme.card) and holds(fit, theme.runs[0])


@pytest.mark.parametrize("slope", [1, -1])
def test_a_thumbnail_shows_the_fit_to_the_data_as_it_is(qapp, slope):
    experiment = open_experiment([1, 2, 3, 4], slope * np.array([-3, -1.2, 1.2, 3]))
    image = thumbnail(experiment, LIGHT, SIZE, 2)
    fit = np.hsplit(pixels(image), 2)[1]
    down, across = (fit == QColor(LIGHT.runs[0]).getRgb()[:3]).all(axis=-1).nonzero()
    assert slope * np.corrcoef(across, -down)[0, 1] > 0.99


def test_the_lines_tell_the_truth():
    assert gdviz.fit(example="two-points", iterations=1).parameters.tolist() == [6.5, 4]
    assert len(gdviz.fit(example="breast-cancer", iterations=0).features) == 30
    assert gdviz.fit(example="iris").metrics["accuracy"] < 1
    for name in ("two-wells", "rastrigin"):
        assert gdviz.fit(function=name).findings[0].code == "local-minimum"
