"""Read a long, regular text in a fraction of the time and memory.

The usual rules are applied to its first and last lines. polars then parses the columns that hold
plain numbers there straight into floats. At anything irregular this gives up, and the text is
split cell by cell instead.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from io import SEEK_END
from typing import BinaryIO

import numpy as np
import polars as pl

from gdviz.common import progress
from gdviz.common.errors import InputError
from gdviz.data.reading.cells import MISSING, NUMBER, classify, join
from gdviz.data.reading.columns import finish, read_columns, titles
from gdviz.data.reading.decoding import WINDOW_BYTES, plain_lines
from gdviz.data.reading.layout import Layout, find_layout
from gdviz.data.reading.limits import require_shape
from gdviz.data.reading.options import ReadOptions
from gdviz.data.reading.rows import Rows
from gdviz.data.reading.splitting import join_rows, split_block
from gdviz.data.table import Column, Table

END_LINES = 300  # looked at closely, at each end
END_BYTES = 2**21  # longer lines than fit in this are as quickly split cell by cell
BLOCK_BYTES = 2**23
_MISSING = ["", "NA", "N/A", "#N/A", "?", "null", "NULL"]


@dataclass(frozen=True)
class Plan:
    """What the two ends of the text promise about the rest."""

    layout: Layout
    separator: str
    decimal: str | None
    count: int  # cells in a line
    plain: list[int]  # the columns of plain numbers
    lines: range  # of the data
    span: range  # its bytes


def read_regular(name: str, file: BinaryIO, separator: str, options: ReadOptions) -> Table | None:
    try:
        plan = _plan(file, separator, options)
    except (InputError, UnicodeError):  # the ends alone may mislead
        return None
    if plan is None:
        return None
    length, width = len(plan.lines), len(plan.layout.names)
    require_shape(length, width)
    others = [place for place in range(width) if place not in plan.plain]
    numbers, parts, done = np.empty((len(plan.plain), length)), [], 0
    for block in _blocks(file, plan.span):
        frame = _parse(block, plan)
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
        rows = Rows(join(parts), np.full(length, len(others)), body + plan.lines.start, separator)
        names = [titles(plan.layout)[place] for place in others]
        read, _ = read_columns(rows, body, names, replace(options, decimal=plan.decimal), notes)
        columns |= zip(others, read, strict=True)
    return finish(name, plan.layout, [columns[place] for place in range(width)], notes)


def _plan(file: BinaryIO, separator: str, options: ReadOptions) -> Plan | None:
    size = file.seek(0, SEEK_END)
    file.seek(0)
    head = file.read(END_BYTES).splitlines(keepends=True)[:-1][:END_LINES]
    file.seek(max(size - END_BYTES, 0))
    tail = file.read().splitlines(keepends=True)[1:][-END_LINES:]
    if min(len(head), len(tail)) < END_LINES or not separator.isascii():
        return None
    total = _count_newlines(file) + (not tail[-1].endswith(b"\n"))
    if total < 4 * END_LINES or not all(line.endswith(b"\n") for line in head + tail[:-1]):
        return None
    top = split_block(plain_lines(b"".join(head)), separator, 1)
    bottom = split_block(plain_lines(b"".join(tail)), separator, total - END_LINES + 1)
    ends = join_rows([top, bottom])
    with progress.listening(lambda _: None):
        layout = find_layout(ends, options.header)
        _, decimal = read_columns(ends, layout.body, titles(layout), options, [])
    first, last = ends.lines[layout.body[[0, -1]]].tolist()
    plain = _plain_columns(ends, layout, decimal)
    if not plain or first > END_LINES or last <= total - END_LINES:
        return None
    span = range(sum(map(len, head[: first - 1])), size - sum(map(len, tail[::-1][: total - last])))
    count = int(ends.counts[layout.body[-1]])
    return Plan(layout, separator, decimal, count, plain, range(first, last + 1), span)


def _count_newlines(file: BinaryIO) -> int:
    """NumPy is several times quicker at this than bytes.count."""
    file.seek(0)
    blocks = (np.frombuffer(data, np.uint8) for data in iter(lambda: file.read(WINDOW_BYTES), b""))
    return sum(int(np.count_nonzero(block == ord("\n"))) for block in blocks)


def _plain_columns(ends: Rows, layout: Layout, decimal: str | None) -> list[int]:
    pattern = rf"^[-+]?[0-9]*[{decimal or '.'}]?[0-9]*([eE][-+]?[0-9]+)?$"
    at = ends.starts[layout.body, None] + np.arange(len(layout.names))
    kinds = ends.cells.kinds[at]
    plain = ends.cells.texts.str.contains(pattern).to_numpy()[at] & (kinds >= NUMBER)
    chosen = (plain | (kinds <= MISSING)).all(axis=0) & plain.any(axis=0)
    return [int(place) for place in np.flatnonzero(chosen)]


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


def _parse(block: bytes, plan: Plan) -> pl.DataFrame | None:
    """None if polars may have read the block otherwise than our rules would."""
    try:
        frame = pl.read_csv(
            block,
            has_header=False,
            separator=plan.separator,
            schema={
                str(p): pl.Float64 if p in plan.plain else pl.String for p in range(plan.count)
            },
            null_values=_MISSING,
            decimal_comma=plan.decimal == ",",
        )
    except pl.exceptions.PolarsError:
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
