"""The step inspector: this iteration's matrices and formulas, and how each number is made."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QStackedWidget, QWidget

from gdviz.common.numbers import show
from gdviz.common.progress import interruptible
from gdviz.engine.analysis.stages import Stage, stages_for
from gdviz.engine.analysis.step import Step
from gdviz.gui.background.jobs import Job
from gdviz.gui.panels.step.board import Board
from gdviz.gui.panels.step.drawing import formulas_box
from gdviz.gui.panels.step.formulas import Formula, formulas
from gdviz.gui.panels.step.matrices import Cell
from gdviz.gui.panels.step.rows import columns_for, row_cells
from gdviz.gui.panels.step.spelling import update_of
from gdviz.gui.panels.step.stage_bar import StageBar
from gdviz.gui.panels.step.sum_line import SumLine
from gdviz.gui.panels.step.tips import TipsAbove, formula_tip
from gdviz.gui.panels.step.tools import Tools
from gdviz.gui.state.last_seen import LastSeen
from gdviz.gui.state.presenter import Presenter
from gdviz.gui.state.state import State
from gdviz.gui.state.store import Store
from gdviz.gui.typesetting.formula import SIZE
from gdviz.gui.widgets.controls import Line, set_tip
from gdviz.gui.widgets.grid import Grid
from gdviz.gui.widgets.layouts import boxed, column, row
from gdviz.gui.widgets.maths_view import MathsView
from gdviz.teaching.notation import ALL_DIGITS, NOTATIONS, Style

SLOW = 1e7  # work in an update that would hold up a frame


class StepPanel(QWidget, Presenter):
    """A function has only formulas, a regression its whole step, and a network one `stage`."""

    leisurely = True

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._last_step, self._last_subject, self._last_drawn = LastSeen(), LastSeen(), LastSeen()
        self._last_columns, self._last_cells, self._last_phase = LastSeen(), LastSeen(), LastSeen()
        self.choices, self.bar, self.caption = Tools(store), StageBar(store), Line()
        self.tools = self.choices.widgets
        self.board, self.grid = Board(), Grid("Rows of this step", 67)
        self.lines, self.sum = MathsView("Formulas of this step"), SumLine(self.board)
        self.lines.tip = formula_tip
        self.lines.offer_copy("Copy with all digits", self._lines_in_full)
        self.board.picked.connect(self._pick_cell)
        self.board.pointed.connect(self._write_formulas)
        self.grid.picked.connect(self._pick_in_table)
        self._numbers = QStackedWidget()
        self._numbers.addWidget(self.board)
        self._numbers.addWidget(self.grid)
        self._beside = boxed(column(self.caption, self.lines, spacing=0))
        self._middle = row(self._numbers, self._beside, spacing=12)
        self._middle.setStretch(1, 2)
        self.setLayout(column(self.bar, self._middle, self.sum, spacing=0))
        TipsAbove(self)
        self._job = Job(self, self._show)
        self._step: Step | None = None
        self.stage: Stage | None = None
        self._picked = 0  # the parameter whose formulas are worked
        self.watch(store)
        for view in (self.board, self.lines):
            view.resized.connect(self._write, Qt.ConnectionType.QueuedConnection)

    def present(self, state: State) -> None:
        trace, t = state.results.trace, state.selected_t
        if self._last_step.update(trace.plan, t):
            step = Step(trace, t)
            if trace.plan.work > max(SLOW, trace.landscape.objective.work):
                # A line search or a Hessian.
                self._job.start(lambda: interruptible(lambda: step.values) and step)
            else:
                self._job.cancel()
                self._step = step
        self._write()

    @property
    def _style(self) -> Style:
        viewing = self.store.state.viewing
        return Style(NOTATIONS[viewing.notation], viewing.digits)

    def _show(self, step: Step) -> None:
        self._step = step
        self._write()

    def _write(self) -> None:
        state, step, style = self.store.state, self._step, self._style
        if step is None:
            return
        landscape = step.trace.landscape
        # With "By phases" turned off, a network stays at its stage, so that Play can show it.
        stages = stages_for(len(landscape.hidden)) if landscape.hidden else ()
        stage = next((one for one in (state.stage, self.stage, *stages) if one in stages), None)
        self.stage = stage
        if self._last_subject.update(landscape, stage):
            self._picked = 0
            self.board.forget()
            self._last_drawn.forget()
        as_table = state.viewing.step_table and not stage
        looks = state.theme, state.colour, style, as_table, self._numbers.size(), self.lines.size()
        chosen = state.row, state.phase, self.board.chosen, self._picked
        if not self._last_drawn.update(step, looks, chosen):
            return
        self.choices.show_state(state, landscape)
        for caption in (self.caption, self.bar.caption):
            caption.setText(_caption(step, None if stage else state.phase_name))
            set_tip(caption, caption.text())
        self.caption.setVisible(not stage)
        self.bar.setVisible(bool(stage))
        self._numbers.setVisible(bool(landscape.design))
        self.sum.setVisible(bool(landscape.design))
        self._middle.setStretch(0, 2 if stage else 3)
        if stage:
            self.bar.show_stage(stage, step, style, state, self.width())
        if landscape.design:
            self._numbers.setCurrentWidget(self.grid if as_table else self.board)
            self.board.show_step(step, style, stage, state)  # the sum under the table needs it too
            if as_table:
                self._write_table(step)
        self._write_formulas()

    def _write_table(self, step: Step) -> None:
        style, example = self._style, self.board.example
        if self._last_columns.update(step.trace.landscape, style.notation):
            self._columns = columns_for(step.trace.landscape.data, style.notation)
        if self._last_cells.update(step, style):
            self.grid.show_cells(row_cells(step, self._columns, style.digits))
        if example is not None or self.grid.currentIndex().row() != 0:  # the sums stay selected
            self.grid.follow_row(None if example is None else example + 1)

    def _formulas(self, style: Style) -> list[Formula]:
        """Those beside the matrices. A network has them only for a long update."""
        if not self.stage:
            return formulas(self._step, style, self._picked) if self._step else []
        matrices = self.board.matrices
        if not (matrices and matrices.has_long_update):
            return []
        return update_of(matrices.restyled(style.digits), self.board.cell or matrices.first_cell(0))

    def _write_formulas(self) -> None:
        state, lines, view = self.store.state, self._formulas(self._style), self.lines
        self.sum.show_made(state)
        self._beside.setVisible(bool(lines))
        if not lines:
            return
        phase = None if self.stage else state.phase_name
        box = formulas_box(lines, SIZE * state.theme.zoom, view.room, phase)
        view.show_box(box, "\n".join(map(str, lines)), state.theme, state.colour)
        lit = [line for line in lines if line.phase == phase]
        view.light(dict.fromkeys(lit, QColor(state.theme.tint)))
        if self._last_phase.update(phase) and phase:
            view.reveal(view.regions[line] for line in lit or lines[:1])
            self.board.reveal_phase(phase)

    def _lines_in_full(self) -> str:
        return "\n".join(map(str, self._formulas(replace(self._style, digits=ALL_DIGITS))))

    def _pick_cell(self, cell: Cell | None) -> None:
        if not (matrices := self.board.matrices):
            return
        if cell and (cell.feature is not None or cell.example is None):
            self._picked = matrices.parameter(cell)
        self._choose(cell)

    def _pick_in_table(self, at: int, column: int) -> None:
        """Its first row holds the sums."""
        if matrices := self.board.matrices:
            picked = self._columns[column]
            self._picked = picked.parameter
            output = picked.parameter // max(matrices.sizes["feature"], 1)
            cell = matrices.all[picked.matrix].cell({"output": output, "example": at - 1})
            self._choose(cell if at else None)

    def _choose(self, cell: Cell | None) -> None:
        self.board.chosen = cell
        if cell and cell.example is not None and self._step:
            self.store.set(row=self._step.table_row(cell.example))
        elif cell is None and not self.stage:  # a network's stages need their row
            self.store.set(row=None)
        self._write()


def _caption(step: Step, phase: str | None) -> str:
    landscape = step.trace.landscape
    said = [phase, f"iteration {step.t:,} → {step.t + 1:,}"]
    if landscape.design:
        said.append(f"m = {step.m:,}" + ("" if step.batch is None else " in this batch"))
        if delta := landscape.data.loss.delta:
            said.append(f"δ = {show(delta, 8)}")
        said.append("scaled units" if landscape.scaled else "file's units")
        if landscape.data.scaler.last:
            said.append("y is standardised")
    return " · ".join(filter(None, said))
