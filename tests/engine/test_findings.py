from dataclasses import replace

import numpy as np
import pytest

import gdviz
from gdviz.data.generators import generate
from gdviz.engine.analysis.findings.checks import diagnose
from gdviz.engine.experiment.opening import open_experiment
from gdviz.engine.result import solve
from gdviz.engine.runs.planning import plan_runs
from gdviz.engine.runs.recording import descend
from gdviz.maths.optimizers import OPTIMIZERS

GAPPY = {"a": [1, 2, 3, 4, 5], "b": [1, None, 2, None, 7], "y": [2, 3, 5, 9, 10]}
YEARS = {"x": np.arange(1990, 2021), "y": np.sin(np.arange(31) / 4)}

TROUBLE = [
    ("diverged", {"example": "two-points", "lr": 0.8, "iterations": 10}),
    ("diverged", {"example": "homes", "optimizer": "momentum", "lr": 3}),
    ("diverged", {"function": "rosenbrock", "lr": 0.1}),
    ("diverged", {"example": "homes", "batch_size": 2, "lr": 3}),
    ("oscillating", {"example": "two-points", "lr": 0.57, "iterations": 30}),
    ("oscillating", {"example": "homes", "optimizer": "rmsprop", "iterations": 3000}),
    ("oscillating", {"function": "ravine", "lr": 0.48}),
    ("slow", {"example": "penguins", "lr": 1e-5, "iterations": 100}),
    ("slow", {"example": "three-houses"}),
    ("slow", {"example": "longley", "iterations": 500}),
    ("slow", {"example": "iris", "iterations": 100}),
    ("slow", {"example": "homes", "optimizer": "adam", "lr": 1e-4, "iterations": 100}),
    ("ill-conditioned", {"example": "three-houses"}),
    ("ill-conditioned", {"example": "penguins", "scale": "none", "iterations": 100}),
    ("ill-conditioned", {"example": "longley", "iterations": 500}),
    ("separable", {"example": "six-points"}),
    ("not-unique", {"example": "three-houses"}),
    ("constant-feature", {"source": {"c": [0.1] * 3, "x": [1, 2, 3], "y": [2, 3, 5]}}),
    ("rows-skipped", {"source": GAPPY}),
    ("noise-floor", {"example": "penguins", "batch_size": 4}),
    (
        "overfitting",
        {
            "source": generate("curve", 20, 0.5, 4),
            "degree": 9,
            "validation": 0.4,
            "iterations": 20000,
        },
    ),
    ("saddle", {"function": "x^3 + y^2", "start": (0, 1)}),
    ("saddle", {"function": "-x^4 - y^4", "start": (0, 0)}),
    ("oscillating", {"function": "abs(x) + abs(y)", "start": (1.03, 0.52), "iterations": 300}),
    ("stalled", {"example": "homes", "lr": 1e-3, "schedule": "exponential"}),
    (
        "diverged",
        {"source": {"x": [1, 2, 3, 4], "y": [0, 1, 0, 1]}, "optimizer": "newton", "start": (0, 4)},
    ),
    ("slow", {"source": YEARS, "degree": 4, "iterations": 100}),
    ("saddle", {"function": "saddle", "start": (1, 0)}),
    ("undefined", {"function": "log(x) + y^2", "start": (1, 1), "lr": 0.2}),
]


@pytest.mark.parametrize(("code", "options"), TROUBLE)
def test_the_remedy_removes_its_finding(code, options):
    experiment = open_experiment(**options)
    finding = {found.code: found for found in solve(experiment).findings}[code]
    assert code not in [found.code for found in solve(finding.remedy.apply(experiment)).findings]


@pytest.mark.parametrize(
    "options",
    [
        {"example": "homes"},
        {"example": "iris"},
        {"example": "rings"},
        {"example": "homes", "iterations": 0},
        {"example": "homes", "scale": "zscore", "lr": 0.3, "iterations": 10},
        {"example": "homes", "optimizer": "momentum"},
        {"example": "homes", "optimizer": "line-search"},
        {"example": "longley", "optimizer": "newton"},
        {"function": "bowl"},
        {"function": "x^8 + y^2", "start": (0, 1)},
        {"X": generate("line", 200), "validation": 0.25},
    ],
)
def test_a_healthy_run_gets_none(options):
    assert gdviz.fit(**options).findings == []


