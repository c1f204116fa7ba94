"""gdviz from Python. Keywords are the command line's options, with `_` for `-`."""

from collections.abc import Callable
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from gdviz.common.errors import InputError
from gdviz.data.reading import read_table
from gdviz.data.table import Table
from gdviz.engine.homework import Verdict, check_function
from gdviz.engine.opening import open_experiment, take_reading
from gdviz.engine.result import Result, solve


def fit(X: Any = None, y: Any = None, **options: Any) -> Result:
    """Descend on m × n data `X` and target `y`, on a file, an `example=` or a `function=`."""
    return solve(open_experiment(X, y, **options))


def load(path: str | PathLike[str], **options: Any) -> Table:
    """The table in a file, as `gdviz inspect` sees it."""
    reading = take_reading(options)
    if options:
        raise InputError(f"Unknown reading option “{next(iter(options))}”.")
    return read_table(Path(path), reading)


def check_gradient(gradient: Callable[..., Any], X: Any, y: Any = None, **options: Any) -> Verdict:
    """Check `gradient(X, y, w, b)`, which gives dw and db in either order. Nothing is scaled."""
    experiment = open_experiment(X, y, **{"scale": "none"} | options)
    return check_function(gradient, experiment, flat=np.ndim(X) == 1)
