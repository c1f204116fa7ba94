"""The one place where state lives and changes."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, Signal

from gdviz.common.errors import NO_MEMORY, InputError
from gdviz.common.numbers import show
from gdviz.data.table import Table
from gdviz.engine.experiment import Experiment
from gdviz.engine.scene import Descents, Scene
from gdviz.engine.sweep import tuned
from gdviz.gui.history import History, Moment
from gdviz.gui.jobs import Job
from gdviz.gui.priority import claim
from gdviz.gui.state import Message, Origin, State, Task
from gdviz.gui.worker import Worker

Change = Callable[[Experiment], Experiment]


class Store(QObject):
    changed = Signal(object)  # State

    def __init__(self, experiment: Experiment, **initial: Any) -> None:
        super().__init__()
        descents = Descents(experiment)
        self.state = State(experiment, descents.scene(), **initial)
        self.history = History()
        self._unproven: list[tuple[Moment, History]] = []  # ways back, if the worker refuses
        self._edited_field: str | None = None
        self._drag_recorded = False
        self._job = Job(self, self._task_done, self._task_failed, self._task_advanced)
        self._worker = Worker(descents)
        self._worker.setParent(self)
        self._worker.advanced.connect(self._take_scene)
        self._worker.failed.connect(self._take_failure)
        self._worker.follow(experiment, self.state.cursor)
        self._worker.start()

    def close(self) -> None:
        self._job.stop()
        self._worker.stop()

    def set(self, **changes: Any) -> None:
        """Change what is not part of the experiment."""
        self.state = state = replace(self.state, **changes)
        claim()
        self._worker.follow(state.experiment, state.cursor)
        self.changed.emit(state)

    def view(self, **changes: Any) -> None:
        self.set(viewing=replace(self.state.viewing, **changes))

    def show_page(self, name: str) -> None:
        self.view(pages=(*(page for page in self.state.viewing.pages if page != name), name))

    # Editing

    def edit(self, change: Change, field: str | None = None, **also: Any) -> None:
        """One undoable step. If it is refused, the reason stands beside `field`."""
        try:
            experiment = change(self.state.experiment)
        except InputError as error:
            self.complain(error, field)
            return
        if experiment == self.state.experiment:
            message = self.state.message
            self.set(message=None if message and message.tone == "error" else message, **also)
            return
        history = self.history if self._drag_recorded else self.history.after(self._moment)
        self._go_to(
            Moment(experiment, also.pop("origin", self.state.origin)), history, field, **also
        )
        self._drag_recorded = self.state.dragging

    def edit_table(self, change: Callable[[Table], Table], **also: Any) -> None:
        """The same problem and runs on an edited table."""
        self.edit(lambda e: replace(e, source=change(e.table)) if e.table else e, **also)

    def open(self, experiment: Experiment, origin: Origin | None = None, **also: Any) -> None:
        """Turn to other data, from its first iteration."""
        self.cancel_task()  # or a slow file would arrive later and take its place
        viewing = replace(self.state.viewing, plane="auto", pair=(0, 1))
        fresh = {
            "cursor": 0,
            "playing": False,
            "row": None,
            "swarm": 0,
            "theirs": None,
            "verdict": None,
            "viewing": viewing,
        }
        self.edit(lambda _: experiment, None, origin=origin or Origin(), **fresh | also)

    def select_run(self, index: int) -> None:
        """Not a step to undo."""
        if 0 <= index < len(self.state.experiment.runs):
            self._go_to(
                Moment(replace(self.state.experiment, selected=index), self.state.origin),
                self.history,
            )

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

    def complain(self, error: InputError, field: str | None = None) -> None:
        self.set(message=Message("", str(error), field=field))

    @property
    def _moment(self) -> Moment:
        return Moment(self.state.experiment, self.state.origin)

    def _go_to(
        self, moment: Moment, history: History, field: str | None = None, **also: Any
    ) -> None:
        self._unproven.append((self._moment, self.history))
        self.history, self._edited_field, self._drag_recorded = history, field, False
        self.set(experiment=moment.experiment, origin=moment.origin, message=None, **also)

    def _take_scene(self, scene: Scene) -> None:
        current = scene.experiment is self.state.experiment
        if current:
            self._unproven.clear()
        # In a drag each result is overtaken before it arrives, yet the path must follow.
        if current or self.state.dragging:
            table, row = scene.experiment.table, self.state.row
            self.set(
                scene=scene, row=row if table and row is not None and row < table.rows else None
            )

    def _take_failure(self, experiment: Experiment, error: Exception) -> None:
        if experiment is not self.state.experiment:
            return
        moment, self.history = (
            self._unproven.pop() if self._unproven else (self._moment, self.history)
        )
        self._drag_recorded = False
        refused = isinstance(error, InputError | MemoryError)
        why = NO_MEMORY if isinstance(error, MemoryError) else str(error)
        message = Message("", why, field=self._edited_field) if refused else None
        self.set(experiment=moment.experiment, origin=moment.origin, message=message)
        if not refused:
            raise error

    # Slow work

    def begin(
        self,
        label: str,
        work: Callable[[], Any],
        then: Callable[[Any], None],
        on_error: Callable[[InputError], None] | None = None,
    ) -> None:
        """Do `work` in the background, with progress and Cancel, and `then` use its result."""
        self._task_ends = then, on_error or self.complain
        self.set(task=Task(label), message=None)
        self._job.start(work)

    def tune(self) -> None:
        """Give each run its best rate, unless the experiment changes meanwhile."""
        scene = self.state.scene

        def adopt(best: Experiment) -> None:
            if self.state.experiment is scene.experiment:
                self.edit(lambda _: best)
                rates = (f"{run.title} α = {show(run.method.lr)}" for run in best.runs)
                self.set(message=Message("Tuned", ", ".join(rates) + ".", tone=""))

        self.begin("Tuning each run's rate", lambda: tuned(scene.experiment, scene.traces), adopt)

    def cancel_task(self) -> None:
        self._job.cancel()
        self.set(task=None)

    def _task_advanced(self, fraction: float) -> None:
        if self.state.task:
            self.set(task=replace(self.state.task, fraction=fraction))

    def _task_done(self, result: Any) -> None:
        self.set(task=None)
        self._task_ends[0](result)

    def _task_failed(self, error: InputError) -> None:
        self.set(task=None)
        self._task_ends[1](error)
