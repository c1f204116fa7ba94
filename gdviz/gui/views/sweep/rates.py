"""The cost that each learning rate ends at, alone or against momentum."""

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QPainter

from gdviz.common.arrays import Floats
from gdviz.common.number_style import printed
from gdviz.common.numbers import count, round_down
from gdviz.engine.analysis.wording import rate_line
from gdviz.engine.experiment.experiment import Experiment
from gdviz.engine.sweeps.rates import RateSweep, momentum_setting
from gdviz.gui.plotting.axes import Scale
from gdviz.gui.plotting.canvas import Canvas
from gdviz.gui.plotting.colour_map import cost_colours, paint_image
from gdviz.gui.plotting.geometry import around
from gdviz.gui.plotting.marks import NOWHERE
from gdviz.gui.plotting.plot import Headline
from gdviz.gui.state.state import State
from gdviz.gui.theme import faded
from gdviz.gui.views.sweep.picture import Frame, Picture
from gdviz.maths.optimizers import OPTIMIZERS

ACROSS = Scale("learning rate α", log=True)


def _rate_at(place: Floats) -> float:
    return round_down(10 ** float(place[0]), 3)


def _momentum_at(place: Floats) -> float:
    return round(float(place[1].clip(0, 0.99)), 2)


def _paint_present(canvas: Canvas, place: tuple[float, float], colour: str, curve: Floats) -> None:
    canvas.marker(place, colour, canvas.theme.card)
    canvas.name_point(place, "now", canvas.theme.ink, canvas.viewport.pixels(curve), gap=8)


class RateCurve(Picture):
    about = "The cost that each learning rate ends at. The star is the best. Click to use a rate."

    @np.errstate(all="ignore")
    def __init__(self, sweep: RateSweep, first: float) -> None:
        """`first` is the cost at the start."""
        self.sweep, self._rates = sweep, np.log10(sweep.rates)
        self.sample, self.finished = sweep.sample, not sweep.sample
        log = bool((sweep.costs >= 0).all())
        costs = np.append(sweep.costs, first)
        heights = np.log10(costs.clip(1e-16 * first, 1e300)) if log else costs.clip(-1e12, 1e12)
        self._heights, span = heights[:-1], np.array([heights.min(), heights[-1]])
        span[1] += 0.25 * np.ptp(span)
        upward = Scale(f"cost after {count(sweep.iterations, 'iteration')}", log)
        corners = around(np.column_stack([self._rates[[0, -1]], span]), 0.03)
        self.frame = Frame(corners, (ACROSS, upward))
        does = (
            "It converges soonest" if np.isfinite(sweep.arrivals).any() else "The cost ends lowest"
        )
        self.headline = Headline(f"{does} at α = {printed(sweep.rates[sweep.best], 3)}")

    @np.errstate(all="ignore")
    def paint(self, canvas: Canvas, state: State) -> None:
        plan, theme = state.results.trace.plan, canvas.theme
        rates, heights, now = self._rates, self._heights, np.log10(plan.segment.lr)
        if limit := plan.stable_rate:
            canvas.rule(0, np.log10(limit), theme.danger, dashed=True)
            if (spot := canvas.spot((np.log10(limit), canvas.viewport.corners[1, 1]))) is not None:
                canvas.label(spot + QPointF(-5, 4), rate_line(plan), theme.danger, (-1, 1))
        canvas.line(curve := np.column_stack([rates, heights]), state.colour, 2.2)
        canvas.star(curve[self.sweep.best])
        _paint_present(canvas, (now, np.interp(now, rates, heights)), state.colour, curve)

    def readout(self, place: Floats) -> str:
        return f"Click to use α = {printed(_rate_at(place), 3)}"

    def adopt(self, experiment: Experiment, place: Floats) -> Experiment:
        return experiment.with_method(lr=_rate_at(place))


class MomentumMap(Picture):
    about = "The cost that each α and β end at. The star is the best. Click to use a pair."

    def __init__(self, sweep: RateSweep, first: float) -> None:
        assert sweep.momenta is not None
        self.sweep, self._first = sweep, first
        self.sample, self.finished = sweep.sample, not sweep.sample
        self._rates, self._momenta = np.log10(sweep.rates), sweep.momenta
        ends = np.column_stack([self._rates[[0, -1]], self._momenta[[0, -1]]])
        self.frame = Frame(
            around(ends, 0.5 / (len(self._rates) - 1)), (ACROSS, Scale("momentum β"))
        )
        after = count(sweep.iterations, "iteration")
        self.headline = Headline(f"Cost after {after}: light is low; dark red is above the start")

    @np.errstate(all="ignore")
    def paint(self, canvas: Canvas, state: State) -> None:
        costs, theme, segment = self.sweep.costs, canvas.theme, state.results.trace.plan.segment
        left = (costs - costs.min()) / (self._first - costs.min())
        colours = cost_colours(theme, np.nan_to_num(np.log10(left + 1e-9) / 9 + 1).clip(0, 1))
        red = faded(QColor(theme.danger).darker(150), 0.75)  # in grey print, darkest of all
        colours[costs > self._first] = np.array(red.getRgb())
        canvas.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
        paint_image(canvas, colours)
        row, column = self.sweep.best
        canvas.star((self._rates[column], self._momenta[row]))
        beta = segment.settings.get(momentum_setting(segment.optimizer) or "", 0)
        _paint_present(canvas, (np.log10(segment.lr), beta), state.colour, NOWHERE)

    def readout(self, place: Floats) -> str:
        return f"Click to use α = {printed(_rate_at(place), 3)}, β = {_momentum_at(place)}"

    def adopt(self, experiment: Experiment, place: Floats) -> Experiment:
        optimizer = experiment.run.method.optimizer
        name = momentum_setting(OPTIMIZERS[optimizer])
        return experiment.with_method(
            optimizer=optimizer if name else "momentum",
            lr=_rate_at(place),
            settings={name or "beta": _momentum_at(place)},
        )
