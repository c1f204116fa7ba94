"""What several views draw alike."""

from PySide6.QtCore import QPointF

from gdviz.common.arrays import Floats
from gdviz.engine.editing import titles
from gdviz.gui.plotting.canvas import Canvas, Colour
from gdviz.gui.state import State


def paint_start(canvas: Canvas, place: Floats, hint: str) -> None:
    canvas.marker(place, canvas.theme.card, canvas.theme.ink, 7)
    if (spot := canvas.spot(place)) is not None:
        zoom = canvas.theme.zoom
        below = spot.y() < canvas.rect.bottom() - 30 * zoom
        side = (0, 1) if below else (1 if spot.x() < canvas.rect.left() + 110 * zoom else -1, 0)
        canvas.label(spot + QPointF(*side) * 11 * zoom, hint, canvas.theme.ink, side)


def paint_captions(canvas: Canvas, lines: list[str]) -> None:
    corner = canvas.rect.topLeft()
    for line in filter(None, lines):
        corner = canvas.label(
            corner, line, canvas.theme.muted, (1, 1), boxed=True
        ).bottomLeft() + QPointF(0, 2)


def run_legend(state: State, *, selected_only: bool = False) -> list[tuple[str, Colour, str]]:
    experiment = state.scene.experiment
    return [
        (title, state.theme.runs[run.colour], "line")
        for index, (title, run) in enumerate(zip(titles(experiment), experiment.runs, strict=True))
        if (index == experiment.selected if selected_only else run.visible)
    ]
