"""The Network view, the gradients by layer, and a network in the form and in Result."""

from itertools import pairwise

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtWidgets import QComboBox, QLineEdit

from gdviz.engine.analysis.stages import stages_for
from gdviz.engine.analysis.step import Step
from gdviz.engine.experiment.editing import add_run, with_own
from gdviz.engine.experiment.opening import open_experiment
from gdviz.engine.experiment.viewing import END
from gdviz.gui.views.network.row_pass import RowPass
from gdviz.gui.views.network.units import Link, Unit
from tests.gui.alone import PICTURE, exported, finished, page_alone, state_of

RANDOM = np.random.default_rng(2)


def layers_of(theta, sizes, bias=True):
    numbers = iter(theta)
    return [
        (np.fromiter(numbers, float, n * k).reshape(k, n), np.fromiter(numbers, float, k * bias))
        for n, k in pairwise(sizes)
    ]


def pick(choice, text):
    choice.setCurrentText(text)
    choice.activated.emit(choice.currentIndex())


XOR = {"example": "xor", "hidden": [3, 2], "optimizer": "gd", "lr": 0.5, "iterations": 40}


@pytest.fixture
def xor(launch, settle):
    window = launch(**XOR)
    window.player.seek(30)
    settle(window)
    return window


@pytest.fixture
def shown(qtbot):
    def show(*args, page="network", **options):
        return page_alone(qtbot, page, finished(*args, **options), PICTURE)

    return show


def test_tiles_and_links_show_the_weights_of_the_moment(shown):
    view = shown(cursor=30, **XOR)
    view.store.set(glide=0.5)
    trace = view.state.results.trace
    (W1, b1), (W2, b2), _ = layers_of((trace.path[30] + trace.path[31]) / 2, (2, 3, 2, 1))
    assert view.scene.links[Link(Unit(1, 2), Unit(2, 1))] == pytest.approx(W2[1, 2])
    X, (low, high) = trace.landscape.design.training.X, view.scene.tiles.corners
    image, theme = view.grab().toImage(), view.state.theme
    zero, checked = QColor(theme.page), 0
    for across, up in (0.15, 0.15), (0.15, 0.85), (0.85, 0.15), (0.85, 0.85):
        x = (low + [across, up] * (high - low) - X.mean(axis=1)) / X.std(axis=1)
        first = np.tanh(W1 @ x + b1)
        for column, values in (1, first), (2, np.tanh(W2 @ first + b2)):
            for number, a in enumerate(values):
                box = view.scene.diagram.boxes[Unit(column, number)]
                place = box.left() + across * box.width(), box.bottom() - up * box.height()
                full = QColor(theme.classes[int(a > 0)])
                expected = zero.red() + abs(a) * (full.red() - zero.red())
                assert image.pixelColor(*map(int, place)).red() == pytest.approx(expected, abs=20)
                checked += a < -0.3
    assert checked


def test_a_negative_weight_is_dashed(shown):
    start = [2, -2, 0, 0, 0, 0, 0]
    view = shown([[1], [2], [4]], [1, 3, 2], hidden=[2], start=start, iterations=0)
    image = view.grab().toImage()

    def gaps(number):
        line = view.scene.diagram.lines[Link(Unit(0, 0), Unit(1, number))]
        points = (line.pointAt(share).toPoint() for share in np.linspace(0.2, 0.8, 60))
        return sum(image.pixelColor(point).lightness() > 225 for point in points)

    assert gaps(0) == 0 and 8 < gaps(1) < 40


def test_buttons_and_keys_resize_the_network(xor, qtbot, settle):
    view = xor.page("network")
    for button, hidden in (
        (view.buttons.units[0][1], (4, 2)),
        (view.buttons.more, (4, 2, 2)),
        (view.buttons.units[1][0], (4, 1, 2)),
        (view.buttons.fewer, (4, 1)),
    ):
        qtbot.mouseClick(button, Qt.MouseButton.LeftButton)
        assert settle(xor).results.trace.landscape.hidden == hidden
    assert not view.buttons.units[1][0].isEnabled()
    view.setFocus(Qt.FocusReason.TabFocusReason)
    qtbot.keyClick(view, Qt.Key.Key_Right)
    qtbot.keyClick(view, "+")
    assert settle(xor).results.trace.landscape.hidden == (4, 2) and xor.store.state.t == 30
    qtbot.keyClick(view, Qt.Key.Key_Down)
    assert view.accessibleDescription().startswith("Unit 2 of layer 2: a from")
    qtbot.keyClick(view, Qt.Key.Key_Return)
    assert view.editor.isVisible()
    qtbot.keyClick(view.editor.value, Qt.Key.Key_Escape)
    assert not view.editor.isVisible()


