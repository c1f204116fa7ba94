"""Read a long, regular text in a fraction of the time and memory.

The usual rules are applied to its first and last lines. polars then parses the columns that hold
plain numbers there straight into floats. At anything irregular this gives up, and the text is
split cell by cell instead, to the same result.
"""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import polars as pl

from gdviz.common import progress
from gdviz.common.arrays import blocks
from gdviz.common.errors import InputError
from gdviz.data.reading.cells import MISSING, NUMBER, classify, join
from gdviz.data.reading.columns import finish, read_columns, titles
from gdviz.data.reading.layout import Layout, find_layout
from gdviz.data.reading.limits import require_shape
from gdviz.data.reading.options import ReadOptions
from gdviz.data.reading.rows import Rows
from gdviz.data.reading.splitting import join_rows, line_blocks, split_block
from gdviz.data.table import Column, Table

END_LINES = 500  # looked at closely, at each end
MOST_COLUMNS = 1000  # beyond this, splitting cell by cell is as quick
_MISSING = ["", "NA", "N/A", "#N/A", "?", "null", "NULL"]


def read_regular(name: str, data: bytes, separator: str, options: ReadOptions) -> Table | None:
    lines = _count_lines(data)
    if lines < 4 * END_LINES or not separator.isascii():
        return None
    head, tail = [0], [len(data)]  # where lines start
    for _ in range(END_LINES):
        head.append(data.index(b"\n", head[-1]) + 1)
        tail.append(data.rindex(b"\n", 0, tail[-1] - 1) + 1)
    if data.count(separator.encode(), head[-2], head[-1]) > MOST_COLUMNS:
        return None
    try:
        top = split_block(data[: head[-1]], separator, 1)
        bottom = split_block(data[tail[-1] :], separator, lines - END_LINES + 1)
        ends = join_rows([top, bottom])
        layout = find_layout(ends, options.header)
        _, decimal = read_columns(ends, layout.body, titles(layout), options, [])
    except InputError:
        return None
    first, last = (int(line) for line in ends.lines[layout.body[[0, -1]]])
    if (
        first > END_LINES
        or last <= lines - END_LINES
        or (decimal is None and separator != "," and b"." in data)
    ):
        return None
    require_shape(last - first + 1, len(layout.names))
    plain = _plain_columns(ends, layout, decimal)
    others = [place for place in range(len(layout.names)) if place not in plain]
    count = int(ends.counts[layout.body[-1]])
    schema = {str(place): pl.Float64 if place in plain else pl.String for place in range(count)}

    numbers, parts, done = np.empty((len(plain), last - first + 1)), [], 0
    for block in line_blocks(data, head[first - 1], tail[lines - last]):
        progress.report(0.9 * block.start / len(data))
        frame = _parse(data[block], separator, decimal, schema, len(layout.names))
        if frame is None or done + frame.height > numbers.shape[1]:
            return None
        for values, place in zip(numbers, plain, strict=True):
            values[done : done + frame.height] = frame.to_series(place).to_numpy()
        done += frame.height
        if others:
            parts.append(
                classify(
                    frame.select(pl.concat_list(pl.nth(others)))
                    .to_series()
                    .explode(empty_as_null=True)
                )
            )
    if done != numbers.shape[1]:  # a cell spans lines
        return None

    numbers[np.isinf(numbers)] = np.nan
    columns = {place: Column("", values) for place, values in zip(plain, numbers, strict=True)}
    notes = list(layout.notes)
    if others:
        body = np.arange(done)
        rows = Rows(join(parts), np.full(done, len(others)), body + first, separator)
        names = [titles(layout)[place] for place in others]
        read, _ = read_columns(rows, body, names, replace(options, decimal=decimal), notes)
        columns |= zip(others, read, strict=True)
    return finish(name, layout, [columns[place] for place in sorted(columns)], notes)


def _count_lines(data: bytes) -> int:
    codes = np.frombuffer(data, np.uint8)  # several times quicker than bytes.count
    return sum(int(np.count_nonzero(codes[block] == 10)) for block in blocks(len(codes), 2**18))


def _plain_columns(ends: Rows, layout: Layout, decimal: str | None) -> list[int]:
    pattern = rf"^[-+]?[0-9]*[{decimal or '.'}]?[0-9]*([eE][-+]?[0-9]+)?$"
    at = ends.starts[layout.body, None] + np.arange(len(layout.names))
    kinds = ends.cells.kinds[at]
    plain = ends.cells.texts.str.contains(pattern).to_numpy()[at] & (kinds >= NUMBER)
    chosen = (plain | (kinds <= MISSING)).all(axis=0) & plain.any(axis=0)
    return [int(place) for place in np.flatnonzero(chosen)]


def _parse(
    block: bytes,
    separator: str,
    decimal: str | None,
    schema: Mapping[str, type[pl.DataType]],
    width: int,
) -> pl.DataFrame | None:
    """The block with its text stripped, or None if polars may have read it otherwise than we do."""
    try:
        frame = pl.read_csv(
            block,
            has_header=False,
            separator=separator,
            schema=schema,
            null_values=_MISSING,
            decimal_comma=decimal == ",",
        )
    except pl.exceptions.PolarsError:
        return None
    texts = [column for column in frame if column.dtype == pl.String]

    def outside_text(mark: str) -> int:
        inside = sum(int(text.str.count_matches(mark, literal=True).sum()) for text in texts)
        return block.count(mark.encode()) - inside

    floats = frame.select(pl.col(pl.Float64))
    irregular = (
        not floats.width
        # polars pads short rows, and takes two spaces for an empty cell
        or (
            frame[:, -1].has_nulls() and outside_text(separator) != frame.height * (frame.width - 1)
        )
        or (
            separator == " "
            and (
                b"  " in block
                or b"\t" in block
                or b"\n " in block
                or frame[:, width - 1].has_nulls()
            )
        )
        or (decimal == "," and outside_text("."))
        # empty rows, comments, totals, odd quoting and cells beyond the last column
        or floats.select(pl.all_horizontal(pl.all().is_null()).any()).item()
        or any(text.str.contains(r'^\s*("|#|%|//)').any() for text in texts)
        or any(column.null_count() < frame.height for column in frame[:, width:])
    )
    return (
        None if irregular else frame.with_columns(pl.col(pl.String).fill_null("").str.strip_chars())
    )
