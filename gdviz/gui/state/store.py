"""The one place where state lives and changes."""

from collections.abc import Callable
from dataclasses import replace
from typing import Unpack

from PySide6.QtCore import QObject, Signal

from gdviz.common.errors import InputError, as_refusal
from gdviz.data.table import Table
from gdviz.engine.analysis.results import RunResults
from gdviz.engine.analysis.step import Step
from gdviz.engine.experiment.experiment import Experiment
from gdviz.gui.state.curtain import Curtain
from gdviz.gui.state.fields import StateFields, ViewingFields
from gdviz.gui.state.priority import claim
from gdviz.gui.state.state import Message, Origin, State, Task
from gdviz.gui.state.undo import Moment, UndoStack

Change = Callable[[Experiment], Experiment]


class Store(QObject):
    """It computes nothing itself: the worker and the task runner follow its state."""

    changed = Signal(object)  # State

    def __init__(self, state: State) -> None:
        super().__init__()
        self.state = state
        self.history = UndoStack()
        self.curtain = Curtain(state.results)
        self._unproven: list[tuple[Moment, UndoStack]] = []  # ways back, if the worker refuses
        self._edited_field: str | None = None
        self._drag_recorded = False

    def set(self, **changes: Unpack[StateFields]) -> None:
        """Change what is not part of the experiment."""
        if "cursor" in changes or "playing" in changes:
            changes.setdefault("glide", 0.0)
        self._publish(replace(self.state, **changes))

    def view(self, **changes: Unpack[ViewingFields]) -> None:
        self.set(viewing=replace(self.state.viewing, **changes))

    def show_page(self, name: str) -> None:
        self.set(viewing=self.state.viewing.showing(name))

    def walk(self, phase: int | None) -> None:
        """Go by phases from this one, or stop. A network's walk needs a row to follow."""
        row, trace = self.state.row, self.state.results.trace
        if phase is not None and row is None and trace.landscape.hidden:
            row = Step(trace, self.state.selected_t).table_row(0)
        self.set(phase=phase, row=row)

    def edit(self, change: Change, field: str | None = None, **also: Unpack[StateFields]) -> None:
        """One undoable step. If it is refused, the reason stands beside `field`."""
        try:
            experiment = change(self.state.experiment)
        except InputError as error:
            self.complain(error, field)
            return
        if experiment == self.state.experiment:
            message = self.state.message
            also.setdefault("message", None if message and message.tone == "error" else message)
            self.set(**also)
            return
        if experiment.value("hidden") and not self.state.experiment.value("hidden"):
            also.setdefault("viewing", self.state.viewing.showing("network"))
        history = self.history if self._drag_recorded else self.history.after(self._moment)
        self._go_to(replace(self._moment, experiment=experiment), history, field, **also)
        self._drag_recorded = self.state.dragging

    def edit_table(self, change: Callable[[Table], Table], **also: Unpack[StateFields]) -> None:
        """The same problem and runs on an edited table."""
        self.edit(lambda e: replace(e, source=change(e.table)) if e.table else e, **also)

    def open(self, experiment: Experiment, **also: Unpack[StateFields]) -> None:
        """Turn to other data, from its first iteration."""
        viewing = replace(self.state.viewing, plane="auto", pair=(0, 1))
        fresh: StateFields = {
            "origin": Origin(),
            "cursor": 0,
            "glide": 0.0,
            "playing": False,
            "row": None,
            "swarm": 0,
            "theirs": None,
            "verdict": None,
            "task": None,  # or a slow file would arrive later and take its place
            "viewing": viewing,
            "bookmark": None,
            "maximised": None if self.state.bookmark else self.state.maximised,
        }
        self.edit(lambda _: experiment, None, **fresh | also)

    def adjust(self, change: Change, **also: Unpack[StateFields]) -> None:
        """For what follows from other edits, and so is no step to undo."""
        self._publish(replace(self.state, experiment=change(self.state.experiment), **also))

    def select_run(self, index: int) -> None:
        """Not a step to undo."""
        if 0 <= index < len(self.state.experiment.runs):
            experiment = replace(self.state.experiment, selected=index)
            self._go_to(replace(self._moment, experiment=experiment), self.history)

    def drag(self, dragging: bool) -> None:
        """Edits made during one drag are one step to undo."""
        self._drag_recorded = False
        self.set(dragging=dragging)

    def undo(self) -> None:
        if self.history.past:
            self._go_to(*self.history.undo(self._moment))

    def redo(self) -> None:
        if self.history.future:
            self._go_to(*self.history.redo(self._moment))

    def begin(self, task: Task) -> None:
        self.set(task=task, progress=0.0, message=None)

    def complain(self, error: InputError, field: str | None = None) -> None:
        self.set(message=_message(error, field))

    @property
    def _moment(self) -> Moment:
        state = self.state
        return Moment(state.experiment, state.origin, state.bookmark, state.maximised)

    def _publish(self, state: State) -> None:
        if state.task and state.task.only_for and state.task.only_for is not state.experiment:
            state = replace(state, task=None)
        self.state = state = self.curtain.drawn_over(state)
        claim()
        self.changed.emit(state)

    def _state_at(self, moment: Moment) -> State:
        """A lesson comes and goes with its document. Within one, undo leaves the lesson alone."""
        state = replace(self.state, experiment=moment.experiment, origin=moment.origin)
        if moment.origin is not self.state.origin and (moment.bookmark or self.state.bookmark):
            return replace(state, bookmark=moment.bookmark, maximised=moment.maximised)
        return state

    def _go_to(
        self,
        moment: Moment,
        history: UndoStack,
        field: str | None = None,
        **also: Unpack[StateFields],
    ) -> None:
        self._unproven.append((self._moment, self.history))
        self.history, self._edited_field, self._drag_recorded = history, field, False
        also.setdefault("message", None)
        self._publish(replace(self._state_at(moment), **also))

    def take_results(self, results: RunResults) -> None:
        current = results.experiment is self.state.experiment
        if current:
            self._unproven.clear()
        # In a drag each result is overtaken before it arrives, yet the path must follow.
        if current or self.state.dragging:
            table, row = results.experiment.table, self.state.row
            row = row if table and row is not None and row < table.rows else None
            self._publish(replace(self.state, results=results, row=row))

    def take_failure(self, experiment: Experiment, error: Exception) -> None:
        """Go back to before the edit that could not be run."""
        if experiment is not self.state.experiment:
            return
        moment, self.history = (
            self._unproven.pop() if self._unproven else (self._moment, self.history)
        )
        self._drag_recorded = False
        refusal = as_refusal(error)
        message = _message(refusal, self._edited_field) if refusal else None
        self._publish(replace(self._state_at(moment), message=message))
        if not refusal:
            raise error


def _message(error: InputError, field: str | None) -> Message:
    return Message("", error.message, field=field)
