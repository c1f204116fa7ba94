"""A finished run, in the file's units: what `gdviz.fit` returns and `gdviz fit` prints."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from gdviz.common.arrays import Floats
from gdviz.common.errors import listing
from gdviz.common.numbers import count, show
from gdviz.common.terminal import printable
from gdviz.data.new_rows import input_values
from gdviz.engine.analysis.findings.finding import Finding
from gdviz.engine.analysis.findings.trials import findings
from gdviz.engine.analysis.metrics import Metrics, metrics
from gdviz.engine.analysis.wording import network_name
from gdviz.engine.experiment.experiment import Experiment
from gdviz.engine.problems.landscape import Landscape
from gdviz.engine.runs.checkpoints import Replayed
from gdviz.engine.runs.planning import plan_selected
from gdviz.engine.runs.recording import finish
from gdviz.engine.runs.trace import Status, Trace
from gdviz.maths.speed.threads import single_threaded_blas


@dataclass(frozen=True, eq=False)
class Parameters:
    w: Floats | None  # n numbers; for softmax or a layer, K × n; None for a whole network
    b: Floats | float | None  # 0 without a bias; K numbers for softmax; None for a function


@dataclass(frozen=True, eq=False)
class OptimalParameters(Parameters):
    cost: float
    unique: bool


class Result:
    """A finished run. `w`, `b`, `layers` and `optimum` are in the file's units. `scaled`,
    `parameters` and `path` are in the units that the descent moves."""

    status: Status | None
    """How it ended: "converged", "diverged" or "unfinished"."""
    iterations: int
    cost: float
    """The cost J at the last iteration."""
    path: Floats | Replayed
    """A row of parameters for each iteration: the weights, then the bias."""
    w: Floats | None
    """A weight for each feature. Softmax has a row for each class, and a network has `layers`."""
    b: Floats | float | None
    optimum: OptimalParameters | None
    """The exact best fit, if there is one."""
    model: str
    loss: str | None
    target: str | None
    classes: tuple[str, ...] | None
    """The names of class 0, class 1 and so on."""

    def __init__(self, experiment: Experiment, trace: Trace, target_guessed: bool = False) -> None:
        self.experiment, self.trace, self.target_guessed = experiment, trace, target_guessed
        landscape, design = trace.landscape, trace.landscape.design
        self.model = experiment.value("model") if design else "function"
        self.loss = landscape.data.loss.name if design else None
        self.target = design.target.name if design else None
        self.features = design.features if design else landscape.names
        self.classes = design.classes if design else None
        self.status, self.iterations = trace.status, trace.last
        self.learning_rate = trace.plan.segment.lr
        self.stable_learning_rate = trace.plan.stable_rate
        self.path, self.cost = trace.path, float(trace.costs[-1])
        self.parameters: Floats = trace.path[-1].copy()
        unscaled = landscape.scaler.unscaled(self.parameters)
        self.w, self.b = split_parameters(landscape, unscaled)
        self.scaled = Parameters(*split_parameters(landscape, self.parameters))
        self.layers = self._layers(unscaled) if landscape.hidden else None
        self.optimum = None
        if best := trace.optimum:
            w, b = split_parameters(landscape, landscape.standard_form(best.theta))
            self.optimum = OptimalParameters(w, b, best.cost, best.unique)

    def __getstate__(self) -> dict[str, Any]:
        """Remedies are functions, which cannot be pickled. The findings are made again."""
        return {name: value for name, value in vars(self).items() if name != "findings"}

    def _layers(self, theta: Floats) -> list[Parameters]:
        layers = self.trace.landscape.data.network.layers(theta.copy())
        return [Parameters(W, np.zeros(len(W)) if b is None else b[:, 0]) for W, b in layers]

    @cached_property
    def _measured(self) -> Trace:
        return self.trace.fully_measured()

    @property
    def costs(self) -> Floats:
        """The cost at each iteration, from iteration 0.

        After mini-batches on long data, the first use takes a pass over the rows for each.
        """
        return self._measured.costs

    @property
    def validation_costs(self) -> Floats | None:
        return self._measured.validation_costs

    @cached_property
    def findings(self) -> list[Finding]:
        """What went wrong and how to mend it, the most important first."""
        with single_threaded_blas():
            return findings(self.experiment, self.trace)

    @cached_property
    def metrics(self) -> Metrics:
        """How well it fits, such as "r2" and "rmse", or "accuracy"."""
        landscape, threshold = self.trace.landscape, self.experiment.value("threshold")
        return metrics(landscape.data, self.parameters, threshold) if landscape.design else {}

    def predict(self, X: Any) -> Floats:
        """For each row: a value, the positive class's probability, or each class's (m × K).

        Named columns go by name, and others by position. A row with a gap gives NaN, unless
        the model fills gaps.
        """
        landscape = self.trace.landscape.data
        values = input_values(landscape.design, X)
        A = landscape.predict(self.parameters, landscape.matrix(landscape.design.encode(values)))
        A = np.where(np.isnan(values).any(axis=0), np.nan, A)
        return A.T if len(A) > 1 else A[0]

    def to_json(self) -> dict[str, Any]:
        """As `gdviz fit --json` prints it."""
        design = self.trace.landscape.design
        answer = {
            "model": self.model,
            "loss": self.loss,
            "delta": design and self.trace.landscape.data.delta,
            "target": self.target,
            "target_guessed": self.target_guessed,
            "features": self.features,
            "classes": self.classes,
            "rows": design and design.rows,
            "rows_skipped": design and int(design.skipped.sum()),
            "validation_rows": design and design.validation_rows,
            "status": self.status,
            "iterations": self.iterations,
            "optimizer": self.trace.plan.segment.method.optimizer,
            "learning_rate": self.learning_rate,
            "stable_learning_rate": self.stable_learning_rate,
            "cost": self.cost,
            "w": self.w,
            "b": self.b,
            "layers": list(map(vars, self.layers)) if self.layers else None,
            "scaled": vars(self.scaled),
            "parameters": self.parameters,
            "optimum": self.optimum and vars(self.optimum),
            "metrics": self.metrics,
            "findings": [finding.to_json() for finding in self.findings],
        }
        return {name: for_json(value) for name, value in answer.items()}

    @property
    def _guess(self) -> str:
        return f"The target “{self.target}” is a guess. Choose with target=."

    def __repr__(self) -> str:
        def listed(values: Any) -> str:
            return f"[{listing([show(value) for value in np.ravel(values)], 6)}]"

        b = "" if self.b is None else f", b = {listed(self.b) if np.ndim(self.b) else show(self.b)}"
        weights = (
            f"w = {listed(self.w)}{b}"
            if self.layers is None
            else count(len(self.parameters), "parameter")
        )
        model = (
            self.model if self.layers is None else network_name(self.trace.landscape.data.network)
        )
        summary = f"{model}, {self.status} after {count(self.iterations, 'iteration')}"
        notes = "".join(f"\n  {f.title}: {f.message}" for f in self.findings)
        if self.target_guessed:
            notes += f"\n  {self._guess}"
        return printable(f"<Result: {summary}; J = {show(self.cost)}, {weights}{notes}>")


def split_parameters(
    landscape: Landscape, theta: Floats
) -> tuple[Floats | None, Floats | float | None]:
    """w and b."""
    if landscape.hidden:
        return None, None
    if not landscape.design:
        return theta.copy(), None
    ((W, b),) = landscape.data.network.layers(theta.copy())
    biases = np.zeros(len(W)) if b is None else b[:, 0]
    return (W, biases) if len(W) > 1 else (W[0], float(biases[0]))


@single_threaded_blas()
def solve(experiment: Experiment, target_guessed: bool = False) -> Result:
    """Run the selected run to its end."""
    return Result(experiment, finish(plan_selected(experiment)), target_guessed)


def for_json(value: Any) -> Any:
    """JSON has no NaN and no infinity."""
    if isinstance(value, dict):
        return {name: for_json(item) for name, item in value.items()}
    if isinstance(value, list | tuple | np.ndarray):
        return [for_json(item) for item in value]
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    return value
