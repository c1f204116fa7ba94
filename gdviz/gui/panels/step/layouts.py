"""Where a step's matrices stand, and how many of their numbers have room."""

import math
from abc import ABC, abstractmethod
from collections.abc import Hashable
from typing import NamedTuple

from gdviz.engine.analysis.step import Step
from gdviz.gui.panels.step.drawing import GAP, SMALL, is_ahead
from gdviz.gui.panels.step.matrices import AXES, Axis, ByAxis, Matrices, Matrix
from gdviz.gui.panels.step.symbols import on_one_line
from gdviz.gui.typesetting.boxes import AXIS, Box, beside, glyphs, placed, stacked, toned, words
from gdviz.gui.typesetting.formula import number, typeset
from gdviz.gui.typesetting.shapes import in_brackets

# In units of the type's size.
LINE = 1.16  # of a matrix
DOTS = 1.4  # the width of a column that stands for many
HEADINGS = 2.4  # the height over a network's matrix

MAX_ROOM = 14  # more numbers would slow Play, and say nothing new
MAX_COLUMNS = 8  # of a network's matrix
PHASE_OF = {
    "Z": "Predict", "A": "Predict", "dZ": "Error", "loss": "Error",
    "dw": "Gradient", "db": "Gradient",
}  # fmt: skip
# A regression's matrices under X, each with the ones to its left and right.
BANDS = {"Z": ("b", ""), "A": ("", ""), "Y": ("", ""), "dZ": ("", "db"), "loss": ("", "")}
# The sign before each matrix in a network's stages.
SIGNS = {
    "forward": {"X": "×", "b": "+", "Z": "=", "A": "→"},
    "loss": {"loss": "→"},
    "dZ": {"dZ": "→"},
    "dW": {"X": "×", "share": "→", "dw": "→"},
    "update": {"next w": "→", "next b": "→"},
}
SIGNS_BACK_A_LAYER = {"dZ": "×", "dX": "→", "g": "⊙", "dZ before": "→"}


class Room(NamedTuple):
    """As `Matrices` takes them."""

    places: ByAxis
    columns: ByAxis


class Heading(NamedTuple):
    """Tags the label of a matrix."""

    matrix: str


class Name(NamedTuple):
    """Tags the user's name for a line or a column of a matrix, which may be cut short."""

    matrix: str
    axis: Axis
    text: str


class RowNumber(NamedTuple):
    """Tags the number of a row of the data."""

    matrix: str
    slot: range


