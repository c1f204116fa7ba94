"""Everything that the window shows, frozen."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from gdviz.common.arrays import Floats
from gdviz.common.errors import InputError
from gdviz.data.reading import ReadOptions
from gdviz.engine.analysis.results import RunResults
from gdviz.engine.analysis.stages import Stage, stages_for
from gdviz.engine.experiment.experiment import Experiment
from gdviz.engine.experiment.viewing import END, Viewing
from gdviz.engine.runs.trace import Trace
from gdviz.engine.saving import Document
from gdviz.gui.state.bookmark import Bookmark
from gdviz.gui.state.programs import Programs
from gdviz.gui.theme import LIGHT, Theme
from gdviz.teaching.checking import History, Verdict
from gdviz.teaching.questions import Secret

if TYPE_CHECKING:
    from gdviz.engine.saving.shelf import Shelf


@dataclass(eq=False)
class Origin:
    """Where the experiment came from, and what of it is safe on disk.

    One record serves all the steps of a document, and saving changes it: undo cannot unsave.
    """

    data_file: Path | None = None
    reading: ReadOptions = field(default_factory=ReadOptions)
    saved_file: Path | None = None
    saved: Experiment | None = None
    file_hash: str | None = None  # of `saved_file`, when it was last opened or saved
    shelf: "Shelf | None" = None  # where it is kept between launches
    opened: Experiment | None = None  # as it was at first
    set_up: bool = False  # it is the user's work even as `opened`


def same_settings(one: Experiment, other: Experiment | None) -> bool:
    """Picking another run to look at is no change."""
    return other is not None and replace(one, selected=0) == replace(other, selected=0)


@dataclass(frozen=True)
class Message:
    """An error or a verdict. With a `field`, it stands beside that control."""

    title: str
    text: str
    tone: str = "error"
    field: str | None = None


@dataclass(frozen=True, eq=False)
class Task:
    """Slow work that the user asked for, and may cancel. `then` takes its result."""

    label: str
    work: Callable[[], Any]
    then: Callable[[Any], None]
    on_error: Callable[[InputError], None] | None = None  # after the error has been shown
    only_for: Experiment | None = None  # an edit makes its result useless, and so cancels it


@dataclass(frozen=True, eq=False)
class State:
    """Forms show `experiment`. Views show `results`, which follows it by a moment."""

    experiment: Experiment
    results: RunResults
    origin: Origin = field(default_factory=Origin)
    viewing: Viewing = field(default_factory=Viewing)
    cursor: int = 0  # kept even while the runs are shorter
    glide: float = 0.0  # the share of the way to the next iteration, during Play
    playing: bool = False
    dragging: bool = False
    phase: int | None = None  # of `stages`, when walking through each iteration
    row: int | None = None  # of the table
    swarm: int = 0  # how many starts
    theirs: History | None = None  # the user's own run
    verdict: Verdict | None = None  # on it
    programs: Programs | None = None  # the user's own, which they have agreed to run
    bookmark: Bookmark | None = None
    message: Message | None = None
    task: Task | None = None
    progress: float = 0.0  # of the task
    theme: Theme = LIGHT
    presenting: bool = False
    maximised: str | None = None  # the one tab group on show

    @property
    def t(self) -> int:
        """The iteration on the timeline."""
        return min(self.cursor, self.results.last)

    @property
    def selected_t(self) -> int:
        """The selected run's iteration, which stops at that run's end."""
        return self.results.trace.at(self.cursor)

    @np.errstate(all="ignore")
    def glided(self, values: Floats) -> Floats:
        """From `values` at this iteration and the next, the value on show."""
        return values[0] + self.glide * (values[-1] - values[0]) if self.glide else values[0]  # type: ignore[no-any-return]

    def step_of(self, trace: Trace) -> slice:
        """A run's iteration on show and, if it is moving there, the next."""
        t = trace.at(self.t)
        return slice(t, t + (2 if self.glide else 1))

    def parameters(self, trace: Trace) -> Floats:
        """A run's θ as the pictures show it."""
        return self.glided(trace.path[self.step_of(trace)])

    @property
    def result_cursor(self) -> int:
        """Results are the finished run's, until the user moves into it or follows a lesson."""
        inside = self.cursor or self.playing or self.phase is not None or self.bookmark
        return self.cursor if inside else END

    @property
    def followed(self) -> int | None:
        """The iteration that the plane passes through, if it is not through the optimum."""
        follows = self.viewing.follow and self.results.trace.landscape.objective.size > 2
        return self.selected_t if follows else None

    @property
    def side_by_side(self) -> bool:
        """Whether each run has pictures of its own."""
        chosen, results = self.viewing.side_by_side, self.results
        return len(results.shown) > 1 and (
            not results.on_one_landscape if chosen is None else chosen
        )

    @property
    def hides_future(self) -> bool:
        """Whether a lesson's question is open, so that `results` end at what has been played."""
        return self.bookmark is not None and self.bookmark.hides_future

    def hides(self, secret: Secret) -> bool:
        return self.bookmark is not None and self.bookmark.hides(secret)

    @property
    def stages(self) -> tuple[Stage, ...]:
        return stages_for(len(self.results.trace.landscape.hidden))

    @property
    def stage(self) -> Stage | None:
        """A walk outlives its model, and the new one may have fewer stages."""
        return None if self.phase is None else self.stages[min(self.phase, len(self.stages) - 1)]

    @property
    def phase_name(self) -> str | None:
        return stage.phase if (stage := self.stage) else None

    @property
    def drawn(self) -> object:
        """What labels are placed for. While runs grow during Play, they move only now and then."""
        results = self.results
        if not self.playing:
            return results
        ends = [(one.status, one.solution, one.last.bit_length()) for one in results.traces]
        return results.experiment, ends

    @property
    def colour(self) -> str:
        return self.theme.runs[self.results.experiment.run.colour]

    @property
    def settled(self) -> bool:
        return self.results.experiment is self.experiment

    @property
    def name(self) -> str:
        named = self.origin.saved_file or self.experiment.table
        return named.name if named else str(self.experiment.source)

    @property
    def document(self) -> Document:
        """What saving would write."""
        origin = self.origin
        return Document(
            self.experiment, self.viewing, self.cursor, origin.data_file, origin.reading
        )

    @property
    def unsaved(self) -> bool:
        """Whether it holds edited data, or changes to a saved experiment, that no file has."""
        table, origin = self.experiment.table, self.origin
        if origin.saved_file:
            return not same_settings(self.experiment, origin.saved)
        return bool(table and table.edited) and (
            not origin.saved or table is not origin.saved.table
        )
