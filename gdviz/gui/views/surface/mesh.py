"""A grid of costs as a mesh in the camera's box. OpenGL and QPainter both draw this geometry."""

import contourpy
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from gdviz.common.arrays import Flags, Floats
from gdviz.common.numbers import show
from gdviz.engine.analysis.cost_grid import CostGrid
from gdviz.gui.plotting.axes import Scale
from gdviz.gui.plotting.colour_map import cost_colours
from gdviz.gui.plotting.geometry import drawable
from gdviz.gui.theme import Theme
from gdviz.gui.views.surface.camera import HEIGHT

LOG_RANGE = 1000  # of the excess over the floor; below that a log height levels out
LIGHT = np.array([-0.45, -0.35, 0.82])
SKIN = 0.02  # how far under the mesh a point may lie and still be on it


class SurfaceMesh:
    """`nodes` are points, `quads` index them, and `isolines` are pairs of points."""

    @np.errstate(all="ignore")
    def __init__(
        self, cost_grid: CostGrid, run_costs: list[float], log: bool, *, whole: bool = False
    ) -> None:
        """The box holds `run_costs` too: the start's, the optimum's and those of the first hops.

        With `whole`, no high ground is cut off.
        """
        self.corners, self.log = cost_grid.corners, log
        costs = cost_grid.costs[::2, ::2]
        self.low, self.high = _cost_range(costs, run_costs, log or whole)
        side = np.linspace(-1, 1, len(costs))
        self._heights = self.height(costs)
        grid = _trimmed(np.dstack([*np.meshgrid(side, side), self._heights]))
        self.nodes = grid.reshape(-1, 3)
        index = np.arange(costs.size).reshape(costs.shape)
        quads = np.stack([index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]], axis=-1)
        self.quads = quads[np.isfinite(self.nodes[quads]).all(axis=(2, 3))]

        levels = [z for z in self.height(np.array(cost_grid.levels)) if 0 < z < 0.98 * HEIGHT]
        lines = contourpy.contour_generator(side, side, self._heights, line_type="ChunkCombinedNan")
        pairs = [np.zeros((0, 2, 3))]
        for z in [*levels, HEIGHT]:
            if (line := lines.lines(z)[0][0]) is not None:
                points = np.column_stack([line, np.full(len(line), z)])
                pairs.append(np.stack([points[:-1], points[1:]], axis=1))
        for edge in (grid[0], grid[-1], grid[:, 0], grid[:, -1]):
            pairs.append(np.stack([edge[:-1], edge[1:]], axis=1))
        isolines = np.concatenate(pairs)
        self.isolines = isolines[np.isfinite(isolines).all(axis=(1, 2))]

        # Colours follow the isolines, as on the contour.
        stops = [0, *levels, HEIGHT]
        self._tones = np.interp(
            np.nan_to_num(self.nodes[:, 2]), stops, np.linspace(0, 1, len(stops))
        )
        up, across = np.nan_to_num(np.gradient(self._heights, side, side)).reshape(2, -1)
        normals = np.column_stack([-across, -up, np.ones_like(up)])
        self._light = normals @ LIGHT / np.linalg.norm(normals, axis=1)

    def colours(self, theme: Theme, *, underside: bool = False) -> Floats:
        """The RGB of each node, from 0 to 1, with the light on it."""
        ground = cost_colours(theme, 0.1 + 0.75 * self._tones)[:, :3] / 255
        if underside:  # greyer and darker, so that a bowl's inside is told from its outside
            ground = 0.45 * ground + 0.35 * ground.mean(axis=1, keepdims=True) + [0, 0.01, 0.05]
        shade = (0.86 - self._light[:, None]) * [0.2, 0.17, 0.1]
        lift = 1.45 if theme.name == "dark" else 1  # or the rim is lost against the card
        return (ground * lift * (1 - shade * lift)).clip(0, 1)  # type: ignore[no-any-return]

    @np.errstate(all="ignore")
    def height(self, costs: Floats) -> Floats:
        share = ((costs - self.low) / (self.high - self.low)).clip(-1e6, 1e6)
        if self.log:
            share = np.sign(share) * np.log1p(LOG_RANGE * np.abs(share)) / np.log1p(LOG_RANGE)
        return HEIGHT * share  # type: ignore[no-any-return]

    @np.errstate(all="ignore")
    def lift(self, places: Floats, costs: Floats) -> Floats:
        """Places on the plane, with their costs, as points of the box."""
        flat = 2 * (places - self.corners[0]) / (self.corners[1] - self.corners[0]) - 1
        return np.concatenate([flat, self.height(costs)[..., None]], axis=-1)

    def under(self, points: Floats) -> Floats:
        """The mesh's height below or above each point; NaN where there is no mesh."""
        last = len(self._heights) - 1
        steps = np.nan_to_num((points[..., :2] + 1) / 2 * last, nan=-1).clip(-1, last + 1)
        cells = steps.astype(int).clip(0, last - 1)
        (i, j), (u, v) = np.moveaxis(cells, -1, 0), np.moveaxis(steps - cells, -1, 0)
        z = self._heights
        near, far = (z[row, i] * (1 - u) + z[row, i + 1] * u for row in (j, j + 1))
        inside = ((steps >= 0) & (steps <= last)).all(axis=-1)
        return np.where(inside, near * (1 - v) + far * v, np.nan)

    def hides(self, points: Floats, eye: Floats) -> Flags:
        """Whether the line of sight to each point passes through the mesh."""
        rays = points[:, None] + np.linspace(0, 1.6, 24)[:, None] ** 2 * eye
        ground = self.under(rays)
        below = (ground > rays[..., 2] + SKIN) & (rays[..., 2] < HEIGHT)
        return below.any(axis=1)  # type: ignore[return-value]

    def ticks(self, axis: int, most: float) -> list[tuple[float, str]]:
        """Where round numbers stand along one axis of the box."""
        if axis < 2:
            low, high = self.corners[:, axis]
            ticks = Scale().ticks(self.corners[:, axis], most)
            return [(2 * (value - low) / (high - low) - 1, text) for value, text in ticks]
        if self.log:
            excess = (self.high - self.low) * np.geomspace(2 / LOG_RANGE, 0.6, max(int(most), 2))
            places = -np.floor(np.log10(excess)).astype(int)
            costs = [
                round(float(self.low + e), int(p)) for e, p in zip(excess, places, strict=True)
            ]
            ticks = [(cost, show(cost, 7)) for cost in costs]
        else:
            ticks = Scale().ticks(np.array([self.low, self.high]), most + 1)
        return [(float(self.height(np.array(cost))), text) for cost, text in ticks]


