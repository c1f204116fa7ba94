"""The size of each layer's gradient, by iteration."""

from functools import partial

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QResizeEvent

from gdviz.common.arrays import Floats
from gdviz.common.errors import listing
from gdviz.common.number_style import printed
from gdviz.engine.analysis.layer_sizes import gradient_sizes, typical_sizes
from gdviz.engine.runs.plan import RunPlan
from gdviz.engine.runs.trace import Trace
from gdviz.gui.background.jobs import Job
from gdviz.gui.plotting.axes import Scale
from gdviz.gui.plotting.canvas import Canvas, Label
from gdviz.gui.plotting.chart import Chart
from gdviz.gui.plotting.clock import Clock
from gdviz.gui.plotting.geometry import around
from gdviz.gui.plotting.plot import Headline
from gdviz.gui.plotting.pointing import Tip
from gdviz.gui.state.last_seen import LastSeen
from gdviz.gui.state.state import State
from gdviz.gui.state.store import Store
from gdviz.gui.theme import DASHES, RunStyle

SCALE = Scale(
    "size of dW", log=True, tip="The root mean square of a layer's dW, on a logarithmic scale."
)
MIN_DECADES = 2  # or a harmless difference would look like a gulf
NAMES, PITCH = 76, 13  # pixels for the names at the right, and from one to the next


