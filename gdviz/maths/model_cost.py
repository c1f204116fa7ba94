"""The cost of a model on some rows: a network, a loss and a penalty."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, Self, TypeAlias

import numpy as np

from gdviz.common.arrays import Floats, Indices, blocks, some_of
from gdviz.maths import descent
from gdviz.maths.hessian import hessian
from gdviz.maths.losses import Loss
from gdviz.maths.network import Network
from gdviz.maths.objective import Objective
from gdviz.maths.penalty import NO_PENALTY, Penalty

Share: TypeAlias = Callable[[Floats, Floats, Floats], Floats]  # of θ, X and Y


@dataclass(frozen=True, eq=False)
class ModelCost(Objective):
    """J(θ) = Σ loss / m + the penalty, by the plain formulas. `speed` makes it fast."""

    network: Network
    loss: Loss
    X: Floats  # one column for each example; with a bias, its last row holds ones
    Y: Floats
    m: int  # the examples that X stands for, which after compressing is more than it has
    penalty: Penalty = NO_PENALTY
    sparse: ClassVar[bool] = False  # whether `gram` is far quicker than a product with X

    @property
    def size(self) -> int:  # type: ignore[override]
        return self.network.size

    @cached_property
    def work(self) -> int:  # type: ignore[override]
        return len(self.Y) * (self.size + self.network.outputs * self.loss.work)

    @cached_property
    def _passes(self) -> tuple[Network, Floats]:
        """The network that runs, and the rows of X that it reads."""
        return self.network, self.X[: self.network.inputs]

    @property
    def operand(self) -> Floats:
        """X, for the right of `@` only."""
        return self.X

    def gram(self, weights: Floats | None = None) -> Floats:
        """X Xᵀ, with a weight for each example."""
        return (self.X if weights is None else self.X * weights) @ self.X.T

    @cached_property
    def _m(self) -> Floats:
        return np.array(float(self.m))  # NumPy divides by an array faster than by a number

    def _sum(self, share: Share, theta: Floats) -> Floats:
        """The sum of every example's `share`."""
        return share(theta, self._passes[1], self.Y)

    def scores(self, theta: Floats) -> Floats:
        """Z: (..., K, m)."""
        network, X = self._passes
        Z = descent.forward(network, network.layers(theta), X)[0]
        return Z.reshape(*theta.shape[:-1], self.network.outputs, -1)

    def cost(self, theta: Floats) -> Floats:
        return self._sum(self._cost_share, theta)[..., 0] + self.penalty.value(theta)

    def gradient(self, theta: Floats) -> Floats:
        g = self._sum(self._gradient_share, theta)
        return g if self.penalty.l2 is None else g + self.penalty.gradient(theta)

    def cost_and_gradient(self, theta: Floats) -> tuple[Floats, Floats]:
        both = self._sum(self._cost_and_gradient_share, theta)
        return both[..., 0] + self.penalty.value(theta), both[..., 1:] + self.penalty.gradient(
            theta
        )

    def _cost_share(self, theta: Floats, X: Floats, Y: Floats) -> Floats:
        network = self._passes[0]
        Z = descent.forward(network, network.layers(theta), X)[0]
        return self.loss.total(Z, Y).reshape(*theta.shape[:-1], 1) / self._m

    def _gradient_share(self, theta: Floats, X: Floats, Y: Floats) -> Floats:
        return descent.gradient(self._passes[0], self.loss, theta, X, Y, self._m)

    def _cost_and_gradient_share(self, theta: Floats, X: Floats, Y: Floats) -> Floats:
        network = self._passes[0]
        Z, inputs = descent.forward(network, layers := network.layers(theta), X)
        total, dZ = self.loss.total_and_gradient(Z, Y)
        g = descent.backward(network, layers, inputs, dZ, self._m)
        return np.concatenate([total.reshape(*theta.shape[:-1], 1) / self._m, g], axis=-1)

    def hessian(self, theta: Floats) -> Floats:
        order = self.network.from_matrix(np.arange(self.size).reshape(self.network.outputs, -1))  # type: ignore[arg-type]
        H = hessian(self, theta)
        return H if self.network.outputs == 1 else H[..., order, :][..., order]  # type: ignore[index]

    def subset(self, rows: Indices | slice) -> Self:
        """The mean loss of some examples, under the whole set's penalty."""
        return type(self)(self.network, self.loss, *self._examples(rows), self.penalty)

    def _examples(self, rows: Indices | slice) -> tuple[Floats, Floats, int]:
        """Their X, Y and m. `take` is twice as quick as indexing."""
        X = self.X[:, rows] if isinstance(rows, slice) else self.X.take(rows, axis=1)
        return X, self.Y[rows], X.shape[1]

    def parts(self) -> Iterator[Self]:
        """Some rows at a time: all their scores at once could take more memory than the data."""
        return map(self.subset, blocks(len(self.Y), 1_000_000 // max(self.network.sizes[1:])))

    def subsample(self, rows: int) -> Self:
        if len(self.Y) <= rows:
            return self
        sample = some_of(len(self.Y), rows)
        return replace(self.subset(sample), m=round(self.m * rows / len(self.Y)))

    def centred(self, theta: Floats) -> Floats:
        """Adding one number to every class's score changes no prediction. Here they sum to 0.

        A penalty does tell such weights apart, so under one only the biases are centred.
        """
        if self.network.outputs == 1:
            return theta
        *hidden, (W, b) = self.network.layers(theta)
        W = W if self.penalty else W - W.mean(axis=-2, keepdims=True)
        b = None if b is None else b - b.mean(axis=-2, keepdims=True)
        return self.network.flatten([*hidden, (W, b)])

    @cached_property
    def feature_penalty(self) -> Floats:
        """L2's curvature for each row of X."""
        return self.network.to_matrix(self.penalty.curvature(self.size))[0]  # type: ignore[no-any-return]
