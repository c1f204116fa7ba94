"""A worksheet's sentences, tables and exercises, as boxes that a page break does not split."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from gdviz.gui.export.worksheet.exercises import Section, Table
from gdviz.gui.panels.step.formulas import Formula
from gdviz.gui.theme import LIGHT
from gdviz.gui.typesetting.boxes import Box, beside, placed, polyline, stacked, toned, words
from gdviz.gui.typesetting.formula import number, typeset
from gdviz.gui.typesetting.text import wrapped

# In pixels, at 96 to the inch.
WIDTH = 682
MATHS, WORDS = 15, 12
BLANK = 124, 32  # for a result: 33 × 8.5 mm
LINE = 38  # for handwriting
MIN_WORKING = 210
GAP = 5


def paragraph(parts: Iterable[str], between: str = " ", size: int = WORDS) -> Box:
    lines = wrapped([*parts], between, LIGHT.font(size), WIDTH)
    return stacked((words(line, size) for line in lines), 0.4 * size)


def name_line() -> Box:
    return beside([words("Name", WORDS), _rule(260), Box(0, 28)], GAP)


def blocks(section: Section, *, answers: bool) -> Iterator[Box]:
    """Words stay with whatever follows them."""
    waiting = [Box(0, 6), words(section.title, 16)]
    for is_text, items in groupby(section.items, lambda item: isinstance(item, str)):
        if is_text:
            waiting.append(paragraph(" ".join(map(str, items)).split()))
            continue
        for item in items:
            if isinstance(item, Formula):
                box = _exercise(item, answers=answers)
            elif isinstance(item, Table):
                box = _table(item)
            else:
                lines = _flowed([typeset(given, MATHS) for given in item], WIDTH, WIDTH, 34)
                box = stacked([Box(0, 2), *lines], GAP)
            yield stacked([*waiting, box], 8)
            waiting = []


def _exercise(line: Formula, *, answers: bool) -> Box:
    """The question, lines for the working, and a frame for the result.

    Without `answers` they are left out of the box, not hidden in it.
    """
    room = WIDTH - BLANK[0] - 26
    asked = _terms(f"{line.name} {line.sign} {line.rule}") if line.rule else _terms(line.name)
    *above, question = _flowed([*asked, typeset("=", MATHS)], WIDTH, WIDTH)
    working = _terms(line.working) if line.working else []
    left = question.width + GAP
    if room - left < max([MIN_WORKING, *(box.width for box in working[:1])]):
        above, question, left = [*above, question], Box(), 30
    rows = []
    for written in _flowed(working, room - left, room - 30):
        on_line = toned(written, "answer") if answers else Box()
        parts = [(0, 0, question), (left, 0, on_line), (left, 13, _rule(room - left))]
        rows.append(placed([*parts, (0, 0, Box(0, LINE - 14, 14))]))
        question, left = Box(), 30
    result = toned(number(line.result, MATHS + 1), "answer") if answers else Box()
    end = [(room + 8, 0, typeset("=", MATHS)), (WIDTH - BLANK[0], 0, _framed(result))]
    rows[-1] = placed([(0, 0, rows[-1]), *end])
    return stacked([*(placed([(0, 0, box), (0, 0, Box(0, 22))]) for box in above), *rows])


def _terms(formula: str) -> list[Box]:
    """A line may break before a plus sign that is in no brackets."""
    terms: list[str] = []
    for part in formula.split(" + "):
        if terms and sum(map(terms[-1].count, "([{")) > sum(map(terms[-1].count, ")]}")):
            terms[-1] += f" + {part}"
        else:
            terms.append(f"+ {part}" if terms else part)
    return [typeset(term, MATHS) for term in terms]


def _flowed(boxes: list[Box], first: float, others: float, gap: float = 3.5) -> list[Box]:
    """In lines of those widths."""
    lines: list[list[Box]] = [[]]
    for box in boxes:
        needed = sum(one.width + gap for one in lines[-1]) + box.width
        if lines[-1] and needed > (others if lines[1:] else first):
            lines.append([])
        lines[-1].append(box)
    return [beside(line, gap) for line in lines]


def _table(table: Table) -> Box:
    rows = [[typeset(name, MATHS) for name in table.header]]
    rows += [[number(text, MATHS) for text in row] for row in table.rows]
    widths = [max(box.width for box in column) for column in zip(*rows, strict=True)]
    header, *lines = (
        beside((placed([(w - box.width, 0, box)]) for w, box in zip(widths, row, strict=True)), 30)
        for row in rows
    )
    return stacked([header, _rule(header.width), *lines, Box()], GAP)


def _rule(width: float) -> Box:
    return toned(polyline([(0, 0), (width, 0)], 11), "faint")


def _framed(inside: Box) -> Box:
    (width, height), foot = BLANK, 11
    corners = [(0.0, foot), (0, foot - height), (width, foot - height), (width, foot), (0, foot)]
    frame = toned(polyline([(x, float(y)) for x, y in corners], 14), "muted")
    return placed([(0, 0, frame), ((width - inside.width) / 2, 0, inside)])
