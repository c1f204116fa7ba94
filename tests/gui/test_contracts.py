"""What every registered loss and every optimizer must do. A new one is tested here by itself."""

import ast
import contextlib
import io
import json
import re

import numpy as np
import pytest
from scipy.optimize import approx_fprime, minimize
from sklearn import metrics as sklearn

import gdviz
from gdviz.cli import main
from gdviz.engine.analysis.step import Step
from gdviz.engine.experiment.editing import allows
from gdviz.engine.experiment.opening import open_experiment
from gdviz.engine.export.formats import write_numbers
from gdviz.engine.export.script.program import script_for
from gdviz.gui.export.figure import PAGES
from gdviz.gui.panels.step.drawing import formula_box
from gdviz.gui.panels.step.formulas import formulas
from gdviz.gui.panels.step.matrices import Cell, Matrices
from gdviz.gui.panels.step.spelling import spell
from gdviz.maths.by_hand import forms_for, parameters_for
from gdviz.maths.models import MODELS, Task
from gdviz.maths.optimizers import OPTIMIZERS
from gdviz.maths.schedules import SCHEDULES
from gdviz.teaching.notation import NOTATIONS, Style
from tests.gui.cases import EVERY_LOSS, EVERY_PAGE, named

RANDOM = np.random.default_rng(4)
X = RANDOM.normal([3, -1], [2, 0.5], (60, 2)).round(2)
SIGNAL = (X @ [0.6, -1] + RANDOM.normal(size=60)).round(2)
TARGETS = {
    Task.NUMBER: SIGNAL,
    Task.TWO_CLASSES: (SIGNAL > 2.5).astype(int),
    Task.MANY_CLASSES: np.digitize(SIGNAL, [2, 3.5]),
}
PENALTIES = {"plain": {}, "l2": {"l2": 2}, "l1 and l2": {"l1": 5, "l2": 1}}
STEERED = {"contour", "sweep", "step", "result"}  # the pages that ask which optimizer it is


def data(options):
    return X, TARGETS[MODELS[options["model"]].task]


def fit(options, **more):
    return gdviz.fit(*data(options), **options | more)


def works(options):
    problem = {name: value for name, value in options.items() if name in ("model", "loss")}
    return allows(open_experiment(*data(options), **problem), **options)


COMBINATIONS = [
    options
    for loss in EVERY_LOSS
    for optimizer in OPTIMIZERS
    for more in ({"l2": 2}, {"l1": 5, "batch_size": 16, "schedule": "cosine"}, {"bias": False})
    if works(options := loss | {"optimizer": optimizer} | more)
]
every_loss = pytest.mark.parametrize("options", EVERY_LOSS, ids=named)
every_combination = pytest.mark.parametrize("options", COMBINATIONS, ids=named)


@every_loss
def test_derivatives_match_finite_differences(options):
    landscape = fit(options, l2=2, iterations=0).trace.landscape
    objective, thetas = landscape.objective, RANDOM.normal(size=(20, len(landscape.names)))
    theta = thetas[0]
    assert objective.gradient(theta) == pytest.approx(
        approx_fprime(theta, objective.cost), abs=1e-6
    )
    assert objective.hessian(theta) == pytest.approx(
        approx_fprime(theta, objective.gradient), abs=1e-6
    )
    curvatures = np.linalg.eigvalsh(objective.hessian(np.vstack([thetas, 0 * theta])))
    assert curvatures.max() <= landscape.max_curvature * (1 + 1e-12)
    assert curvatures.min() > -1e-12 or not landscape.loss.convex


