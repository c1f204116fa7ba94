"""Measure a history against a replay, a block of rows at a time."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from gdviz.common.arrays import Floats
from gdviz.teaching.checking.history import History
from gdviz.teaching.checking.mistakes import Cost
from gdviz.teaching.checking.numbering import Numbering
from gdviz.teaching.checking.replay import Replay

ANCHORS = 3  # rows that must agree however sensitive the descent is
MAX_BLOCK = 1 << 15  # numbers compared at once


@dataclass(frozen=True)
class Miss:
    """A wrong number in a history's `values`."""

    row: int
    column: int
    expected: float
    misfit: float


@dataclass(frozen=True)
class Block:
    """Some rows of a history: rows × rates × columns. A misfit of 1 is as far as rounding goes."""

    rows: slice
    expected: Floats
    misfit: Floats


def first_miss(
    replay: Replay,
    history: History,
    numbering: Numbering,
    cost: Cost | None = None,
    most: float = 1,
) -> Miss | None:
    """The first number whose misfit is above `most`."""
    for block in misfits(replay, history, numbering, len(history), cost):
        wrong = block.misfit[:, 0] > most
        if wrong.any():
            place, column = np.argwhere(wrong)[0].tolist()
            row = block.rows.start + place
            cost_came_first = numbering.of_costs[row] < numbering.of_parameters[row]
            if cost_came_first and history.with_cost[row] and wrong[place, -1]:
                column = wrong.shape[1] - 1
            cell = place, 0, column
            return Miss(row, column, float(block.expected[cell]), float(block.misfit[cell]))
    return None


def misfits(
    replay: Replay, history: History, numbering: Numbering, length: int, cost: Cost | None = None
) -> Iterator[Block]:
    """How far off each number of the first `length` rows is."""
    cost = cost or replay.plan.landscape.objective.cost
    places, noise = history.places[history.parameters], history.noise
    of_parameters, of_costs = (_Leeway(noise, replay.feature_sizes) for _ in range(2))

    @np.errstate(all="ignore")
    def measure(rows: slice) -> Block:
        # Asked for together, since a replay only goes forward.
        both = numbering.of_parameters[rows], numbering.of_costs[rows]
        iterations = np.array(sorted({*both[0].tolist(), *both[1].tolist()}))
        theta, drift = replay.at(iterations)
        own, costed = iterations.searchsorted(both)
        parts = []
        if len(places):
            leeway = of_parameters.advance(rows, theta[own], drift[own])
            parts.append((theta[own][..., places], leeway[..., places]))
        if len(places) < len(history.places):
            error = of_costs.advance(rows, theta[costed], drift[costed])
            parts.append(_costs(cost, theta[costed], error, replay.plan.start, noise))
        expected, leeway = (np.concatenate(columns, 2) for columns in zip(*parts, strict=True))
        gap = np.abs(history.values[rows, None] - expected)
        misfit = gap / (history.rounding(rows)[:, None] + leeway + 1e-300)
        misfit[np.isnan(misfit)] = np.inf
        return Block(rows, expected, np.where(history.given[rows, None], misfit, 0))

    return map(measure, _growing(length, max(MAX_BLOCK // replay.width, 1)))


def _growing(length: int, most: int) -> Iterator[slice]:
    """Small blocks first, because most guesses fail in their first rows."""
    first = 0
    while first < length:
        stop = min(first + min(max(first, 1), most), length)
        yield slice(first, stop)
        first = stop


class _Leeway:
    """How far rounding may move parameters. It goes by their largest size so far."""

    def __init__(self, noise: float, feature_sizes: Floats | float) -> None:
        self._noise, self._features = noise, feature_sizes
        self._size: Floats | float = 0.0

    def advance(self, rows: slice, theta: Floats, drift: Floats) -> Floats:
        size = np.fmax(np.fmax.accumulate(np.abs(theta)), self._size)
        self._size = size[-1]
        largest = size.max(axis=-1, keepdims=True)
        # A slope's error goes by its feature's size, so a large feature must not excuse a wrong b.
        by_feature = (size / self._features).max(axis=-1, keepdims=True) * self._features
        largest = np.fmin(largest, by_feature)
        anchors = slice(max(ANCHORS - rows.start, 0))
        drift[anchors] = np.minimum(drift[anchors], 1e-7 * largest[anchors])
        return drift + self._noise * (size + largest / 20)  # type: ignore[no-any-return]


def _costs(
    cost: Cost, theta: Floats, error: Floats, start: Floats, noise: float
) -> tuple[Floats, Floats]:
    """The costs at `theta`, and how far rounding may move them."""
    costs = cost(theta)[..., None]
    # Rounding in the residuals goes by the first cost's size, even once they are tiny.
    floor = noise * np.sqrt(np.abs(cost(start))) / 20
    spread = np.abs(cost(theta + error)[..., None] - costs) + noise * np.abs(costs)
    return costs, spread + floor * (np.sqrt(np.abs(costs)) + floor)
