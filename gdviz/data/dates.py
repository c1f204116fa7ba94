"""Dates as a feature: the days since the earliest of them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from gdviz.common.arrays import Floats
from gdviz.common.errors import InputError
from gdviz.common.forking import fork_safe
from gdviz.data.problem import Problem
from gdviz.data.table import Column, Table


@dataclass(frozen=True, eq=False)
class Days(Column):
    """A column of dates as numbers."""

    zero: float = 0.0  # in days since 1970
    since: str = ""  # the same, in words
    day_first: bool = True  # in 05/01/2024
    doubtful: bool = False  # the other order fits as well

    def count(self, texts: Sequence[str]) -> Floats:
        """Other dates, read in the same way. An empty text is missing."""
        days = _days(texts, self.day_first)
        for at in np.flatnonzero(np.isnan(days)).tolist():
            if texts[at]:
                raise InputError(f"“{self.name}” holds dates, and “{texts[at]}” is not one.")
        return days - self.zero

    @property
    def note(self) -> str:
        note = f"“{self.name}” counts days from {self.since}."
        if self.doubtful:
            first, second = ("day", "month") if self.day_first else ("month", "day")
            note += (
                f" The {first} is taken to come before the {second}. If it does not, write the "
                "dates like 2024-01-31."
            )
        return note


_counted: WeakKeyDictionary[Column, Days] = WeakKeyDictionary()


def as_input(column: Column, categorical: Collection[str]) -> Column:
    """Dates become days, unless they are to be a category."""
    if column.kind != "date" or column.name in categorical:
        return column
    if column not in _counted:
        _counted[column] = _count(column)
    return _counted[column]


def date_notes(table: Table, problem: Problem) -> list[str]:
    """Of the dates that a run has counted. Counting is too slow for a window to wait for."""
    columns = (table.names[name] for name in problem.features if name not in problem.categorical)
    return [_counted[column].note for column in columns if column in _counted]


def axis_title(column: Column) -> str:
    return f"{column.name} (days from {column.since})" if isinstance(column, Days) else column.name


def _count(column: Column) -> Days:
    readings = dict.fromkeys((True, False), _days(column.levels, day_first=True))
    if not all(level[:4].isdigit() for level in column.levels):  # a year first settles the order
        readings[False] = _days(column.levels, day_first=False)
    day_first = min(readings, key=lambda order: _misfit(readings[order]))
    days, other = readings[day_first], readings[not day_first]
    values, supplied = column.looked_up(days)
    if np.isnan(values).all():
        raise InputError(
            f"The dates in “{column.name}” cannot be counted. Write them like 2024-01-31.",
            "features",
        )
    zero = float(np.floor(np.nanmin(values)))
    day = np.datetime64(int(zero), "D").item()
    only_times = zero == 0 and np.nanmax(values) < 1
    return Days(
        column.name,
        values - zero,
        supplied=supplied - zero,
        zero=zero,
        since="midnight" if only_times else f"{day.day} {day:%B %Y}",
        day_first=day_first,
        doubtful=_misfit(days)[0] == _misfit(other)[0] and not np.array_equal(days, other, True),
    )


def _misfit(days: Floats) -> tuple[int, float]:
    """The cells that are no dates; then the longest gap, since the wrong order leaves long ones."""
    known = np.sort(days[~np.isnan(days)])
    return len(days) - len(known), float(np.diff(known).max(initial=0))


@fork_safe
def _days(texts: Sequence[str], day_first: bool) -> Floats:
    from gdviz.data.reading.calendar import days_since_1970  # imports polars

    return days_since_1970(texts, day_first)
