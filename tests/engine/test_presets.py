"""One comparison after another stays fair."""

import pytest

from gdviz.engine.analysis.presets import with_preset
from gdviz.engine.analysis.race import race_line
from gdviz.engine.experiment.comparisons import compared
from gdviz.engine.experiment.opening import open_experiment
from gdviz.engine.export.formats import finished_results
from gdviz.engine.runs.planning import automatic_rate, plan_selected


def after(experiment, *presets):
    for name in presets:
        experiment = with_preset(experiment, plan_selected(experiment), name)
    return experiment


@pytest.mark.parametrize("name", ["optimizer", "scale", "batch_size", "degree"])
def test_no_run_keeps_a_slow_rate_beside_automatic_ones(name):
    race = after(open_experiment(example="homes", lr=0.001), name)
    assert {run.method.lr for run in race.runs} == {None}


def test_the_next_comparison_starts_from_the_good_rate():
    homes = open_experiment(example="homes")
    assert after(homes, "lr").value("lr") == automatic_rate(plan_selected(homes))


def test_high_degrees_are_scaled_and_a_fit_that_stopped_early_is_named():
    homes = open_experiment(example="homes", iterations=300)
    assert after(homes, "degree").value("scale") == "zscore"
    line = race_line(finished_results(compared(homes, "degree", [1, 10])))
    assert line.endswith(". “degree 10” stopped before the best fit.")


def test_the_verdict_says_when_the_rates_differ_too():
    def line(**options):
        homes = open_experiment(example="homes", optimizer="momentum", **options)
        return race_line(finished_results(compared(homes, "beta", [0.5, 0.9])))

    assert line().endswith("Each has its own automatic α.")
    assert "α" not in line(lr=0.01)
