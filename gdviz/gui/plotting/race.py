"""Measured time against size, for two ways of doing the same work."""

import math
from collections.abc import Mapping

import numpy as np

from gdviz.common.arrays import Floats
from gdviz.engine.races.timing import Timings, duration
from gdviz.gui.plotting.axes import Scale
from gdviz.gui.plotting.canvas import Canvas
from gdviz.gui.plotting.geometry import around
from gdviz.gui.plotting.plot import Plot


class _Durations(Scale):
    def ticks(self, low: float, high: float, most: float) -> list[tuple[float, str]]:
        step = min(math.ceil((high - low) / (1.8 * most)), 3)
        powers = range(math.ceil(low / step) * step, math.floor(high) + 1, step)
        return [(power, duration(10.0**power)) for power in powers]


class RacePlot(Plot):
    """Both axes are logarithmic. Until there is a race it shows `invitation`."""

    def __init__(self, name: str, size_title: str, invitation: str) -> None:
        super().__init__(name, f"Time against {size_title}")
        self._size_title, self._invitation = size_title, invitation
        self.lines: dict[str, Floats] = {}
        self.show_race({})

    def show_race(self, runners: Mapping[str, Timings]) -> None:
        self.lines = {
            name: np.log10(np.column_stack([timings.sizes, timings.seconds]))
            for name, timings in runners.items()
        }
        points = np.vstack([*self.lines.values()] or [np.array([[0, -6], [3, 0]])])
        self.frame(around(points), (Scale(self._size_title, log=True), _Durations("time")))

    def paint_still(self, canvas: Canvas) -> None:
        if not self.lines:
            canvas.label(canvas.rect.center(), self._invitation, self.theme.muted, boxed=True)
        named = list(zip(self.lines, reversed(self.theme.classes), strict=False))
        canvas.legend([(name, colour, "line") for name, colour in named], left=True)
        for name, colour in named:
            canvas.line(self.lines[name], colour, 2)
            canvas.dots(self.lines[name], colour, 5)