class Layout(ABC):
    """Each entry is tagged with its `Cell`. Matrices whose `phase` is still to come are faint."""

    row_name = "{:,}"

    def __init__(self, matrices: Matrices, size: float, phase: str | None) -> None:
        self._matrices, self._size, self._phase = matrices, size, phase
        self._entries = {
            key: {cell: number(text, size) for cell, text in matrices.texts(matrix).items()}
            for key, matrix in matrices.all.items()
        }

    @staticmethod
    @abstractmethod
    def most_room(step: Step, height: float) -> Room:
        """`height` is in units of the type's size, as is `excess` below."""

    @abstractmethod
    def less_room(self, room: Room, excess: float) -> Room | None:
        """With fewer columns, if any can go."""

    @abstractmethod
    def box(self, height: float) -> Box: ...

    def _matrix(self, matrix: Matrix) -> Box:
        matrices, size, pitch, lines = self._matrices, self._size, self._pitch(matrix), []
        for down in matrices.down(matrix):
            line = []
            for across in matrices.across(matrix):
                cell = matrices.cell(matrix, down, across)
                width = pitch if len(across) == 1 else DOTS * size
                if cell.gap:
                    dots = "⋯" if len(down) == 1 else "⋮" if len(across) == 1 else "⋱"
                    box = toned(glyphs(dots, 0.8 * size), "muted")
                    margin = (width - box.width) / 2
                else:
                    box, margin = self._entries[matrix.key][cell], GAP * size / 2
                line.append(self._entry(box, width, down, margin, cell))
            lines.append(beside(line))
        return self._faded(in_brackets(self._centred(lines), size), matrix)

    def _line_names(self, matrix: Matrix, most: float) -> Box:
        if not (matrix.down and (matrix.down == "example" or self._matrices.names(matrix.down))):
            return Box()
        slots = self._matrices.down(matrix)
        names = [self._name(matrix, matrix.down, slot, most * self._size) for slot in slots]
        width = max(box.width for box, _ in names)
        lines = zip(slots, names, strict=True)
        return self._centred([self._entry(box, width, slot, 0, tag) for slot, (box, tag) in lines])

    def _column_names(self, matrix: Matrix) -> Box:
        if not matrix.across:
            return Box()
        size, pitch, margin = self._size, self._pitch(matrix), GAP * self._size / 2
        boxes = [Box(size / 8)]  # for the bracket
        for slot in self._matrices.across(matrix):
            name, tag = self._name(matrix, matrix.across, slot, pitch - margin)
            width = pitch if len(slot) == 1 else DOTS * size
            parts = ((width - name.width - margin, 0.0, name),)
            boxes.append(Box(width, 0.75 * size, 0.25 * size, parts, tag=tag))
        return beside(boxes)

    def _name(self, matrix: Matrix, axis: Axis, slot: range, width: float) -> tuple[Box, Hashable]:
        if axis == "example":
            text = self.row_name.format(self._matrices.step.table_row(slot.start) + 1)
            return self._small(text if len(slot) == 1 else ""), RowNumber(matrix.key, slot)
        text = self._matrices.names(axis)[slot.start] if len(slot) == 1 else ""
        return self._small(text, width), Name(matrix.key, axis, text)

    def _pitch(self, matrix: Matrix) -> float:
        """Wide enough for a usual number, so that the columns hold still while it plays."""
        boxes = [glyphs("−0.000", self._size), *self._entries[matrix.key].values()]
        if matrix.across == "example":
            slots = self._matrices.across(matrix)
            boxes += [self._name(matrix, "example", slot, 0)[0] for slot in slots]
        return max(box.width for box in boxes) + GAP * self._size

    def _entry(self, box: Box, width: float, slot: range, margin: float, tag: Hashable) -> Box:
        height = self._size * (LINE if len(slot) == 1 else 0.85)
        ascent = height / 2 + AXIS * self._size * 1.2
        parts = ((width - box.width - margin, 0.0, box),)
        return Box(width, ascent, height - ascent, parts, tag=tag)

    def _centred(self, lines: list[Box]) -> Box:
        column = stacked(lines)
        return placed([(0, -column.height / 2 - AXIS * self._size * 1.2, column)])

    def _shape(self, matrix: Matrix) -> Box:
        return self._small(self._matrices.shape(matrix).replace(" ", "\N{HAIR SPACE}"))

    def _small(self, text: str, width: float = 1e6) -> Box:
        return toned(words(text, SMALL * self._size, width), "muted")

    def _faded(self, box: Box, matrix: Matrix) -> Box:
        return toned(box, "faint") if is_ahead(PHASE_OF.get(matrix.key, ""), self._phase) else box


