"""What is done differently on many rows gives the numbers of the plain formulas."""

import math
import re

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logsumexp, softmax
from sklearn.linear_model import LinearRegression, LogisticRegression

import gdviz
from gdviz.engine.analysis.framing import first_view
from gdviz.engine.analysis.plane import plane_for
from gdviz.engine.analysis.swarm import flow
from gdviz.engine.experiment.viewing import Viewing
from gdviz.engine.export.tables import history_columns
from gdviz.engine.runs import measuring
from gdviz.engine.sweeps.rates import sweep_rates, tuned
from gdviz.maths.speed.by_class import ByClassCost
from gdviz.maths.speed.sparse import SparseCost


def classes(m, n, k=2, noise=1.0):
    random = np.random.default_rng(m)
    X = random.normal(size=(m, n))
    return X, (X @ random.normal(size=(n, k)) + noise * random.gumbel(size=(m, k))).argmax(axis=1)


def log_loss(X, y, theta):
    return np.logaddexp(0, (1 - 2 * y) * (X @ theta[:-1] + theta[-1])).mean()


def softmax_cost(X, y, theta, k):
    Z = X @ theta[:-k].reshape(k, -1).T + theta[-k:]
    dZ = softmax(Z, axis=1) - np.eye(k)[y]
    cost = (logsumexp(Z, axis=1) - Z[np.arange(len(y)), y]).mean()
    return cost, np.append(dZ.T @ X, dZ.sum(axis=0)) / len(y)


@pytest.mark.parametrize("size", [0, 0.3, 5, 1e3])
@pytest.mark.parametrize("noise", [1, 0])
def test_rows_sorted_by_class_give_the_log_loss(size, noise):
    X, y = classes(12_003, 2, noise=noise)
    result = gdviz.fit(X, y, scale="none", iterations=20, l2=3)
    objective, theta = result.trace.landscape.objective, size * result.parameters
    assert isinstance(objective, ByClassCost)
    cost, g = objective.cost_and_gradient(np.array([theta, -theta]))
    for at, point in enumerate([theta, -theta]):
        dZ, w = expit(X @ point[:-1] + point[-1]) - y, point[:-1]
        assert cost[at] == pytest.approx(log_loss(X, y, point) + 1.5 * w @ w / len(y), rel=1e-13)
        assert g[at] == pytest.approx(np.append(dZ @ X + 3 * w, dZ.sum()) / len(y), abs=1e-13)


def test_a_tiny_log_loss_keeps_its_digits():
    y = np.arange(12_000) % 2
    result = gdviz.fit(2.0 * y - 1, y, scale="none", start=(39, 0), iterations=0)
    assert result.cost == pytest.approx(math.log1p(math.exp(-39)), rel=1e-13, abs=0)


@pytest.mark.parametrize("size", [0.5, 100])
def test_rows_sorted_by_class_give_the_softmax_cost(size):
    X, y = classes(15_001, 2, 3)
    objective = gdviz.fit(
        X, y, model="softmax", scale="none", iterations=0
    ).trace.landscape.objective
    theta = size * np.random.default_rng(1).normal(size=9)
    cost, g = softmax_cost(X, y, theta, 3)
    assert isinstance(objective, ByClassCost)
    assert objective.cost(theta) == pytest.approx(cost, rel=1e-13)
    assert objective.gradient(theta) == pytest.approx(g, abs=1e-13)


@pytest.fixture(scope="module")
def towns():
    random = np.random.default_rng(0)
    town, x = random.integers(0, 280, 4000), random.normal(50, 3, 4000)
    y = random.normal(size=280)[town] + x / 3 + random.normal(size=4000)
    frame = pd.DataFrame({"town": [f"t{n:03}" for n in town], "x": x})
    return frame, np.column_stack([np.eye(280)[town][:, 1:], x]), y


def test_a_category_of_many_levels_descends_as_its_dense_matrix_does(towns):
    frame, X, y = towns
    result = gdviz.fit(frame, y, iterations=5, lr=0.3)
    assert isinstance(result.trace.landscape.objective, SparseCost)
    scaled, theta = np.c_[(X - X.mean(axis=0)) / X.std(axis=0), np.ones(len(y))], np.zeros(281)
    for _ in range(5):
        theta -= 0.3 * (scaled @ theta - y) @ scaled / len(y)
    assert result.parameters == pytest.approx(theta, abs=1e-12)
    assert result.optimum.w == pytest.approx(LinearRegression().fit(X, y).coef_, abs=1e-9)


@pytest.mark.parametrize("cuts", [[0.5], [0.3, 0.6]])
def test_and_has_the_same_best_classifier(towns, cuts):
    frame, X, y = towns
    labels, model = np.digitize(y, np.quantile(y, cuts)), ["logistic", "softmax"][len(cuts) - 1]
    result = gdviz.fit(frame, labels, model=model, l2=1, scale="none", iterations=0)
    theirs = LogisticRegression(solver="newton-cholesky", tol=1e-12).fit(X, labels)
    assert result.optimum.w == pytest.approx(theirs.coef_.squeeze(), abs=1e-6)
    objective, theta = result.trace.landscape.objective, result.trace.optimum.theta
    dense = objective.subset(slice(None))
    assert np.allclose(objective.hessian(theta), dense.hessian(theta), rtol=1e-9, atol=1e-12)


