"""The closed form beside the descent's answer, and a race between them."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QWidget

from gdviz.engine.runs.plan import RunPlan
from gdviz.engine.runs.trace import Trace
from gdviz.gui.plotting.race import RacePlot
from gdviz.gui.state.last_seen import LastSeen
from gdviz.gui.state.presenter import Presenter
from gdviz.gui.state.state import State, Task
from gdviz.gui.state.store import Store
from gdviz.gui.widgets.controls import button, label
from gdviz.gui.widgets.grid import Cells, Grid
from gdviz.gui.widgets.layouts import column, row
from gdviz.gui.widgets.maths_view import FormulaLabel
from gdviz.teaching.races.closed_form import (
    ClosedFormRace,
    equation,
    explanation,
    obstacle,
    race_closed_form,
)


class NormalEquationPanel(QWidget, Presenter):
    leisurely = True

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._raced: tuple[RunPlan, ClosedFormRace] | None = None
        tip = "Time both on your data, and on made-up data with more and more features"
        self.race = button("Race them", tip, self._start)
        self.tools = [self.race]
        self.answers = Grid("The normal equation's answer beside the descent's")
        self.explanation, self.outcome = label(wrap=True), label(role="muted", wrap=True)
        self.plot = RacePlot("closed_form_race", "features", "Press “Race them” to measure")
        self.formula = FormulaLabel(
            "The equation of the optimum",
            "At the optimum, every slope is 0. X has a column for each row of your data. "
            "ᵀ is the transpose, and ⁻¹ the inverse.",
        )
        words = column(self.formula, self.explanation, self.outcome, None)
        layout = row(self.answers, words, self.plot, spacing=16)
        for index, share in enumerate((8, 5, 6)):
            layout.setStretch(index, share)
        self.setLayout(layout)
        self._last_theme, self._last_trace, self._last_race = LastSeen(), LastSeen(), LastSeen()
        self.watch(store)

    def present(self, state: State) -> None:
        trace = state.results.trace
        if not trace.landscape.design:
            return  # its tab is about to go
        self.race.setEnabled(state.task is None)
        if self._last_theme.update(state.theme):
            self.plot.apply_theme(state.theme)
        if self._last_trace.update(trace, state.theme):
            formula = equation(trace, trace.landscape.data)
            self.formula.setVisible(formula is not None)
            self.formula.show_formula(formula or "", state.theme)
            why_not = obstacle(trace.landscape.data)
            self.explanation.setText(why_not or explanation(trace, trace.landscape.data))
            self.answers.setVisible(not why_not)
            self.answers.show_cells(Cells() if why_not else _answers(trace))
        if self._raced and self._last_race.update(self._raced[1], trace.plan):
            plan, race = self._raced
            own = race.own if plan == trace.plan else None  # the made-up race stays true
            self.outcome.setText(f"{own or ''} {race.outcome}".strip())
            self.plot.show_race({"exact": race.closed, "descent": race.descent})

    def _start(self) -> None:
        trace = self.store.state.results.trace

        def keep(race: ClosedFormRace) -> None:
            self._raced = trace.plan, race
            self.present(self.store.state)

        work = partial(race_closed_form, trace, trace.landscape.data)
        self.store.begin(Task("Racing the normal equation", work, keep))


@np.errstate(all="ignore")
def _answers(trace: Trace) -> Cells:
    landscape, best = trace.landscape, trace.optimum
    names = ["cost J", *landscape.names]
    descent = np.append(trace.costs[-1], landscape.scaler.unscaled(trace.path[-1]))
    closed = np.append(best.cost, landscape.scaler.unscaled(best.theta)) if best else None

    def cell(row: int, column: int) -> float | str:
        if closed is None:
            return float(descent[row]) if column == 1 else "…"
        exact, reached = float(closed[row]), float(descent[row])
        return (exact, reached, abs(reached - exact))[column]

    tips = (
        "The exact answer, in the file's units",
        f"Where the run stands after {trace.last:,} iterations, in the file's units",
        "How far apart they are",
    )
    headers = ("Exact", "Descent" if trace.status else "So far", "Gap")
    return Cells(headers, len(names), cell, names.__getitem__, tips.__getitem__)
