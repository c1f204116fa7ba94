"""The cost contour: the path of every run over the selected run's landscape."""

from typing import Self

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent

from gdviz.common.arrays import Floats
from gdviz.common.number_style import printed
from gdviz.engine.analysis.framing import first_view
from gdviz.engine.analysis.landmarks import affordable, anchor_of, hops, last_drawn, opening
from gdviz.engine.analysis.penalty_shape import has_shape, on_two_weights
from gdviz.engine.analysis.plane import has_costs, slice_at
from gdviz.gui.plotting.canvas import Canvas
from gdviz.gui.plotting.geometry import spread_out, stretch_of
from gdviz.gui.plotting.marks import (
    paint_captions,
    plane_notes,
)
from gdviz.gui.plotting.plot import Headline
from gdviz.gui.plotting.pointing import Tip
from gdviz.gui.plotting.view import View
from gdviz.gui.state.last_seen import LastSeen
from gdviz.gui.state.plane_keeper import PlaneKeeper
from gdviz.gui.state.state import State
from gdviz.gui.state.store import Store
from gdviz.gui.views.contour import guessing, words
from gdviz.gui.views.contour.contour_layer import ContourLayer
from gdviz.gui.views.contour.gestures import Gestures
from gdviz.gui.views.contour.painting import MAX_DOTS, paint_path, places, run_trails
from gdviz.gui.views.contour.penalty_layer import PenaltyLayer
from gdviz.gui.views.contour.run_marks import RunMarks
from gdviz.gui.views.contour.swarm_layer import SwarmLayer
from gdviz.gui.widgets.controls import icon_button, tick_box
from gdviz.gui.widgets.layouts import boxed, row
from gdviz.gui.widgets.plane_picker import PlanePicker


