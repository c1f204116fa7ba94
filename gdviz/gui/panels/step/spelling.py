"""How one entry of a matrix is made: from which other entries, and by what arithmetic."""

import math
import re
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from gdviz.common.arrays import Floats
from gdviz.engine.analysis.step import RowValues
from gdviz.engine.problems.parameter_names import subscript
from gdviz.gui.panels.step.formulas import TYPED, Formula, penalty_rule, slope_working, update
from gdviz.gui.panels.step.matrices import Axis, Cell, Matrices, around
from gdviz.gui.panels.step.symbols import ACTIVATION_FORMULAS, on_one_line
from gdviz.teaching.notation import cancelled_digits


class Spelling(NamedTuple):
    what: str  # in words, with the user's names
    formula: Formula
    sources: tuple[Cell, ...] = ()  # patterns of the cells that make it


@np.errstate(all="ignore")
def spell(matrices: Matrices, cell: Cell, room: int = 6) -> Spelling:
    """A sum gets `room` for that many terms."""
    speller, last = _Speller(matrices, cell, room), matrices.own.last
    ways: dict[str, Callable[[], Spelling]] = {
        # A regression has no matrix of next values, so its weights show their own update.
        **dict.fromkeys(("w", "b"), speller.parameter if matrices.stage else speller.next_value),
        **dict.fromkeys(("next w", "next b"), speller.next_value),
        **dict.fromkeys(("dw", "db"), speller.slope),
        "X": speller.feature if matrices.layer == 1 else speller.activation,
        "Z": speller.score,
        "A": speller.prediction if last else speller.activation,
        "Y": speller.target,
        "loss": speller.loss,
        "dZ": speller.error if last else speller.hidden_error,
        "dX": speller.passed_back,
        "g": speller.activation_slope,
        "dZ before": speller.hidden_error,
        "share": speller.share,
    }
    return ways[cell.matrix]()


def update_of(matrices: Matrices, cell: Cell) -> list[Formula]:
    """The optimizer's formulas for the parameter at a cell's place."""
    name = f"{{{matrices.symbol(cell)}}}"  # in braces, as it may be squared
    return update(matrices.step, matrices.style, matrices.parameter(cell), name)


