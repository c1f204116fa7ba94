"""Which labels of a target are its classes, and their numbers from 0."""

from contextlib import suppress
from typing import NoReturn

import numpy as np

from gdviz.common.arrays import Floats
from gdviz.common.errors import InputError, listing
from gdviz.data.problem import Problem
from gdviz.data.table import Column
from gdviz.maths.models import Task

MAX_CLASSES = 100
_ONE_AGAINST_THE_REST = "--positive sets one against the rest."


def value_of(column: Column, label: object, option: str) -> float:
    """The value in `column` that `label` names."""
    text = str(label).strip()
    if column.kind == "number":
        with suppress(ValueError):
            if (number := float(label if isinstance(label, bool) else text)) in column.distinct:
                return number
    elif text in column.levels:
        return column.levels.index(text)
    else:
        alike = [i for i, level in enumerate(column.levels) if level.casefold() == text.casefold()]
        if len(alike) == 1:
            return alike[0]
    raise InputError(
        f"“{column.name}” has no value “{label}”. It holds: {_labels(column, column.distinct)}.",
        option,
    )


def require_classes(column: Column, problem: Problem) -> None:
    """Refuse a target that has more classes than the model can tell apart."""
    if problem.task is Task.MANY_CLASSES:
        if problem.positive is not None or problem.negative is not None:
            raise InputError(
                "Softmax regression tells all the classes apart, so none is the positive one.",
                "model",
            )
        if column.has_more_than(MAX_CLASSES):
            raise InputError(
                f"“{column.name}” has over {MAX_CLASSES} different values, and softmax regression "
                f"takes up to {MAX_CLASSES} classes.",
                "model",
                hint=_ONE_AGAINST_THE_REST,
            )
    elif (
        has_classes(column, problem)
        and problem.positive is None
        and problem.negative is None
        and column.has_more_than(MAX_CLASSES)
    ):
        _refuse_several(column, column.distinct)


def has_classes(column: Column, problem: Problem) -> bool:
    return problem.task is not Task.NUMBER or column.kind != "number"


def numbered_classes(
    column: Column, values: Floats, problem: Problem
) -> tuple[Floats, tuple[str, ...]]:
    """`values` of `column` as 0, 1 and so on, and the names of those classes."""
    present = np.unique(values)
    if len(present) < 2:
        raise InputError(
            f"“{column.name}” has only one class ({_labels(column, present)}) in the rows used. "
            "A model needs at least two.",
            "target",
        )
    if problem.task is Task.MANY_CLASSES:
        return present.searchsorted(values).astype(np.float64), tuple(map(column.label, present))
    positive = problem.positive
    if positive is None and problem.negative is not None:
        is_zero, (rest, zero) = _against_the_rest(column, values, problem.negative, "negative")
        return 1 - is_zero, (zero, rest)
    if positive is None and len(present) > 2:
        _refuse_several(column, present)
    label = column.label(present[-1]) if positive is None else positive
    return _against_the_rest(column, values, label, "positive")


def _against_the_rest(
    column: Column, values: Floats, label: str, side: str
) -> tuple[Floats, tuple[str, str]]:
    """1 where `values` are of the class `label`; and the names of the rest and of that class."""
    one = value_of(column, label, side)
    if not (chosen := values == one).any():
        raise InputError(f"No usable row has the {side} class “{label}”.", side)
    rest = np.unique(values[~chosen])
    name = column.label(rest[0]) if len(rest) == 1 else f"not {column.label(one)}"
    return chosen.astype(np.float64), (name, column.label(one))


def _refuse_several(column: Column, present: Floats) -> NoReturn:
    raise InputError(
        f"“{column.name}” has {len(present):,} classes: {_labels(column, present)}. "
        "Logistic regression needs two, and softmax regression takes more.",
        "positive",
        hint=_ONE_AGAINST_THE_REST,
    )


def _labels(column: Column, values: Floats) -> str:
    return listing(values, text=column.label)
