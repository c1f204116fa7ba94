"""How an edited table differs from one that is on disk, so that only the edits need writing."""

from bisect import insort
from dataclasses import replace
from typing import Annotated

import msgspec
import numpy as np

from gdviz.common.arrays import Floats, Indices
from gdviz.data.limits import require_shape
from gdviz.data.table import Column, Table

MAX_CHANGES = 20_000  # cells and labels; beyond that, a new copy of the table is written


class ColumnPatch(msgspec.Struct, omit_defaults=True):
    added: list[str] = []  # labels
    removed: list[str] = []
    places: list[int] = []  # of the changed cells, counting on into the supplied rows
    values: list[float | None] = []


class Patch(msgspec.Struct):
    rows: Annotated[int, msgspec.Meta(gt=0)]
    deleted: list[int]  # rows of the base
    notes: tuple[str, ...]
    columns: dict[int, ColumnPatch]  # by place, and only those that changed


def difference(base: Table, table: Table) -> Patch | None:
    """None if `table` is no edited copy of `base`, or if it differs in too much."""
    if (
        table.lineage is not base.lineage
        or table.supplied_rows != base.supplied_rows
        or table.deleted[: len(base.deleted)] != base.deleted
    ):
        return None
    patch, changes = Patch(table.rows, _deleted_rows(base, table), table.notes, {}), 0
    for place, (old, new) in enumerate(zip(base.columns, table.columns, strict=True)):
        if old.values is new.values and old.supplied is new.supplied and old.levels is new.levels:
            continue
        change = ColumnPatch()
        if old.levels != new.levels:
            before, after = set(old.levels), set(new.levels)
            change = ColumnPatch(sorted(after - before), sorted(before - after))
        old, values = _reshaped(old, patch, change), new.with_supplied().values
        places = np.flatnonzero(_bits(old.with_supplied().values) != _bits(values))
        changes += len(places) + len(change.added) + len(change.removed)
        if changes > MAX_CHANGES or old.levels != new.levels:
            return None
        change.places, change.values = places.tolist(), values[places].tolist()
        if change != ColumnPatch():
            patch.columns[place] = change
    return patch


def patched(base: Table, patch: Patch) -> Table:
    """Raises IndexError or ValueError if the patch is damaged."""
    require_shape(patch.rows, len(base.columns))
    columns = []
    for place, old in enumerate(base.columns):
        change = patch.columns.get(place, ColumnPatch())
        column = _reshaped(old, patch, change)
        if change.places:
            values = np.append(column.values, column.supplied)
            values[change.places] = np.array(change.values, dtype=float)
            column = replace(column, values=values[: patch.rows], supplied=values[patch.rows :])
        columns.append(column)
    deleted = *base.deleted, *reversed(patch.deleted)
    return replace(base, columns=tuple(columns), notes=patch.notes, deleted=deleted)


def _deleted_rows(base: Table, table: Table) -> list[int]:
    """As `base` numbers them, in order. Each was counted without those that went before it."""
    gone: list[int] = []
    for row in table.deleted[len(base.deleted) :]:
        for earlier in gone:
            if earlier <= row:
                row += 1
        insort(gone, row)
    return [row for row in gone if row < base.rows]  # the others had been added


def _reshaped(column: Column, patch: Patch, change: ColumnPatch) -> Column:
    """With the labels and the rows of the edited table. Added rows are still empty."""
    if change.added or change.removed:
        column = column.with_levels({*column.levels, *change.added} - {*change.removed})
    if not patch.deleted and patch.rows == len(column.values):
        return column
    kept = np.delete(column.values, patch.deleted)[: patch.rows]
    return replace(column, values=np.pad(kept, (0, patch.rows - len(kept)), constant_values=np.nan))


def _bits(values: Floats) -> Indices:
    """So that −0 differs from 0, and NaN equals NaN."""
    return np.where(np.isnan(values), np.nan, values).view(np.int64)
