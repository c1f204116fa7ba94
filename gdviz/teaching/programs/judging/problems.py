"""Tiny problems on which a program is tried, and their right answers."""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from gdviz.common.arrays import Floats
from gdviz.maths.losses import Loss, loss_class
from gdviz.maths.models import MODELS

ROWS = 7, 9  # of the two problems. Neither is a count of features or of classes
RATE, PENALTY = 0.01, 0.7


class LossName(NamedTuple):
    model: str
    name: str


LINEAR, LOGISTIC = LossName("linear", "squared"), LossName("logistic", "log")
SQUARED_SIGMOID, SOFTMAX = LossName("logistic", "squared"), LossName("softmax", "log")


@dataclass(frozen=True, eq=False)
class Problem:
    """Any θ is a matrix: for each output its weights, and then its bias."""

    loss: Loss
    X: Floats  # m × n
    y: Floats
    theta: Floats
    rate: float = RATE
    penalty: float = PENALTY
    iterations: int = 100
    batch: int = 2

    @property
    def m(self) -> int:
        return len(self.y)

    @property
    def n(self) -> int:
        return len(self.X.T)

    @property
    def outputs(self) -> int:
        return len(self.theta)

    @cached_property
    def _with_ones(self) -> Floats:
        return np.column_stack([self.X, np.ones(self.m)])

    def scores(self, theta: Floats) -> Floats:
        return theta[:, :-1] @ self.X.T + theta[:, -1:]

    def predictions(self) -> Floats:
        return MODELS[self.loss.model].predict(self.scores(self.theta))

    def cost(self, theta: Floats) -> Floats:
        return self.loss.total(self.scores(theta), self.y) / self.m

    def gradient(self, theta: Floats) -> Floats:
        return self.loss.gradient(self.scores(theta), self.y) @ self._with_ones / self.m

    def row_gradients(self, theta: Floats) -> Floats:
        dZ = self.loss.gradient(self.scores(theta), self.y)
        return np.einsum("km,mj->mkj", dZ, self._with_ones)  # type: ignore[no-any-return]


@cache
def tiny_problem(
    loss: LossName, m: int, n: int, classes: int, scaling: str = "none", point: int = 0
) -> Problem:
    """Short numbers with no pattern. With a `scaling`, scaling them again changes nothing."""
    random, outputs = np.random.default_rng([m, n]), MODELS[loss.model].outputs(classes)
    if m in ROWS:
        X = random.choice(np.r_[-15:0, 1:26], (m, n), replace=False) / 10
    else:
        X = random.choice(np.r_[-2:0, 1:5], (n, m)).T + np.eye(m, n)
    if loss.model == "linear":
        y = random.choice(np.r_[-3:0, 1:10], m, replace=False).astype(float)
    else:
        y = random.permutation(np.arange(m) % max(outputs, 2)).astype(float)
    if scaling == "minmax":
        X = (X - X.min(axis=0)) / np.ptp(X, axis=0)
    elif scaling != "none":
        X = (X - X.mean(axis=0)) / X.std(axis=0, ddof=int(scaling == "sample"))
    tenths = np.random.default_rng([m, point]).permutation(np.r_[-7:-1, 2:10])
    return Problem(loss_class(*loss)(), X, y, np.resize(tenths[:13], (outputs, n + 1)) / 10)
