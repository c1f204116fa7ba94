"""Read a long, regular text in a fraction of the time and memory.

polars parses the columns of plain numbers straight into floats. At anything irregular this gives
up, and the text is split cell by cell instead.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import BinaryIO

import numpy as np
import polars as pl

from gdviz.common import progress
from gdviz.common.errors import InputError
from gdviz.data.limits import require_shape
from gdviz.data.reading.cells import Cells, classify, join
from gdviz.data.reading.columns import finish, read_columns, titles
from gdviz.data.reading.options import ReadOptions
from gdviz.data.reading.plan import Plan, plain_number, plan_reading
from gdviz.data.reading.rows import Rows
from gdviz.data.table import Column, Table

BLOCK_BYTES = 2**24
_MISSING = ["", "NA", "N/A", "#N/A", "?", "null", "NULL"]


def read_regular(name: str, file: BinaryIO, separator: str, options: ReadOptions) -> Table | None:
    try:
        plan = plan_reading(file, separator, options)
    except (InputError, UnicodeError):  # the ends alone may mislead
        return None
    return _read(name, file, plan, options) if plan else None


def _read(name: str, file: BinaryIO, plan: Plan, options: ReadOptions) -> Table | None:
    length, width = len(plan.lines), len(plan.layout.names)
    require_shape(length, width)
    others = [place for place in range(width) if place not in plan.plain]
    numbers, done = np.empty((len(plan.plain), length)), 0
    parts: list[Cells] = []
    for block in _blocks(file, plan.span):
        frame = _parse(block, plan)
        if frame is None and (plain := _still_plain(block, plan)) not in ([], plan.plain):
            del numbers, parts  # start again, with fewer plain columns
            return _read(name, file, replace(plan, plain=plain), options)
        if frame is None or done + frame.height > length:
            return None
        for values, place in zip(numbers[:, done : done + frame.height], plan.plain, strict=True):
            values[:] = frame.to_series(place).to_numpy()
            values[np.isinf(values)] = np.nan
        done += frame.height
        if others:
            texts = frame.select(pl.concat_list(pl.nth(others))).to_series()
            parts.append(
                classify(texts.explode(empty_as_null=True).fill_null("").str.strip_chars())
            )
    if done != length:  # a cell spans lines
        return None

    columns = {place: Column("", values) for place, values in zip(plan.plain, numbers, strict=True)}
    notes = list(plan.layout.notes)
    if others:
        body = np.arange(length)
        rows = Rows(
            join(parts), np.full(length, len(others)), body + plan.lines.start, plan.separator
        )
        names = [titles(plan.layout)[place] for place in others]
        read, _ = read_columns(rows, body, names, replace(options, decimal=plan.decimal), notes)
        columns |= zip(others, read, strict=True)
    return finish(name, plan.layout, [columns[place] for place in range(width)], notes)


def _blocks(file: BinaryIO, span: range) -> Iterator[bytes]:
    """The span in runs of whole lines."""
    start = span.start
    while start < span.stop:
        progress.report(0.9 * start / span.stop)
        file.seek(min(start + BLOCK_BYTES, span.stop - 1))
        end = file.tell() + len(file.readline())
        file.seek(start)
        yield file.read(end - start)
        start = max(end, start + 1)


def _split(block: bytes, plan: Plan, plain: list[int]) -> pl.DataFrame | None:
    try:
        return pl.read_csv(
            block,
            has_header=False,
            separator=plan.separator,
            schema={str(p): pl.Float64 if p in plain else pl.String for p in range(plan.count)},
            null_values=_MISSING,
            decimal_comma=plan.decimal == ",",
        )
    except pl.exceptions.PolarsError:
        return None


def _still_plain(block: bytes, plan: Plan) -> list[int]:
    """The plain columns that have no stray word in this block, so that one word costs little."""
    if (frame := _split(block, plan, [])) is None:
        return []
    return [p for p in plan.plain if frame[:, p].str.contains(plain_number(plan.decimal)).all()]


def _parse(block: bytes, plan: Plan) -> pl.DataFrame | None:
    """None if polars may have read the block otherwise than our rules would."""
    if (frame := _split(block, plan, plan.plain)) is None:
        return None
    columns, width = frame.get_columns(), len(plan.layout.names)
    texts = [column for column in columns if column.dtype == pl.String]

    def outside_text(mark: str) -> int:
        inside = sum(int(text.str.count_matches(mark, literal=True).sum()) for text in texts)
        return block.count(mark.encode()) - inside

    irregular = (
        # polars pads short rows, and takes two spaces for an empty cell
        (
            columns[-1].has_nulls()
            and outside_text(plan.separator) != frame.height * (plan.count - 1)
        )
        or (plan.separator == " " and _has_uneven_spaces(block, columns[:width]))
        # a point that may separate thousands
        or (plan.decimal != "." and plan.separator != "," and b"." in block and outside_text("."))
        or (plan.decimal == plan.separator == ",")
        # cells beyond the last column, odd quoting, comments and empty rows
        or any(column.null_count() < frame.height for column in columns[width:])
        or any(text.str.contains(r'^\s*("|#|%|//)|[\r\x00\ufeff]').any() for text in texts)
        or (
            all(columns[place].has_nulls() for place in plan.plain)
            and frame.select(pl.all_horizontal(pl.nth(plan.plain).is_null()).any()).item()
        )
    )
    return None if irregular else frame


def _has_uneven_spaces(block: bytes, columns: list[pl.Series]) -> bool:
    has_gaps = any(column.has_nulls() for column in columns)
    return b"\t" in block or (
        has_gaps and any(run in block for run in (b"  ", b"\n ", b" \n", b" \r"))
    )
