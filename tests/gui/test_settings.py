"""One declaration gives a setting its option, keyword and row; and any run can have its own."""

from dataclasses import replace

import numpy as np
import pytest

import gdviz
from gdviz.cli.fit import fit
from gdviz.engine.experiment.editing import duplicate_run, with_choices, with_own, without_own
from gdviz.engine.experiment.experiment import SETTINGS, SHARED
from gdviz.engine.experiment.opening import open_experiment
from gdviz.engine.result import solve

FLOWERS = {"example": "iris", "iterations": 15}
OWN = {
    "target": "sepal width",
    "positive": "setosa",
    "negative": "setosa",
    "features": ["sepal length"],
    "categorical": ["petal width"],
    "model": "softmax",
    "loss": "squared",
    "scale": "minmax",
    "degree": 3,
    "bias": False,
    "validation": 0.3,
    "rows": 60,
    "l2": 4,
    "l1": 4,
    "iterations": 9,
    "start": [1, 2, 3],
    "threshold": 0.9,
    "hidden": [3],
}
OF_NETWORKS = {"activation": "relu", "init": 0.3, "init_seed": 5}


def test_every_setting_is_an_option_and_a_row(window):
    assert SETTINGS.keys() <= {option.name for option in fit.params}
    rows = window.data.form._rows.keys() | window.hyperparameters.form._rows.keys()
    assert SETTINGS.keys() - rows == {"categorical"}  # inside the list of features
    assert SHARED.keys() - OWN.keys() == {"delta", "seed", "fill", *OF_NETWORKS}


@pytest.mark.parametrize(("name", "value"), (OWN | OF_NETWORKS).items())
def test_a_run_can_have_its_own(name, value, monkeypatch):
    monkeypatch.setattr("gdviz.engine.result.findings", lambda *_: [])  # their trials are slow
    shared = FLOWERS | ({"hidden": [2]} if name in OF_NETWORKS else {})
    own = with_own(duplicate_run(open_experiment(**shared)), **{name: value})
    assert solve(own).to_json() == gdviz.fit(**shared | {name: value}).to_json()
    plain = gdviz.fit(**shared).to_json()
    assert solve(own).to_json() != plain == solve(replace(own, selected=0)).to_json()
    assert solve(without_own(own, name)).to_json() == plain


def test_own_settings_that_another_model_cannot_have_are_dropped():
    experiment = with_own(duplicate_run(open_experiment(example="penguins")), loss="huber", l2=3)
    other = with_choices(replace(experiment, selected=0), target="sex")
    assert other.runs[1].own == {"l2": 3}


def test_the_pin_gives_a_run_its_own_value(launch, settle, qtbot):
    window = launch(example="homes")
    form = window.data.form
    assert not form.pins["l2"].isVisible()
    window.commands["duplicate_run"].trigger()
    form.toggle.click()
    assert form.pins["l2"].isVisible()
    form.pins["l2"].click()
    form.fields["l2"].entered.emit("30")
    shared, own = settle(window).results.traces
    assert (shared.landscape.problem.l2, own.landscape.problem.l2) == (0, 30)
    window.store.select_run(0)
    assert (form.fields["l2"].text(), form.pins["l2"].isChecked()) == ("0", False)


def test_a_run_of_another_degree_has_its_own_start_and_leaves_the_others(less_work, launch, settle):
    window = launch(example="homes", iterations=20)
    window.store.edit(lambda e: with_own(duplicate_run(e), degree=2))
    settle(window)
    window.hyperparameters.form.fields["start"].entered.emit("1, 2, 3")
    first, second = settle(window).results.traces
    np.testing.assert_array_equal([*first.path[0], *second.path[0]], [140, -260, 1, 2, 3])


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"example": "homes", "optimizer": "newton", "l1": 1}, "corner at 0"),
        ({"example": "homes", "optimizer": "lbfgs", "l1": 1}, "corner at 0"),
        ({"example": "homes", "optimizer": "lbfgs", "batch_size": 4}, "needs all the rows"),
        ({"example": "homes", "optimizer": "newton", "loss": "huber"}, "curvature"),
        ({"example": "iris", "loss": "huber"}, "is for predicting a number"),
        ({"example": "homes", "loss": "log"}, "Linear regression predicts a number"),
        ({"example": "homes", "delta": 2}, "no width"),
        ({"example": "homes", "threshold": 0.2}, "logistic regression only"),
        ({"example": "iris", "model": "softmax", "positive": "setosa"}, "none is the positive"),
        ({"X": np.arange(202), "y": np.arange(202) % 101, "model": "softmax"}, "up to 100 classes"),
    ],
)
def test_what_cannot_work_is_refused_with_the_reason(options, reason):
    with pytest.raises(gdviz.InputError, match=reason):
        gdviz.fit(**options)


def offered(choice):
    return {choice.itemText(at) for at in range(choice.count())}


def test_what_cannot_work_is_not_offered(less_work, launch, settle):
    window = launch(example="iris", l1=1)
    data, descent = window.data.form, window.hyperparameters.form
    data.toggle.click(), descent.toggle.click()
    assert offered(data.choices["loss"]) == {"Log loss", "Squared error"}
    assert {"Adam", "Newton's method", "L-BFGS"} & offered(descent.choices["optimizer"]) == {"Adam"}
    assert data.fields["threshold"].isVisible() and not data.fields["delta"].isVisible()
    window.store.edit(lambda e: with_choices(e, l1=0, optimizer="lbfgs"))
    settle(window)
    assert not data.fields["l1"].isVisible() and not descent.fields["batch_size"].isVisible()


def test_one_run_can_fill_gaps_while_another_skips_them():
    both = duplicate_run(open_experiment([1, None, 4, 9], [2, 3, 5, 7]))
    own = with_own(both, fill=True)
    assert [solve(replace(own, selected=at)).to_json()["rows"] for at in (0, 1)] == [3, 4]
