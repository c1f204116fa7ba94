"""The table of one step: a row of sums, then each example."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np

from gdviz.common.column_style import to_scale
from gdviz.engine.analysis.step import RowValues, Step
from gdviz.engine.problems.data_landscape import DataLandscape
from gdviz.engine.problems.parameter_names import subscript
from gdviz.gui.widgets.grid import Cells
from gdviz.maths.models import Task
from gdviz.teaching.notation import Notation

PAGE = 16  # rows computed together
MAX_PRODUCTS = 20_000  # columns of x · dz


@dataclass(frozen=True)
class Column:
    header: str
    tip: str
    value: Callable[[RowValues, int], float | str]  # for one of some rows
    total: Callable[[Step], float] | None = None
    parameter: int = 0  # whose formulas to show while this column is picked
    matrix: str = "Z"  # whose entry to spell out then


def columns_for(landscape: DataLandscape, notation: Notation) -> list[Column]:
    design, network, loss = landscape.design, landscape.network, landscape.loss
    n, many = network.inputs, landscape.outputs > 1
    xs = [subscript(f"x{j + 1}") if n > 1 else "x" for j in range(n)]
    # Each output's mark, and the words that say whose it is.
    outputs = [(subscript(k + 1), f" for {name}") for k, name in enumerate(design.classes or ())]
    outputs = outputs if many else [("", "")]
    # Each output's values: the name in `RowValues`, the matrix, the header and the tip.
    prediction = "a" if notation.by_matrices else notation.names["A"]
    error = "dz" if notation.by_matrices else "error"
    score_tip = "The score w · x + b{}. Select one to see its terms."
    if landscape.model.task is Task.NUMBER:
        quantities = [("z", "Z", "z = a" if notation.by_matrices else prediction, score_tip)]
    else:
        tip = f"The prediction{{}}: {notation.translated(f'A = {landscape.model.formula}')}."
        quantities = [("z", "Z", "z", score_tip), ("a", "A", prediction, tip)]
    tip = f"The error{{}}: {notation.translated(loss.gradient_formula)}."
    quantities.append(("dz", "dZ", error, tip))
    own = [Column("y", "The target.", partial(_target, design.classes if many else None))]
    for name, key, header, tip in quantities:
        for k, (mark, whose) in enumerate(outputs):
            is_summed = name == "dz" and network.bias
            total = partial(_slope_sum, len(outputs) * n + k) if is_summed else None
            value = partial(_entry, name, k)
            own.append(Column(header + mark, tip.format(whose), value, total, k * n, key))
    own.append(Column("loss", loss.formula, _loss, lambda step: step.sums[0], matrix="loss"))
    inputs = [
        Column(x, design.features[j], partial(_entry, "x", j), None, j) for j, x in enumerate(xs)
    ]
    products = [
        Column(
            f"{xs[j]} · {error}{outputs[k][0]}",
            design.features[j] + outputs[k][1],
            partial(_product, k, j),
            partial(_slope_sum, at),
            at,
        )
        for at in range(min(len(outputs) * n, MAX_PRODUCTS))
        for k, j in [divmod(at, n)]
    ]
    # Many features would push the row's own values out of sight.
    return [*inputs, *own, *products] if n <= 2 else [*own, *inputs, *products]


def _target(classes: tuple[str, ...] | None, rows: RowValues, i: int) -> float | str:
    return classes[int(rows.y[i])] if classes else float(rows.y[i])


def _entry(name: str, at: int, rows: RowValues, i: int) -> float:
    return float(getattr(rows, name)[at, i])


def _loss(rows: RowValues, i: int) -> float:
    return float(rows.loss[i])


def _product(k: int, j: int, rows: RowValues, i: int) -> float:
    return float(rows.x[j, i]) * float(rows.dz[k, i])


def _slope_sum(parameter: int, step: Step) -> float:
    return float(step.sums[1][parameter])


def row_cells(step: Step, columns: list[Column], digits: int) -> Cells:
    @lru_cache(8)
    def page(number: int) -> RowValues:
        places = np.arange(number * PAGE, min((number + 1) * PAGE, step.m))
        return step.rows(places if step.batch is None else step.batch[places])

    def cell(at: int, j: int) -> float | str:
        if at:
            return columns[j].value(page((at - 1) // PAGE), (at - 1) % PAGE)
        return total(step) if (total := columns[j].total) else ""

    return Cells(
        [column.header for column in columns],
        step.m + 1,
        cell,
        lambda at: f"{step.table_row(at - 1) + 1:,}" if at else "Σ",
        lambda j: columns[j].tip,
        digits=digits,
        style=to_scale,
        totals=1,
    )
