"""Sums of many logarithms, with few of them taken."""

import numpy as np

from gdviz.common.arrays import Floats
from gdviz.maths.models import CAP

MERGED = 8  # factors in one product, which capped odds cannot make overflow
LEAST_MEAN = 0.01  # below it, the digits that 1 + odds has lost could show in the sum


def log1p_total(odds: Floats, one_plus: Floats) -> Floats:
    """Σ log(1 + odds) along the last axis, as log a + log b = log ab."""
    *batch, size = odds.shape
    if odds.dtype == np.float32:  # for pictures, where log is far quicker than log1p
        return np.log(one_plus).sum(axis=-1)  # type: ignore[no-any-return]
    if odds.size > 1000 and size >= MERGED:
        whole = size - size % MERGED
        products = one_plus[..., :whole].reshape(*batch, MERGED, -1).prod(axis=-2)
        total = np.log(products).sum(axis=-1) + np.log1p(odds[..., whole:]).sum(axis=-1)
        if total.min() > LEAST_MEAN * size:
            return total  # type: ignore[no-any-return]
    return np.log1p(odds).sum(axis=-1)  # type: ignore[no-any-return]


def softplus_total(t: Floats) -> tuple[Floats, Floats, Floats]:
    """Σ log(1 + eᵗ) along the last axis; eᵗ in place of t; and 1 + eᵗ."""
    excess = None
    if not t.max() <= CAP:  # past the cap the loss is t itself
        capped = np.minimum(t, CAP)
        excess, t = (t - capped).sum(axis=-1), capped
    odds = np.exp(t, out=t)
    total = log1p_total(odds, one_plus := 1 + odds)
    return total if excess is None else total + excess, odds, one_plus