def test_divergence_quotes_the_limit():
    message = gdviz.fit(example="two-points", lr=0.8, iterations=10).findings[0].message
    assert message.startswith("α = 0.8 is too large (the limit here is 0.584)")


def test_the_forecast_is_what_the_run_then_needs():
    (finding,) = gdviz.fit(example="homes", lr=0.01, iterations=50).findings
    needed = gdviz.fit(example="homes", lr=0.01).iterations
    assert f"about {round(needed, -2):,} iterations" in finding.message


def test_one_click_mends_three_houses():
    result = gdviz.fit(example="three-houses")
    first = result.findings[0]
    assert "“size”" in first.message
    mended = solve(first.remedy.apply(result.experiment))
    np.testing.assert_allclose(mended.predict([2104, 5, 1, 45]), 460, rtol=1e-5)


def test_tied_features_are_named():
    table = {
        "a": [1, 2, 3, 5, 8],
        "b": [3, 1, 4, 1, 5],
        "c": [2, 4, 6, 10, 16],
        "y": [1, 2, 4, 3, 7],
    }
    (finding,) = gdviz.fit(table).findings
    assert finding.message.startswith("“a”, “c” can be computed")


@pytest.mark.parametrize(
    ("options", "codes"),
    [
        ({"example": "iris", "lr": 400}, ["oscillating"]),
        ({"example": "longley"}, ["slow"]),
        ({"example": "iris"}, []),
    ],
)
def test_trouble_is_named_before_a_long_run_ends(options, codes):
    (plan,) = plan_runs(open_experiment(**options))
    trace = next(trace for trace in descend(plan) if trace.last > 200)
    assert trace.status is None
    assert [finding.code for finding in diagnose(trace)] == codes


def first(code, *args, **options):
    return next(found for found in gdviz.fit(*args, **options).findings if found.code == code)


def test_a_steady_cycle_keeps_one_status():
    cycle = {"X": {"x": [1, 2, 3, 4], "y": [0, 1, 0, 1]}, "lr": 30}
    assert {gdviz.fit(**cycle, iterations=n).status for n in range(200, 206)} == {"diverged"}
    assert "bounces between" in first("diverged", **cycle, iterations=200).message


@pytest.mark.parametrize("iterations", range(400, 404))
def test_a_huge_cost_is_diverged_even_when_its_last_step_falls(iterations):
    result = gdviz.fit(example="homes", optimizer="momentum", lr=1.6, iterations=iterations)
    assert result.cost > 1e30 and result.status == "diverged"


@pytest.mark.parametrize("optimizer", ["newton", "lbfgs"])
def test_a_method_with_nothing_left_to_gain_stops(optimizer):
    result = gdviz.fit(example="six-points", optimizer=optimizer, iterations=2000)
    assert result.iterations < 200 and result.cost == result.costs.min() < 1e-9
    assert [finding.code for finding in result.findings] == ["separable"]


def test_a_tiny_rate_is_blamed_before_the_features():
    findings = gdviz.fit(example="penguins", lr=1e-5, iterations=1000).findings
    assert findings[0].code == "slow" and findings[0].remedy.label.startswith("Use α")


def test_the_flat_direction_names_its_own_columns():
    a, b, c, noise = np.random.default_rng(0).normal(size=(4, 200))
    table = {"a": a, "b": b, "c": c, "a+b": a + b + 0.01 * noise, "y": a + c + noise}
    message = first("ill-conditioned", table, iterations=100).message
    assert all(f"“{name}”" in message for name in ("a", "b", "a+b")) and "“c”" not in message


def test_each_dependency_is_named_apart():
    a, b, c, y = np.random.default_rng(0).normal(size=(4, 30))
    message = first(
        "not-unique", {"a": a, "b": b, "c": c, "2a": 2 * a, "3b": 3 * b, "y": y}
    ).message
    assert message.startswith("“a”, “2a” can be computed from each other. So can “b”, “3b”.")


def test_one_rare_level_makes_only_its_own_row_separable():
    random = np.random.default_rng(0)
    town = ["rare"] + ["east", "west"] * 30
    table = {"x": random.normal(size=61), "town": town, "y": random.integers(2, size=61)}
    message = first("separable", table).message
    assert message.startswith("In 1 of 61 rows, “town=rare” can rule out a class")


