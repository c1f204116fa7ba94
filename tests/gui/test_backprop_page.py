"""This step for a network: its numbers against a network written here, and the walk itself."""

import re
from itertools import cycle, pairwise

import numpy as np
import pytest
from PySide6.QtCore import Qt
from scipy.special import expit, log_softmax, softmax

import gdviz
from gdviz.common.errors import InputError
from gdviz.engine.analysis.stages import stages_for
from gdviz.engine.analysis.step import Step
from gdviz.engine.experiment.viewing import END
from gdviz.gui.export.worksheet.exercises import sections
from gdviz.gui.panels.step.formulas import stage_formulas
from gdviz.gui.panels.step.layouts import RowNumber
from gdviz.gui.panels.step.matrices import AXES, Cell, Matrices
from gdviz.gui.panels.step.spelling import spell, update_of
from gdviz.maths.network import ACTIVATIONS
from gdviz.maths.optimizers import OPTIMIZERS
from gdviz.teaching.lessons import read_lesson
from gdviz.teaching.notation import NOTATIONS, Style
from gdviz.teaching.races import loops, timing
from tests.gui.alone import edit, finished, page_alone

X = np.random.default_rng(1).normal([3, -1], [2, 0.5], (9, 2)).round(2)
TARGETS = {"linear": 300 + 40 * X[:, 0] * X[:, 1], "logistic": np.arange(9) % 2}
TARGETS["softmax"] = np.arange(9) % 3
G = {"tanh": np.tanh, "relu": lambda z: np.maximum(z, 0), "sigmoid": expit}
PREDICT = {"linear": lambda z: z, "logistic": expit, "softmax": softmax}
DELTA = 30
LOSSES = {
    ("linear", "squared"): lambda z, y: (z[0] - y) ** 2 / 2,
    ("linear", "huber"): lambda z, y: huber(abs(z[0] - y), DELTA / TARGETS["linear"].std()),
    ("logistic", "log"): lambda z, y: -np.log(expit(z[0]) if y else 1 - expit(z[0])),
    ("logistic", "squared"): lambda z, y: (expit(z[0]) - y) ** 2 / 2,
    ("softmax", "log"): lambda z, y: -log_softmax(z)[y],
}
STAGES = stages_for(2)


def huber(error, delta):
    return error**2 / 2 if error < delta else delta * (error - delta / 2)


def slopes(function, at):
    return np.array([(function(at + h) - function(at - h)) / 2e-6 for h in 1e-6 * np.eye(len(at))])


class Oracle:
    """It only goes forward, one row at a time. Every slope is a finite difference."""

    def __init__(self, theta, model, loss, activation, bias=True, **_):
        self.theta, self.bias, self.g = theta, bias, G[activation]
        self.model, self.loss, y = model, LOSSES[model, loss], TARGETS[model]
        self.X = (X - bias * X.mean(axis=0)) / X.std(axis=0)
        self.y = (y - bias * y.mean()) / y.std() if model == "linear" else y
        self.sizes = 2, 3, 2, 3 if model == "softmax" else 1

    def layers(self, theta):
        numbers = iter(theta)
        return [
            (np.fromiter(numbers, float, n * k).reshape(k, n),
             np.fromiter(numbers, float, k) if self.bias else np.zeros(k))
            for n, k in pairwise(self.sizes)
        ]  # fmt: skip

    def scores(self, a, first=1, last=3, theta=None):
        for W, b in self.layers(self.theta if theta is None else theta)[first - 1 : last]:
            a = self.g(z := W @ a + b)
        return z

    def row(self, i, layer):
        def by_a(a, layer):
            return self.loss(self.scores(a, layer + 1), self.y[i])

        def by_z(z, layer):
            return self.loss(z, self.y[i]) if layer == 3 else by_a(self.g(z), layer)

        z = self.scores(self.X[i], 1, layer)
        found = {
            "X": self.X[i], "Z": z, "A": PREDICT[self.model](z) if layer == 3 else self.g(z),
            "Y": np.eye(3)[self.y[i]] if self.model == "softmax" else [self.y[i]],
            "loss": [by_z(z, layer)], "dZ": slopes(lambda z: by_z(z, layer), z),
        }  # fmt: skip
        if layer > 1:
            z = self.scores(self.X[i], 1, layer - 1)
            found |= {
                "X": self.g(z), "dX": slopes(lambda a: by_a(a, layer - 1), self.g(z)),
                "g": slopes(self.g, z).diagonal(),
                "dZ before": slopes(lambda z: by_z(z, layer - 1), z),
            }  # fmt: skip
        return found

    def cost(self, theta, rows, l2=0):
        losses = [self.loss(self.scores(self.X[i], theta=theta), self.y[i]) for i in rows]
        return np.mean(losses) + l2 * sum((W**2).sum() for W, _ in self.layers(theta)) / 18


