"""Whether a program's numbers are a multiple of the right ones, perhaps with a penalty."""

from collections.abc import Sequence
from functools import cache
from itertools import combinations_with_replacement, product
from typing import NamedTuple

import numpy as np

from gdviz.common.arrays import Floats
from gdviz.teaching.programs.judging.observing import Sample
from gdviz.teaching.programs.judging.problems import Problem

TOLERANCE = 2e-6  # of a gradient's length, which allows for single precision
COST_TOLERANCE = 1e-3  # and for a small number inside a logarithm
L2, L2_WITH_BIAS, L1 = "an L2 penalty", "an L2 penalty that includes the bias", "an L1 penalty"
ANY_BATCH, ANY_RATE = "some of the rows for each step", "a rate that changes"
Seen = Sequence[tuple[Problem, Sample]]


class Fit(NamedTuple):
    """Their numbers are `size` times ours, plus `strength` times a penalty's."""

    size: float
    strength: float = 0.0
    habit: str = ""


def fit_costs(seen: Seen, penalties: Sequence[str]) -> Fit | None:
    theirs = np.ravel([sample.value for _, sample in seen])
    ours = np.ravel([problem.cost(sample.theta) for problem, sample in seen])
    extras = {p: np.array([penalty_cost(p, s.theta) for _, s in seen]) for p in penalties}
    exact = seen[0][0].loss.model == "linear"
    return _fit(theirs, ours, extras, TOLERANCE if exact else COST_TOLERANCE)


def fit_slopes(seen: Seen, penalties: Sequence[str], columns: list[int]) -> Fit | None:
    def stacked(slopes: list[Floats]) -> Floats:
        return np.array(slopes)[..., columns].ravel()

    theirs = stacked([sample.value for _, sample in seen])
    ours = stacked([problem.gradient(sample.theta) for problem, sample in seen])
    extras = {p: stacked([penalty_slope(p, s.theta) for _, s in seen]) for p in penalties}
    return _fit(theirs, ours, extras, TOLERANCE)


def _fit(theirs: Floats, ours: Floats, extras: dict[str, Floats], tolerance: float) -> Fit | None:
    if not (theirs.any() and np.isfinite(theirs @ theirs) and np.isfinite(ours @ ours)):
        return None
    allowed, size = tolerance * np.linalg.norm(theirs), theirs @ ours / (ours @ ours)
    if np.linalg.norm(theirs - size * ours) <= allowed:
        return Fit(float(size))
    for name, extra in extras.items():
        both = np.column_stack([ours, extra])
        size, strength = np.linalg.lstsq(both, theirs)[0]
        plausible = len(theirs) < 3 or size * strength > 0  # two numbers fit anything
        if plausible and np.linalg.norm(theirs - both @ (size, strength)) <= allowed:
            return Fit(float(size), float(strength), name)
    return None


def fit_each_step(
    seen: Seen, penalties: Sequence[str], columns: list[int], decays: bool, drawn: bool
) -> Fit | None:
    """Each step goes exactly downhill for a batch that changes or, if α `decays`, for all rows.

    The lengths count too: for one row, any wrong error still gives the right direction.
    """
    batches, sizes, choices = [], [], _batches(seen[0][0].m)
    for problem, sample in seen:
        theirs = sample.value[:, columns].ravel()
        rows = problem.row_gradients(sample.theta)[..., columns].reshape(problem.m, -1)
        # In too few dimensions, any step is along some batch's gradient.
        extras = [np.zeros_like(theirs)] if len(theirs) > 1 else []
        if len(theirs) > 2:
            extras += [penalty_slope(name, sample.theta)[:, columns].ravel() for name in penalties]
        matches = (_batch_of(theirs, choices @ rows, extra) for extra in extras)
        if not (match := next(filter(None, matches), None)):
            return None
        batches.append(match[0])
        sizes.append(match[1])
    means = choices[batches].sum(axis=1) * sizes  # as multiples of each batch's mean gradient
    steady = any(np.allclose(some, some[0], 1e-4, 0) for some in (sizes, means))
    if not steady and not (decays and (np.diff(means) < 1e-9).all()):
        return None
    if len(set(batches)) > 1 or (drawn and batches[0]):  # a draw may give one row thrice
        return Fit(float(means[0]), habit=ANY_BATCH)
    return Fit(float(means[0]), habit=ANY_RATE) if set(batches) == {0} and not steady else None


def _batch_of(step: Floats, gradients: Floats, penalty: Floats) -> tuple[int, float] | None:
    """Which of `gradients` the step is along, and how far, apart from the penalty's direction."""
    across = np.eye(len(step)) - np.outer(penalty, penalty) / (penalty @ penalty or 1)
    step, gradients = step @ across, gradients @ across
    sizes = gradients @ step / np.square(gradients).sum(axis=1)
    off = np.linalg.norm(step - sizes[:, None] * gradients, axis=1)
    along = np.flatnonzero((off <= TOLERANCE / 10 * np.linalg.norm(step)) & (sizes > 0))
    return (int(along[0]), float(sizes[along[0]])) if len(along) else None


@cache
def _batches(m: int) -> Floats:
    """How often each row is in a batch: all the rows first, then any, and a few with repeats."""
    subsets = np.array([*product((1, 0), repeat=m)][:-1])
    drawn = [np.bincount(rows, minlength=m) for rows in combinations_with_replacement(range(m), 3)]
    return np.vstack([subsets, drawn]).astype(float)


def penalty_slope(name: str, theta: Floats) -> Floats:
    slope = np.sign(theta) if name == L1 else theta.copy()
    slope[:, -1] *= name == L2_WITH_BIAS
    return slope


def penalty_cost(name: str, theta: Floats) -> float:
    return float((theta * penalty_slope(name, theta)).sum()) / (1 if name == L1 else 2)
