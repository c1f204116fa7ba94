"""The Sweep tab, through the window."""

import threading
import time

import numpy as np
import pytest
from PySide6.QtCore import Qt

import gdviz
from gdviz.cli import main
from gdviz.common.progress import report
from gdviz.engine.experiment.comparisons import compared
from gdviz.engine.sweeps import sweep as engine

LEFT = Qt.MouseButton.LeftButton
X = np.random.default_rng(3).uniform(-2, 2, 30)
WAVE = {"x": X, "y": np.sin(2 * X) + np.random.default_rng(4).normal(0, 0.25, 30)}


@pytest.fixture
def choose(settle):
    def choose(window, label, wait=True):
        window.store.show_page("sweep")
        view = window.page("sweep")
        at = view.choice.findText(label)
        assert at >= 0
        view.choice.activated.emit(at)
        if wait:
            settle(window)
        return view

    return choose


@pytest.fixture
def click(qtbot, pixel, settle):
    def click(window, value):
        view = window.page("sweep")
        x = view.picture.places[view.sweep.values.index(value)]
        qtbot.mouseClick(
            view.viewport(), LEFT, pos=pixel(view, (x, view.view.corners[:, 1].mean()))
        )
        return settle(window).experiment

    return click


def test_rows_are_held_out_with_one_click(launch, choose, qtbot, settle):
    window = launch(WAVE, iterations=5)
    view = choose(window, "Degree")
    assert "Without validation" in view.headline().text
    qtbot.mouseClick(view.offer, LEFT)
    settle(window)
    expected = gdviz.sweep(WAVE, validation=0.2, over="degree")
    assert view.sweep.validation_costs == pytest.approx(expected.validation_cost)
    assert not view.offer.isVisible() and "underfits" in view.accessibleDescription()


@pytest.mark.parametrize(
    ("label", "name", "value"),
    [("L2 penalty λ", "l2", 0), ("Weights by λ₁", "l1", 0), ("Degree", "degree", 3),
     ("Training rows", "rows", 10), ("Batch size", "batch_size", 5)],
)  # fmt: skip
def test_a_click_adopts_a_value_and_nothing_is_fitted_again(
    launch, choose, click, label, name, value
):
    window = launch(WAVE, iterations=5, validation=0.2, degree=2, l2=1, l1=1)
    view = choose(window, label)
    before = view.sweep.done[value]
    assert click(window, value).value(name) == value
    assert view.sweep.done[value] is before
    trace = window.store.state.results.trace
    theta = trace.optimum.theta if view.sweep.of_problem else trace.path[-1]
    assert before.theta == pytest.approx(theta)


def test_side_by_side_it_follows_the_selected_run(launch, choose, click, settle):
    window = launch(WAVE, iterations=5, validation=0.2)
    window.store.edit(lambda experiment: compared(experiment, "degree", [1, 6]))
    window.store.select_run(1)
    assert settle(window).side_by_side
    view = choose(window, "L2 penalty λ")
    assert view.sweep.costs == pytest.approx(
        gdviz.sweep(WAVE, validation=0.2, degree=6, over="l2").cost
    )
    choose(window, "Degree")
    assert [run.own["degree"] for run in click(window, 4).runs] == [1, 4]


def test_a_setting_that_does_not_apply_gives_the_rates(launch, settle):
    window = launch(function="bowl")
    window.store.view(sweep_over="l2", sweep_weights=True, pages=("sweep",))
    settle(window)
    assert window.page("sweep").choice.currentText() == "Learning rate α"
    window.store.view(sweep_over="lr", momentum_map=True)
    assert window.page("sweep").choice.currentText() == "α × β"


def test_a_slow_sweep_shows_what_it_has_and_can_stop(launch, choose, qtbot, settle, monkeypatch):
    go_on, best_fit = threading.Event(), engine.best_fit

    def slow(experiment, known):
        while experiment.problem.degree > 1 and not go_on.is_set():
            time.sleep(0.01)
            report(0)
        return best_fit(experiment, known)

    monkeypatch.setattr(engine, "best_fit", slow)
    monkeypatch.setattr("gdviz.gui.views.sweep.view.SLOW", 0)
    window = launch(WAVE, iterations=5)
    view = choose(window, "Degree", wait=False)
    qtbot.waitUntil(lambda: bool(view.sweep and view.offer.isVisible()))
    qtbot.mouseClick(view.offer, LEFT)
    settle(window)
    assert (view.headline().text, list(view.sweep.done)) == ("Stopped", [1])
    go_on.set()
    qtbot.mouseClick(view.offer, LEFT)
    settle(window)
    assert view.sweep.finished


def test_every_kind_draws_extreme_data(launch, choose, extreme, monkeypatch):
    monkeypatch.setattr("gdviz.engine.runs.plan.OPEN_ENDED", 20)
    monkeypatch.setattr("gdviz.engine.runs.recording.NETWORK_BUDGET", 20)
    window = launch(extreme, iterations=5, validation=0.3 * (len(extreme["y"]) > 3))
    view = choose(window, "Degree")
    for label in map(view.choice.itemText, range(2, view.choice.count())):
        assert choose(window, label).picture


def test_the_command_line_chooses_the_setting(tmp_path, qapp):
    def words(*options):
        with pytest.raises(SystemExit) as ended:
            main(["export", "--example", "rings", "-o", str(tmp_path / "a.svg"), *options])
        return ended.value.code or (tmp_path / "a.svg").read_text("utf-8")

    drawing = words("--view", "sweep", "--over", "degree", "--validation", "0.3")
    assert all(f">{word}<" in drawing for word in ("underfits", "overfits", "validation", "now"))
    assert "exactly 0" in words("--over", "l1", "--paths")
    assert words("--over", "degree", "--paths") == words("--over", "l2", "--view", "fit") == 2
