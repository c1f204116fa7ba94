"""What a newcomer sees, and can do without reading anything."""

import re
from collections import Counter

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QHelpEvent, QNativeGestureEvent, QPointingDevice
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QLineEdit, QToolTip, QWidget

from gdviz.engine.experiment.opening import open_experiment
from gdviz.engine.export.formats import finished_results
from gdviz.gui.layout.pages import VIEWS
from gdviz.gui.plotting.axes import Scale

Key = Qt.Key


@pytest.fixture
def laptop(less_work, launch, settle):
    def laptop(*args, **options):
        window = launch(*args, **options)
        window.resize(1366, 700)
        settle(window)
        return window

    return laptop


def tip_at(view, place):
    spot = QPoint(*view.view.pixels(np.array(place)).round().astype(int).tolist())
    QApplication.sendEvent(view.viewport(), QHelpEvent(QEvent.Type.ToolTip, spot, spot))
    return QToolTip.text()


@pytest.mark.parametrize("example", ["homes", "longley", "breast-cancer", "rings"])
def test_both_pictures_are_large_and_nothing_scrolls(laptop, example):
    window = laptop(example=example)
    assert min(*window.page("contour").view.area[2:], *window.page("fit").view.area[2:]) >= 380
    assert not window.workspace.sidebar.verticalScrollBar().isVisible()


def test_a_circle_is_round(laptop):
    across, up = laptop(example="rings").page("fit").view.pixel_moves(np.ones(2))
    assert across == pytest.approx(-up, rel=0.01)


def test_the_equation_is_live_and_in_the_files_units(laptop):
    window = laptop({"x": [1, 2, 3], "y": [12, 14, 16]}, lr=0.5)
    fit = window.page("fit")
    assert fit.headline().text == "y = 0 · x + 0"
    window.player.go_to_end()
    assert fit.headline().text == "y = 2 · x + 10"
    assert "y = 2 · x + 10" in fit.accessibleDescription()


def test_a_far_line_is_seen_from_the_start_and_the_frame_then_closes_in(laptop):
    window = laptop([1, 2, 3], [1000, 1001, 1003], lr=0.3)
    fit = window.page("fit")
    assert fit.view.holds(np.array([[2, 0], [3, 1003]]))
    window.player.go_to_end()
    assert np.ptp(fit.view.corners[:, 1]) < 10


def test_hovering_says_what_a_thing_is(laptop, settle):
    window = laptop(example="homes")
    window.player.seek(2)
    trace, contour, fit = settle(window).results.trace, window.page("contour"), window.page("fit")
    assert "The start" in tip_at(contour, trace.path[0])
    assert "best fit" in tip_at(contour, trace.optimum.theta)
    assert "Iteration 2" in tip_at(contour, trace.path[2])
    assert "The path" in tip_at(contour, trace.path[:2].mean(axis=0))
    assert "map of the cost" in tip_at(contour, (450, 200))
    assert "size = 2.26, price = 466" in tip_at(fit, (2.26, 466))
    assert "The best fit" in tip_at(fit, (2.4, trace.optimum.theta @ (2.4, 1)))


def test_every_plot_describes_its_current_values(laptop, settle):
    window = laptop(example="homes")
    window.player.seek(1)
    cost = f"{settle(window).results.trace.costs[1]:,.0f}"
    for page in (page for page in VIEWS if page.applies(window.store.state)):
        window.store.show_page(page.name)
        settle(window)
        assert f"Iteration 1: cost J = {cost}" in window.page(page.name).accessibleDescription()


def test_no_two_controls_share_a_name(laptop, settle):
    window = laptop(example="iris")
    window.commands["add_run"].trigger()
    for form in (window.data.form, window.hyperparameters.form):
        form.toggle.click()
    window.store.show_page("step")
    settle(window)
    controls = [
        widget
        for widget in window.findChildren(QWidget)
        if isinstance(widget, QAbstractButton | QComboBox | QLineEdit) and widget.isVisible()
    ]
    names = Counter(filter(None, (control.accessibleName() for control in controls)))
    assert len(names) > 40 and [name for name, count in names.items() if count > 1] == []


def test_space_plays_wherever_the_focus_is_and_enter_presses(window, qtbot):
    for control in (
        window.data.opener,
        window.workspace.drawer.tabs["result"],
        window.data.features,
    ):
        control.setFocus()
        for playing in (True, False):
            qtbot.keyClick(control, Key.Key_Space)
            assert window.store.state.playing is playing
    field = window.hyperparameters.form.fields["start"]
    field.setFocus()
    qtbot.keyClick(field, Key.Key_Space)
    assert not window.store.state.playing
    qtbot.keyClick(field, Key.Key_Escape)
    (tab := window.workspace.drawer.tabs["result"]).setFocus()
    qtbot.keyClick(tab, Key.Key_Return)
    assert window.page("result").isVisible()


