"""The default plane tells the truth: its colours, its arrow and its frame."""

import numpy as np
import pytest

import gdviz
from gdviz.data.generators import generate
from gdviz.engine.analysis.downhill import at_minimum, downhill
from gdviz.engine.analysis.framing import first_view
from gdviz.engine.analysis.landmarks import hops, last_drawn
from gdviz.engine.analysis.plane import drawn, plane_for
from gdviz.engine.analysis.swarm import flow
from gdviz.engine.experiment.viewing import Viewing
from gdviz.engine.export.tables import plane_columns
from tests.examples import REGRESSIONS


def made_up(seed, m=80, n=6, classes=0):
    """Correlated features, and a target around 0 so that the bias is not the whole story."""
    random = np.random.default_rng(seed)
    X = random.normal(size=(m, n)) @ (np.eye(n) + random.normal(size=(n, n)) / n**0.25)
    scores = X @ random.normal(size=(n, classes or 1))
    scores += scores.std() * random.normal(size=scores.shape) / 2
    return {"X": X, "y": scores.argmax(axis=1) if classes else scores[:, 0]}


def with_copy(data):
    return data | {"X": np.column_stack([data["X"], data["X"][:, :2].sum(axis=1)])}


CASES = {name: {"example": name} for name in REGRESSIONS} | {
    "linear": made_up(0),
    "unscaled": made_up(1) | {"scale": "none"},
    "momentum": made_up(2) | {"optimizer": "momentum"},
    "adam in a valley of optima": with_copy(made_up(3)) | {"optimizer": "adam"},
    "valley of optima": with_copy(made_up(4)),
    "batches": made_up(5) | {"batch_size": 8},
    "l1": made_up(6) | {"l1": 40},
    "huber": made_up(7) | {"loss": "huber"},
    "logistic": made_up(8, classes=2),
    "logistic l1": made_up(9, classes=2) | {"l1": 2},
    "softmax": made_up(10, 200, classes=4) | {"model": "softmax"},
    "long": made_up(11, 30_000, classes=2),
    "long l1": made_up(12, 10_000, classes=2) | {"l1": 300},
    "wide": made_up(13, 40, 1500, classes=2) | {"l2": 5},
    "curved": {"X": generate("rings", 200, 0.5), "degree": 6},
}


def traced(**options):
    return gdviz.fit(**{"iterations": 400} | options).trace


@pytest.mark.parametrize("name", CASES)
def test_the_colour_under_the_path_is_its_cost_and_never_climbs_as_that_falls(name):
    trace = traced(**CASES[name])
    table = {column.name: column.values for column in plane_columns(trace, Viewing())}
    least = trace.optimum.cost if trace.optimum else 0
    cost, shown = table["cost"] - least, table["plane_cost"] - least
    ratios = (shown / np.maximum(cost, 1e-300))[cost > cost[0] / 1000]
    assert ratios.min() > 0.5 and ratios.max() < 2
    rounding = 1e-12 * table["cost"][0]
    assert not ((np.diff(cost) < -rounding) & (np.diff(shown) > rounding)).any()


def test_the_table_agrees_with_least_squares_by_hand():
    data = made_up(1)
    trace = traced(**data, scale="none")
    _, x, y, _, shown = (column.values for column in plane_columns(trace, Viewing()))
    plane = plane_for(trace, Viewing())
    thetas = plane.point(np.column_stack([x, y]))
    errors = thetas[:, :-1] @ data["X"].T + thetas[:, -1:] - data["y"]
    assert plane.kind == "path"
    np.testing.assert_allclose(shown, (errors**2).mean(axis=1) / 2)
    np.testing.assert_allclose(shown, trace.costs, rtol=1e-6)


