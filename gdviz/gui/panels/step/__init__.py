"""The step inspector: this iteration's formulas, and its table of rows."""

from functools import cache

import numpy as np
from PySide6.QtWidgets import QTextBrowser, QWidget

from gdviz.engine.data_landscape import DataLandscape
from gdviz.engine.step import RowValues, Step
from gdviz.gui.jobs import Job
from gdviz.gui.panels.step.formulas import as_html, formulas
from gdviz.gui.presenter import Presenter
from gdviz.gui.state import PHASES, State
from gdviz.gui.store import Store
from gdviz.gui.widgets.controls import described, label, row, tick_box
from gdviz.gui.widgets.grid import Cells, Grid

PAGE = 16  # rows computed together
SLOW = 1e7  # work in an update that would hold up a frame


class StepPanel(QWidget, Presenter):
    leisurely = True

    def __init__(self, store: Store) -> None:
        super().__init__()
        self.text = described(QTextBrowser(), "Formulas of this step")
        self.text.setToolTip("")
        self.text.document().setDocumentMargin(1)
        self.grid = Grid("Rows of this step", 70)
        self.grid.picked.connect(self._pick)
        self._caption = label("", "muted")
        self._phases = tick_box(
            "By phases",
            "Each step then goes through predict, error, gradient and update.",
            lambda on: store.set(phase=0 if on else None),
        )
        self.tools = [self._caption, self._phases]
        self._caption.setContentsMargins(0, 0, 12, 0)
        layout = row(self.text, self.grid, spacing=10)
        layout.setStretch(0, 1)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self._job = Job(self, self._show)
        self._step: Step | None = None
        self._picked: int | None = None
        self.watch(store)

    def present(self, state: State) -> None:
        trace, t = state.scene.trace, state.selected_t
        self._phases.setChecked(state.phase is not None)
        if self.changed("step", trace.course, t):
            step = Step(trace, t)
            if trace.course.work > max(SLOW, trace.landscape.objective.work):
                self._job.start(lambda: step.values and step)  # a line search or a Hessian
            else:
                self._job.cancel()
                self._show(step)
        elif self.changed("text", state.row, state.phase, state.theme, state.colour):
            self._write(state)

    def _show(self, step: Step) -> None:
        self._step, landscape = step, step.trace.landscape
        self.grid.setVisible(isinstance(landscape, DataLandscape))
        if isinstance(landscape, DataLandscape):
            self.grid.show_cells(self._cells(step, landscape))
        self._write(self.store.state)

    def _write(self, state: State) -> None:
        if (step := self._step) is None:
            return
        self.changed("text", state.row, state.phase, state.theme, state.colour)
        landscape = step.trace.landscape
        example = landscape.design.example_at(state.row) if landscape.design else None
        places = (
            []
            if example is None
            else [example]
            if step.batch is None
            else np.flatnonzero(step.batch == example)
        )
        if len(places) or self.grid.currentIndex().row() != 0:  # the sums stay selected
            self.grid.follow_row(int(places[0]) + 1 if len(places) else None)
        scrolled = self.text.verticalScrollBar().value()
        picked = self._picked if self._picked and self._picked < len(step.theta) else None
        self.text.setHtml(as_html(formulas(step, picked, example), state))
        self.text.verticalScrollBar().setValue(scrolled)
        phase = "" if state.phase is None else f"{PHASES[state.phase]} · "
        units = (
            ""
            if not landscape.design
            else " · scaled units"
            if landscape.scaled
            else " · file's units"
        )
        self._caption.setText(f"{phase}iteration {step.t:,} → {step.t + 1:,}{units}")

    def _cells(self, step: Step, landscape: DataLandscape) -> Cells:
        n, table_rows = len(landscape.design.terms), landscape.design.training.rows
        middle = ("y", "z", "dz", "loss") if landscape.quadratic else ("y", "z", "a", "dz", "loss")
        if self.changed("headers", landscape):
            xs = [f"x{symbol[1:]}" for symbol in landscape.symbols[:n]]
            named = ["z = a" if name == "z" and landscape.quadratic else name for name in middle]
            self._headers = [*xs, *named, *(f"{x} · dz" for x in xs)]

        @cache
        def page(first: int) -> RowValues:
            places = np.arange(first, min(first + PAGE, step.m))
            return step.rows(places if step.batch is None else step.batch[places])

        def total(column: int) -> float | str:
            loss, slopes = step.sums
            if column >= n + len(middle):
                return float(slopes[column - n - len(middle)])
            name = middle[column - n] if column >= n else ""
            return (
                loss
                if name == "loss"
                else float(slopes[n])
                if name == "dz" and len(slopes) > n
                else ""
            )

        def cell(at: int, column: int) -> float | str:
            if at == 0:
                return total(column)
            values, i = page((at - 1) // PAGE * PAGE), (at - 1) % PAGE
            if column < n:
                return float(values.x[column, i])
            if column < n + len(middle):
                return float(getattr(values, middle[column - n])[i])
            return float(values.x[column - n - len(middle), i]) * float(values.dz[i])

        def tip(column: int) -> str:
            j = column if column < n else column - n - len(middle)
            return landscape.design.features[j] if j >= 0 else _TIPS[middle[column - n]]

        def name(at: int) -> str:
            return f"{table_rows[self._example(step, at)] + 1:,}" if at else "Σ"

        return Cells(self._headers, step.m + 1, cell, name, tip)

    @staticmethod
    def _example(step: Step, at: int) -> int:
        return at - 1 if step.batch is None else int(step.batch[at - 1])

    def _pick(self, at: int, column: int) -> None:
        if self._step and (design := self._step.trace.landscape.design):
            n = len(design.terms)
            self._picked = column if column < n else max(column + n - len(self._headers), 0)
            self.changed("text")
            self.store.set(
                row=int(design.training.rows[self._example(self._step, at)]) if at else None
            )


_TIPS = {
    "y": "The target.",
    "z": "The score w · x + b. Select one to see its terms.",
    "a": "The prediction σ(z) = 1 / (1 + e⁻ᶻ).",
    "dz": "The error a − y.",
    "loss": "Linear: dz² / 2. Logistic: −[y log a + (1 − y) log(1 − a)].",
}
