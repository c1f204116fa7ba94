"""The cost on features that are the same in nearly every row, as a category's 0s and 1s are.

After scaling, their usual value is no longer 0. So X is kept as each feature's usual value, plus
a sparse matrix of the differences from that.
"""

import operator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, cast

import numpy as np

from gdviz.common.arrays import Floats, Indices, blocks
from gdviz.maths.model_cost import Share
from gdviz.maths.network import Network
from gdviz.maths.speed.fast_cost import FastCost

IN_FLIGHT = 250_000  # scores


@dataclass(frozen=True, eq=False)
class _Matrix:
    """usual + rest, or its transpose. It can stand on the right of `@`."""

    usual: Floats  # for each feature
    rest: Any  # a sparse matrix with a row for each example
    transposed: bool = False

    __array_ufunc__ = None  # so that NumPy leaves `@` to us

    @property
    def mT(self) -> "_Matrix":
        return replace(self, transposed=not self.transposed)

    def __rmatmul__(self, left: Floats) -> Floats:
        rows = left.reshape(-1, left.shape[-1])
        if self.transposed:
            product = (self.rest.T @ rows.T).T + np.outer(rows.sum(axis=1), self.usual)
        else:
            product = (self.rest @ rows.T).T + (rows @ self.usual)[:, None]
        return np.ascontiguousarray(product).reshape(*left.shape[:-1], -1)


class SparseCost(FastCost):
    sparse = True

    @cached_property
    def _matrix(self) -> _Matrix:
        from scipy.sparse import csr_array

        X = self.X
        some = np.sort(X[:, :: X.shape[1] // 50 + 1], axis=1)
        usual = some[:, some.shape[1] // 2]
        features, examples = np.nonzero(usual[:, None] != X)
        differences = X[features, examples] - usual[features]
        return _Matrix(usual, csr_array((differences, (examples, features)), shape=X.T.shape))

    @property
    def operand(self) -> Floats:
        return cast(Floats, self._matrix)

    @cached_property
    def _passes(self) -> tuple[Network, Floats]:
        network, X = super()._passes
        matrix = _Matrix(self._matrix.usual[: len(X)], self._matrix.rest[:, : len(X)])
        return replace(network, dot=operator.matmul), cast(Floats, matrix)

    def _sum(self, share: Share, theta: Floats) -> Floats:
        points, X = theta.reshape(-1, self.size), self._passes[1]
        groups = blocks(len(points), IN_FLIGHT // (len(self.Y) * self.network.outputs))
        sums = np.concatenate([share(points[group], X, self.Y) for group in groups])
        return sums.reshape(*theta.shape[:-1], -1)

    def gram(self, weights: Floats | None = None) -> Floats:
        weights = np.ones(len(self.Y)) if weights is None else weights
        usual, rest = self._matrix.usual, self._matrix.rest
        mixed = np.outer(usual, weights @ rest + weights.sum() / 2 * usual)
        return (rest.T @ (rest * weights[:, None])).toarray() + mixed + mixed.T  # type: ignore[no-any-return]

    def subset(self, rows: Indices | slice) -> FastCost:  # type: ignore[override]
        return self.plain_subset(rows)
