"""MATLAB's binary .mat files, up to version 7. Version 7.3 is HDF5."""

import math
import warnings
from pathlib import Path

import scipy.io

from gdviz.data.reading.limits import require_cells
from gdviz.data.reading.options import ReadOptions
from gdviz.data.reading.variables import table_from_variables
from gdviz.data.table import Table

_CONTAINERS = {"cell", "struct", "object", "function", "opaque", "char", "unknown"}


def read(path: Path, options: ReadOptions, most_rows: int | None) -> Table:
    with warnings.catch_warnings(action="ignore"):
        declared = scipy.io.whosmat(str(path))
        shapes = {name: shape for name, shape, kind in declared if kind not in _CONTAINERS}
        require_cells(sum(math.prod(map(int, shape)) for shape in shapes.values()))
        loaded = scipy.io.loadmat(str(path), variable_names=list(shapes))
    variables = {}
    for name, _, kind in declared:
        value = loaded.get(name, [])
        if hasattr(value, "toarray"):
            value = value.toarray()
        elif kind == "double" and value.dtype.kind in "iu":
            value = value.astype(float)  # stored small to save space, but no 8-bit image
        variables[name] = value
    return table_from_variables(path.name, variables, options)
