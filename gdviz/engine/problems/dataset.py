"""The work on a table's rows that every scaling, loss and penalty can share."""

from copy import copy
from dataclasses import replace
from functools import partial
from typing import Any, Self
from weakref import WeakValueDictionary

import numpy as np

from gdviz.common.arrays import Floats, some_of
from gdviz.common.errors import InputError
from gdviz.data.design import Examples, design_for
from gdviz.data.problem import Problem
from gdviz.data.scaling import SCALINGS, FeatureStats, Scaler, standard_scaler
from gdviz.data.table import Table
from gdviz.maths.losses import Loss
from gdviz.maths.models import MODELS, Task
from gdviz.maths.network import ACTIVATIONS, Network
from gdviz.maths.speed.by_class import ByClassCost, worth_sorting
from gdviz.maths.speed.fast_cost import FastCost, compressible
from gdviz.maths.speed.network_cost import NetworkCost
from gdviz.maths.speed.sparse import SparseCost

MAX_NETWORK = 1_000_000  # parameters
SPARSE = 10  # multiplications that take as long as one in a sparse matrix
LARGE = 1_000_000  # numbers in a matrix
SAMPLE = 2000  # rows from which a loss may take its settings


class Dataset:
    def __init__(self, table: Table, problem: Problem, seed: int) -> None:
        self.key = self.key_for(table, problem, seed)
        self.design = design = design_for(table, problem, seed)
        self.model = MODELS[problem.model]
        outputs = self.model.outputs(len(design.classes or ()))
        sizes = len(design.terms), *problem.hidden, outputs
        self.network = Network(sizes, design.bias, ACTIVATIONS[problem.activation])
        if problem.hidden:
            _require_size(self.network)
        self.scalers = {
            name: scaling.scaler(design.stats, design.bias, sizes[1])
            for name, scaling in SCALINGS.items()
        }
        if problem.hidden and self.model.task is Task.NUMBER:
            target = FeatureStats.of(design.training.y[None])
            for name in self.scalers.keys() - {"none"}:
                self.scalers[name] = self.scalers[name].with_target(target, sizes[-2])
        self.standard = self.scalers["zscore"]
        if not design.bias:
            self.standard = standard_scaler(design.stats, design.bias, sizes[1])
        self._matrices: WeakValueDictionary[Scaler, Floats] = WeakValueDictionary()
        self._compressed: FastCost | None = None

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_matrices"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__ = state | {"_matrices": WeakValueDictionary()}

    @staticmethod
    def key_for(table: Table, problem: Problem, seed: int) -> object:
        drawn = (problem.validation or problem.rows) and (problem.validation, problem.rows, seed)
        return table, problem.parameters, problem.positive, problem.negative, drawn

    def subsample(self, rows: int) -> Self:
        """Some of the training rows, with the features and the scalings of them all."""
        training, sample = self.design.training, copy(self)
        some = some_of(len(training.y), rows)
        examples = Examples(training.X[:, some], training.y[some], training.rows[some])
        stats = replace(self.design.stats, m=rows)
        sample.design = replace(self.design, training=examples, validation=None, stats=stats)
        sample._matrices, sample._compressed = WeakValueDictionary(), None
        return sample

    def loss_for(self, problem: Problem) -> Loss:
        X, y = self.design.training.X, self.design.training.y
        size = min(len(y), SAMPLE, 1 + SAMPLE * 100 // (len(X) + 1))
        rows = np.linspace(0, len(y) - 1, size).astype(int)
        for_delta = partial(problem.loss_class.for_data, self.standard.matrix(X[:, rows]), y[rows])
        delta = for_delta(problem.delta).delta  # given or chosen in the target's own units
        return for_delta(delta and delta / self.scalers[problem.scale].target_unit)

    def by_rows(self, scaler: Scaler, loss: Loss) -> FastCost:
        """The cost without a penalty, on the real rows."""
        training = self.design.training
        X = self._matrices.get(scaler)
        if X is None:
            X = self._matrices[scaler] = scaler.matrix(training.X)
        return self._cost(loss, X, scaler.targets(training.y))

    def _cost(self, loss: Loss, X: Floats, Y: Floats) -> FastCost:
        kind = FastCost
        if self.network.hidden:
            kind = NetworkCost
        elif self._sparse:
            kind = SparseCost
        elif worth_sorting(self.network, loss, X):
            kind = ByClassCost
        return kind(self.network, loss, X, Y, len(Y))

    @property
    def _sparse(self) -> bool:
        """Whether the features are mostly the levels of a few categories."""
        terms = self.design.terms
        filled = len({term.inputs if term.level is not None else term for term in terms})
        return len(terms) > SPARSE * (filled + 2) and len(terms) * self.design.stats.m > LARGE

    def _compressible(self, loss: Loss, rows: int) -> bool:
        quicker_sparse = self._sparse and self.network.size**2 > SPARSE * rows
        return compressible(self.network, loss, rows) and not quicker_sparse

    def fastest(self, scaler: Scaler, loss: Loss) -> FastCost:
        """The same cost, from a few made-up rows where those can stand for the real ones."""
        if not self._compressible(loss, self.design.stats.m):
            return self.by_rows(scaler, loss)
        self._compressed = self._compressed or self.by_rows(self.standard, loss).compressed()
        to_standard = scaler.convert(np.eye(self.network.size), self.standard)
        return replace(self._compressed, loss=loss, X=to_standard @ self._compressed.X)

    def held_out(self, scaler: Scaler, loss: Loss) -> FastCost | None:
        if (held := self.design.validation) is None:
            return None
        cost = self._cost(loss, scaler.matrix(held.X), scaler.targets(held.y))
        return cost.compressed() if self._compressible(loss, cost.m) else cost


def _require_size(network: Network) -> None:
    if not network.inputs:
        raise InputError("A network needs a feature that is not the same in every row.", "hidden")
    if network.size > MAX_NETWORK:
        raise InputError(
            f"This network would have {network.size:,} parameters, and the limit is "
            f"{MAX_NETWORK:,}. Use fewer units in the first layer, or fewer features.",
            "hidden",
        )