@every_loss
@pytest.mark.parametrize("penalty", PENALTIES.values(), ids=PENALTIES)
def test_descent_and_the_optimum_agree_with_scipy(options, penalty):
    result = fit(options, **penalty)
    loss, (_, y), outputs = result.trace.landscape.loss, data(options), np.size(result.b)
    standard, l1, l2 = (
        (X - X.mean(axis=0)) / X.std(axis=0),
        penalty.get("l1", 0),
        penalty.get("l2", 0),
    )

    def cost(parts):  # W is the difference of two parts that are at least 0, which smooths L1
        up, down, b = np.split(parts, [2 * outputs, 4 * outputs])
        Z = (up - down).reshape(outputs, 2) @ standard.T + b[:, None]
        return (
            loss.value(Z, y).sum() + l1 * (up + down).sum() + l2 * ((up - down) ** 2).sum() / 2
        ) / 60

    bounds = [(0, None)] * 4 * outputs + [(None, None)] * outputs
    tight = {"ftol": 1e-15, "gtol": 1e-10}
    lowest = minimize(cost, np.zeros(5 * outputs), jac="3-point", bounds=bounds, options=tight).fun
    assert result.status == "converged" and result.cost == pytest.approx(lowest, rel=1e-8)
    assert not result.findings
    if loss.convex:
        assert result.optimum.cost == pytest.approx(lowest, rel=1e-9)
    else:
        assert result.optimum is None


@every_loss
def test_the_metrics_are_those_of_its_task(options):
    task, (_, y) = MODELS[options["model"]].task, data(options)
    result = fit(options, iterations=30, threshold=0.3 if task is Task.TWO_CLASSES else None)
    predicted, got = result.predict(X), result.metrics
    if task is Task.NUMBER:
        rmse = sklearn.root_mean_squared_error(y, predicted)
        assert got == pytest.approx({"r2": sklearn.r2_score(y, predicted), "rmse": rmse})
        return
    said = predicted >= 0.3 if task is Task.TWO_CLASSES else predicted.argmax(axis=1)
    assert got["accuracy"] == sklearn.accuracy_score(y, said)
    assert got["confusion"] == sklearn.confusion_matrix(y, said).tolist()
    if task is Task.TWO_CLASSES:
        expected = sklearn.precision_score(y, said), sklearn.recall_score(y, said)
        assert (got["precision"], got["recall"]) == pytest.approx(expected)


@every_loss
@pytest.mark.parametrize("what", ["cost", "gradient"])
def test_the_loop_and_the_vectorized_form_give_the_engines_numbers(options, what):
    trace = fit(options, scale="none", iterations=3).trace
    loss, ((W, b),) = trace.landscape.loss, trace.landscape.network.layers(trace.path[3])
    for form in forms_for(loss, what):
        answer = form(X.T, 1.0 * data(options)[1], *parameters_for(loss, W, b))
        expected = trace.costs[3] if what == "cost" else trace.gradients[3]
        assert (answer if what == "cost" else np.append(*answer)) == pytest.approx(
            expected, rel=1e-9
        )


@pytest.mark.parametrize("options", [o for o in COMBINATIONS if "l2" in o], ids=named)
def test_the_automatic_rate_gets_most_of_the_way(options):
    costs, floor = fit(options, iterations=400).costs, fit(options, optimizer="lbfgs").cost
    assert costs[-1] - floor < 0.02 * (costs[0] - floor)


def worked(text):
    """The arithmetic on show, redone from its own digits."""
    text = re.sub(r"(?<=\d),(?=\d{3})", "", text)
    text = re.sub(r"√(\(.*?\)|[\d.e−]+)", r"\1**0.5", text)
    text = re.sub(r"\|(.*?)\|", r"abs(\1)", re.sub(r"log ([\d.e−]+)", r"log(\1)", text))
    signs = {"×": "*", "−": "-", "²": "**2", "^": "**", "{": "(", "[": "(", "}": ")", "]": ")"}
    return eval(text.translate(str.maketrans(signs)), dict(vars(np)) | {"max": max})


