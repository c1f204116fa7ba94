"""From a table and a problem to the matrices of the formulas."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np

from gdviz.common.arrays import Flags, Floats, Indices
from gdviz.common.errors import InputError, listing
from gdviz.common.numbers import count, is_number, parse_number
from gdviz.data.classes import has_classes, numbered_classes, value_of
from gdviz.data.dates import Days, as_input
from gdviz.data.encoding import Term, encode, plan_terms
from gdviz.data.filling import filled, stand_in
from gdviz.data.first_rows import first_rows, require_every_class
from gdviz.data.problem import Problem
from gdviz.data.scaling import FeatureStats
from gdviz.data.table import Column, Table
from gdviz.maths.models import Task

LARGEST = 1e153  # the square of a value, which the cost needs, must fit in a float


@dataclass(frozen=True, eq=False)
class Examples:
    X: Floats  # n × m, in the file's units
    y: Floats
    rows: Indices  # where each stands in the design's columns

    @cached_property
    def variance(self) -> float:
        """Of the target."""
        stats = FeatureStats.of(self.y[None])
        return 0.0 if stats.constant[0] else float(stats.deviation[0] ** 2)


@dataclass(frozen=True, eq=False)
class Design:
    """`target` and `inputs` are as the model sees them: gaps filled if so chosen, and any supplied
    validation rows after those of the table."""

    table: Table
    target: Column
    inputs: tuple[Column, ...]
    terms: tuple[Term, ...]
    training: Examples
    validation: Examples | None
    stats: FeatureStats
    bias: bool
    classes: tuple[str, ...] | None  # the names of 0, 1 and so on
    constants: tuple[Term, ...]  # left out
    skipped: Flags  # for each row of the table: it misses a value in use
    fills: bool
    shuffled: bool  # only some training rows are used, and the first would be no fair sample

    @cached_property
    def features(self) -> list[str]:
        return [term.name for term in self.terms]

    @property
    def rows(self) -> int:
        """Those of the table in use, for training or validation."""
        held = self.validation and not self.has_supplied
        return len(self.training.y) + (self.validation_rows if held else 0)

    @property
    def validation_rows(self) -> int:
        return len(self.validation.y) if self.validation else 0

    @property
    def has_supplied(self) -> bool:
        """Whether the validation rows came with the data, and are no share of the table."""
        return len(self.target.values) > self.table.rows

    def stand_in(self, index: int) -> float:
        """What a gap in one input becomes, or NaN if it stays a gap."""
        column = self.inputs[index]
        if not self.fills or (column.kind == "number" and self.is_category(index)):
            return np.nan
        value = stand_in(column, self.training.rows)
        return value if column.kind == "number" or value in self.levels(index) else np.nan

    def example_at(self, row: int | None) -> int | None:
        """Which training example a row of the table is, if it is one."""
        rows = self.training.rows
        place = len(rows) if row is None else int(rows.searchsorted(row))
        return place if place < len(rows) and rows[place] == row else None

    def encode(self, values: Sequence[Floats]) -> Floats:
        """The features for new values of the inputs."""
        return encode(self.terms, values)

    def input_value(self, index: int, given: object) -> float:
        """A typed number or label as a value of one input."""
        column = self.inputs[index]
        if isinstance(column, Days):
            with suppress(InputError):
                return parse_number(str(given))
            return float(column.count([str(given)])[0])
        if column.kind != "number" or index in self._categories:
            return value_of(column, given, column.name)
        if is_number(given):
            return float(given)  # type: ignore[arg-type]
        text = str(given).strip()
        if text.endswith("%") and np.nanmax(np.abs(column.values)) > 1:  # not fractions
            text = text.removesuffix("%")  # 85% is 85, as in a file
        return parse_number(text, column.name)

    @cached_property
    def _categories(self) -> set[int]:
        return {term.inputs[0] for term in self.terms if term.level is not None}

    def is_category(self, index: int) -> bool:
        return index in self._categories

    def levels(self, index: int) -> Floats:
        """The values that a category takes in the rows used."""
        rows = [part.rows for part in (self.training, self.validation) if part]
        return np.unique(self.inputs[index].values[np.concatenate(rows)])


def design_for(table: Table, problem: Problem, seed: int) -> Design:
    target = table.column(problem.target, "target")
    inputs = tuple(table.column(name, "features") for name in problem.features)
    inputs = tuple(c if c is target else as_input(c, problem.categorical) for c in inputs)
    if not inputs:
        raise InputError(f"There is no feature to predict “{target.name}” from.", "features")
    if target in inputs:
        raise InputError(f"“{target.name}” is the target, so it cannot be a feature.", "features")
    skipped = _incomplete(target, inputs, problem)
    rows = np.flatnonzero(~skipped & _in_classes(target, problem))
    held = _held_out(len(rows), problem.validation, seed)
    own = len(rows)
    training, shuffled = first_rows(rows[~held], problem.rows, (target, *inputs), seed)
    if supplied := bool(table.supplied_rows and not problem.validation):
        target, inputs = target.with_supplied(), tuple(c.with_supplied() for c in inputs)
    if problem.fill:
        inputs = tuple(filled(c, training, category=_is_category(c, problem)) for c in inputs)
    if supplied:
        rows = np.append(rows, _usable_supplied(target, inputs, problem, rows, table.rows))
        held = rows >= table.rows
    values = [c.values if len(rows) == len(c.values) else c.values[rows] for c in inputs]
    y, classes = target.values[rows], None
    if has_classes(target, problem):
        y, classes = numbered_classes(target, y, problem)

    terms = plan_terms(inputs, [v[:own] for v in values], set(problem.categorical), problem.degree)
    if problem.rows:
        used = held | np.isin(rows, training)
        if classes and problem.task is not Task.NUMBER:
            require_every_class(y[used & ~held], y[~held], classes)
        values, y, rows, held = [v[used] for v in values], y[used], rows[used], held[used]
    parts = _split(Examples(encode(terms, values), y, rows), held)
    with np.errstate(all="ignore"):
        stats = FeatureStats.of(parts[0].X)
    _check_sizes(terms, stats, target, y)
    kept = ~stats.constant | ((stats.high != 0) & (not problem.bias))
    if not kept.all():
        parts = [Examples(part.X[kept], part.y, part.rows) for part in parts]
    if not kept.any() and not problem.bias:
        raise InputError("Every feature is zero and there is no bias: nothing to learn.", "bias")
    return Design(
        table,
        target,
        inputs,
        terms=tuple(compress(terms, kept)),
        training=parts[0],
        validation=parts[1] if parts[1:] else None,
        stats=stats.pick(kept),
        bias=problem.bias,
        classes=classes,
        constants=tuple(compress(terms, ~kept)),
        skipped=skipped,
        fills=problem.fill,
        shuffled=shuffled,
    )


def rows_in_use(table: Table, problem: Problem) -> int:
    """What `Design.rows` would be with no limit on the rows, without making the design."""
    target, inputs = table.column(problem.target), [*map(table.column, problem.features)]
    inputs = [as_input(column, problem.categorical) for column in inputs]
    return int((~_incomplete(target, inputs, problem) & _in_classes(target, problem)).sum())


def _is_category(column: Column, problem: Problem) -> bool:
    return column.kind != "number" or column.name in problem.categorical


def _incomplete(target: Column, inputs: Sequence[Column], problem: Problem) -> Flags:
    """A target is never filled: that would make up the answer."""
    gappy = [column for column in (target, *(() if problem.fill else inputs)) if column.missing]
    skipped = np.zeros(len(target.values), dtype=bool)
    for column in gappy:
        skipped |= np.isnan(column.values)
    if skipped.all():
        names = listing([column.name for column in gappy])
        raise InputError(f"No usable row: every row has a gap in one of {names}.", "features")
    return skipped


def _in_classes(target: Column, problem: Problem) -> Flags | bool:
    if problem.negative is None or problem.positive is None:
        return True
    pair = [value_of(target, getattr(problem, side), side) for side in ("negative", "positive")]
    if pair[0] == pair[1]:
        raise InputError("The positive and the negative class must differ.", "negative")
    return np.isin(target.values, pair)


def _usable_supplied(
    target: Column, inputs: Sequence[Column], problem: Problem, training: Indices, first: int
) -> Indices:
    """Those from row `first` on with no gap, and no label that the training rows lack."""
    usable = np.ones(len(target.values) - first, dtype=bool)
    for column in (target, *inputs):
        values = column.values[first:]
        labels = has_classes(target, problem) if column is target else _is_category(column, problem)
        usable &= np.isin(values, column.values[training]) if labels else ~np.isnan(values)
        if not usable.any():
            new = ", or has a label that no training row has" if labels else ""
            raise InputError(
                f"No supplied validation row can be used: “{column.name}” is missing{new}.",
                "validation",
            )
    return first + np.flatnonzero(usable)


def _held_out(m: int, share: float, seed: int) -> Flags:
    if not share:
        return np.zeros(m, dtype=bool)
    held = np.random.default_rng(seed).permutation(m) < max(round(share * m), 1)
    if held.all():
        raise InputError(
            f"Holding out {share:.0%} of {count(m, 'row')} leaves none to train on.", "validation"
        )
    return held


def _split(examples: Examples, held: Flags) -> list[Examples]:
    """The training examples and, if some are `held` out, the validation ones."""
    if not held.any():
        return [examples]
    return [
        Examples(examples.X.compress(part, axis=1), examples.y[part], examples.rows[part])
        for part in (~held, held)
    ]


def _check_sizes(terms: Sequence[Term], stats: FeatureStats, target: Column, y: Floats) -> None:
    fits = (stats.low > -LARGEST) & (stats.high < LARGEST)
    huge = [term.name for term in compress(terms, ~fits)]
    huge += [target.name] if max(y.max(), -y.min()) >= LARGEST else []
    if huge:
        raise InputError(
            f"{listing(huge)}: values beyond ±{LARGEST:g} are too large to square.", "features"
        )
