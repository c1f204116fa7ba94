"""What one cell holds: a number in some style, a date, a word, or nothing."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gdviz.common.arrays import Flags, Floats, Indices
from gdviz.data.frames import pl
from gdviz.data.reading.calendar import DATE_OR_TIME
from gdviz.data.reading.distinct import distinct

# The kinds of cell. Those after WORD are values; those after DATE are numbers.
EMPTY = 0
MISSING = 1
DASH = 2  # missing among numbers, but a label among labels
WORD = 3
DATE = 4
NUMBER = 5  # reads the same with either decimal mark
POINT = 6  # 1.5
COMMA = 7  # 1,5
POINT_OR_THOUSANDS = 8  # 1.236
COMMA_OR_THOUSANDS = 9  # 1,236
KINDS = 10

_MISSING = (
    r"(?i)^(\?+|na|n/a|n\.a\.?|nan|nat|null|<na>|\\n|[-+−]?(∞|inf)|err:[0-9]+|###+"
    r"|#(n/a( n/a)?|n/?[avdb]|div/0!|\p{L}+[!?]|¡\p{L}+!))$"
)
_DASH = r"(?i)^([-–—−.]+|none|nil|missing|unknown|n\.?d\.?)$"
_CURRENCY = r"([A-Z]{0,2}\p{Sc}|USD|EUR|GBP|CHF|INR|JPY|Rs\.?|kr\.?|zł|Kč)"
_DECORATION = rf"^['=]?\"?(?<sign>[-+]?)\s*{_CURRENCY}?\s*(?<digits>.*?)\s*({_CURRENCY}|%)?['\"]?$"
_GROUPED = r"^[-+]?[1-9][0-9]{0,2}\.[0-9]{3}$"
_MAY_BE_NUMBER = rf"[０-９]|^([\W0-9deDE]|{_CURRENCY})*$"


@dataclass(frozen=True)
class Cells:
    """Cells in one flat run. In `values`, both 1.236 and 1,236 stand as 1.236."""

    texts: pl.Series
    kinds: Indices
    values: Floats

    def take(self, places: Indices | slice) -> "Cells":
        return Cells(self.texts[places], self.kinds[places], self.values[places])


def classify(texts: pl.Series) -> Cells:
    """`texts` are stripped, and none is null."""
    cast, kinds = texts.cast(pl.Float64, strict=False), np.full(len(texts), MISSING, np.uint8)
    values, odd = cast.to_numpy(writable=True), cast.is_null().to_numpy()
    plain = texts.filter(finite := np.isfinite(values))
    kinds[finite] = np.where(_matches(plain, r"\."), POINT, NUMBER)
    kinds[np.flatnonzero(finite)[_matches(plain, _GROUPED)]] = POINT_OR_THOUSANDS
    kinds[odd] = np.where(_matches(texts.filter(odd), DATE_OR_TIME), DATE, WORD)
    if (odd := kinds == WORD).any():
        words, which = distinct(texts.filter(odd))
        odd_kinds, odd_values = _classify_odd(words)
        kinds[odd], values[odd] = odd_kinds[which], odd_values[which]
    values[kinds < NUMBER] = np.nan
    return Cells(texts, kinds, values)


def numbers(values: Floats, kinds: Indices, decimal: str) -> Floats:
    """Change `values` to what they mean with this decimal mark: 1,236 may be over a thousand."""
    grouped = kinds == (COMMA_OR_THOUSANDS if decimal == "." else POINT_OR_THOUSANDS)
    values[grouped] = np.rint(values[grouped] * 1000)
    return values


def classify_objects(objects: Sequence[Any] | NDArray[Any]) -> Cells:
    """For cells that come typed. One that is a number already has no style to be in doubt of."""
    if isinstance(objects, np.ndarray):
        objects = objects.astype(str).tolist() if objects.dtype.kind == "M" else objects.tolist()
    texts = [cell if isinstance(cell, str) else _spell(cell) for cell in objects]
    cells = classify(pl.Series(texts, dtype=pl.String).str.strip_chars())
    styled = np.flatnonzero(cells.kinds > NUMBER).tolist()
    cells.kinds[[at for at in styled if not isinstance(objects[at], str | bytes)]] = NUMBER
    return cells


def classify_column(objects: NDArray[Any]) -> tuple[Cells, Indices]:
    """Cells, and which of them each object is. Labels repeat, so each is looked at once."""
    if set(map(type, values := objects.tolist())) - {type(None)} != {str}:
        return classify_objects(objects), np.arange(len(objects))
    texts, which = distinct(pl.Series(values, dtype=pl.String).fill_null(""))
    return classify(texts.str.strip_chars()), which


def join(parts: Sequence[Cells]) -> Cells:
    return Cells(
        pl.concat([part.texts for part in parts], rechunk=True),
        np.concatenate([part.kinds for part in parts]),
        np.concatenate([part.values for part in parts]),
    )


def _spell(cell: Any) -> str:
    if isinstance(cell, bytes):
        return cell.decode(errors="replace")
    if isinstance(cell, float):
        return str(cell).removesuffix(".0")
    return "" if cell is None else str(cell)


def _classify_odd(texts: pl.Series) -> tuple[Indices, Floats]:
    """Cells that are neither dates nor numbers as a program would write them."""
    gaps = [(texts == "").to_numpy(), _matches(texts, _MISSING), _matches(texts, _DASH)]
    kinds, values = np.select(gaps, [EMPTY, MISSING, DASH], WORD), np.full(len(texts), np.nan)
    if (likely := (kinds == WORD) & _matches(texts, _MAY_BE_NUMBER)).any():
        kinds[likely], values[likely] = _classify_styled(texts.filter(likely))
    return kinds, values


def _classify_styled(texts: pl.Series) -> tuple[Indices, Floats]:
    """Numbers as people write them, such as $1,200.50. What is none is a word."""
    bare = (
        texts.str.normalize("NFKC")
        .zip_with(texts.str.contains("[０-９]"), texts)  # full-width digits, but not 2²
        .str.replace_all("[−–‐‑]", "-")
        .str.replace(r"^([0-9.,]+)-$", "-$1")
        .str.replace(r"^\((.*)\)$", "-$1")  # as accountants write it
        .str.replace(_DECORATION, "${sign}${digits}")
        .str.replace(r"[dD]([-+][0-9]+)$", "e$1")  # Fortran's exponent
    )
    point, comma = _read_with(bare, ".", ","), _read_with(bare, ",", ".")
    has_point, has_comma = np.isfinite(point), np.isfinite(comma)
    rules = {
        NUMBER: has_point & (point == comma),
        POINT_OR_THOUSANDS: has_point & (np.abs(point) < np.abs(comma)),
        COMMA_OR_THOUSANDS: has_point & has_comma,
        POINT: has_point,
        COMMA: has_comma,
    }
    kinds = np.select(list(rules.values()), list(rules), WORD)
    return kinds, np.where(np.isin(kinds, (COMMA, COMMA_OR_THOUSANDS)), comma, point)


def _read_with(bare: pl.Series, decimal: str, thousands: str) -> Floats:
    group = rf"[{thousands}'’ \u00a0\u202f\u2009]"
    whole = rf"[0-9]*|[1-9][0-9]{{0,2}}({group}[0-9]{{3}})+"
    if thousands == ",":
        whole += r"|[1-9][0-9]?(,[0-9]{2})+,[0-9]{3}"  # lakhs and crores
    fits = _matches(bare, rf"^[-+]?({whole})([{decimal}][0-9]*)?([eE][-+]?[0-9]+)?$")
    plain = bare.str.replace_all(group, "").str.replace(",", ".", literal=True)
    return np.where(fits, plain.cast(pl.Float64, strict=False).to_numpy(), np.nan)


def _matches(texts: pl.Series, pattern: str) -> Flags:
    return texts.str.contains(pattern).fill_null(False).to_numpy()
