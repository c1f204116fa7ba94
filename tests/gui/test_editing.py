"""Changing settings in the forms, and undoing that."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QLocale, QPoint, Qt
from PySide6.QtWidgets import (
    QSpinBox,
)

import gdviz
from tests.gui.controls import cells, choose, shown_text

LEFT = Qt.MouseButton.LeftButton


def test_an_edit_redraws_the_path_and_keeps_the_cursor(window, enter):
    window.findChild(QSpinBox, "iteration").setValue(30)
    state = enter(window, window.hyperparameters.form.fields["lr"], "5e-2")
    assert state.t == 30
    np.testing.assert_array_equal(
        state.results.trace.path[:200], gdviz.fit(example="homes", lr=0.05).path[:200]
    )


def test_a_wrong_value_is_explained_and_the_run_stays(window, enter):
    before = window.store.state.results.trace.plan
    for field, text, message in [
        ("lr", "-1", "above 0"),
        ("lr", "fast", "not a number"),
        ("start", "1 2 3", "needs 2 numbers"),
        ("start", "1e300 0", "too large"),
        ("iterations", "2.5", "whole"),
    ]:
        assert message not in shown_text(window.hyperparameters)
        state = enter(window, window.hyperparameters.form.fields[field], text)
        assert message in shown_text(window.hyperparameters)
        assert state.results.trace.plan == before
        assert not window.commands["undo"].isEnabled()


def test_a_mistyped_formula_stays_in_its_field(launch, enter):
    window = launch(function="bowl")
    field = window.data.form.fields["formula"]
    for text, message in (("x + z", "position 5"), ("sqrt(-1)", "undefined")):
        assert enter(window, field, text).experiment.source == "bowl"
        assert field.text() == text and message in shown_text(window.data)


def test_a_refused_edit_keeps_the_good_one_just_before_it(window, settle):
    window.store.edit(lambda e: e.with_method(lr=0.3))
    window.store.edit(lambda e: replace(e, start=(1e200, 0)))
    experiment = settle(window).experiment
    assert (experiment.run.method.lr, experiment.start) == (0.3, (140, -260))
    assert len(window.store.history.past) == 1


def test_divergence_is_explained_mended_and_undone(window, enter, settle):
    enter(window, window.hyperparameters.form.fields["lr"], "9")
    window.commands["go_to_end"].trigger()
    settle(window)
    assert "Diverged" in window.notice.text.text()
    window.notice.remedy.click()
    assert settle(window).results.trace.status == "converged"
    window.commands["undo"].trigger()
    assert settle(window).results.trace.status == "diverged"


def test_new_scaling_makes_rate_and_start_automatic(window, settle):
    choose(window.data.form.choices["scale"], "Z-score")
    experiment = settle(window).experiment
    assert (experiment.problem.scale, experiment.run.method.lr, experiment.start) == (
        "zscore",
        None,
        None,
    )


def test_a_start_typed_just_outside_the_picture_is_brought_in(launch, enter):
    window = launch(function="bowl")
    contour = window.page("contour")
    start = np.array([0.5, round(contour.view.corners[1, 1] + 0.05, 2)])
    assert not contour.view.holds(start)
    enter(window, window.hyperparameters.form.fields["start"], "{}; {}".format(*start))
    assert contour.view.holds(start)


def test_a_typed_rate_that_overshoots_stays_in_the_picture(launch, enter):
    window = launch(example="homes", scale="zscore", start=[-150, 50], lr=0.5)
    before = window.page("contour").view
    state = enter(window, window.hyperparameters.form.fields["lr"], "1.9")
    assert not before.holds(state.results.trace.path)
    assert window.page("contour").view.holds(state.results.trace.path)


def test_numbers_take_either_mark_in_a_german_locale(launch, enter, request):
    request.addfinalizer(partial(QLocale.setDefault, QLocale()))
    QLocale.setDefault(QLocale("de_DE"))
    window = launch(example="homes")
    for text, lr in (("0,25", 0.25), ("0.125", 0.125)):
        state = enter(window, window.hyperparameters.form.fields["lr"], text)
        assert state.results.trace.plan.segment.lr == lr


def test_features_and_classes_can_be_picked(less_work, launch, settle, qtbot):
    window = launch(example="iris")
    picker = window.data.features
    picker.showPopup()
    picker.search.setText("sepal w")
    qtbot.mouseClick(picker.list.viewport(), LEFT, pos=QPoint(9, 9))
    choose(window.data.negative, "the rest")
    design = settle(window).results.trace.landscape.design
    assert (design.features, design.rows) == (["sepal width", "petal length", "petal width"], 150)


def test_one_run_diverging_does_not_disturb_the_others(window, enter, settle):
    first = window.store.state.results.trace
    window.commands["add_run"].trigger()
    enter(window, window.hyperparameters.form.fields["lr"], "50")
    window.store.show_page("standings")
    assert settle(window).results.traces[0] is first
    tab = window.workspace.drawer.tabs["standings"]
    assert tab.isVisible() and tab.isChecked()
    assert [row[-3] for row in cells(window.page("standings"))] == ["converged", "diverged"]


def test_a_history_is_compared_again_when_the_settings_change(launch, tmp_path, enter, settle):
    window = launch(example="two-points")
    (tmp_path / "mine.csv").write_text("iteration,w1,b\n0,0,0\n1,13,8\n")
    window.homework.open(tmp_path / "mine.csv")
    assert settle(window).verdict.first_wrong_iteration == 1
    fields = window.hyperparameters.form.fields
    assert enter(window, fields["lr"], "0.02").verdict.mistake == "incomplete"
    assert enter(window, fields["iterations"], "1").verdict.matches
