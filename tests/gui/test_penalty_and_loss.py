"""The penalty's shape, runs with their own costs, and the Loss plot, through the window."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QCheckBox

from gdviz.common.errors import InputError
from gdviz.engine.experiment.editing import duplicate_run, with_own
from gdviz.engine.experiment.opening import open_experiment
from gdviz.engine.experiment.viewing import END, Viewing
from gdviz.engine.saving import Document, load_document, save_document
from gdviz.gui.plotting.marks import legend_of, plane_notes

PENGUINS = {"example": "penguins", "features": ["flipper_length_mm", "bill_depth_mm"]}


@pytest.fixture
def add_run(settle):
    def add(window, **own):
        window.store.edit(lambda e: with_own(duplicate_run(e), **own), cursor=END)
        return settle(window)

    return add


@pytest.fixture
def loss_view(settle):
    def show(window):
        window.store.show_page("loss")
        settle(window)
        return window.page("loss")

    return show


def test_the_shape_is_drawn_exported_and_switched_off(launch, settle, qtbot, draw):
    window = launch(**PENGUINS, l1=30000, start=[0, 0, 4200])  # b is right, so the slice is true
    contour = window.page("contour")
    assert contour.view.holds(np.vstack(contour.penalty_layer.shape.same_penalty))
    assert "same penalty" in draw(window, "on.svg", "contour").read_text("utf-8")
    qtbot.mouseClick(contour.tools[0].findChild(QCheckBox), Qt.LeftButton, pos=QPoint(8, 10))
    assert settle(window).document.viewing.penalty_shape is False
    assert contour.penalty_layer.shape is None
    assert "same penalty" not in draw(window, "off.svg", "contour").read_text("utf-8")


def test_the_shape_stays_when_the_only_run_is_hidden(launch, settle, draw):
    window = launch(**PENGUINS, l1=30000, start=[0, 0, 4200])
    window.store.edit(lambda experiment: experiment.with_run(visible=False))
    settle(window)
    assert "same penalty" in draw(window, "hidden.svg", "contour").read_text("utf-8")


def test_the_choice_is_saved(tmp_path):
    document = Document(open_experiment(**PENGUINS, l1=30000), Viewing(penalty_shape=False))
    save_document(path := tmp_path / "lasso.gdviz", document)
    assert load_document(path).viewing.penalty_shape is False


def test_the_shape_waits_to_be_asked_for_beside_a_bias(launch, settle):
    window = launch(example="homes", l2=20)
    assert window.page("contour").penalty_layer.shape is None
    window.store.view(penalty_shape=True)
    settle(window)
    assert len(window.page("contour").penalty_layer.shape.same_penalty) == 2


def test_captions_say_what_differs(launch, add_run):
    window = launch(example="homes", iterations=20)
    assert plane_notes(add_run(window, scale="minmax"), "Colours") == []
    assert window.page("cost").note == ""
    assert "2 runs have a different cost" in plane_notes(add_run(window, l2=5.0), "Colours")[0]
    assert "different cost" in window.page("cost").note
    state = add_run(window, degree=2)
    assert plane_notes(state, "Colours") == ["3 runs are not drawn: they have other parameters"]
    assert len(legend_of(state, state.results.on_plane)) == 1


def test_excess_is_over_each_runs_own_minimum(window, add_run):
    window.store.view(cost_axis="excess")
    add_run(window, l2=20.0)
    plain, penalised = window.page("cost").series
    for series in (plain, penalised):
        assert 0 < series.values[-1] < 1e-8 * series.values[0]


def test_rows_stand_on_the_huber_curve_beside_squared_error(window, add_run, loss_view, settle):
    state = add_run(window, loss="huber", delta=30.0)
    view = loss_view(window)
    error, loss = view.places().T
    assert loss == pytest.approx(np.where(abs(error) < 30, error**2 / 2, 30 * (abs(error) - 15)))
    assert loss.mean() == pytest.approx(state.results.trace.costs[-1])
    assert [name for name, *_ in view.legend()] == ["Huber, δ = 30", "Squared error"]
    corners = view.view.corners
    window.store.set(cursor=1)
    settle(window)
    assert (view.view.corners == corners).all()


def test_two_classes_stand_on_two_curves(launch, loss_view):
    window = launch(example="iris")
    window.store.set(cursor=20)
    a, loss = loss_view(window).places().T
    assert (np.isclose(loss, -np.log(a)) | np.isclose(loss, -np.log(1 - a))).all()
    assert loss.mean() == pytest.approx(window.store.state.results.trace.costs[20])


def test_large_data_is_sampled_and_may_diverge(launch, loss_view):
    x = np.random.default_rng(0).normal(size=(3000, 1))
    window = launch(x, x[:, 0] + 1, lr=50)
    window.store.set(cursor=END, row=5)
    assert loss_view(window).note() == "400 of 3,000 rows; 400 outside the picture"


def test_a_function_has_no_loss_to_export(launch, draw):
    with pytest.raises(InputError, match="no rows"):
        draw(launch(function="x^2 + y^2"), "loss.png", "loss")
