"""One layer of a step as matrices, with ⋯ for what has no room. Nothing here paints.

A regression shows its only layer whole. A network shows what one stage needs of one layer.
"""

import copy
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Literal, NamedTuple, Self, TypeAlias

import numpy as np

from gdviz.common.arrays import Floats
from gdviz.common.column_style import ColumnStyle, each_legible, to_scale
from gdviz.common.number_style import NumberStyle
from gdviz.engine.analysis.stages import Stage
from gdviz.engine.analysis.step import Step
from gdviz.engine.problems.parameter_names import subscript
from gdviz.gui.panels.step.symbols import Symbols
from gdviz.maths.models import Task
from gdviz.teaching.notation import Style

Axis = Literal["feature", "output", "example"]  # the layer's inputs, its units, and the rows
ByAxis: TypeAlias = Mapping[Axis, int]

AXES: tuple[Axis, ...] = ("feature", "output", "example")
MANY_DIGITS = 8

# Down and across. X is what comes into the layer. dX, g and "dZ before" lead back out of it.
SHAPES: dict[str, tuple[Axis | None, Axis | None]] = {
    **dict.fromkeys(("w", "dw", "next w", "share"), ("output", "feature")),
    **dict.fromkeys(("b", "db", "next b"), ("output", None)),
    **dict.fromkeys(("X", "dX", "g", "dZ before"), ("feature", "example")),
    **dict.fromkeys(("Z", "A", "Y", "dZ"), ("output", "example")),
    "loss": (None, "example"),
}


class Contents(NamedTuple):
    keys: tuple[str, ...]
    result: str  # the matrix to spell out when only a row is chosen
    transposed: tuple[str, ...] = ()


# In a regression W is transposed, so that each feature has its line right across w, X and dw.
REGRESSION = Contents(("w", "b", "X", "Z", "A", "Y", "dZ", "loss", "dw", "db"), "Z", ("w", "dw"))
BACK_A_LAYER = Contents(("w", "dZ", "dX", "g", "dZ before"), "dX", ("w",))
STAGES = {
    "forward": Contents(("w", "X", "b", "Z", "A"), "Z"),
    "loss": Contents(("Z", "A", "Y", "loss"), "loss"),
    "dZ": Contents(("Z", "A", "Y", "dZ"), "dZ"),
    "dW": Contents(("dZ", "X", "share", "dw", "db"), "dw", ("X",)),
    "update": Contents(("w", "dw", "next w", "b", "db", "next b"), "next w"),
}


class Cell(NamedTuple):
    """An entry of a matrix. An example is counted among the rows of this step."""

    matrix: str
    feature: int | None = None
    output: int | None = None
    example: int | None = None
    gap: bool = False  # it stands for entries that are left out, and is the first of them


class Matrix(NamedTuple):
    key: str
    label: str  # a formula
    down: Axis | None
    across: Axis | None

    def cell(self, places: ByAxis, *, gap: bool = False) -> Cell:
        feature, output, example = (
            places[axis] if axis in (self.down, self.across) else None for axis in AXES
        )
        return Cell(self.key, feature, output, example, gap)


def around(size: int, at: int, room: int) -> list[range]:
    """The first place, the last, and those near `at`. A longer range is left out."""
    if size <= room:
        shown = [*range(size)]
    elif room == 1:
        shown = [at]
    elif room == 2:
        shown = [at if at < size - 1 else 0, size - 1]
    elif at < room - 2:
        shown = [*range(room - 2), size - 1]
    elif at > size - room + 1:
        shown = [0, *range(size - room + 2, size)]
    else:
        first = at - max(room - 5, 0) // 2
        shown = [0, *range(first, first + max(room - 4, 1)), size - 1]
    edges = sorted({0, size, *shown, *(place + 1 for place in shown)})
    return list(map(range, edges, edges[1:]))


def example_of(step: Step, row: int | None) -> int | None:
    """The place of a row of the table among the rows of this step, if it is one of them."""
    example = step.trace.landscape.data.design.example_at(row)
    if example is None or step.batch is None:
        return example
    return next(map(int, np.flatnonzero(step.batch == example)), None)


