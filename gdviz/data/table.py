"""A dataset as it was read: named columns of numbers or labels."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from gdviz.common.arrays import Floats
from gdviz.common.errors import InputError, listing
from gdviz.common.terminal import printable

Kind = Literal["number", "text", "date"]
CHANNELS = (1, 3)  # grey, or red, green and blue
ImageShape = tuple[int, int, int]  # height, width and channels


class Pixel(NamedTuple):
    """A column's place in the image that each row is, counted from 0 at the top left."""

    row: int
    column: int
    channel: int = 0
    divisor: int = 1  # what the reader divided its 8-bit values by


def shape_of(pixels: Collection[Pixel]) -> ImageShape | None:
    """Of the image that they fill, if they fill one with no gap and no overlap."""
    places = {pixel[:3] for pixel in pixels}
    if not places or min(map(min, places)) < 0:
        return None
    height, width, channels = (max(axis) + 1 for axis in zip(*places, strict=True))
    whole = len(pixels) == len(places) == height * width * channels
    return (height, width, channels) if whole and channels in CHANNELS else None


@dataclass(frozen=True, eq=False)
class Column:
    """`values` is float64, NaN where missing. Text and dates hold indices into `levels`."""

    name: str
    values: Floats
    kind: Kind = "number"
    levels: tuple[str, ...] = ()  # sorted, ignoring case
    identifier: bool = False  # it only names the rows, so it is no default feature
    category: bool = False  # its data frame declares it one, even if it holds numbers
    decimal: str = "."  # the mark in its numbers, if they came as text
    pixel: Pixel | None = None
    is_target: bool = False  # it came from a file of targets
    # Its values in the validation rows that came with the data. They are no rows of the table.
    supplied: Floats = field(default_factory=lambda: np.empty(0))

    @cached_property
    def missing(self) -> int:
        return int(np.isnan(self.values).sum())

    @cached_property
    def distinct(self) -> Floats:
        """The values that occur, in order."""
        return np.unique(self.values[~np.isnan(self.values)])

    @cached_property
    def whole(self) -> bool:
        """Whether it holds only whole numbers, or labels."""
        return bool((self.distinct == np.trunc(self.distinct)).all())

    def has_more_than(self, count: int) -> bool:
        """Different values. The first few usually tell, which spares sorting a long column."""
        first = self.values[: 10 * count + 100]
        return len(np.unique(first[~np.isnan(first)])) > count or len(self.distinct) > count

    def label(self, value: float) -> str:
        """One of `values` as the user would write it."""
        if np.isnan(value):
            return ""
        if self.kind == "number":
            return repr(float(value) + 0.0).removesuffix(".0")
        return self.levels[int(value)]

    def with_levels(self, labels: Iterable[str]) -> "Column":
        """The same cells under other levels. A cell whose label is gone is missing."""
        levels = sorted(labels, key=lambda level: (level.casefold(), level))
        places = {level: place for place, level in enumerate(levels)}
        values, supplied = self.looked_up([places.get(level, np.nan) for level in self.levels])
        return replace(self, values=values, supplied=supplied, levels=tuple(levels))

    def looked_up(self, numbers: ArrayLike) -> tuple[Floats, Floats]:
        """Its values and its supplied ones, where `numbers` has one to stand for each level."""
        lookup = np.append(numbers, np.nan)
        values, supplied = (
            lookup[np.nan_to_num(codes, nan=-1).astype(int)]
            for codes in (self.values, self.supplied)
        )
        return values, supplied

    def with_supplied(self) -> "Column":
        """With the supplied validation rows after its own."""
        if not len(self.supplied):
            return self
        return replace(self, values=np.append(self.values, self.supplied), supplied=np.empty(0))


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """Columns of equal length and distinct names. Never changed: an edit makes a new table."""

    name: str
    columns: tuple[Column, ...]
    notes: tuple[str, ...] = ()  # what the reader skipped, merged or converted
    edited: bool = False  # it holds work that no file does
    lineage: object = field(default_factory=object)  # shared with its edited copies
    renamed: dict[str, str] = field(default_factory=dict)  # the user's names, by those as read
    deleted: tuple[int, ...] = ()  # the rows that the user deleted, one after another

    @property
    def rows(self) -> int:
        return len(self.columns[0].values)

    @property
    def supplied_rows(self) -> int:
        return len(self.columns[0].supplied)

    @cached_property
    def names(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    @cached_property
    def image_shape(self) -> ImageShape | None:
        """If each row holds an image."""
        return shape_of([column.pixel for column in self.columns if column.pixel])

    def column(self, key: str | int, option: str | None = None) -> Column:
        """The column with this name, or this number counted from 1."""
        text = str(key)
        if isinstance(key, str) and key in self.names:
            return self.names[key]
        if text.isdecimal() and len(text) < 10 and 1 <= int(text) <= len(self.columns):
            return self.columns[int(text) - 1]
        alike = [c for c in self.columns if c.name.casefold() == text.strip().casefold()]
        if len(alike) == 1:
            return alike[0]
        raise InputError(
            f"There is no column “{key}”. The columns are: {listing(self.names)}.", option
        )

    def __repr__(self) -> str:
        return printable(f"<Table {self.name}: {self.rows:,} rows of {listing(self.names)}>")
