"""How a column of numbers is written: with the same decimals, or all with powers of ten."""

import math
from collections.abc import Callable, Iterable

from gdviz.common.number_style import (
    MAX_PLAIN,
    NumberStyle,
    decimals_for,
    needed_decimals,
    sizes_of,
)

MAX_EXTRA = 5  # digits that a column may gain for its small values
MAX_TYPED = 14  # digits; a value with more was computed

Written = Callable[[float], str]
ColumnStyle = Callable[[Iterable[float], int], Written]  # from a column's values, and its digits


def to_scale(values: Iterable[float], digits: int) -> Written:
    """For values of one kind, among which a tiny one does not matter. It is shown as ≈ 0."""
    sizes = sizes_of(values)
    style = NumberStyle.of(sizes, digits)
    if style.decimals is None:
        return style
    if any(round(size, style.decimals) != size for size in sizes):
        style = NumberStyle(decimals_for(max(sizes), digits), digits)  # 1.000 is rounded, 1 is not
    return lambda value: "≈ 0" if value and not style(value).strip("0.") else style(value)


def each_legible(values: Iterable[float], digits: int) -> Written:
    """For values of unlike sizes, such as weights. The smallest also keeps some digits."""
    sizes = sizes_of(values)
    if not sizes:
        return NumberStyle(0)
    most = max(decimals_for(max(sizes), digits), decimals_for(min(sizes), min(digits, 3)))
    decimals = needed_decimals(sizes, most)
    whole = max(math.floor(math.log10(max(sizes))) + 1, 1)
    plain = max(sizes) < MAX_PLAIN and whole + decimals <= digits + MAX_EXTRA
    return NumberStyle(decimals if plain else None, digits)


def as_given(values: Iterable[float], digits: int) -> Written:
    """For a file's values: unrounded, unless they have more digits than anyone would type."""
    sizes = sizes_of(values)
    decimals = needed_decimals(sizes, MAX_TYPED)
    if decimals < MAX_TYPED and max(sizes, default=0) < 10.0 ** (MAX_TYPED - decimals):
        if max(sizes, default=0) < 10_000:  # a year has no comma
            return lambda value: NumberStyle(decimals)(value).replace(",", "")
        return NumberStyle(decimals)
    return each_legible(sizes, digits)
