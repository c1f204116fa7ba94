"""Log loss on long data, from a copy of the examples that is sorted by class.

Within one class, the loss is log(1 + Σ eᵗ), where each t is another class's score less its own.
Those differences can be taken on the weights. So no label is read, and one exponential is saved.
"""

from dataclasses import dataclass
from functools import cached_property, partial
from weakref import WeakValueDictionary

import numpy as np

from gdviz.common.arrays import Floats, Indices
from gdviz.maths.losses import Loss, loss_class
from gdviz.maths.models import CAP, MODELS, Task
from gdviz.maths.network import Network
from gdviz.maths.speed.blocks import block_rows, sum_in_blocks
from gdviz.maths.speed.fast_cost import FastCost
from gdviz.maths.speed.softplus import log1p_total

MIN_ROWS = 5000  # for each class
MAX_COPIED = 32_000_000  # numbers
MAX_CLASSES = 50
NARROW = 8  # rows of X


@dataclass(eq=False)
class _Sorted:
    X: Floats  # held, so that its id stays its own
    classes: list[Floats]


_copies: WeakValueDictionary[int, _Sorted] = WeakValueDictionary()  # shared between penalties


def worth_sorting(network: Network, loss: Loss, X: Floats) -> bool:
    if MODELS[loss.model].task is Task.NUMBER:
        return False
    classes = max(network.outputs, 2)
    fits = X.size <= MAX_COPIED and classes <= MAX_CLASSES
    return fits and type(loss) is loss_class(loss.model) and X.shape[1] >= MIN_ROWS * classes


class ByClassCost(FastCost):
    @cached_property
    def _sorted(self) -> _Sorted:
        if (found := _copies.get(id(self.X))) is None:
            classes = range(max(self.network.outputs, 2))
            parts = [self.X.take(np.flatnonzero(k == self.Y), axis=1) for k in classes]
            found = _copies[id(self.X)] = _Sorted(self.X, parts)
        return found

    @cached_property
    def _differences(self) -> list[Floats]:
        """For each class, the matrix that turns scores into the others' less its own."""
        scores = np.eye(len(self._sorted.classes))[:, -self.network.outputs :]
        return [np.delete(scores, k, axis=0) - own for k, own in enumerate(scores)]

    def subset(self, rows: Indices | slice) -> FastCost:  # type: ignore[override]
        return self.plain_subset(rows)

    def cost(self, theta: Floats) -> Floats:
        return self._total(theta, slopes=False)[..., 0] + self.penalty.value(theta)

    def gradient(self, theta: Floats) -> Floats:
        return self.cost_and_gradient(theta)[1]

    def cost_and_gradient(self, theta: Floats) -> tuple[Floats, Floats]:
        both = self._total(theta, slopes=True)
        cost, dW = both[..., 0], both[..., 1:].reshape(*theta.shape[:-1], self.network.outputs, -1)
        g = self.network.from_matrix(dW)
        return cost + self.penalty.value(theta), g + self.penalty.gradient(theta)

    def _total(self, theta: Floats, *, slopes: bool) -> Floats:
        """The mean loss and, with `slopes`, its gradient by [W b]."""
        W = self.network.to_matrix(theta.reshape(-1, self.size))
        # With short calls, the threads would spend their time queueing for the interpreter.
        room = block_rows(self.network.outputs) * (2 if len(self.X) <= NARROW else 1)
        sums = [
            sum_in_blocks(partial(self._share, k, slopes), W, X.shape[1], room)
            for k, X in enumerate(self._sorted.classes)
            if X.size
        ]
        return (np.sum(sums, axis=0) / self.m).reshape(*theta.shape[:-1], -1)  # type: ignore[no-any-return]

    def _share(self, k: int, slopes: bool, W: Floats, rows: slice) -> Floats:
        X, differences = self._sorted.classes[k][:, rows], self._differences[k]
        t = ((differences @ W).reshape(-1, len(X)) @ X).reshape(len(W), len(differences), -1)
        if not t.max() <= CAP:  # the loss itself knows how to avoid an overflow
            total, dZ = self.loss.total_and_gradient(W @ X, np.full(X.shape[1], float(k)))
            return np.hstack([total, (dZ @ X.T).reshape(len(W), -1)]) if slopes else total
        odds = np.exp(t, out=t)
        wrong = odds if len(differences) == 1 else odds.sum(axis=1, keepdims=True)
        total = log1p_total(wrong, one_plus := 1 + wrong)
        if not slopes:
            return total
        odds /= one_plus  # each other class's probability
        dW = differences.T @ (odds.reshape(-1, X.shape[1]) @ X.T).reshape(len(W), -1, len(X))
        return np.hstack([total, dW.reshape(len(W), -1)])
