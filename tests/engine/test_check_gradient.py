"""Gradient functions as students write them, right and subtly wrong."""

from collections import namedtuple
from functools import partial

import numpy as np
import pytest

from gdviz import InputError, check_gradient

RNG = np.random.default_rng(5)
X = RNG.normal(1, 1, (30, 3))
Y = X @ [2, -1, 0.5] + 3 + RNG.normal(size=30)


def right(X, y, w, b):
    error = X @ w + b - y
    return X.T @ error / len(X), error.mean()


def averaging(X, y, w, b):
    """With a column y its answers keep their shapes, and have the wrong values."""
    error = X @ w + b - y
    return np.array([np.mean(error * feature) for feature in X.T]), error.mean()


def for_columns(X, y, w, b):
    return right(X, y.reshape(-1, 1), w, b)


@pytest.mark.parametrize("shape", [(30,), (30, 1), (1, 30)])
def test_y_keeps_its_shape(shape):
    def theirs(X, y, w, b):
        assert (y.shape, w.shape) == (shape, (3,))
        return right(X, y.ravel(), w, b)

    assert check_gradient(theirs, X, Y.reshape(shape))


@pytest.mark.parametrize(
    ("theirs", "y"), [(right, Y[:, None]), (averaging, Y[:, None]), (right, Y[None])]
)
def test_broadcasting(theirs, y):
    verdict = check_gradient(theirs, X, y)
    assert (verdict.matches, verdict.mistake) == (False, "broadcasting")
    assert "y = np.ravel(y)" in verdict.message


@pytest.mark.parametrize(("theirs", "y"), [(right, Y[:, None]), (for_columns, Y)])
def test_a_column_w_is_suggested(theirs, y):
    assert "w=np.zeros((3, 1))" in check_gradient(theirs, X, y).message
    assert check_gradient(theirs, X, y, w=np.zeros((3, 1)))


def test_a_column_w_broadcasts_against_a_flat_y():
    assert check_gradient(right, X, Y, w=np.zeros((3, 1))).mistake == "broadcasting"


@pytest.mark.parametrize("w", [0.0, np.zeros((3, 3))])
def test_an_impossible_w_is_refused(w):
    with pytest.raises(InputError, match=r"^w "):
        check_gradient(right, X, Y, w=w)


def test_their_own_error_is_raised():
    with pytest.raises(ZeroDivisionError):
        check_gradient(lambda *_: 1 / 0, X, Y)


@pytest.mark.parametrize("features", [1, 3])
@pytest.mark.parametrize("exchanged", [False, True])
@pytest.mark.parametrize(
    ("names", "statement"),
    [
        ("dw, db", "return dw, db"),
        ("dj_dw, dj_db", "return dj_db, dj_dw"),
        ("grad_w, grad_b", "return [\n        grad_w / 1,\n        grad_b / 1,\n    ]"),
        ("w_grad, b_grad", "with np.errstate():\n        return w_grad, b_grad"),
        ("dm, dc", "return dm, dc"),
        ("dW, other", "return other, dW"),
        ("one, other", "return {'db': other, 'dw': one}"),
        ("one, other", "return namedtuple('Slopes', 'w b')(one, other)"),
    ],
)
def test_names_tell_the_order(names, statement, exchanged, features):
    scope = {"right": right, "np": np, "namedtuple": namedtuple}
    assignment = f"{names} = right(X, y, w, b)[::{-1 if exchanged else 1}]"
    exec(f"def theirs(X, y, w, b):\n    {assignment}\n    {statement}", scope)  # so, no source
    verdict = check_gradient(partial(scope["theirs"]), X[:, :features], Y)
    assert verdict.mistake == ("exchanged" if exchanged else None)
    assert "assumed" not in verdict.message


@pytest.mark.parametrize(("step", "order"), [(1, "(dw, db)"), (-1, "(db, dw)")])
def test_an_assumed_order_is_told(step, order):
    def theirs(X, y, w, b):
        dw, db = right(X, y, w, b)
        return (dw, db)[::step]

    verdict = check_gradient(theirs, X[:, :1], Y)
    assert verdict.matches
    assert f"assumed that your function returns {order}" in verdict.message
    assert "assumed" not in check_gradient(theirs, X, Y).message


@pytest.mark.parametrize(
    ("factor", "mistake"),
    [
        (1, None),
        (30, "missing-mean"),
        (0, "bias-not-updated"),
        (1.01, "unknown"),
        (np.nan, "unknown"),
    ],
)
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("size", [1, 1e9])
def test_large_features_do_not_hide_a_wrong_db(size, dtype, factor, mistake):
    def theirs(X, y, w, b):
        dw, db = right(X.astype(dtype), y.astype(dtype), w.astype(dtype), dtype(b))
        return dw, factor * db

    assert check_gradient(theirs, X * size, Y).mistake == mistake


def test_a_loop_in_single_precision_is_right():
    def theirs(X, y, w, b):
        error = (X @ w + b - y).astype(np.float32)
        dw = (X.astype(np.float32).T * error).cumsum(axis=1)[:, -1]
        return dw / len(y), error.cumsum()[-1] / len(y)

    assert check_gradient(theirs, np.tile(X, (3000, 1)), np.tile(Y, 3000))


@pytest.mark.parametrize(
    ("theirs", "X", "y", "options"),
    [
        (lambda X, y, w, b: right(X, y, w, 0), X, Y * 1e12, {}),
        (lambda X, y, w, b: right(X, y, abs(w), b), X, Y, {}),
        (lambda X, y, w, b: right(X, y, w, 0), X, Y, {"start": [0, 0, 0, 0], "lr": 1e-15}),
        (right, X * 1e4, Y, {"l2": 1}),
        (lambda X, y, w, b: (w * np.nan, np.nan), X, Y, {"lr": 1e30}),
    ],
    ids=["b under a large y", "signs", "a start at zero", "a small penalty", "NaN"],
)
def test_nothing_else_hides_a_mistake(theirs, X, y, options):
    assert not check_gradient(theirs, X, y, **options)


@pytest.mark.parametrize(
    "options", [{"batch_size": 4}, {"iterations": 1500}, {"no_bias": True}, {"scale": "zscore"}]
)
def test_settings_leave_a_right_function_right(options):
    assert check_gradient(right, X, Y, **options)


def test_a_cost_sets_the_convention():
    def summed(X, y, w, b):
        dw, db = right(X, y, w, b)
        return 60 * dw, 60 * db

    def squares(X, y, w, b):
        return np.sum((X @ w + b - y) ** 2)

    assert check_gradient(summed, X, Y).mistake == "missing-mean"
    assert "a sum" in check_gradient(summed, X, Y, cost=squares).convention
    assert not check_gradient(right, X, Y, cost=squares)
    assert "cost is wrong" in str(check_gradient(right, X, Y, cost=lambda *_: 1))