class Matrices:
    """`near` is the place on each axis that must be on show, and `room` how many may be.

    `columns` takes the place of `room` where an axis runs across. Only a network has a `stage`.
    """

    def __init__(
        self,
        step: Step,
        style: Style,
        near: ByAxis,
        room: ByAxis,
        columns: ByAxis | None = None,
        stage: Stage | None = None,
    ) -> None:
        self.step, self.style, self.landscape = step, style, step.trace.landscape.data
        self.near, self.stage, network = dict(near), stage, self.landscape.network
        if stage is None:
            self._contents, self.layer = REGRESSION, 1
        elif stage.kind == "dZ" and stage.layer <= len(network.hidden):
            self._contents, self.layer = BACK_A_LAYER, stage.layer + 1
        else:
            self._contents, self.layer = STAGES[str(stage.kind)], stage.layer
        self.before = Symbols(network, style.notation, self.layer - 1)
        self.own = Symbols(network, style.notation, self.layer)
        inputs, units = network.sizes[self.layer - 1 : self.layer + 1]
        self.sizes: ByAxis = {"feature": inputs, "output": units, "example": step.m}
        self.slots, self._across = (
            {axis: around(size, near[axis], most[axis]) for axis, size in self.sizes.items()}
            for most in (room, {**room, **(columns or {})})
        )
        examples = (*self.slots["example"], *self._across["example"])
        self._examples = sorted({slot.start for slot in examples})
        labels = self._labels()
        self.all = {
            key: self._matrix(key, labels[key]) for key in self._contents.keys if self._has(key)
        }

    @property
    def predictions(self) -> str:
        """The key of their matrix. Where the target is a number, the score is the prediction."""
        return "Z" if self.own.last and self.landscape.model.task is Task.NUMBER else "A"

    @property
    def has_long_update(self) -> bool:
        """Whether this stage's formulas need more than a line, and so the slopes' room."""
        is_long = len(self.step.segment.optimizer.formulas) > 1 or self.step.shrinks
        return self._contents is STAGES["update"] and is_long

    def first_cell(self, example: int) -> Cell:
        """The one to spell out when only a row is chosen."""
        return self.all[self._contents.result].cell(self.near | {"example": example})

    def restyled(self, digits: int) -> Self:
        other = copy.copy(self)
        other.style = replace(self.style, digits=digits)
        return other

    def parameter(self, cell: Cell) -> int:
        """The place in θ of the weight or the bias that a cell is about."""
        weights, unit = self.landscape.network.places[self.layer - 1][0], cell.output or 0
        if cell.feature is None:
            return int(weights.stop) + unit
        return int(weights.start) + unit * self.sizes["feature"] + cell.feature

    def symbol(self, cell: Cell) -> str:
        """Of that parameter."""
        if not self.stage:
            return self.landscape.symbols[self.parameter(cell)]
        unit = (cell.output or 0) + 1
        if cell.feature is None:
            return self.own.b + subscript(unit)
        return self.own.W + subscript(f"{unit},{cell.feature + 1}")

    def value(self, cell: Cell) -> float:
        if cell.example is not None:
            column = self._by_row[cell.matrix][:, self._examples.index(cell.example)]
            return float(column[cell.feature or cell.output or 0])
        match cell.matrix:
            case "share":
                error = self.value(Cell("dZ", None, cell.output, self.near["example"]))
                return error * self.value(Cell("X", cell.feature, None, self.near["example"]))
            case "w" | "b":
                values = self.step.theta
            case "dw" | "db":
                values = self.step.gradient
            case _:
                values = self.step.values["next"]
        return float(values[self.parameter(cell)])

    def down(self, matrix: Matrix) -> list[range]:
        return self.slots[matrix.down] if matrix.down else [range(1)]

    def across(self, matrix: Matrix) -> list[range]:
        return self._across[matrix.across] if matrix.across else [range(1)]

    def cell(self, matrix: Matrix, down: range, across: range) -> Cell:
        places = ((matrix.down, down.start), (matrix.across, across.start))
        is_gap = max(len(down), len(across)) > 1
        return matrix.cell({axis: at for axis, at in places if axis}, gap=is_gap)

    def shows(self, axis: Axis, at: int) -> bool:
        """Whether no matrix leaves out that place."""
        across = (self.across(matrix) for matrix in self.all.values() if matrix.across == axis)
        return all(range(at, at + 1) in slots for slots in (self.slots[axis], *across))

    def on_show(self, pattern: Cell) -> list[Cell]:
        """The cells that fit a pattern in which None is any place, or the gaps that hide them."""
        if not (matrix := self.all.get(pattern.matrix)):
            return []

        def fitting(axis: Axis | None, slots: list[range]) -> list[range]:
            at = getattr(pattern, axis) if axis else None
            return [slot for slot in slots if at is None or at in slot]

        return [
            self.cell(matrix, down, across)
            for down in fitting(matrix.down, self.down(matrix))
            for across in fitting(matrix.across, self.across(matrix))
        ]

    def names(self, axis: Axis) -> Sequence[str]:
        """Of the layer's inputs or units. The one output of a regression needs none."""
        design = self.landscape.design
        if axis == "feature" and self.layer == 1:
            return design.features
        if axis == "feature" or not self.own.last:
            return [f"unit {unit + 1}" for unit in range(self.sizes[axis])]
        if design.classes and self.landscape.outputs > 1:
            return design.classes
        return ["output"] if self.stage else []

    def shape(self, matrix: Matrix) -> str:
        return " × ".join(f"{self.sizes[a] if a else 1:,}" for a in (matrix.down, matrix.across))

    def texts(self, matrix: Matrix) -> dict[Cell, str]:
        """In one style for each matrix, or for each feature of X, as those have their own units."""
        if matrix.key == "X" and self.layer == 1:
            features = (slot.start for slot in (*self.slots["feature"], *self._across["feature"]))
            groups = (self._written(Cell("X", j), to_scale) for j in set(features))
            return {cell: text for group in groups for cell, text in group.items()}
        if self.stage:  # errors keep their digits however small: that is how a gradient vanishes
            return self._written(Cell(matrix.key), to_scale)
        if matrix.across != "example":
            return self._written(Cell(matrix.key), each_legible)
        # Probabilities, and their errors and losses, are small or large compared with 1.
        scale = [1.0] if "A" in self.all and matrix.key in ("A", "dZ", "loss") else []
        return self._written(Cell(matrix.key), to_scale, scale)

    def _written(
        self, pattern: Cell, styled: ColumnStyle, scale: Iterable[float] = ()
    ) -> dict[Cell, str]:
        values = {cell: self.value(cell) for cell in self.on_show(pattern) if not cell.gap}
        written = styled([*values.values(), *scale], self.style.digits)
        if written == NumberStyle(None, self.style.digits) and self.style.digits < MANY_DIGITS:
            written = NumberStyle(None, 2)  # a power of ten takes the room of the others
        return {cell: written(value) for cell, value in values.items()}

    @cached_property
    @np.errstate(all="ignore")
    def _by_row(self) -> dict[str, Floats]:
        """The matrices that have a column for each example, with only the columns on show."""
        step, network = self.step, self.landscape.network
        rows = step.rows(np.array([*map(step.training_row, self._examples)]), self.layer)
        X, classes = rows.x[: self.sizes["feature"]], np.arange(network.outputs)[:, None]
        Y = (classes == rows.y) * 1.0 if network.outputs > 1 else rows.y[None]
        values = {"X": X, "Z": rows.z, "A": rows.a, "Y": Y, "dZ": rows.dz, "loss": rows.loss[None]}
        if self._contents is BACK_A_LAYER:
            W, _ = network.layers(step.theta)[self.layer - 1]
            dX, slopes = W.T @ rows.dz, network.activation.slope(X)
            values |= {"dX": dX, "g": slopes, "dZ before": dX * slopes}
        return values

    def _has(self, key: str) -> bool:
        if key in ("b", "db", "next b") and not self.landscape.network.bias:
            return False
        if key in ("dw", "db"):
            return not self.has_long_update
        if key in ("Z", "A"):  # the stages after the forward pass need only the predictions
            return key in (self.predictions, self._contents.result)
        return True

    def _matrix(self, key: str, label: str) -> Matrix:
        down, across = SHAPES[key]
        if key not in self._contents.transposed:
            return Matrix(key, label, down, across)
        is_vector = not self.stage and self.sizes["output"] == 1  # w is a column by convention
        return Matrix(key, label if is_vector else f"{label}ᵀ", across, down)

    def _labels(self) -> dict[str, str]:
        own, before, notation, landscape = self.own, self.before, self.own.notation, self.landscape
        row = f"^{{({self.step.table_row(self.near['example']) + 1})}}"
        error = notation.error_of.format(notation.of_row("Z", "", row))
        labels = {
            "w": own.W, "dw": own.dW, "next w": f"next {own.W}",
            "b": own.b, "db": own.db, "next b": f"next {own.b}",
            "Z": f"{own.A} = {own.Z}" if self.predictions == "Z" else own.Z,
            "X": before.A, "A": own.A, "Y": notation.names["Y"], "loss": "loss", "dZ": own.dZ,
            "dX": before.dA, "g": f"g′({before.Z})", "dZ before": before.dZ,
            "share": f"{error} {before.notation.of_row('A', '', row)}ᵀ",
        }  # fmt: skip
        if self.stage:
            return labels
        # A regression has room for each formula beside its matrix.
        score = notation.products[landscape.outputs > 1] + (" + b" if self._has("b") else "")
        scores = own.A if self.predictions == "Z" and not notation.by_matrices else labels["Z"]
        error = notation.translated(landscape.loss.gradient_formula)
        return labels | {
            "Z": f"{scores} = {score}",
            "A": notation.translated(f"A = {landscape.model.formula}"),
            "dZ": f"dZ = {error}" if notation.by_matrices else error,
        }
