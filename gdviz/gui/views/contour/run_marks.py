"""What stands on the contour's paths: the start, the star, each run's point, and their names."""

from functools import cached_property

import numpy as np

from gdviz.common.arrays import Floats
from gdviz.engine.analysis.downhill import downhill
from gdviz.engine.analysis.landmarks import hops, landmarks, opening
from gdviz.engine.analysis.plane import Plane, drawn, slice_at
from gdviz.engine.analysis.results import RunResults
from gdviz.engine.analysis.wording import optimum_name
from gdviz.engine.experiment.experiment import Run
from gdviz.gui.plotting import marks
from gdviz.gui.plotting.canvas import Canvas
from gdviz.gui.plotting.geometry import Viewport, along
from gdviz.gui.plotting.kept_labels import KeptLabels
from gdviz.gui.state.state import State
from gdviz.gui.views.contour.painting import paint_arrows, paint_point, places


@np.errstate(all="ignore")
def _ray(view: Viewport, tail: Floats, way: Floats) -> Floats:
    """Pixels along an arrow."""
    move = view.pixel_moves(way)
    return np.asarray(view.pixels(tail) + np.outer(np.arange(8, 60, 8), move / np.hypot(*move)))


class RunMarks:
    """For one set of results on one plane. The runs may have grown since."""

    def __init__(self, results: RunResults, plane: Plane) -> None:
        self._results, self._plane, self._names = results, plane, KeptLabels()
        self._lines: tuple[Viewport | None, Floats] = None, marks.NOWHERE
        trace = results.trace
        stars = trace.landscape.minima or [trace.optimum.theta] if trace.optimum else []
        self._stars = [plane.project(star) for star in stars if plane.at_optimum]
        self._early = drawn(trace, trace, plane, slice(0, marks.MAX_NUMBERED + 1))
        self._hops = hops(trace)
        others = [one for _, one in results.on_plane if plane.bend and one is not trace]
        self._other_starts = [drawn(one, trace, plane, 0) for one in others]

    @cached_property
    def _paths(self) -> list[tuple[Run, Floats]]:
        """The rough shape of each."""
        return [
            (run, drawn(one, self._results.trace, self._plane, np.union1d(first, landmarks(one))))
            for run, one in self._results.on_plane
            for first in [opening(one, 20)]
        ]

    @property
    def visited(self) -> Floats:
        return np.vstack([marks.NOWHERE, *(path for _, path in self._paths)])

    def paint(self, canvas: Canvas, state: State) -> None:
        plane, trace, view = self._plane, state.results.trace, canvas.viewport
        if self._lines[0] is not view:
            self._lines = view, along(view.pixels(self.visited), view.area, 8)
        canvas.lines = np.vstack([canvas.lines, self._lines[1]])
        for star in self._stars:
            canvas.star(star)
        for start in (*self._other_starts, self._early[0]):
            canvas.marker(start, canvas.theme.card, canvas.theme.ink, 7)
        if len(self._stars) == 1:
            way = f"to the {optimum_name(trace)}"
            marks.paint_pointer(canvas, self._stars[0], canvas.theme.star, way)
        walked = min(state.t, marks.MAX_NUMBERED)
        self._names.paint(canvas, lambda on: self._name(on, state, walked), walked)
        if self._results.experiment.run.visible:
            paint_arrows(canvas, state, slice_at(trace, plane, state.followed)[0])
            if self._hops:
                ends = places(state, plane, trace, np.array(self._hops))
                marks.paint_numbers(canvas, self._hops, ends, state.colour)
        for run, one in state.results.on_plane:
            if run.recorded and state.programs and (at := state.programs.parts_at):
                place = places(state, plane, one, one.at(at))
                canvas.marker(place, None, canvas.theme.danger, 10)
                canvas.name_point(
                    place, f"they differ from step {at:,}", canvas.theme.danger, canvas.lines
                )
            paint_point(canvas, state, places(state, plane, one, state.step_of(one)), run)

    def _name(self, canvas: Canvas, state: State, walked: int) -> None:
        results, ink = self._results, canvas.theme.ink
        shun = canvas.lines
        if not results.trace.last:  # no path shows yet which side the arrow takes
            way, _ = downhill(results.trace, self._plane, 0)
            shun = np.vstack([shun, _ray(canvas.viewport, self._early[0], way)])
        canvas.name_point(self._early[0], "start", ink, shun, gap=10)
        if len(self._stars) == 1:
            canvas.name_point(self._stars[0], optimum_name(results.trace), ink, canvas.lines)
        if len(results.shown) > 1:
            marks.name_runs(canvas, state, self._paths)
        elif results.experiment.run.visible and not self._hops:
            marks.paint_first_steps(canvas, self._early[: walked + 1], state.colour)
