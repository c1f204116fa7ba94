"""The whole landscape of a problem with one parameter: a curve, with every run's hops on it."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent

from gdviz.common.arrays import Floats, Indices
from gdviz.engine.analysis.downhill import at_minimum
from gdviz.engine.analysis.landmarks import MAX_ROWS, hops, last_drawn
from gdviz.engine.analysis.plane import has_costs, plane_for
from gdviz.engine.analysis.wording import optimum_name
from gdviz.engine.runs.planning import with_start
from gdviz.engine.runs.trace import Trace
from gdviz.gui.plotting.axes import Scale
from gdviz.gui.plotting.canvas import Canvas
from gdviz.gui.plotting.cost_curve import CostCurve
from gdviz.gui.plotting.geometry import along, spread_out
from gdviz.gui.plotting.marks import (
    MAX_NUMBERED,
    legend_of,
    paint_captions,
    paint_first_steps,
    paint_numbers,
    paint_pointer,
    paint_start,
    plane_notes,
)
from gdviz.gui.plotting.plot import Headline
from gdviz.gui.plotting.view import View
from gdviz.gui.state.last_seen import LastSeen
from gdviz.gui.state.state import State
from gdviz.gui.state.store import Store
from gdviz.gui.views.contour.painting import GRAIN, paint_path, paint_point, run_trails
from gdviz.gui.views.contour.swarm_layer import SwarmLayer

MAX_POINTS = 600  # of each path


class ParabolaView(View):
    headed = True
    about = (
        "The cost J, which says how wrong the model is, at each value of its one weight. "
        "Click or drag to choose the start."
    )

    def __init__(self, store: Store) -> None:
        super().__init__(store, "parabola", "Cost landscape")
        self._last_frame, self._last_still = LastSeen(), LastSeen()
        self._swarm_layer = SwarmLayer(self)
        self._points: Floats = np.empty((0, 2))  # of the curve
        self._by_hand: object = None  # the landscape on which the user has moved the start

    @np.errstate(all="ignore")
    def update_view(self, state: State) -> None:
        results, trace = state.results, state.results.trace
        if len(trace.path[0]) > 1:
            return  # its tab is about to go
        progress = [(one.plan, one.status, one.last.bit_length()) for _, one in results.on_plane]
        if self._last_frame.update(trace.plan, trace.solution, progress, state.dragging):
            self._plane, self._hops = plane_for(trace, state.viewing), hops(trace)
            put = self._by_hand is trace.landscape and not self._hops
            stays = state.dragging or (put and self.view.holds(self._places(trace, 0)))
            if not (stays and len(self._points)):
                self._frame(trace)
        if self._last_still.update(trace.landscape, self.view.corners.tobytes()):
            self._curve = CostCurve(0, np.ones(1)).covering(self.view.corners[:, 0], 0.5)
            self._points = self._curve.points(trace, trace.path[0])[0]
            self.refresh()
        self._swarm_layer.follow(self._plane, np.column_stack([self.view.corners[:, 0], [-1, 1]]))
        self.trails = run_trails(state)

    def _frame(self, trace: Trace) -> None:
        starts = [self._places(one, 0)[0] for _, one in self.state.results.on_plane]
        if trace.optimum:  # both walls, so that it is seen to be a bowl
            starts += [2 * (bottom := trace.optimum.theta[0]) - trace.path[0, 0], bottom]
        _, corners = CostCurve.framing(trace, 0, np.array(starts))
        across = Scale(trace.landscape.on_axis(trace.landscape.names[0]))
        corners[0, 1] -= 0.04 * np.ptp(corners[:, 1])  # room for the star
        self.frame(corners, (across, Scale("cost J")))

    @np.errstate(all="ignore")
    def _places(self, trace: Trace, iterations: int | slice | Indices) -> Floats:
        """Any run's iterations, on the selected run's curve."""
        landscape = self.state.results.trace.landscape
        theta = trace.landscape.scaler.convert(trace.path[iterations], landscape.scaler)
        if has_costs(trace, self.state.results.trace):
            return np.stack([theta[..., 0], trace.costs[iterations]], axis=-1)
        return self._on_curve(theta)

    @np.errstate(all="ignore")
    def _on_curve(self, theta: Floats) -> Floats:
        costs = self.state.results.trace.landscape.objective.subsample(MAX_ROWS).cost(theta)
        return np.stack([theta[..., 0], costs], axis=-1)

    def headline(self) -> Headline:
        return Headline("Each point of the curve is one possible model. Lower is better.")

    def paint_still(self, canvas: Canvas) -> None:
        canvas.line(self._points, self.theme.link, 2.2)

    def paint_trail(self, canvas: Canvas, index: int, first: int, last: int, strong: bool) -> None:
        run, trace = self.state.results.on_plane[index]
        if (last := min(last, last_drawn(trace))) > first:
            points = self._places(trace, spread_out(first, last, MAX_POINTS))
            paint_path(canvas, points, run, first, strong)

    @np.errstate(all="ignore")
    def paint_live(self, canvas: Canvas) -> None:
        state, theme, trace = self.state, self.theme, self.state.results.trace
        if len(trace.path[0]) > 1:
            return
        self._swarm_layer.paint(canvas, state.t, self._points)
        canvas.lines = along(self.view.pixels(self._points), self.view.area, 8)
        legend = legend_of(state, state.results.on_plane) if len(state.results.shown) > 1 else []
        theirs = None if state.verdict is None else state.verdict.path
        if theirs is not None and theirs.shape[1] == 1:
            canvas.line(self._on_curve(theirs[:MAX_POINTS]), theme.ink, 1.4, dashed=True)
            legend.append(("your run", theme.ink, "dashed"))
        here = self._places(trace, state.selected_t)
        warning = "The run has left the picture" if canvas.spot(here) is None else ""
        top = paint_captions(
            canvas, [*plane_notes(state, "Curve"), warning, *self._swarm_layer.captions]
        )
        if trace.optimum:
            canvas.star(star := np.append(trace.optimum.theta, trace.optimum.cost))
            if not paint_pointer(canvas, star, theme.star, optimum_name(trace)):
                canvas.name_point(star, optimum_name(trace), theme.ink, canvas.lines)
        if state.results.experiment.run.visible:
            self._paint_step(canvas, here)
        paint_start(canvas, self._places(trace, 0))
        for run, one in state.results.on_plane:
            paint_point(canvas, state, self._places(one, state.step_of(one)), run)
        canvas.legend(legend, top=top, shun=self._points)

    def _paint_step(self, canvas: Canvas, here: Floats) -> None:
        """The selected run's numbered steps, its tangent and its way down."""
        state, trace, t = self.state, self.state.results.trace, self.state.selected_t
        if hopped := self._hops:
            paint_numbers(canvas, hopped, self._places(trace, np.array(hopped)), state.colour)
        else:
            early = self._places(trace, slice(min(t, MAX_NUMBERED) + 1))
            paint_first_steps(canvas, early, state.colour)
        slope = trace.slope(t)[0]
        self._curve.paint_tangent(canvas, here, slope, self.theme.muted)
        grain = GRAIN * np.ptp(self.view.corners, axis=0) / self.view.area[2:]
        if not at_minimum(trace, self._plane, t, grain):
            canvas.arrow(here, np.array([-slope, 0]), self.theme.ink, "downhill, −∇J", 40)

    def hover(self) -> None:
        self.viewport().setCursor(Qt.CursorShape.SizeHorCursor)

    def press(self, event: QMouseEvent) -> None:
        self.store.drag(True)
        self.drag(event)

    def drag(self, event: QMouseEvent) -> None:
        results, place = self.state.results, self.pointed
        if place is not None and self.store.state.experiment.space == results.experiment.space:
            self._by_hand = results.trace.landscape
            self.store.edit(lambda e: with_start(e, results.trace.landscape, place[:1]), "start")

    def release(self) -> None:
        self.store.drag(False)
