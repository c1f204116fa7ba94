"""The cost over a rectangle of a plane, for pictures: rough at once, then refined."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np

from gdviz.common.arrays import Floats, blocks
from gdviz.common.progress import report
from gdviz.engine.analysis.plane import Plane
from gdviz.maths.objective import Objective
from gdviz.maths.penalty import Penalty
from gdviz.maths.speed.network_cost import MIN_SKETCHED, NetworkCost
from gdviz.maths.speed.sketch import sketch_penalty

SIDE = 193  # nodes along each side of a cost grid
FIRST_WORK = 3e7  # a few milliseconds
MAX_WORK = 1.5e11  # for one refinement
ACCURACY = 1e-3  # of the range of costs in view
LEVELS = 16
CHEAP = 3e6  # work that a frame can spare
NETWORK_SIDES = 13, 25, 49, 97
MAX_NETWORK_WORK = 1e10  # for one refinement: a second or two
MIN_REFINED = 300  # rows


@dataclass(frozen=True, eq=False)
class CostGrid:
    corners: Floats  # 2 × 2: the low corner, then the high one
    costs: Floats  # rows run up and columns across; NaN where undefined
    floor: float | None  # the least cost on the whole plane, if known

    @cached_property
    @np.errstate(all="ignore")
    def levels(self) -> list[float]:
        """Round costs for isolines, crowding towards the floor so that it has rings too."""
        costs = self.costs[::3, ::3]
        costs = costs[np.isfinite(costs)]
        if not len(costs):
            return []
        low = float(np.nanmin(self.costs))
        middle, high = map(float, np.quantile(costs, [0.5, 0.995]))
        if self.floor is not None and low - self.floor < (high - low) / 50:
            low = self.floor
        if not 1e307 > high - low > max(1e-13 * abs(high), 1e-300):
            return []
        # Both are rounded, so that the lines hold still during a small pan.
        top = 2 ** (np.ceil(2 * np.log2(high - low)) / 2)
        power = np.clip(np.round(2 * np.log(max(middle - low, 0) / top) / np.log(0.58)) / 2, 1, 6)
        excess = top * (np.arange(LEVELS + 1) / LEVELS) ** power
        places = -np.floor(np.log10(np.diff(excess).clip(1e-300) / 3))
        return sorted(
            {round(float(low + e), int(p)) for e, p in zip(excess[1:], places, strict=True)}
        )


def cost_grids(
    objective: Objective, plane: Plane, corners: Floats, floor: float | None
) -> Iterator[CostGrid]:
    """Ever better cost grids, until one is within `ACCURACY` or the next would cost too much."""
    if isinstance(objective, NetworkCost):
        yield from _of_network(objective, plane, corners)
        return
    creased = objective.penalty.l1 is not None
    if creased and plane.kind == "pair":
        corners = _with_nodes_at_zero(corners)
    with np.errstate(all="ignore"):
        half = (corners[1] - corners[0]) / 2
        frame = np.vstack([plane.point(corners[0] + half), half[:, None] * plane.basis])
    sides = [side for side in (13, 25, 49, 97) if side**2 * objective.sketch_work > FIRST_WORK / 4]
    if SIDE**2 * objective.sketch_work <= FIRST_WORK:
        sides = []
    sides.append(SIDE)
    before = None
    for side, max_work in [(sides[0], 2 * FIRST_WORK), *((side, MAX_WORK) for side in sides)]:
        if before is not None and side == len(before):
            continue
        nodes, complete = _sample(objective, frame, side, max_work)
        costs = _enlarged(nodes, SIDE)
        if creased and side < SIDE and SIDE**2 * np.count_nonzero(plane.basis) < max_work / 50:
            costs = _with_creases(costs, side, Penalty(l1=objective.penalty.l1), plane, corners)
        yield CostGrid(corners, costs, floor)
        if not complete and max_work == MAX_WORK:
            return
        if before is not None and _agree(_enlarged(before, side), nodes):
            return
        before = nodes if complete else None


def first_is_quick(objective: Objective) -> bool:
    """Whether a frame can spare the time for the first of its cost grids."""
    if isinstance(objective, NetworkCost):
        rows = min(len(objective.Y), MIN_SKETCHED) / len(objective.Y)
        return NETWORK_SIDES[0] ** 2 * rows * objective.sketch_work <= FIRST_WORK / 2
    return objective.work < CHEAP


def _of_network(objective: NetworkCost, plane: Plane, corners: Floats) -> Iterator[CostGrid]:
    """Each node takes a whole forward pass. So a large network gets fewer, on some of its rows."""
    for side in NETWORK_SIDES:
        most = FIRST_WORK / 2 if side == NETWORK_SIDES[0] else MAX_NETWORK_WORK
        with np.errstate(all="ignore"):
            across, up = np.linspace(corners[0], corners[1], side).T
            places = np.dstack(np.meshgrid(across, up)).reshape(-1, 2)
            flat = replace(plane, bend=None)
            frame = np.vstack([flat.point(np.zeros(2)), plane.basis])
            weights = np.column_stack([np.ones(len(places)), places])
            if bend := plane.bend:
                frame = np.vstack([frame, bend.lifts])
                weights = np.hstack([weights, bend.shares(places)])
            nodes, _ = objective.sketch(frame, weights, most)
            # Interpolated as logarithms, the floor of a steep valley cannot dip below 0.
            logs = np.log(np.where(np.isfinite(nodes), nodes.clip(1e-300), np.nan))
            costs = np.exp(_enlarged(logs.reshape(side, side), SIDE))
        yield CostGrid(corners, np.where(np.isfinite(costs), costs, np.nan), None)
        next_work = 4 * side**2 * objective.sketch_work * min(MIN_REFINED / len(objective.Y), 1)
        if side > NETWORK_SIDES[0] and next_work > MAX_NETWORK_WORK:
            return


@np.errstate(all="ignore")
def _with_nodes_at_zero(corners: Floats) -> Floats:
    """Moved a hair, so that L1's creases run along nodes, even of a mesh that skips every other."""
    spacing = 2 * (corners[1] - corners[0]) / (SIDE - 1)
    return corners - np.nan_to_num(corners[0] - spacing * np.round(corners[0] / spacing))  # type: ignore[no-any-return]


