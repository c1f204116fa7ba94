"""How a regression's curvature bears on plain descent."""

from bisect import bisect_left

import numpy as np

from gdviz.engine.data_landscape import DataLandscape
from gdviz.engine.landscape import TOLERANCE
from gdviz.engine.trace import Trace
from gdviz.maths.regression import Regression

MOST_PARAMETERS = 300
FOREVER = 10**15


def condition(objective: Regression) -> float | None:
    """How many times more curved the bowl is across than along, where that is quick to find."""
    if min(objective.X.shape) > MOST_PARAMETERS or objective.X.size > 3e7:
        return None
    X = objective.compressed().X
    # Rank is judged on rows of equal size, so that a tiny feature is not taken for none.
    even = np.linalg.svd(X / np.hypot.reduce(X, axis=1)[:, None], compute_uv=False)
    rank = int(np.count_nonzero(even > 1e-12 * even[0]))
    sizes = np.linalg.svd(X, compute_uv=False)[[0, rank - 1]]
    steepest, flattest = sizes**2 * objective.loss.steepest / objective.m + objective.penalty.max()
    return float(min(steepest / max(flattest, 1e-320), 1e300))


def iterations_needed(trace: Trace, lr: float) -> int | None:
    """When plain descent at `lr` would converge, going on from the end of `trace`.

    Along each axis of the bowl the error shrinks by 1 − α · curvature a step. That is exact for
    a linear model, and holds near the optimum for a logistic one.
    """
    landscape, optimum = trace.landscape, trace.optimum
    if (
        not isinstance(landscape, DataLandscape)
        or not optimum
        or len(optimum.theta) > MOST_PARAMETERS
    ):
        return None
    H = landscape.objective.hessian(optimum.theta)
    if not np.isfinite(H).all():
        return None
    curvatures, axes = np.linalg.eigh(H)
    error = (trace.path[-1] - optimum.theta) @ axes
    pull = lr * curvatures.clip(0)
    shrink = np.where(pull < 1, np.log1p(-pull), np.log(np.maximum(pull - 1, 1e-300)))

    def arrives(more: int) -> bool:
        later = optimum.theta + axes @ (error * np.exp(more * shrink))
        return bool(landscape.remaining(later, trace.course.start) <= TOLERANCE)

    return min(trace.last + bisect_left(range(FOREVER), True, key=arrives), FOREVER)
