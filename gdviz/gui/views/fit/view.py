"""The model against its data."""

from functools import partial
from itertools import chain

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent

from gdviz.common.arrays import Floats
from gdviz.engine.analysis.equation import equations
from gdviz.gui.plotting.canvas import Canvas
from gdviz.gui.plotting.kept_labels import KeptLabels
from gdviz.gui.plotting.plot import Headline
from gdviz.gui.plotting.pointing import Tip
from gdviz.gui.plotting.view import View
from gdviz.gui.state.last_seen import LastSeen
from gdviz.gui.state.state import State
from gdviz.gui.state.store import Store
from gdviz.gui.views.fit.choice import picture_for
from gdviz.gui.views.fit.gestures import Gestures
from gdviz.gui.views.fit.key import Key
from gdviz.gui.views.fit.picture import MAX_UNNAMED, ColumnPicture, Picture, threshold_of
from gdviz.gui.views.fit.quality import quality_line
from gdviz.gui.views.fit.readings import chances_legend, precision_and_recall, row_line
from gdviz.gui.views.fit.threshold import ABOUT, USUAL
from gdviz.maths.models import Task

MAX_RINGS = 64
MAX_IN_LEGEND = 11  # entries of the key in a figure; beyond that, the picture's own names must do
EQUATION = "The model at this iteration, in the file's units."
QUALITY = "How good the model is at this iteration. Its equation is too long to show."
SIGMA = "P is a probability. The sigmoid σ turns any number into one between 0 and 1."


