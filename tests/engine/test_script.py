import ast
import contextlib
import io
import subprocess
import sys

import numpy as np
import pytest

from gdviz.common.errors import InputError
from gdviz.engine.experiment.editing import branch_run
from gdviz.engine.experiment.opening import open_experiment
from gdviz.engine.export.script import regression
from gdviz.engine.export.script.program import script_for
from gdviz.engine.export.script.quoting import quoted_class
from gdviz.engine.result import solve
from gdviz.maths.functions.named import FUNCTIONS
from gdviz.maths.optimizers import OPTIMIZERS, Optimizer
from gdviz.maths.schedules import SCHEDULES

PENGUINS = {"example": "penguins", "features": ["flipper_length_mm", "bill_depth_mm", "island"]}
PROBLEMS = {
    "linear": {"example": "homes", "iterations": 300},
    "linear, scaled": PENGUINS | {"l2": 3, "degree": 2, "iterations": 300},
    "linear, batches": PENGUINS | {"batch_size": 50, "validation": 0.2, "seed": 7},
    "logistic": {"example": "iris", "iterations": 300},
    "logistic, batches": {"example": "rings", "l2": 1, "batch_size": 32, "scale": "minmax"},
    "no bias": PENGUINS | {"bias": False},
    "function": {"function": "sin(x)*cos(y) + 0.1*(x^2 + y^2) - -2^2/(3 - x/y^2)^2"},
}


def printed(text):
    return [ast.literal_eval(line.partition(" = ")[2]) for line in text.splitlines()]


def check(experiment):
    result = solve(experiment)
    with contextlib.redirect_stdout(io.StringIO()) as out, np.errstate(all="ignore"):
        exec(script_for(result.trace), {})
    w, b = printed(out.getvalue())
    assert [*w, b or 0] == pytest.approx([*result.w, result.b or 0], rel=1e-10, abs=1e-13)


@pytest.mark.parametrize(
    ("optimizer", "problem"),
    [
        (name, problem)
        for name, optimizer in OPTIMIZERS.items()
        for problem, options in PROBLEMS.items()
        if not (optimizer.needs_all_rows and "batch_size" in options)
    ],
)
def test_every_optimizer_gives_the_engines_numbers(optimizer, problem):
    options = {"iterations": 60, "optimizer": optimizer} | PROBLEMS[problem]
    if optimizer in ("newton", "line-search", "lbfgs"):
        options["iterations"] = 40
    check(open_experiment(**options))


@pytest.mark.parametrize("schedule", SCHEDULES)
def test_every_schedule(schedule):
    check(open_experiment(example="iris", schedule=schedule, optimizer="adam", iterations=250))


@pytest.mark.parametrize("name", FUNCTIONS)
def test_every_function(name):
    check(open_experiment(function=name, optimizer="momentum", iterations=50))


@pytest.mark.parametrize("options", [{}, {"iterations": 0}, {"lr": 50, "iterations": 500}])
def test_runs_that_converge_never_move_or_overflow(options):
    check(open_experiment(example="homes", **options))


def test_branches_keep_or_reset_the_memory():
    experiment = open_experiment(example="iris", optimizer="adam", iterations=90)
    for at, changes in (
        (20, {"lr": 0.01, "schedule": "cosine"}),
        (40, {"optimizer": "momentum", "batch_size": 10}),
        (40, {"lr": 0.02}),
        (70, {"batch_size": None, "settings": {"beta": 0.5}}),
    ):
        experiment = branch_run(experiment, at).with_method(**changes)
        check(experiment)


SHARE = 0.25


def _direction(slope):
    return np.sign(slope)


def lion(g, lr, m, **_):
    m = SHARE * m + g
    return {"m": m, "step": lr * _direction(m)}


def lion_memory(theta):
    return {"m": np.zeros_like(theta)}


def test_a_new_optimizer_needs_only_its_declaration(monkeypatch):
    declared = Optimizer("Lion", "", lion, lambda at: 0.01, {}, init=lion_memory)
    monkeypatch.setitem(OPTIMIZERS, "lion", declared)
    check(open_experiment(example="iris", optimizer="lion", iterations=30))


def test_it_runs_alone_and_names_stay_text(tmp_path):
    name = 'a\'"""\\\nraise SystemExit(3) # {é}'
    experiment = open_experiment(
        {name: [1, 2, 3, 4, 5, 7], "kind": [name, "b"] * 3, f"y{name}": [name, "no", "no"] * 2},
        target=3,
        iterations=20,
    )
    result = solve(experiment.with_run(name=name))
    script = script_for(result.trace)
    imports = [node for node in ast.walk(ast.parse(script)) if isinstance(node, ast.Import)]
    assert [ast.unparse(node) for node in imports] == ["import numpy as np"]
    (tmp_path / "run.py").write_text(script, encoding="utf-8")
    done = subprocess.run([sys.executable, tmp_path / "run.py"], capture_output=True, check=True)
    w, b = printed(done.stdout.decode())
    assert [*w, b] == pytest.approx([*result.w, result.b], rel=1e-10)


def test_too_much_data_is_refused(monkeypatch):
    monkeypatch.setattr(regression, "MAX_VALUES", 10)
    with pytest.raises(InputError, match="up to 10 values; this has 80"):
        script_for(solve(open_experiment(example="homes")).trace)


class Wide:
    width = 4.0

    def value(self, Z, Y):
        return (Z - Y) ** 2 / self.width


def test_a_new_loss_can_keep_a_constant_in_its_class():
    exec("\n".join(quoted_class(Wide(), "Loss", ["value"])), names := {})
    assert names["Loss"]().value(7, 1) == 9
