"""A wrong part's numbers beside the right ones, on a problem small enough to do by hand."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from gdviz.common.arrays import Floats
from gdviz.common.numbers import show
from gdviz.teaching.convention import conventions
from gdviz.teaching.programs.judging.checks import FAILURES
from gdviz.teaching.programs.judging.fitting import L2, penalty_cost, penalty_slope
from gdviz.teaching.programs.judging.layouts import Layout
from gdviz.teaching.programs.judging.observing import Sample, observe
from gdviz.teaching.programs.judging.problems import ROWS, Problem
from gdviz.teaching.programs.judging.searching import Trial

FEW = 3  # rows


def by_hand(trial: Trial) -> str:
    layout = trial.best.layout
    sizes = (1, 2) if len(layout.packing.parts) < 3 else ()  # or each weight has a variable
    smaller = [replace(layout, n=n) for n in sizes if n < layout.n]
    for shapes, m in [*((one, FEW) for one in (*smaller, layout)), *((layout, m) for m in ROWS)]:
        with suppress(*FAILURES):  # it may not take such small data
            if words := _difference(trial, shapes, shapes.problem(m)):
                return words
    return "its numbers change with the number of rows, and not as a mean or a sum would"


def _difference(trial: Trial, layout: Layout, problem: Problem) -> str:
    check = trial.check
    found = observe(check.routine, layout, problem, check.quantity)
    place = next((one for one in found if one == trial.best.place), next(iter(found)))
    held = [0] if check.is_cost else check.columns_of(place, problem.n)
    scale = None
    for t, sample in enumerate(found[place], 1):
        theirs = np.atleast_2d(sample.value)[:, held]
        ours = np.atleast_2d(_right(trial, problem, sample))[:, held]
        scale = scale or _nearest_scale(trial, problem, sample, theirs, ours)
        if not len(wrong := np.argwhere(~np.isclose(theirs, scale * ours, 1e-3, 0))):
            continue
        given = _given(trial, problem, sample, with_bias=check.is_cost or problem.n in held)
        of_bias = held[wrong[0, 1]] == problem.n
        name, part = ("b", slice(-1, None)) if of_bias else ("w", slice(problem.n))
        theirs, ours = theirs[:, part], scale * ours[:, part]
        if not check.is_update:
            what = "the cost" if check.is_cost else f"d{name}"
            return f"{given}, {what} is {_numbers(theirs)} and should be {_numbers(ours)}"
        theirs, ours = (sample.theta[:, held][:, part] - step for step in (theirs, ours))
        return (
            f"{given}, {name} is {_numbers(theirs)} after step {t} and should be {_numbers(ours)}"
        )
    return ""


def _nearest_scale(
    trial: Trial, problem: Problem, sample: Sample, theirs: Floats, ours: Floats
) -> float:
    """Of the convention under which most of their numbers are right."""
    if trial.check.is_update and not sample.rate:
        return abs(float(theirs.flat[0] / ours.flat[0]))
    like = trial.check.like
    offered = [like.convention] if like else conventions(problem.loss.name == "squared")
    scales = [convention.scale(problem.m) for convention in offered]
    return max(scales, key=lambda scale: np.isclose(theirs, scale * ours, 1e-4, 0).sum())


def _right(trial: Trial, problem: Problem, sample: Sample) -> Floats:
    """With the manual's L2 penalty, if it takes a λ."""
    strength = problem.penalty / problem.m if trial.routine.count("penalty") else 0
    if trial.check.is_cost:
        return problem.cost(sample.theta) + strength * penalty_cost(L2, sample.theta)
    slope = problem.gradient(sample.theta) + strength * penalty_slope(L2, sample.theta)
    return slope * (sample.rate if trial.check.is_update and sample.rate else 1)


def _given(trial: Trial, problem: Problem, sample: Sample, with_bias: bool) -> str:
    facts = {
        "x" if problem.n == 1 else "X": _numbers(problem.X),
        "y": _numbers(problem.y),
        "w": _numbers(sample.theta[:, :-1]),
        "b": _numbers(sample.theta[:, -1]) if with_bias else "",
        "α": show(sample.rate) if sample.rate and trial.check.quantity != "gradient" else "",
        "λ": show(problem.penalty) if trial.routine.count("penalty") else "",
    }
    return "with " + ", ".join(f"{name} = {value}" for name, value in facts.items() if value)


def _numbers(array: Floats) -> str:
    array = np.squeeze(array)
    return f"[{', '.join(map(_numbers, array))}]" if array.ndim else show(float(array), 5)
