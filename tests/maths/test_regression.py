from decimal import Decimal, localcontext

import numpy as np
import pytest
from scipy.optimize import approx_fprime

from gdviz.maths.losses import LOSSES
from gdviz.maths.regression import Regression

pytestmark = pytest.mark.parametrize("model", LOSSES)


def problem(model, m=30, n=3, l2=0.7, seed=0):
    random = np.random.default_rng(seed)
    X = np.vstack([random.normal(size=(n, m)), np.ones(m)])
    y = random.normal(size=m) if model == "linear" else random.integers(2, size=m).astype(float)
    return Regression(X, y, LOSSES[model], np.array([l2 / m] * n + [0]), m)


def test_derivatives_match_finite_differences(model):
    objective, theta = problem(model), np.array([0.3, -1.2, 0.8, 0.1])
    assert objective.gradient(theta) == pytest.approx(
        approx_fprime(theta, objective.cost), abs=1e-6
    )
    assert objective.hessian(theta) == pytest.approx(
        approx_fprime(theta, objective.gradient), abs=1e-6
    )


@pytest.mark.parametrize(("m", "points"), [(30, ()), (30, (5000,)), (70_001, ()), (9000, (3, 7))])
def test_blocks_and_batches_match_the_plain_formulas(model, m, points):
    objective = problem(model, m)
    X, y = objective.X, objective.y
    theta = np.random.default_rng(1).normal(size=(*points, 4))
    A = theta @ X if model == "linear" else 1 / (1 + np.exp(-theta @ X))
    losses = (A - y) ** 2 / 2 if model == "linear" else -y * np.log(A) - (1 - y) * np.log(1 - A)
    w = theta * [1, 1, 1, 0]
    cost = losses.mean(axis=-1) + 0.7 * (w**2).sum(axis=-1) / (2 * m)
    gradient = (A - y) @ X.T / m + 0.7 * w / m
    for got in (
        objective.cost_and_gradient(theta),
        (objective.cost(theta), objective.gradient(theta)),
    ):
        np.testing.assert_allclose(got[0], cost, rtol=1e-9)
        np.testing.assert_allclose(got[1], gradient, rtol=1e-9, atol=1e-13)


@pytest.mark.parametrize("z", [-1e5, -700, -45, -39, -20, -1e-9, 0, 3, 39, 45, 700, 1e5])
@pytest.mark.parametrize("y", [0, 1])
@pytest.mark.parametrize("m", [1, 40_000])
def test_extreme_scores_keep_every_digit(model, z, y, m):
    with localcontext(prec=400):
        exact = Decimal(z)
        if model == "linear":
            cost, slope = (exact - y) ** 2 / 2, exact - y
        else:
            cost = (1 + (exact if y == 0 else -exact).exp()).ln()
            slope = 1 / (1 + (-exact).exp()) - y
    objective = Regression(np.ones((1, m)), np.full(m, float(y)), LOSSES[model], np.zeros(1), m)
    theta = np.array([float(z)])
    for got in (
        objective.cost_and_gradient(theta),
        (objective.cost(theta), objective.gradient(theta)),
    ):
        assert got[0] == pytest.approx(float(cost), rel=1e-12, abs=1e-320)
        assert got[1][0] == pytest.approx(float(slope), rel=1e-12, abs=1e-320)


def test_compression_keeps_the_sums_of_squares(model):
    objective = problem(model, 20_000)
    small = objective.compressed()
    assert small.X.shape == (4, 5)
    np.testing.assert_allclose(small.X @ small.X.T, objective.X @ objective.X.T, atol=1e-8)
    np.testing.assert_allclose(small.X @ small.y, objective.X @ objective.y, atol=1e-8)


@pytest.mark.parametrize(("m", "n", "l2"), [(50, 3, 0.7), (5, 400, 0), (5, 400, 2)])
def test_largest_curvature_is_that_of_the_hessian_at_zero(model, m, n, l2):
    objective = problem(model, m, n, l2)
    expected = np.linalg.eigvalsh(objective.hessian(np.zeros(n + 1)))[-1]
    assert objective.curvatures[-1] == pytest.approx(expected, rel=1e-8)
