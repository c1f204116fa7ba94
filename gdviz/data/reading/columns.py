"""Decide what each column holds. Text, workbooks and the text in data frames all end here."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gdviz.common import progress
from gdviz.common.arrays import Indices
from gdviz.common.errors import InputError, listing
from gdviz.data.reading import cells
from gdviz.data.reading.cells import COMMA, DASH, DATE, MISSING, NUMBER, POINT, WORD
from gdviz.data.reading.labels import code_labels
from gdviz.data.reading.options import ReadOptions
from gdviz.data.reading.rows import RawColumn
from gdviz.data.table import Column

STRAY_SHARE = 0.05


def column_of_objects(
    name: str, objects: NDArray[Any], options: ReadOptions, notes: list[str], *, labels: bool
) -> Column:
    """One column of a typed source. With `labels`, even cells that look like numbers are labels."""
    found, which = cells.classify_column(objects)
    if labels:
        found.kinds[found.kinds > MISSING] = WORD
    raw = RawColumn(name, found, which, np.arange(1, len(which) + 1))
    return read_columns([raw], options, notes)[0]


def read_columns(raw: Sequence[RawColumn], options: ReadOptions, notes: list[str]) -> list[Column]:
    """Adds to `notes`."""
    decimal, columns = options.decimal or settle_decimal(raw) or ".", list[Column]()
    for column in raw:
        progress.report(0.9 + 0.1 * len(columns) / len(raw))
        columns.append(_column(column, decimal, options.keep_case, notes))
    return columns


def settle_decimal(raw: Sequence[RawColumn]) -> str | None:
    """The mark that the number columns prove, or None if none does and none needs to."""
    numeric = [column for column in raw if _holds_numbers(column.kinds)]
    kinds = np.array([column.kinds for column in numeric], np.uint8).T
    marks = {kind for kind in range(POINT, cells.KINDS) if (kinds == kind).any()}

    def first(kind: int) -> str:
        row, place = divmod(int((kinds == kind).argmax()), len(numeric))
        return numeric[place].cite(row)

    if {POINT, COMMA} <= marks:
        raise InputError(
            f"The decimal mark is a point in {first(POINT)}, but a comma in {first(COMMA)}. "
            "Mend the odd one.",
            "decimal",
            hint="Or choose with --decimal point or --decimal comma.",
        )
    if {POINT, COMMA} & marks:
        return "." if POINT in marks else ","
    if marks and (marks != {cells.POINT_OR_THOUSANDS} or numeric[0].separator == ";"):
        raise InputError(
            f"The mark in {first(max(marks))} may be a decimal mark or separate thousands.",
            "decimal",
            hint="Say which mark is the decimal one with --decimal point or --decimal comma.",
        )
    return None


def _holds_numbers(kinds: Indices) -> bool:
    numbers = np.count_nonzero(kinds >= NUMBER)
    strays = np.count_nonzero(kinds >= WORD) - numbers
    if not numbers:
        return not (kinds >= DASH).any()
    return bool(strays < numbers and strays <= max(1, STRAY_SHARE * len(kinds)))


def _column(raw: RawColumn, decimal: str, keep_case: bool, notes: list[str]) -> Column:
    name, found, kinds = raw.name, raw.cells, raw.kinds.copy()
    kinds[kinds == (COMMA if decimal == "." else POINT)] = WORD
    strays = np.flatnonzero((kinds == WORD) | (kinds == DATE))
    some_strays = listing(strays, 3, raw.cite)

    if _holds_numbers(kinds):
        values = cells.numbers(found.values[raw.which], kinds, decimal)
        values[strays] = np.nan
        if len(strays):
            notes.append(f"In “{name}”, cells with no number count as missing: {some_strays}.")
        if raw.text((kinds >= NUMBER).argmax()).endswith("%"):
            notes.append(f"“{name}” is in percent: 12% is read as 12.")
        return Column(name, values, decimal=decimal)

    if np.count_nonzero(kinds >= NUMBER) > len(strays):
        notes.append(f"“{name}” is read as text, since it has {some_strays}.")
    dated = 2 * np.count_nonzero(kinds == DATE) > np.count_nonzero(kinds >= WORD)
    filled, codes = found.kinds > (DASH if dated else MISSING), np.full(len(found.kinds), np.nan)
    texts, counts = found.texts.filter(filled), np.bincount(raw.which)[filled]
    codes[filled], levels = code_labels(name, texts, counts, keep_case, notes)
    return Column(name, codes[raw.which], "date" if dated else "text", levels)
