"""Tell a table's data from the rows around it: titles, the header, units and footers."""

import re
from functools import reduce
from itertools import takewhile

import numpy as np

from gdviz.common.arrays import Indices
from gdviz.data.reading.cells import DATE, NUMBER, WORD
from gdviz.data.reading.clues import LOOK_AT, Inside, Row

TOP = 20  # rows, within which a preamble ends
UNIT_OR_TYPE = re.compile(
    r"[(\[].*[)\]]|in .*|[%°$€£].?|[-–]|[kcmµ]?[gms][²³23]?(/\w+)?|EUR|USD|years?"
    r"|[cd]|continuous|discrete|class|meta|ignore|string|numeric|nominal|(int|float)\d*"
)
REMARK = re.compile(r":|^[*(©]|(\S+ ){3}\S")
TOTAL = re.compile(
    r"(?i)((grand |sub)?totals?|sum|summe|gesamt|mean|average|avg|median|mittelwert)\b\W*"
)
# The first of two cells that say something about the file. The second kind may also name a column.
CREDIT = re.compile(r"(?i)authors?|autor|auteur|\w+ by|.*:")
FACT = re.compile(r"(?i)title|source|name|student|course|date|year|version")


def find_top(inside: Inside, header: bool | None) -> tuple[list[int], Indices]:
    """The rows of names, of which the header is the last, and the rows from the first data on."""
    candidates = inside.candidates[_preamble_length(inside) if header is None else 0 :]
    start = (Row(inside, index) for index in candidates[:LOOK_AT].tolist())
    above = list(takewhile(lambda row: not _is_data(row), start))
    if len(above) == len(candidates[:LOOK_AT]):  # no values: stop at the first full row
        above = above[: [2 * len(r.filled) > len(above[-1].filled) for r in above].index(True) + 1]
    names = [row for row in above if _has_names(row) and (header or not _is_counts(row))]
    names = names or [row for row in above[-1:] if _is_misfit_header(row)]
    if not names or header is False:
        return [], candidates[len(list(takewhile(_is_title, above))) :]
    best = reduce(_better_header, names)
    first = above.index(best) + 1
    below = above[first:]
    if not inside.value_columns.any():  # `above` ends at the header, but type codes may follow
        below = [Row(inside, index) for index in candidates[first : first + 2].tolist()]
    first += len(list(takewhile(_is_units, below)))
    upper = [row.index for row in names if row.index < best.index and not _has_units(row)]
    return [*upper, best.index], candidates[first:]


def without_footer(inside: Inside, body: Indices) -> Indices:
    """The rows above the totals and remarks."""
    length = 0
    for back, index in enumerate(body[:0:-1][:LOOK_AT].tolist(), 1):
        row = Row(inside, index)
        odd, prose = row.ragged or row.lone, row.words and not row.values
        whole = row.values and not row.ragged and not (row.words and row.after_gap)
        remark = prose or REMARK.search(row.texts[0])
        if TOTAL.fullmatch(row.texts[0]) and (row.words or not row.recurs()):
            length = back
        elif whole or not (row.opening == WORD or (row.ragged and prose)):
            break
        elif row.after_gap or (odd and remark) or (prose and row.words > 1):
            length = back
    return body[: len(body) - length]


def doubtful_row(inside: Inside, body: Indices, headed: bool) -> Row | None:
    """A row near the top that is read as data, though it may be the header or a title."""
    top = _top(inside, body)
    titles = [row for row in top[:1] if row.lone and row.opening == WORD and not headed]
    return next(iter([*filter(_is_wordy, top), *titles]), None)


def is_fact(row: Row, *, header: bool) -> bool:
    """Such as Author,Ann. Only its meaning tells it from a header or a row of data."""
    if len(row.filled) != 2 or row.recurs():
        return False
    key, value = row.texts
    if CREDIT.fullmatch(key) and not value.endswith(":"):
        return True
    names_columns = header and len(row.inside.used) == 2 and row.kinds.max() == WORD
    return bool(FACT.fullmatch(key)) and not names_columns


def _preamble_length(inside: Inside) -> int:
    """The rows, such as Author,Ann and Year,2024, above one that shows itself to be the header.

    Its words follow an empty line, or stand right above labels that repeat.
    """
    top = _top(inside, inside.candidates)
    recurring = [row.recurs() for row in top]
    labelled = recurring.index(True) if 2 * sum(recurring) > len(top) else 0
    for at, row in enumerate(top):
        apart = (row.after_gap and not row.before_gap) or at + 1 == labelled
        new = all(row.texts != upper.texts for upper in top[:at])
        if apart and new and _is_wordy(row) and not _has_units(row):
            return at
    return 0


