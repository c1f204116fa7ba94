"""Numbers as they are printed in a book. `numbers.show` gives ones that can be typed back."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self

from gdviz.common.numbers import show

MAX_PLAIN = 1e9  # larger numbers have too many digits to count
MAX_DECIMALS = 6
TIMES = "\N{THIN SPACE}×\N{THIN SPACE}"
_RAISED = str.maketrans("−-0123456789", "⁻⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def superscript(number: int | str) -> str:
    return str(number).translate(_RAISED)


def power_of_ten(power: int | str) -> str:
    return "10" + superscript(power)


def printed(value: Any, digits: int = 4, *, padded: bool = False, scientific: bool = False) -> str:
    """As `show`, but 5e-7 is 5 × 10⁻⁷."""
    text = show(value, digits, padded=padded, scientific=scientific)
    mantissa, _, power = text.partition("e")
    if not (power and math.isfinite(value)):
        return text
    return f"{mantissa}{TIMES}{power_of_ten(power)}"


@dataclass(frozen=True)
class NumberStyle:
    """One style for all the numbers of an axis or a column."""

    decimals: int | None  # None for powers of ten
    digits: int = 4

    @classmethod
    def of(cls, values: Iterable[float], digits: int = 4) -> Self:
        """The largest value gets `digits`. Decimals that no value needs are left off."""
        if not (sizes := sizes_of(values)):
            return cls(0, digits)
        most = decimals_for(max(sizes), digits)
        decimals = needed_decimals([round(size, most) for size in sizes], most)
        plain = max(sizes) < MAX_PLAIN and (decimals <= MAX_DECIMALS or max(sizes) >= 0.01)
        return cls(decimals if plain else None, digits)

    def __call__(self, value: float) -> str:
        if self.decimals is None or not math.isfinite(value):
            return printed(value, self.digits, padded=bool(value), scientific=True)
        return f"{value:z,.{self.decimals}f}".replace("-", "−")


def sizes_of(values: Iterable[float]) -> list[float]:
    return [abs(float(value)) for value in values if value and math.isfinite(value)]


def decimals_for(size: float, digits: int) -> int:
    return max(digits - 1 - math.floor(math.log10(size)), 0)


def needed_decimals(sizes: list[float], most: int) -> int:
    return next((d for d in range(most) if all(round(size, d) == size for size in sizes)), most)


def even_labels(values: Sequence[float], step: float) -> list[str]:
    """For values that are `step` apart: the same decimals, and any power of ten in common."""
    finest, largest = (
        math.floor(math.log10(x) + 1e-9) for x in (step, max([step, *map(abs, values)]))
    )
    if -4 <= largest < 7:
        return list(map(NumberStyle(max(-finest, 0)), values))
    style, unit = NumberStyle(largest - finest), 10.0**largest
    return [f"{style(v / unit)}{TIMES}{power_of_ten(largest)}" if v else "0" for v in values]


def spread_labels(values: Sequence[float], digits: int = 1) -> list[str]:
    """For values of many sizes: all written out, or all with powers of ten."""
    scientific = any("e" in show(value, digits) for value in values)
    labels = [printed(value, digits, scientific=scientific) for value in values]
    bare = [label.removeprefix(f"1{TIMES}") for label in labels]
    return labels if any(TIMES in label for label in bare) else bare
