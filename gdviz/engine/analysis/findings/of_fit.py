"""Findings about how well the model suits the data."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from gdviz.common.errors import InputError
from gdviz.common.number_style import printed
from gdviz.data.edits import sample_rows
from gdviz.data.missing_codes import likely_codes
from gdviz.data.problem import Problem
from gdviz.engine.analysis.findings.finding import Finding
from gdviz.engine.analysis.findings.quality import quality, quality_words
from gdviz.engine.analysis.metrics import metrics
from gdviz.engine.problems.data_landscape import DataLandscape
from gdviz.engine.problems.dataset import Dataset
from gdviz.engine.problems.network_landscape import NetworkLandscape
from gdviz.engine.runs.trace import Trace
from gdviz.maths.optimum.answer import Optimum

FLAT_FOR = 50  # iterations
POOR, MUCH_BETTER = 0.8, 0.15  # in accuracy or R²
HARM = 0.1  # to a network's validation cost, as a share of a blind guess's cost
SAMPLE = 2000  # rows
MAX_FEATURES = 60
ROWS_PER_FEATURE = 6  # with fewer, any data would seem to bend


def plateau(trace: Trace, landscape: DataLandscape) -> Finding | None:
    """It hardly moves where the model is sure and wrong."""
    if landscape.loss.convex or trace.last < FLAT_FOR or trace.status == "diverged":
        return None
    costs = trace.costs[-FLAT_FOR:] if trace.status else trace.costs[:FLAT_FOR]
    at_zero = float(landscape.objective.cost(landscape.default_start))
    if costs.min() <= 1.1 * at_zero or np.ptp(costs) > 0.01 * costs[0]:
        return None
    message = (
        "This loss is almost flat where the model is sure but wrong, "
        f"so the cost stays near {printed(costs[-1], 3)}."
    )
    return Finding("plateau", "On a plateau", message)


def overfitting(trace: Trace, landscape: DataLandscape) -> Finding | None:
    held = trace.validation_costs
    if held is None or trace.status in ("diverged", None):
        return None
    best = int(held.argmin())
    allowed = max(1.25 * held[best], 1.5 * trace.costs[-1])
    opening = f"The training cost fell to {printed(trace.costs[-1], 3)}, but on"
    if isinstance(landscape, NetworkLandscape):
        # A network that grows surer raises its validation cost a little, and predicts no worse.
        allowed, opening = max(allowed, held[best] + HARM * landscape.blind_cost), "On"
    if not (held[-1] > allowed and trace.costs[-1] < trace.costs[best]):
        return None
    when = f"at iteration {best:,}" if best else "at the start"
    message = (
        f"{opening} rows that the model has not seen, the cost rose from "
        f"{printed(held[best], 3)} {when} to {printed(held[-1], 3)}."
    )
    return Finding("overfitting", "Overfitting", message)


def underfitting(trace: Trace, landscape: DataLandscape) -> Finding | None:
    """The best fit is poor, and a freer model's is much better."""
    if not trace.optimum or not landscape.design.training.variance:
        return None
    measured, problem = metrics(landscape, trace.optimum.theta), landscape.problem
    if quality(measured) >= POOR:
        return None
    coded = {name for names in likely_codes(landscape.design.table).values() for name in names}
    if coded & {problem.target, *problem.features}:
        return None  # a curve would only be fitting −999

    def gain(**changes: Any) -> float:
        return _best_quality(landscape, replace(problem, **changes)) - quality(measured)

    # A penalty is chosen to cost some fit, so it must cost twice as much before it is blamed.
    if landscape.penalty and gain(l1=0.0, l2=0.0) > 2 * MUCH_BETTER:
        cause = "The penalty keeps the weights too small"
    elif not problem.bias and gain(bias=True) > MUCH_BETTER / 2:
        cause = "Without a bias b, the model must pass through the origin"
    elif any(gain(degree=degree) > MUCH_BETTER for degree in higher_degrees(landscape)):
        cause = f"A model of degree {problem.degree} is too simple for this data"
    else:
        return None
    message = f"{cause}, so even the best fit has only {quality_words(measured)}."
    return Finding("underfitting", "Underfitting", message)


def higher_degrees(landscape: DataLandscape) -> list[int]:
    """The next two, as far as there are enough rows for them."""
    design, degree = landscape.design, landscape.problem.degree
    numbers = sum(not design.is_category(j) for j in range(len(design.inputs)))
    others = len(design.terms) - math.comb(numbers + degree, degree)
    most = min(MAX_FEATURES, min(landscape.rows, SAMPLE) / ROWS_PER_FEATURE / landscape.outputs)
    higher = range(degree + 1, min(degree + 3, 31))
    return [one for one in higher if numbers and others + math.comb(numbers + one, one) <= most]


def _best_quality(landscape: DataLandscape, problem: Problem) -> float:
    table = sample_rows(landscape.design.table, SAMPLE)
    share = table.rows / landscape.design.table.rows
    # A tiny penalty gives separable classes an optimum too.
    problem = replace(
        problem, l2=max(problem.l2 * share, 1e-3), l1=problem.l1 * share, validation=0.0
    )
    try:
        freer = DataLandscape(Dataset(table, problem, 0), problem)
    except InputError:  # such as a class that the sample lacks
        return -np.inf
    best = freer.optimum(freer.default_start)
    return quality(metrics(freer, best.theta)) if isinstance(best, Optimum) else -np.inf
