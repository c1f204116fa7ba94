"""The costs of many mini-batches in one go. On few rows, the time goes into calls."""

from collections.abc import Sequence
from typing import cast

import numpy as np

from gdviz.common.arrays import Floats
from gdviz.maths.iteration import Iteration
from gdviz.maths.speed.fast_cost import FastCost

MAX_WORK = 10_000  # of one batch


def batch_costs(made: Sequence[Iteration], thetas: Floats) -> Floats:
    """Each iteration's cost on its own rows."""
    if not all(type(now.objective) is FastCost and now.objective.work <= MAX_WORK for now in made):
        costs = (now.objective.cost(now.theta) if now.cost is None else now.cost for now in made)
        return np.fromiter(costs, float)
    small = cast(list[FastCost], [now.objective for now in made])
    X, Y = np.hstack([one.X for one in small]), np.concatenate([one.Y for one in small])
    sizes, first = np.array([len(one.Y) for one in small]), small[0]
    W = first.network.to_matrix(thetas).repeat(sizes, axis=0)  # for each example
    losses = first.loss.value(np.einsum("ikj,ji->ki", W, X), Y)[0]
    totals = np.add.reduceat(losses, sizes.cumsum() - sizes)
    return totals / [one.m for one in small] + first.penalty.value(thetas)