def _top(inside: Inside, rows: Indices) -> list[Row]:
    return [Row(inside, index) for index in rows[: min(TOP, (len(rows) + 1) // 2)].tolist()]


def _is_wordy(row: Row) -> bool:
    """A different word in each column, also where the values belong."""
    full = len(set(row.texts)) == len(row.inside.used) > 1 and not row.ragged
    return full and row.words > 0 and set(row.kinds[row.filled]) == {WORD} and not row.recurs()


def _is_data(row: Row) -> bool:
    """Beyond doubt: values where they belong, and no word among them."""
    if row.words or not row.values or row.ragged:
        return False
    return not ((row.lone and row.opening == DATE) or _is_numbered(row) or _is_counts(row))


def _has_names(row: Row) -> bool:
    """As wide as the table, with mostly words above the values."""
    used = row.inside.used
    padded_title = row.lone and (len(used) > 2 or used[0] in row.filled)
    if padded_title or row.filled[-1] >= row.inside.width or len(row.kinds) <= used[-1]:
        return False
    if _is_numbered(row) or (row.words and not row.values):
        return True
    return (row.words > row.values or not row.inside.value_columns.any()) and not row.recurs()


def _better_header(upper: Row, lower: Row) -> Row:
    """The lower row, unless it is units, names fewer columns, or is data with a stray word."""
    fewer = set(lower.filled) < set(upper.filled)
    enough = max(upper.words, min(2, upper.inside.width))
    stray = lower.filled == upper.filled and lower.words < enough
    return upper if (_has_units(lower) or fewer or stray) and not lower.after_gap else lower


def _is_misfit_header(row: Row) -> bool:
    """Too few or too many names. Between spaces they are a title, except over row names."""
    inside = row.inside
    if len(row.filled) < 2 or row.kinds.max() > WORD or not inside.value_columns.any():
        return False
    named = len(row.kinds) == inside.width - 1 and inside.rows.are_row_names(inside.places[:, 0])
    return named or (inside.rows.separator != " " and row.words > 0)


def _is_numbered(row: Row) -> bool:
    """Years, or the 0, 1, 2 that pandas writes, above columns that hold other things."""
    inside, rows, names = row.inside, row.inside.rows, row.numbers[row.kinds == NUMBER]
    if row.ragged or len(names) < 2 or row.kinds.max() > NUMBER or names[0] % 1:
        return False
    lower = inside.places[inside.places[:, 0] > rows.starts[row.index]]
    below, steps = rows.cells.values[lower[:, row.kinds == NUMBER]], np.diff(names)
    if steps.min() > 0 and names[0] >= 1800 and names[-1] <= min(2100, names[0] + 10 * len(names)):
        return bool(np.isfinite(below).any() and not ((below > 1200) & (below < 3000)).any())
    if (steps != 1).any() or row.words:
        return bool((steps == 1).all() and len(names) > 2)
    fractions = len(names) > 2 and (below[:, :3] % 1 > 0).any(axis=0).all()
    return bool(names[0] == 0 and (fractions or (row.filled[0] and inside.value_columns[0])))


def _is_counts(row: Row) -> bool:
    """A first line that says how many rows and features follow, as scikit-learn's files do."""
    inside, seen = row.inside, len(row.inside.candidates) - 1
    if row.index != inside.candidates[0] or np.flatnonzero(row.kinds > WORD).tolist() != [0, 1]:
        return False
    length, width = row.numbers[:2]
    fits = length in (seen, max(seen - 1, 2)) or length > seen >= LOOK_AT  # a preview sees few
    return bool(fits and inside.width - width in (0, 1) and inside.value_columns.sum() > 2)


def _is_units(row: Row) -> bool:
    """Below a header: units or type codes, rather than data with gaps and stray words."""
    worded = _has_units(row) or row.words >= min(2, len(row.filled))
    return worded and max(row.kinds) <= WORD and not row.recurs()


def _has_units(row: Row) -> bool:
    return 2 * sum(bool(UNIT_OR_TYPE.fullmatch(text)) for text in row.texts) >= len(row.texts)


def _is_title(row: Row) -> bool:
    """Where there is no header: a title, rather than data with gaps and stray words."""
    if len(row.filled) > 1 or row.opening not in (WORD, DATE):
        prose = row.opening == WORD and (row.words > 0 or not row.values)
        return (row.ragged and prose) or _is_counts(row)
    if row.ragged or row.words or row.before_gap:
        return True
    # A date like those below it is a row with gaps. So is a label with just one gap beside it,
    # unless it has more words than they.
    inside, place = row.inside, row.filled[0]
    spaces = inside.rows.cells.texts[inside.places[:, place]].str.count_matches(" ")
    unusual = len(inside.used) > 2 or (spaces < row.texts[0].count(" ")).all()
    return row.opening not in inside.kinds[-3:, place] or (row.opening == WORD and unusual)
