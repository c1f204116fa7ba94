"""Where the table lies among the rows, and what its columns are called."""

import re
from dataclasses import dataclass, replace
from itertools import zip_longest

import numpy as np

from gdviz.common.arrays import Flags, Indices
from gdviz.common.errors import InputError, listing
from gdviz.common.numbers import count
from gdviz.data.identifiers import mark_identifiers
from gdviz.data.limits import require_shape
from gdviz.data.reading.assembly import assemble
from gdviz.data.reading.cells import MISSING, POINT, WORD
from gdviz.data.reading.clues import Inside, Row
from gdviz.data.reading.columns import read_columns
from gdviz.data.reading.heading import doubtful_row, find_top, is_fact, without_footer
from gdviz.data.reading.hints import SKIP
from gdviz.data.reading.labels import APOSTROPHE
from gdviz.data.reading.options import ReadOptions
from gdviz.data.reading.rows import Rows, quoted
from gdviz.data.table import Column, Table


@dataclass(frozen=True)
class Layout:
    names: list[str]  # one for each column, blank where the file gives none
    headed: bool
    body: Indices  # the rows of data
    notes: list[str]

    @property
    def titles(self) -> list[str]:
        """What notes call the columns."""
        return [name or f"col{place}" for place, name in enumerate(self.names, 1)]

    def read(self, name: str, rows: Rows, options: ReadOptions) -> Table:
        notes: list[str] = []
        columns = read_columns(rows.columns(self.body, self.titles), options, notes)
        return self.table(name, columns, notes)

    def table(self, name: str, columns: list[Column], notes: list[str]) -> Table:
        """Give the columns their names, and drop the empty ones around the table."""
        names = (re.sub(APOSTROPHE, r"\1", title) for title in self.names)
        named = [replace(column, name=new) for column, new in zip(columns, names, strict=True)]
        used = [place for place, c in enumerate(named) if c.name or c.missing < len(c.values)]
        if self.headed:
            return assemble(name, mark_identifiers([named[at] for at in used]), self.notes + notes)
        return assemble(name, named[used[0] : used[-1] + 1] if used else [], self.notes + notes)


def find_layout(rows: Rows, header: bool | None) -> Layout:
    comments = _comments(rows)
    candidates = np.flatnonzero((rows.reach > 0) & ~comments)
    if not len(candidates):
        raise InputError("There are no rows of data: everything is empty or a comment.")
    inside = Inside(rows, candidates, _usual_count(rows, candidates))
    name_rows, body = find_top(inside, header)
    body = without_footer(inside, body)
    header_row, names = max(name_rows, default=None), _names(rows, name_rows)
    if header_row is None and len(body) and header is not False:
        if header is None:
            _refuse_doubtful(rows, Row(inside, int(body[0])))
        header_row, names = _commented_header(rows, comments, body[0])
        if header_row is None and header:
            header_row, names, body = int(body[0]), rows.texts(body[0]), body[1:]
    if header_row is not None:
        body = _without_repeats(rows, body, rows.texts(header_row))
    if not len(body):
        raise InputError("There are no rows of data below the header.", "header")
    names = names and _with_row_names(rows, body, names)
    width = _width(rows, body, names, inside.width)
    require_shape(len(body), width)

    read = body if header_row is None else np.append(body, header_row)
    skipped = np.setdiff1d(np.flatnonzero(rows.reach), read, assume_unique=True)
    notes = [_skipped_note(rows, skipped)] if len(skipped) else []
    first = Row(inside, int(read.min()))
    if row := doubtful_row(inside, body, header_row is not None):
        notes.append(_doubt(row, "data", "a title or the header"))
    elif header is None and is_fact(first, header=header_row is not None):
        role = "data" if header_row is None else "the header"
        notes.append(_doubt(first, role, "a remark about the file"))
    return Layout((names + [""] * width)[:width], header_row is not None, body, notes)


def _names(rows: Rows, name_rows: list[int]) -> list[str]:
    """A blank header cell takes the name above it, as where cells were merged."""
    names = rows.texts(name_rows[-1]) if name_rows else []
    joined = len(name_rows) > 1 and rows.reach[name_rows[-2] : name_rows[-1]].all()
    above = rows.texts(name_rows[-2]) if joined else []
    return [name or upper for name, upper in zip_longest(names, above, fillvalue="")]


def _refuse_doubtful(rows: Rows, row: Row) -> None:
    """A word and then numbers may name the columns, or be data with a stray word."""
    if row.kinds[0] == WORD and row.inside.value_columns[0] and not row.recurs():
        raise InputError(
            f"{rows.where(row.index).capitalize()} has {quoted(row.texts[0])} "
            "beside numbers, so it may be a header or data.",
            "header",
            hint="Say which with --header or --no-header.",
        )


