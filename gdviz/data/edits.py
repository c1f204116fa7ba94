"""Edited copies of a table. The user's file is never touched."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np

from gdviz.common.arrays import Flags
from gdviz.common.errors import InputError
from gdviz.common.numbers import parse_number
from gdviz.data.table import Column, Table


def keep_rows(table: Table, kept: Flags) -> Table:
    if not kept.any():
        raise InputError("The last row cannot be deleted.")
    return _edited(table, (replace(c, values=c.values[kept]) for c in table.columns))


def delete_row(table: Table, row: int) -> Table:
    return keep_rows(table, np.arange(table.rows) != row)


def add_row(table: Table, like: int, values: Mapping[str, float]) -> Table:
    """Append a copy of row `like`, with some `values` changed."""
    return _edited(
        table,
        (
            replace(c, values=np.append(c.values, values.get(c.name, c.values[like])))
            for c in table.columns
        ),
    )


def set_values(table: Table, row: int, values: Mapping[str, float]) -> Table:
    return _edited(
        table, (_with(c, row, values[c.name]) if c.name in values else c for c in table.columns)
    )


def type_cell(table: Table, row: int, column: Column, text: str) -> Table:
    """Nothing typed is a missing value, and a new label becomes a level."""
    if not (text := text.strip()):
        typed = _with(column, row, np.nan)
    elif column.kind == "number":
        typed = _with(column, row, parse_number(text))
    else:
        typed = _with_label(column, row, text)
    return _edited(table, (typed if c is column else c for c in table.columns))


def _with(column: Column, row: int, value: float) -> Column:
    values = column.values.copy()
    values[row] = value
    return replace(column, values=values)


def _with_label(column: Column, row: int, label: str) -> Column:
    levels = sorted({*column.levels, label}, key=lambda level: (level.casefold(), level))
    places = {level: place for place, level in enumerate(levels)}
    codes = np.array([*map(places.get, column.levels), np.nan])
    values = codes[np.nan_to_num(column.values, nan=-1).astype(int)]
    values[row] = places[label]
    return replace(column, values=values, levels=tuple(levels))


def _edited(table: Table, columns: Iterable[Column]) -> Table:
    return replace(table, columns=tuple(columns), edited=True)
