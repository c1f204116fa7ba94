"""A loss gives a value and a derivative for each score z. It knows no linear algebra."""

from abc import ABC, abstractmethod

import numpy as np

from gdviz.common.arrays import Floats


class Loss(ABC):
    steepest: float  # the largest second derivative
    quadratic: bool
    work: int  # time for one score, counted in multiplications

    @abstractmethod
    def predict(self, z: Floats) -> Floats:
        """The prediction a."""

    @abstractmethod
    def value(self, z: Floats, y: Floats) -> Floats:
        """The loss of each score."""

    @abstractmethod
    def slope(self, z: Floats, y: Floats) -> Floats:
        """The derivative dz = a − y."""

    @abstractmethod
    def curvature(self, z: Floats) -> Floats:
        """The second derivative."""

    def total_and_slope(self, z: Floats, y: Floats) -> tuple[Floats, Floats]:
        """The sum of the losses along the last axis, and dz, sharing what work they can."""
        return self.value(z, y).sum(axis=-1), self.slope(z, y)


class SquaredError(Loss):
    """(a − y)² / 2 with a = z."""

    steepest = 1.0
    quadratic = True
    work = 4

    def predict(self, z: Floats) -> Floats:
        return z

    def value(self, z: Floats, y: Floats) -> Floats:
        return (z - y) ** 2 / 2

    def slope(self, z: Floats, y: Floats) -> Floats:
        return z - y

    def curvature(self, z: Floats) -> Floats:
        return np.ones_like(z)


class LogLoss(Loss):
    """−[y log a + (1 − y) log(1 − a)] with a = σ(z).

    With the sign s = 1 − 2y this is log(1 + eˢᶻ), and a − y is s σ(sz). Neither subtracts
    rounded probabilities, so both keep every digit where the sigmoid saturates.
    """

    steepest = 0.25
    quadratic = False
    work = 30

    def predict(self, z: Floats) -> Floats:
        odds = _odds(z)
        return odds / (1 + odds)

    def value(self, z: Floats, y: Floats) -> Floats:
        wrongness = (1 - 2 * y) * z
        return _softplus(wrongness, _odds(wrongness))

    def slope(self, z: Floats, y: Floats) -> Floats:
        sign = 1.0 - 2.0 * y
        return sign * self.predict(sign * z)

    def curvature(self, z: Floats) -> Floats:
        odds = np.exp(-np.abs(z))
        return odds / (1 + odds) ** 2  # type: ignore[no-any-return]

    def total_and_slope(self, z: Floats, y: Floats) -> tuple[Floats, Floats]:
        sign = 1 - 2 * y
        wrongness = sign * z
        odds = _odds(wrongness)
        return _softplus(wrongness, odds).sum(axis=-1), sign * odds / (1 + odds)


def _odds(z: Floats) -> Floats:
    """eᶻ, capped where 1 + eᶻ rounds to eᶻ anyway, so that it cannot overflow."""
    return np.exp(np.minimum(z, 40.0))


def _softplus(z: Floats, odds: Floats) -> Floats:
    """log(1 + eᶻ), which past the cap is z itself."""
    return np.maximum(np.log1p(odds), z)


LOSSES: dict[str, Loss] = {"linear": SquaredError(), "logistic": LogLoss()}
