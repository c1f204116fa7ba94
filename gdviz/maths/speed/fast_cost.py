"""A model's cost, by the quickest way that gives the same numbers."""

from collections.abc import Callable
from functools import cache, cached_property

import numpy as np

from gdviz.common.arrays import Floats, Indices
from gdviz.maths import descent
from gdviz.maths.losses import Loss
from gdviz.maths.model_cost import ModelCost, Share
from gdviz.maths.network import Layer, Network
from gdviz.maths.speed.blocks import BLOCK, block_rows, sum_in_blocks
from gdviz.maths.speed.qr import compress
from gdviz.maths.speed.sketch import sketch

COSTLY = 500_000  # work from which a cost is better found with its gradient than later in bulk
MAX_COMPRESSED = 1000  # parameters; beyond that the first step would wait too long


class OneRow(Network):
    """One output: θ itself is W, and b is the weight of the row of ones. A batch is one product."""

    def layers(self, theta: Floats) -> list[Layer]:
        return [(theta, None)]

    def flatten(self, layers: list[Layer]) -> Floats:
        return layers[0][0]


@cache
def _one_row(size: int, dot: Callable[[Floats, Floats], Floats]) -> OneRow:
    return OneRow((size, 1), bias=False, dot=dot)


class FastCost(ModelCost):
    @cached_property
    def _passes(self) -> tuple[Network, Floats]:
        if self.network.sizes[1:] == (1,):
            return _one_row(self.size, np.matmul), self.X
        return self.network, self.X[: self.network.inputs]

    @cached_property
    def _one_block(self) -> float:
        """How many numbers θ may hold for all the scores to fit in one block."""
        return BLOCK * self.size / (len(self.Y) * max(self.network.sizes[1:]))

    def _sum(self, share: Share, theta: Floats) -> Floats:
        X, Y = self._passes[1], self.Y
        if theta.size <= self._one_block:
            return share(theta, X, Y)
        sums = sum_in_blocks(
            lambda points, rows: share(points, X[:, rows], Y[rows]),
            theta.reshape(-1, self.size),
            len(Y),
            block_rows(max(self.network.sizes[1:])),
        )
        return sums.reshape(*theta.shape[:-1], -1)

    @cached_property
    def _small(self) -> Network | None:
        """On a small problem, the time goes into calls. `dot` is a quicker one than `@`."""
        suits = self.network.sizes[1:] == (1,) and self.X.flags.forc and self.work < COSTLY
        return _one_row(self.size, np.ndarray.dot) if suits else None

    def evaluate(self, theta: Floats) -> tuple[Floats | None, Floats]:
        if self._small and (theta.ndim == 1 or theta.size <= self._one_block):
            g = descent.gradient(self._small, self.loss, theta, self.X, self.Y, self._m)
            return None, g if self.penalty.l2 is None else g + self.penalty.gradient(theta)
        return (
            self.cost_and_gradient(theta) if self.work >= COSTLY else (None, self.gradient(theta))
        )

    def plain_subset(self, rows: Indices | slice) -> "FastCost":
        """For a subclass that rearranges its rows. Those used only once are not worth that."""
        return FastCost(self.network, self.loss, *self._examples(rows), self.penalty)

    def compressed(self) -> "FastCost":
        X, Y = compress(self.X, self.Y)
        return FastCost(self.network, self.loss, X, Y, self.m, self.penalty)

    @property
    def sketch_work(self) -> float:
        return self._score_work * len(self.Y) + (1 if self.penalty.l1 is None else 3 * self.size)

    @property
    def _score_work(self) -> int:
        return 0 if self.loss.constant_curvature else self.loss.work * self.network.outputs

    def sketch(self, frame: Floats, weights: Floats, max_work: float) -> tuple[Floats, bool]:
        each = len(weights) * self._score_work
        rows = self.subsample(max(int(max_work / each), 500)) if each else self
        return sketch(rows, frame, weights), rows is self


def compressible(network: Network, loss: Loss, examples: int) -> bool:
    """Whether `FastCost.compressed` gives the same cost, and is worth its time."""
    small = network.inputs < min(MAX_COMPRESSED, examples - 2)
    return loss.constant_curvature and network.sizes[1:] == (1,) and small
