"""Second derivatives of a model with one layer. Parameters go as in [W b], row by row."""

from typing import TYPE_CHECKING

import numpy as np

from gdviz.common.arrays import Floats, blocks
from gdviz.common.progress import pause

if TYPE_CHECKING:
    from scipy.sparse.linalg import LinearOperator

    from gdviz.maths.model_cost import ModelCost

BLOCK = 1 << 21  # numbers in flight at once
MAX_DECOMPOSED = 1500  # the widest matrix whose every eigenvalue is worth finding


def hessian(cost: "ModelCost", theta: Floats, basis: Floats | None = None) -> Floats:
    """With a `basis` of r mixes of the rows of X, the Kr × Kr Hessian along its columns."""
    classes, batch = cost.network.outputs, theta.shape[:-1]
    penalty = cost.feature_penalty
    own = np.diag(penalty) if basis is None else (basis.T * penalty) @ basis
    r = len(own)
    H = np.tile(np.kron(np.eye(classes), own), (*batch, 1, 1))
    if cost.sparse and not batch:
        return H + _from_grams(cost, theta, basis) / cost.m
    for rows in blocks(len(cost.Y), min(BLOCK * classes * r // H.size, 1 << 15)):
        pause.get()()
        part = cost.subset(rows)
        X = part.X if basis is None else basis.T @ part.X
        diagonal, outer = cost.loss.curvature(part.scores(theta), part.Y)
        for k, span in enumerate(blocks(classes * r, r)):
            H[..., span, span] += (X * diagonal[..., k, None, :]) @ X.T / cost.m
        if outer is not None:
            mixed = (outer[..., None, :] * X).reshape(*batch, classes * r, -1)
            H -= mixed @ mixed.mT / cost.m
    return H


def _from_grams(cost: "ModelCost", theta: Floats, basis: Floats | None) -> Floats:
    diagonal, outer = cost.loss.curvature(cost.scores(theta), cost.Y)

    def block(j: int, k: int) -> Floats:
        pause.get()()
        gram = cost.gram(diagonal[j] * (j == k) - (0 if outer is None else outer[j] * outer[k]))
        return gram if basis is None else basis.T @ gram @ basis

    classes = range(len(diagonal))
    return np.block([[block(j, k) for k in classes] for j in classes])


def hessian_operator(cost: "ModelCost", theta: Floats) -> "LinearOperator[np.float64]":
    """The Hessian as a function only, for where the matrix would be too large."""
    from scipy.sparse.linalg import LinearOperator

    diagonal, outer = cost.loss.curvature(cost.scores(theta), cost.Y)

    def times(vector: Floats) -> Floats:
        V = vector.reshape(len(diagonal), -1)
        moves = V @ cost.operand
        bends = diagonal * moves - (0 if outer is None else outer * (outer * moves).sum(axis=0))
        return np.ravel(bends @ cost.operand.mT / cost.m + cost.feature_penalty * V)

    return LinearOperator((cost.size, cost.size), times, dtype=np.float64)


def bounding_eigenvalues(cost: "ModelCost") -> Floats:
    """Those of the steepest Hessian that the loss allows, rising, without the zeros.

    Where finding them all would be slow, only the largest.
    """
    X, penalty, factor = cost.X, cost.feature_penalty, cost.loss.max_curvature / cost.m
    if len(X) <= min(MAX_DECOMPOSED, 10 * len(cost.Y) + 100):
        bound = cost.gram() * factor + np.diag(penalty)
    elif len(cost.Y) <= MAX_DECOMPOSED and not penalty.any():
        bound = X.T @ X * factor
    else:
        return _largest_eigenvalue(cost.operand, penalty, factor)
    if not np.isfinite(bound).all():
        return np.array([np.inf])
    values = np.linalg.eigvalsh(bound)
    return values[values >= values[-1] * 1e-15]  # type: ignore[no-any-return]


def _largest_eigenvalue(X: Floats, penalty: Floats, factor: float) -> Floats:
    from scipy.sparse.linalg import LinearOperator, eigsh

    def times(v: Floats) -> Floats:
        pause.get()()
        return v @ X @ X.mT * factor + penalty * v

    bound = LinearOperator((len(penalty), len(penalty)), times, dtype=np.float64)
    guess = np.random.default_rng(0).random(len(penalty))
    return eigsh(bound, k=1, v0=guess, tol=1e-9, return_eigenvectors=False)