def test_a_clicked_weight_is_edited_as_a_branch_or_a_start(xor, qtbot, settle):
    view, before = xor.page("network"), xor.store.state.results.trace.path[30]

    def type_in(text):
        line = view.scene.diagram.lines[Link(Unit(0, 1), Unit(1, 2))]
        qtbot.mouseClick(view, Qt.MouseButton.LeftButton, pos=line.center().toPoint())
        assert float(view.editor.value.text()) == pytest.approx(before[5], rel=1e-5)
        qtbot.keyClicks(view.editor.value, text)

    expected = np.where(np.arange(len(before)) == 5, -3, before)
    type_in("-3x")
    qtbot.keyClick(view.editor.value, Qt.Key.Key_Return)
    assert view.editor.isVisible() and len(xor.store.state.experiment.runs) == 1
    qtbot.keyClick(view.editor.value, Qt.Key.Key_Backspace)
    qtbot.keyClick(view.editor.value, Qt.Key.Key_Return)
    results = settle(xor).results
    assert len(results.traces) == 2 and (results.trace.path[30] == expected).all()
    xor.store.undo()
    settle(xor)
    type_in("-3")
    view.editor.start.click()
    state = settle(xor)
    assert state.t == 0 and (state.results.trace.path[0] == expected).all()


@pytest.mark.parametrize("bias", [True, False])
def test_a_rows_numbers_are_those_of_its_loss(bias):
    X, y = RANDOM.normal(size=(9, 2)), RANDOM.normal(size=9)
    trace = finished(X, y, hidden=[3], scale="none", bias=bias, iterations=0).results.trace
    (W1, b1), (W2, b2) = layers_of(trace.path[0], (2, 3, 1), bias)
    z1 = W1 @ X[4] + b1.sum()  # biases start at 0

    def loss(z):
        return ((W2 @ np.tanh(z)).item() + b2.sum() - y[4]) ** 2 / 2

    dz = (loss(z1 + (nudge := np.array([0, 1e-6, 0]))) - loss(z1 - nudge)) / 2e-6
    stages = [RowPass(Step(trace, 0), 4, stages_for(1)[at]) for at in (0, 1, 2, 3, 6)]
    assert [stage.lit for stage in stages] == [1, 2, 3, 2, 1]
    assert stages[0].value(Unit(2, 0)) is None and stages[2].loss == pytest.approx(loss(z1))
    assert stages[3].value(Unit(1, 1)) == ("a", pytest.approx(np.tanh(z1[1])))
    assert stages[4].value(Unit(1, 1)) == ("dz", pytest.approx(dz))
    assert stages[4].on_links[0][1] == pytest.approx(dz * X[4])


def test_the_view_follows_the_stage_of_backpropagation(shown):
    view, link = shown(cursor=30, **XOR), Link(Unit(1, 0), Unit(2, 1))
    view.store.set(row=6, phase=6)
    view.grab()
    W = view.scene.landscape.network.layers(view.scene.theta)[1][0]
    assert "The links show W" in view.accessibleDescription() and view.scene.links[link] == W[1, 0]
    view.store.set(phase=7)
    view.grab()
    assert "Row 7's share of dW in layer 2" in view.accessibleDescription()
    (_, dz), (_, a) = map(view.scene.row.value, reversed(link))
    assert view.scene.links[link] == pytest.approx(dz * a)


def test_a_wide_layer_shows_the_units_that_matter(shown):
    start = np.zeros(91)
    start[:30], start[60:90] = 1, 0.01
    start[60 + 27] = 5
    view = shown([[1], [2], [4]], [1, 3, 2], hidden=[30], start=start, iterations=0)
    assert Unit(1, 27) in view.scene.diagram.boxes and Unit(1, 26) not in view.scene.diagram.boxes
    assert "A wide layer shows" in view.tip()


