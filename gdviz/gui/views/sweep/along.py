"""A picture with a setting's values along the bottom."""

from abc import abstractmethod
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush

from gdviz.common.arrays import Floats
from gdviz.common.kinds import Number
from gdviz.engine.experiment.experiment import Experiment
from gdviz.engine.sweeps.conclusion import (
    DIVERGES,
    OVERFITS,
    SEPARABLE,
    Conclusion,
    conclude,
    spans,
)
from gdviz.engine.sweeps.settings import adopted, present_value, swept_label
from gdviz.engine.sweeps.sweep import Sweep
from gdviz.gui.plotting.axes import Scale
from gdviz.gui.plotting.canvas import Canvas
from gdviz.gui.plotting.geometry import along, around
from gdviz.gui.plotting.marks import NOWHERE, name_lines
from gdviz.gui.plotting.plot import Headline
from gdviz.gui.state.state import State
from gdviz.gui.theme import RunStyle, faded
from gdviz.gui.views.sweep.picture import Frame, Picture

WIDE = 30  # the largest value over the smallest, from which the axis is logarithmic
ZERO_GAP = 0.1  # of the axis, between 0 and the smallest other value


@dataclass(frozen=True)
class LogFromZero(Scale):
    """0 has no logarithm, so it stands apart at `zero`. The real axis begins at `first`."""

    zero: float = 0.0
    first: float = 0.0

    def ticks(self, ends: Floats, most: float) -> list[tuple[float, str]]:
        others = super().ticks(np.array([self.first, ends[1]]), most * (1 - ZERO_GAP))
        return [(self.zero, "0"), *others]


class AlongValues(Picture):
    """Subclasses give the curves. This draws the zones, the best value and the present one."""

    margin = 20

    def __init__(self, sweep: Sweep) -> None:
        self.sweep, self.finished = sweep, sweep.finished
        self.conclusion = conclude(sweep) if sweep.finished else Conclusion("")
        self.headline = Headline(self.conclusion.headline, "\n".join(self.conclusion.details))
        self.places, self._across = _axis(sweep)
        self.real = slice(int(isinstance(self._across, LogFromZero)), None)  # part of the axis

    def frame_heights(self, span: Floats, upward: Scale) -> None:
        corners = around(np.column_stack([self.places[[0, -1]], span]), 0.04)
        self.frame = Frame(corners, (self._across, upward))

    @abstractmethod
    def paint_curves(self, canvas: Canvas, state: State) -> list[tuple[str, str, Floats]]:
        """Returns each curve's name, colour and points."""

    def notes(self) -> list[str]:
        return []

    @np.errstate(all="ignore")
    def paint(self, canvas: Canvas, state: State) -> None:
        self._paint_zones(canvas)
        now = self._paint_present(canvas, state)
        if self.real.start:
            _paint_break(canvas, self.places[:2].mean())
        curves = self.paint_curves(canvas, state)
        view = canvas.viewport
        name_lines(canvas, curves, along(view.pixels(now), view.area, 9))
        drawn = [along(view.pixels(line), view.area, 9) for line in (now, *(c[2] for c in curves))]
        for note in self.notes():
            canvas.name_in_room(note, canvas.theme.muted, np.vstack(drawn))

    def paint_curve(self, canvas: Canvas, points: Floats, style: RunStyle, width: float) -> None:
        """The step from 0 is no part of the axis, so its line is faint."""
        canvas.run_line(points[self.real], style, width)
        if self.real.start:
            canvas.line(points[:2], faded(style.colour, 0.4), 1)

    def _paint_zones(self, canvas: Canvas) -> None:
        theme, rect = canvas.theme, canvas.rect
        middles = (self.places[1:] + self.places[:-1]) / 2
        edges = [rect.left(), *(canvas.viewport.pixel((x, 0))[0] for x in middles), rect.right()]
        # The longest stretch of each kind is named, and any other that is wide.
        named = set()
        for zone, first, last in sorted(spans(self.conclusion.zones), key=lambda s: s[1] - s[2]):
            band = QRectF(edges[first], rect.top(), edges[last + 1] - edges[first], rect.height())
            colour = theme.danger if zone in (OVERFITS, DIVERGES) else theme.muted
            hatched = zone == SEPARABLE
            hatching = QBrush(faded(colour, 0.3), Qt.BrushStyle.BDiagPattern)
            canvas.painter.fillRect(band, hatching if hatched else faded(colour, 0.09))
            if zone not in named or band.width() > 130 * theme.zoom:
                top = QPointF(band.center().x(), rect.center().y() if hatched else rect.top())
                text = f"{zone}: no best fit" if hatched and band.width() > 130 else zone
                canvas.label(top, text, colour, (0, 1), boxed=hatched)
            named.add(zone)

    def _paint_present(self, canvas: Canvas, state: State) -> Floats:
        """Returns its line."""
        sweep = self.sweep
        now = present_value(state.results.experiment, sweep.setting, sweep.landscape.rows)
        if now is None or now not in sweep.values:
            return NOWHERE
        line = canvas.viewport.corners.copy()
        line[:, 0] = self.places[sweep.values.index(now)]
        canvas.line(line, canvas.theme.ink, 1, dashed=True)
        foot = QPointF(*canvas.viewport.pixel(line[0]))
        canvas.label(foot, "now", canvas.theme.ink, (0, -1), boxed=True)
        return line

    def nearest(self, place: Floats) -> int:
        return int(np.abs(self.places - place[0]).argmin())

    def paint_pointed(self, canvas: Canvas, place: Floats) -> None:
        canvas.rule(0, self.places[self.nearest(place)], canvas.theme.accent)

    def adopt(self, experiment: Experiment, place: Floats) -> Experiment:
        sweep = self.sweep
        value = sweep.values[self.nearest(place)]
        return adopted(experiment, sweep.setting, value, sweep.landscape.rows)


def _axis(sweep: Sweep) -> tuple[Floats, Scale]:
    """Where each value stands."""
    setting, values = sweep.setting, np.array(sweep.values, dtype=float)
    title = (
        "units in one hidden layer" if setting.name == "hidden" else lowered(swept_label(setting))
    )
    positive = values[values > 0]
    if len(positive) < 2 or positive[-1] < WIDE * positive[0]:
        return values, Scale(title, whole=not isinstance(setting.kind, Number), tip=setting.help)
    logs = np.log10(positive)
    if values[0] > 0:
        return logs, Scale(title, log=True, tip=setting.help)
    zero = logs[0] - ZERO_GAP * np.ptp(logs)
    scale = LogFromZero(title, log=True, tip=setting.help, zero=zero, first=logs[0])
    return np.append(zero, logs), scale


def lowered(label: str) -> str:
    """For the middle of a sentence. "L2 penalty" keeps its capital."""
    return label[0].lower() + label[1:] if label[1].islower() else label


def _paint_break(canvas: Canvas, x: float) -> None:
    centre = QPointF(canvas.viewport.pixel((x, 0))[0], canvas.rect.bottom())
    canvas.pen(canvas.theme.muted, 1.2)
    for shift in (-4, 0):
        foot = centre + QPointF(shift * canvas.theme.zoom, 0)
        canvas.painter.drawLine(foot, foot + QPointF(4, -9) * canvas.theme.zoom)
