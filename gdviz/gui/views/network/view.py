"""The selected run's network: a tile for each unit, and a line for each weight."""

from functools import cached_property

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QFocusEvent,
    QFontMetricsF,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QResizeEvent,
)
from PySide6.QtWidgets import QToolTip

from gdviz.engine.analysis.stages import Stage
from gdviz.engine.analysis.step import Step
from gdviz.engine.analysis.weight_images import destination, scale_limit
from gdviz.engine.problems.data_landscape import DataLandscape
from gdviz.gui.plotting.painted_view import PaintedView
from gdviz.gui.state.last_seen import LastSeen
from gdviz.gui.state.state import State
from gdviz.gui.state.store import Store
from gdviz.gui.typesetting.text import first_fitting, paint_text
from gdviz.gui.views.network.buttons import Buttons
from gdviz.gui.views.network.diagram import Diagram
from gdviz.gui.views.network.editor import WeightEditor
from gdviz.gui.views.network.row_pass import RowPass
from gdviz.gui.views.network.scene import TYPE, Scene
from gdviz.gui.views.network.tiles import Pictures, tiles_for
from gdviz.gui.views.network.units import Link, Unit, by_importance, short_name
from gdviz.gui.widgets.controls import as_tip
from gdviz.gui.widgets.wording import moment_line

Key = Qt.Key
ARROWS = {Key.Key_Left: (-1, 0), Key.Key_Right: (1, 0), Key.Key_Up: (0, -1), Key.Key_Down: (0, 1)}
WIDENING = {"+": 1, "=": 1, "-": -1}
ABOUT = (
    "The inputs go through the layers from left to right. Each tile is a unit: orange where its "
    "output is above 0, and blue where it is below. Each line is a weight: thick if it is large, "
    "and dashed if it is negative. Point at a unit to see it large. Click to edit a weight."
)
WIDE = (
    " A wide layer shows only the units that matter most at the end of the run: "
    "those whose output varies most, and whose weights to the next layer are largest."
)
KEYS = "The arrow keys choose a unit, Enter edits its weights, and + and − resize its layer."
LINE = 20  # pixels, for the caption, the headings and the key
HEADROOM = 1.2  # for a weight that is edited, or that overshoots on the way
LOW = 230  # pixels of height, under which there is no room for the key


