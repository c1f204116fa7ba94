"""Add a second table to the first: its targets beside the rows, or its rows for validation."""

from dataclasses import replace

import numpy as np

from gdviz.common.errors import InputError, listing
from gdviz.common.numbers import count
from gdviz.data.names import is_unnamed
from gdviz.data.table import Column, Table


def with_labels(table: Table, labels: Table, option: str = "labels") -> Table:
    """The one column that `labels` adds becomes the target. Columns in both must agree."""
    if labels.rows != table.rows:
        raise InputError(
            f"{table.name} has {count(table.rows, 'row')}, but {labels.name} has {labels.rows:,}. "
            "Each row needs one target.",
            option,
        )
    named = is_named(labels)
    shared = [c for c in labels.columns if named and is_named(table) and c.name in table.names]
    if len(shared) == len(labels.columns):
        raise InputError(f"{table.name} already has {listing(labels.names)}.", option)
    for column in shared:
        _require_same(table, labels, column.name, option)
    added = [c for c in labels.columns if c not in shared and not c.identifier]
    if len(labels.columns) > 1 and len(added) != 1:
        raise InputError(
            f"{labels.name} must add one column, the target. It has: {listing(labels.names)}.",
            option,
        )
    target = (added or labels.columns)[0]
    name = target.name if named else "y"
    while name in table.names:
        name += "_label"
    target = replace(target, name=name, identifier=False, pixel=None, is_target=True)
    notes = (*table.notes, f"Read the target “{name}” from {labels.name}.", *_notes_of(labels))
    return replace(table, columns=(*table.columns, target), notes=notes)


def _require_same(table: Table, labels: Table, name: str, option: str) -> None:
    ours, theirs = table.names[name], labels.names[name]
    both = _supplied_with(ours, theirs, labels.name, option)
    differs = (both.values != both.supplied) & ~(np.isnan(both.values) & np.isnan(both.supplied))
    if differs.any():
        row = int(differs.argmax())
        raise InputError(
            f"In row {row + 1:,}, “{name}” is {ours.label(ours.values[row])} in {table.name} but "
            f"{theirs.label(theirs.values[row])} in {labels.name}. Sort both in the same order.",
            option,
        )


def with_validation(table: Table, other: Table, *, by_name: bool = False) -> Table:
    """The rows of `other` become the supplied validation rows, in place of any before."""
    by_name = by_name or _goes_by_name(table, other)
    empty = Column("", np.full(other.rows, np.nan))
    theirs = [other.names.get(name, empty) for name in table.names] if by_name else other.columns
    columns = tuple(
        _supplied_with(ours, its, other.name, "validation")
        for ours, its in zip(table.columns, theirs, strict=True)
    )
    note = f"Read {count(other.rows, 'validation row')} from {other.name}"
    if not by_name and list(table.names) != list(other.names):
        note += ", with its columns matched by position"
    if table.supplied_rows:
        note += f", in place of those in {table.name}"
    return replace(table, columns=columns, notes=(*table.notes, f"{note}.", *_notes_of(other)))


def _goes_by_name(table: Table, other: Table) -> bool:
    if is_named(table) and is_named(other) and table.names.keys() & other.names.keys():
        return True
    if len(table.columns) != len(other.columns):
        raise InputError(
            f"{other.name} has {count(len(other.columns), 'column')}, but it needs the "
            f"{len(table.columns):,} of {table.name}: {listing(table.names, 6)}.",
            "validation",
        )
    return False


def is_named(table: Table) -> bool:
    """Whether its names are its own, and not the col1, col2 … of a file with no header."""
    return not all(is_unnamed(c.name) or c.is_target for c in table.columns)


def _supplied_with(ours: Column, theirs: Column, source: str, option: str) -> Column:
    if ours.kind == "number":
        if theirs.kind != "number" and len(theirs.distinct):
            raise InputError(
                f"“{ours.name}” holds numbers, but in {source} it holds "
                f"{listing(theirs.levels, 3)}.",
                option,
            )
        return replace(ours, supplied=theirs.values)
    # A label takes the spelling that the first table has for it.
    spelling = {level.casefold(): level for level in ours.levels} | {x: x for x in ours.levels}
    labels = [*map(theirs.label, theirs.distinct)]
    labels = [spelling.get(label, spelling.get(label.casefold(), label)) for label in labels]
    ours = ours.with_levels({*ours.levels, *labels})
    places = {level: place for place, level in enumerate(ours.levels)}
    codes = np.array([*map(places.get, labels), np.nan])  # NaN sorts last
    return replace(ours, supplied=codes[theirs.distinct.searchsorted(theirs.values)])


def _notes_of(table: Table) -> list[str]:
    return [f"In {table.name}: {note}" for note in table.notes]
