"""The numbers that someone's own code recorded, and how exactly they were written down."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from gdviz.common.arrays import Flags, Floats, Indices
from gdviz.common.errors import InputError
from gdviz.engine.problems.landscape import Landscape

SAMPLE = 200  # numbers of a column that are enough to show its format
MAX_CELLS = 50_000_000


@dataclass(frozen=True, eq=False)
class History:
    """A full row is the `size` parameters and then the cost. Only the recorded columns are held."""

    values: Floats  # NaN where not given
    places: Indices  # of each column in a full row, rising
    size: int
    labels: Indices | None = None  # their own iteration numbers, rising
    notes: tuple[str, ...] = ()
    named: bool = True  # its columns, so that their order is certain
    habits: tuple[str, ...] = ()

    @classmethod
    def of_path(cls, path: Floats) -> Self:
        """From k × p parameters, a row for each iteration."""
        rows, size = path.shape
        require_room(rows, size)
        finite = np.where(np.isfinite(path), path, np.nan)
        return cls(finite, np.arange(size), size, np.arange(rows))

    def with_bias_first(self, landscape: Landscape) -> Self | None:
        """As it reads if its first parameter is the bias, as in θ₀, θ₁ and so on."""
        if self.named or not landscape.scaler.bias or self.parameters.stop != self.size:
            return None
        order = [*np.roll(np.arange(self.size), -landscape.outputs), *self.places[self.size :]]
        return replace(self, values=self.values[:, order], habits=("the bias first",))

    def without_costs(self) -> Self:
        kept = self.parameters
        return replace(self, values=self.values[:, kept], places=self.places[kept])

    def __len__(self) -> int:
        return len(self.values)

    @cached_property
    def given(self) -> Flags:
        return ~np.isnan(self.values)

    @cached_property
    def parameters(self) -> slice:
        """The columns that are not the cost."""
        return slice(int((self.places < self.size).sum()))

    @cached_property
    def with_parameters(self) -> Flags:
        """For each row, whether it gives a parameter."""
        return np.asarray(self.given[:, self.parameters].any(axis=1))

    @cached_property
    def with_cost(self) -> Flags:
        """For each row, whether it gives the cost."""
        return np.asarray(self.given[:, -1] & (self.places[-1] == self.size))

    @cached_property
    def _formats(self) -> Floats:
        """Decimal places and significant digits, for each column."""
        formats = np.array([_format(column) for column in self.values.T])
        # A parameter that stays at 0, or steps 0, 4, says nothing of its format: ask the others.
        parameters = formats[self.parameters]
        moves = [(np.abs(np.diff(column)) > 0).any() for column in self.values.T[self.parameters]]
        still = np.logical_not(moves) & (len(self) > 1)
        parameters[still | (parameters[:, 1] < 2)] = parameters.max(axis=0, initial=0)
        return formats

    @np.errstate(all="ignore")
    def rounding(self, rows: slice) -> Floats:
        """Half a unit in the last place of each number, whether cut to places or to digits."""
        places, digits = self._formats.T
        power = np.floor(np.log10(np.abs(self.values[rows])))
        unit = np.maximum(10.0**-places, 10.0 ** (power + 1 - np.maximum(digits, 2)))
        return np.where(digits > 0, unit / 2, 0)

    @cached_property
    def single(self) -> bool:
        """Whether the numbers may come from single precision."""
        return bool(self._formats[:, 1].max() <= 9) or all(map(is_single, self.values.T))

    @property
    def noise(self) -> float:
        """The relative error that their arithmetic may gather."""
        return 2e-6 if self.single else 1e-9


@np.errstate(all="ignore")
def is_single(numbers: Floats) -> bool:
    """Whether single precision holds these numbers exactly."""
    return np.array_equal(numbers.astype(np.float32), numbers, equal_nan=True)


def require_room(rows: int, columns: int) -> None:
    if rows * columns > MAX_CELLS:
        raise InputError(
            f"The history is too large: {rows * columns:,} numbers, and the limit is "
            f"{MAX_CELLS:,}. Keep fewer iterations, or only the cost.",
            "history",
        )


def require_one_layer(landscape: Landscape) -> None:
    if landscape.hidden:
        raise InputError(
            "gdviz can check linear, logistic and softmax regression, but not a network with "
            "hidden layers. To compare by yourself, export the run's iterations or its script.",
            "hidden",
        )


def parameter_columns(landscape: Landscape) -> list[str]:
    """`w1` … `wn`, `b`; for a function, `x` and `y`."""
    return landscape.columns if landscape.design else landscape.names


def _format(column: Floats) -> tuple[float, float]:
    numbers = column[~np.isnan(column) & (column != 0)]
    places = digits = 0
    for number in numbers[:: len(numbers) // SAMPLE + 1]:
        mantissa, exponent = np.format_float_scientific(abs(number), trim="-").split("e")
        length = len(mantissa.replace(".", ""))
        places, digits = max(places, length - 1 - int(exponent)), max(digits, length)
    return float(places), float(digits)
