"""What a worksheet gives and what it asks. Nothing here paints.

A large step is cut down to a few rows and features. What the others add to each sum is given, so
the student still arrives at the run's own numbers.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest
from string import Formatter
from typing import NamedTuple

import numpy as np

from gdviz.common.arrays import Floats
from gdviz.common.errors import InputError
from gdviz.common.numbers import count
from gdviz.engine.analysis.step import Step
from gdviz.engine.problems.function_landscape import FunctionLandscape
from gdviz.engine.problems.landscape import Landscape
from gdviz.engine.problems.parameter_names import subscript
from gdviz.gui.panels.step.formulas import ALL_ROWS, TYPED, Formula, cost, formulas, slope, update
from gdviz.gui.panels.step.matrices import ByAxis, Cell, Matrices
from gdviz.gui.panels.step.spelling import spell
from gdviz.maths.models import Task
from gdviz.teaching.notation import Style, as_factor, cancelled_digits

MAX_CLASSES = 12
MAX_FEATURES = 3
MAX_SEARCHED = 1000  # rows
MAX_LINES = 24  # for the rows, if all of them are to be worked
SOME_LINES = 12  # and if only some are
TO_UPDATE = "← means “becomes”."


class Table(NamedTuple):
    header: list[str]  # formulas
    rows: list[list[str]]  # a name in the user's words, and then numbers


class Section(NamedTuple):
    """Each item is a sentence, a table, a list of given formulas, or an exercise."""

    title: str
    items: Sequence[str | Table | list[str] | Formula]


def require_few_classes(landscape: Landscape) -> None:
    if landscape.outputs > MAX_CLASSES:
        raise InputError(
            f"A worksheet takes up to {MAX_CLASSES} classes, and this target has "
            f"{landscape.outputs:,}. That is too many scores to work out by hand."
        )


@np.errstate(all="ignore")
def sections(step: Step, style: Style) -> list[Section]:
    require_few_classes(step.trace.landscape)
    if step.trace.landscape.hidden:
        raise InputError("A network has no worksheet. Open This step in the window instead.")
    if not np.isfinite([step.cost, *step.gradient, *step.values["next"]]).all():
        advice = "Choose an earlier iteration." if step.t else "Use a smaller α or another start."
        raise InputError(
            f"At iteration {step.t:,} the numbers are too large, or not defined. {advice}"
        )
    if not isinstance(landscape := step.trace.landscape, FunctionLandscape):
        return _Regression(step, style).sections()
    given = _for_update(step, replace(style, digits=style.digits + 3), [0, 1])
    lines = [line for line in formulas(step, style) if line.phase != "Update"]
    lines = [replace(line, rule="") if line.phase == "Error" else line for line in lines]
    return [
        Section("Given", [f"J(x, y) = {landscape.function.formula}", *given]),
        Section("1. The cost and its slopes", lines),
        Section("2. The update", [TO_UPDATE, *_updates(step, style, [0, 1])]),
    ]


def _for_update(step: Step, style: Style, worked: Sequence[int]) -> Iterator[list[str]]:
    """What the optimizer's formulas use but do not work out: its settings, then the rest."""
    optimizer, values = step.segment.optimizer, step.values
    symbols = step.trace.landscape.symbols
    settings = {"lr": "α"} | {setting.name: setting.symbol for setting in optimizer.settings}
    used = (key for rule in optimizer.formulas.values() for _, key, _, _ in Formatter().parse(rule))
    keys = [key for key in dict.fromkeys(used) if key and key not in (*optimizer.formulas, "g")]
    own = [key for key in keys if key not in settings and np.shape(values[key]) == step.theta.shape]
    shared = [key for key in keys if key not in own]
    yield [f"{settings.get(key, key)} = {style.number(np.ravel(values[key])[0])}" for key in shared]
    if not own:
        yield [f"{symbols[j]} = {style.number(step.theta[j])}" for j in worked]
    for j in worked if own else ():
        memory = (f"{key.removesuffix('0')} = {style.number(values[key][j])}" for key in own)
        yield [f"{symbols[j]} = {style.number(step.theta[j])}", *memory]


def _updates(step: Step, style: Style, worked: Sequence[int]) -> Iterator[str | Formula]:
    for j in worked:
        if len(lines := update(step, style, j)) > 1:
            yield f"For {step.trace.landscape.symbols[j]}:"
        yield from lines


def _added(name: str, terms: Sequence[tuple[str, str]], rest: str, result: str) -> Formula:
    """Each term in symbols and in numbers. `rest` is what those that are left out add up to."""
    terms = [*terms, (rest, rest)] if rest else terms
    rule, working = (" + ".join(term[side] for term in terms) for side in (0, 1))
    return Formula("", name, rule, working, result)


