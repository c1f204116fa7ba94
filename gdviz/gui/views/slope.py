"""The cost along one parameter, with its tangent. A run that diverges hops across it."""

import numpy as np

from gdviz.common.number_style import printed
from gdviz.gui.plotting.axes import Scale
from gdviz.gui.plotting.canvas import Canvas
from gdviz.gui.plotting.cost_curve import CostCurve, hops_on_curve, paint_hops
from gdviz.gui.plotting.marks import paint_numbers, paint_pointer
from gdviz.gui.plotting.view import View
from gdviz.gui.state.last_seen import LastSeen
from gdviz.gui.state.state import State
from gdviz.gui.state.store import Store
from gdviz.gui.widgets.controls import described, styled
from gdviz.gui.widgets.inputs import Choice


class SlopeView(View):
    about = (
        "The cost as one weight changes and the others stay still. "
        "The straight line shows the slope here. Each step moves in its downhill direction."
    )

    def __init__(self, store: Store) -> None:
        super().__init__(store, "slope", "Cost along one parameter")
        self._last_frame = LastSeen()
        self._parameter = described(
            styled(Choice(), role="quiet"),
            "Parameter",
            "The one that varies; the others stay as they are now.",
        )
        self._parameter.setFixedWidth(96)
        self._parameter.chosen.connect(lambda j: store.view(along=j))
        self.tools = [self._parameter]

    @np.errstate(all="ignore")
    def update_view(self, state: State) -> None:
        trace = state.results.trace
        names = trace.landscape.names
        j = state.viewing.along if 0 <= state.viewing.along < len(names) else 0
        if self._last_frame.update(trace, j):
            self._parameter.offer(dict(enumerate(names)))
            self._parameter.show_value(j)
            self._hops = hops_on_curve(trace)
            self._curve, corners = CostCurve.framing(trace, j)
            if self._hops:
                corners[0, 1] -= 0.2 * np.ptp(corners[:, 1])  # room for the label
            across = trace.landscape.on_axis(names[j])
            if len(names) > 1 and np.count_nonzero(self._curve.way) == 1:
                across += f", with {names[1 - j] if len(names) == 2 else 'the others'} held still"
            self.frame(corners, (Scale(across), Scale("cost J")))

    @np.errstate(all="ignore")
    def paint_live(self, canvas: Canvas) -> None:
        state, theme, curve, climb = self.state, self.theme, self._curve, self._hops
        trace, t = state.results.trace, state.selected_t
        # Once the run has left, the curve stays with the last hop in the picture.
        points, complete = curve.points(trace, trace.path[min(t, climb[-1]) if climb else t])
        canvas.line(points, theme.link, 2)
        here = np.array([trace.path[t, curve.j], trace.cost(t)])
        slope = float(trace.slope(t) @ curve.way)
        # Hops leave through the top.
        corner, side = (canvas.rect.bottomRight(), -1) if climb else (canvas.rect.topRight(), 1)
        canvas.label(corner, self._text(slope, complete), theme.ink, (-1, side), boxed=True)
        if climb:
            some = slice(climb.start, climb.stop + 1)  # with the one that leaves
            ends = np.column_stack([trace.path[some, curve.j], trace.costs[some]])
            paint_hops(canvas, ends, max(t - climb.start, 0), state.colour)
            paint_numbers(canvas, climb, ends[: len(climb)], state.colour)
        curve.paint_tangent(canvas, here, slope, theme.muted if climb else state.colour)
        canvas.marker(here, state.colour, theme.card, 5.5)
        paint_pointer(canvas, here, state.colour)

    def _text(self, slope: float, complete: bool) -> str:
        trace, t = self.state.results.trace, self.state.selected_t
        name = "batch's gradient" if trace.plan.segment_at(t).batch_size else "gradient"
        if np.count_nonzero(self._curve.way) > 1:
            name = f"{name} in the direction of the jumps"
        text = f"{name} = {printed(slope, padded=True)}"
        return text if complete else f"{text} (curve from a sample)"
