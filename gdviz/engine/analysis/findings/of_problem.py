"""Findings about the data and the model, which hold however the run goes."""

from collections import Counter

import numpy as np

from gdviz.common.errors import listing
from gdviz.common.numbers import count
from gdviz.data.design import Design
from gdviz.data.table import Column
from gdviz.engine.analysis.findings.finding import Finding, quoted
from gdviz.engine.problems.data_landscape import DataLandscape
from gdviz.engine.runs.trace import Trace
from gdviz.maths.optimum.answer import NoOptimum, Separation

MAX_GROUPS = 3
MIN_TELLING = 10  # rows of each class
MAX_GAPPY = 2  # columns named


def separable(trace: Trace, landscape: DataLandscape) -> Finding | None:
    if not (isinstance(trace.solution, NoOptimum) and (found := trace.solution.separation)):
        return None
    design = landscape.design
    telling = _telling_feature(design) if found.pairs else None
    if found.pairs:
        split = _split_classes(design.classes or (), found.pairs)
        title, message = "Separable classes", f"{split}, so larger weights always lower the cost."
    else:
        title, message = "Partly separable classes", _split_rows(design, found, landscape.rows)
    message += " There is no best fit."
    if telling:
        message += f" “{telling}” alone gives the answer: leave it out if it comes from the target."
    if trace.halted == "nothing left":
        message += " The run stops when J stops falling."
    return Finding("separable", title, message)


def _telling_feature(design: Design) -> str | None:
    """One of several features that splits two classes by itself, as a grade does pass and fail."""
    if len(design.classes or ()) != 2 or len(design.inputs) < 2:
        return None
    X, y = design.training.X, design.training.y
    (low, high), (other_low, other_high) = (
        (X.min(axis=1, where=y == k, initial=np.inf), X.max(axis=1, where=y == k, initial=-np.inf))
        for k in (0, 1)
    )
    # Among very few rows, some feature does that by chance.
    apart = ((high < other_low) | (other_high < low)) & (min(y.sum(), (1 - y).sum()) >= MIN_TELLING)
    return design.terms[apart.argmax()].name if apart.any() else None


def _split_classes(classes: tuple[str, ...], pairs: tuple[tuple[int, int], ...]) -> str:
    if len(classes) == 2:
        return "A boundary splits the classes perfectly"
    times = Counter(k for pair in pairs for k in pair)
    apart = [name for k, name in enumerate(classes) if times[k] == len(classes) - 1]
    if len(apart) == len(classes):
        return "Boundaries split every class from every other"
    if apart:
        return f"Boundaries split {quoted(apart)} from every other class"
    named = [f"“{classes[i]}” from “{classes[j]}”" for i, j in pairs]
    return f"A boundary splits {listing(named, 3)}"


def _split_rows(design: Design, found: Separation, m: int) -> str:
    terms = [design.terms[j] for j in found.features]
    names = [term.name for term in terms]
    if len(names) > 2:
        names = list({design.inputs[i].name: None for term in terms for i in term.inputs})
    weights = "one weight grows" if len(terms) == 1 else "some weights grow"
    return (
        f"In {found.rows:,} of {count(m, 'row')}, {quoted(names, 4)} "
        f"can rule out a class with no mistake, so {weights} without end."
    )


def not_unique(trace: Trace, landscape: DataLandscape) -> Finding | None:
    if not trace.optimum or trace.optimum.unique:
        return None
    p, m = landscape.objective.size, landscape.rows
    if len(landscape.objective.X) > m:
        cause = f"{p:,} parameters are fitted to only {count(m, 'row')}"
    elif groups := landscape.solution.dependencies():
        first, *others = map(quoted, groups)
        cause = ". So can ".join(
            [f"{first} can be computed from each other", *others[: MAX_GROUPS - 1]]
        )
        if len(groups) > MAX_GROUPS:
            cause += f". There are {len(groups):,} such groups"
    else:
        cause = "The cost is flat in one direction at its minimum"
    message = f"{cause}. Many different weights fit equally well."
    return Finding("not-unique", "More than one best fit", message)


def constant_feature(trace: Trace, landscape: DataLandscape) -> Finding | None:
    if not (names := [term.name for term in landscape.design.constants]):
        return None
    has, it_is = ("has", "it is") if len(names) == 1 else ("each have", "they are")
    message = f"{quoted(names)} {has} the same value in every row used, so {it_is} left out."
    return Finding("constant-feature", "Constant feature", message)


def gappy_columns(design: Design) -> list[Column]:
    """The table's columns that cost rows, the one with the most gaps first."""
    used = design.target, *(() if design.fills else design.inputs)
    columns = (Column(c.name, c.values[: design.table.rows]) for c in used)  # not supplied rows
    return sorted((c for c in columns if c.missing), key=lambda c: -c.missing)


def rows_skipped(trace: Trace, landscape: DataLandscape) -> Finding | None:
    design = landscape.design
    if not (skipped := int(design.skipped.sum())):
        return None
    first, *others = gappy_columns(design)
    message = (
        f"{skipped:,} of {count(design.table.rows, 'row')} cannot be used: "
        f"“{first.name}” is missing in {first.missing:,}"
    )
    message += "".join(f", “{c.name}” in {c.missing:,}" for c in others[: MAX_GAPPY - 1])
    if more := others[MAX_GAPPY - 1 :]:
        message += f", and values are missing in {count(len(more), 'other column')}"
    message += "."
    return Finding("rows-skipped", "Rows skipped", message)
