"""A program beside gdviz's own run, on the user's data."""

from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from gdviz.common.numbers import count
from gdviz.engine.experiment.editing import with_choices
from gdviz.engine.experiment.experiment import Experiment, Recorded
from gdviz.engine.runs.plan import OPEN_ENDED, RunPlan
from gdviz.engine.runs.planning import plan_selected
from gdviz.maths.losses import loss_class
from gdviz.maths.models import MODELS
from gdviz.teaching.checking.verdict import told_apart
from gdviz.teaching.programs.judging.problems import Problem
from gdviz.teaching.programs.report import Descent, Habits
from gdviz.teaching.programs.sandbox import descend
from gdviz.teaching.programs.source import Source

TOLERANCE = 1e-5  # of the parameters' size
MAX_NUMBERS, MAX_CELLS = 200_000, 20_000_000  # of a path, and of the data


def suits(experiment: Experiment, habits: Habits | None) -> bool:
    problem = experiment.current.problem
    return bool(
        habits and experiment.table and problem.model == habits.model and not problem.hidden
    )


def as_they_run_it(
    experiment: Experiment, habits: Habits, given: tuple[str, ...] = ()
) -> Experiment:
    """Plain descent with the program's own α and scaling, apart from the settings `given`."""
    if not habits.scales and "scale" not in given and experiment.value("scale") != "none":
        rate = experiment.value("lr") if "lr" in given else None
        experiment = with_choices(experiment, scale="none").with_method(lr=rate)
    if "optimizer" not in given:
        experiment = experiment.with_method(optimizer="gd")
    if rate := experiment.value("lr") if "lr" in given else habits.rate:
        rows = plan_selected(replace(experiment, iterations=0).with_method(lr=1.0)).landscape.rows
        experiment = experiment.with_method(lr=rate * habits.scale(rows))
    return experiment


def _their_descent(source: Source, habits: Habits | None, plan: RunPlan) -> Descent:
    """From the plan's start, and with the α that means the same under their convention."""
    if not plan.landscape.design or plan.landscape.hidden:
        return Descent(trouble="it needs data, and a model with no hidden layer")
    if not habits:
        return Descent(trouble="gdviz found no gradient or update that it can run")
    landscape, problem = plan.landscape.data, plan.landscape.data.problem
    if habits.model != problem.model:
        ours, theirs = (MODELS[model].title.lower() for model in (problem.model, habits.model))
        return Descent(trouble=f"it does {theirs}, and the open data is set up for {ours}")
    if not landscape.scaler.bias:
        return Descent(trouble="the model here has no bias")
    if (rows := landscape.by_rows).X.size > MAX_CELLS:
        return Descent(trouble=f"the data has over {MAX_CELLS:,} numbers")
    rate = float(plan.segment.lr / habits.scale(landscape.rows))
    steps = max(min(plan.iterations or OPEN_ENDED, MAX_NUMBERS // len(plan.origin)), 1)
    loss, theta = loss_class(problem.model)(), landscape.network.to_matrix(plan.start)
    task = Problem(loss, rows.X[:-1].T, rows.Y, theta, rate, problem.l2, steps)
    return descend(source, habits, task)


class Comparison(NamedTuple):
    words: str
    path: Recorded = ()
    parts_at: int | None = None
    own_start: bool = False  # the program chooses it, so gdviz's run should begin there too


@np.errstate(all="ignore")
def compared(source: Source, habits: Habits | None, plan: RunPlan) -> Comparison:
    descent = _their_descent(source, habits, plan)
    if not (descent.path and habits):
        trouble = descent.trouble or "it gives no numbers"
        return Comparison(f"It cannot run on the open data: {trouble}.")
    path = tuple(map(tuple, descent.path))
    right = replace(plan, origin=path[0], iterations=len(path) - 1)
    theirs = np.array(path)
    ours = np.array([now.theta for now in islice(right.walk(right.start), len(path))])
    size = np.fmax.accumulate(np.abs(ours).max(axis=1))
    apart = np.flatnonzero(np.abs(theirs - ours).max(axis=1) > TOLERANCE * size)
    at, made = int(apart[0]) if len(apart) else None, count(len(path) - 1, "step")
    if habits.batches:
        words, at = "It chooses its own rows for each step, so its path is not gdviz's.", None
    elif at is None:
        words = f"Its path is the same as gdviz's, for all {made}."
    else:
        j = int(np.abs(theirs[at] - ours[at]).argmax())
        yours, should = told_apart(theirs[at, j], ours[at, j])
        name = plan.landscape.symbols[j]
        words = f"Its path leaves gdviz's at step {at:,}, where {name} is {yours}, not {should}."
    return Comparison(words, path, at, not np.allclose(path[0], plan.origin, 1e-12, 0))
