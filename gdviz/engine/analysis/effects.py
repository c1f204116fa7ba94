"""How much each feature moves the prediction, in a form that no scaling changes."""

import numpy as np

from gdviz.common.arrays import Floats, Indices, some_of
from gdviz.data.design import Design
from gdviz.engine.problems.data_landscape import DataLandscape

MAX_COMPARED, MAX_ROWS = 40, 2000  # features and rows in the search for those that move together
MAX_INFLATION = 10  # of a weight's variance: the other features explain 90% of this one


@np.errstate(all="ignore")
def class_effects(landscape: DataLandscape, theta: Floats) -> Floats:
    """K × n: each weight in the file's units, times its feature's standard deviation."""
    W, _ = landscape.network.layers(theta)[0]
    return W * (landscape.design.stats.deviation / landscape.scaler.unit)


@np.errstate(all="ignore")
def effects(landscape: DataLandscape, theta: Floats) -> Floats:
    """One number for each feature. Of many classes only the differences count: it is the widest."""
    each = class_effects(landscape, theta)
    return each[0] if len(each) == 1 else np.ptp(each, axis=0)  # type: ignore[no-any-return]


def ranked(landscape: DataLandscape, theta: Floats, for_ties: Floats) -> Indices:
    """The features, the largest effect first."""
    return np.lexsort([-np.abs(effects(landscape, at)) for at in (for_ties, theta)])


def baseline(design: Design, feature: int) -> str | None:
    """The value that a category's 0/1 feature is compared with."""
    term = design.terms[feature]
    if term.level is None:
        return None
    return design.inputs[term.inputs[0]].label(design.levels(term.inputs[0])[0])


@np.errstate(all="ignore")
def moving_together(design: Design, order: Indices) -> list[int]:
    """Of the first features in `order`, those that the others can stand in for.

    The second in the list is the one that follows the first most closely.
    """
    features, stats = order[:MAX_COMPARED], design.stats
    rows = some_of(stats.m, MAX_ROWS)
    X = design.training.X[np.ix_(features, rows)] - stats.mean[features, None]
    X /= stats.deviation[features, None]
    varies = np.ptp(X, axis=1) > 0
    if varies.sum() < 2:
        return []
    features, correlation = features[varies], np.corrcoef(X[varies])
    inflation = np.linalg.inv(correlation + 1e-9 * np.eye(len(features))).diagonal()
    if not len(tied := np.flatnonzero(inflation > MAX_INFLATION)):
        return []
    likeness = np.abs(correlation[tied[0]])
    likeness[tied[0]] = -1
    return features[list(dict.fromkeys([tied[0], likeness.argmax(), *tied]))].tolist()  # type: ignore[no-any-return]
