"""What several views draw alike."""

from collections.abc import Iterable

import numpy as np
from PySide6.QtCore import QPointF

from gdviz.common.arrays import Floats
from gdviz.engine.analysis.comparing import same_cost
from gdviz.engine.experiment.experiment import Run
from gdviz.engine.runs.trace import Trace
from gdviz.gui.plotting.canvas import MAX_COVERED, Canvas, Legend
from gdviz.gui.plotting.geometry import along
from gdviz.gui.state.state import State

APART = 26  # pixels between two steps that are numbered
NOWHERE: Floats = np.empty((0, 2))
MAX_NUMBERED = 5
MAX_SHUNNED = 150  # points of each line that a name keeps off


def paint_start(canvas: Canvas, place: Floats) -> None:
    canvas.marker(place, canvas.theme.card, canvas.theme.ink, 7)
    canvas.name_point(place, "start", canvas.theme.ink, canvas.lines, gap=10)


def paint_numbers(canvas: Canvas, iterations: Iterable[int], places: Floats, colour: str) -> None:
    """Each hop's iteration, on the outer side of its end."""
    ends = [
        (t, spot)
        for t, place in zip(iterations, places, strict=True)
        if (spot := canvas.spot(place))
    ]
    if len(ends) < 2:
        return
    pixels = np.array([spot.toTuple() for _, spot in ends])
    # Hops that go to and fro lie on one line, so the numbers stand beside it.
    dx, dy = pixels[-1] - pixels[-2]
    side = complex(dy, -dx) * (1 if dx > 0 else -1) / (np.hypot(dx, dy) or 1)
    for t, spot in reversed(ends):
        canvas.tag(spot, f"{t:,}", colour, side)


def paint_first_steps(canvas: Canvas, places: Floats, colour: str) -> None:
    """Number the steps after `places[0]`, for as long as they are far apart."""
    with np.errstate(all="ignore"):
        lengths = np.hypot(*canvas.viewport.pixel_moves(np.diff(places, axis=0)).T)
    shown = int(np.cumprod(lengths > APART).sum())
    for t in range(1, shown + 1):
        near = along(canvas.viewport.pixels(places[t - 1 : t + 2]), canvas.viewport.area, 6)
        canvas.name_point(places[t], str(t), colour, near, gap=6)


@np.errstate(all="ignore")
def paint_pointer(canvas: Canvas, place: Floats, colour: str, label: str = "") -> bool:
    """If `place` is outside the picture, point to it from the edge and return True."""
    if canvas.spot(place) is not None:
        return False
    view, zoom = canvas.viewport, canvas.theme.zoom
    way = np.nan_to_num(place - view.corners.mean(axis=0))
    way = np.nan_to_num(
        view.pixel_moves(way / np.abs(way).max() * np.ptp(view.corners, axis=0).min())
    )
    if way.any():
        half = np.array([canvas.rect.width(), canvas.rect.height()]) / 2 - 4 * zoom
        tip = canvas.rect.center() + QPointF(*way / np.abs(way / half).max())
        canvas.pointer(tip, complex(*way / np.hypot(*way)), colour, label)
    return True


def paint_captions(canvas: Canvas, lines: list[str]) -> float:
    """Returns the height that they take."""
    corner = canvas.rect.topLeft()
    for line in filter(None, lines):
        box = canvas.label(corner, line, canvas.theme.muted, (1, 1), boxed=True)
        corner = box.bottomLeft() + QPointF(0, 2)
    return corner.y() - canvas.rect.top()


def plane_notes(state: State, ground: str) -> list[str]:
    """What a picture of the selected run's cost, as its `ground`, does not show of the others."""
    results, notes = state.results, []
    if left_out := len(results.shown) - len(results.on_plane):
        notes.append(
            "1 run is not drawn: it has other parameters"
            if left_out == 1
            else f"{left_out} runs are not drawn: they have other parameters"
        )
    landscape = results.trace.landscape
    if others := sum(not same_cost(landscape, one.landscape) for _, one in results.on_plane):
        who = "1 run has" if others == 1 else f"{others} runs have"
        notes.append(f"{ground}: the selected run's cost. {who} a different cost")
    return notes


def legend_of(state: State, drawn: list[tuple[Run, Trace]]) -> Legend:
    styles = {run.colour: state.theme.run_style(run.colour) for run, _ in drawn}
    titles = state.results.titles
    return [(titles[at], styles[at].colour, styles[at]) for at in titles if at in styles]


def name_runs(
    canvas: Canvas, state: State, lines: list[tuple[Run, Floats]], shun: Floats = NOWHERE
) -> None:
    titles, colours = state.results.titles, state.theme.runs
    name_lines(
        canvas, [(titles[run.colour], colours[run.colour], line) for run, line in lines], shun
    )


def name_lines(
    canvas: Canvas, lines: list[tuple[str, str, Floats]], shun: Floats = NOWHERE
) -> None:
    """Each name in its colour on its line, where that is clear of the others."""
    view = canvas.viewport
    pixels = [along(view.pixels(line), view.area, 9) for _, _, line in lines]
    pixels = [some[:: len(some) // MAX_SHUNNED + 1] for some in pixels]
    for at, (text, colour, line) in enumerate(lines):
        rivals = np.vstack([NOWHERE, *pixels[:at], *pixels[at + 1 :]])
        taken = np.vstack([shun, *[rivals] * (MAX_COVERED + 1)])  # no name may lie on a rival
        if text and len(line) and not canvas.name_line(line, text, colour, taken, rivals):
            canvas.name_point(line[-1], text, colour, taken)