@pytest.mark.parametrize("kind", ["auto", "pair", "path", "curvature"])
@pytest.mark.parametrize("name", ["linear", "momentum", "logistic l1", "softmax", "six-points"])
def test_the_arrow_points_downhill_on_the_picture(name, kind):
    trace = traced(**CASES[name])
    plane, cost = plane_for(trace, Viewing(kind)), trace.landscape.objective.cost
    for t in (0, 1, 3, 10, 30):
        here, (way, _) = drawn(trace, trace, plane, t), downhill(trace, plane, t)
        assert cost(plane.point(here + 1e-6 * way / np.hypot(*way))) < cost(plane.point(here))


def test_named_axes_are_kept_where_they_are_true():
    plane = plane_for(traced(example="iris", l1=5), Viewing())
    assert plane.labels == ("w (petal length)", "w (petal width)")
    assert "narrow valley" in plane_for(traced(example="longley"), Viewing()).note
    assert plane_for(traced(example="longley"), Viewing(pair=(2, 3))).basis[:, 2:4].trace() == 2


def test_a_start_and_a_swarm_are_drawn_where_they_are_put():
    trace = traced(example="breast-cancer")
    plane = plane_for(trace, Viewing("path"))
    corners, _ = first_view([trace], plane)
    swarm = next(iter(flow(trace.plan, plane, corners, 16)))
    shares = np.dstack(np.meshgrid(*[np.arange(0.125, 1, 0.25)] * 2)).reshape(-1, 2)
    np.testing.assert_allclose(swarm.places[0], shares, atol=0.02)


@pytest.mark.parametrize("iterations", [5, 10_000])
def test_separable_points_have_a_valley_without_a_bottom(iterations):
    trace = traced(example="six-points", iterations=iterations)
    plane = plane_for(trace, Viewing())
    turns = np.linspace(0, 2 * np.pi, 2000)
    ring = np.column_stack([np.cos(turns), np.sin(turns)])
    lowest = [
        trace.landscape.objective.cost(plane.point(r * ring)).min() for r in (1, 10, 100, 1e3)
    ]
    assert (np.diff(lowest) < 0).all() and lowest[-1] < 1e-9
    assert "falls for ever" in plane.note


def test_a_run_far_from_its_optimum_fills_the_picture():
    trace = traced(**CASES["curved"], iterations=3000)
    assert np.linalg.norm(trace.optimum.theta) > 20 * np.linalg.norm(trace.path[-1])
    plane = plane_for(trace, Viewing())
    extent = np.ptp(drawn(trace, trace, plane, slice(None)), axis=0)
    assert (extent / np.ptp(first_view([trace], plane)[0], axis=0)).max() > 0.4
    assert not plane.at_optimum and "far away" in plane.note


def test_the_first_hops_are_framed_and_the_rest_not_drawn():
    trace = traced(example="two-points", lr=0.8, iterations=2000)
    corners, _ = first_view([trace], plane_for(trace, Viewing()))
    assert hops(trace) == range(5) and last_drawn(trace) == 5 and trace.costs[-1] > 1e300
    assert ((corners[0] < trace.path[:5]) & (trace.path[:5] < corners[1])).all()


@pytest.mark.parametrize(
    ("options", "t", "rests"),
    [
        ({"function": "two-wells", "iterations": 100}, 100, True),  # not yet called converged
        ({"function": "two-wells"}, 2, False),
        ({"function": "(x - 1)^2 + y^2", "start": [1.0001, 0]}, 0, True),
        ({"function": "saddle", "start": [0.001, 0.001]}, 0, False),
        ({"example": "two-points", "start": [200, 100]}, 0, True),
        ({"example": "three-houses", "iterations": 1000}, 1000, False),  # a level valley floor
        ({"example": "plateau"}, 0, False),
    ],
)
def test_there_is_no_way_down_only_at_a_minimum(options, t, rests):
    trace = traced(**options)
    plane = plane_for(trace, Viewing())
    grain = np.ptp(first_view([trace], plane)[0], axis=0) / 200
    assert at_minimum(trace, plane, t, grain) == rests
