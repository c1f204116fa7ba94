"""A finished run, in the file's units: what `gdviz.fit` returns and `gdviz fit` prints."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from gdviz.common.arrays import Floats
from gdviz.common.errors import InputError, listing
from gdviz.common.numbers import count, show
from gdviz.data.design import Design
from gdviz.data.reading import table_from_arrays
from gdviz.data.table import Column
from gdviz.engine.data_landscape import DataLandscape
from gdviz.engine.descent import finish
from gdviz.engine.experiment import Experiment
from gdviz.engine.findings import Finding, findings
from gdviz.engine.metrics import metrics, predictions
from gdviz.engine.planning import plan
from gdviz.engine.trace import Trace
from gdviz.maths.threads import single_threaded_blas


@dataclass(frozen=True, eq=False)
class Parameters:
    w: Floats
    b: float | None  # 0 without a bias; None for a function


@dataclass(frozen=True, eq=False)
class Exact(Parameters):
    cost: float
    unique: bool


class Result:
    """`w`, `b` and `optimum` are in the file's units; `scaled` and `path` in the descent's."""

    def __init__(self, experiment: Experiment, trace: Trace) -> None:
        self.experiment, self.trace = experiment, trace
        design, unscaled = trace.landscape.design, trace.landscape.units.unscaled
        self.model = experiment.problem.model if design else "function"
        self.features = design.features if design else trace.landscape.names
        self.status, self.iterations = trace.status, trace.last
        self.learning_rate = trace.course.stage.lr
        self.stable_learning_rate = trace.course.stable_rate
        self.costs, self.path, self.cost = trace.costs, trace.path, float(trace.costs[-1])
        self.validation_costs = trace.validation_costs
        self.w, self.b = self._split(unscaled(trace.path[-1]))
        self.scaled = Parameters(*self._split(trace.path[-1]))
        best = trace.optimum
        self.optimum = best and Exact(*self._split(unscaled(best.theta)), best.cost, best.unique)

    def _split(self, theta: Floats) -> tuple[Floats, float | None]:
        n = len(self.features)
        return theta[:n].copy(), None if self.model == "function" else float(theta[n:].sum())

    @cached_property
    def findings(self) -> list[Finding]:
        return findings(self.trace)

    @cached_property
    def metrics(self) -> dict[str, Any]:
        landscape = self.trace.landscape
        return metrics(landscape, self.path[-1]) if isinstance(landscape, DataLandscape) else {}

    def predict(self, X: Any) -> Floats:
        """Values, or probabilities of the positive class, for rows of the input columns.

        A data frame's columns go by name; an array's by position. A row with a gap gives NaN.
        """
        landscape = self.trace.landscape
        if not isinstance(landscape, DataLandscape):
            raise InputError("A function has no predictions.")
        values = _inputs(landscape.design, X)
        predicted = predictions(landscape, self.path[-1], landscape.design.encode(values))
        return np.where(np.isnan(values).any(axis=0), np.nan, predicted)

    def to_json(self) -> dict[str, Any]:
        """As `gdviz fit --json` prints it."""
        design, stage = self.trace.landscape.design, self.trace.course.stage
        answer = {
            "model": self.model,
            "target": design and design.target.name,
            "features": self.features,
            "classes": design and design.classes,
            "rows": design and design.rows,
            "rows_skipped": design and int(design.skipped.sum()),
            "status": self.status,
            "iterations": self.iterations,
            "optimizer": stage.method.optimizer,
            "learning_rate": self.learning_rate,
            "stable_learning_rate": self.stable_learning_rate,
            "cost": self.cost,
            "w": self.w,
            "b": self.b,
            "scaled": vars(self.scaled),
            "optimum": self.optimum and vars(self.optimum),
            "metrics": self.metrics,
            "findings": [{"code": f.code, "message": f.message} for f in self.findings],
        }
        return {name: _strict(value) for name, value in answer.items()}

    def __repr__(self) -> str:
        w = listing([show(value) for value in self.w], 6)
        b = "" if self.b is None else f", b = {show(self.b)}"
        summary = f"{self.model}, {self.status} after {count(self.iterations, 'iteration')}"
        notes = "".join(f"\n  {f.title}: {f.message}" for f in self.findings)
        return f"<Result: {summary}; J = {show(self.cost)}, w = [{w}]{b}{notes}>"


@single_threaded_blas()
def solve(experiment: Experiment) -> Result:
    """Run the selected run to its end."""
    return Result(experiment, finish(plan(experiment)[experiment.selected]))


def _inputs(design: Design, X: Any) -> list[Floats]:
    names = [column.name for column in design.inputs]
    if len(names) > 1 and isinstance(X, list | tuple | np.ndarray) and len(X) and np.isscalar(X[0]):
        X = [list(X)]  # one row
    table = table_from_arrays(X)
    named = isinstance(X, dict) or any(isinstance(name, str) for name in getattr(X, "columns", ()))
    by_position = not named or names == [f"x{j + 1}" for j in range(len(table.columns))]
    given = table.columns if by_position else [table.column(name) for name in names]
    if len(given) != len(names):
        raise InputError(
            f"X needs {count(len(names), 'column')} ({listing(names)}), not {len(given)}."
        )
    return [_recoded(design, i, column) for i, column in enumerate(given)]


def _recoded(design: Design, index: int, column: Column) -> Floats:
    if column.kind == "number" and not design.is_category(index):
        return column.values
    codes = [design.input_value(index, column.label(value)) for value in column.distinct]
    return np.array([*codes, np.nan])[np.searchsorted(column.distinct, column.values)]


def _strict(value: Any) -> Any:
    """JSON has no NaN and no infinity."""
    if isinstance(value, dict):
        return {name: _strict(item) for name, item in value.items()}
    if isinstance(value, list | tuple | np.ndarray):
        return [_strict(item) for item in value]
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    return value
