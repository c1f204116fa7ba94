"""The two directions that show a run best, measured by what a move does to the cost."""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from gdviz.common.arrays import Floats
from gdviz.engine.analysis.landmarks import is_separable, landmarks
from gdviz.engine.analysis.levelling import RelativeCost
from gdviz.engine.runs.trace import Trace
from gdviz.maths.model_cost import ModelCost

DECADES = 3  # of the descent: what follows is too near the optimum to see
MAX_CANDIDATES = 12  # parameters among which pairs are compared
MAX_FOR_NEWTON = 100  # parameters
MAX_NEWTON_STEPS = 25


class Axes(NamedTuple):
    basis: Floats  # 2 × p, orthonormal: the flatter direction, then the steeper
    dual: Floats  # 2 × p: it finds the point of the plane whose predictions are nearest
    sizes: Floats  # the root of the curvature along each
    endless: bool = False  # whether the cost falls for ever along a mix of them


class Metric:
    """Lengths by the Hessian H at the anchor, which is applied but never built."""

    @np.errstate(all="ignore")
    def __init__(self, trace: Trace, relative: RelativeCost) -> None:
        self._trace, self._cost = trace, relative.sample
        cost, theta, picks = relative.sample, relative.anchor.theta, landmarks(trace)
        self._moves = cost.centred(trace.path[picks] - theta)
        self._weights = _falls(trace.costs[picks] - relative.anchor.cost, relative.anchor.t is None)
        diagonal, self._outer = cost.loss.curvature(cost.scores(theta), cost.Y)
        # A little is added, as a loss may be straight, or bend the other way, at most rows.
        self._diagonal = np.abs(diagonal) + 1e-2 * cost.loss.max_curvature
        self._own = cost.penalty.curvature(cost.size)
        if cost.penalty.l1 is not None:
            # The parabola that rises as much as L1's crease does, over the path.
            widths = np.abs(self._moves[self._weights > 0]).max(axis=0, initial=0)
            self._own = self._own + np.nan_to_num(cost.penalty.l1 * (theta == 0) / widths, posinf=0)

    def _times(self, moves: Floats) -> Floats:
        """Each of `moves` (k × p) times H, in units that keep it from overflowing."""
        cost, largest = self._cost, self._trace.landscape.data.max_curvature
        scores = cost.scores(moves) / np.sqrt(largest)
        bends = self._diagonal * scores
        if self._outer is not None:
            bends -= self._outer * (self._outer * scores).sum(axis=1, keepdims=True)
        rows = bends.reshape(-1, len(cost.Y)) @ cost.X.T / (cost.m * np.sqrt(largest))
        products = cost.network.from_matrix(rows.reshape(*bends.shape[:2], -1))
        return products + (self._own / largest + 1e-15) * moves

    @np.errstate(all="ignore")
    def pairs(self) -> list[tuple[int, int]]:
        """Pairs of parameters, from the one whose slice is likeliest to be true."""
        moves = _unit(self._moves[self._weights > 0])
        if not len(moves):
            return [(0, 1)]
        products = self._times(moves)
        lengths = np.vecdot(moves, products)
        shares = np.nan_to_num(np.abs(moves * products) / lengths[:, None]).max(axis=0)
        some = np.sort(np.argsort(-shares, kind="stable")[:MAX_CANDIDATES])
        H = self._times(units(some.tolist(), self._cost.size))[:, some]
        pairs = np.array(list(combinations(range(len(some)), 2)))
        parts = moves[:, some[pairs]]
        seen = np.einsum("tka,kab,tkb->kt", parts, H[pairs[:, :, None], pairs[:, None]], parts)
        errors = np.abs(np.log(seen / lengths)).max(axis=1)
        return [(i, j) for i, j in some[pairs[errors.round(6).argsort(kind="stable")]].tolist()]

    @np.errstate(all="ignore")
    def axes(self) -> Axes | None:
        """The path's two principal directions. None where the numbers are too extreme."""
        trace, size = self._trace, self._cost.size
        # The spare ones count only where the path is a point or a straight line.
        spare = self._cost.centred(np.vstack([trace.gradients[0], units([0, 1, -1], size)]))
        moves = _unit(np.vstack([self._moves, spare]))
        weights = np.append(self._weights + 1e-2, [1e-3, 1e-5, 1e-5, 1e-5])
        gram = moves @ self._times(moves).T
        weights = np.nan_to_num(weights / np.sqrt(gram.diagonal()), posinf=0)
        if not np.isfinite(gram := gram * np.outer(weights, weights)).all():
            return None
        span = (np.linalg.eigh(gram).eigenvectors[:, -2:].T * weights) @ moves
        if (endless := _endless_way(trace, self._cost)) is not None:
            first, second = self._times(span) @ endless
            span = np.array([endless, second * span[0] - first * span[1]])
        basis = np.linalg.qr(_unit(span).T).Q.T
        products = self._times(basis)
        if not np.isfinite(products).all():
            return None
        curvatures, turn = np.linalg.eigh(basis @ products.T)
        turn *= np.where(self._moves[0] @ products.T @ turn > 0, -1, 1)  # the start is low left
        basis, products = turn.T @ basis, turn.T @ products
        if not curvatures[0] > 1e-14 * curvatures[1]:  # the cost changes along one direction only
            return Axes(basis, np.array([basis[0], products[1] / curvatures[1]]), np.ones(2))
        dual = np.linalg.solve(products @ basis.T, products)
        return Axes(basis, dual, np.sqrt(curvatures), endless is not None)


def units(parameters: list[int], size: int) -> Floats:
    """A step of 1 along each of `parameters`."""
    steps = np.zeros((len(parameters), size))
    steps[np.arange(len(parameters)), parameters] = 1
    return steps


def _unit(moves: Floats) -> Floats:
    return np.nan_to_num(moves / np.abs(moves).max(axis=-1, keepdims=True))  # type: ignore[no-any-return]


def _falls(rises: Floats, to_optimum: bool) -> Floats:
    """How much each iteration counts: the root of the change in log cost around it."""
    least = 10.0**-DECADES if to_optimum else 0.03
    logs = np.log(np.nan_to_num(rises / (rises[0] or rises.max()), nan=0).clip(least, 100))
    changes = np.abs(np.diff(logs, prepend=logs[0], append=logs[-1]))
    return np.sqrt(changes[:-1] + changes[1:]) * (logs > np.log(least))  # type: ignore[no-any-return]


def _endless_way(trace: Trace, cost: ModelCost) -> Floats | None:
    """Weights that class every row correctly. Along them the cost falls for ever."""
    if not is_separable(trace):
        return None
    theta = trace.path[trace.costs.argmin()]
    for done in range(MAX_NEWTON_STEPS):
        if cost.cost(1e6 * theta) < 1e-9:
            return _unit(cost.centred(theta))
        if cost.size > MAX_FOR_NEWTON:
            break
        theta = theta if done else np.zeros(cost.size)  # from where Newton's method is safe
        if not np.isfinite(H := cost.hessian(theta)).all():
            break
        theta = theta - np.linalg.solve(
            H + 1e-12 * np.diag(H.diagonal() + 1e-30), cost.gradient(theta)
        )
    return None
