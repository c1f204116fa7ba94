"""Which labels of a target count as 1 and as 0."""

from contextlib import suppress

import numpy as np

from gdviz.common.arrays import Floats
from gdviz.common.errors import InputError, listing
from gdviz.data.table import Column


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


def binary_target(
    column: Column, values: Floats, positive: str | None
) -> tuple[Floats, tuple[str, str]]:
    """`values` of `column` as 0 and 1, and the names of those two classes."""
    present = np.unique(values)
    if len(present) < 2:
        raise InputError(
            f"“{column.name}” has only one class ({_labels(column, present)}) in the rows used. "
            "Logistic regression needs two.",
            "target",
        )
    if positive is None and len(present) > 2:
        raise InputError(
            f"“{column.name}” has {len(present):,} classes: {_labels(column, present)}. "
            "Logistic regression needs two. --positive sets one against the rest.",
            "positive",
        )
    one = present[-1] if positive is None else value_of(column, positive, "positive")
    if one not in present:
        raise InputError(f"No usable row has the positive class “{positive}”.", "positive")
    rest = present[present != one]
    zero = column.label(rest[0]) if len(rest) == 1 else f"not {column.label(one)}"
    return (values == one).astype(np.float64), (zero, column.label(one))


def _labels(column: Column, values: Floats) -> str:
    labels = [column.label(value) for value in values[:12]]
    return listing(labels) + (" …" if len(values) > 12 else "")
