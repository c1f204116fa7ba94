"""The one frozen description behind the window, the command line, the API and the saved file."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self, TypeAlias

from gdviz.common.errors import InputError, listing
from gdviz.common.kinds import NameOrNumber, Number, Numbers, Whole
from gdviz.common.numbers import require_whole
from gdviz.common.settings import check_settings, setting, settings_in
from gdviz.data.problem import Problem
from gdviz.data.table import Table
from gdviz.engine.experiment.method import METHOD, Method
from gdviz.maths.network import INITS
from gdviz.maths.optimizers import OPTIMIZERS

MAX_ITERATIONS = 10_000_000
MAX_RUNS = 12

Recorded: TypeAlias = tuple[tuple[float, ...], ...]  # θ at each iteration
Edits: TypeAlias = tuple[tuple[int, float], ...]  # places in θ, each with its new value


@dataclass(frozen=True)
class EarlierMethod:
    """The method that a branched run follows up to iteration `until`, where `edits` are made."""

    method: Method
    until: int
    edits: Edits = ()

    def __post_init__(self) -> None:
        require_whole(self.until, 0, MAX_ITERATIONS, "A branch's iteration", "iterations")


@dataclass(frozen=True)
class Run:
    method: Method = field(default_factory=Method)
    name: str = ""
    colour: int = 0
    visible: bool = True
    own: dict[str, Any] = field(default_factory=dict)  # its values for any of the `SHARED` settings
    earlier: tuple[EarlierMethod, ...] = ()
    recorded: Recorded = ()  # the path that a learner's program took, in place of the method's

    def __post_init__(self) -> None:
        require_whole(self.colour, 0, MAX_RUNS - 1, "A run's colour", "colour")
        if self.own:
            if unknown := self.own.keys() - SHARED.keys():
                raise InputError(
                    f"A run has no setting “{min(unknown)}”. It takes: {listing(SHARED, 30)}."
                )
            own = {name: SHARED[name].checked(value) for name, value in self.own.items()}
            object.__setattr__(self, "own", own)

    @property
    def title(self) -> str:
        return self.name or OPTIMIZERS[self.method.optimizer].title

    @property
    def unedited(self) -> Self:
        """Weights that were set by hand mean nothing among other parameters."""
        return replace(self, earlier=tuple(replace(one, edits=()) for one in self.earlier))


@dataclass(frozen=True)
class Experiment:
    """A table with its problem, or a function's name or formula; and the runs that descend it."""

    source: Table | str
    problem: Problem = field(default_factory=Problem)
    runs: tuple[Run, ...] = (Run(),)
    selected: int = 0
    iterations: int | None = setting(
        None, "Iterations", "How many updates to make. Without it, the run goes on to converge.",
        Whole(0, MAX_ITERATIONS), empty="until converged", usual=False,
    )  # fmt: skip
    start: tuple[float, ...] | None = setting(
        None, "Start", "The weights, then the bias, at iteration 0, in scaled units.", Numbers(),
        empty="zeros", usual=False,
    )  # fmt: skip
    init: str | float | None = setting(
        None, "Initial weights",
        "How a network's first weights are drawn: xavier, he, or their standard deviation.",
        NameOrNumber(tuple(INITS)), empty="automatic", usual=False,
    )  # fmt: skip
    init_seed: int | None = setting(
        None, "Weights' seed",
        "Draws other initial weights for a network, with the same validation split and shuffles.",
        Whole(0, 2**63 - 1), empty="same as Seed", usual=False,
    )  # fmt: skip
    seed: int = setting(
        0, "Seed", "The same seed gives the same shuffles, validation split and initial weights.",
        Whole(0, 2**63 - 1), empty="0", usual=False,
    )  # fmt: skip
    threshold: float = setting(
        0.5, "Threshold", "The probability from which a row counts as the positive class.",
        Number(0, 1, above_least=True), empty="0.5", usual=False,
    )  # fmt: skip

    def __post_init__(self) -> None:
        require_whole(len(self.runs), 1, MAX_RUNS, "The number of runs", "runs")
        require_whole(self.selected, 0, len(self.runs) - 1, "The selected run", "runs")
        check_settings(self)
        for run in self.runs:
            if run.own:
                self.for_run(run)  # they must suit each other

    @property
    def table(self) -> Table | None:
        return self.source if isinstance(self.source, Table) else None

    @property
    def run(self) -> Run:
        return self.runs[self.selected]

    def for_run(self, run: Run) -> Self:
        """The experiment of `run` alone, with its own settings in place of the shared ones."""
        return self._with_shared(run.own, runs=(replace(run, own={}),), selected=0)

    @property
    def current(self) -> Self:
        """The settings as the selected run has them."""
        return self.for_run(self.run) if self.run.own else self

    def value(self, name: str) -> Any:
        """Any setting of the selected run."""
        if name in self.run.own:
            return self.run.own[name]
        return getattr(
            self.run.method if name in METHOD else self.problem if name in PROBLEM else self, name
        )

    @cached_property
    def space(self) -> object:
        """Equal while the parameters mean the same: edits to values, λ and the runs keep it."""
        subject = self.table.lineage if self.table else self.source
        return subject, replace(self.current.problem, l2=0.0, l1=0.0, delta=None)

    @cached_property
    def each_alone(self) -> tuple["Experiment", ...]:
        """For each run, the experiment with that one selected and the others hidden."""

        def alone(at: int) -> "Experiment":
            runs = (replace(run, visible=i == at) for i, run in enumerate(self.runs))
            return replace(self, runs=tuple(runs), selected=at)

        return tuple(map(alone, range(len(self.runs))))

    def with_run(self, index: int | None = None, **changes: Any) -> Self:
        """Change the selected run, or the one at `index`."""
        runs = list(self.runs)
        at = self.selected if index is None else index
        runs[at] = replace(runs[at], **changes)
        return replace(self, runs=tuple(runs))

    def with_method(self, **changes: Any) -> Self:
        return self.with_run(method=self.run.method.changed(**changes))

    def with_settings(self, **changes: Any) -> Self:
        """Change the selected run's own value where it has one, and else the shared value."""
        run = self.run
        own = {name: changes.pop(name) for name in changes.keys() & run.own.keys()}
        method = {name: changes.pop(name) for name in changes.keys() & {*METHOD, "settings"}}
        runs = list(self.runs)
        runs[self.selected] = replace(run, own=run.own | own, method=run.method.changed(**method))
        return self._with_shared(changes, runs=tuple(runs))

    def _with_shared(self, values: dict[str, Any], **others: Any) -> Self:
        problem = {name: value for name, value in values.items() if name in PROBLEM}
        general = {name: value for name, value in values.items() if name not in PROBLEM}
        return replace(self, problem=replace(self.problem, **problem), **general, **others)


PROBLEM = settings_in(Problem)
SHARED = PROBLEM | settings_in(Experiment)
SETTINGS = PROBLEM | METHOD | SHARED
