"""Right programs are right under their convention, and a seeded mistake gets its line."""

import json
import re

import numpy as np
import pytest

import gdviz
from gdviz.engine.experiment.opening import open_experiment
from gdviz.engine.runs.planning import plan_selected
from gdviz.teaching.programs.beside import compared
from gdviz.teaching.programs.marking import mark
from tests.programs import samples
from tests.programs.samples import changed


@pytest.fixture
def check(tmp_path):
    def check(text, name="mine.py", **options):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return gdviz.check(tmp_path / name, **options)

    return check


CONVENTIONS = {
    "LOOPS": None,
    "ESTIMATOR": None,
    "SOFTMAX": None,
    "THETA": "a column of ones in X",
    "SCRIPT": None,
    "POINTS": "squared error without the ½",
    "PROPAGATE": "one example in each column of X; an L2 penalty",
    "STOCHASTIC": "some of the rows for each step",
    "MATRIX": "a sum over the rows in place of the mean",
}


@pytest.mark.parametrize(("name", "convention"), CONVENTIONS.items())
def test_a_right_program(check, name, convention):
    verdict = check(getattr(samples, name))
    assert (verdict.matches, verdict.convention) == (True, convention), verdict.message
    assert "not checked" not in verdict.message


MISTAKES = [
    ("LOOPS", "total / (2 * m)", "total / 2 * m", "brackets"),
    ("LOOPS", "db += error", "db = error", "assignment"),
    ("LOOPS", "X[i, j]", "X[i, 0]", "wrong-index"),
    ("LOOPS", "        db += error", "            db += error", "misplaced-line"),
    ("LOOPS", "    return w, b", "        return w, b", "misplaced-line"),
    ("LOOPS", "total / (2 * m)", "total / m", "factor-two"),
    ("THETA", "theta.copy()", "theta", "sequential-update"),
    ("ESTIMATOR", "exp(-z)", "exp(z)", "wrong-sign"),
    ("ESTIMATOR", "self.__sigmoid(X @ self.w + self.b)", "X @ self.w + self.b", "missing-sigmoid"),
    ("SCRIPT", "sum(X * (Y - guess))", "sum(Y - guess)", "missing-factor"),
    ("PROPAGATE", "+ lambd / m * w", "- lambd / m * w", "wrong-sign"),
    ("PROPAGATE", "X.shape[1]", "X.shape[0]", "wrong-index"),
    ("ESTIMATOR", "X.T @ (a - y)", "np.sum(X.T @ (a - y))", "extra-call"),
    ("SOFTMAX", "dZ.mean(axis=0)", "dZ.mean()", "shapes"),
    ("STOCHASTIC", "dot(X[i], w) + b - y[i]", "dot(X[i], w) - y[i]", "missing-term"),
]


@pytest.mark.parametrize(("name", "old", "new", "mistake"), MISTAKES)
def test_a_mistake_gets_its_line_and_a_fix_that_works(check, name, old, new, mistake):
    text, line = changed(right := getattr(samples, name), old, new)
    verdict = check(text)
    assert (verdict.matches, verdict.mistake) == (False, mistake), verdict.message
    assert verdict.line in (line, 9 if "total" in old else line)
    if fix := re.fullmatch("`(.*)` should be `(.*)`", verdict.fix):
        lines = text.split("\n")
        lines[verdict.line - 1] = fix[2].join(lines[verdict.line - 1].rsplit(fix[1], 1))
        mended = "\n".join(lines)
        assert mended.replace(" ", "") == right.replace(" ", "") or check(mended)


def test_the_words_of_a_fix_and_of_a_hint(check):
    text, _ = changed(samples.ONE_FEATURE, "(f - y[i]) * x[i]", "f - y[i] * x[i]")
    assert check(text).message.startswith("Line 5: `f - y[i] * x[i]` should be `(f - y[i]) * x[i]`")
    hint = check(text, hint=True)
    assert (hint.line, hint.fix) == (5, None) and "x[i]" not in hint.message


def test_with_no_fix_it_gives_numbers_that_can_be_done_by_hand(check):
    verdict = check(samples.ONE_FEATURE.replace("(f - y[i]) * x[i]", "f**3 + 7 * abs(y[i])"))
    assert (verdict.matches, verdict.fix, verdict.line) == (False, None, 5)
    pattern = (
        r"x = (\[.*?\]), y = (\[.*?\]), w = (\S+), b = (\S+), dw is (\S+) and should be (\S+)\.$"
    )
    found = re.search(pattern, verdict.message.replace("−", "-"))
    x, y, w, b, theirs, right = (np.array(json.loads(part)) for part in found.groups())
    assert theirs == pytest.approx(np.mean((w * x + b) ** 3 + 7 * abs(y)), rel=1e-4)
    assert right == pytest.approx(np.mean((w * x + b - y) * x), rel=1e-4)


def test_two_mistakes(check):
    text = samples.LOOPS.replace("db += error", "db -= error").replace("** 2", "* 2")
    assert re.findall(r"Line (\d+):", check(text).message) == ["9", "20"]