def test_the_valley_under_a_penalty_leaves_the_bias_free():
    x = np.array([-1e-3, 0, 1e-3])
    table = {"x": x, "y": [1, 2, 4]}
    message = first("ill-conditioned", table, scale="none", l2=3e4, iterations=50).message
    assert "condition number 10,000)" in message  # λ / m across, and 1 along b


@pytest.mark.parametrize("function", ["two-wells", "rastrigin"])
def test_a_local_minimum_is_named_and_left(function):
    result = gdviz.fit(function=function)
    (finding,) = result.findings
    assert (result.status, finding.code) == ("converged", "local-minimum")
    assert solve(finding.remedy.apply(result.experiment)).cost == pytest.approx(result.optimum.cost)


def test_a_line_through_rings_underfits():
    finding = first("underfitting", generate("rings", 100), degree=1)
    assert finding.remedy.label.startswith("Use degree 2")


def test_overfitting_offers_a_smaller_model():
    options = {"degree": 9, "validation": 0.4, "iterations": 20000}
    finding = first("overfitting", generate("curve", 20, 0.5, 4), **options)
    assert finding.remedy.label.startswith(("Use a penalty", "Use degree"))


def test_without_a_bias_both_kinds_of_r2_are_given():
    x, y = np.array([1.0, 2, 3, 4]), np.array([11.0, 12, 12, 14])
    metrics = gdviz.fit(x, y, bias=False).metrics
    errors = np.sum((y - x * (x @ y) / (x @ x)) ** 2)
    assert metrics["r2"] == pytest.approx(1 - errors / np.sum((y - y.mean()) ** 2), 1e-5)
    assert metrics["r2_uncentred"] == pytest.approx(1 - errors / (y @ y), 1e-5)


def test_newton_on_a_hill_is_not_said_to_overshoot():
    options = {"optimizer": "newton", "lr": 0.01, "iterations": 100}
    message = first("diverged", function="rastrigin", start=(0.4, 0.4), **options).message
    assert message.startswith("Newton's method steps uphill")


def test_lbfgs_rests_at_a_minimum_of_zero():
    result = gdviz.fit(function="ravine", optimizer="lbfgs", iterations=300)
    assert (result.status, result.iterations, result.findings) == ("converged", 300, [])


def test_a_fall_to_the_end_of_the_numbers_is_divergence():
    result = gdviz.fit(function="saddle", optimizer="lbfgs", lr=3.32, iterations=1000)
    assert "no minimum" in result.findings[0].message


def test_a_missing_bias_is_not_taken_for_a_bend():
    finding = first("underfitting", example="homes", bias=False)
    assert finding.message.startswith("Without a bias") and finding.remedy.label == "Learn the bias"


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
@pytest.mark.parametrize("lr", [1e-300, 1e200])
def test_extreme_rates_are_explained(optimizer, lr):
    result = gdviz.fit(example="homes", optimizer=optimizer, lr=lr, iterations=60)
    assert result.findings[0].code == ("slow" if lr < 1 else "diverged")


def test_one_validation_row_is_given_no_r2():
    options = {"validation": 0.3, "lr": 2.66e-8, "iterations": 100}
    promise = first("overfitting", example="three-houses", **options).remedy.promise
    assert "validation RMSE" in promise and "R²" not in promise


def test_classes_that_come_apart_late_are_named_too():
    x = np.array([0, 1, 2, 3, 3.1, 4, 5, 6, 50, 51, 52, 53])
    message = first("separable", x, list("aaaabbbbcccc")).message
    assert message.startswith("Boundaries split every class from every other")


def test_a_feature_that_gives_the_answer_away_is_named():
    grade, hours = np.random.default_rng(0).uniform(0, 100, (2, 60))
    table = {"hours": hours, "grade": grade}
    (leak,) = gdviz.fit(table, grade >= 50, iterations=5).findings
    (both,) = gdviz.fit(table, grade >= hours, iterations=5).findings
    assert "“grade” alone gives the answer" in leak.message
    assert both.code == "separable" and "alone" not in both.message


def test_one_unlucky_batch_does_not_hide_the_noise_floor():
    trace = gdviz.fit(example="homes", batch_size=4, lr=0.2, iterations=2000).trace
    costs = trace.costs.copy()
    costs[1000] *= 50
    assert [one.code for one in diagnose(replace(trace, costs=costs))] == ["noise-floor"]
