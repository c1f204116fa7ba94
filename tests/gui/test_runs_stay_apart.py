"""Other data, features or scaling never turn several runs into clones."""

from dataclasses import replace

import pytest

from gdviz.engine.experiment.editing import with_choices, with_source, without_own
from gdviz.engine.experiment.experiment import EarlierMethod, Method, Run
from gdviz.engine.experiment.opening import open_experiment

pytestmark = pytest.mark.usefixtures("less_work")
RUNS = (
    Run(Method(lr=0.01)),
    Run(Method(lr=0.1)),
    Run(Method(lr=0.1), earlier=(EarlierMethod(Method(lr=0.01), 5),)),
    Run(Method(lr=0.1, batch_size=4)),
    Run(Method(lr=0.1), own={"scale": "minmax"}),
    Run(Method("adam", lr=0.5)),
)


@pytest.fixture
def source(tmp_path):
    rows = "".join(f"{i},{i % 3},{2 * i + i % 4}\n" for i in range(20))
    (path := tmp_path / "d.csv").write_text("a,b,y\n" + rows)
    return path


def race(window, runs=RUNS):
    window.store.edit(lambda e: replace(e, runs=runs, selected=len(runs) - 1))


def different_paths(state):
    return len({trace.path[:10].tobytes() for trace in state.results.traces})


def test_on_another_file_and_other_features(window, settle, source):
    race(window)
    window.sources.open_file(source)
    state = settle(window)
    assert [run.method.lr for run in state.experiment.runs] == [0.01, 0.1, 0.1, None, None, None]
    assert different_paths(state) == 6
    for choice in ({"features": ["a"]}, {"scale": "zscore"}):
        window.store.edit(lambda e, choice=choice: with_choices(e, **choice))
        assert different_paths(settle(window)) == 6


def test_where_only_the_scaling_differs(launch, settle, source):
    window = launch(example="homes", scale="none")
    race(window, (Run(), Run(own={"scale": "zscore"})))
    window.sources.open_file(source)
    assert different_paths(settle(window)) == 2


def test_when_a_run_gives_up_its_own_scaling(window, settle):
    race(window, (Run(), Run(Method(lr=0.01), own={"scale": "minmax"})))
    window.store.edit(lambda e: without_own(e, "scale"))
    assert different_paths(settle(window)) == 2


def test_a_function_drops_runs_that_would_be_the_same(window, settle):
    race(window)
    window.sources.open_function("bowl")
    state = settle(window)
    assert len(state.experiment.runs) == different_paths(state) == 4
    assert state.experiment.run.method == Method("adam")


def test_one_run_starts_afresh(window, settle, source):
    race(window, (Run(Method(lr=0.1, batch_size=4), own={"scale": "none"}),))
    window.sources.open_file(source)
    assert settle(window).experiment.runs == (Run(),)


def test_an_examples_runs_stay_behind(launch, settle, source):
    window = launch(example="outlier")
    window.sources.open_file(source)
    assert settle(window).experiment.runs == (Run(),)


def test_a_loss_and_its_name_do_not_pass_to_another_model():
    classes = open_experiment({"x": [1, 2, 3, 4], "y": ["no", "yes", "no", "yes"]}).table
    moved = with_source(open_experiment(example="outlier"), classes)
    assert [(run.name, run.own) for run in moved.runs] == [("", {})]
