"""The Model fit view with many classes, a threshold, and runs that have their own settings."""

from unittest.mock import patch

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from sklearn.datasets import load_iris
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import confusion_matrix, precision_score, recall_score
from sklearn.preprocessing import StandardScaler

from gdviz.engine.experiment.editing import duplicate_run, with_own
from gdviz.gui.plotting.canvas import Canvas
from gdviz.gui.theme import THEMES
from gdviz.gui.views.fit.borders import borders
from gdviz.gui.views.fit.choice import PICTURES, Inputs
from gdviz.gui.widgets.symbols import class_mark
from gdviz.maths.models import Task
from tests.gui.alone import exported, finished

X, Y = load_iris(return_X_y=True)
LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def enlarged(less_work, qtbot, settle):
    """The state at the end of the run, once the view fills the window."""

    def enlarge(window):
        window.store.set(maximised="model", cursor=1000)
        qtbot.waitUntil(lambda: window.page("fit").width() > 1100)
        return settle(window)

    return enlarge


@pytest.fixture
def fitted(launch, enlarged):
    """The window at the end of a run on some columns of iris, and scikit-learn's probabilities."""

    def fit(columns, y=Y, **options):
        model = "softmax" if y.max() > 1 else "logistic"
        window = launch(X[:, columns], y, model=model, l2=1, optimizer="newton", **options)
        enlarged(window)
        scaler = StandardScaler().fit(X[:, columns])
        theirs = LogisticRegression(tol=1e-10).fit(scaler.transform(X[:, columns]), y)
        return window, window.page("fit"), lambda at: theirs.predict_proba(scaler.transform(at))

    return fit


def places_of(view, colour):
    """Where the view has pixels of exactly this colour, in the data's units."""
    with patch.object(Canvas, "write"), patch.object(view, "headed", False):  # they have it too
        image = view.grab().toImage()
    pixels = np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), -1)
    return view.view.data(np.argwhere(pixels == QColor(colour).rgba())[:, ::-1] + 0.5)


def written(view, monkeypatch):
    """The labels and the legend's names in the next frame."""
    texts = []
    with monkeypatch.context() as spies:
        spies.setattr(Canvas, "label", lambda _, at, text, *a, **k: texts.append(text))
        spies.setattr(Canvas, "legend", lambda _, key, **k: texts.extend(one[0] for one in key))
        view.grab()
    return texts


def test_every_task_has_a_picture_for_any_inputs():
    assert set(PICTURES) == {(task, inputs) for task in Task for inputs in Inputs}


@pytest.mark.parametrize("theme", THEMES.values())
def test_a_hundred_classes_all_look_different(theme):
    looks = [(theme.class_colour(k), class_mark(k)) for k in range(100)]
    assert len(set(looks)) == 100 and len({mark for _, mark in looks[:10]}) == 10


def test_three_borders_meet_in_one_point():
    x, y = np.meshgrid(*[np.linspace(0, 1, 5)] * 2)
    scores = np.array([0 * x, x - 0.31, y - 0.43])
    ends = borders(scores).reshape(-1, 2).round(9).tolist()
    assert ends.count([0.31, 0.43]) == 3


def test_boundaries_lie_where_two_classes_tie(fitted, settle):
    window, view, chances = fitted([0, 1])
    on_line = np.sort(chances(places_of(view, window.store.state.colour)))
    assert len(on_line) > 500 and (on_line[:, -1] - on_line[:, -2]).max() < 0.03
    window.player.restart()
    assert not len(places_of(view, settle(window).colour))


