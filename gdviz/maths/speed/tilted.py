"""A sample of the rows that has the whole cost's height and slope at one point.

A plain sample has its minimum elsewhere, so descents on it would end beside the true one.
"""

from gdviz.common.arrays import Floats
from gdviz.maths.objective import Objective


class TiltedSample(Objective):
    def __init__(self, whole: Objective, rows: int, anchor: Floats) -> None:
        self._sample = sample = whole.subsample(rows)
        self._tilt = whole.gradient(anchor) - sample.gradient(anchor)
        self._lift = whole.cost(anchor) - sample.cost(anchor) - anchor @ self._tilt
        self.size, self.work, self.penalty = sample.size, sample.work, sample.penalty

    def cost(self, theta: Floats) -> Floats:
        return self._sample.cost(theta) + theta @ self._tilt + self._lift

    def gradient(self, theta: Floats) -> Floats:
        return self._sample.gradient(theta) + self._tilt

    def hessian(self, theta: Floats) -> Floats:
        return self._sample.hessian(theta)
