"""The matrices of a step, whose cells light up together under the pointer."""

from collections.abc import Hashable

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent

from gdviz.engine.analysis.stages import Stage
from gdviz.engine.analysis.step import Step
from gdviz.gui.panels.step.layouts import PHASE_OF, Heading, InARow, RowNumber, Stacked
from gdviz.gui.panels.step.matrices import AXES, Cell, Matrices, example_of
from gdviz.gui.panels.step.spelling import spell
from gdviz.gui.panels.step.tips import matrix_tip
from gdviz.gui.state.last_seen import LastSeen
from gdviz.gui.state.state import State
from gdviz.gui.theme import LIGHT, faded
from gdviz.gui.typesetting.formula import SIZE
from gdviz.gui.widgets.maths_view import MARGIN, MathsView
from gdviz.teaching.notation import ALL_DIGITS, Style

_BY_KEYBOARD = Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason
_ARROWS = {
    Qt.Key.Key_Left: (0, -1), Qt.Key.Key_Right: (0, 1),
    Qt.Key.Key_Up: (-1, 0), Qt.Key.Key_Down: (1, 0),
}  # fmt: skip


class Board(MathsView):
    picked = Signal(object)  # the Cell that was clicked, or reached by the keys
    pointed = Signal()

    def __init__(self) -> None:
        super().__init__("Matrices of this step")
        self.viewport().setMouseTracking(True)
        self.tip = lambda tag: matrix_tip(self.matrices, tag) if self.matrices else ""
        self._theme, self._tabbed_to = LIGHT, False
        self._phase: str | None = None
        self.example: int | None = None  # the selected row's place in this step
        self.forget()
        self.offer_copy("Copy this number", self._number)
        self.offer_copy("Copy how it is made", self.in_full)

    def forget(self) -> None:
        """For another problem, or another stage."""
        self.matrices: Matrices | None = None
        self.chosen: Cell | None = None
        self._under_pointer: Cell | None = None
        self._near = dict.fromkeys(AXES, 0)
        self._last_room, self._last_row = LastSeen(), LastSeen()

    @property
    def cell(self) -> Cell | None:
        """The one to spell out."""
        on_show = (cell for cell in (self._under_pointer, self.chosen) if cell in self.regions)
        return next(on_show, None)

    def in_full(self) -> str:
        """How the cell is made, with all its digits."""
        if not (self.matrices and self.cell):
            return ""
        return str(spell(self.matrices.restyled(ALL_DIGITS), self.cell, 1000).formula)

    def show_step(self, step: Step, style: Style, stage: Stage | None, state: State) -> None:
        size, height, self._theme = SIZE * state.theme.zoom, self.height() - 2 * MARGIN, state.theme
        self._phase = None if stage else state.phase_name
        kind = InARow if stage else Stacked
        # While it plays, columns may go but do not come back: they would flicker.
        if self._last_room.update(self.size(), size, style, None if state.playing else step.t):
            self._room = kind.most_room(step, (height if stage else self.height()) / size)
        self._follow_row(step, style, stage, state.row)
        while True:
            self.matrices = matrices = self._around_chosen(step, style, stage)
            layout = kind(matrices, size, self._phase)
            excess = ((box := layout.box(height)).width - self.room) / size
            if excess <= 0 or not (less := layout.less_room(self._room, excess)):
                break
            self._room = less
        self.show_box(box, _described(matrices), state.theme)
        self._relight()

    def reveal_phase(self, phase: str | None) -> None:
        if matrices := self.matrices:
            keys = [key for key in matrices.all if PHASE_OF.get(key, "") == phase] or ["X"]
            cells = (cell for key in keys for cell in matrices.on_show(Cell(key)))
            self.reveal(map(self.regions.__getitem__, cells))

    def _follow_row(self, step: Step, style: Style, stage: Stage | None, row: int | None) -> None:
        """The chosen cell goes along with the selected row, and a new row gets a cell."""
        self.example = example = example_of(step, row)
        self._near["example"] = min(self._near["example"], step.m - 1)
        is_new, chosen = self._last_row.update(row), self.chosen
        if chosen and chosen.example is not None:
            self.chosen = None if example is None else chosen._replace(example=example)
        elif example is None:
            self.chosen = None if is_new else chosen
        elif is_new or not chosen:
            first = Matrices(step, style, self._near, *self._room, stage).first_cell(example)
            self.chosen = chosen if chosen and first.example is None else first
        if not stage or example is None:
            return
        if stage.kind == "dW":  # its "share" is that of the row that is near
            self._near["example"] = example
        elif stage.kind == "loss" and is_new and step.trace.landscape.outputs > 1:
            targets = step.trace.landscape.data.design.training.y
            self._near["output"] = int(targets[step.training_row(example)])  # the class that counts

    def _around_chosen(self, step: Step, style: Style, stage: Stage | None) -> Matrices:
        """The columns move only when they must, so that a clicked cell stays under the pointer."""
        matrices = Matrices(step, style, self._near, *self._room, stage)
        wanted = (self.chosen or Cell(""))._replace(example=self.example)
        for axis in AXES:
            if (at := getattr(wanted, axis)) is not None and not matrices.shows(axis, at):
                self._near[axis] = at
                matrices = Matrices(step, style, self._near, *self._room, stage)
        return matrices

    def _relight(self) -> None:
        if not (matrices := self.matrices):
            return
        theme, cell, at = self._theme, self.cell, self.example
        row: list[Hashable] = []
        for key, matrix in matrices.all.items():
            if at is not None and "example" in (matrix.down, matrix.across):
                row += [RowNumber(key, range(at, at + 1)), *matrices.on_show(Cell(key, example=at))]
        sources = spell(matrices, cell).sources if cell else ()
        lit: list[Hashable] = [shown for source in sources for shown in matrices.on_show(source)]
        lit += [Heading(key) for key, phase in PHASE_OF.items() if phase == self._phase]
        self.light(
            dict.fromkeys(row, faded(theme.muted, 0.14))
            | dict.fromkeys(lit, faded(theme.accent, 0.18))
            | {cell: faded(theme.star, 0.4)}
        )

    def _number(self) -> str:
        return repr(self.matrices.value(self.cell)) if self.matrices and self.cell else ""

    def _point_at(self, tag: Hashable) -> None:
        cell = tag if isinstance(tag, Cell) and not tag.gap else None
        if cell != self._under_pointer:
            self._under_pointer = cell
            self._relight()
            self.pointed.emit()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._point_at(self.tag_at(event.position().toPoint()))

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        tag = self.tag_at(event.position().toPoint())
        if isinstance(tag, RowNumber) and self.matrices:
            cell = self.matrices.first_cell(tag.slot.start)
            if cell.example is None:  # the stage's result belongs to no row
                cell = self.matrices.all[tag.matrix].cell(self.matrices.near)
                cell = cell._replace(example=tag.slot.start)
            tag = cell
        self.picked.emit(tag._replace(gap=False) if isinstance(tag, Cell) else None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """The arrows move through a matrix, also where it is left out, and on to the next."""
        if not (self.matrices and (move := _ARROWS.get(Qt.Key(event.key())))):
            super().keyPressEvent(event)
            return
        self._under_pointer = None
        self.picked.emit(_moved(self.matrices, self.chosen, *move))
        if self.chosen in self.regions:
            self.reveal([self.regions[self.chosen]])

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self._tabbed_to = event.reason() in _BY_KEYBOARD

    def event(self, event: QEvent) -> bool:
        """Reached with Tab, it keeps the arrow keys. After a click, they still drive the run."""
        overriding = event.type() == QEvent.Type.ShortcutOverride and self._tabbed_to
        if overriding and isinstance(event, QKeyEvent) and event.key() in _ARROWS:
            event.accept()
            return True
        return super().event(event)


def _moved(matrices: Matrices, cell: Cell | None, down: int, right: int) -> Cell:
    if cell is None:
        return matrices.first_cell(0)
    matrix, places = matrices.all[cell.matrix], {axis: getattr(cell, axis) or 0 for axis in AXES}
    axis = matrix.down if down else matrix.across
    if axis and 0 <= (at := places[axis] + down + right) < matrices.sizes[axis]:
        places[axis] = at
    elif down:
        keys = [*matrices.all]
        matrix = matrices.all[keys[(keys.index(matrix.key) + down) % len(keys)]]
        if matrix.down:
            places[matrix.down] = 0 if down > 0 else matrices.sizes[matrix.down] - 1
    return matrix.cell(places)


def _described(matrices: Matrices) -> str:
    shapes = (f"{key} is {matrices.shape(matrix)}" for key, matrix in matrices.all.items())
    return f"{', '.join(shapes)}. The arrow keys choose a number, and show how it is made."
