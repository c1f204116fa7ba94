"""A run that keeps only checkpoints is, to the bit, the run that keeps everything."""

import pickle
import tracemalloc

import numpy as np
import pytest

import gdviz
from gdviz.common.errors import InputError
from gdviz.engine.analysis.results import RunResults
from gdviz.engine.experiment.editing import branch_run
from gdviz.engine.experiment.opening import open_experiment
from gdviz.engine.experiment.viewing import Viewing
from gdviz.engine.export.tables import history_columns, plane_columns
from gdviz.engine.runs import checkpoints
from gdviz.engine.runs.planning import plan_runs, plan_selected
from gdviz.engine.runs.recording import finish
from gdviz.maths.optimizers import OPTIMIZERS
from gdviz.maths.schedules import SCHEDULES


def small(**options):
    return open_experiment(example="xor", **{"hidden": [3], "iterations": 70, "lr": 0.05} | options)


@pytest.fixture
def both(monkeypatch):
    def run(experiment):
        whole = finish(plan := plan_selected(experiment))
        monkeypatch.setattr(checkpoints, "MAX_FOR_A_RUN", 100)
        monkeypatch.setattr(checkpoints, "MAX_RECENT", 0)
        thinned = finish(plan)
        assert thinned.checkpointed and not whole.checkpointed
        return whole, thinned

    return run


def assert_same(whole, thinned):
    assert (thinned.status, thinned.path.shape) == (whole.status, whole.path.shape)
    assert thinned.costs.tobytes() == whole.costs.tobytes()
    assert len(thinned.kept(np.arange(whole.last))) < 0.6 * whole.last
    for t in np.random.default_rng(0).permutation(whole.last + 1)[: 6000 // (whole.last + 1) + 3]:
        assert thinned.path[t].tobytes() == whole.path[t].tobytes()
        assert thinned.gradients[t].tobytes() == whole.gradients[t].tobytes()
        assert thinned.update_from(t)[1].tobytes() == whole.update_from(t)[1].tobytes()


@pytest.mark.parametrize(
    "options",
    [
        *({"optimizer": name} for name in OPTIMIZERS),
        *({"schedule": name, "optimizer": "adam", "batch_size": 7} for name in SCHEDULES),
        {"l1": 0.5, "l2": 0.5, "validation": 0.2, "batch_size": 1},
        {"iterations": None, "lr": 0.1, "optimizer": "adam", "l2": 1},
        {"iterations": 400, "lr": 50, "l2": 100},  # it overflows
    ],
    ids=str,
)
def test_every_iteration_is_exact(both, options):
    assert_same(*both(small(**options)))


@pytest.mark.parametrize("at", [0, 32, 37])
@pytest.mark.parametrize("change", [{"optimizer": "momentum"}, {"lr": 0.01, "batch_size": 9}])
def test_a_branch_is_exact(both, at, change):
    assert_same(*both(branch_run(small(optimizer="adam"), at).with_method(**change)))


def test_the_path_reads_like_an_array_and_exports(both):
    whole, thinned = both(small())
    for key in (-1, slice(None), slice(60, 20, -7), (slice(None), 2), (45, 3), np.array([50, 9])):
        assert np.array_equal(thinned.path[key], whole.path[key])
    assert np.array_equal(pickle.loads(pickle.dumps(thinned.path)), whole.path)
    with pytest.raises(IndexError):
        thinned.path[71]
    with pytest.raises(ValueError, match="read-only"):
        thinned.path[45][0] = 1
    for one, other in zip(history_columns(thinned), history_columns(whole), strict=True):
        assert one.name == other.name and np.array_equal(one.values, other.values)
    times, _, _, cost, _ = (column.values for column in plane_columns(thinned, Viewing()))
    assert times[-1] == 70 and np.array_equal(cost, whole.costs[times.astype(int)])


def test_memory_stays_bounded(monkeypatch):
    monkeypatch.setattr(checkpoints, "MAX_FOR_A_RUN", 1_000_000)
    monkeypatch.setattr(checkpoints, "MAX_IN_ONE_ARRAY", 1_000_000)
    X = np.random.default_rng(0).normal(size=(8, 2))
    tracemalloc.start()
    result = gdviz.fit(X, X[:, 0] ** 2, hidden=[100, 100], iterations=600, lr=0.01)
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert held < 12e6 < 16 * np.prod(result.path.shape) / 8
    with pytest.raises(InputError, match="one iteration at a time"):
        np.asarray(result.path)


def test_a_wide_network_may_run_long():
    plan_runs(open_experiment(example="digits", hidden=[256, 256], iterations=10**6, lr=0.1))


def test_frames_wait_at_checkpoints(both, monkeypatch):
    monkeypatch.setattr("gdviz.engine.analysis.results.QUICK_TO_RECALL", 0)
    _, thinned = both(experiment := small())
    results = RunResults(experiment, (thinned,), ())
    frames = [results.pace.iteration_at(seconds) for seconds in np.linspace(0, 12, 300)]
    assert frames[-1] == 70 and not any(thinned.work_to(int(np.ceil(t))) for t in frames)
    assert results.at_hand(45) < 45
    results.recall(45)
    assert results.at_hand(45) == 45
