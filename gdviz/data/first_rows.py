"""Which training rows are used, when not all of them are."""

import math
from collections.abc import Sequence

import numpy as np

from gdviz.common.arrays import Floats, Indices
from gdviz.common.errors import InputError
from gdviz.data.table import Column

MAX_EXAMINED = 20  # columns
FALSE_ALARM = 0.01  # the chance that rows in a random order are taken for sorted ones


def first_rows(
    training: Indices, most: int | None, columns: Sequence[Column], seed: int
) -> tuple[Indices, bool]:
    """At most so many of `training`, and whether they had to be shuffled to be a fair sample.

    A larger choice holds every smaller one, as if the rows had been collected one by one.
    """
    if most is None or most >= len(training):
        return training, False
    examined = columns[:MAX_EXAMINED]
    if not any(_drifts(one.values[training], FALSE_ALARM / len(examined)) for one in examined):
        return training[:most], False
    # Its own stream: the validation rows were drawn with the seed alone.
    return np.sort(np.random.default_rng([seed, 1]).permutation(training)[:most]), True


def _drifts(values: Floats, chance: float) -> bool:
    """Whether the values are in order, or their running mean strays further than by `chance`."""
    values = values[~np.isnan(values)]
    if not len(values) or values.min() == values.max():
        return False
    steps, centred = np.diff(values), values - values.mean()
    centred /= np.abs(centred).max()
    strays = np.abs(centred.cumsum()).max() / np.linalg.norm(centred)
    # In a random order, the largest running sum has Kolmogorov's distribution.
    return bool((steps >= 0).all() or (steps <= 0).all() or 2 * math.exp(-2 * strays**2) < chance)


def require_every_class(chosen: Floats, training: Floats, classes: Sequence[str]) -> None:
    """With no row of a class, its probability would fall for ever."""
    if len(absent := np.setdiff1d(training, chosen)):
        name = classes[int(absent[0])]
        raise InputError(f"These rows include none of the class “{name}”. Use more rows.", "rows")
