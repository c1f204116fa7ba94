"""The line under the matrices, which spells out the number that is pointed at."""

from dataclasses import replace

from PySide6.QtCore import Qt

from gdviz.gui.panels.step.board import Board
from gdviz.gui.panels.step.drawing import formula_box, remark
from gdviz.gui.panels.step.formulas import Formula
from gdviz.gui.panels.step.spelling import spell
from gdviz.gui.state.state import State
from gdviz.gui.typesetting.boxes import Box, beside, placed
from gdviz.gui.typesetting.formula import SIZE, typeset
from gdviz.gui.widgets.maths_view import MARGIN, MathsView

HINT = "Point at a number to see how it is made. Click to keep it."
MIN_WRAPPED = 3  # terms


class SumLine(MathsView):
    def __init__(self, board: Board) -> None:
        super().__init__("How it is made")
        self._board = board
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.offer_copy("Copy with all digits", board.in_full)

    def show_made(self, state: State) -> None:
        board, size = self._board, SIZE * state.theme.zoom
        if (matrices := board.matrices) and (cell := board.cell):
            for terms in (12, 8, 6, 5, 4, 3, 2, 1):
                spelling = spell(matrices, cell, terms)
                what = remark(spelling.what, size, 22 * size)
                box = beside([what, formula_box(spelling.formula, size)], size)
                if box.width > self.room:
                    box = _on_two_lines(what, spelling.formula, size, self.room) or box
                if box.width <= self.room:
                    break
            text = f"{spelling.what}: {spelling.formula}"
        else:
            text = HINT if board.isVisible() else "Select a number to see how it is made."
            if state.row is not None and matrices and board.example is None:
                text = f"Row {state.row + 1:,} is not among the rows of this step."
            box = remark(text, size)
        box = box._replace(ascent=max(box.ascent, 1.45 * size))
        self.setFixedHeight(round(2.65 * size) + 2 * MARGIN)
        self.show_box(box, text, state.theme, state.colour)


def _on_two_lines(what: Box, line: Formula, size: float, width: float) -> Box | None:
    """A long sum goes on in a second line, unless it has a fraction, which needs that room."""
    terms = line.working.split(" + ")
    if len(terms) < MIN_WRAPPED or " / " in str(line):
        return None
    for cut in reversed(range(1, len(terms))):
        start = replace(line, working=" + ".join(terms[:cut]), result="")
        first = beside([what, formula_box(start, size)], size)
        if first.width <= width:
            rest = typeset(f"+ {' + '.join(terms[cut:])} = {line.result}", size)
            indent = max(first.width - rest.width, 0)
            return placed([(0, -0.4 * size, first), (indent, 0.9 * size, rest)])
    return None