def test_a_pinch_zooms_about_the_fingers(window, pixel):
    contour = window.page("contour")
    before, spot = np.ptp(contour.view.corners, axis=0), QPointF(pixel(contour, (200, 0)))
    kind, device = Qt.NativeGestureType.ZoomNativeGesture, QPointingDevice.primaryPointingDevice()
    pinch = QNativeGestureEvent(
        kind, device, 2, spot, spot, contour.mapToGlobal(spot), 1.0, QPointF()
    )
    QApplication.sendEvent(contour.viewport(), pinch)
    assert np.ptp(contour.view.corners, axis=0) == pytest.approx(before / 2)
    assert contour.view.pixel((200, 0)) == pytest.approx(spot.toTuple(), abs=1.5)


def test_the_cost_curve_is_the_timeline_and_gives_the_first_steps_room(laptop, qtbot, pixel):
    window = laptop(example="homes", lr=0.01, iterations=20_000)
    window.player.go_to_end()
    qtbot.waitUntil(lambda: window.store.state.t == 20_000)
    cost = window.page("cost")
    spot = pixel(cost, (np.log1p(30), cost.view.corners[:, 1].mean()))
    qtbot.mouseClick(cost.viewport(), Qt.MouseButton.LeftButton, pos=spot)
    assert window.store.state.t == 30 and spot.x() > cost.width() / 3


def test_the_drawer_opens_closes_and_is_remembered(less_work, launch, settle):
    window = launch(example="homes")
    drawer, closed = window.workspace.drawer, window.workspace.drawer.height()
    for name in ("weights", "result"):
        drawer.tabs[name].click()
        settle(window)
        assert [page.name for page in drawer.shown] == [name] and drawer.height() > closed + 150
    drawer.tabs["result"].click()
    settle(window)
    assert drawer.height() == closed
    window.commands["drawer"].trigger()
    window.close()
    assert launch(example="iris").page("result").isVisible()


def test_a_file_that_names_a_chart_and_numbers_shows_both(window):
    window.store.view(pages=("surface", "slope", "result", "cost"))
    assert all(window.page(name).isVisible() for name in ("surface", "slope", "result", "cost"))


def test_a_row_does_not_vanish_when_it_is_set_to_its_default(window, settle):
    choice = window.data.form.choices["scale"]
    choice.activated.emit(choice.findText("Z-score"))
    assert settle(window).experiment.problem.scale == "zscore" and choice.isVisible()


def test_the_tour_is_offered_once_and_covers_nothing_that_it_points_to(laptop):
    window = laptop(example="homes")
    window.greet()
    tour, titles = window.tour, set()
    while tour.next.click() or tour.isVisible():
        titles.add(tour.title.text())
        assert window.rect().contains(tour.geometry())
        assert not tour.geometry().intersects(window.findChild(QWidget, "ring").geometry())
    assert len(titles) == 5
    again = laptop(example="homes")
    again.greet()
    assert not again.tour.isVisible()


@pytest.mark.parametrize(
    "options",
    [
        {"example": "homes"},
        {"example": "two-points"},
        {"example": "plateau"},
        {"function": "rosenbrock"},
    ],
)
def test_play_takes_about_ten_seconds_and_starts_slowly(options):
    results = finished_results(open_experiment(**options))
    assert 9 < results.pace.time_of(results.last) < 11
    assert 0.75 < results.pace.time_of(3) < 2.5


def test_play_moves_smoothly_between_steps(window, qtbot):
    path = window.store.state.results.trace.path
    window.commands["play"].trigger()
    qtbot.waitUntil(lambda: 0.1 < window.store.state.glide < 0.9)
    state = window.store.state
    shares = (state.parameters(state.results.trace) - path[state.t]) / np.diff(path, axis=0)[
        state.t
    ]
    assert shares == pytest.approx([state.glide] * 2)
    window.commands["play"].trigger()
    assert window.store.state.glide == 0


@pytest.mark.parametrize("seed", range(4))
def test_an_axis_has_one_number_style(seed):
    rng = np.random.default_rng(seed)
    for _ in range(200):
        size, log = 10 ** rng.uniform(-12, 12), rng.random() < 0.5
        ends = np.sort(rng.normal(size=2)) * (6 if log else size)
        ticks = Scale(log=log).ticks(ends, 8)
        assert ticks, ends
        labels = [text for _, text in ticks if text != "0"]
        assert len({bool(re.search("[⁰¹²³⁴⁵⁶⁷⁸⁹]", text)) for text in labels}) <= 1, labels
        decimals = {len(text.split()[0].partition(".")[2]) for text in labels}
        assert log or len(decimals) <= 1, labels
        for at, text in ticks:
            plain = text.translate(str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789", ",\u2009"))
            plain = (
                plain.replace("×10", "e") if "×" in text or text[-1].isascii() else f"1e{plain[2:]}"
            )
            assert float(plain) == pytest.approx(10**at if log else at, rel=1e-9)


def test_a_fault_in_painting_is_reported_and_the_window_goes_on(window, qtbot, monkeypatch):
    with monkeypatch.context() as patch, qtbot.captureExceptions() as raised:
        patch.setattr(window.page("fit"), "headline", iter(()).__next__)
        window.page("fit").repaint_live()
        qtbot.waitUntil(lambda: bool(raised))
    assert raised[0][0] is StopIteration and window.isVisible()
