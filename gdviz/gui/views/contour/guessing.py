"""A lesson's question that is answered with a click on the contour."""

from typing import TYPE_CHECKING

import numpy as np

from gdviz.common.arrays import Floats
from gdviz.engine.analysis.landmarks import anchor_of
from gdviz.engine.analysis.plane import Plane
from gdviz.gui.plotting.canvas import Canvas
from gdviz.gui.plotting.geometry import along
from gdviz.gui.state.state import State
from gdviz.teaching.questions import PlaceQuestion

if TYPE_CHECKING:
    from gdviz.gui.views.contour.view import ContourView


def question_of(state: State) -> PlaceQuestion | None:
    """None too once the learner has changed what the axes mean."""
    if not ((mark := state.bookmark) and isinstance(mark.step.question, PlaceQuestion)):
        return None
    same_axes = mark.step.setup.experiment.space == state.results.experiment.space
    return mark.step.question if same_axes else None


def framing(state: State) -> object:
    """What of a lesson the first view depends on."""
    return question_of(state), state.hides("optimum")


def awaits_click(state: State) -> bool:
    """A click may be corrected until the run has moved, or the answer is shown."""
    mark = state.bookmark
    if not (mark and question_of(state)):
        return False
    return mark.awaits_answer or (mark.stage == "try" and state.cursor == mark.step.setup.cursor)


def take_click(contour: "ContourView") -> None:
    state, place = contour.state, contour.pointed
    if state.bookmark and place is not None:
        theta = contour.plane.start_at(place, state.results.trace.path[0])
        contour.store.set(bookmark=state.bookmark.answered(tuple(theta.tolist())))


@np.errstate(all="ignore")
def with_room(corners: Floats, state: State, plane: Plane) -> Floats:
    """The view must hold the true place. It grows on all sides alike, so as not to point there."""
    if not (question := question_of(state)):
        return corners
    middle = plane.project(anchor_of(state.results.trace).theta)
    reach = 1.25 * np.nan_to_num(np.abs(plane.project(np.array(question.truth)) - middle))
    return np.array(
        [np.minimum(corners[0], middle - reach), np.maximum(corners[1], middle + reach)]
    )


def paint(canvas: Canvas, state: State, plane: Plane) -> None:
    if not ((mark := state.bookmark) and (question := question_of(state))):
        return
    theme, named = canvas.theme, {}
    if isinstance(mark.guess, tuple):
        named["your answer"] = plane.project(np.array(mark.guess)), theme.accent
    if mark.revealed:
        named["it lands here"] = plane.project(np.array(question.truth)), theme.ink
    places = np.array([place for place, _ in named.values()]).reshape(-1, 2)
    if len(places) == 2:
        canvas.line(places, theme.accent, 1.4, dashed=True)
    taken = np.vstack([places, plane.project(np.array(question.start))])
    for name, (place, colour) in named.items():
        canvas.marker(place, None, colour, 9)
        shun = along(canvas.viewport.pixels(taken), canvas.viewport.area, 8)
        canvas.name_point(place, name, colour, shun, gap=16)