class ContourView(View):
    gridded = False
    headed = zoomable = True
    about = words.ABOUT

    def __init__(self, store: Store) -> None:
        self._ready = False
        super().__init__(store, "contour", "Cost contour")
        self._last_space = LastSeen()
        self._last_plane = LastSeen()
        self._last_runs = LastSeen()
        self._last_still = LastSeen()
        self._last_marks = LastSeen()
        self._notes: list[str] = []
        self._contour_layer = ContourLayer(self, self.refresh)
        self.penalty_layer = PenaltyLayer(self, self.refresh)
        self._swarm_layer = SwarmLayer(self)
        self._keeper = PlaneKeeper.of(store)
        self.plane = self._keeper.plane(self.state)
        self._marks = RunMarks(self.state.results, self.plane)
        self.by_hand = False  # the user has chosen the view
        self._gestures = Gestures(self)
        self._picker = PlanePicker(store)
        self._penalty = tick_box(
            "Penalty",
            "Draw the points with the same penalty as the optimum, and those with the same cost "
            "without the penalty. The two lines touch at the optimum.",
            lambda shown: store.view(penalty_shape=shown),
        )
        self._penalty.setStyleSheet("margin-right: 8px")
        self.tools = [
            boxed(row(self._penalty)),  # in a box, so that showing it never opens a window
            self._picker,
            icon_button(
                "reset_view", "Reset the view. Drag to pan; scroll to zoom.", self.reset_view
            ),
        ]

    def update_view(self, state: State) -> None:
        results, viewing = state.results, state.viewing
        trace, experiment = results.trace, results.experiment
        choice = viewing.plane, viewing.pair, viewing.follow
        axes = experiment.space, trace.landscape.names, choice[:2]
        other_space = self._last_space.update(axes, guessing.framing(state))
        milestone = (
            trace.plan,
            trace.status,
            trace.solution is None,
            trace.last.bit_length(),
            len(results.traces),
        )
        before, self.plane = self.plane, self._keeper.plane(state)
        if self._last_marks.update(state.drawn, self.plane):
            self._marks = RunMarks(results, self.plane)
        if self._last_plane.update(choice, milestone, state.dragging, self.plane) or other_space:
            joined = self._last_runs.update(len(results.traces))
            turned = not np.array_equal(before.basis, self.plane.basis)
            held = state.dragging or self.by_hand
            if other_space or turned or (not held and (joined or not self._well_framed())):
                self.reset_view()
        self._cover()
        self._swarm_layer.follow(self.plane, self.view.corners)
        self._notes = [self.plane.note, *plane_notes(state, "Colours")]
        if self._last_still.update(
            trace.landscape,
            self.plane.levelling,
            self.plane.basis.tobytes(),
            state.verdict,
            self._notes,
            trace.status,
        ):
            self.refresh()
        self.trails = run_trails(state)
        # Last: the tools can resize the view, which needs the new plane.
        self._picker.present(state)
        self._penalty.setChecked(self._shows_penalty)
        self._penalty.setVisible(self._offers_penalty)

    @property
    def _offers_penalty(self) -> bool:
        """A plane that follows the run misses the optimum, where the lines touch."""
        return has_shape(self.state.results.trace, self.plane) and self.state.followed is None

    @property
    def _shows_penalty(self) -> bool:
        chosen, trace = self.state.viewing.penalty_shape, self.state.results.trace
        wanted = on_two_weights(trace, self.plane) if chosen is None else chosen
        return wanted and self._offers_penalty

    def _first_view(self) -> tuple[Floats, float]:
        results = self.state.results
        traces = [results.trace, *(trace for _, trace in results.on_plane)]
        corners, stretch = first_view(traces, self.plane)
        return guessing.with_room(corners, self.state, self.plane), stretch

    @np.errstate(all="ignore")
    def _well_framed(self) -> bool:
        corners, _ = self._first_view()
        inner = corners + 0.08 * (corners[::-1] - corners)  # without its margin
        roomy = (np.ptp(corners, axis=0) <= 0.4 * np.ptp(self.view.corners, axis=0)).all()
        trace = self.state.results.trace
        ends = places(self.state, self.plane, trace, 0), self.plane.project(anchor_of(trace).theta)
        return self.view.holds(np.vstack([inner, *ends])) and not roomy

    def look_at(self, corners: Floats) -> None:
        self.by_hand = True
        self.frame(corners, stretch=self._stretch)

    def reset_view(self) -> None:
        corners, stretch = self._first_view()
        if self.plane.note or stretch != 1:
            corners[1, 1] += 0.08 * np.ptp(corners[:, 1])  # room for the captions
        landscape = self.state.results.trace.landscape
        across, up = (words.scale_of(landscape, name) for name in self.plane.labels)
        self.by_hand, self._ready = False, True
        self.frame(corners, (across, up), stretch)

    def take_after(self, original: Self) -> None:
        if original.isVisible() and original.state.results is self.state.results:
            self._keeper.adopt(original.plane, self.state)
            self.present(self.state)
        if original.by_hand and original.isVisible() and self._has_axes_of(original):
            self.by_hand = True
            self.frame(original.view.corners, stretch=self._stretch)

    def _has_axes_of(self, other: Self) -> bool:
        return np.array_equal(self.plane.basis, other.plane.basis)

    def reframed(self) -> None:
        if self._ready:
            self._cover()

    def _cover(self) -> None:
        state, trace = self.state, self.state.results.trace
        plane, floor = slice_at(trace, self.plane, state.followed)
        following = state.playing and state.followed is not None
        moving = not self.for_export and (state.dragging or following)
        self._contour_layer.cover(
            trace.landscape.objective, plane, self.view.corners, floor, moving=moving
        )
        if self._shows_penalty:
            self.penalty_layer.cover(trace.landscape.data, plane, self.view.corners, moving=moving)
        else:
            self.penalty_layer.clear()

    @property
    def _their_path(self) -> Floats | None:
        path = None if self.state.verdict is None else self.state.verdict.path
        return path if path is not None and path.shape[1] == len(self.plane.through) else None

    def paint_still(self, canvas: Canvas) -> None:
        state, trace = self.state, self.state.results.trace
        if self._contour_layer.bands:
            early = places(state, self.plane, trace, opening(trace, 40))
            shun = [early, self.penalty_layer.outline, self.plane.project(self.plane.through)]
            self._contour_layer.bands.paint(canvas, np.vstack(shun))
        if self.penalty_layer.shape:
            top = 23 * self.theme.zoom * len([line for line in self._captions() if line]) + 4
            self.penalty_layer.paint(canvas, self._marks.visited, top)
        theirs = self._their_path
        if theirs is not None:
            early = self.plane.place(theirs[:300])
            later = self.plane.place(theirs[spread_out(len(early) - 1, len(theirs) - 1, 1000)])
            canvas.line(np.vstack([early, later]), self.theme.ink, 1.4, dashed=True)
            canvas.dots(early, self.theme.ink, 5, square=True)

    def paint_trail(self, canvas: Canvas, index: int, first: int, last: int, strong: bool) -> None:
        run, trace = self.state.results.on_plane[index]
        # Among other runs, the swings of one that diverges would cover them all.
        crowds = len(self.state.results.shown) > 1 and trace.status == "diverged"
        if (last := min(last, (crowds and hops(trace).stop) or last_drawn(trace))) <= first:
            return
        most = 6000 if first < MAX_DOTS else 1000
        if self.plane.levelling and not has_costs(trace, self.state.results.trace):
            most = min(most, 300)  # each needs its cost on the selected run's landscape
        points = places(self.state, self.plane, trace, stretch_of(trace, first, last, most))
        # Each dot is one step, so a path that skips early steps has none.
        dotted = not trace.checkpointed and affordable(trace) >= MAX_DOTS
        paint_path(canvas, points, run, first, strong, dotted=dotted)

    def paint_live(self, canvas: Canvas) -> None:
        theme = self.theme
        self._swarm_layer.paint(canvas, self.state.t)
        top = paint_captions(canvas, self._captions())
        if bands := self._contour_layer.bands:
            canvas.lines = bands.labelled
        self._marks.paint(canvas, self.state)
        guessing.paint(canvas, self.state, self.plane)
        if self._their_path is not None:
            canvas.legend([("your run", theme.ink, "dashed")], top=top, shun=self._marks.visited)
        if (place := self.pointed) is not None:
            readout = f"({printed(place[0])}, {printed(place[1])})   {self._cost_at(place)}"
            canvas.label(canvas.rect.bottomRight(), readout, theme.ink, (-1, -1), boxed=True)

    def headline(self) -> Headline:
        return words.headline(self.state, self.plane)

    def tips(self) -> list[Tip]:
        return words.tips(self.state, self.plane)

    def _captions(self) -> list[str]:
        unequal = "The two axes have different scales" if self._stretch != 1 else ""
        notes = (
            words.two_costs(self.state, self.plane, self._contour_layer.cost_at),
            *self._notes,
            unequal,
        )
        return [*notes, self._warning(), *self._swarm_layer.captions]

    def _cost_at(self, place: Floats) -> str:
        return words.cost_line(*self._contour_layer.cost_at(place))

    def _warning(self) -> str:
        trace = self.state.results.trace
        here = places(self.state, self.plane, trace, self.state.selected_t)
        gone = trace.status == "diverged" and not self.view.holds(here)
        return "The run has left the picture" if gone else ""

    def hover(self) -> None:
        shapes = Qt.CursorShape
        self.viewport().setCursor(
            shapes.OpenHandCursor if self._gestures.on_start else shapes.CrossCursor
        )
        self.repaint_live()

    def press(self, event: QMouseEvent) -> None:
        self._gestures.press(left=event.button() == Qt.MouseButton.LeftButton)

    def drag(self, event: QMouseEvent) -> None:
        self._gestures.drag()

    def release(self) -> None:
        self._gestures.release()

    def zoom(self, factor: float) -> None:
        if (fixed := self.pointed) is not None:
            self.look_at(fixed + (self.view.corners - fixed) / factor)