def _cost_range(costs: Floats, run_costs: list[float], whole: bool) -> tuple[float, float]:
    """Walls far above the start are cut off: they would flatten the ground that matters."""
    known = np.append(costs[np.isfinite(costs)], run_costs)
    low, high = known.min(), known.max()
    hilly = bool((costs[1:-1, 1:-1] == high).any())  # a summit is worth seeing, unlike a wall
    enough = max(1.15 * (max(run_costs) - low), np.quantile(known, 0.995 if hilly else 0.65) - low)
    if not whole and 0 < 1.6 * enough < high - low:
        high = low + enough
    low, high = drawable([[low], [high + 1e-9 * (high - low)]])[:, 0]
    return float(low), float(high)


def _trimmed(grid: Floats) -> Floats:
    """Nodes just above the box slide down to its lid, for a smooth rim; higher ones are dropped."""
    padded = np.pad(grid, [(1, 1), (1, 1), (0, 0)], mode="edge")
    around = sliding_window_view(padded, (3, 3), axis=(0, 1)).reshape(*grid.shape, 9)
    choice = np.nan_to_num(around[:, :, 2:], nan=np.inf).argmin(axis=-1, keepdims=True)
    lowest = np.take_along_axis(around, choice, axis=-1)[..., 0]
    share = (HEIGHT - lowest[..., 2:]) / (grid[..., 2:] - lowest[..., 2:])
    rim = np.where(lowest[..., 2:] < HEIGHT, lowest + share * (grid - lowest), np.nan)
    return np.where(grid[..., 2:] > HEIGHT, rim, grid)
