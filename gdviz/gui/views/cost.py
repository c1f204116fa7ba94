"""Cost by iteration."""

import math

import numpy as np

from gdviz.common.arrays import Floats
from gdviz.common.number_style import printed
from gdviz.common.numbers import count
from gdviz.engine.analysis.comparing import same_cost
from gdviz.engine.analysis.landmarks import last_drawn
from gdviz.engine.runs.trace import Trace
from gdviz.gui.plotting.axes import Scale
from gdviz.gui.plotting.canvas import Canvas, Legend
from gdviz.gui.plotting.chart import Chart, Series, plain
from gdviz.gui.plotting.clock import COUNTED
from gdviz.gui.plotting.geometry import along
from gdviz.gui.plotting.kept_labels import KeptLabels
from gdviz.gui.plotting.marks import NOWHERE, name_lines
from gdviz.gui.plotting.pointing import Tip
from gdviz.gui.state.last_seen import LastSeen
from gdviz.gui.state.state import State
from gdviz.gui.state.store import Store
from gdviz.gui.theme import DASHES, RunStyle, faded
from gdviz.gui.widgets.axes_picker import AxesPicker

MAX_SHUNNED = 400  # points of each curve that a label keeps off
HINT = "drag to move through the run"


class CostView(Chart):
    about = (
        "The cost J says how wrong the model is: lower is better. "
        "This curve shows it at each iteration. Click or drag to move through the run."
    )

    def __init__(self, store: Store) -> None:
        super().__init__(store, "cost", "Cost by iteration")
        self._last_series, self._last_outlines = LastSeen(), LastSeen()
        self._labels, self._shun = KeptLabels(), NOWHERE
        self.picker = AxesPicker(store)
        self.tools = [self.picker]
        self._log, self._excess = False, False
        self._minima: list[tuple[float, str]] = []  # each with its colour
        self.note = ""

    @np.errstate(all="ignore")
    def heights(self, values: Floats) -> Floats:
        return np.log10(np.maximum(values, 1e-300)) if self._log else values

    @np.errstate(all="ignore")
    def _plotted(self, costs: Floats, trace: Trace) -> Floats:
        """`costs`, or their excess over the minimum of `trace`."""
        if not (self._excess and trace.optimum):
            return costs
        # An excess below the cost's own rounding error is noise.
        return np.maximum(costs - trace.optimum.cost, 1e-15 * abs(trace.optimum.cost))  # type: ignore[no-any-return]

    def update_view(self, state: State) -> None:
        axes = state.viewing.cost_axis, state.viewing.spread_start, state.viewing.counting
        if self._last_series.update(state.results, axes, state.theme, state.verdict):
            self._plot(state)
        self.follow_cursor()

    def _plot(self, state: State) -> None:
        results, axis, theme = state.results, state.viewing.cost_axis, state.theme
        optimum, shown = results.trace.optimum, results.shown
        axis = "log" if axis == "excess" and not optimum else axis
        if axis == "log" and any(trace.costs.min() < 0 for _, trace in shown):
            axis = "linear"
        self._log, self._excess = axis != "linear", axis == "excess"
        if self._excess:
            shown = [(run, trace) for run, trace in shown if trace.optimum]
        self.note = _note([trace for _, trace in shown], len(results.shown) - len(shown))
        self._minima = [] if self._excess else _minima(state)
        # One run's blow-up must not flatten the others.
        calm = [not _blows_up(trace) for _, trace in shown]
        several, trace = len(results.shown) > 1, results.trace
        alone = "" if trace.validation_costs is None else "training"
        series = [
            Series(
                one.plan,
                "cost",
                self._plotted(one.costs, one),
                theme.run_style(run.colour),
                results.titles[run.colour] if several else alone,
                frames=fine,
            )
            for (run, one), fine in zip(shown, calm, strict=True)
        ]
        if axis != "excess" and results.experiment.run.visible and not several:
            series = [*_companions(state, frames=series[-1].frames), *series]  # it is the last
        lowest = min(trace.costs[0], trace.costs[-1])
        marked = [cost for cost, _ in self._minima if not self._log or cost > 1e-6 * lowest]
        title = "J − minimum" if self._excess else "cost J"
        # A blow-up is shown as far as the other pictures follow it, or its first steps look flat.
        traces = [trace] if any(calm) or not shown else [one for _, one in shown]
        early = [
            self._plotted(one.costs[: 1 if any(calm) else last_drawn(one) + 1], one)
            for one in traces
        ]
        marked += [f(costs) for costs in early for f in (np.fmin.reduce, np.fmax.reduce)]
        scale = Scale(
            title, self._log, tip=f"{title}{', on a logarithmic scale' if self._log else ''}"
        )
        spread = state.viewing.spread_start and not self._excess  # which is read by its slope
        self.plot(series, scale, marked, spread=spread, style=(self._minima, state.verdict))
        has_rows = trace.landscape.design is not None
        self.picker.show_axes(axis, self.clock.counting, spread=spread, has_rows=has_rows)

    def paint_still(self, canvas: Canvas) -> None:
        heights = self.heights(np.array([cost for cost, _ in self._minima]))
        for height, (_, colour) in zip(heights, self._minima, strict=True):
            canvas.rule(1, height, colour, dashed=True)
        if self.state.verdict is not None:
            canvas.line(self._their_curve(), self.theme.ink, 1.4, dashed=True)

    def _their_curve(self) -> Floats:
        theirs, trace = self.state.verdict, self.state.results.trace
        assert theirs is not None
        return self.points(trace.plan, theirs.cost_iterations, self._plotted(theirs.costs, trace))

    def paint_live(self, canvas: Canvas) -> None:
        super().paint_live(canvas)
        state = self.state
        drawn = state.drawn
        if self._last_outlines.update(drawn, self.view):
            lines = (along(self.view.pixels(line), self.view.area, 12) for line in self.outlines)
            start = along(self.view.pixels(self.view.corners * [0, 1]), self.view.area, 8)
            self._shun = np.vstack([start, *(line[:MAX_SHUNNED] for line in lines)])
        reading = self._reading() if len(state.results.shown) < 2 else ""
        if reading:
            canvas.name_in_room(reading, self.theme.ink, self._shun, boxed=True)
        self._labels.paint(canvas, self._name, drawn, state.verdict, len(reading), bool(state.t))

    def _name(self, canvas: Canvas) -> None:
        state, theme, view, shun = self.state, self.theme, self.view, self._shun
        if state.verdict is not None and len(state.verdict.costs) > 0:
            canvas.name_line(self._their_curve(), "your run", theme.ink, shun)
        if len(state.results.shown) > 1 and not self.titled and self.clock.counting != "iterations":
            canvas.name_in_room(f"cost J by {COUNTED[self.clock.counting][0]}", theme.muted, shun)
        if self.note:
            canvas.name_in_room(self.note, theme.muted, shun)
        if len(state.results.shown) > 1 and not self.titled:
            return  # no room: the other pictures name the runs
        named = zip(self.series, self.outlines, strict=True)
        if self.for_export and len(state.results.shown) == 1:  # in grey, a name needs its line
            canvas.legend(self._key(), flat=True, shun=view.data(shun))
        else:
            name_lines(canvas, [(one.name, one.style.colour, line) for one, line in named][::-1])
        if self._minima:
            several, (cost, colour) = len(self._minima) > 1, self._minima[-1]
            line = np.column_stack([view.corners[:, 0], self.heights(np.full(2, cost))])
            text = "each run's lowest cost" if several else "lowest possible cost"
            canvas.name_line(line, text, theme.muted if several else colour, shun)
        if not (self.for_export or state.hides_future or state.t or len(self.series) > 1):
            canvas.name_in_room(HINT, theme.muted, shun)

    def _key(self) -> Legend:
        return [
            (one.name, faded(one.style.colour, one.opacity), one.style if one.width > 1 else "line")
            for one in self.series[::-1]
            if one.name
        ]

    def _reading(self) -> str:
        trace, t = self.state.results.trace, self.state.selected_t
        text = f"cost J = {printed(trace.cost(t), padded=True)}"
        rows = trace.plan.rows_processed(t)
        if self.clock.counting == "rows":
            return f"{text} after {count(rows, 'row')}"
        if self.clock.counting == "epochs" or trace.plan.segment_at(t).batch_size:
            epochs = printed(rows / trace.landscape.rows, 3)
            return f"{text} after {epochs} {'epoch' if epochs == '1' else 'epochs'}"
        return text

    def tips(self) -> list[Tip]:
        return [
            Tip(
                np.column_stack([self.view.corners[:, 0], self.heights(np.full(2, cost))]),
                f"No weights give a lower cost than this: J = {printed(cost, 6)}.",
                line=True,
            )
            for cost, _ in self._minima
        ]


