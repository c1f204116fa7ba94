"""The exact minimum of a regression, by Newton's method in well-conditioned coordinates.

On squared error the first Newton step is the normal equation, and the next ones refine it.
"""

from dataclasses import dataclass
from enum import Enum

import numpy as np

from gdviz.common.arrays import Floats
from gdviz.common.progress import report
from gdviz.maths.regression import Regression, triangle

MOST_WORK = 2e11  # multiplications in one factorisation
MOST_RANK = 3000
RANK_TOLERANCE = 1e-12
MOST_STEPS = 200


class NoMinimum(Enum):
    SEPARABLE = "none: the classes are separable"
    UNKNOWN = "not known"
    TOO_LARGE = "too large to solve exactly"


@dataclass(frozen=True, eq=False)
class Minimum:
    theta: Floats
    cost: float
    across: Floats | None  # for a valley of minima: orthonormal columns spanning the way out of it


def solvable(size: int, examples: int) -> bool:
    rank = min(size, examples)
    return rank <= MOST_RANK and size * examples * rank <= MOST_WORK


def minimise(problem: Regression) -> Minimum | NoMinimum:
    """Solve `problem`, whose features should be centred and of like size."""
    if not solvable(*problem.X.shape):
        return NoMinimum.TOO_LARGE
    basis = _whitening(problem)
    theta = _newton(problem, basis)
    if isinstance(theta, NoMinimum):
        return theta
    unique = problem.penalised or basis.shape[1] == problem.size
    return Minimum(theta, float(problem.cost(theta)), None if unique else np.linalg.qr(basis).Q)


def _whitening(problem: Regression) -> Floats:
    """Directions that can lower the cost, scaled to make the bowl round: p × r."""
    X, penalty = problem.compressed().X, problem.penalty
    if not problem.penalised:
        directions, sizes, _ = np.linalg.svd(X / np.sqrt(problem.m), full_matrices=False)
        real = sizes > sizes[0] * RANK_TOLERANCE
        return directions[:, real] / sizes[real]  # type: ignore[no-any-return]
    if problem.size <= 2 * X.shape[1]:
        span = np.eye(problem.size)
    else:
        # At the minimum, penalty · w is a mix of the examples: nothing p × p is needed.
        free = (penalty == 0)[:, None]
        mixes = X * ~free / np.where(free, 1, penalty[:, None])
        span = np.linalg.qr(np.hstack([free, mixes]) if free.any() else mixes).Q
    stacked = np.vstack([X.T @ span / np.sqrt(problem.m), np.sqrt(penalty)[:, None] * span])
    return np.linalg.solve(triangle(stacked).T, span.T).T


def _newton(problem: Regression, basis: Floats) -> Floats | NoMinimum:
    theta: Floats = np.zeros(problem.size)
    if problem.loss.quadratic:
        for _ in range(3):  # the Hessian along a whitening basis is the identity
            theta = theta - basis @ (problem.gradient(theta) @ basis)
        return theta
    side = 2 * problem.y - 1
    for done in range(MOST_STEPS):
        report(done / (done + 5))
        cost, gradient = problem.cost_and_gradient(theta)
        step = -basis @ np.linalg.lstsq(problem.hessian(theta, basis), gradient @ basis, 1e-15)[0]
        gain = side * (step @ problem.X)  # how far the step moves each example to its own side
        moved = np.abs(gain).max()
        if moved < 1e-9 or (moved < 1e-4 and -gradient @ step < 1e-22 * cost):
            return theta + step
        # Either is a proof that the cost falls for ever: a direction that helps some examples
        # and harms none, or a point that has every example on its own side.
        if not problem.penalised and (
            (moved > 0.1 and gain.min() > -1e-10) or (side * (theta @ problem.X)).min() > 1e-6
        ):
            return NoMinimum.SEPARABLE
        while problem.cost(theta + step) > cost * (1 + 1e-13):
            step = step / 2
        theta = theta + step
    return NoMinimum.UNKNOWN
