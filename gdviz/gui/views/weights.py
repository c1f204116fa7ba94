"""Each parameter by iteration."""

from dataclasses import replace

import numpy as np

from gdviz.engine.analysis.landmarks import every_kept
from gdviz.engine.runs.trace import Trace
from gdviz.gui.plotting.axes import Scale
from gdviz.gui.plotting.canvas import Canvas
from gdviz.gui.plotting.chart import Chart, Series, plain
from gdviz.gui.state.last_seen import LastSeen
from gdviz.gui.state.state import State
from gdviz.gui.state.store import Store
from gdviz.gui.theme import DASHES, MARKS, RunStyle, faded

MAX_NAMED = 6
MAX_DRAWN = 40


def _curves(trace: Trace, parameters: list[int]) -> dict[int, Series]:
    """Between checkpoints, they are straight."""
    times = every_kept(trace) if trace.checkpointed else None
    if times is None:
        columns = [trace.path[:, j] for j in parameters]
    else:
        columns = list(trace.path[times, np.array(parameters)].T)
    return {
        j: Series(trace.plan, j, values, plain(""), times=times)
        for j, values in zip(parameters, columns, strict=True)
    }


class WeightsView(Chart):
    """Those that move most get a colour and a name; the others are grey."""

    keyed = True
    about = (
        f"Each weight at each iteration, or the {MAX_DRAWN} that move most. "
        "A thin dashed line marks its value at the best fit, if there is one."
    )

    def __init__(self, store: Store) -> None:
        super().__init__(store, "weights", "Weights by iteration")
        self._last_series = LastSeen()
        self._named: list[tuple[int, RunStyle]] = []

    @np.errstate(all="ignore")
    def update_view(self, state: State) -> None:
        trace, theme = state.results.trace, state.theme
        spread, counting = state.viewing.spread_start, state.viewing.counting
        if self._last_series.update(trace, theme, state.results.last, spread, counting):
            moved = np.abs(trace.path[-1] - trace.path[0])
            movers = np.argsort(-moved, kind="stable")[:MAX_DRAWN].tolist()
            colours = [one for one in theme.runs[4:] + theme.runs[:4] if one != state.colour]
            styles = map(RunStyle, colours, DASHES, MARKS)
            self._named = list(zip(sorted(movers[:MAX_NAMED]), styles, strict=False))
            curves = _curves(trace, movers)
            series = [
                replace(curves[j], style=plain(theme.faint), width=1) for j in movers[MAX_NAMED:]
            ]
            series += [replace(curves[j], style=style) for j, style in self._named]
            scale = Scale("scaled units" if trace.landscape.scaled else "value")
            self.plot(series, scale, [], spread=spread)
        self.follow_cursor()

    def paint_still(self, canvas: Canvas) -> None:
        if optimum := self.state.results.trace.optimum:
            for j, style in self._named:
                canvas.rule(1, optimum.theta[j], faded(style.colour, 0.7), dashed=True)

    def paint_live(self, canvas: Canvas) -> None:
        super().paint_live(canvas)
        landscape = self.state.results.trace.landscape
        # In a small view the full names would cover the curves, so they wait for the pointer.
        full = self.for_export or self.pointed is not None or canvas.rect.width() > 600
        names = landscape.names if full else landscape.symbols
        canvas.legend([(names[j], style.colour, style) for j, style in self._named], flat=True)

    def hover(self) -> None:
        self.repaint_live()
