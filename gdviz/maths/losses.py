"""A loss gives a value and a derivative for each score z. It knows no linear algebra."""

from abc import ABC, abstractmethod

import numpy as np

from gdviz.common.arrays import Floats

CAP = 40.0  # a score from which 1 + eᶻ rounds to eᶻ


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

    def total(self, z: Floats, y: Floats) -> Floats:
        """The sum of the losses along the last axis."""
        return self.value(z, y).sum(axis=-1)  # type: ignore[no-any-return]

    def total_and_slope(self, z: Floats, y: Floats) -> tuple[Floats, Floats]:
        """Both, sharing what work they can."""
        return self.total(z, y), self.slope(z, y)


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
        odds = np.exp(np.minimum(z, CAP))
        return odds / (1.0 + odds)

    def value(self, z: Floats, y: Floats) -> Floats:
        return np.logaddexp(0, (1 - 2 * y) * z)

    def slope(self, z: Floats, y: Floats) -> Floats:
        sign = 1.0 - 2.0 * y
        return sign * self.predict(sign * z)

    def curvature(self, z: Floats) -> Floats:
        odds = np.exp(-np.abs(z))
        return odds / (1 + odds) ** 2  # type: ignore[no-any-return]

    def total(self, z: Floats, y: Floats) -> Floats:
        return _total_and_odds((1 - 2 * y) * z)[0]

    def total_and_slope(self, z: Floats, y: Floats) -> tuple[Floats, Floats]:
        sign = 1 - 2 * y
        total, dz = _total_and_odds(sign * z)
        dz /= 1 + dz
        dz *= sign
        return total, dz


def _total_and_odds(t: Floats) -> tuple[Floats, Floats]:
    """Σ log(1 + eᵗ) along the last axis, and eᵗ in place of t, with few logarithms."""
    total = np.zeros(t.shape[:-1], t.dtype)
    if not t.max() <= CAP:  # past the cap the loss is t itself
        capped = np.minimum(t, CAP)
        total, t = (t - capped).sum(axis=-1), capped
    merged = odds = np.exp(t, out=t)
    if t.dtype == np.float32:  # for pictures, where log is far quicker than log1p
        return total + np.log(1 + odds).sum(axis=-1), odds
    # log1p(a) + log1p(b) = log1p(a + b + ab). Sixteen capped odds still fit in a float.
    for _ in range(4):
        if merged.shape[-1] % 2 == 0 and merged.size > 1000:
            a, b = merged[..., : merged.shape[-1] // 2], merged[..., merged.shape[-1] // 2 :]
            merged = a * b
            merged += a
            merged += b
    return total + np.log1p(merged).sum(axis=-1), odds


LOSSES: dict[str, Loss] = {"linear": SquaredError(), "logistic": LogLoss()}
