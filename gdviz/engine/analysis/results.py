"""All of an experiment's runs, advancing together."""

import math
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from gdviz.common.progress import Cancelled, listening, report
from gdviz.engine.analysis.comparing import same_landscape
from gdviz.engine.analysis.findings.checks import diagnose
from gdviz.engine.analysis.findings.finding import Finding
from gdviz.engine.analysis.findings.trials import findings
from gdviz.engine.analysis.pacing import Pace
from gdviz.engine.experiment.experiment import SETTINGS, Experiment, Run
from gdviz.engine.experiment.naming import titles
from gdviz.engine.problems.landscape import Landscape
from gdviz.engine.runs.plan import RunPlan
from gdviz.engine.runs.planning import plan_runs
from gdviz.engine.runs.recording import descend
from gdviz.engine.runs.trace import Trace

QUICK_TO_SOLVE = 2e7  # work × parameters: a few tens of milliseconds
QUICK_TO_RECALL = 3e7  # multiplications that a frame can spare
LOOK_AHEAD = 1.0  # seconds of work beyond the cursor


@dataclass(frozen=True, eq=False)
class RunResults:
    """An experiment with a trace for each run, and the findings of the selected one."""

    experiment: Experiment
    traces: tuple[Trace, ...]
    findings: tuple[Finding, ...]
    tried: bool = True  # whether their remedies have been tried yet
    run_titles: tuple[str, ...] = ()  # if they are known: finding them takes a part of a frame

    @property
    def trace(self) -> Trace:
        return self.traces[self.experiment.selected]

    @cached_property
    def shown(self) -> list[tuple[Run, Trace]]:
        """The visible runs, the selected one last so that it is drawn on top."""
        pairs = list(zip(self.experiment.runs, self.traces, strict=True))
        pairs.append(pairs.pop(self.experiment.selected))
        return [(run, trace) for run, trace in pairs if run.visible]

    @cached_property
    def on_plane(self) -> list[tuple[Run, Trace]]:
        """Those of `shown` whose paths can be drawn among the selected run's parameters."""
        landscape = self.trace.landscape
        return [pair for pair in self.shown if landscape.shares_parameters(pair[1].landscape)]

    @cached_property
    def titles(self) -> dict[int, str]:
        """By the runs' colours, which no two share."""
        colours = (run.colour for run in self.experiment.runs)
        return dict(zip(colours, self.run_titles or titles(self.experiment), strict=True))

    @cached_property
    def on_one_landscape(self) -> bool:
        """Whether one contour can be true for every visible run."""
        first, *others = [trace.landscape for _, trace in self.shown] or [self.trace.landscape]
        return all(same_landscape(first, other) for other in others)

    def alone(self, at: int) -> "RunResults":
        """As if one run were selected and the others hidden."""
        return replace(self, experiment=self.experiment.each_alone[at], findings=(), tried=True)

    @cached_property
    def last(self) -> int:
        return max(self.trace.last, *(trace.last for _, trace in self.shown), 0)

    @cached_property
    def pace(self) -> Pace:
        return Pace.of(self._watched)

    def at_hand(self, cursor: int) -> int:
        """`cursor` or, if a run would take long to give that iteration, an earlier one."""
        for trace in self._watched:
            if trace.work_to(t := trace.at(cursor)) > QUICK_TO_RECALL:
                return self.at_hand(int(trace.ready(np.array([t]))[0]))
        return cursor

    def recall(self, cursor: int) -> None:
        """Make and measure that iteration where it was not kept, so that it is at hand."""
        for trace in self._watched:
            trace.path[trace.at(cursor)]
            trace.cost(trace.at(cursor))

    @property
    def _watched(self) -> list[Trace]:
        return [self.trace, *(one for _, one in self.shown if one is not self.trace)]

    @property
    def finished(self) -> bool:
        return all(trace.status for trace in self.traces)