def _largest(values: Floats, most: int) -> list[int]:
    return sorted(np.argsort(-np.abs(values), kind="stable")[:most].tolist())


class _Regression:
    """With many classes, the slopes and the update are those of the first."""

    def __init__(self, step: Step, style: Style) -> None:
        self.step, self.style, self.notation = step, style, style.notation
        self.landscape = landscape = step.trace.landscape.data
        self.many = landscape.outputs > 1
        self.k = subscript(1) if self.many else ""
        # Those that add most to the slopes: with others, the given part would be the answer.
        lines = landscape.outputs + 3
        some = step.m if step.m * lines <= MAX_LINES else max(SOME_LINES // lines, 1)
        everyone = np.arange(step.m) if step.batch is None else step.batch
        self.examples = _largest(step.rows(everyone[:MAX_SEARCHED]).dz[0], some)
        self.rows = rows = step.rows(everyone[self.examples])
        self.features = _largest(rows.x[: landscape.network.inputs] @ rows.dz[0], MAX_FEATURES)
        self.worked = self._parameters(0)
        self.numbers = [step.table_row(example) + 1 for example in self.examples]
        self.marks = [f"^{{({number})}}" for number in self.numbers]
        self.exact = replace(style, digits=style.digits + self._extra_digits())

    def sections(self) -> list[Section]:
        updates = _updates(self.step, self.style, self.worked)
        return [
            Section("Given", [*self._given()]),
            Section("1. Each row's prediction, error and loss", [*self._by_row()]),
            Section("2. The cost and its slopes", [*self._cost(), *self._slopes()]),
            Section("3. The update", [TO_UPDATE, *updates]),
        ]

    def _spelled(self, key: str, output: int | None, example: int) -> Formula:
        """As the window has it."""
        near: ByAxis = {"feature": 0, "output": 0, "example": example}
        matrices = Matrices(self.step, self.style, near, {"feature": 1, "output": 4, "example": 1})
        return spell(matrices, Cell(key, None, output, example)).formula

    def _parameters(self, output: int) -> list[int]:
        """The places in θ of one class's weights on the sheet, and of its bias."""
        n, network = self.landscape.network.inputs, self.landscape.network
        weights = [output * n + j for j in self.features]
        return [*weights, network.outputs * n + output] if network.bias else weights

    def _extra_digits(self) -> int:
        """Near the optimum a slope is a small difference of large numbers."""
        rows, slopes = self.rows, np.abs(self.step.gradient[self.worked])
        size = max(np.abs(rows.z).max(), np.abs(rows.y).max()) * np.abs(rows.x).max()
        return 1 + cancelled_digits(size * len(self.examples) / self.step.m, slopes.max())

    def _j(self, feature: int) -> str:
        return subscript(feature + 1) if self.landscape.network.inputs > 1 else ""

    def _given(self) -> Iterator[str | Table | list[str]]:
        step, landscape, number = self.step, self.landscape, self.exact.number
        design, symbols = landscape.design, landscape.symbols
        scaled = " (scaled)" if landscape.scaled else ""
        for j in self.features:
            yield f"x{self._j(j)} is “{design.features[j]}”{scaled}."
        if self.many:
            named = (f"{k + 1} is “{name}”" for k, name in enumerate(design.classes or ()))
            yield f"Class {', '.join(named)}. yₖ is 1 if the row is in class k, and 0 if not."
        elif design.classes:
            yield f"y is 1 for “{design.classes[1]}” and 0 for “{design.classes[0]}”."
        else:
            yield f"y is “{design.target.name}”."
        header = ["row", *(f"x{self._j(j)}" for j in self.features), "class" if self.many else "y"]
        columns = np.vstack([self.rows.x[self.features], self.rows.y + self.many])
        rows = zip(self.numbers, columns.T, strict=True)
        yield Table(header, [[f"{row:,}", *map(number, values)] for row, values in rows])
        shared, *own = _for_update(step, self.exact, self.worked)
        yield [*self._constants(), *shared]
        yield from own
        for k in range(1, landscape.outputs):
            yield [f"{symbols[at]} = {number(step.theta[at])}" for at in self._parameters(k)]

    def _constants(self) -> Iterator[str]:
        step, landscape, number = self.step, self.landscape, self.exact.number
        problem, weights = landscape.problem, step.theta[landscape.network.is_weight]
        yield f"m = {step.m:,}"
        if step.batch is not None and (problem.l2 or problem.l1):
            yield f"{ALL_ROWS} = {landscape.rows:,}"
        for symbol, value in (("δ", landscape.loss.delta), ("λ", problem.l2), ("λ₁", problem.l1)):
            if value:
                yield f"{symbol} = {self.style.number(value, TYPED)}"
        if len(weights) > len(self.features):
            yield from [f"Σ w² = {number(float(weights @ weights))}"] if problem.l2 else []
            yield from [f"Σ |w| = {number(np.abs(weights).sum())}"] if problem.l1 else []

    def _by_row(self) -> Iterator[str | list[str] | Formula]:
        landscape, loss = self.landscape, self.landscape.loss
        if self.step.m > len(self.examples):
            yield f"Work out {len(self.examples)} of the {self.step.m:,} rows of this step."
        if others := landscape.network.inputs - len(self.features):
            yield f"The last number in each score comes from {count(others, 'other feature')}."
        if "log" in loss.formula:
            yield "log is the natural logarithm."
        if "clip" in loss.gradient_formula:
            yield "clip keeps a number between the two limits."
        cases = dict.fromkeys(self.notation.of_row(loss.formula_at(e), i="") for e in (0, np.inf))
        if len(cases) > 1:  # to print the one that applies would give part of the answer away
            yield "Use the first loss if the error is between −δ and δ, and the second if not."
            yield [f"loss = {case}" for case in cases]
        for i, example in enumerate(self.examples):
            yield from (self._score(i, k) for k in range(landscape.outputs))
            if self.many:  # on paper, softmax must be written out
                for k in sorted({0, int(self.rows.y[i])}):
                    own, each = (f"z{mark}{self.marks[i]}" for mark in (subscript(k + 1), "_k"))
                    rule = f"e^{{{own}}} / {{Σ_k e^{{{each}}}}}"
                    yield replace(self._spelled("A", k, example), rule=rule)
            elif landscape.model.task is not Task.NUMBER:
                yield self._spelled("A", 0, example)
            yield self._spelled("dZ", 0, example)
            line = self._spelled("loss", None, example)
            yield replace(line, rule="") if len(cases) > 1 else line

    def _score(self, i: int, output: int) -> Formula:
        landscape, operand, mark = self.landscape, self.exact.operand, self.marks[i]
        theta, x, terms = self.step.theta, self.rows.x[:, i], []
        for at, j in zip_longest(self._parameters(output), self.features):
            symbol, value = landscape.symbols[at], operand(float(theta[at]))
            if j is not None:
                symbol, value = f"{symbol} x{self._j(j)}{mark}", f"{value} × {operand(float(x[j]))}"
            terms.append((symbol, value))
        others = np.delete(np.arange(landscape.network.inputs), self.features)
        weights = landscape.network.to_matrix(theta)[output, others]
        rest = operand(weights @ x[others]) if len(others) else ""
        name = f"z{subscript(output + 1) if self.many else ''}{mark}"
        if landscape.model.task is Task.NUMBER:  # the score is the prediction
            name = self.notation.of_row("A", "", mark)
        return _added(name, terms, rest, self.style.number(self.rows.z[output, i]))

    def _sum(self, name: str, terms: list[tuple[str, str]], own: float, total: float) -> Formula:
        """Over all the rows of the step, of which those on the sheet give `own`."""
        extra = cancelled_digits(total, own)  # or the rest would look like the total
        rest = self.exact.operand(total - own, extra) if self.step.m > len(terms) else ""
        return _added(name, terms, rest, self.style.number(total, extra + 1))

    def _cost(self) -> Iterator[str | Formula]:
        step, losses = self.step, self.rows.loss
        if others := step.m - len(self.examples):
            yield f"The number at the end of a sum comes from {count(others, 'other row')}."
        if self.many:
            yield "Work out the slopes for class 1. Those for the other classes go the same way."
        marked = zip(self.marks, losses, strict=True)
        terms = [(f"loss{mark}", self.exact.operand(loss)) for mark, loss in marked]
        yield (total := self._sum("Σ loss", terms, losses.sum(), step.sums[0]))
        line = cost(step, self.style)
        penalty = line.rule.removeprefix(self.notation.cost(self.landscape.loss))
        working = [f"{total.result} / {step.m:,}", *line.working.split(" + ")[1:]]
        yield replace(line, rule=f"1 / m Σ loss{penalty}", working=" + ".join(working))

    def _slopes(self) -> Iterator[Formula]:
        step, loss, operand = self.step, self.landscape.loss, self.exact.operand
        for at, feature in zip_longest(self.worked, self.features):
            j, dz = None if feature is None else self._j(feature), self.rows.dz[0]
            x, terms = self.rows.x[-1 if feature is None else feature], []  # the bias's are ones
            for i, mark in enumerate(self.marks):
                symbol, value = as_factor(self.notation.error(loss, self.k, mark)), operand(dz[i])
                if j is not None:
                    symbol, value = f"x{j}{mark} {symbol}", f"{operand(x[i])} × {value}"
                terms.append((symbol, value))
            name = self.notation.slope_rule(loss, self.k, j).removeprefix("1 / m ")
            yield self._sum(name, terms, (x * dz).sum(), float(step.sums[1][at]))
            yield slope(step, self.style, at)
