"""Edited copies of a table. The user's file is never touched."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from gdviz.common.errors import InputError
from gdviz.common.forking import fork_safe
from gdviz.common.numbers import count, parse_number
from gdviz.data.missing_codes import with_missing
from gdviz.data.table import Column, Table


def sample_rows(table: Table, rows: int) -> Table:
    """At most so many rows, and so many supplied ones: the same every time."""
    if table.rows <= rows:
        return table
    own, supplied = (
        np.sort(np.random.default_rng(0).choice(total, min(rows, total), replace=False))
        for total in (table.rows, table.supplied_rows)
    )
    return _edited(
        table,
        (replace(c, values=c.values[own], supplied=c.supplied[supplied]) for c in table.columns),
    )


def delete_row(table: Table, row: int) -> Table:
    kept = np.arange(table.rows) != row
    if not kept.any():
        raise InputError("The last row cannot be deleted.")
    columns = (replace(c, values=c.values[kept]) for c in table.columns)
    return replace(_edited(table, columns), deleted=(*table.deleted, row))


def declare_missing(table: Table, code: str) -> Table:
    return replace(with_missing(table, [code]), edited=True)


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


def type_cells(table: Table, row: int, first: int, lines: Sequence[Sequence[str]]) -> Table:
    """Type a block of cells from `row` and the column `first` on.

    Nothing typed, or NA, is a missing value, and a new label becomes a level.
    """
    width = len(lines[0])
    if any(len(line) != width for line in lines):
        raise InputError("The rows differ in length.")
    if row + len(lines) > table.rows or first + width > len(table.columns):
        raise InputError(f"{count(len(lines), 'row')} of {count(width, 'cell')} do not fit there.")
    columns = list(table.columns)
    for place, cells in enumerate(zip(*lines, strict=True), first):
        column = columns[place]
        texts = _emptied([cell.strip() for cell in cells], column)
        if column.kind == "number":
            values = [parse_number(text) if text else np.nan for text in texts]
        else:
            if new := set(texts).difference(column.levels, [""]):
                column = column.with_levels([*column.levels, *new])
            codes = {level: code for code, level in enumerate(column.levels)}
            values = [codes.get(text, np.nan) for text in texts]
        columns[place] = _with(column, slice(row, row + len(texts)), values)
    return _edited(table, columns)


def _with(column: Column, rows: int | slice, typed: ArrayLike) -> Column:
    values = column.values.copy()
    values[rows] = typed
    return replace(column, values=values)


@fork_safe
def _emptied(texts: list[str], column: Column) -> list[str]:
    """With nothing in place of NA, ? and whatever else a file's cell means by missing."""
    from gdviz.data.reading import cells  # imports polars

    last = cells.MISSING if column.kind == "text" else cells.DASH
    missing = cells.classify_objects(texts).kinds <= last
    return [
        "" if gap and text not in column.levels else text
        for text, gap in zip(texts, missing, strict=True)
    ]


def _edited(table: Table, columns: Iterable[Column]) -> Table:
    return replace(table, columns=tuple(columns), edited=True)
