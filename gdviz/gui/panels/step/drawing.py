"""A step's formulas as boxes."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from gdviz.engine.analysis.stages import PHASES
from gdviz.gui.panels.step.formulas import Formula
from gdviz.gui.typesetting.boxes import Box, beside, placed, stacked, toned, words
from gdviz.gui.typesetting.formula import typeset

# In units of the type's size.
SMALL = 0.7  # of names and shapes
GAP = 0.5
WIDE = 30  # enough for most formulas


def remark(text: str, size: float, width: float = 1e6) -> Box:
    """Words that stand beside maths of that size."""
    return toned(words(text, 1.15 * SMALL * size, width), "muted")


def is_ahead(phase: str, now: str | None) -> bool:
    """Whether a walk by phases has yet to come to it."""
    return bool(phase and now and PHASES.index(phase) > PHASES.index(now))


def formula_box(line: Formula, size: float, width: float = 1e6, indent: float = 0) -> Box:
    """The name ends at `indent`. A side with no room starts a new line, under the first sign."""
    name, gap = typeset(line.name, size), 0.28 * size
    sides = [typeset(side, size) for side in line.sides]
    if line.result and line.phase == "Update":
        sides[-1] = toned(sides[-1], "run")
    left = max(indent, name.width) + gap
    rows: list[list[Box]] = [[]]
    for i, side in enumerate(sides):
        is_working = bool(line.working) and i == len(sides) - 2
        needed = sum(box.width + gap for box in (*rows[-1], *(sides[i:] if is_working else [side])))
        if rows[-1] and left + needed - gap > width:
            rows.append([])
        rows[-1].append(side)
    first, *rest = (placed([(left, 0, beside(row, gap))]) for row in rows)
    first = placed([(left - gap - name.width, 0, name), (0, 0, first)])
    return stacked([first, *rest], 0.2 * size) if rest else first


def formulas_box(lines: Sequence[Formula], size: float, width: float, phase: str | None) -> Box:
    """Each line is tagged with itself. Updates of several lines stand side by side if they fit."""
    indent, pad = max(typeset(line.name, size).width for line in lines), 0.18 * size

    def block(lines: Iterable[Formula], width: float) -> Box:
        boxes = []
        for line in lines:
            box = formula_box(line, size, width - GAP * size, indent)
            if is_ahead(line.phase, phase):
                box = toned(_untoned(box), "faint")
            extent = max(box.width + GAP * size, width), box.ascent + pad, box.descent + pad
            boxes.append(Box(*extent, parts=((GAP * size / 2, 0, box),), tag=line))
        return stacked(boxes)

    before, *updates = ([*group] for _, group in groupby(lines, lambda line: line.parameter))
    if not updates or len(updates[0]) == 1:
        return block(lines, width)
    share = width / len(updates)
    if share < WIDE * size:
        return stacked((block(group, width) for group in (before, *updates)), GAP * size)
    return stacked([block(before, width), beside(block(group, share) for group in updates)])


def _untoned(box: Box) -> Box:
    return box._replace(tone=None, parts=tuple((x, y, _untoned(part)) for x, y, part in box.parts))