class Stacked(Layout):
    """A regression: a row of the data runs down X, Z, A, Y and dZ; a feature across w, X and dw."""

    def __init__(self, matrices: Matrices, size: float, phase: str | None) -> None:
        super().__init__(matrices, size, phase)
        by_row = (matrix for matrix in matrices.all.values() if matrix.across == "example")
        self._row_pitch = max(map(super()._pitch, by_row))

    @staticmethod
    def most_room(step: Step, height: float) -> Room:
        lines = int(height / 1.25) - 3
        classes = min(max((lines - 4) // 4, 3), 5)
        features = min(max(lines - 4 * min(step.trace.landscape.outputs, classes), 4), MAX_ROOM)
        return Room({"feature": features, "output": classes, "example": MAX_ROOM}, {})

    def less_room(self, room: Room, excess: float) -> Room | None:
        sizes = self._matrices.sizes
        rows = min(room.places["example"], sizes["example"])
        if (fewer := max(rows - math.ceil(excess / 8), 3)) < rows:
            return Room({**room.places, "example": fewer}, room.columns)
        if sizes["output"] > 1 and not room.columns:  # the weights of only one class
            return Room({**room.places, "example": rows + 2}, {"output": 1})
        if rows > 2:  # or the slopes would be out of sight
            return Room({**room.places, "example": 2}, room.columns)
        return None

    def box(self, height: float) -> Box:
        """The matrices move apart a little, to fill `height`."""
        matrices, size, gap = self._matrices.all, self._size, GAP * self._size
        w, X, dw = (matrices[key] for key in ("w", "X", "dw"))
        over_names = beside([self._title(X), self._small("row")], 1.5 * size)
        bands = [
            (self._title(w), over_names, self._column_names(X), self._title(dw)),
            (self._matrix(w), self._line_names(X, 8), self._matrix(X), self._matrix(dw)),
            *(self._band(matrices[key]) for key in BANDS if key in matrices),
        ]
        # A long label may reach under the weights, where nothing stands beside it.
        start = max(
            label.width + (left.width and left.width + 2 * gap) for left, label, *_ in bands
        )
        end = start + gap + max(band[2].width for band in bands) + 1.2 * gap
        rows = []
        for left, label, middle, right in bands:
            places = (0, left), (start - label.width, label), (start + gap, middle), (end, right)
            rows.append(placed((x, 0, box) for x, box in places))
        spare = (height - sum(row.height for row in rows)) / len(rows)
        return stacked(rows, min(max(spare, 0.2 * size), 0.7 * size))

    def _band(self, matrix: Matrix) -> tuple[Box, Box, Box, Box]:
        before, after = map(self._labelled, BANDS[matrix.key])
        label, names = self._label(matrix), self._line_names(matrix, 4.5)
        label = beside([label, names], GAP * self._size) if names.width else label
        return before, label, self._matrix(matrix), after if after.width else self._shape(matrix)

    def _label(self, matrix: Matrix) -> Box:
        label = self._faded(typeset(matrix.label, self._size), matrix)
        return label._replace(tag=Heading(matrix.key))

    def _title(self, matrix: Matrix) -> Box:
        return beside([self._label(matrix), self._shape(matrix)], 0.3 * self._size)

    def _labelled(self, key: str) -> Box:
        if not (matrix := self._matrices.all.get(key)):
            return Box()
        return beside([self._label(matrix), self._matrix(matrix)], 0.3 * self._size)

    def _pitch(self, matrix: Matrix) -> float:
        return self._row_pitch if matrix.across == "example" else super()._pitch(matrix)


class InARow(Layout):
    """A network's stage: the matrices stand side by side, as in their formula."""

    row_name = "row {:,}"

    @staticmethod
    def most_room(step: Step, height: float) -> Room:
        lines = min(max(int((height - HEADINGS) / LINE), 2), MAX_ROOM)
        return Room(dict.fromkeys(AXES, lines), dict.fromkeys(AXES, MAX_COLUMNS))

    def less_room(self, room: Room, excess: float) -> Room | None:
        if (columns := room.columns["example"]) == 1:
            return None
        return Room(room.places, dict.fromkeys(AXES, max(columns - max(int(excess / 16), 1), 1)))

    def box(self, height: float) -> Box:
        matrices, stage, size = self._matrices.all, self._matrices.stage, self._size
        assert stage
        signs = SIGNS_BACK_A_LAYER if "dX" in matrices else SIGNS[str(stage.kind)]
        bodies = {key: self._matrix(matrix) for key, matrix in matrices.items()}
        top = -max(body.ascent for body in bodies.values())
        boxes: list[Box] = []
        named: set[Axis | None] = {None}
        for key, matrix in matrices.items():
            if boxes:
                boxes.append(glyphs(signs[key], size) if key in signs else Box(GAP * size))
            if matrix.down not in named:  # the lines of an axis are named once
                named.add(matrix.down)
                boxes.append(self._line_names(matrix, 5))
            heading = 0, top - 1.2 * size, self._heading(matrix)
            names = 0, -bodies[key].ascent - 0.25 * size, self._column_names(matrix)
            boxes.append(placed([heading, names, (0, 0, bodies[key])]))
        return beside(boxes, 0.3 * size)

    def _heading(self, matrix: Matrix) -> Box:
        label = typeset(on_one_line(matrix.label), self._size)
        note = self._small("one row's share") if matrix.key == "share" else self._shape(matrix)
        box = beside([label, note], 0.4 * self._size)
        return box._replace(ascent=(HEADINGS - 1.3) * self._size, tag=Heading(matrix.key))
