"""Tables and models that several tests go through. A new loss or page joins by itself."""

from gdviz.gui.layout.pages import GROUPS
from gdviz.maths.losses import LOSSES
from gdviz.maths.models import MODELS, Task

EXTREMES = [
    {"x": [1e150, 2e150, 4e150], "y": [1, 3, 2]},
    {"x": [1e-150, 2e-150, 4e-150], "y": [1e150, -3e150, 2e150]},
    {"x": [1, 2, 4], "y": [1e-150, 3e-150, 2e-150]},
    {"x": [1e150, -2e150, 4e150, 0], "z": [1e-150, 0, 3e-150, 1e-150], "y": [0, 1, 1, 0]},
    {"x": [3], "y": [5]},
    {"x": [1, 2, 3], "y": [5, 5, 5]},
    {"x": [1, 1, 1, 1], "y": [0, 1, 0, 1]},
    {"x": [1, 1, 2, 2], "<b>&": ["a", "b", None, "a"], "y": [4, 4, 6, 6]},
    {f"x{j}": [j % 7, j % 3, 1] for j in range(60)} | {"y": [0, 1, 1]},
]
EXTREME_FORMULAS = ["log(x) + y^2", "1/x", "0", "abs(x)", "exp(x^4)", "1e150 * x * y"]
EVERY_LOSS = [{"model": model, "loss": name} for model in LOSSES for name in LOSSES[model]]
EVERY_MODEL = [loss | more for more in ({}, {"l1": 0.5}, {"hidden": 2}) for loss in EVERY_LOSS]
EVERY_PAGE = [page for pages in GROUPS.values() for page in pages]


def named(options):
    """For a test's id."""
    return " ".join(f"{name}={value}" for name, value in options.items())


def for_model(table, model):
    """The same features, with a target that suits the model."""
    task = MODELS[model].task
    if task is Task.NUMBER:
        return table
    classes, rows = 2 if task is Task.TWO_CLASSES else 3, len(table["y"])
    if rows < classes:
        table, rows = {name: values * classes for name, values in table.items()}, rows * classes
    return table | {"y": [row % classes for row in range(rows)]}