def test_boundaries_bend_with_the_degree(launch, enlarged):
    radius, turn = np.repeat([1, 2, 3], 24), np.exp(2j * np.pi * np.arange(72) / 24)
    rings = np.column_stack([radius * turn.real, radius * turn.imag])
    window = launch(rings, radius, model="softmax", degree=2, l2=0.01, optimizer="newton")
    colour = enlarged(window).colour
    distances = np.hypot(*places_of(window.page("fit"), colour).T)
    for ring in (1, 2):
        circle = distances[distances // 1 == ring]
        assert len(circle) > 50 and np.ptp(circle) < 0.12


def test_hovering_gives_each_probability(fitted, qtbot, pixel, monkeypatch):
    _, view, chances = fitted([2, 3])
    qtbot.mouseMove(view.viewport(), pixel(view, (3.2, 1.6)))
    expected = {f"{p:.1%}  {k}" for k, p in enumerate(chances([view.pointed])[0])}
    assert expected <= set(written(view, monkeypatch))


def test_one_input_draws_each_probability(fitted):
    _, view, chances = fitted([2])
    for k in range(3):
        places = places_of(view, view.theme.class_colour(k))
        x, p = places[places[:, 1] < 1].T
        assert len(x) > 200 and np.abs(chances(x[:, None])[:, k] - p).max() < 0.02


def test_many_inputs_show_the_confusion_matrix(fitted, qtbot, pixel):
    window, view, chances = fitted([0, 1, 2, 3])
    expected = confusion_matrix(Y, chances(X).argmax(axis=1))
    qtbot.mouseMove(view.viewport(), pixel(view, (2.5, 1.5)))
    assert f"{expected[1, 2]} rows of 1, predicted as 2" in view.tip()
    qtbot.mouseClick(view.viewport(), Qt.MouseButton.RightButton, pos=pixel(view, (0.5, 2.2)))
    assert window.store.state.experiment.table.rows == len(Y)


@pytest.mark.parametrize("columns", [[2], [2, 3], [0, 1, 2, 3]])
def test_dragging_the_threshold(columns, fitted, qtbot, settle, pixel, monkeypatch):
    y = (Y == 2).astype(int)
    window, view, chances = fitted(columns, y)
    before, steps = window.store.state, len(window.store.history.past)
    path = [
        pixel(view, view.view.data(view.picture.handle.knob(view.view, t))) for t in (0.5, 0.6, 0.8)
    ]
    qtbot.mousePress(view.viewport(), LEFT, pos=path[0])
    for place in path[1:]:
        qtbot.mouseMove(view.viewport(), place)
    qtbot.mouseRelease(view.viewport(), LEFT, pos=path[-1])
    state = settle(window)
    assert state.experiment.threshold == 0.8 and len(window.store.history.past) == steps + 1
    assert state.results.trace is before.results.trace and state.t == before.t
    said = chances(X[:, columns])[:, 1] >= 0.8
    line = f"precision {precision_score(y, said):.1%}, recall {recall_score(y, said):.1%}"
    assert f"threshold 0.8: {line}" in written(view, monkeypatch)
    if len(columns) == 2:
        assert np.abs(chances(places_of(view, state.colour))[:, 1] - 0.8).max() < 0.02


def test_each_run_is_drawn_with_its_own_degree(launch, enlarged):
    x = np.linspace(-2, 3, 30)
    window = launch(x, y := x**3 - 2 * x + np.sin(9 * x), optimizer="newton")
    window.store.edit(lambda e: with_own(duplicate_run(e), degree=3, scale="minmax"))
    window.store.view(side_by_side=False)
    state = enlarged(window)
    for run, degree in zip(state.experiment.runs, (1, 3), strict=True):
        across, up = places_of(window.page("fit"), state.theme.runs[run.colour]).T
        assert (
            len(up) > 200 and np.abs(np.polyval(np.polyfit(x, y, degree), across) - up).max() < 0.4
        )


@pytest.mark.parametrize("columns", [[2], [2, 3], [0, 1, 2, 3]])
def test_every_phase_paints_and_exports(columns, less_work, launch, settle, draw):
    options = {"model": "softmax", "l2": 1, "batch_size": 8, "validation": 0.2, "iterations": 20}
    window = launch(X[:, columns], Y, **options)
    for lr in (0.5, 1e200):
        window.store.edit(lambda e, lr=lr: e.with_method(lr=lr))
        for phase in range(4):
            window.store.set(cursor=7 * phase, phase=phase)
            settle(window)
        assert draw(window, "fit.svg", "fit").stat().st_size > 2000


def test_points_of_many_classes_can_be_added_and_deleted(fitted, qtbot, settle, pixel):
    window, view, _ = fitted([2, 3])
    qtbot.mouseDClick(view.viewport(), LEFT, pos=pixel(view, (2, 0.9)))
    assert settle(window).results.trace.landscape.design.training.y[len(Y) :].tolist() == [0]
    qtbot.mouseClick(view.viewport(), Qt.MouseButton.RightButton, pos=pixel(view, (2, 0.9)))
    assert settle(window).experiment.table.rows == len(Y)


@pytest.mark.parametrize(("size", "said"), [(8, "Rings: this step"), (100, "Rings: 64 rows of")])
def test_the_rings_of_a_batch_are_explained(qapp, tmp_path, size, said):
    state = finished(example="rings", batch_size=size, iterations=3)
    assert said in exported(tmp_path / "fit.svg", state, "fit").read_text("utf-8")