class _Speller:
    """`k` and `i` are the marks of the cell's unit and row, such as ₂ and ⁽⁷⁾."""

    def __init__(self, matrices: Matrices, cell: Cell, room: int) -> None:
        self.matrices, self.cell, self.room = matrices, cell, room
        self.step, self.style, self.landscape = matrices.step, matrices.style, matrices.landscape
        self.value, self.notation = matrices.value(cell), matrices.own.notation
        self.example = matrices.near["example"] if cell.example is None else cell.example
        self.rows = self._rows([self.example], matrices.layer)
        self.many = self.landscape.outputs > 1
        self.output = cell.output or 0
        if self.many and cell.matrix == "loss":  # only the row's own class counts
            self.output = int(self.rows.y[0])
        self.k = subscript(self.output + 1) if self.many or not matrices.own.last else ""
        self.row = self.step.table_row(self.example) + 1
        self.i, self.in_row = f"^{{({self.row})}}", f" in row {self.row:,}"
        self.for_class = f" for {matrices.names('output')[self.output]}" if self.many else ""
        # The unit that the cell is about: one of this layer's, or one that feeds it.
        feeds = cell.output is None and cell.feature is not None
        self.layer = matrices.layer - 1 if feeds else matrices.layer
        self.unit = (cell.feature or 0) if feeds else self.output
        self.unit_notation = matrices.before.notation if feeds else self.notation
        self.of_unit = f" of unit {self.unit + 1}{self.in_row}"
        self.g = ACTIVATION_FORMULAS[self.landscape.problem.activation]

    def feature(self) -> Spelling:
        j, features = self.cell.feature or 0, self.landscape.design.features
        name = f"x{subscript(j + 1) if len(features) > 1 else ''}{self.i}"
        if not self.landscape.scaled:
            return Spelling(f"{features[j]}{self.in_row}", self._line(name))
        scaler, row = self.landscape.scaler, self.step.training_row(self.example)
        given = self.landscape.design.training.X[j, row]
        working = self._scaling(given, scaler.shift[j], scaler.unit[j])
        return Spelling(f"{features[j]}, scaled,{self.in_row}", self._line(name, "", working))

    def target(self) -> Spelling:
        design, scaler = self.landscape.design, self.landscape.scaler
        what, working = f"{design.target.name}{self.in_row}", ""
        if design.classes:
            counted = design.classes[self.output if self.many else 1]
            what += f" is {design.classes[int(self.rows.y[0])]}. 1 means {counted}"
        elif scaler.last:
            given = design.training.y[self.step.training_row(self.example)]
            what += ", standardised"
            working = self._scaling(given, scaler.target_shift, scaler.target_unit)
        return Spelling(what, self._line(f"y{self.k}{self.i}", "", working))

    def score(self) -> Spelling:
        matrices, own, scaler = self.matrices, self.matrices.own, self.landscape.scaler
        name = self.notation.of_row("Z", self.k, self.i)
        what = f"The score{self.for_class + self.in_row if own.last else self.of_unit}"
        if matrices.predictions == "Z":
            what = f"The prediction{self.in_row}"
            if scaler.last:
                unscaled = scaler.predictions(self.rows.z)[0, 0]
                what += f" ({self.style.number(unscaled)} in the file's units)"
            if not self.notation.by_matrices:
                name = self.notation.of_row("A", "", self.i)
        inputs = matrices.before.notation.of_row("A", "", self.i)
        rule = f"{own.W if matrices.stage else 'w'}{self.k} · {inputs}"
        W, b = self.landscape.network.layers(self.step.theta)[matrices.layer - 1]
        bias = None if b is None else b[self.output, 0]
        rule += "" if b is None else f" + {own.b}{self.k}"
        working = self._dot("feature", W[self.output], self.rows.x[: W.shape[1], 0], bias)
        parameters = Cell("w", output=self.output), Cell("b", output=self.output)
        sources = *parameters, Cell("X", example=self.example)
        return Spelling(what, self._line(name, rule, working), sources)

    def activation(self) -> Spelling:
        name, rule = self._of_unit("A"), self._of_unit(self.g.value)
        line = self._line(name, rule, self._activation_working(self.g.value_working))
        sources = (self.cell._replace(matrix="Z"),) if self.cell.matrix == "A" else ()
        return Spelling(f"The activation{self.of_unit}", line, sources)

    def prediction(self) -> Spelling:
        z, number = self.rows.z[:, 0], self.style.number
        extra = cancelled_digits(np.abs(z).max(), 1)  # a power needs the decimals of its exponent
        if self.many:
            rule = f"softmax(z{self.notation.layer}{self.i}){self.k}"
            powers = self._sum("output", lambda k: f"e^{{{number(z[k], extra)}}}")
            working = f"e^{{{number(z[self.output], extra)}}} / ({powers})"
            what = f"The probability{self.for_class}{self.in_row}"
        else:
            rule = f"1 / (1 + e^{{−z{self.notation.layer}{self.i}}})"
            working = f"1 / (1 + e^{{{number(-z[0], extra)}}})"
            what = f"The probability of {(self.landscape.design.classes or '01')[1]}{self.in_row}"
        line = self._line(self.notation.of_row("A", self.k, self.i), rule, working)
        return Spelling(what, line, (Cell("Z", example=self.example),))

    def loss(self) -> Spelling:
        formula = self.landscape.loss.formula_at(self.rows.a[self.output, 0] - self.rows.y[0])
        return self._from_prediction("The loss", f"loss{self.i}", formula)

    def error(self) -> Spelling:
        loss, stage = self.landscape.loss, self.matrices.stage
        name = self._error_of("Z") if stage else self.notation.error(loss, self.k, self.i)
        return self._from_prediction("The error", name, loss.gradient_formula)

    def passed_back(self) -> Spelling:
        W, _ = self.landscape.network.layers(self.step.theta)[self.layer]
        working = self._dot("output", W[:, self.unit], self.rows.dz[:, 0])
        sources = Cell("w", feature=self.unit), Cell("dZ", example=self.example)
        what = f"What comes back to unit {self.unit + 1}{self.in_row}"
        return Spelling(what, self._line(self._error_of("A"), "", working), sources)

    def activation_slope(self) -> Spelling:
        title, rule = self.landscape.network.activation.title, self._of_unit(self.g.slope)
        working = self._activation_working(self.g.slope_working, cancelled_digits(1, self.value))
        # A rule in words cannot stand between two equals signs.
        rule = "" if "," in rule else rule.replace("⊙ ", "")
        line = self._line(self._of_unit("g′(Z)"), rule, working)
        return Spelling(f"The slope of {title} at the score{self.of_unit}", line)

    def hidden_error(self) -> Spelling:
        network, operand = self.landscape.network, self.style.operand
        after = self._rows([self.example], self.layer + 1)
        W, _ = network.layers(self.step.theta)[self.layer]
        back = float(W[:, self.unit] @ after.dz[:, 0])
        slope = network.activation.slope(after.x[self.unit])[0]
        rule = f"{self._error_of('A')} × {self._of_unit('g′(Z)')}"
        line = self._line(self._error_of("Z"), rule, f"{operand(back)} × {operand(slope)}")
        made_of = ("dX", "g") if self.cell.matrix == "dZ before" else ()
        sources = tuple(self.cell._replace(matrix=key) for key in made_of)
        return Spelling(f"The error{self.of_unit}", line, sources)

    def share(self) -> Spelling:
        j, operand = self.cell.feature or 0, self.style.operand
        source = self.matrices.before.notation.of_row("A", subscript(j + 1), self.i)
        working = f"{operand(self.rows.dz[self.output, 0])} × {operand(self.rows.x[j, 0])}"
        line = self._line(f"{self._error_of('Z')} × {source}", "", working)
        sources = Cell("dZ", None, self.output, self.example), Cell("X", j, None, self.example)
        return Spelling(f"The share of row {self.row:,} in this slope", line, sources)

    def slope(self) -> Spelling:
        step, style, j = self.step, self.style, self.cell.feature
        at, symbol = self.matrices.parameter(self.cell), self.matrices.symbol(self.cell)
        shares = self._shares()
        # The total of all the rows is needed to check the rest. A regression has it on the right.
        if self.matrices.stage and "⋯" in shares:
            rule = f"1 / m ({shares}){'' if j is None else penalty_rule(step, symbol)}"
            working = slope_working(step, style, at)
        else:
            rule, working = "", slope_working(step, style, at, shares)
        line = self._line(on_one_line(self.notation.slope.format(symbol)), rule, working)
        inputs = () if j is None else (Cell("X", feature=j),)
        sources = Cell("dZ", output=self.output), *inputs
        return Spelling(f"The slope for the {self._parameter_in_words()}", line, sources)

    def parameter(self) -> Spelling:
        line = self._line(self.matrices.symbol(self.cell))
        return Spelling(f"The {self._parameter_in_words()}", line)

    def next_value(self) -> Spelling:
        key = self.cell.matrix.removeprefix("next ")
        sources = self.cell._replace(matrix=key), self.cell._replace(matrix=f"d{key}")
        line = update_of(self.matrices, self.cell)[-1]
        return Spelling(f"The next {self._parameter_in_words()}", line, sources)

    def _parameter_in_words(self) -> str:
        names, j = self.matrices.names, self.cell.feature
        if not self.matrices.stage:
            return ("bias" if j is None else f"weight of {names('feature')[j]}") + self.for_class
        unit = names("output")[self.output]
        return f"bias of {unit}" if j is None else f"weight from {names('feature')[j]} to {unit}"

    def _from_prediction(self, what: str, name: str, formula: str) -> Spelling:
        target, predictions = Cell("Y", None, self.output, self.example), self.matrices.predictions
        a, y = float(self.rows.a[self.output, 0]), float(self.rows.y[0])
        y = float(y == self.output) if self.many else y
        # Near its target, or near a probability of 1, only a prediction's last digits matter.
        gaps = (a - y, 1 - a) if predictions == "A" else (a - y,)
        extra = max(cancelled_digits(a, gap) for gap in gaps)
        numbers = {"a": self.style.operand(a, extra), "y": self.style.operand(y, extra)}
        numbers["z"] = self.style.operand(self.rows.z[self.output, 0], extra)
        numbers["δ"] = self.style.number(self.landscape.loss.delta or 0, TYPED)
        products = re.sub(r"(?<=[AYZayzδ)²]) (?=[AYZayzδ(]|log)", " × ", formula)
        working = re.sub(r"\b[AYZayzδ]\b", lambda found: numbers[found[0].lower()], products)
        if predictions == "A" and (a in (0, 1) or math.isnan(a)):
            working = ""  # a has lost its last digits, so the engine works from z
        rule = self.notation.of_row(formula, self.k, self.i)
        line = self._line(name, "" if rule == name else rule, working)
        sources = target, target._replace(matrix=predictions)
        return Spelling(what + self.for_class + self.in_row, line, sources)

    def _scaling(self, given: float, shift: float, unit: float) -> str:
        style, extra = self.style, cancelled_digits(given, given - shift)
        moved = f"({style.number(given, extra)} − {style.operand(shift, extra)})"
        return f"{moved if shift else style.number(given)} / {style.number(unit)}"

    def _activation_working(self, template: str, extra: int = 0) -> str:
        rows, number = self._rows([self.example], self.layer), self.style.number
        z, a = rows.z[self.unit, 0], rows.a[self.unit, 0]
        minus_z = number(-z, cancelled_digits(z, 1))  # a power needs the decimals of its exponent
        return template.format(z=number(z), minus_z=minus_z, a=self.style.operand(a, extra))

    def _dot(self, axis: Axis, left: Floats, right: Floats, bias: float | None = None) -> str:
        largest = np.abs(left * right).max(initial=abs(bias or 0))
        operand = partial(self.style.operand, extra=cancelled_digits(largest, self.value))
        products = self._sum(axis, lambda j: f"{operand(left[j])} × {operand(right[j])}")
        return " + ".join(filter(None, [products, "" if bias is None else operand(bias)]))

    def _shares(self) -> str:
        """What each row adds to a slope."""
        j, operand = self.cell.feature, self.style.operand
        examples = [slot.start for slot in self._slots("example")]
        rows = self._rows(examples, self.matrices.layer)
        dz, x = rows.dz[self.output], rows.x[-1 if j is None else j]
        largest = np.abs(dz * x).max() / self.step.m
        extra = cancelled_digits(largest, self.value) if len(examples) == self.step.m else 0

        def term(example: int) -> str:
            i = examples.index(example)
            error = operand(dz[i], extra)
            factors = [error] if j is None else [operand(x[i], extra), error]
            return " × ".join(reversed(factors) if self.matrices.stage else factors)  # dZ Aᵀ

        return self._sum("example", term)

    def _slots(self, axis: Axis) -> list[range]:
        """Those on show in the matrices, unless there is room for all, or for fewer."""
        size, shown = self.matrices.sizes[axis], self.matrices.slots[axis]
        fits = len(shown) <= self.room < size
        return shown if fits else around(size, self.matrices.near[axis], self.room)

    def _sum(self, axis: Axis, term: Callable[[int], str]) -> str:
        return " + ".join(term(slot.start) if len(slot) == 1 else "⋯" for slot in self._slots(axis))

    def _rows(self, examples: list[int], layer: int) -> RowValues:
        return self.step.rows(np.array([*map(self.step.training_row, examples)]), layer)

    def _of_unit(self, formula: str) -> str:
        mark = self.k if self.layer == self.matrices.layer else subscript(self.unit + 1)
        return self.unit_notation.of_row(formula, mark, self.i)

    def _error_of(self, letter: str) -> str:
        return on_one_line(self.notation.error_of.format(self._of_unit(letter)))

    def _line(self, name: str, rule: str = "", working: str = "") -> Formula:
        return Formula("", name, rule, working, self.style.number(self.value))
