"""Play, Pause and the steps."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QSpinBox,
)

from tests.gui.controls import shown_text


def test_transport(window, qtbot):
    box, last = window.findChild(QSpinBox, "iteration"), window.store.state.results.last
    for name, iteration in [
        ("step_forward", 1),
        ("step_forward", 2),
        ("step_back", 1),
        ("go_to_end", last),
        ("step_forward", last),
        ("restart", 0),
        ("step_back", 0),
    ]:
        window.findChild(QAction, name).trigger()
        assert box.value() == iteration
    play = window.findChild(QAction, "play")
    window.store.view(speed=1000)
    play.trigger()
    assert play.isChecked()
    qtbot.waitUntil(lambda: not play.isChecked())
    assert box.value() == last


def test_pause_is_immediate_and_the_window_goes_quiet(window, qtbot):
    window.commands["play"].trigger()
    qtbot.waitUntil(lambda: window.store.state.t > 1)
    window.commands["play"].trigger()
    with qtbot.assertNotEmitted(window.store.changed, wait=200):
        pass


def test_phases_walk_through_one_iteration(window):
    window.store.show_page("step")
    window.commands["phases"].trigger()
    seen = []
    for _ in range(5):
        seen.append(shown_text(window.workspace.drawer).split(" → ")[0])
        window.grab()
        window.commands["step_forward"].trigger()
    phases = ("Predict", "Error", "Gradient", "Update")
    assert seen == [*(f"{phase} · iteration 0" for phase in phases), "Predict · iteration 1"]


def test_play_is_not_paced_by_a_clock_that_is_coarse_on_windows(window, qtbot, monkeypatch):
    monkeypatch.setattr("time.monotonic", lambda: 0.0)
    window.commands["play"].trigger()
    qtbot.waitUntil(lambda: window.store.state.t > 0)


def test_a_swarm_that_is_released_at_the_end_is_seen_from_its_start(window, settle):
    window.player.go_to_end()
    assert settle(window).t > 0
    window.commands["swarm_1024"].trigger()
    assert settle(window).t == 0
