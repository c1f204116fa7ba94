"""The weights, the predictions and the confusion matrix, as cells."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from gdviz.common.arrays import Floats
from gdviz.common.column_style import to_scale
from gdviz.engine.analysis.layer_sizes import typical_sizes
from gdviz.engine.analysis.metrics import chosen_classes
from gdviz.engine.problems.data_landscape import DataLandscape
from gdviz.engine.runs.trace import Trace
from gdviz.gui.widgets.grid import Cells
from gdviz.gui.widgets.wording import class_keys, keyed
from gdviz.maths.models import Task

PAGE = 16
_HEADERS: dict[Task, Callable[[Sequence[str]], list[str]]] = {
    Task.NUMBER: lambda _: ["predicted"],
    Task.TWO_CLASSES: lambda classes: [f"P({classes[1]})"],
    Task.MANY_CLASSES: lambda classes: ["predicted", *(f"P({name})" for name in classes)],
}
_TIPS = {
    "optimum": "The best fit: the weights with the lowest cost, found exactly.",
    "scaled": "The weights for the scaled features. Gradient descent works on these.",
}
_LAYER_COLUMNS = {
    "units": "How many units the layer has: the rows of its W.",
    "inputs": "How many numbers go into each unit: the columns of its W.",
    "parameters": "Its weights and its biases.",
    "size of W": "The typical size of its weights (their root mean square).",
    "size of dW": "The typical size of their slopes (their root mean square).",
}


def layer_cells(trace: Trace, t: int) -> Cells:
    network = trace.landscape.data.network
    inputs, units = np.array(network.sizes[:-1]), np.array(network.sizes[1:])
    counts = [units.tolist(), inputs.tolist(), (units * (inputs + network.bias)).tolist()]
    sizes = [typical_sizes(network, values[t]) for values in (trace.path, trace.gradients)]
    columns = [*([f"{n:,}" for n in column] for column in counts), *(s.tolist() for s in sizes)]
    names = [f"layer {at} · {network.activation.title}" for at in range(1, len(units))]
    return Cells(
        [*_LAYER_COLUMNS],
        len(units),
        lambda i, j: columns[j][i],
        [*names, "output"].__getitem__,
        header_tip=[*_LAYER_COLUMNS.values()].__getitem__,
        digits=3,
    )


def weight_cells(trace: Trace, t: int, header: str) -> Cells:
    landscape, best = trace.landscape, trace.optimum
    unscaled = landscape.scaler.unscaled
    columns = {header: np.append(unscaled(trace.path[t]), trace.cost(t))}
    if best:
        columns["optimum"] = np.append(landscape.standard_form(best.theta), best.cost)
    if landscape.scaled:
        columns[f"{header}, scaled"] = np.append(trace.path[t], trace.cost(t))
    values, names = list(columns.values()), [*landscape.names, "cost J"]
    return Cells(
        headers := list(columns),
        len(names),
        lambda i, j: float(values[j][i]),
        names.__getitem__,
        header_tip=lambda j: _TIPS.get(headers[j], "What the run has learned by then."),
        digits=6,
    )


@np.errstate(all="ignore")
def is_shifted(trace: Trace, t: int) -> bool:
    """Whether some number was added to every class, which the optimum as shown is without."""
    landscape, theta = trace.landscape, trace.path[t]
    own = landscape.scaler.unscaled(theta)
    shift = np.abs(own - landscape.standard_form(theta))
    return bool(trace.optimum and shift.max() > 1e-6 * np.abs(own).max())


def prediction_cells(landscape: DataLandscape, theta: Floats) -> Cells:
    design = landscape.design
    training, classes = design.training, design.classes or ()

    @cache
    @np.errstate(all="ignore")
    def page(first: int) -> list[list[float | str]]:
        Z = landscape.scores(theta, landscape.matrix(training.X[:, first : first + PAGE]))
        rows: list[list[float | str]] = landscape.model.predict(Z).T.tolist()
        if landscape.outputs == 1:
            return rows
        return [[classes[k], *row] for k, row in zip(chosen_classes(Z), rows, strict=True)]

    def cell(i: int, j: int) -> float | str:
        if j:
            return page(i // PAGE * PAGE)[i % PAGE][j - 1]
        return classes[int(training.y[i])] if classes else float(training.y[i])

    return Cells(
        [design.target.name, *_HEADERS[landscape.model.task](classes)],
        len(training.y),
        cell,
        lambda i: f"{training.rows[i] + 1:,}",
        style=to_scale,
    )


def confusion_cells(classes: Sequence[str], counts: list[list[int]], *, named: bool) -> Cells:
    """Where the columns have no room for names, the classes are numbered or lettered."""
    keys = list(classes) if named else class_keys(classes)
    return Cells(
        keys,
        len(classes),
        lambda i, j: counts[i][j],
        lambda i: keyed(keys[i], classes[i]),
        header_tip=lambda j: f"Predicted as {classes[j]}",
    )