@pytest.fixture
def few_costs(monkeypatch):
    monkeypatch.setattr(measuring, "MAX_WORK", 1e6)


def test_a_mini_batch_run_makes_an_epoch_and_reports_true_costs(few_costs):
    X, y = classes(9000, 2)
    result = gdviz.fit(X, y, scale="none", batch_size=6, validation=0.2)
    trace, design = result.trace, result.trace.landscape.design
    assert result.iterations == 7200 / 6 and len(trace.measured) < 300
    true, held = (
        [log_loss(rows.X.T, rows.y, theta) for theta in result.path]
        for rows in (design.training, design.validation)
    )
    between = int(np.setdiff1d(np.arange(900, 1000), trace.measured)[0])
    assert trace.costs[between] != pytest.approx(true[between], rel=1e-9)
    assert trace.cost(between) == pytest.approx(true[between], rel=1e-12)
    assert trace.validation_cost(between) == pytest.approx(held[between], rel=1e-12)
    assert result.cost == pytest.approx(true[-1], rel=1e-12)
    assert result.costs == pytest.approx(true, rel=1e-12)
    assert result.validation_costs == pytest.approx(held, rel=1e-12)
    assert history_columns(trace)[1].values == pytest.approx(true, rel=1e-12)


@pytest.mark.parametrize(
    "options", [{"lr": 1e4}, {"lr": 3, "l2": 9000}, {"lr": 0.1, "hidden": [3]}], ids=str
)
def test_measuring_fewer_costs_changes_no_ending(monkeypatch, options):
    X, y = classes(9000, 2)
    every = gdviz.fit(X, y, batch_size=8, iterations=700, **options)
    monkeypatch.setattr(measuring, "MAX_WORK", 1e6)
    some = gdviz.fit(X, y, batch_size=8, iterations=700, **options)
    assert every.trace.measured is None and some.trace.measured is not None
    assert (some.status, some.iterations) == (every.status, every.iterations)
    assert some.cost == pytest.approx(every.cost, rel=1e-12)


@pytest.fixture(scope="module")
def long_run():
    return gdviz.fit(*classes(5000, 1, noise=2))


def test_a_sweep_begins_on_a_sample_and_ends_on_all_the_rows(long_run):
    first, last = sweep_rates(long_run.trace.plan)
    assert first.sample < 2000 and last.sample is None
    X, y = classes(5000, 1, noise=2)
    alone = gdviz.fit(X, y, lr=last.rates[40], iterations=100)
    assert last.costs[40] == pytest.approx(alone.cost, rel=1e-12)
    best = gdviz.fit(X, y, lr=tuned(long_run.experiment, (long_run.trace,)).run.method.lr)
    assert best.status == "converged" and best.iterations <= last.arrivals.min() + 2


def test_a_swarm_on_a_sample_ends_on_the_true_optimum_and_stops_there(long_run):
    trace = long_run.trace
    plane = plane_for(trace, Viewing())
    corners, _ = first_view([trace], plane)
    *_, swarm = flow(trace.plan, plane, corners, 2500)
    assert swarm.sample < 1000 and len(swarm.places) < 150 and not swarm.fates.any()
    assert np.abs(swarm.at(1000) - trace.optimum.theta).max() < 1e-4


@pytest.mark.parametrize("k", [2, 3])
def test_each_batch_has_its_own_cost(k):
    """The last batch of an epoch is shorter."""
    X, y = classes(50, 2, k)
    model = "logistic" if k == 2 else "softmax"
    trace = gdviz.fit(X, y, model=model, scale="none", batch_size=16, l2=2, iterations=9).trace
    for t, theta in enumerate(trace.path):
        rows, w = trace.plan.batch_rows(t), theta[: -1 if k == 2 else -k]
        batch = X[rows], y[rows], theta
        loss = log_loss(*batch) if k == 2 else softmax_cost(*batch, k)[0]
        assert trace.batch_costs[t] == pytest.approx(loss + w @ w / 50, rel=1e-13)


def test_a_network_with_checkpoints_can_overflow_between_measured_costs(monkeypatch):
    X, y = classes(3000, 2)
    options = {"hidden": [3], "activation": "relu", "batch_size": 4, "lr": 0.5, "l2": 13_000}
    whole = gdviz.fit(X, y, iterations=4000, **options).trace
    monkeypatch.setattr(measuring, "MAX_WORK", 0)
    monkeypatch.setattr("gdviz.engine.runs.checkpoints.MAX_FOR_A_RUN", 5000)
    sparing = gdviz.fit(X, y, iterations=4000, **options).trace
    assert sparing.checkpointed and sparing.measured is not None and whole.halted == "overflow"
    assert whole.last - 5 < sparing.last <= whole.last  # sums overflow a little apart
    np.testing.assert_array_equal(sparing.path[-1], whole.path[sparing.last])


def test_a_remedy_tried_on_a_sample_names_no_cost_of_that_sample(monkeypatch):
    monkeypatch.setattr("gdviz.engine.analysis.findings.trials.SAMPLED_WORK", 0)
    (noisy,) = gdviz.fit(
        *classes(9000, 2), batch_size=8, iterations=3000, optimizer="adam", l2=1
    ).findings
    gap = re.search(r"some of the rows, the run is (\S+) above its min", noisy.remedy.promise)
    assert noisy.code == "noise-floor" and float(gap[1]) < 0.002