def _comments(rows: Rows) -> Flags:
    """Rows that start with #, % or //, except where that is a cell such as #N/A or #ff0000."""
    firsts, kinds = rows.cells.texts.gather(rows.starts), rows.cells.kinds[rows.starts]
    marked: Flags = firsts.str.contains(r"^(#|//|%(\s|%|$))").to_numpy() & (kinds != MISSING)
    marked |= firsts.str.starts_with("###").to_numpy() & (rows.reach == 1)
    if not marked.any():
        return marked
    tag = r"^#\S+$" if rows.separator == " " else r"^(#\S*|%)$"
    tagged: Flags = firsts.str.contains(tag).to_numpy() & marked
    others = np.flatnonzero((rows.reach > 0) & (~marked | tagged))
    if not len(others):
        return marked
    tagged &= rows.counts == _usual_count(rows, others)
    if (kinds[others] == WORD).mean() > 0.5:
        return marked & ~tagged
    if rows.separator != " " and tagged[others[0]] and firsts[int(others[0])] in ("#", "%"):
        marked[others[0]] = False  # the name of the first column
    return marked


def _usual_count(rows: Rows, among: Indices) -> int:
    """The number of cells in a row of data. Rows of mere words have less say."""
    has_value = np.maximum.reduceat(rows.cells.kinds, rows.starts)[among] > WORD
    say = np.where(has_value, 1, 0.4) * np.minimum(rows.counts[among], 3)
    return int(np.bincount(rows.counts[among], say).argmax())


def _commented_header(rows: Rows, comments: Flags, first: int) -> tuple[int | None, list[str]]:
    """Names in the comment right above the data, as numpy.savetxt writes them."""
    row = int(first) - 1
    if row < 0 or not comments[row] or (rows.kinds(row) > WORD).any():
        return None, []
    names = rows.texts(row)
    names[0] = names[0].lstrip("#%/ ")
    if rows.separator == " " and not names[0]:
        del names[0]
    fits = rows.reach[first] <= len(names) <= rows.counts[first]
    return (row, names) if fits and all(n and not n.endswith(":") for n in names) else (None, [])


def _without_repeats(rows: Rows, body: Indices, names: list[str]) -> Indices:
    """Files that were joined end to end repeat their header."""
    if not len(body) or not (rows.cells.kinds[rows.starts[body[0]] :] > WORD).any():
        return body  # among mere words, a row may equal the header by chance
    same = body[rows.counts[body] == len(names)]
    for place, name in enumerate(names):
        if len(same):
            same = same[(rows.cells.texts.gather(rows.starts[same] + place) == name).to_numpy()]
    return np.setdiff1d(body, same, assume_unique=True)


def _with_row_names(rows: Rows, body: Indices, names: list[str]) -> list[str]:
    """R writes no header cell above its row names."""
    if (rows.counts[body] != len(names) + 1).any() or rows.reach[body].max() <= len(names):
        return names
    firsts, kinds = rows.starts[body], rows.cells.kinds
    # Between commas, the extra cell may come from a decimal comma, unless some number has a point.
    clear = rows.separator != "," or (kinds[firsts] == WORD).all() or (kinds == POINT).any()
    return ["", *names] if clear and rows.are_row_names(firsts) else names


def _width(rows: Rows, body: Indices, names: list[str], usual: int) -> int:
    """How many columns there are. Refuses a row that has more or fewer."""
    counts, reach = rows.counts[body], rows.reach[body]
    named = max((place for place, name in enumerate(names, 1) if name), default=0)
    width = max(named, int(reach[counts == usual].max(initial=0)))
    if names:
        width = min(width, len(names))
    # Where rows end in a separator, one that lacks it is whole only if its last cell is filled.
    wrong = (reach > width) | (counts < width) | ((counts < usual) & (reach < width))
    if not wrong.any():
        return width
    row = int(body[wrong.argmax()])
    expected = width if rows.counts[row] != width else usual
    message = (
        f"{rows.where(row).capitalize()} has {count(int(rows.counts[row]), 'cell')}, "
        f"but {'the header has' if names else 'the other lines have'} {expected:,}: "
        f"{quoted((rows.separator or ' ').join(rows.texts(row)))}. "
    )
    if rows.separator == "," and rows.counts[row] > width:
        message += "A cell with a comma in it, even a decimal comma, needs quotes around it. "
    raise InputError(message + "Mend that line.", "separator", hint="Or set --separator or --skip.")


def _doubt(row: Row, role: str, other: str) -> str:
    return (
        f"{quoted(' '.join(row.texts))} on {row.inside.rows.where(row.index)} is read as {role}. "
        f"If it is {other}, skip the lines above the table. {SKIP}"
    )


def _skipped_note(rows: Rows, skipped: Indices) -> str:
    shown = listing(skipped, 5, lambda r: f"{rows.where(r)} {quoted(' '.join(rows.filled(r)))}")
    return f"Skipped as titles, comments or footers: {shown}."
