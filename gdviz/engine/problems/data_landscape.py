"""The landscape of a model on a table, under one scaling, loss and penalty."""

from dataclasses import replace
from functools import cached_property
from typing import Self

import numpy as np

from gdviz.common.arrays import Flags, Floats, Indices
from gdviz.common.errors import InputError
from gdviz.data.design import Design
from gdviz.data.problem import Problem
from gdviz.data.scaling import Scaler
from gdviz.engine.problems.dataset import Dataset
from gdviz.engine.problems.landscape import Landscape
from gdviz.engine.problems.parameter_names import parameter_names
from gdviz.engine.problems.solution import Solution
from gdviz.maths.hessian import bounding_eigenvalues
from gdviz.maths.model_cost import ModelCost
from gdviz.maths.models import Task
from gdviz.maths.objective import CurvatureBounds
from gdviz.maths.optimum.answer import NOT_CONVEX, NoOptimum, Optimum
from gdviz.maths.penalty import Penalty
from gdviz.maths.speed.fast_cost import FastCost


class DataLandscape(Landscape):
    objective: FastCost
    design: Design
    validation: FastCost | None
    max_curvature: float

    @np.errstate(all="ignore")
    def __init__(self, dataset: Dataset, problem: Problem) -> None:
        self.dataset, self.problem = dataset, problem
        self.design, self.model, self.network = dataset.design, dataset.model, dataset.network
        self.loss = loss = dataset.loss_for(problem)
        self.scaler = dataset.scalers[problem.scale]
        self.scaled = problem.scale != "none"
        self.rows, self.outputs = self.design.stats.m, self.network.outputs
        self.default_start = np.zeros(self.network.size)
        self.penalty = Penalty.on(self.network.is_weight, self.rows, problem.l2, problem.l1)
        self.unpenalised = dataset.fastest(self.scaler, loss)
        self.objective = replace(self.unpenalised, penalty=self.penalty)
        self.validation = dataset.held_out(self.scaler, loss)
        self._survey()

    def _survey(self) -> None:
        """Name the parameters, and find what is certain of the cost's shape."""
        self.names, self.symbols, self.columns = parameter_names(self.design, self.outputs)
        self.constant_curvature = self.loss.constant_curvature and self.penalty.l1 is None
        self._eigenvalues = bounding_eigenvalues(self.objective)
        self.max_curvature = float(self._eigenvalues[-1])
        if not 1e-305 < self.max_curvature < 1e307:
            raise InputError("These features are too extreme to descend unscaled.", "scale")
        self.solution = Solution(self.dataset, self.objective, self.scaler)

    @property
    def data(self) -> Self:
        return self

    @property
    def solved(self) -> bool:  # type: ignore[override]
        return self.solution.solved

    @property
    def delta(self) -> float | None:
        """The loss's δ in the target's units. `loss.delta` is in those of the descent."""
        delta, unit = self.loss.delta, self.scaler.target_unit
        return delta if delta is None or unit == 1 else float(f"{delta * unit:.14g}")

    @cached_property
    def by_rows(self) -> FastCost:
        """The objective on the real rows."""
        return replace(self.dataset.by_rows(self.scaler, self.loss), penalty=self.penalty)

    @property
    def is_line(self) -> bool:
        """Whether the model is a straight line through a plot of the target against one input."""
        return (
            self.model.task is Task.NUMBER
            and len(self.design.terms) == 1 == self.network.size - self.design.bias
        )

    def on_axis(self, name: str) -> str:
        if name in self.names:
            weight = self.network.is_weight[self.names.index(name)]
            words = ("intercept", "slope") if self.is_line else ("bias", "weight")
            name = f"{words[int(weight)]} {name}"
        return super().on_axis(name)

    def batch(self, rows: Indices) -> FastCost:
        return self.by_rows.subset(rows)

    def subsample(self, rows: int) -> Self:
        """Nearly the same landscape, from at most so many rows."""
        if (share := rows / self.rows) >= 1:
            return self
        l1, l2 = share * self.problem.l1, share * self.problem.l2
        problem = replace(self.problem, l1=l1, l2=l2, delta=self.delta)
        return type(self)(self.dataset.subsample(rows), problem)

    def scaler_for(self, scale: str) -> Scaler:
        return self.dataset.scalers[scale]

    def shares_parameters(self, other: Landscape) -> bool:
        return other is self or (
            other.names == self.names
            and other.data.problem.parameters == self.problem.parameters
            and other.data.design.classes == self.design.classes
        )

    @np.errstate(all="ignore")
    def matrix(self, X: Floats) -> Floats:
        """n × m features in the file's units, as the descent sees them."""
        return self.scaler.matrix(X)

    @np.errstate(all="ignore")
    def scores(self, theta: Floats, matrix: Floats) -> Floats:
        """Z, K × m, for rows that went through `matrix`. A number is in the file's units."""
        Z = ModelCost(self.network, self.loss, matrix, matrix[0], 1).scores(theta)
        return self.scaler.predictions(Z)

    @np.errstate(all="ignore")
    def predict(self, theta: Floats, matrix: Floats) -> Floats:
        """A, K × m: values, or probabilities of the positive class or of each class."""
        return self.model.predict(self.scores(theta, matrix))

    def optimum(self, start: Floats) -> Optimum | NoOptimum:
        return self.solution.nearest(start)

    def reachable(self, start: Floats) -> bool:
        return isinstance(found := self.optimum(start), Optimum) or found == NOT_CONVEX

    def converged(self, path: Floats, gradients: Floats, start: Floats) -> Flags:
        return self.solution.reached(path, gradients, start)

    @np.errstate(all="ignore")
    def curvature_bounds(self, start: Floats, batch_size: int | None) -> CurvatureBounds:
        largest = self.max_curvature
        all_known = len(self._eigenvalues) > 1 or len(self.objective.X) == 1
        smallest = float(self._eigenvalues[0]) if all_known else largest * 1e-15
        if batch_size:
            # A small batch can be as steep as its largest row.
            largest += self._largest_row * self.loss.max_curvature / batch_size
        cost = self.objective.cost(start) if start.any() else self._cost_at_zero
        reach = float(np.sqrt(2 * cost) / np.sqrt(self.max_curvature))
        return CurvatureBounds(largest, smallest, reach or 1.0)

    @cached_property
    def _largest_row(self) -> float:
        return float(np.einsum("ij,ij->j", self.by_rows.X, self.by_rows.X).max())

    @cached_property
    def _cost_at_zero(self) -> Floats:
        return self.objective.cost(self.default_start)
