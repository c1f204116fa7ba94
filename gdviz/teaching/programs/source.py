"""A program's text, from a file or a notebook, and as much of it as can be parsed."""

import ast
import re
import textwrap
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from gdviz.common.errors import InputError

SUFFIXES = (".py", ".ipynb")
MAX_FILE, MAX_CODE = 50_000_000, 300_000  # bytes, with a notebook's pictures; and characters
MAX_FAULTS = 200  # in one cell
_NOT_PYTHON = re.compile(r"\s*([%!?]|print\b|pip\b)")  # magics, and Python 2's print


class Cell(NamedTuple):
    name: str  # such as "cell 3". A plain file has one cell with no name
    text: str
    numbers: Sequence[int] = ()  # of its lines, unless they count from 1


class SyntaxFault(NamedTuple):
    """A syntax error, and the block that it spoils."""

    line: int
    message: str
    block: str


@dataclass(frozen=True)
class Source:
    """Its lines are counted through all the cells."""

    name: str
    cells: tuple[Cell, ...]

    @property
    def text(self) -> str:
        return "\n".join(cell.text for cell in self.cells)

    def place(self, line: int) -> tuple[str, int]:
        """The cell of that line, and its number there."""
        for cell in self.cells:
            if line <= (length := cell.text.count("\n") + 1):
                break
            line -= length
        return cell.name, cell.numbers[line - 1] if line <= len(cell.numbers) else line

    def parse(self) -> tuple[list[ast.stmt], list[SyntaxFault]]:
        statements, faults, before = list[ast.stmt](), list[SyntaxFault](), 0
        for cell in self.cells:
            lines = [""] * before + textwrap.dedent(cell.text.expandtabs()).split("\n")
            statements += _parse_around_faults(lines, faults)
            before = len(lines)
        return statements, faults


def read_source(path: Path) -> Source:
    from gdviz.engine.saving.paths import read_whole  # the child starts sooner without the engine

    text = read_whole(path, MAX_FILE).decode(errors="replace")
    written = _cells(text, path) if path.suffix.lower() == ".ipynb" else [Cell("", text)]
    cells = (Cell(cell.name, re.sub(r"\r\n?", "\n", cell.text)) for cell in written)
    source = Source(path.name, tuple(cells))
    if len(source.text) > MAX_CODE:
        raise InputError(f"{path.name} is too long: the limit is {MAX_CODE:,} characters of code.")
    return source


def _cells(text: str, path: Path) -> Iterator[Cell]:
    import msgspec

    class Written(msgspec.Struct):
        cell_type: str
        source: str | list[str] = ""

    class Notebook(msgspec.Struct):
        cells: list[Written]

    try:
        cells = msgspec.json.decode(text, type=Notebook).cells
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"{path.name} cannot be read as a notebook: {error}.") from error
    code = ("".join(cell.source) for cell in cells if cell.cell_type == "code")
    return (Cell(f"code cell {number}", text) for number, text in enumerate(code, 1))


def _parse_around_faults(lines: list[str], faults: list[SyntaxFault]) -> list[ast.stmt]:
    """A syntax error costs only the top-level block that it is in."""
    for _ in range(MAX_FAULTS):
        try:
            with warnings.catch_warnings(action="ignore"):
                return ast.parse("\n".join(lines)).body
        except (ValueError, RecursionError, MemoryError):  # not text, or nested without end
            break
        except SyntaxError as error:
            at = min(error.lineno or 1, len(lines)) - 1
            if _NOT_PYTHON.match(lines[at]):
                lines[at] = re.sub(r"\S.*", "pass", lines[at])
                continue
            tops = [n for n, line in enumerate(lines) if re.match(r"(?!el|except)[^\s#)\]]", line)]
            first = max((n for n in tops if n <= at), default=0)
            stop = min((n for n in tops if n > at), default=len(lines))
            faults.append(SyntaxFault(at + 1, error.msg, "\n".join(lines[first:stop])))
            lines[first:stop] = [""] * (stop - first)
    return []
