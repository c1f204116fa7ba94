"""Feature scaling, and how parameters translate between one scaling and another."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from gdviz.common.arrays import Flags, Floats, blocks


@dataclass(frozen=True, eq=False)
class FeatureStats:
    """Each feature's statistics over the m training rows."""

    low: Floats
    high: Floats
    mean: Floats
    deviation: Floats
    m: int

    @classmethod
    def of(cls, X: Floats) -> Self:
        n, m = X.shape
        low, high, mean, deviation = X.min(axis=1), X.max(axis=1), X.mean(axis=1), np.zeros(n)
        # In units of a power of two near the range: exact, and safe to square at any size.
        unit = np.ldexp(1.0, np.frexp(high - low)[1] - 1)
        for rows in blocks(m, max(100_000 // max(n, 1), 64)):
            centred = (X[:, rows] - mean[:, None]) / unit[:, None]
            deviation += np.vecdot(centred, centred)
        return cls(low, high, mean, np.sqrt(deviation / m) * unit, m)

    def pick(self, features: Flags) -> Self:
        statistics = (self.low, self.high, self.mean, self.deviation)
        low, high, mean, deviation = (values[features] for values in statistics)
        return type(self)(low, high, mean, deviation, self.m)

    @property
    def constant(self) -> Flags:
        return self.high - self.low <= 1e-15 * np.abs(self.high)


@dataclass(frozen=True, eq=False)
class Scaler:
    """Features measured as (x − shift) / unit. θ begins with W, `outputs` × n, and then any b.

    A network's number target is measured so too, which changes the `last` weights and bias.
    """

    shift: Floats
    unit: Floats
    bias: bool
    outputs: int = 1
    target_shift: float = 0.0
    target_unit: float = 1.0
    last: int = 0

    def matrix(self, X: Floats) -> Floats:
        """n × m features in these units, above the bias's row of ones."""
        scaled = np.empty((len(X) + self.bias, X.shape[1]))
        np.subtract(X, self.shift[:, None], out=scaled[: len(X)])
        scaled[: len(X)] /= self.unit[:, None]
        scaled[len(X) :] = 1
        return scaled

    def targets(self, y: Floats) -> Floats:
        return (y - self.target_shift) / self.target_unit if self.last else y

    def predictions(self, Z: Floats) -> Floats:
        """From these units back to the file's."""
        return Z * self.target_unit + self.target_shift if self.last else Z

    def with_target(self, target: FeatureStats, last: int) -> Self:
        shift, unit = float(target.mean[0]) * self.bias, float(target.deviation[0]) or 1.0
        return replace(self, target_shift=shift, target_unit=unit, last=last)

    @np.errstate(all="ignore")
    def convert(self, theta: Floats, to: "Scaler") -> Floats:
        """The parameters (..., p) that make the same predictions in other units."""
        if to is self:
            return theta
        batch, weights = theta.shape[:-1], self.outputs * len(self.unit)
        W, converted = (
            theta[..., :weights].reshape(*batch, self.outputs, len(self.unit)),
            theta.astype(float),
        )
        converted[..., :weights] = (W * (to.unit / self.unit)).reshape(*batch, weights)
        if self.bias:
            converted[..., weights : weights + self.outputs] += W @ (
                (to.shift - self.shift) / self.unit
            )
        if last := max(self.last, to.last):
            converted[..., -last - self.bias :] *= self.target_unit / to.target_unit
            converted[..., -1] += (self.target_shift - to.target_shift) / to.target_unit
        return converted

    def convert_slopes(self, slopes: Floats, to: "Scaler") -> Floats:
        """One output's gradients (..., n + 1) in other units. They change as the features do."""
        dw, db = slopes[..., : len(self.unit)], slopes[..., len(self.unit) :]
        moved = db * (self.shift - to.shift) if self.bias else 0
        return np.concatenate([(dw * self.unit + moved) / to.unit, db], axis=-1)

    def unscaled(self, theta: Floats) -> Floats:
        """The parameters in the file's units."""
        return self.convert(theta, Scaler(0 * self.shift, np.ones_like(self.unit), self.bias))


@dataclass(frozen=True)
class Scaling:
    title: str
    shift_and_unit: Callable[[FeatureStats], tuple[Floats, Floats]]

    def scaler(self, stats: FeatureStats, bias: bool, outputs: int) -> Scaler:
        """Without a bias nothing is centred, and the user's own intercept stays as it is."""
        shift, unit = self.shift_and_unit(stats)
        return Scaler(shift * bias, np.where(stats.constant, 1.0, unit), bias, outputs)


SCALINGS = {
    "zscore": Scaling("Z-score", lambda x: (x.mean, x.deviation)),
    "zscore-sample": Scaling(
        "Z-score (m − 1)", lambda x: (x.mean, x.deviation * np.sqrt(x.m / max(x.m - 1, 1)))
    ),
    "mean": Scaling("Mean and range", lambda x: (x.mean, x.high - x.low)),
    "minmax": Scaling("Min–max", lambda x: (x.low, x.high - x.low)),
    "none": Scaling("None", lambda x: (0 * x.mean, np.ones_like(x.mean))),
}


def standard_scaler(stats: FeatureStats, bias: bool, outputs: int) -> Scaler:
    """Units in which every feature has a mean square of 1: those for solving and for judging."""
    if bias:
        return SCALINGS["zscore"].scaler(stats, bias, outputs)
    return Scaler(0 * stats.mean, np.hypot(stats.mean, stats.deviation), bias, outputs)
