"""Planes, reliefs, sweeps and swarms, against the objective and against single runs."""

import numpy as np
import pytest

import gdviz
from gdviz.data.generators import generate
from gdviz.engine.analysis.cost_grid import SIDE, CostGrid, cost_grids
from gdviz.engine.analysis.framing import first_view
from gdviz.engine.analysis.plane import plane_for
from gdviz.engine.analysis.swarm import flow
from gdviz.engine.experiment.viewing import Viewing
from gdviz.engine.sweeps.rates import sweep_momentum, sweep_rates, tuned


@pytest.mark.parametrize("kind", ["pair", "path", "curvature"])
@pytest.mark.parametrize(
    "options",
    [
        {"example": "longley", "l2": 1},
        {"example": "iris", "scale": "none"},
        {"X": generate("blobs", 3000), "l2": 30},
    ],
)
def test_the_relief_is_the_cost_to_a_thousandth_of_its_range(options, kind):
    trace = gdviz.fit(**options, iterations=50).trace
    objective, plane = trace.landscape.objective, plane_for(trace, Viewing(plane=kind))
    np.testing.assert_allclose(plane.basis @ plane.basis.T, np.eye(2), atol=1e-12)
    corners, _ = first_view([trace], plane)
    *_, cost_grid = cost_grids(objective, plane, corners, None)
    nodes = np.random.default_rng(0).integers(SIDE, size=(300, 2))
    exact = objective.cost(plane.point(corners[0] + nodes / (SIDE - 1) * np.ptp(corners, axis=0)))
    assert np.abs(cost_grid.costs[nodes[:, 1], nodes[:, 0]] - exact).max() < 1e-3 * np.ptp(
        cost_grid.costs
    )


def test_the_first_view_holds_start_and_optimum_however_the_run_ends():
    views = []
    for lr in (1e3, 1e30):
        trace = gdviz.fit(example="homes", lr=lr).trace
        corners, stretch = first_view([trace], plane_for(trace, Viewing()))
        for point in (trace.path[0], trace.optimum.theta):
            assert (corners[0] < point).all() and (point < corners[1]).all()
        views.append(corners)
    np.testing.assert_array_equal(*views)
    assert stretch == 1


def test_axes_are_free_where_equal_ones_would_show_a_sliver():
    trace = gdviz.fit(example="three-houses").trace
    assert first_view([trace], plane_for(trace, Viewing("pair")))[1] > 100
    assert first_view([trace], plane_for(trace, Viewing()))[1] < 1 / 100


def test_a_sweep_is_its_single_runs():
    options = {"example": "homes", "optimizer": "momentum", "iterations": 30}
    plan = gdviz.fit(**options).trace.plan
    (line,), (grid,) = sweep_rates(plan), sweep_momentum(plan)
    assert len(line.rates) == 200 and line.rates[0] < plan.stable_rate < line.rates[-1]
    for i in (0, 90, 199):
        assert line.costs[i] == pytest.approx(gdviz.fit(**options, lr=line.rates[i]).cost)
    alone = gdviz.fit(**options, lr=grid.rates[30], set={"beta": grid.momenta[11]})
    assert grid.costs[11, 30] == pytest.approx(alone.cost)


def test_tuning_finds_the_textbook_rate():
    result = gdviz.fit(example="homes", lr=0.01)
    low, high = np.linalg.eigvalsh(result.trace.landscape.objective.hessian(np.zeros(2)))
    best = tuned(result.experiment, (result.trace,)).run.method.lr
    assert best == pytest.approx(2 / (low + high), rel=0.08)


def test_a_slow_sweep_begins_coarsely_and_tuning_ends_near_the_same_rate(monkeypatch):
    result = gdviz.fit(example="homes", lr=0.01)
    (whole,) = sweep_rates(result.trace.plan)
    monkeypatch.setattr("gdviz.engine.sweeps.rates.SLOW_WORK", 0)
    coarse, fine = sweep_rates(result.trace.plan)
    np.testing.assert_array_equal(fine.costs, whole.costs)
    assert len(coarse.rates) == 16 and coarse.costs[0] == pytest.approx(whole.costs[0])
    assert [one.costs.shape for one in sweep_momentum(result.trace.plan)] == [(6, 6), (48, 48)]
    best = tuned(result.experiment, (result.trace,)).run.method.lr
    assert best == pytest.approx(whole.rates[whole.best], rel=0.25)


def test_a_swarm_finds_the_four_basins_of_himmelblau():
    trace = gdviz.fit(function="himmelblau", lr=0.005).trace
    *_, swarm = flow(trace.plan, plane_for(trace, Viewing()), np.array([[-5, -5], [5, 5.0]]), 400)
    ends = [
        swarm.at(1000)[swarm.fates == fate].mean(axis=0) for fate in range(swarm.fates.max() + 1)
    ]
    np.testing.assert_allclose(
        sorted(map(tuple, ends)), sorted(map(tuple, trace.landscape.minima)), atol=1e-3
    )


@pytest.mark.parametrize("size", [1e-322, 1e-200, 1, 1e200, 1.7e308])
def test_levels_are_finite_at_any_size(size):
    costs = np.add.outer(*[np.linspace(0, 0.5, SIDE)] * 2) * size
    levels = CostGrid(np.eye(2), costs, None).levels
    assert np.isfinite(levels).all()
    assert len(levels) > 10 or not 1e-300 < size < 1e307