@dataclass
class _Descent:
    steps: Iterator[Trace]
    trace: Trace

    def behind(self, cursor: float, further: float) -> bool:
        trace = self.trace
        lead = (trace.last - cursor) * trace.seconds / max(trace.last, 1)
        return trace.status is None and (lead < LOOK_AHEAD + further or trace.solution is None)


class Descents:
    """Keeps the descents of the current experiment, and reuses them where an edit allows."""

    def __init__(self, experiment: Experiment) -> None:
        self._descents: list[_Descent] = []
        self._solving: dict[Landscape, Future[None]] = {}
        self._solver = ThreadPoolExecutor(1, "gdviz-optimum")
        self._findings: tuple[object, tuple[Finding, ...]] = None, ()
        self.tried = False
        self.switch(experiment)

    def switch(self, experiment: Experiment) -> None:
        """Take up `experiment`. If that raises, the one before stays."""
        known = list(self._descents)
        descents = []
        for plan in plan_runs(experiment, [descent.trace.plan for descent in known]):
            same = [descent for descent in known if descent.trace.plan == plan]
            descents.append(same[0] if same else _begin(plan))
            known.append(descents[-1])
        self.experiment, self._descents = experiment, descents
        self._titles = tuple(titles(experiment))
        # A setting that does not change this run, such as an unused seed, may change a remedy's.
        self._settings = [experiment.value(name) for name in SETTINGS if name != "threshold"]
        unsolved = {
            d.trace.landscape: d.trace.plan for d in descents if not d.trace.landscape.solved
        }
        self._solving = {one: job for one, job in self._solving.items() if one in unsolved}
        for landscape in unsolved.keys() - self._solving.keys():
            self._solving[landscape] = Future()  # so that the solver sees it is wanted
            self._solving[landscape] = self._solver.submit(
                copy_context().run, self._solve, unsolved[landscape]
            )

    def _solve(self, plan: RunPlan) -> None:
        def still_wanted(_: float) -> None:
            if plan.landscape not in self._solving:
                raise Cancelled

        with listening(still_wanted):
            report(0)
            plan.landscape.optimum(plan.start)

    def behind(self, cursor: float = math.inf, further: float = 0) -> bool:
        """Whether a run should go on. With `further`, it looks ahead by more seconds of work."""
        return any(descent.behind(cursor, further) for descent in self._descents)

    def reached(self, cursor: int) -> bool:
        return all(one.trace.status or one.trace.last >= cursor for one in self._descents)

    def advance(self, cursor: float = math.inf, further: float = 0) -> None:
        """A few milliseconds of work for the run that lags most."""
        for job in self._solving.values():
            if job.done():
                job.result()  # a failure there must not leave the runs waiting
        # The cursor may have moved back since the caller asked, and then none is behind.
        if behind := [descent for descent in self._descents if descent.behind(cursor, further)]:
            lagging = min(behind, key=lambda descent: descent.trace.last)
            lagging.trace = next(lagging.steps)

    def results(self) -> RunResults:
        traces = tuple(descent.trace for descent in self._descents)
        selected = traces[self.experiment.selected]
        progress = selected.status, selected.solution, selected.last.bit_length()
        milestone = selected.plan, self._settings, progress
        if self._findings[0] != milestone:
            self._findings, self.tried = (milestone, tuple(diagnose(selected))), False
        return RunResults(self.experiment, traces, self._findings[1], self.tried, self._titles)

    def try_remedies(self) -> None:
        """For the findings of the latest results. It takes a moment, so it waits for a pause."""
        selected = self._descents[self.experiment.selected].trace
        self._findings = self._findings[0], tuple(findings(self.experiment, selected))
        self.tried = True

    def close(self) -> None:
        self._solving = {}
        self._solver.shutdown()


def _begin(plan: RunPlan) -> _Descent:
    objective = plan.landscape.objective
    if objective.work * objective.size < QUICK_TO_SOLVE:
        plan.landscape.optimum(plan.start)
    steps = descend(plan, patient=False)
    return _Descent(steps, next(steps))