@pytest.mark.parametrize(
    ("body", "words"),
    [("while True:\n        pass", "never ends"), ("return dwdw", "NameError")],
)
def test_an_error_gives_its_line(check, body, words):
    verdict = check(f"def gradient(X, y, w, b):\n    {body}\n")
    assert (verdict.checked, verdict.matches, verdict.line) == (True, False, 2)
    assert words in verdict.message


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("print('hello')", "found no cost function"),
        ("from helpers import h\ndef gradient(X, y, w):\n    return h(X, y, w)", "“helpers”"),
        ("def gradient(X, y, w, b):\n    return (X @ w", "syntax error"),
        (samples.THETA.replace("theta.copy()", "momentum = 0.9 * theta"), "another method"),
        (samples.ONE_FEATURE.replace("(f - y[i]) *", "np.sign(f - y[i]) *"), "another method"),
        (samples.ONE_FEATURE.replace("range(len(x))", "range(3)"), "fixed number of rows"),
        ("def rmse_cost(X, y, w):\n    return np.sqrt(np.mean((X @ w - y) ** 2))", "found no"),
    ],
)
def test_what_cannot_be_judged_is_not(check, text, words, tmp_path):
    (tmp_path / "helpers.py").write_text("raise SystemExit('A file beside it was run.')")
    verdict = check(text)
    assert not verdict.checked and words in verdict.message and verdict.to_json()["matches"] is None


def test_a_notebook_is_read_by_cells_and_its_last_try_counts(check):
    wrong, line = changed(samples.ONE_FEATURE, "db += f", "db -= f")
    cells = ["%matplotlib inline\n!pip install x", samples.ONE_FEATURE, "def (", wrong]
    notebook = {"cells": [{"cell_type": "code", "source": c.splitlines(True)} for c in cells]}
    verdict = check(json.dumps(notebook), "mine.ipynb")
    assert (verdict.cell, verdict.line) == ("code cell 4", line)


RATE = 0.1


def squash(z):
    return 1 / (1 + np.exp(-z))


def my_gradient(X, y, w, b):
    error = squash(X @ w + b) + y
    return X.T @ error / len(y), error.mean()


class Mine:
    epochs = 100

    def fit(self, X, y):
        self.w = np.zeros(X.shape[1])
        for _ in range(self.epochs):
            self.w -= RATE * X.T @ (squash(X @ self.w) - y) / len(y)


def test_live_functions_and_classes():
    assert gdviz.check(Mine())
    verdict = gdviz.check(my_gradient)
    assert (verdict.cell, verdict.line) == ("my_gradient", my_gradient.__code__.co_firstlineno + 1)
    assert "<code>squash(X @ w + b) - y</code>" in verdict._repr_html_()
    with pytest.raises(gdviz.InputError, match="your own functions"):
        gdviz.check(3)


def test_a_logged_cost_and_the_update_must_share_their_penalty(check):
    text = """\
def fit(X, y, alpha, lam):
    w = np.zeros(X.shape[1])
    for _ in range(100):
        cost = (np.sum((X @ w - y) ** 2) + lam * w @ w) / (2 * len(y))
        w -= alpha * (X.T @ (X @ w - y) + 2 * lam * w) / len(y)
"""
    assert check(text).line == 5
    assert check(text.replace("2 * lam", "lam"))


def test_unused_arguments_and_passed_functions_are_understood(check):
    text = samples.LOOPS.replace("b, alpha=0.05", "b, unused, compute_gradient, alpha=0.05")
    verdict = check(text.replace("alpha * db", "alpha * dw"))
    assert (verdict.line, verdict.fix) == (28, "`b - alpha * dw` should be `b - alpha * db`")


def test_a_loop_inside_a_function_is_found_again_to_descend(tmp_path):
    loop = samples.THETA.partition("epochs):\n")[2].replace("    return theta\n", "")
    start = "import numpy as np\ndef main():\n    X, y = load()\n    alpha, theta = 0.1, 0\n"
    (path := tmp_path / "mine.py").write_text(start + loop)
    marked, experiment = mark(path), open_experiment(example="homes", lr=0.1, iterations=5)
    assert "the loop at line 5" in marked.verdict.message
    words = compared(marked.source, marked.habits, plan_selected(experiment)).words
    assert words == "Its path is the same as gdviz's, for all 5 steps."


def test_an_update_is_not_sent_out_of_the_loop_to_hide_two_mistakes(check):
    verdict = check("""
import numpy as np
x, y = np.array([1.0, 2.0, 3.0, 4.0]), np.array([3.0, 5.0, 7.0, 9.0])
w, b, alpha = 0, 0, 0.1
for i in range(200):
    dw = np.mean(w * x + b - y)
    w = w - alpha * dw
    db = np.mean(w * x + b - y)
    b = b - alpha * db
""")
    assert verdict.line == 6 and ") * x)" in verdict.message, verdict.message
    assert "Line 7" in verdict.message and "after the loop" not in verdict.message
