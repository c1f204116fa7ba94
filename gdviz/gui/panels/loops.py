"""The for-loop beside its vectorized form, and a race between them."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QLabel, QWidget

from gdviz.engine.problems.landscape import Landscape
from gdviz.gui.plotting.race import RacePlot
from gdviz.gui.state.last_seen import LastSeen
from gdviz.gui.state.presenter import Presenter
from gdviz.gui.state.state import State, Task
from gdviz.gui.state.store import Store
from gdviz.gui.widgets.controls import button, described, label, set_tip
from gdviz.gui.widgets.inputs import Choice
from gdviz.gui.widgets.layouts import column, row
from gdviz.gui.widgets.maths_view import FormulaLabel
from gdviz.maths.by_hand import forms_for
from gdviz.teaching.notation import NOTATIONS
from gdviz.teaching.races.loops import LoopRace, code_of, first_example, formulas_of, race_loops

SUBJECTS = {"dot": "Dot product", "cost": "Cost J", "gradient": "Gradient dw, db"}
KEY = """This is the code that runs, without any penalty.
X has n features by m rows, so X[j, i] is feature j of row i.
@ multiplies matrices, and np.c_ makes a column.
dot_loop is the for-loop of the dot product.
log_loss(z, y) is −[y log a + (1 − y) log(1 − a)], where a = sigmoid(z).
loss is the loss that you chose."""
NETWORK_KEY = """This is the code that runs, without any penalty.
X has n features by m rows.
@ multiplies matrices, and np.c_ makes a column.
W[k] and b[k] belong to layer k + 1, and A[k] goes into that layer.
forward gives each A and the last Z.
g.value is the activation function, and g.slope is its slope.
times_loop multiplies a matrix by a column, with a for-loop."""


class LoopsPanel(QWidget, Presenter):
    leisurely = True

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._raced: tuple[Landscape | None, dict[str, LoopRace]] = None, {}
        self.subject = described(Choice(SUBJECTS, snug=True), "What to compute")
        self.subject.chosen.connect(self._present_now)
        self.race = button(
            "Race them", "Time both forms on more and more of your rows", self._start
        )
        self.tools = [self.subject, self.race]
        self.code = _code("The for-loop"), _code("The vectorized form")
        self.formulas = (
            FormulaLabel("The loop's formula", "The sum, one term at a time. Σ means “add up”."),
            FormulaLabel(
                "The vectorized formula", "The same, on whole vectors. ᵀ is the transpose."
            ),
        )
        self.outcome = label(role="muted", wrap=True)
        self.outcome.setContentsMargins(0, 6, 0, 0)
        self.plot = RacePlot("loop_race", "rows", "Press “Race them” to measure")
        loop = column(label("For-loop", "title"), self.formulas[0], self.code[0], None, spacing=1)
        parts = label("Vectorized", "title"), self.formulas[1], self.code[1], self.outcome
        layout = row(loop, column(*parts, None, spacing=1), self.plot, spacing=16)
        for index, share in enumerate((9, 11, 10)):
            layout.setStretch(index, share)
        self.setLayout(layout)
        self._last_theme, self._last_formulas, self._last_race = LastSeen(), LastSeen(), LastSeen()
        self.watch(store)

    def present(self, state: State) -> None:
        landscape, what = state.results.trace.landscape, self.subject.value
        if not landscape.design:
            return  # its tab is about to go
        self.race.setEnabled(state.task is None)
        if self._raced[0] is not landscape:
            self._raced = landscape, {}
        race = self._raced[1].get(what)
        if self._last_theme.update(state.theme):
            self.plot.apply_theme(state.theme)
            family = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()
            for code in self.code:  # under the window's style sheet, setFont does not hold
                code.setStyleSheet(f'font: {round(11 * state.theme.zoom)}px "{family}"')
        written = formulas_of(landscape.data, what, NOTATIONS[state.viewing.notation])
        if self._last_formulas.update(written, state.theme):
            for view, formula in zip(self.formulas, written, strict=True):
                view.show_formula(formula, state.theme)
        if not self._last_race.update(landscape, what, id(race)):
            return
        forms = forms_for(landscape.data.loss, what, landscape.hidden)
        for code, form in zip(self.code, forms, strict=True):
            code.setText(code_of(form))
            set_tip(code, NETWORK_KEY if landscape.hidden else KEY)
        self.plot.show_race({"for-loop": race.loop, "vectorized": race.vectorized} if race else {})
        said = []
        if what == "dot":
            said += [first_example(), "The race multiplies the first feature by y."]
        if race:
            said += [race.outcome, race.agreement, race.lead]
        self.outcome.setText(" ".join(said))

    def _present_now(self) -> None:
        self.present(self.store.state)

    def _start(self) -> None:
        state, what, races = self.store.state, self.subject.value, self._raced[1]
        trace = state.results.trace

        def keep(race: LoopRace) -> None:
            races[what] = race
            self._present_now()

        work = partial(race_loops, trace.landscape.data, what, trace.path[state.selected_t])
        self.store.begin(Task("Racing the loop", work, keep))


def _code(name: str) -> QLabel:
    code = described(label(), name, KEY)
    code.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return code
