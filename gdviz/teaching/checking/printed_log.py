"""A history as a program prints it: "Iteration 100: cost 5.3, w: [0.1 0.2]"."""

import math
import re
import unicodedata
from pathlib import Path

from gdviz.data.reading import table_from_columns
from gdviz.data.reading.formats import format_of
from gdviz.data.table import Table

MAX_BYTES = 20_000_000
_NUMBER = r"[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|nan\b|inf\b)"
_ITERATION = re.compile(r"\b(?:iterations?|iter|epoch|step)s?[ :=#\[]+(\d+)(?: ?/ ?\d+)?\]?", re.I)
_VALUE = re.compile(
    rf"\b(cost|loss|mse|error|j|(?:w|theta|weight)_?\d+|w|m|weights?|slope|theta|b|c|bias|intercept)"
    rf"(?: (?:after|at|is|of))*[ :=]+(\[[-+\d.,e \[\]]*\]|{_NUMBER})",
    re.I,
)


def read_log(path: Path) -> Table | None:
    """None unless most of the lines with a number also say what it is."""
    if not path.is_file() or path.stat().st_size > MAX_BYTES:
        return None
    from gdviz.data.reading.decoding import encoding_of

    if format_of(path) != "text":
        return None
    text = unicodedata.normalize("NFKC", path.read_text(encoding_of(path), "replace"))
    text = re.sub(r"np\.float\d+\((.*?)\)|\x1b\[[\d;]*m", r"\1", text)  # and a terminal's colours
    lines = re.findall(r"(?m)^.*\d.*$", text)
    if 2 * sum(bool(_row(line)) for line in lines[:100]) <= len(lines[:100]):
        return None
    rows = [*filter(None, map(_row, lines))]
    numbered = [row for row in rows if "iteration" in row] or rows  # without a closing summary
    names = dict.fromkeys(name for row in numbered for name in row)
    columns = {name: [row.get(name, math.nan) for row in numbered] for name in names}
    return table_from_columns(path.name, columns)


def _row(line: str) -> dict[str, float]:
    row: dict[str, float] = {}
    for name, value in _VALUE.findall(_ITERATION.sub("", line)):
        numbers, name = [*map(float, re.findall(_NUMBER, value, re.I))], name.lower()
        first = 0 if name == "theta" else 1
        names = [f"{name}{first + at}" for at in range(len(numbers))] if numbers[1:] else [name]
        row |= dict(zip(names, numbers, strict=False))
    if row and (counted := _ITERATION.search(line)):
        row["iteration"] = int(counted[1])
    return row
