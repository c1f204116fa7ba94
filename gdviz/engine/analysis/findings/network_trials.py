"""A network has no optimum to converge to. So its remedies are judged by how well it predicts."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace

from gdviz.common.errors import InputError
from gdviz.common.number_style import printed
from gdviz.common.numbers import count
from gdviz.engine.analysis.findings.changes import AUTOMATIC, both
from gdviz.engine.analysis.findings.checks import diagnose
from gdviz.engine.analysis.findings.finding import OF_THE_PROBLEM, Remedy
from gdviz.engine.analysis.findings.network_remedies import NETWORK_CANDIDATES
from gdviz.engine.analysis.findings.quality import GOOD, quality, quality_words
from gdviz.engine.analysis.metrics import Metrics, metrics
from gdviz.engine.runs.health import Health
from gdviz.engine.runs.status import status_of
from gdviz.engine.runs.trace import Trace

MAX_WORK = 8e9  # of all the trials for one finding
GAIN = 0.03  # in accuracy or R², to be worth offering


def network_remedy(
    code: str, trace: Trace, run: Callable[[Remedy], Trace], sampled: bool
) -> Remedy | None:
    """The first candidate that gives a good fit, or else the one that does clearly best."""
    needed, best, work = quality(_fit(trace, code)), None, 0.0
    if code in ("plateau", "slow", "underfitting"):
        needed = max(needed, 0) + GAIN
    for candidate in _candidates(code, trace):
        with suppress(InputError):  # it does not suit this problem
            after = run(candidate)
            work += after.plan.work * after.last
            reached = quality(_fit(after, code))
            is_better = reached >= needed or (not best and trace.status == "diverged")
            if is_better and _is_mended(after, code):
                best = replace(candidate, promise=_promise(candidate, trace, after, code, sampled))
                needed = reached + GAIN
                if reached >= GOOD:
                    break
        if work > MAX_WORK:
            break
    return best


def _candidates(code: str, trace: Trace) -> Iterator[Remedy]:
    health = Health(trace)
    set_by_hand = trace.plan.iterations is not None or not 0.5 < health.boldness < 2
    for candidate in NETWORK_CANDIDATES[code](health):
        yield candidate
        if set_by_hand and code != "overfitting":
            yield both(candidate, AUTOMATIC)


def _fit(trace: Trace, code: str) -> Metrics:
    measured = metrics(trace.landscape.data, trace.path[-1])
    return measured.get("validation", measured) if code == "overfitting" else measured


def _is_mended(after: Trace, code: str) -> bool:
    """A trial that was cut short is judged as if it had ended there."""
    left = {one.code for one in diagnose(replace(after, status=after.status or status_of(after)))}
    return code not in left and left <= OF_THE_PROBLEM


def _promise(candidate: Remedy, before: Trace, after: Trace, code: str, sampled: bool) -> str:
    lr = after.plan.segment.lr
    said = lr == before.plan.segment.lr or "lr" in candidate.states or sampled
    how = "" if said else f", at α = {printed(lr)}"
    held = "validation " if code == "overfitting" else ""
    outcome = f"{held}{quality_words(_fit(after, code))} after {count(after.last, 'iteration')}"
    opening = "In a test on some of the rows," if sampled else "Then"
    return f"{opening} it has {outcome}{how}."
