"""A network's contour shows its real costs, and says how much of the movement it holds."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.interpolate import RegularGridInterpolator

from gdviz.engine.analysis.cost_grid import SIDE, cost_grids
from gdviz.engine.analysis.framing import first_view
from gdviz.engine.analysis.plane import plane_for
from gdviz.engine.analysis.presets import with_preset
from gdviz.engine.experiment.naming import titles
from gdviz.engine.experiment.opening import open_experiment
from gdviz.engine.experiment.viewing import Viewing
from gdviz.engine.export.tables import plane_columns
from gdviz.engine.runs.planning import plan_runs, plan_selected
from gdviz.engine.runs.recording import finish


def traced(**options):
    return finish(plan_selected(open_experiment(**options)))


def seeds(**options):
    experiment = open_experiment(example="xor", iterations=300, **options)
    return with_preset(experiment, plan_selected(experiment), "init_seed")


def colours(traces, plane):
    """The cost that the finished picture shows at any places."""
    corners, _ = first_view(traces, plane)
    *_, grid = cost_grids(traces[0].landscape.objective, plane, corners, None)
    return RegularGridInterpolator(np.linspace(*corners, SIDE).T, grid.costs.T)


@pytest.mark.parametrize("example", ["spirals", "wave"])
def test_the_colour_under_the_path_is_its_cost_where_a_flat_plane_errs(example):
    trace = traced(example=example, iterations=400)
    *_, cost, shown = (column.values for column in plane_columns(trace, Viewing()))
    assert np.abs(np.log(shown / cost)).max() < np.log(1.3)
    assert (np.diff(shown)[np.diff(cost) < 0] < 0.01 * cost[0]).all()
    flat = replace(plane_for(trace, Viewing()), bend=None)
    under = trace.landscape.objective.cost(flat.point(flat.project(trace.path)))
    assert np.abs(np.log(under / cost)).max() > np.log(1.5)


def test_the_share_is_of_the_distance_travelled():
    trace = traced(example="spirals", iterations=200)
    plane, steps = plane_for(trace, Viewing()), np.diff(trace.path, axis=0)
    seen, whole = (np.linalg.norm(one, axis=1).sum() for one in (steps @ plane.basis.T, steps))
    assert plane.share == pytest.approx(seen / whole, abs=0.03) and plane.share < 0.95
    assert np.allclose(plane.start_at(plane.project(trace.path[0]), trace.path[0]), trace.path[0])


def test_seeds_end_in_different_valleys_of_one_picture():
    traces = [finish(plan) for plan in plan_runs(seeds())]
    plane = plane_for(traces[0], Viewing(), traces)
    shown, ends = colours(traces, plane), [plane.project(one.path[-1]) for one in traces]
    for at, trace in enumerate(traces):
        assert np.allclose(shown(plane.project(trace.path)), trace.costs, rtol=0.25)
        ridge = shown(np.linspace(ends[at], ends[at - 1], 30)).max()
        assert ridge > 2 * max(trace.costs[-1], traces[at - 1].costs[-1])


def test_seeds_share_their_validation_rows_and_replace_a_set_start():
    race = seeds(validation=0.3, seed=7, start=[0.1] * 17)
    plans = plan_runs(race)
    assert len({plan.landscape for plan in plans}) == 1 and len({p.origin for p in plans}) == 3
    assert titles(race) == ["seed 0", "seed 1", "seed 2"]


@pytest.mark.parametrize(
    "options",
    [
        {"iterations": 0},
        {"iterations": 1},
        {"init": 0},
        {"init": 0, "bias": False},
        {"lr": 1e6, "l2": 10},
        {"lr": 1e150},
        {"lr": 1e-300},
    ],
    ids=str,
)
def test_runs_that_go_nowhere_or_everywhere_have_a_plane(options):
    trace = traced(example="wave", **{"iterations": 60, "optimizer": "gd"} | options)
    plane = plane_for(trace, Viewing())
    assert np.allclose(plane.basis @ plane.basis.T, np.eye(2)) and 0 <= plane.share < 1 + 1e-9
    corners, _ = first_view([trace], plane)
    assert np.isfinite(corners).all() and (corners[1] > corners[0]).all()
    next(cost_grids(trace.landscape.objective, plane, corners, None))
