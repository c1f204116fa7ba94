"""The line under the plots: trouble and its remedy, progress, or how the run ended."""

import html

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLabel, QProgressBar, QSizePolicy

from gdviz.common.number_style import printed
from gdviz.common.numbers import count
from gdviz.engine.analysis.findings.finding import Finding
from gdviz.engine.analysis.race import race_line
from gdviz.engine.analysis.wording import optimum_name
from gdviz.engine.runs.trace import Trace
from gdviz.gui.state.last_seen import LastSeen
from gdviz.gui.state.presenter import Presenter
from gdviz.gui.state.state import State
from gdviz.gui.state.store import Store
from gdviz.gui.widgets.controls import button, icon_button, literal, set_tip, styled
from gdviz.gui.widgets.layouts import Card, row

HEIGHT = 36
VISIBLE_FALL = 0.97  # of the cost, over the last tenth of a run
MAX_LABEL = 28  # characters on the button; the text beside it has the whole remedy


class Notice(Card, Presenter):
    """Always there and two lines high, so that nothing jumps when trouble comes and goes."""

    leisurely = True

    def __init__(self, store: Store) -> None:
        super().__init__()
        self.setObjectName("notice")
        self.setContentsMargins(7, 0, 4, 0)
        self.text = QLabel(textFormat=Qt.TextFormat.RichText, wordWrap=True)
        self.text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.remedy = button("", "Apply the remedy. Undo takes it back.", lambda: self._mend())
        self.alternative = button(
            "", "Apply the other remedy. Undo takes it back.", lambda: self._mend(other=True)
        )
        self._next = button("", "Show the next finding.", self._turn, "link")
        self._progress = QProgressBar(textVisible=False)
        self._progress.setFixedWidth(160)
        self._cancel = button("Cancel", "Stop this work.", lambda: store.set(task=None))
        self._dismiss = icon_button("close", "Dismiss", lambda: store.set(message=None))
        self._row = row(
            self.text,
            self._next,
            self.remedy,
            self.alternative,
            self._progress,
            self._cancel,
            self._dismiss,
            spacing=8,
        )
        self._row.setStretch(0, 1)
        self.setLayout(self._row)
        self._turns = 0
        self._finding: Finding | None = None
        self._last_codes = LastSeen()
        self._last_shown = LastSeen()
        self.watch(store)

    def present(self, state: State) -> None:
        found = _pages(state)
        if self._last_codes.update([finding and finding.code for finding in found]):
            self._turns = 0
        message = (
            state.message
            if state.message and (not state.message.field or state.maximised or state.presenting)
            else None
        )
        at, free = self._turns % len(found), not (message or state.task)
        self._finding = finding = found[at] if free else None
        following = found[(at + 1) % len(found)]
        link = f"{following.title if following else 'The run'} ›" if free and found[1:] else ""
        if state.task:
            title, text, tone = "", state.task.label + "…", ""
            self._progress.setValue(round(100 * state.progress))
        elif message:
            title, text, tone = message.title, message.text, message.tone
        elif finding:
            title, text = finding.title, finding.message
            tone = "" if finding.is_note else "warning"
        else:
            title, text, tone = *_outcome(state), ""
        remedy, other = (finding.remedy, finding.alternative) if finding else (None, None)
        if not self._last_shown.update(
            title, text, tone, remedy, other, link, bool(state.task), state.theme
        ):
            return
        heading = f"<b>{html.escape(title)}.</b> " if title else ""
        offers = " Or: ".join(str(one) for one in (remedy, other) if one)
        promise = f" <i>{html.escape(offers)}</i>" if offers else ""
        self.text.setText(heading + html.escape(text) + promise)
        set_tip(self.text, f"{text} {offers}")
        styled(self, tone=tone)
        short = remedy and len(remedy.label) <= MAX_LABEL
        self.remedy.setText(literal(remedy.label) if remedy and short else "Apply")
        self.remedy.setVisible(bool(remedy))
        short = other and len(other.label) <= MAX_LABEL
        self.alternative.setText(literal(other.label) if other and short else "Leave out")
        self.alternative.setVisible(bool(other))
        self._next.setText(link)
        self._next.setVisible(bool(link))
        self._progress.setVisible(bool(state.task))
        self._cancel.setVisible(bool(state.task))
        self._dismiss.setVisible(bool(message) and not state.task)
        self._fit_the_text()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_the_text()

    def _fit_the_text(self) -> None:
        self._row.activate()
        usual = round(HEIGHT * self.store.state.theme.zoom)
        needed = self.text.heightForWidth(self.text.width()) + 4
        self.setFixedHeight(min(max(usual, needed), 2 * usual))

    def _turn(self) -> None:
        self._turns += 1
        self.present(self.store.state)

    def _mend(self, *, other: bool = False) -> None:
        remedy = self._finding and (self._finding.alternative if other else self._finding.remedy)
        if remedy and self.store.state.settled:
            self.store.edit(remedy.apply)


def _pages(state: State) -> list[Finding | None]:
    """None stands for how the runs end. Only trouble with a lone run takes its place."""
    found = state.results.findings
    calm = sum(not run.recorded for run, _ in state.results.shown) > 1 or all(
        finding.is_note for finding in found
    )
    calm |= bool(state.programs and state.programs.parts_at)  # their mistake comes first
    return [None, *found] if calm else [*found]


def _outcome(state: State) -> tuple[str, str]:
    if state.hides_future:
        return "Your prediction first", "The verdict shows here when you press Observe."
    if state.programs and state.programs.on_data:
        return state.programs.shown.path.name, state.programs.on_data
    if len(state.results.shown) > 1:
        return "Compared", race_line(state.results)
    trace = state.results.trace
    goal = f"the {optimum_name(trace)}"
    if trace.status and trace.landscape.hidden and (outcome := _network_outcome(trace)):
        return outcome
    if trace.status == "converged":
        t = trace.last if trace.converged_at is None else trace.converged_at
        how = f"reaches {goal}" if trace.optimum and trace.landscape.design else "comes to rest"
        return "Converges", f"This run {how} in {count(t, 'iteration')}."
    if trace.status:
        cost, best = printed(trace.costs[-1], 6), trace.optimum
        lowest = f" At {goal} it is {printed(best.cost, 6)}." if best else ""
        return (
            "Unfinished",
            f"This run stops after {count(trace.last, 'iteration')}, at cost {cost}.{lowest}",
        )
    if trace.solution is None:
        return "Running", f"The exact {optimum_name(trace)} is still being found."
    return (
        "A long run",
        "It is not over yet. Press End to see the result now.",
    )


def _network_outcome(trace: Trace) -> tuple[str, str] | None:
    level, made = printed(trace.costs[-1], 3), count(trace.last, "iteration")
    earlier = trace.cost(9 * trace.last // 10)
    if trace.status == "unfinished" and trace.costs[-1] < earlier:
        return "Still learning", f"This run stops after {made}, at cost {level}."
    if trace.status != "converged":
        return None
    # On the timeline's log axis, a cost that creeps towards 0 does not look level.
    if trace.costs[-1] < VISIBLE_FALL * earlier:
        return "Almost levels off", f"After {made} the cost is {level}. It still falls a little."
    return "Levels off", f"After {made} the cost hardly changes any more. It is {level}."
