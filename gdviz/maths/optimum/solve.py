"""Which method solves a problem, and the coordinates that make it easy."""

from dataclasses import replace

import numpy as np

from gdviz.common.arrays import Floats
from gdviz.maths.losses import loss_class
from gdviz.maths.model_cost import ModelCost
from gdviz.maths.models import MODELS, Task
from gdviz.maths.optimum.answer import NOT_CONVEX, TOO_LARGE, NoOptimum, Optimum
from gdviz.maths.optimum.newton import newton
from gdviz.maths.optimum.piecewise import active_set
from gdviz.maths.speed.qr import compress, qr_r

MAX_WORK = 2e11  # multiplications in one factorisation
MAX_RANK = 3000
MAX_NUMBERS = 3e7  # in one factor, of which several are held at once
RANK_TOLERANCE = 1e-13
ROUND = 1e-7  # the smallest curvature over the largest
MANY = 500  # rows and parameters, from which a Hessian is quicker to apply than to build


def solvable(size: int, examples: int, outputs: int = 1) -> bool:
    rank = min(size, examples * outputs)
    return rank <= MAX_RANK and size * rank <= MAX_NUMBERS and size * examples * rank <= MAX_WORK


def minimise(cost: ModelCost, noise: Floats | float = 0) -> Optimum | NoOptimum:
    """The features should be centred and of like size.

    `noise` is each feature's rounding error. A direction no larger than that is not a real one.
    """
    loss, scores = cost.loss, len(cost.Y) * cost.network.outputs
    if not loss.convex:
        usual = cost.penalty or minimise(replace(cost, loss=loss_class(loss.model)()), noise)
        return usual if isinstance(usual, NoOptimum) and usual.separable else NOT_CONVEX
    # Far from a numeric target, any loss but the squared one is nearly straight.
    straight = MODELS[loss.model].task is Task.NUMBER and not loss.constant_curvature
    piecewise = cost.penalty.l1 is not None or straight
    if (
        cost.penalty
        and not (piecewise or loss.constant_curvature)
        and min(cost.size, scores) >= MANY
    ):
        return newton(cost, None)
    if not solvable(cost.size, len(cost.Y), cost.network.outputs):
        return TOO_LARGE
    if cost.penalty.l1 is not None:
        return active_set(cost, None)
    basis = _whitening(cost, noise)
    found = active_set(cost, basis) if piecewise else newton(cost, basis)
    if isinstance(found, NoOptimum) or cost.penalty or basis.shape[1] == len(cost.X):
        return found
    return replace(found, unique=False, across=None if found.flat_patch else np.linalg.qr(basis).Q)


def _whitening(cost: ModelCost, noise: Floats | float) -> Floats:
    """Mixes of the rows of X that can lower the cost, scaled to make the bowl round."""
    if cost.sparse and len(cost.X) <= MAX_RANK:
        squares, directions = np.linalg.eigh(cost.gram() / cost.m + np.diag(cost.feature_penalty))
        # Squaring loses half the digits, so this shortcut is only for a bowl that is fairly round.
        if squares[0] > max(ROUND * squares[-1], float(np.sum(noise)) ** 2):
            return np.asarray(directions / np.sqrt(squares))
    X, penalty = compress(cost.X, cost.Y)[0], cost.feature_penalty
    if not cost.penalty:
        directions, sizes, _ = np.linalg.svd(X / np.sqrt(cost.m), full_matrices=False)
        blur = np.linalg.norm(directions.T * noise, axis=1).clip(max=sizes[0] / 2)
        real = sizes > np.maximum(sizes[0] * RANK_TOLERANCE, blur)
        return directions[:, real] / sizes[real]  # type: ignore[no-any-return]
    if len(X) <= 2 * X.shape[1]:
        span = np.eye(len(X))
    else:
        # At the minimum, penalty · w is a mix of the examples: nothing p × p is needed.
        free = (penalty == 0)[:, None]
        mixes = X * ~free / np.where(free, 1, penalty[:, None])
        span = np.linalg.qr(np.hstack([free, mixes]) if free.any() else mixes).Q
    stacked = np.vstack([X.T @ span / np.sqrt(cost.m), np.sqrt(penalty)[:, None] * span])
    return np.linalg.solve(qr_r(stacked).T, span.T).T
