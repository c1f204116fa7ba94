"""Read a long, regular text in a fraction of the time and memory.

polars parses the columns of plain numbers straight into floats. At anything irregular this gives
up, and the text is split cell by cell instead.
"""

from dataclasses import replace
from itertools import compress
from typing import BinaryIO

import numpy as np

from gdviz.common.errors import InputError
from gdviz.data.frames import pl
from gdviz.data.limits import require_shape
from gdviz.data.reading.cells import classify
from gdviz.data.reading.columns import read_columns
from gdviz.data.reading.distinct import distinct
from gdviz.data.reading.options import ReadOptions
from gdviz.data.reading.plan import Plan, plan_reading
from gdviz.data.reading.rows import RawColumn
from gdviz.data.reading.splitting import line_blocks
from gdviz.data.table import Column, Table

_MISSING = ["", "NA", "N/A", "#N/A", "?", "null", "NULL"]
_PLAIN = r"^[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]+)?$"
_IRREGULAR = r'^\s*("|#|%|//)', r"[\r\x00\ufeff]"  # odd quoting, comments and stray marks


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
    parts, is_data = list[pl.DataFrame](), np.ones(length, bool)
    for block in line_blocks(file, plan.span):
        frame = _parse(block, plan)
        if frame is None and not plan.missing:  # looking for NA in every cell is a third slower
            plan = replace(plan, missing=_MISSING)
            frame = _parse(block, plan)
        if frame is None:  # perhaps only for its blank lines
            lines, blank = block.removesuffix(b"\n").split(b"\n"), f" \t{plan.separator}".encode()
            filled = [bool(line.removesuffix(b"\r").strip(blank)) for line in lines]
            is_data[np.flatnonzero(is_data)[done:][: len(lines)]] = filled
            block = b"\n".join([*compress(lines, filled), b""])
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
        parts.append(frame[:, others])
    if done != np.count_nonzero(is_data):  # a cell spans lines
        return None

    raw, notes, titles = list[RawColumn](), list[str](), plan.layout.titles
    numbered = np.flatnonzero(is_data) + plan.lines.start
    for place, column in zip(others, pl.concat(parts).fill_null(""), strict=True):
        texts, which = distinct(column.rechunk())  # labels repeat, so each is looked at once
        if any(texts.str.contains(pattern).any() for pattern in _IRREGULAR):
            return None
        cells = classify(texts.str.strip_chars())
        raw.append(RawColumn(titles[place], cells, which, numbered, plan.separator))
    mark = plan.decimal or "."
    columns = {p: Column("", numbers[row, :done], decimal=mark) for row, p in enumerate(plan.plain)}
    read = read_columns(raw, replace(options, decimal=plan.decimal), notes)
    columns |= zip(others, read, strict=True)
    return plan.layout.table(name, [columns[place] for place in range(width)], notes)


def _split(block: bytes, plan: Plan, plain: list[int]) -> pl.DataFrame | None:
    try:
        return pl.read_csv(
            block,
            has_header=False,
            separator=plan.separator,
            schema={str(p): pl.Float64 if p in plain else pl.String for p in range(plan.count)},
            null_values=plan.missing,
            decimal_comma=plan.decimal == ",",
        )
    except pl.exceptions.PolarsError:
        return None


def _still_plain(block: bytes, plan: Plan) -> list[int]:
    """The plain columns that have no stray word in this block, so that one word costs little."""
    frame, number = _split(block, plan, []), _PLAIN.replace(".", plan.decimal or ".")
    return [p for p in plan.plain if frame is not None and frame[:, p].str.contains(number).all()]


def _parse(block: bytes, plan: Plan) -> pl.DataFrame | None:
    """None if polars may have read the block otherwise than our rules would."""
    if (frame := _split(block, plan, plan.plain)) is None:
        return None
    columns, width = frame.get_columns(), len(plan.layout.names)
    texts = [column for column in columns if column.dtype == pl.String]
    spaced, has_gaps = plan.separator == " ", any(c.has_nulls() for c in columns[:width])
    separators = frame.height * (plan.count - 1)

    def outside_text(mark: str) -> int:
        inside = sum(int(text.str.count_matches(mark, literal=True).sum()) for text in texts)
        return block.count(mark.encode()) - inside

    irregular = (
        # polars pads short rows, and takes two spaces for an empty cell
        (columns[-1].has_nulls() and outside_text(plan.separator) != separators)
        or (spaced and b"\t" in block)
        or (spaced and has_gaps and any(run in block for run in (b"  ", b"\n ", b" \n", b" \r")))
        # a point that may separate thousands
        or (plan.decimal != "." and plan.separator != "," and b"." in block and outside_text("."))
        or (plan.decimal == plan.separator == ",")
        # cells beyond the last column, and empty rows
        or any(column.null_count() < frame.height for column in columns[width:])
        or (
            all(columns[place].has_nulls() for place in plan.plain)
            and frame.select(pl.all_horizontal(pl.nth(plan.plain).is_null()).any()).item()
        )
    )
    return None if irregular else frame
