"""Newton's method for a smooth convex cost.

On squared error its first step is the normal equation, and the next ones refine it.
"""

import math

import numpy as np

from gdviz.common.arrays import Floats
from gdviz.common.progress import report
from gdviz.maths.hessian import hessian, hessian_operator
from gdviz.maths.model_cost import ModelCost
from gdviz.maths.models import MODELS, Task
from gdviz.maths.optimum.answer import UNKNOWN, NoOptimum, Optimum
from gdviz.maths.optimum.separation import separation

SEPARABLE = "none, as the classes are wholly or partly separable"
MORE_STEPS, QUICK = 12, 1e8  # after the first proof of that, if work × parameters is small
MAX_STEPS = 200


def newton(cost: ModelCost, basis: Floats | None) -> Optimum | NoOptimum:
    """Within a whitening `basis`, or without one by conjugate gradients."""
    theta: Floats = np.zeros(cost.size)
    if cost.loss.constant_curvature and basis is not None:
        for _ in range(3):  # the Hessian along a whitening basis is the identity
            theta = theta - basis @ (cost.gradient(theta) @ basis)
        return Optimum(theta, float(cost.cost(theta)))
    may_separate = MODELS[cost.loss.model].task is not Task.NUMBER and not cost.penalty
    best, all_pairs = None, math.comb(cost.network.outputs, 2)
    more = MORE_STEPS if cost.work * cost.size < QUICK else 0
    for done in range(MAX_STEPS):
        report(done / (done + 5))
        value, gradient = cost.cost_and_gradient(theta)
        step = -cost.centred(_over_hessian(cost, theta, gradient, basis))
        moved = max(np.abs(part.scores(step)).max() for part in cost.parts())
        if not best and (moved < 1e-9 or (moved < 1e-4 and -gradient @ step < 1e-22 * value)):
            return Optimum(theta + step, float(cost.cost(theta + step)))
        if may_separate and (found := separation(cost, theta, step if moved > 0.1 else None)):
            best = found if best is None else max(best, found, key=lambda one: len(one.pairs))
        # More classes may come apart later, and the finding names them all.
        if best and (len(best.pairs) >= all_pairs or (more := more - 1) < 0):
            break
        while not cost.cost(theta + step) <= value * (1 + 1e-13) and step.any():
            step = step / 2
        theta = theta + step
    return NoOptimum(SEPARABLE, best) if best else UNKNOWN


def _over_hessian(cost: ModelCost, theta: Floats, g: Floats, basis: Floats | None) -> Floats:
    """H⁻¹g."""
    G = cost.network.to_matrix(g)
    if basis is None:
        from scipy.sparse import diags_array
        from scipy.sparse.linalg import cg

        guess = diags_array(np.tile(1 / (0.1 + cost.feature_penalty), len(G)))
        solved = cg(hessian_operator(cost, theta), G.ravel(), rtol=1e-4, maxiter=500, M=guess)[0]
        return cost.network.from_matrix(solved.reshape(G.shape))
    H = hessian(cost, theta, basis)
    if len(G) > 1:  # moving all the classes' scores together is no way down
        H += np.kron(np.full((len(G), len(G)), 1 / len(G)), np.eye(basis.shape[1])) * H.max()
    if len(G) > 1 or cost.sparse:  # many parameters, and this is far quicker than least squares
        solved = np.linalg.solve(H + 1e-15 * H.max() * np.eye(len(H)), (G @ basis).ravel())
    else:
        solved = np.linalg.lstsq(H, (G @ basis)[0], 1e-15)[0]
    return cost.network.from_matrix(solved.reshape(len(G), -1) @ basis.T)
