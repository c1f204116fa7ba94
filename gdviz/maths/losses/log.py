"""Log loss for two classes.

With the sign s = 1 − 2y it is log(1 + eˢᶻ), and a − y is s σ(sz). Neither subtracts rounded
probabilities, so both keep every digit where the sigmoid is close to 0 or 1.
"""

import numpy as np

from gdviz.common.arrays import Floats
from gdviz.maths.losses.base import Curvature, Loss
from gdviz.maths.models import sigmoid
from gdviz.maths.speed.softplus import softplus_total


class LogLoss(Loss):
    model, name, title = "logistic", "log", "Log loss"
    formula = "−[y log a + (1 − y) log(1 − a)]"
    max_curvature = 0.25

    def value(self, Z: Floats, Y: Floats) -> Floats:
        return np.logaddexp(0, (1 - 2 * Y) * Z)

    def gradient(self, Z: Floats, Y: Floats) -> Floats:
        sign = 1.0 - 2.0 * Y
        return sign * sigmoid(sign * Z)  # A − Y, without rounding to 0

    def curvature(self, Z: Floats, Y: Floats) -> Curvature:
        odds = np.exp(-np.abs(Z))
        return Curvature(odds / (1 + odds) ** 2)

    def total(self, Z: Floats, Y: Floats) -> Floats:
        return softplus_total((1 - 2 * Y) * Z)[0]

    def total_and_gradient(self, Z: Floats, Y: Floats) -> tuple[Floats, Floats]:
        sign = 1 - 2 * Y
        total, dZ, one_plus = softplus_total(sign * Z)
        dZ /= one_plus
        dZ *= sign
        return total, dZ
