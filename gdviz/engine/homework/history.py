"""The numbers that someone's own code recorded, and how exactly they were written down."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from gdviz.common.arrays import Flags, Floats, Indices
from gdviz.engine.landscape import Landscape
from gdviz.engine.tables import parameter_names

SAMPLE = 200  # numbers of a column that are enough to show its format


@dataclass(frozen=True, eq=False)
class History:
    """A row of `values` holds the p parameters and then the cost, NaN where not given."""

    values: Floats
    labels: Indices | None = None  # their own iteration numbers, rising
    notes: tuple[str, ...] = ()

    @classmethod
    def of_path(cls, path: Floats) -> Self:
        """From k × p parameters, a row for each iteration."""
        finite = np.where(np.isfinite(path), path, np.nan)
        return cls(np.column_stack([finite, np.full(len(path), np.nan)]), np.arange(len(path)))

    def __len__(self) -> int:
        return len(self.values)

    @cached_property
    def given(self) -> Flags:
        return ~np.isnan(self.values)

    @cached_property
    def _formats(self) -> Floats:
        """Decimal places and significant digits, for each column."""
        formats = np.array([_format(column) for column in self.values.T])
        # A parameter that stays at 0, or steps 0, 4, says nothing of its format: ask the others.
        parameters = formats[:-1]
        still = ~(np.abs(np.diff(self.values[:, :-1], axis=0)) > 0).any(axis=0) & (len(self) > 1)
        parameters[still | (parameters[:, 1] < 2)] = parameters.max(axis=0)
        return formats

    @cached_property
    @np.errstate(all="ignore")
    def rounding(self) -> Floats:
        """Half a unit in the last place of each number, whether cut to places or to digits."""
        places, digits = self._formats.T
        power = np.floor(np.log10(np.abs(self.values)))
        unit = np.maximum(10.0**-places, 10.0 ** (power + 1 - np.maximum(digits, 2)))
        return np.where(digits > 0, unit / 2, 0)

    @cached_property
    @np.errstate(all="ignore")
    def noise(self) -> float:
        """The relative error that their arithmetic may honestly gather."""
        numbers = self.values[self.given]
        single = self._formats[:, 1].max() <= 9 or (numbers.astype(np.float32) == numbers).all()
        return 2e-6 if single else 1e-9


def parameter_columns(landscape: Landscape) -> list[str]:
    """`w1` … `wn`, `b`; for a function, `x` and `y`."""
    return parameter_names(landscape) if landscape.design else landscape.names


def _format(column: Floats) -> tuple[float, float]:
    numbers = column[~np.isnan(column) & (column != 0)]
    places = digits = 0
    for number in numbers[:: len(numbers) // SAMPLE + 1]:
        mantissa, exponent = np.format_float_scientific(abs(number), trim="-").split("e")
        length = len(mantissa.replace(".", ""))
        places, digits = max(places, length - 1 - int(exponent)), max(digits, length)
    return float(places), float(digits)