class NetworkView(PaintedView):
    def __init__(self, store: Store) -> None:
        super().__init__(store, "network", "Network")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # after a click, the arrows drive the run
        self.setMouseTracking(True)
        self.buttons = Buttons(self, store)
        self.tools = self.buttons.tools
        self.scene: Scene | None = None
        self.pointed: Unit | Link | None = None  # by the mouse or the keyboard
        self._last_landscape, self._last_ranking = LastSeen(), LastSeen()
        self._last_diagram, self._last_frame = LastSeen(), LastSeen()

    @cached_property
    def editor(self) -> WeightEditor:
        return WeightEditor(self, self.store)

    @np.errstate(all="ignore")
    def present(self, state: State) -> None:
        self.state, trace = state, state.results.trace
        if not trace.landscape.hidden:
            return
        landscape = trace.landscape.data
        if self._last_landscape.update(landscape):
            self._tiles = tiles_for(landscape)
        # Chosen by where the run ends, so that the tiles stay in place during Play.
        if self._last_ranking.update(trace.plan, trace.status, trace.last.bit_length()):
            self._final = destination(trace)
            self._ranked = by_importance(landscape, self._final)
            self._last_diagram.forget()
        stage = None if state.phase_name == "Update" else state.stage  # no row is in an update
        example = _example(state, stage)
        followed = None if stage is None else example
        if self._last_diagram.update(self.size(), state.theme, followed):
            self._arrange(landscape, followed)
        if self._last_frame.update(self._diagram, state.selected_t, state.glide, example, stage):
            self.scene = self._scene(landscape, example, stage)
            self.update()
        if not (state.playing or state.dragging):
            self.setAccessibleDescription(self.summary())

    def _arrange(self, landscape: DataLandscape, followed: int | None) -> None:
        """For tiles, or for the numbers of the example that is `followed`."""
        theme, ranked, for_numbers = self.state.theme, list(self._ranked), followed is not None
        if for_numbers and landscape.outputs > 1:  # its own class has the dz that matters most
            others = ranked[-1] != landscape.design.training.y[followed]
            ranked[-1] = ranked[-1][np.argsort(others, kind="stable")]
        line, measure = LINE * theme.zoom, QFontMetricsF(theme.font(TYPE)).horizontalAdvance

        def margin(column: int) -> float:
            names = (short_name(landscape, Unit(column, n)) for n in ranked[column][:10].tolist())
            return min(max(map(measure, names)) + 8, 0.16 * self.width())

        left, right = max(margin(0), line), margin(len(ranked) - 1)
        if isinstance(self._tiles, Pictures) and not for_numbers:
            ranked[0], left = np.arange(1), line
        room = QRectF(self.rect()).adjusted(left, 2 * line + 2, -right - 4, -line * self._keyed)
        self._diagram = Diagram(ranked, room, theme.zoom, for_numbers=for_numbers)
        self.buttons.arrange(self._diagram, 1.5 * line, theme.zoom)
        final = self._diagram.on_links([W for W, _ in landscape.network.layers(self._final)])
        self._limit = HEADROOM * scale_limit(np.array([*final.values()]))
        if self.pointed not in self._diagram.boxes:
            self.pointed = None

    def _scene(self, landscape: DataLandscape, example: int, stage: Stage | None) -> Scene:
        state, diagram, tiles = self.state, self._diagram, self._tiles
        theta, limit = state.parameters(state.results.trace), self._limit
        if isinstance(tiles, Pictures):
            tiles.example = example
        step = Step(state.results.trace, state.selected_t)
        row = RowPass(step, example, stage) if stage else None
        values = {} if row else tiles.values(theta, diagram.shown)
        matrices = row.on_links if row else [W for W, _ in landscape.network.layers(theta)]
        links = diagram.on_links(matrices)
        if row and row.shares:
            lit = [value for link, value in links.items() if link.unit.column == row.lit]
            limit = scale_limit(np.array(lit))
        return Scene(landscape, theta, state.theme, diagram, tiles, values, links, limit, row)

    @property
    def _keyed(self) -> bool:
        return self.height() >= LOW * self.state.theme.zoom

    def caption(self, scene: Scene) -> list[str]:
        """Ever shorter wordings."""
        results = self.state.results
        if scene.row:
            return [scene.row.caption]
        notes = ["This run diverges."] if results.trace.status == "diverged" else []
        if len(results.traces) > 1:
            notes.insert(0, f"{results.titles[results.experiment.run.colour]}.")
        captions = scene.tiles.caption, "Each tile shows one unit's output.", ""
        return [" ".join([*notes, text]).strip() for text in captions if text or notes]

    def summary(self) -> str:
        """For a screen reader."""
        assert self.scene
        if self.pointed:
            return self.scene.describe(self.pointed)
        sizes = ", ".join(f"{size:,}" for size in self.scene.landscape.network.sizes)
        caption = self.caption(self.scene)[0]
        return f"A network of {sizes} units. {caption} {moment_line(self.state)} {KEYS}"

    def tip(self) -> str:
        if not self.scene or (isinstance(self.pointed, Unit) and not self.scene.row):
            return ""  # the close-up says it all
        if self.pointed:
            editable = " Click to edit the weight." if isinstance(self.pointed, Link) else ""
            return self.scene.describe(self.pointed) + editable
        diagram = self.scene.diagram
        return ABOUT + (WIDE if len(diagram.boxes) < sum(diagram.sizes) else "")

    @np.errstate(all="ignore")
    def export(self, painter: QPainter) -> None:
        if not (scene := self.scene):
            return
        theme, width, line = scene.theme, self.width() - 4, LINE * scene.theme.zoom
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(theme.font(12))
        caption = first_fitting(painter, width, self.caption(scene))
        paint_text(
            painter, QRectF(0, 0, width, line), caption, theme.ink if scene.row else theme.muted
        )
        room = scene.diagram.pitch - 4 if self.for_export else self.buttons.between
        scene.paint_headings(painter, 1.5 * line, room)
        if self._keyed:
            scene.paint_key(painter, QRectF(0, self.height() - line, width, line))
        scene.paint(painter, QRectF(0, 2 * line, width, self.height() - 2 * line), self.pointed)

    def _point_to(self, thing: Unit | Link | None) -> None:
        if thing != self.pointed:
            self.pointed = thing
            self.setAccessibleDescription(self.summary())
            self.update()

    def _thing_at(self, point: QPointF) -> Unit | Link | None:
        thing = self.scene.diagram.at(point) if self.scene else None
        if isinstance(thing, Link) and self.scene and self.scene.bundled and thing.unit.column == 1:
            return None  # it stands for all of that unit's weights
        return thing

    def _edit(self) -> None:
        if not (self.pointed and self.scene and self.state.settled):
            return
        source, unit = self.pointed if isinstance(self.pointed, Link) else (None, self.pointed)
        if unit.column:
            near = self.mapToGlobal(self.scene.diagram.boxes[unit].bottomRight().toPoint())
            self.editor.open(unit, source.number if source else 0, near)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            QToolTip.showText(event.globalPos(), as_tip(self.tip()), self)
            return True
        return super().event(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._point_to(thing := self._thing_at(event.position()))
        editable = isinstance(thing, Link) or (thing and thing.column)
        self.setCursor(
            Qt.CursorShape.PointingHandCursor if editable else Qt.CursorShape.ArrowCursor
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._point_to(self._thing_at(event.position()))
        if event.button() == Qt.MouseButton.LeftButton:
            self._edit()

    def leaveEvent(self, event: QEvent) -> None:
        if not self.hasFocus():
            self._point_to(None)

    def focusInEvent(self, event: QFocusEvent) -> None:
        if self.scene and not self.pointed:
            self._point_to(self.scene.diagram.columns[1][0])

    def focusOutEvent(self, event: QFocusEvent) -> None:
        if event.reason() != Qt.FocusReason.PopupFocusReason:
            self._point_to(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not self.scene:
            return
        diagram, key = self.scene.diagram, Key(event.key())
        unit = self.pointed if isinstance(self.pointed, Unit) else diagram.columns[1][0]
        if key in ARROWS:
            self._point_to(diagram.moved(unit, *ARROWS[key]))
        elif key in (Key.Key_Return, Key.Key_Enter):
            self._edit()
        elif event.text() in WIDENING:
            self._point_to(diagram.columns[unit.column][0])  # this one may be about to go
            self.buttons.widen(unit.column, WIDENING[event.text()])
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.present(self.store.state)


def _example(state: State, stage: Stage | None) -> int:
    """The chosen row or, with none chosen, the first that this iteration learns from."""
    trace = state.results.trace
    if (chosen := trace.landscape.data.design.example_at(state.row)) is not None:
        return chosen
    return Step(trace, state.selected_t).training_row(0) if stage else 0
