"""From input columns to features: 0/1 columns for categories, and polynomial terms."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np

from gdviz.common.arrays import Floats
from gdviz.common.errors import InputError
from gdviz.common.number_style import superscript
from gdviz.data.limits import MAX_CELLS, MAX_COLUMNS
from gdviz.data.table import Column


@dataclass(frozen=True)
class Term:
    """One feature: the product of some inputs, or whether one input is at some `level`."""

    name: str
    inputs: tuple[int, ...]
    level: float | None = None


def plan_terms(
    columns: Sequence[Column], values: Sequence[Floats], categorical: set[str], degree: int
) -> list[Term]:
    """The features for `columns`, whose `values` are those of the rows in use."""
    levels = {
        i: np.unique(values[i])
        for i, column in enumerate(columns)
        if column.kind != "number" or column.name in categorical
    }
    numbers = [i for i in range(len(columns)) if i not in levels]
    varying = [i for i in numbers if degree > 1 and values[i].min() < values[i].max()]
    products = math.comb(len(varying) + degree, degree) - 1 - len(varying)
    _check_size(len(numbers) + sum(map(len, levels.values())) + products, len(values[0]), degree)

    terms = []
    for i, column in enumerate(columns):
        if i in levels:
            later = levels[i][1:] if len(levels[i]) > 1 else levels[i]  # one level is a constant
            terms += [Term(f"{column.name}={column.label(level)}", (i,), level) for level in later]
        else:
            terms.append(Term(column.name, (i,)))
    for power in range(2, degree + 1):
        for inputs in combinations_with_replacement(varying, power):
            factors = (
                columns[i].name + (superscript(times) if times > 1 else "")
                for i, times in Counter(inputs).items()
            )
            terms.append(Term("·".join(factors), inputs))
    return terms


@np.errstate(over="ignore", invalid="ignore")
def encode(terms: Sequence[Term], values: Sequence[Floats]) -> Floats:
    """The n × m features of k inputs of m values each."""
    X = np.empty((len(terms), len(values[0])))
    for row, term in zip(X, terms, strict=True):
        first, *others = (values[i] for i in term.inputs)
        row[:] = first if term.level is None else first == term.level
        for factor in others:
            row *= factor
    return X


def _check_size(features: int, rows: int, degree: int) -> None:
    if features > MAX_COLUMNS or features * rows > MAX_CELLS:
        raise InputError(
            f"That makes {features:,} features on {rows:,} rows; the limits are {MAX_COLUMNS:,} "
            f"features and {MAX_CELLS:,} cells. Use fewer features or a lower degree.",
            "degree" if degree > 1 else "features",
        )