def _companions(state: State, *, frames: bool) -> list[Series]:
    """A lone run's cost on each batch, and on the validation rows."""
    trace, found = state.results.trace, []
    if (costs := trace.batch_costs) is not None:
        style = plain(state.colour)
        found.append(
            Series(trace.plan, "batch", costs, style, "on each batch", 1, 0.22, frames=False)
        )
    if (costs := trace.validation_costs) is not None:
        dashed = state.theme.run_style(state.results.experiment.run.colour).dash
        style = RunStyle(state.theme.link, () if dashed else DASHES[1], "square")  # for grey print
        found.append(
            Series(trace.plan, "validation", costs, style, "validation", 1.6, frames=frames)
        )
    return found


def _blows_up(trace: Trace) -> bool:
    """At its end, or on the way there, or downwards without limit."""
    size = abs(float(trace.costs[0]))
    runaway = trace.halted == "overflow" or trace.costs.max() > 1e4 * size
    return bool(runaway or trace.costs[-1] > 10 * size)


def _one_cost(traces: list[Trace]) -> bool:
    return all(same_cost(traces[0].landscape, trace.landscape) for trace in traces)


def _note(drawn: list[Trace], left_out: int) -> str:
    if left_out:
        who = "1 run is" if left_out == 1 else f"{left_out} runs are"
        return f"{who} not drawn: no minimum is known"
    return "" if _one_cost(drawn) else "Each curve is a different cost"


def _minima(state: State) -> list[tuple[float, str]]:
    """From the lowest up. One that all the runs share is grey; others have their run's colour."""
    shown, theme = state.results.shown, state.theme
    known = [(one.optimum.cost, theme.runs[run.colour]) for run, one in shown if one.optimum]
    minima = sorted(dict(known).items())
    shared = _one_cost([trace for _, trace in shown])
    if minima and shared and math.isclose(minima[0][0], minima[-1][0], abs_tol=1e-12):
        return [(minima[0][0], theme.muted)]
    return minima
