"""Rows to predict for, read as the columns that the model was fitted on."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gdviz.common.arrays import Floats
from gdviz.common.errors import InputError, listing
from gdviz.common.forking import fork_safe
from gdviz.common.numbers import count
from gdviz.data.design import Design
from gdviz.data.images import pixels_in
from gdviz.data.reading.arrays import as_array, finite, has_names, split_columns
from gdviz.data.reading.assembly import tidy_name
from gdviz.data.table import Column, ImageShape, Table, shape_of


def input_values(design: Design, X: Any) -> list[Floats]:
    """The values of each of the design's inputs. Named columns go by name, others by position."""
    names = [column.name for column in design.inputs]
    X = _as_columns(_by_pixel(design, X), names)
    columns = split_columns(X)
    if has_names(X):
        given = _by_name(columns, names)
    elif len(columns) == len(names):
        given = [cells for _, cells in columns]
    else:
        raise InputError(
            f"X needs {count(len(names), 'column')} ({listing(names)}), not {len(columns)}."
        )
    arrays = [as_array(given[i], f"Column “{name}”", 1) for i, name in enumerate(names)]
    if len(set(map(len, arrays))) > 1:
        raise InputError("The columns of X differ in length.")
    return [_read(design, i, cells) for i, cells in enumerate(arrays)]


def _by_pixel(design: Design, X: Any) -> Any:
    """Images as the named columns of a table of images. Anything else stays as it is."""
    if not (shape := design.table.image_shape) or has_names(X) or isinstance(X, Table):
        return X
    images = as_array(X, "X")
    if _holds(images.shape, shape):
        images = images[None]
    if images.ndim < 3:
        return X
    if not _holds(images.shape[1:], shape):
        size = " × ".join(map(str, shape if shape[2] > 1 else shape[:2]))
        raise InputError(f"The model was fitted on images of {size}, but X is {images.shape}.")
    pixels = pixels_in(images.shape[1:])
    flat = images.reshape(len(images), len(pixels))
    given = {pixel[:3]: values for pixel, values in zip(pixels, flat.T, strict=True)}
    in_bytes = images.dtype == np.uint8  # these are divided as those of the file were
    return {
        c.name: given[c.pixel[:3]] / c.pixel.divisor if in_bytes else given[c.pixel[:3]]
        for c in design.inputs
        if c.pixel
    }


def _holds(axes: tuple[int, ...], shape: ImageShape) -> bool:
    """Whether an array with these axes is one image of that shape."""
    return math.prod(axes) == math.prod(shape) and shape_of(pixels_in(axes)) == shape


def _as_columns(X: Any, names: Sequence[str]) -> Any:
    """One row may come alone: as a list, a dictionary, or a row of a pandas frame."""
    if isinstance(X, Table):
        used = (column for column in X.columns if column.name in names)
        return {c.name: c.values if c.kind == "number" else [*map(c.label, c.values)] for c in used}
    is_series = getattr(X, "ndim", None) == 1 and hasattr(X, "to_dict")
    if is_series and any(name in X.index for name in names):
        X = X.to_dict()
    if isinstance(X, Mapping):
        return {name: [v] if v is None or np.isscalar(v) else v for name, v in X.items()}
    if len(names) > 1 and isinstance(X, list | tuple | np.ndarray) and not has_names(X):
        return [list(X)] if len(X) and np.ndim(X[0]) == 0 else X
    return X


def _by_name(columns: list[tuple[str, Any]], names: Sequence[str]) -> list[Any]:
    alike: dict[str, list[tuple[str, Any]]] = {}
    for name, cells in columns:
        alike.setdefault(tidy_name(name).casefold(), []).append((tidy_name(name), cells))
    found = []
    for name in names:
        near = alike.get(name.casefold(), [])
        matches = [one for one in near if one[0] == name] or [o for o in near if o[0] not in names]
        if len(matches) != 1:
            raise InputError(
                f"X has {'more than one' if matches else 'no'} column “{name}”. "
                f"The model was fitted on {listing(names)}. "
                "To match columns by position, give an array with no names."
            )
        found.append(matches[0][1])
    return found


def _read(design: Design, index: int, cells: NDArray[Any]) -> Floats:
    column = design.inputs[index]
    if column.kind == "number" and cells.dtype.kind in "biuf":
        values = finite(cells, copy=True)
    else:
        values = _read_text(column, cells)
    if design.is_category(index):
        levels = design.levels(index)
        if len(unknown := np.setdiff1d(values[~np.isnan(values)], levels)):
            raise InputError(
                f"“{column.name}” has no value “{column.label(unknown[0])}” in the rows that were "
                f"fitted. It holds: {listing(levels, text=column.label)}."
            )
    if (gaps := np.isnan(values)).any():
        values[gaps] = design.stand_in(index)
    return values


@fork_safe
def _read_text(column: Column, cells: NDArray[Any]) -> Floats:
    from gdviz.data.reading.known_column import read_like  # imports polars

    return read_like(column, cells)