@np.errstate(all="ignore")
def _with_creases(costs: Floats, side: int, l1: Penalty, plane: Plane, corners: Floats) -> Floats:
    """Enlarging rounds the creases off, so L1's share is replaced with its exact values."""
    exact = penalty_grid(l1, plane, *np.linspace(corners[0], corners[1], SIDE).T)
    stride = (SIDE - 1) // (side - 1)
    return costs + exact - _enlarged(exact[::stride, ::stride], SIDE)


@np.errstate(all="ignore")
def penalty_grid(penalty: Penalty, plane: Plane, across: Floats, up: Floats) -> Floats:
    """The penalty at each node, on just the parameters that change over the plane."""
    moving = plane.basis.any(axis=0)
    part = Penalty(
        *(None if sizes is None else sizes[moving] for sizes in (penalty.l2, penalty.l1))
    )
    frame = np.vstack([plane.point(np.zeros(2)), plane.basis])[:, moving]
    weights = np.dstack(np.broadcast_arrays(1.0, across, up[:, None])).reshape(-1, 3)
    values = np.empty(len(weights))
    for nodes in blocks(len(weights), max(int(FIRST_WORK / frame.size), 1)):
        report(nodes.start / len(weights))
        values[nodes] = sketch_penalty(part, frame, weights[nodes])
    return values.reshape(len(up), -1)


@np.errstate(all="ignore")
def _sample(objective: Objective, frame: Floats, side: int, max_work: float) -> tuple[Floats, bool]:
    across, up = np.meshgrid(*[np.linspace(-1, 1, side)] * 2)
    weights = np.column_stack([np.ones(side * side), across.ravel(), up.ravel()])
    costs, complete = objective.sketch(frame, weights, max_work)
    return np.where(np.isfinite(costs), costs, np.nan).reshape(side, side), complete


@np.errstate(all="ignore")
def _agree(guess: Floats, nodes: Floats) -> bool:
    # Halving the spacing cuts the error at least fourfold, so `nodes` is that much nearer.
    return not np.abs(guess - nodes).max() > 2 * ACCURACY * np.ptp(nodes)


@np.errstate(all="ignore")
def _enlarged(nodes: Floats, side: int) -> Floats:
    weights = _cubic(len(nodes), side)
    return nodes if len(nodes) == side else weights @ nodes @ weights.T


@cache
def _cubic(coarse: int, fine: int) -> Floats:
    """The matrix that interpolates each fine node from its four nearest coarse ones."""
    places = np.linspace(0, coarse - 1, fine)
    first = np.clip(places.astype(int) - 1, 0, coarse - 4)
    shares = np.vander(places - first, 4) @ np.linalg.inv(np.vander(np.arange(4.0)))
    matrix = np.zeros((fine, coarse))
    np.put_along_axis(matrix, first[:, None] + np.arange(4), shares, axis=1)
    return matrix
