"""The Sweep tab: it runs the chosen sweep in the background, and shows its picture."""

import time
from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QResizeEvent

from gdviz.common.errors import InputError
from gdviz.engine.experiment.editing import with_choices
from gdviz.engine.sweeps.settings import PENALTIES, present_value
from gdviz.engine.sweeps.sweep import Sweep
from gdviz.gui.background.jobs import Job
from gdviz.gui.controllers.tuning import tune
from gdviz.gui.plotting.axes import Scale
from gdviz.gui.plotting.canvas import Canvas
from gdviz.gui.plotting.plot import Headline
from gdviz.gui.plotting.pointing import Tip
from gdviz.gui.plotting.view import View
from gdviz.gui.state.last_seen import LastSeen
from gdviz.gui.state.state import State
from gdviz.gui.state.store import Store
from gdviz.gui.views.sweep.along import AlongValues
from gdviz.gui.views.sweep.kinds import Kind, kind_on_show, kinds_for
from gdviz.gui.views.sweep.picture import Picture
from gdviz.gui.widgets.controls import button, described, styled
from gdviz.gui.widgets.inputs import Choice

HELD_OUT, SMALL_PENALTY = 0.2, 0.1
SLOW = 0.7  # seconds after which a sweep offers to stop
BLANK = Scale(numbered=False), Scale(numbered=False)


