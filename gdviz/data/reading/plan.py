"""Apply the usual rules to the two ends of a long text, to learn how to read the rest."""

from dataclasses import dataclass
from io import SEEK_END
from typing import BinaryIO

import numpy as np

from gdviz.common import progress
from gdviz.data.reading.columns import read_columns, settle_decimal
from gdviz.data.reading.decoding import WINDOW_BYTES, plain_lines
from gdviz.data.reading.layout import Layout, find_layout
from gdviz.data.reading.options import ReadOptions
from gdviz.data.reading.splitting import join_rows, split_block

END_LINES = 300  # looked at closely, at each end
END_BYTES = 2**21  # longer lines than fit in this are as quickly split cell by cell


@dataclass(frozen=True)
class Plan:
    """What the two ends of the text promise about the rest."""

    layout: Layout
    separator: str
    decimal: str | None
    count: int  # cells in a line
    plain: list[int]  # the columns of numbers that polars may parse by itself
    lines: range  # of the data
    span: range  # its bytes
    missing: list[str] | None = None  # the words for a gap that polars is to look for


def plan_reading(file: BinaryIO, separator: str, options: ReadOptions) -> Plan | None:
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
    layout = find_layout(ends, options.header)
    raw = ends.columns(layout.body, layout.titles)
    with progress.listening(lambda _: None):
        columns, decimal = read_columns(raw, options, []), options.decimal or settle_decimal(raw)
    first, last = ends.lines[layout.body[[0, -1]]].tolist()
    plain = [place for place, column in enumerate(columns) if column.kind == "number"]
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
