"""A named number that an optimizer or a schedule takes."""

import math
from dataclasses import dataclass

from gdviz.common.errors import InputError
from gdviz.common.numbers import is_number, typed


@dataclass(frozen=True)
class Setting:
    name: str
    symbol: str
    title: str
    default: float
    help: str
    least: float = 0.0
    below: float = math.inf
    above_least: bool = False

    def check(self, value: float) -> None:
        if is_number(value) and self.least <= value < self.below:  # noqa: SIM102
            if value > self.least or not self.above_least:
                return
        low = f"{'above' if self.above_least else 'at least'} {typed(self.least)}"
        high = f" and below {typed(self.below)}" if self.below < math.inf else ""
        raise InputError(f"{self.name} must be {low}{high}, not {value}.", self.name)
