"""Array types, and a way to walk a long axis in pieces."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.floating[Any]]
Indices: TypeAlias = NDArray[np.integer[Any]]
Flags: TypeAlias = NDArray[np.bool_]


def blocks(length: int, size: int) -> list[slice]:
    """Slices of at most `size` (at least 1) that cover `length` items."""
    size = max(size, 1)
    return [slice(first, min(first + size, length)) for first in range(0, length, size)]


def plain(values: Any) -> Any:
    """A sparse matrix or a tensor as something that NumPy can read. Other values stay."""
    if hasattr(values, "detach"):
        return values.detach().cpu().to_dense().double()
    return values.toarray() if hasattr(values, "toarray") else values


def some_of(length: int, most: int) -> Indices:
    """A random choice of at most so many places, in order. It is the same every time."""
    return np.sort(np.random.default_rng(0).choice(length, min(length, most), replace=False))