@every_combination
def test_the_inspectors_arithmetic_leads_to_the_next_iteration(options):
    trace = fit(options, iterations=40).trace
    for t in (2, 37):  # the second is past a checkpoint of the optimizer's memory
        step, ends = Step(trace, t), {}
        np.testing.assert_array_equal(step.values["next"], trace.path[t + 1])
        for picked in range(len(step.theta)):
            for line in formulas(step, Style(digits=8), picked):
                result = worked(line.result)
                assert worked(line.working) == pytest.approx(result, rel=1e-5, abs=1e-6)
                ends[line.name] = result
        shown = [ends[symbol] for symbol in trace.landscape.symbols]
        assert shown == pytest.approx(trace.path[t + 1], rel=1e-7, abs=1e-12)


@pytest.mark.parametrize("notation", NOTATIONS)
@pytest.mark.parametrize("options", EVERY_LOSS, ids=named)
def test_every_entry_of_the_matrices_can_be_checked_from_four_digits(qapp, options, notation):
    trace = fit(options, iterations=40, batch_size=5, l2=1).trace
    axes = ("feature", "output", "example")
    for t in (2, 37):
        step, style = Step(trace, t), Style(NOTATIONS[notation])
        matrices = Matrices(step, style, dict.fromkeys(axes, 0), dict.fromkeys(axes, 5))
        computed = matrices.all.keys() - {"X", "Y", "w", "b"}
        cells = [cell for key in computed for cell in matrices.on_show(Cell(key))]
        assert len(cells) > 10
        for cell in cells:
            line = spell(matrices, cell).formula
            assert worked(line.result) == pytest.approx(matrices.value(cell), rel=6e-4)
            assert worked(line.working) == pytest.approx(worked(line.result), rel=0.02), line
            assert formula_box(line, 16).width > 0


@every_combination
def test_the_script_prints_the_same_digits(options):
    result = fit(options, iterations=12)
    with contextlib.redirect_stdout(io.StringIO()) as out:
        exec(script_for(result.trace), {})
    w, b = (ast.literal_eval(line.partition(" = ")[2]) for line in out.getvalue().splitlines())
    np.testing.assert_allclose(
        np.append(w, b), np.append(result.w, result.b), rtol=1e-10, atol=1e-13
    )


@pytest.mark.parametrize(
    "options",
    [loss | {"l1": 1} for loss in EVERY_LOSS]
    + [{"model": "softmax", "optimizer": optimizer} for optimizer in OPTIMIZERS],
    ids=named,
)
def test_every_view_paints_and_every_way_in_agrees(
    less_work, launch, settle, draw, tmp_path, capsys, options
):
    window, expected = launch(*data(options), iterations=20, **options), fit(options, iterations=20)
    window.player.seek(7)
    for page in EVERY_PAGE:
        if not (page.applies(window.store.state) and ("loss" in options or page.name in STEERED)):
            continue
        window.store.show_page(page.name)
        state = settle(window)
        assert window.page(page.name).isVisible()
        if page.name in PAGES and "loss" in options:
            assert draw(window, "figure.svg", page.name).read_text("utf-8").count("<text") > 3
    np.testing.assert_array_equal(state.results.trace.path, expected.path)
    for name, table in (("a.gdviz", "history"), ("h.csv", "history"), ("p.csv", "predictions")):
        write_numbers(tmp_path / name, state.document, table)
    saved = str(tmp_path / "a.gdviz")
    for command in (
        ["fit", saved],
        ["check", saved, "--history", str(tmp_path / "h.csv")],
        ["fit", saved, "--json"],
    ):
        with pytest.raises(SystemExit) as ended:
            main(command)
        assert not ended.value.code
    assert json.loads(capsys.readouterr().out.splitlines()[-1]) == expected.to_json()
    last = gdviz.load(tmp_path / "p.csv").columns[-1].values
    assert last == pytest.approx(np.atleast_2d(fit(options, iterations=7).predict(X).T)[-1])


def test_settings_that_share_a_row_of_the_form_share_its_words():
    words = {}
    for owner in (*OPTIMIZERS.values(), *SCHEDULES.values()):
        for one in owner.settings:
            assert words.setdefault(one.name, (one.label, one.help)) == (one.label, one.help)