HARD = {
    "colour images": lambda: ((RANDOM.integers(0, 255, (6, 64, 64, 3)), [0, 1] * 3), {}),
    "100 classes": lambda: (
        (RANDOM.normal(size=(200, 3)), np.arange(200) % 100),
        {"model": "softmax"},
    ),
    "categories": lambda: (
        ({"<b>&": list("abcab"), "x": [1, 2, 3, 5, 4]}, [1, 2, 3, 4, 9]),
        {"degree": 3},
    ),
    "huge": lambda: (([[1e150], [2e150], [4e150]], [1e150, 3, 2]), {"hidden": [2] * 8}),
    "diverged": lambda: (
        (RANDOM.normal(size=(9, 2)), RANDOM.normal(size=9)),
        {"lr": 50, "activation": "relu", "iterations": 400},
    ),
    "zeros": lambda: (([[1], [2], [3]], list("abc")), {"init": 0}),
}


@pytest.mark.parametrize("case", HARD)
def test_hard_cases_are_drawn_whole(shown, qtbot, case):
    data, options = HARD[case]()
    view = shown(*data, cursor=END, **{"hidden": [12, 2], "iterations": 2} | options)
    page_alone(qtbot, "layers", view.state)
    image = QImage(view.size(), QImage.Format.Format_RGB32)
    for phase in None, 0, 4:
        view.store.set(row=0, phase=phase)
        assert all(view.rect().contains(b.toRect()) for b in view.scene.diagram.boxes.values())
        for units in view.scene.diagram.columns:
            view.pointed = units[-1]
            assert view.summary()
            with QPainter(image) as painter:
                view.export(painter)
        view.pointed = None


def test_figures_show_the_selected_network_beside_other_runs(qapp, tmp_path):
    state = state_of(with_own(add_run(open_experiment(**XOR)), hidden=(5,)))
    assert state.side_by_side
    text = exported(tmp_path / "n.svg", state, "network").read_text("utf-8")
    assert "5 units" in text and text.count("<image") == 8
    assert "layer 1" in exported(tmp_path / "l.svg", state, "layers").read_text("utf-8")
    for name in "n.png", "n.pdf", "n.gif":
        assert exported(tmp_path / name, state, "network", (320, 200)).stat().st_size > 2000


def test_the_chart_shows_a_vanishing_gradient(shown):
    chart = shown(example="xor", hidden=[3] * 5, activation="sigmoid", iterations=5, page="layers")
    trace = chart.state.results.trace
    for t in 0, 5:
        slopes = layers_of(trace.gradients[t], (2, 3, 3, 3, 3, 3, 1))
        sizes = [np.sqrt((dW**2).mean()) for dW, _ in slopes]
        assert [10 ** line[t, 1] for line in chart.lines] == pytest.approx(sizes)
    assert chart.view.holds(np.vstack(chart.lines)) and "times as large" in chart.headline().text


def test_a_network_is_a_choice_of_model(launch, settle):
    window = launch(example="iris", iterations=20)
    window.resize(1366, 700)
    window.store.show_page("contour")
    named = {one.accessibleName(): one for one in window.findChildren(QComboBox)}
    model, activation = named["Model"], named["Activation"]
    assert not activation.isVisible()
    pick(model, "Neural network")
    assert settle(window).results.trace.landscape.hidden == (8,)
    assert model.currentText() == "Neural network" and window.page("network").isVisible()
    pick(activation, "ReLU")
    assert settle(window).experiment.problem.activation == "relu"
    assert window.workspace.sidebar.verticalScrollBar().maximum() == 0
    pick(model, "Logistic regression")
    assert not settle(window).results.trace.landscape.hidden and not activation.isVisible()
    assert model.currentText() == "Logistic regression" and window.page("contour").isVisible()


def test_result_lists_layers_and_only_a_small_networks_weights(xor, settle):
    xor.store.show_page("result")
    panel = xor.page("result")
    cells = panel.weights.model()
    assert [cells.index(row, 2).data() for row in range(cells.rowCount())] == ["9", "8", "3"]
    panel.each_weight.click()
    assert cells.rowCount() == 21
    xor.store.edit(lambda e: e.with_settings(hidden=(200, 200), iterations=0))
    settle(xor)
    assert cells.rowCount() == 3 and not panel.each_weight.isVisible()
    start = next(one for one in xor.findChildren(QLineEdit) if one.accessibleName() == "Start")
    assert (start.text(), start.placeholderText()) == ("", "41,001 numbers")
