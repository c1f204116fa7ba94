"""What to tell someone about their history, and what of it to draw."""

import html
import re
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from gdviz.common.arrays import Floats, Indices
from gdviz.common.errors import InputError, listing
from gdviz.common.numbers import count, show
from gdviz.common.terminal import printable
from gdviz.engine.analysis.findings.finding import Finding
from gdviz.engine.experiment.experiment import Experiment
from gdviz.engine.result import solve
from gdviz.engine.runs.plan import RunPlan
from gdviz.teaching.checking.diagnosis import Diagnosis, diagnose
from gdviz.teaching.checking.drawing import drawn_path
from gdviz.teaching.checking.ending import breakdown, shortfall
from gdviz.teaching.checking.history import History, parameter_columns, require_one_layer

NOT_CHECKED = "not-checked"


@dataclass(frozen=True, eq=False)
class Verdict:
    """Iterations are counted as gdviz counts them, however the history was numbered."""

    matches: bool
    first_wrong_iteration: int | None
    mistake: str | None
    message: str
    path: Floats | None = field(default=None, repr=False)  # k × p, gaps filled from the right path
    path_iterations: Indices = field(default_factory=lambda: np.arange(0), repr=False)
    costs: Floats = field(default_factory=lambda: np.zeros(0), repr=False)  # those that they gave
    cost_iterations: Indices = field(default_factory=lambda: np.arange(0), repr=False)
    convention: str | None = None  # how right code differs from the manual's formulas
    rate_factor: float = field(default=1.0, repr=False)  # their α, times this, is gdviz's
    length: int = field(default=0, repr=False)  # of a history that matches, in iterations
    line: int | None = None
    cell: str | None = None  # of a notebook, in which `line` is counted
    fix: str | None = None
    findings: tuple[Finding, ...] = ()  # of the run, where the code is right

    def __bool__(self) -> bool:
        return self.matches

    def __str__(self) -> str:
        notes = (f"{one.title}: {one.message} {one.remedy or ''}".strip() for one in self.findings)
        return printable("\n".join([self.message, *notes]))

    def _repr_html_(self) -> str:
        return f'<div class="tex2jax_ignore mathjax_ignore">{as_html(str(self))}</div>'

    @property
    def checked(self) -> bool:
        return self.mistake != NOT_CHECKED

    def with_findings(self, experiment: Experiment) -> Self:
        """Right code can still be slow, or blow up."""
        return replace(self, findings=tuple(solve(experiment).findings)) if self.matches else self

    def to_json(self) -> dict[str, Any]:
        names = ("first_wrong_iteration", "mistake", "message", "convention", "line", "cell", "fix")
        return (
            {"matches": self.matches if self.checked else None}
            | {name: getattr(self, name) for name in names}
            | {"findings": [finding.to_json() for finding in self.findings]}
        )


def as_html(message: str) -> str:
    """A paragraph for each line, and code where it has backquotes."""
    first, *others = re.sub("`(.*?)`", r"<code>\1</code>", html.escape(message)).split("\n")
    return "".join(f"<p>{line}</p>" for line in (f"<b>{first}</b>", *others))


@np.errstate(all="ignore")
def compare(plan: RunPlan, history: History, *, draw: bool = True) -> Verdict:
    """Hold `history` against `plan`. With `draw`, the verdict carries its path and costs."""
    require_one_layer(plan.landscape)
    names = parameter_columns(plan.landscape)
    if history.size != len(names) or not history.given.any():
        raise InputError(f"Each row of the history needs numbers for {listing(names)}.")
    found = diagnose(plan, history)
    if found.miss and not found.causes and (rolled := history.with_bias_first(plan.landscape)):
        other = diagnose(plan, rolled)
        found, history = (other, rolled) if other.causes or not other.miss else (found, history)
    verdict = _judge(found, history, [*names, "the cost"])
    if not draw:
        return verdict
    path, path_iterations = drawn_path(found.right, history, found.numbering)
    return replace(
        verdict,
        path=path,
        path_iterations=path_iterations,
        costs=history.values[history.with_cost, -1],
        cost_iterations=found.numbering.of_costs[history.with_cost],
    )


def _judge(found: Diagnosis, history: History, names: list[str]) -> Verdict:
    numbering = found.numbering

    def told(*sentences: str) -> str:
        return " ".join(filter(None, [*sentences, numbering.note, *history.notes[:3]]))

    if miss := found.miss or breakdown(found.right, history, numbering):
        place = history.places[miss.column]
        iteration = numbering.of_cell(miss.row, place == history.size)
        theirs, ours = told_apart(history.values[miss.row, miss.column], miss.expected)
        wrong = f"{names[place]} is {theirs} and should be {ours}."
        if found.only_cost:
            opening = f"Only the cost is wrong, not the parameters. At iteration {iteration:,},"
        elif len(history) == 1:
            opening = f"At iteration {iteration:,},"
        else:
            opening = f"Iteration {iteration:,} is the first that differs:"
        mistake = found.causes[0].code if found.causes else "unknown"
        return Verdict(False, iteration, mistake, told(opening, wrong, *_causes(found, history)))
    columns = listing([names[place] for place in history.places[history.given.any(axis=0)]])
    checked = f"{count(int(history.given.any(axis=1).sum()), 'row')} of {columns}"
    if missing := shortfall(found.right, history, numbering):
        message = told(f"Your history is incomplete. What it has is right: {checked}.", missing)
        return Verdict(False, None, "incomplete", message)
    convention = replace(found.convention, habits=(*found.convention.habits, *history.habits))
    using = f", with {convention.words}" if convention.words else ""
    message = told(f"Your run matches: {checked}{using}.", convention.rate_words)
    factor = abs(convention.scale(found.right.plan.landscape.rows))
    verdict = Verdict(True, None, None, message, convention=convention.words, rate_factor=factor)
    return replace(verdict, length=int(numbering.of_parameters[-1]))


def told_apart(theirs: float, ours: float) -> tuple[str, str]:
    """Both numbers, with enough digits to show that they differ."""
    digits = next((d for d in range(4, 16) if show(theirs, d) != show(ours, d)), 15) + 2
    return "not a number" if np.isnan(theirs) else show(theirs, digits), show(ours, digits)


def _causes(found: Diagnosis, history: History) -> list[str]:
    if found.causes:
        first, *others = found.causes
        also = ", or when ".join(f"{other.words} ({other.code})" for other in others)
        return [
            f"Your numbers come out when {first.words}.",
            f"They also come out when {also}." if also else "",
        ]
    if found.only_cost:
        return []
    landscape = found.right.plan.landscape
    settings = f"α = {show(found.right.plan.segment.lr)}"
    if landscape.scaled:
        settings += " on scaled features"
    n = len(landscape.scaler.unit) * landscape.outputs
    weights = int((history.places < n).sum())
    sentences = [f"None of the usual mistakes gives your numbers at {settings}."]
    if 0 < weights < n:
        sentences.append(
            f"The history has {count(weights, 'weight')}, and this problem has {n:,}: "
            f"{listing(landscape.names[:n])}."
        )
    return sentences