class FitView(View):
    headed = True

    def __init__(self, store: Store) -> None:
        self.picture: Picture | None = None
        super().__init__(store, "fit", "Model fit")
        self._last_optimum = LastSeen()
        self._last_picture = LastSeen()
        self._last_key = LastSeen()
        self._last_frame = LastSeen()
        self._last_space = LastSeen()
        self._last_line = LastSeen()
        self._notes = KeptLabels(), KeptLabels()
        self._key = Key()
        self.tools = [self._key]
        self._gestures = Gestures(self)

    def update_view(self, state: State) -> None:
        landscape = state.results.trace.landscape
        optimum = state.results.trace.optimum
        if self._last_optimum.update(optimum and optimum.theta.tobytes(), threshold_of(state)):
            self.refresh()
        rebuilt = self._last_picture.update(landscape)
        if rebuilt:
            self.picture = picture_for(landscape.data) if landscape.design else None
        if self._last_key.update(landscape, state.theme):
            self._key.show_entries(self.picture.legend(state.theme) if self.picture else [])
        if self.picture is None:
            self.refresh()
        else:
            self._frame(state, self.picture, rebuilt)

    def _frame(self, state: State, picture: Picture, rebuilt: bool) -> None:
        """The axes hold still during a drag, and after an edit unless a point has left them."""
        self.opaque, self.gridded = picture.opaque, picture.gridded
        trace, corners = state.results.trace, None
        other_data = self._last_space.update(state.results.experiment.space)
        if other_data or not state.dragging:
            wanted = picture.corners_at(trace, state.selected_t)
            other_line = self._last_line.update(trace.plan.origin, wanted is picture.corners)
            edited = self._last_frame.update(trace.landscape)
            outgrown = edited and not (picture.axes and self.view.holds(self.places()))
            if other_data or other_line or outgrown:
                corners = wanted
        if rebuilt or corners is not None:
            corners = self.view.corners if corners is None else corners
            self.frame(corners, picture.scales, picture.stretch)

    @property
    def about(self) -> str:  # type: ignore[override]
        return self.picture.about if self.picture else ""

    def headline(self) -> Headline:
        state, trace = self.state, self.state.results.trace
        if self.picture is None or state.hides("equation"):
            return Headline("")
        landscape = self.picture.landscape
        if landscape.outputs > 1 or landscape.hidden:
            return Headline(quality_line(self.picture, state), QUALITY, state.colour)
        forms = equations(landscape, state.parameters(trace))
        text = whole = next(forms)
        # Judged by the run's end too, or the zeros of the start would show it for just one step.
        if not all(map(self.headline_fits, (whole, next(equations(landscape, trace.path[-1]))))):
            shorter = next(filter(self.headline_fits, chain([whole], forms)), whole)
            text = shorter if self.picture.axes else quality_line(self.picture, state)
        sigma = f" {SIGMA}" if landscape.model.task is Task.TWO_CLASSES else ""
        return Headline(text, f"{whole}\n{EQUATION}{sigma}", state.colour)

    def summary(self) -> str:
        return f"{self.headline().text}. {super().summary()}"

    def tips(self) -> list[Tip]:
        return self.picture.tips(self.state, self.view) if self.picture else []

    def tip(self) -> str:
        picture, pointed = self.picture, self.pointed
        if picture is None or pointed is None:
            return super().tip()
        if self._gestures.on_threshold:
            return ABOUT.format(picture.names[1])
        if (row := self._gestures.row_under_pointer) is not None:
            return row_line(picture, self.state, row)
        return picture.tip(self.state, pointed) or super().tip()

    def reframed(self) -> None:
        if self.picture:
            self.picture.reframed(self.view.corners)
            width, height = (side / self.theme.zoom for side in self.view.area[2:])
            if (scales := self.picture.scales_for(width, height)) != self.picture.scales:
                self.picture.scales = scales
                self.frame(self.view.corners, scales, self.picture.stretch)

    def places(self) -> Floats:
        assert self.picture is not None
        return self.picture.places(
            self.picture.shown, self.state.results.trace.path[self.state.selected_t]
        )

    def paint_under(self, canvas: Canvas) -> None:
        if self.picture:
            self.picture.paint_under(canvas, self.state)

    def paint_still(self, canvas: Canvas) -> None:
        if self.picture:
            if optimum := self.state.results.trace.optimum:
                self.picture.paint_optimum(canvas, self.state, optimum.theta)
            self.picture.paint_still(canvas)

    def paint_live(self, canvas: Canvas) -> None:
        state, picture, theme = self.state, self.picture, self.theme
        if picture is None:
            return
        trace, t = state.results.trace, state.selected_t
        batch_note = self._paint_batch(canvas, picture)
        self._paint_threshold(canvas, picture, trace.path[t])  # first, so that names keep off it
        picture.paint_live(canvas, state)
        if (example := picture.design.example_at(state.row)) is not None:
            canvas.marker(
                picture.places(np.array([example]), trace.path[t])[0], None, theme.accent, 9
            )
        if self.for_export:
            self._paint_legend(canvas, picture)
        self._paint_chances(canvas, picture, trace.path[t])
        for kept, note in zip(self._notes, (picture.note(state), batch_note), strict=True):
            if note:
                kept.paint(canvas, partial(self._place_note, note), note, picture, state.drawn)
        if hint := self._gestures.hint:
            canvas.label_in_corner(hint)

    def _paint_batch(self, canvas: Canvas, picture: Picture) -> str:
        """Returns what the rings mean."""
        trace, t = self.state.results.trace, self.state.selected_t
        if (batch := trace.plan.batch_rows(t)) is None:
            return ""
        rings = picture.places(batch[:MAX_RINGS], trace.path[t])
        for place in rings:
            canvas.marker(place, None, self.state.colour, 6)
        some = f"{MAX_RINGS} rows of " if len(batch) > MAX_RINGS else ""
        return f"Rings: {some}this step's batch" if len(rings) else ""

    def _place_note(self, note: str, canvas: Canvas) -> None:
        canvas.name_in_room(note, self.theme.muted, self.view.pixels(self.places()))

    def _paint_legend(self, canvas: Canvas, picture: Picture) -> None:
        key = picture.legend(self.theme) if picture.pickable else []  # it explains points
        drawn = {self.theme.runs[run.colour] for run in picture.coloured_runs(self.state)}
        runs = [entry for entry in self.run_legend() if entry[1] in drawn]
        runs = [] if picture.names_its_lines or len(self.state.results.shown) == 1 else runs
        key = key if len(key) <= MAX_IN_LEGEND else []
        shun = self.places() if len(key) > MAX_UNNAMED else None  # a long key is a tall box
        canvas.legend(key + runs, flat=True, shun=shun)

    def _paint_threshold(self, canvas: Canvas, picture: Picture, theta: Floats) -> None:
        handle, threshold = picture.handle, threshold_of(self.state)
        if not handle or (self.for_export and threshold == USUAL and not handle.explained):
            return
        text = f"threshold {threshold:g}"
        if self.for_export or handle.explained or self._gestures.on_threshold:
            text += f": {precision_and_recall(picture, theta, threshold)}"
        handle.paint_line(canvas, threshold)
        if self.for_export:
            canvas.label_in_corner(text)
        else:
            handle.paint(canvas, threshold, text)

    def _paint_chances(self, canvas: Canvas, picture: Picture, theta: Floats) -> None:
        if (pointed := self.pointed) is None or self.state.dragging:
            return
        if isinstance(picture, ColumnPicture) and picture.landscape.outputs > 1:
            chances = picture.chances(theta, pointed[: len(picture.design.inputs), None])
            places = self.places()  # it keeps off them, but above all off the pointer
            shun = np.vstack([places, np.tile(pointed, (len(places) + 1, 1))])
            canvas.legend(chances_legend(picture, chances[:, 0], self.theme), shun=shun)

    def hover(self) -> None:
        shapes, handle = Qt.CursorShape, self.picture and self.picture.handle
        shape = shapes.PointingHandCursor if self._gestures.on_point else shapes.ArrowCursor
        if handle and self._gestures.on_threshold:
            shape = shapes.SizeVerCursor if handle.axis else shapes.SizeHorCursor
        self.viewport().setCursor(shape)
        self.repaint_live()

    def press(self, event: QMouseEvent) -> None:
        self._gestures.press(event)

    def drag(self, event: QMouseEvent) -> None:
        self._gestures.drag()

    def release(self) -> None:
        self._gestures.release()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        deleting = event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace)
        if deleting and self.state.row is not None:
            self._gestures.delete(self.state.row)
        else:
            event.ignore()