class SweepView(View):
    headed = True

    def __init__(self, store: Store) -> None:
        self.picture: Picture | None = None
        self._offer: Callable[[], object] | None = None
        super().__init__(store, "sweep", "Sweep")
        self._last_seen, self._last_inputs, self._last_request = LastSeen(), LastSeen(), LastSeen()
        self._kinds: list[Kind] = []
        self._status, self._began = "", 0.0
        self._job = Job(self, self._take, self._refuse, self._advance)
        self.choice = styled(Choice(snug=True), role="quiet")
        described(self.choice, "Setting to sweep", "Choose the setting to try many values of.")
        self.choice.chosen.connect(self._choose)
        tip = "Give each run its best rate, so that a race is fair."
        self._tune = button("Tune", tip, partial(tune, store), "link")
        self.tools = [self.choice, self._tune]
        self.offer = button("Offer", "", lambda: self._offer and self._offer())
        self.offer.setParent(self)
        self.offer.hide()
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)

    @property
    def kind(self) -> Kind:
        return kind_on_show(self._kinds, self.state.viewing)

    @property
    def sweep(self) -> Sweep | None:
        """So far, unless it is one of rates."""
        return self.picture.sweep if isinstance(self.picture, AlongValues) else None

    def _choose(self, kind: Kind) -> None:
        name = kind.setting.name
        self.store.view(sweep_over=name, sweep_weights=kind.paths, momentum_map=kind.mapped)

    def update_view(self, state: State) -> None:
        results = state.results
        experiment, landscape = results.experiment, results.trace.landscape
        if not self._last_seen.update(experiment, results.trace.plan, state.viewing):
            return
        self._kinds = kinds_for(experiment)
        self.choice.offer({kind: kind.label for kind in self._kinds})
        self.choice.show_value(kind := self.kind)
        self._tune.setVisible(kind.of_rates)
        self.setAccessibleName(kind.title)
        if self._last_inputs.update(inputs := kind.inputs(results)):
            self.picture = None
            self.frame([[0, 0], [1, 1]], BLANK)
        now = None if kind.of_rates else present_value(experiment, kind.setting, landscape.rows)
        if self._last_request.update(inputs, kind, now):
            self._start()
        self.refresh()

    def _start(self) -> None:
        """Fits that are done are kept, so a new present value costs one more at most."""
        self._began, done = time.perf_counter(), self.sweep.done if self.sweep else {}
        self._job.start(partial(self.kind.pictures, self.state.results, done))
        self._say("" if self.sweep and self.sweep.finished else "Sweeping…")
        self._make_offer()

    def _stop(self) -> None:
        self._job.cancel()
        self._say("Stopped")
        self._make_offer("Go on sweeping", "Try the remaining values.", self._start)

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        if self._job.busy:
            self._job.cancel()
            self._last_seen.forget()
            self._last_request.forget()

    def _advance(self, done: float) -> None:
        self._say(f"Sweeping: {done:.0%}")
        if time.perf_counter() - self._began > SLOW:
            self._make_offer("Stop sweeping", "Keep the values that are done.", self._stop)

    def _refuse(self, error: InputError) -> None:
        self._say(error.message)
        self._make_offer()

    def _take(self, picture: Picture) -> None:
        self.picture, self.about = picture, picture.about
        self._frame_picture()
        if not picture.finished:
            return
        self._say("")
        self.setAccessibleDescription(self.summary())
        self._make_offer()
        if (sweep := self.sweep) and sweep.of_problem and not self.kind.paths:
            self._offer_what_is_missing(sweep)

    def _offer_what_is_missing(self, sweep: Sweep) -> None:
        def edit(**choices: float) -> Callable[[], None]:
            return lambda: self.store.edit(lambda experiment: with_choices(experiment, **choices))

        if not sweep.landscape.validation:
            tip = "Keep some rows out of training, to see how the model does on new ones."
            self._make_offer(f"Hold out {HELD_OUT:.0%} of the rows", tip, edit(validation=HELD_OUT))
        elif sweep.setting.name not in PENALTIES and any(fit.separable for fit in sweep.fits):
            tip = "With a penalty, separable classes have a best fit too."
            self._make_offer(f"Add a penalty, λ = {SMALL_PENALTY}", tip, edit(l2=SMALL_PENALTY))

    def _say(self, status: str) -> None:
        self._status = status
        self.repaint_live()

    def _make_offer(
        self, text: str = "", tip: str = "", act: Callable[[], object] | None = None
    ) -> None:
        """The one button in the picture."""
        self._offer = act
        if act:
            described(self.offer, text, tip).setText(text)
        self.offer.setVisible(act is not None and not self.for_export)
        self.reframed()

    def _frame_picture(self) -> None:
        if self.picture:
            (corners, scales), margin = self.picture.frame, self.picture.margin * self.theme.zoom
            share = margin / max(self.view.area[3] - 2 * margin, 40)
            self.frame(corners + np.outer([-share, share], [0, np.ptp(corners[:, 1])]), scales)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        self._frame_picture()

    def reframed(self) -> None:
        if self._offer:
            left, top, width, _ = self.view.area
            self.offer.adjustSize()
            self.offer.move(round(left + (width - self.offer.width()) / 2), round(top + 26))

    def headline(self) -> Headline:
        if self.picture is None:
            return Headline("")
        if rows := self.picture.sample:
            return Headline(f"A first look, from a sample of {rows:,} rows. {self._status}")
        if self._status:
            return Headline(self._status)
        if (place := self.pointed) is not None:
            return Headline(self.picture.readout(place))
        return self.picture.headline

    def summary(self) -> str:
        if not self.picture:
            return super().summary()
        text, details, _ = self.picture.headline
        return f"{super().summary()} {text}. {details}"

    def tips(self) -> list[Tip]:
        return self.picture.tips() if self.picture else []

    def paint_still(self, canvas: Canvas) -> None:
        if self.picture:
            self.picture.paint(canvas, self.state)
            results = self.state.results
            if len(results.traces) > 1 or (self.for_export and self.kind.of_rates):
                canvas.label_in_corner(results.titles[results.experiment.run.colour])

    def paint_live(self, canvas: Canvas) -> None:
        if self.picture is None:
            canvas.label(canvas.rect.center(), self._status, self.theme.muted, boxed=True)
        elif (place := self.pointed) is not None:
            self.picture.paint_pointed(canvas, place)

    def hover(self) -> None:
        self.repaint_live()

    def release(self) -> None:
        if self.picture and (place := self.pointed) is not None:
            self.store.edit(partial(self.picture.adopt, place=place))
