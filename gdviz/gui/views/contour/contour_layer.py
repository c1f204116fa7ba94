"""Keeps the bands under the contour true to its plane and its view."""

from collections.abc import Callable, Iterator

import numpy as np
from PySide6.QtCore import QObject

from gdviz.common.arrays import Floats
from gdviz.engine.analysis.cost_grid import CHEAP, SIDE, cost_grids, first_is_quick
from gdviz.engine.analysis.plane import Plane
from gdviz.gui.background.jobs import Job
from gdviz.gui.plotting.geometry import drawable
from gdviz.gui.views.contour.bands import Bands
from gdviz.maths.objective import Objective

MARGIN = 0.08  # beyond the view, so that a pan has ground to move onto


class ContourLayer:
    def __init__(self, parent: QObject, on_change: Callable[[], None]) -> None:
        self.bands: Bands | None = None
        self._on_change = on_change
        self._job = Job(parent, self._take)
        self._drawn: tuple[object, ...] = ()
        self._cut: tuple[Objective, Plane] | None = None

    def cover(
        self,
        objective: Objective,
        plane: Plane,
        corners: Floats,
        floor: float | None,
        *,
        moving: bool,
    ) -> None:
        """Only while `moving` do the bands of another plane stay until new ones come."""
        offset = plane.point(np.zeros(2)) if objective.size > 2 else np.zeros(0)
        cut = objective, plane.basis.tobytes(), offset.tobytes(), plane.bend, floor
        if self._drawn == (*cut, corners.tobytes()):
            return
        same_cut, self._drawn = self._drawn[:-1] == cut, (*cut, corners.tobytes())
        self._cut = objective, plane
        wider = drawable(corners + MARGIN * (corners - corners[::-1]))
        steps: Iterator[Bands] = (
            Bands(cost_grid) for cost_grid in cost_grids(objective, plane, wider, floor)
        )
        gradual = self.bands is not None and (same_cut or moving)
        if not gradual:
            self.bands = next(steps) if first_is_quick(objective) else None
            self._on_change()
        self._job.start(lambda: steps, patient=gradual)

    def _take(self, bands: Bands) -> None:
        self.bands = bands
        self._on_change()

    @np.errstate(all="ignore")
    def cost_at(self, place: Floats) -> tuple[float, bool]:
        """The cost at a place on the plane, and whether it is exact or read off the cost grid."""
        assert self._cut is not None
        objective, plane = self._cut
        if objective.work < CHEAP:
            return float(objective.cost(plane.point(place))), True
        if self.bands is None:
            return np.nan, False
        low, high = self.bands.cost_grid.corners
        across, up = np.nan_to_num((place - low) / (high - low) * (SIDE - 1), nan=-1).round()
        inside = 0 <= across < SIDE and 0 <= up < SIDE
        return self.bands.cost_grid.costs[int(up), int(across)] if inside else np.nan, False