def fit(options, **more):
    options = {"hidden": [3, 2], "iterations": 4, "scale": "zscore"} | options | more
    options |= {"delta": DELTA} if options.get("loss") == "huber" else {}
    return gdviz.fit(X, TARGETS[options["model"]], **options).trace


def whole(step, stage, style):
    return Matrices(step, style, dict.fromkeys(AXES, 0), dict.fromkeys(AXES, 9), stage=stage)


def worked(text):
    """The arithmetic on show, redone from its own digits."""
    text = re.sub(r"(?<=\d),(?=\d{3})", "", text).replace("g′", "relu_slope")
    text = re.sub(r"√(\(.*?\)|[\d.e−]+)", r"\1**0.5", text)
    text = re.sub(r"\|(.*?)\|", r"abs(\1)", re.sub(r"log ([\d.e−]+)", r"log(\1)", text))
    signs = {"×": "*", "−": "-", "²": "**2", "^": "**", "{": "(", "[": "(", "}": ")", "]": ")"}
    names = {"max": max, "relu_slope": lambda z: float(z > 0)}
    return eval(text.translate(str.maketrans(signs)), dict(vars(np)) | names)


MORE = [{"l2": 2}, {"batch_size": 4, "l2": 1}, {"bias": False}]
CASES = [
    {"model": model, "loss": loss, "activation": activation} | MORE[(at + at // 3) % 3]
    for at, ((model, loss), activation) in enumerate(zip(LOSSES, cycle(ACTIVATIONS)))
]
every_case = pytest.mark.parametrize("options", CASES, ids=lambda o: " ".join(map(str, o.values())))


@every_case
def test_every_number_is_the_oracles_and_follows_from_its_arithmetic(options):
    trace = fit(options, lr=0.3, seed=3)
    step, oracle = Step(trace, 2), Oracle(trace.path[2], **options)
    rows = range(9) if step.batch is None else step.batch
    gradient = slopes(lambda theta: oracle.cost(theta, rows, options.get("l2", 0)), oracle.theta)
    share = slopes(lambda theta: oracle.cost(theta, rows[:1]), oracle.theta)
    parameters = {"": oracle.theta, "d": gradient, "next ": oracle.theta - 0.3 * gradient}
    for stage, notation in zip(STAGES, [*NOTATIONS.values()] * 7, strict=False):
        matrices = whole(step, stage, Style(notation))
        by_row = [oracle.row(i, matrices.layer) for i in rows]
        known = {"share": oracle.layers(share)[matrices.layer - 1][0]}
        for mark, theta in parameters.items():
            known[f"{mark}w"], known[f"{mark}b"] = oracle.layers(theta)[matrices.layer - 1]
        for key in matrices.all:
            for cell in matrices.on_show(Cell(key)):
                if key in known:
                    expected = known[key][tuple(at for at in cell[2:0:-1] if at is not None)]
                else:
                    expected = by_row[cell.example][key][cell.feature or cell.output or 0]
                assert matrices.value(cell) == pytest.approx(expected, abs=1e-7), (stage, cell)
                line = spell(matrices, cell, 9).formula
                assert worked(line.result) == pytest.approx(expected, rel=6e-4, abs=1e-7)
                redone = worked(line.working or line.result)
                assert redone == pytest.approx(expected, rel=0.02, abs=1e-7), line
    (cost,) = stage_formulas(step, Style(digits=8), STAGES[3])
    expected = oracle.cost(oracle.theta, rows, options.get("l2", 0))
    assert [worked(cost.working), worked(cost.result)] == pytest.approx([expected] * 2)


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_every_optimizers_arithmetic_leads_to_the_next_iteration(optimizer):
    l1 = 0 if OPTIMIZERS[optimizer].l1 == "refuses" else 0.1
    trace, ends = fit({"model": "logistic"}, optimizer=optimizer, l1=l1), []
    for stage in STAGES[-3:]:
        matrices = whole(Step(trace, 2), stage, Style(digits=8))
        assert all(line.sign == "←" for line in stage_formulas(matrices.step, Style(), stage))
        for cell in (*matrices.on_show(Cell("next w")), *matrices.on_show(Cell("next b"))):
            for line in update_of(matrices, cell):
                assert worked(line.working) == pytest.approx(worked(line.result), 1e-4, 1e-6)
            ends.append(worked(line.result))
    assert ends == pytest.approx(trace.path[3])


@every_case
def test_the_loop_and_the_vectorized_form_give_the_oracles_numbers(options, monkeypatch):
    monkeypatch.setattr(timing, "STEADY", 0)
    monkeypatch.setattr(loops, "SIZES", [])
    trace = fit(options, seed=3)
    oracle = Oracle(trace.path[2], **options)
    cost, gradient = (
        loops.race_loops(trace.landscape, what, oracle.theta) for what in ("cost", "gradient")
    )
    assert cost.agree and cost.answers[0] == pytest.approx(oracle.cost(oracle.theta, range(9)))
    layers = oracle.layers(slopes(lambda theta: oracle.cost(theta, range(9)), oracle.theta))
    expected = [W.ravel() for W, _ in layers] + [b for _, b in layers if oracle.bias]
    assert gradient.agree
    for got, slope in zip(gradient.answers[0], np.hstack(expected), strict=False):
        assert got == pytest.approx(slope, abs=1e-7)


def test_a_network_has_no_worksheet():
    with pytest.raises(InputError, match="network"):
        sections(Step(fit({"model": "logistic"}), 0), Style())


@pytest.fixture
def opened(qtbot):
    def opened(model="logistic", page="step", **options):
        options = {"model": model, "hidden": [3], "iterations": 4} | options
        return page_alone(qtbot, page, finished(X, TARGETS[model], **options))

    return opened


def click(qtbot, view, tag):
    place = view.regions[tag].center().toPoint()
    qtbot.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=place)


def test_the_arrow_keys_walk_forward_back_and_on_to_the_next_iteration(launch, qtbot):
    window = launch(X, TARGETS["logistic"], hidden=[3], iterations=2)
    window.store.show_page("step")
    page, seen = window.page("step"), []
    page.choices.phases.click()
    while (state := window.store.state).t == 0:
        row = window.page("network").scene.row
        seen.append((page.bar.formulas.accessibleDescription().split("\n")[0], row and row.lit))
        qtbot.keyClick(window, Qt.Key.Key_Right)
    assert [(said.replace("^", ""), at) for said, at in seen if not said.startswith("J")] == [
        ("Z[1] = W[1] X + b[1]", 1),
        ("Z[2] = W[2] A[1] + b[2]", 2),
        ("dZ[2] = A[2] − Y", 2),
        ("dW[2] = 1 / m dZ[2] A[1]ᵀ", 2),
        ("dZ[1] = W[2]ᵀ dZ[2] ⊙ g′(Z[1])", 1),
        ("dW[1] = 1 / m dZ[1] Xᵀ", 1),
        ("W[1] ← W[1] − α dW[1]", None),
        ("W[2] ← W[2] − α dW[2]", None),
    ]
    assert (seen[2][1], state.phase, state.row) == (3, 0, 0)
    window.store.walk(5)
    edit(page, lambda experiment: experiment.with_settings(hidden=()))
    assert window.store.state.phase_name == "Update" and not page.bar.isVisible()
    window.player.step(1)
    assert (window.store.state.t, window.store.state.phase) == (2, 0)


def test_a_clicked_stage_follows_the_row(opened, qtbot):
    page = opened()
    board, store = page.board, page.store
    store.set(row=5)
    click(qtbot, page.bar.stages, stages_for(1)[5])
    assert (store.state.stage.name, board.cell) == ("dZ 1", Cell("dX", 0, None, 5))
    assert {Cell("dZ before", unit, None, 5) for unit in range(3)} <= board.lit.keys()
    click(qtbot, board, Cell("g", 2, None, 8))
    assert store.state.row == 8 and "unit 3 in row 9" in page.sum.accessibleDescription()
    click(qtbot, page.bar.stages, stages_for(1)[6])
    click(qtbot, board, RowNumber("dZ", range(1)))
    assert store.state.row == 0 and "^{(1)}" in board.matrices.all["share"].label


def test_a_layer_may_have_more_units_than_there_are_classes(opened):
    page = opened("softmax", hidden=[5])
    page.board.picked.emit(Cell("Z", None, 4, 0))
    assert page.sum.accessibleDescription().startswith("The score of unit 5 in row 1")


def test_a_standardised_target_is_said_and_drawn_as_such(opened):
    assert "y is standardised" in opened("linear", scale="zscore").bar.caption.text()
    view = opened("linear", "loss", scale="zscore")
    trace, places = view.state.results.trace, view.places()
    oracle = Oracle(trace.path[0], "linear", "squared", "tanh")
    oracle.sizes = 2, 3, 1
    errors = np.sort([oracle.scores(x)[0] - y for x, y in zip(oracle.X, oracle.y, strict=True)])
    assert np.sort(places[:, 0]) == pytest.approx(errors)
    assert places[:, 1].mean() == pytest.approx(trace.costs[0])


@pytest.mark.parametrize(
    "options",
    [
        {"model": "linear", "lr": 1e200, "activation": "relu", "optimizer": "momentum"},
        {"model": "softmax", "hidden": [40, *[2] * 7], "batch_size": 4, "iterations": 1},
    ],
)
def test_diverged_and_deep_networks_can_be_walked(opened, options):
    page = opened(cursor=END, **options)
    stages, board = page.store.state.stages, page.board
    for phase, stage in enumerate(stages):
        if stage.layer not in (1, stages[-1].layer):
            continue
        page.store.walk(phase)
        assert page.bar.stages.regions[stage].right() <= page.bar.stages.width()
        for key in board.matrices.all:
            board.picked.emit(board.matrices.on_show(Cell(key))[-1]._replace(gap=False))
            assert re.search("[=←]", page.sum.accessibleDescription())


def test_a_lesson_opens_at_a_row_and_a_stage(launch, qtbot, settle, tmp_path):
    text = 'title = "T"\n[[steps]]\ntitle = "S"\nexample = "xor"\noptions.iterations = 2\n'
    (path := tmp_path / "l.toml").write_text(text + 'row = 3\nstage = "dW 7"')
    with pytest.raises(InputError, match=r"no stage “dW 7”.*dW 1"):
        read_lesson(path)
    path.write_text(text + 'row = 3\nstage = "dZ 1"\nview.pages = ["step"]')
    window = launch(example="two-points", iterations=0)
    window.teaching.open(path)
    qtbot.waitUntil(lambda: window.store.state.bookmark is not None)
    settle(window)
    assert "comes back to unit 1 in row 3" in window.page("step").sum.accessibleDescription()
