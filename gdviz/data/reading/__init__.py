"""Turn a file, pasted cells or arrays into a table."""

from pathlib import Path

import numpy as np

from gdviz.data.reading.options import GUESS, ReadOptions
from gdviz.data.table import Column, Table

SUFFIXES = (".csv", ".txt")


def table_from_columns(name, columns):
    made = []
    for key, values in columns.items():
        array = np.asarray(values)
        if array.dtype.kind in "biuf":
            made.append(Column(key, array.astype(float)))
        else:
            levels, codes = np.unique(array.astype(str), return_inverse=True)
            made.append(Column(key, codes.astype(float), "text", tuple(map(str, levels))))
    return Table(name, tuple(made))


def table_from_arrays(X, y=None):
    columns = {f"x{i}": c for i, c in enumerate(np.reshape(X, (len(X), -1)).T, 1)}
    return table_from_columns("arrays", columns | ({} if y is None else {"y": np.ravel(y)}))


def read_table(path: Path, options: ReadOptions = GUESS, most_rows: int | None = None) -> Table:
    import polars as pl

    header = path.read_text()[0] not in "-0123456789"
    frame = pl.read_csv(
        path.read_bytes(), has_header=header, null_values="NA", infer_schema_length=None
    )
    return table_from_columns(
        path.name, {c.name if header else f"col{i}": c.to_numpy() for i, c in enumerate(frame, 1)}
    )
