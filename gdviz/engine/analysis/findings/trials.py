"""A remedy is offered only after it has been tried, and it says what the trial achieved."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, islice

import numpy as np

from gdviz.common.arrays import Floats
from gdviz.common.errors import InputError
from gdviz.common.number_style import printed
from gdviz.common.numbers import count, roughly
from gdviz.common.progress import report
from gdviz.data.design import design_for
from gdviz.data.edits import sample_rows
from gdviz.engine.analysis.findings.checks import MIN_UNDER_WAY, diagnose
from gdviz.engine.analysis.findings.finding import OF_THE_PROBLEM, Finding, Remedy
from gdviz.engine.analysis.findings.forecast import iterations_needed
from gdviz.engine.analysis.findings.network_trials import network_remedy
from gdviz.engine.analysis.findings.progress import share_left
from gdviz.engine.analysis.findings.quality import quality_words
from gdviz.engine.analysis.findings.remedies import CANDIDATES
from gdviz.engine.analysis.metrics import metrics
from gdviz.engine.experiment.experiment import Experiment
from gdviz.engine.runs.plan import RunPlan
from gdviz.engine.runs.planning import plan_selected
from gdviz.engine.runs.recording import descend
from gdviz.engine.runs.trace import Trace

MAX_ITERATIONS, MAX_WORK = 5000, 2e9  # of one trial
SLOW_WORK = 1e6  # of one iteration, from which only FEW candidates are tried
FEW = 3
SAMPLE = 5000  # rows, for a problem whose iterations take more than SAMPLED_WORK
SAMPLED_WORK = 3e6


@dataclass(frozen=True)
class Trial:
    trace: Trace
    converges_at: int | None  # past the end of `trace`, it is a forecast
    codes: set[str]  # of its own findings

    @property
    def decided(self) -> bool:
        return self.trace.status is not None or self.converges_at is not None

    @property
    def nearly_there(self) -> bool:
        left = share_left(self.trace)
        return left is not None and left < 0.01


@np.errstate(all="ignore")
def findings(experiment: Experiment, trace: Trace) -> list[Finding]:
    """Those of the selected run, whose trace this is, each with a remedy if one works."""
    found = diagnose(trace, thorough=True)
    trials = _Trials(experiment, trace, {finding.code for finding in found})
    return [trials.with_remedies(finding) for finding in found]


class _Trials:
    def __init__(self, experiment: Experiment, trace: Trace, codes: set[str]) -> None:
        self._experiment, self._trace, self._codes = experiment, trace, codes
        self._made: dict[tuple[object, ...], Trial] = {}
        self._plans = [trace.plan]
        self._offered: list[Remedy] = []
        table, self._sample = experiment.table, None
        if table and table.rows > SAMPLE and trace.landscape.objective.work > SAMPLED_WORK:
            self._sample = sample_rows(table, SAMPLE)

    def with_remedies(self, finding: Finding) -> Finding:
        if self._trace.landscape.hidden and not finding.is_note:
            remedy = network_remedy(finding.code, self._trace, self._run_with, bool(self._sample))
            return replace(finding, remedy=remedy)
        if finding.code != "rows-skipped":
            return replace(finding, remedy=self._remedy_for(finding.code))
        offers = filter(self._can_run, CANDIDATES[finding.code](self._trace))
        return replace(finding, remedy=next(offers, None), alternative=next(offers, None))

    def _run_with(self, candidate: Remedy) -> Trace:
        return self._try(candidate.apply(self._experiment), "").trace

    def _can_run(self, candidate: Remedy) -> bool:
        """The rows that it brings back may hold a third class, for one."""
        with suppress(InputError):
            changed = candidate.apply(self._experiment).current
            table = self._sample or self._trace.landscape.data.design.table
            design_for(table, changed.problem, changed.seed)
            return True
        return False

    def _remedy_for(self, code: str) -> Remedy | None:
        """The first candidate that leaves a healthy run, or else the first that ends this fault."""
        second_best = None
        for candidate in self._candidates(code):
            if candidate.promise:
                return candidate
            with suppress(InputError):  # it does not suit this problem
                trial = self._try(candidate.apply(self._experiment), code)
                convincing = trial.decided or (trial.nearly_there and code not in OF_THE_PROBLEM)
                if not convincing or code in trial.codes or self._is_worse(trial, code):
                    continue
                tried = replace(candidate, promise=self._promise(candidate, trial, code))
                # A change to the problem need not also mend how the run goes, and the other way.
                left = trial.codes - (self._codes if code in OF_THE_PROBLEM else OF_THE_PROBLEM)
                if trial.decided and not left:
                    self._offered.append(candidate)
                    return tried
                second_best = second_best or tried
        return second_best

    def _candidates(self, code: str) -> Iterator[Remedy]:
        """Where trials are slow: what has mended another finding, and only the first few others."""
        plan, candidates = self._trace.plan, CANDIDATES[code](self._trace)
        if self._sample or plan.landscape.objective.work < SLOW_WORK:
            return candidates
        known = [] if code in OF_THE_PROBLEM else list(self._offered)
        return chain(known, islice(candidates, FEW))

    def _try(self, experiment: Experiment, code: str) -> Trial:
        if self._sample and experiment.table:
            share = self._sample.rows / experiment.table.rows
            penalties = {name: share * experiment.value(name) for name in ("l1", "l2")}
            experiment = replace(experiment, source=self._sample).with_settings(**penalties)
        self._plans.append(plan := plan_selected(experiment, self._plans))
        thorough = code == "underfitting"
        key = plan.landscape, repr(plan.segments), plan.origin, plan.iterations, thorough
        if key not in self._made:
            self._made[key] = _run(plan, thorough)
        return self._made[key]

    def _is_worse(self, trial: Trial, code: str) -> bool:
        before, after = self._trace, trial.trace
        if after.status == "diverged":
            return True
        if self._sample or before.status == "diverged":
            return False
        if code == "overfitting":
            assert after.validation_costs is not None and before.validation_costs is not None
            return bool(after.validation_costs[-1] >= before.validation_costs[-1])
        if code in OF_THE_PROBLEM:
            return False
        if not _same_cost(before, after):  # each is measured against its own floor
            return not trial.converges_at and (share_left(after) or 0) > (share_left(before) or 1)
        end = after.landscape.objective.cost(_end_of(trial))
        return bool(end > before.costs[-1] + 1e-9 * abs(before.costs[0]))

    def _promise(self, candidate: Remedy, trial: Trial, code: str) -> str:
        trace, old, new = trial.trace, self._trace.plan.segment, trial.trace.plan.segment
        means = []
        if new.lr != old.lr and "lr" not in candidate.states and not new.uses_curvature:
            means.append("an automatic α" if self._sample else f"α = {printed(new.lr)}")
        if old.batch_size and not new.batch_size and "batch_size" not in candidate.states:
            means.append("all the rows in each step")
        after = f"after {count(trace.last, 'iteration')}"
        if trial.converges_at is None and self._sample and trace.optimum:
            gap = max(trace.costs[-1] - trace.optimum.cost, 0)  # a sample's J is not the run's
            outcome = f"is {printed(gap, 2)} above its minimum {after}"
        elif trial.converges_at is None:
            verb = "ends at" if trace.status else "reaches"
            outcome = f"{verb} J = {printed(trace.costs[-1])} {after}"
        elif trial.converges_at <= trace.last:
            outcome = f"converges in {count(trial.converges_at, 'iteration')}"
        else:
            outcome = f"converges in about {roughly(trial.converges_at)} iterations"
        if "local-minimum" in trial.codes:
            outcome += ", but at a local minimum"
        if "saddle" in trial.codes:
            outcome += ", but on a saddle"
        if code in ("overfitting", "underfitting"):
            measured = metrics(trace.landscape.data, _end_of(trial))
            held = measured.get("validation") if code == "overfitting" else None
            outcome += f", with {'validation ' if held else ''}{quality_words(held or measured)}"
        opening = "In a test on some of the rows, the run" if self._sample else "Then the run"
        how = f", using {' and '.join(means)}" if means else ""
        gain = " There is only one best fit." if code == "not-unique" else ""
        return f"{opening} {outcome}{how}.{gain}"


def _run(plan: RunPlan, thorough: bool) -> Trial:
    """To its end, or until its end is certain, or until the trial's time is up."""
    most, converges_at = np.clip(MAX_WORK / plan.work, MIN_UNDER_WAY, MAX_ITERATIONS), None
    stays = bool(plan.segment.optimizer.limit or plan.segment.uses_curvature)  # once it is there
    for trace in descend(plan):
        report(0)
        certain = stays and trace.converged_at is not None and trace.planned > most
        if trace.status or trace.last >= most or certain:
            break
    if trace.status == "converged" or (trace.status is None and stays):
        converges_at = trace.converged_at
    if trace.status is None and converges_at is None:
        needed = iterations_needed(trace, plan.segment.lr)
        converges_at = needed if needed and needed < 0.8 * trace.planned else None
    if trace.status is None and converges_at is not None:
        trace = replace(trace, status="converged", converged_at=converges_at)
    codes = {finding.code for finding in diagnose(trace, thorough=thorough)}
    return Trial(trace, converges_at, codes)


def _end_of(trial: Trial) -> Floats:
    best, forecast = trial.trace.optimum, (trial.converges_at or 0) > trial.trace.last
    return best.theta if best and forecast else trial.trace.path[-1]


def _same_cost(one: Trace, other: Trace) -> bool:
    if not one.landscape.design:
        return True
    mine, theirs = one.landscape.data.problem, other.landscape.data.problem
    return mine == (theirs if one.landscape.data.penalty else replace(theirs, scale=mine.scale))