class LayersView(Chart):
    headed = True
    about = (
        "How large the gradient of each layer's weights is. A layer far below the others hardly "
        "learns: its gradient vanishes. Lines that shoot up are exploding gradients."
    )

    def __init__(self, store: Store) -> None:
        self.lines: list[Floats] = []  # for each layer
        self._plan: RunPlan | None = None
        self._sizes: dict[int, Floats] = {}
        super().__init__(store, "layers", "Gradient size by layer")
        self._job = Job(self, self._take)
        self._last_trace, self._last_axes = LastSeen(), LastSeen()

    def update_view(self, state: State) -> None:
        trace = state.results.trace
        if trace.landscape.hidden and self._last_trace.update(trace):
            same = trace.plan == self._plan
            self._job.start(partial(_measure, trace, self._sizes if same else {}), patient=same)
        if self._last_axes.update(state.viewing.counting, state.viewing.spread_start):
            self._plot()

    def _take(self, measured: tuple[RunPlan, dict[int, Floats]]) -> None:
        self._plan, self._sizes = measured
        self._plot()

    @np.errstate(all="ignore")
    def _plot(self) -> None:
        if not (plan := self._plan):
            return
        viewing = self.state.viewing
        self.clock = Clock.of([plan], viewing.counting, viewing.spread_start)
        times, sizes = np.array([*self._sizes]), np.array([*self._sizes.values()])
        lines = (self.points(plan, times, np.log10(layer)) for layer in sizes.T)
        self.lines = [line[np.isfinite(line[:, 1])] for line in lines]
        corners = around(np.vstack(self.lines), 0.08)
        corners[:, 1] += np.array([-0.5, 0.5]) * max(MIN_DECADES - np.ptp(corners[:, 1]), 0)
        names = NAMES * self.theme.zoom
        corners[:, 0] = np.array([-0.012, 1 + names / max(self.width() - 2.2 * names, names)])
        corners[:, 0] *= self.clock.place(plan, max(times[-1], 1))
        self.frame(corners, (self.clock.scale, SCALE))

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        self._plot()

    def name(self, layer: int) -> str:
        return "output" if layer == len(self.lines) - 1 else f"layer {layer + 1}"

    def style_of(self, layer: int) -> RunStyle:
        theme = self.theme
        if layer == len(self.lines) - 1:
            return RunStyle(theme.ink, (), "dot")
        colours = [colour for colour in theme.runs[:-1] if colour != self.state.colour]
        return RunStyle(colours[layer], DASHES[layer % len(DASHES)], "dot")

    def paint_still(self, canvas: Canvas) -> None:
        drawn = {layer: line for layer, line in enumerate(self.lines) if len(line)}
        for layer, line in drawn.items():
            canvas.run_line(line, self.style_of(layer), 1.8)
        if drawn:
            self._paint_names(canvas, drawn)

    def _paint_names(self, canvas: Canvas, lines: dict[int, Floats]) -> None:
        """At the lines' ends, unless they are much further apart where they begin."""
        firsts, lasts = (self.view.pixels([line[at] for line in lines.values()]) for at in (0, -1))
        early = np.ptp(firsts[:, 1]) > 2 * np.ptp(lasts[:, 1]) + PITCH
        xs, ys = (firsts if early else lasts).T
        pitch, order = PITCH * self.theme.zoom, np.argsort(ys)
        top, bottom = canvas.rect.top() + pitch / 2, canvas.rect.bottom() - pitch / 2
        pitch = min(pitch, (bottom - top) / max(len(order) - 1, 1))
        for at, y in zip(order, _apart(ys[order], pitch, top, bottom).tolist(), strict=True):
            layer = [*lines][at]
            box = QRectF(xs.max() + 8, y - pitch / 2, 48 * self.theme.zoom, pitch)
            canvas.plate(box)
            box.adjust(0, -PITCH, 0, PITCH)
            canvas.write(Label(box, self.name(layer), self.style_of(layer).colour, boxed=False))

    def paint_live(self, canvas: Canvas) -> None:
        super().paint_live(canvas)
        now = self.clock.place(self.state.results.trace.plan, self.state.selected_t)
        for layer, line in enumerate(self.lines):
            if len(line) and line[0, 0] <= now <= line[-1, 0]:
                canvas.run_marker((now, np.interp(now, *line.T)), self.style_of(layer), 4)

    def _now(self) -> Floats:
        trace = self.state.results.trace
        return typical_sizes(trace.landscape.data.network, trace.gradients[self.state.selected_t])

    @np.errstate(all="ignore")
    def headline(self) -> Headline:
        if self.state.results.trace.plan != self._plan:
            return Headline("")
        sizes, start = self._now(), f"At iteration {self.state.selected_t:,}, dW"
        if zero := [self.name(layer) for layer in np.flatnonzero(sizes == 0).tolist()]:
            return Headline(f"{start} is exactly 0 in: {listing(zero, 9)}.")
        if not np.isfinite(sizes).all():
            return Headline(f"{start} has overflowed.")
        ratio = printed(sizes[0] / sizes[-1], 2)
        text = f"{start} in layer 1 is {ratio} times as large as in the output layer."
        return Headline(text if self.headline_fits(text) else f"Layer 1 is {ratio} × the output.")

    def tips(self) -> list[Tip]:
        if self.state.results.trace.plan != self._plan:
            return []
        return [
            Tip(line, f"The gradient of {said} at this iteration.", line=True)
            for line, said in zip(self.lines, self._readings(), strict=True)
            if len(line) > 1
        ]

    def _readings(self) -> list[str]:
        *hidden, last = (printed(size, 2) for size in self._now())
        readings = [f"layer {layer} is {size}" for layer, size in enumerate(hidden, 1)]
        return [*readings, f"the output layer is {last}"]

    def summary(self) -> str:
        if not self.state.results.trace.landscape.hidden:
            return self.about
        readings = ", of ".join(self._readings())
        return f"{self.about} At iteration {self.state.selected_t:,}, that of {readings}."


def _measure(trace: Trace, known: dict[int, Floats]) -> tuple[RunPlan, dict[int, Floats]]:
    return trace.plan, gradient_sizes(trace, known)


def _apart(heights: Floats, pitch: float, top: float, bottom: float) -> Floats:
    """Sorted `heights`, moved to be `pitch` apart between `top` and `bottom`."""
    steps = pitch * np.arange(len(heights))
    lowered = np.maximum.accumulate(np.maximum(heights - steps, top))
    return np.minimum(lowered, bottom - steps.max(initial=0)) + steps  # type: ignore[no-any-return]
