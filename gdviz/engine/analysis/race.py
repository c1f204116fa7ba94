"""The verdict on several runs: which does best, and how the others compare."""

import math
from typing import NamedTuple

import numpy as np

from gdviz.common.errors import listing
from gdviz.common.number_style import printed
from gdviz.common.numbers import count
from gdviz.engine.analysis.comparing import same_cost
from gdviz.engine.analysis.results import RunResults
from gdviz.engine.experiment.naming import titles
from gdviz.engine.runs.trace import Trace

NEAR = 0.01  # of the fall in cost, still to go
MAX_NAMED = 3


class Entry(NamedTuple):
    name: str
    trace: Trace


def race_line(results: RunResults) -> str:
    named = zip(titles(results.experiment), results.traces, results.experiment.runs, strict=True)
    entries = [Entry(f"“{name}”", trace) for name, trace, run in named if run.visible]
    diverged = [entry.name for entry in entries if entry.trace.status == "diverged"]
    entries = [entry for entry in entries if entry.trace.status != "diverged"]
    parts = [_ranking(entries)] if entries else []
    if diverged:
        parts.append(f"{listing(diverged, MAX_NAMED)} diverge{'' if diverged[1:] else 's'}.")
    if _rates_differ_unasked(results):
        parts.append("Each has its own automatic α.")
    return " ".join(parts)


def _rates_differ_unasked(results: RunResults) -> bool:
    """Their names say what the user changed. A reader would put the whole gap down to that."""
    shown = [(run, trace.plan.segment) for run, trace in results.shown if not run.recorded]
    rates = {segment.lr for _, segment in shown if not segment.uses_curvature}
    racing = all(same_cost(results.trace.landscape, one.landscape) for _, one in results.shown)
    return racing and len(rates) > 1 and all(run.method.lr is None for run, _ in shown)


def _ranking(entries: list[Entry]) -> str:
    first = entries[0].trace
    if not all(same_cost(first.landscape, trace.landscape) for _, trace in entries):
        return f"{_by_validation(entries)}{_cut_short(entries)}"
    if first.landscape.hidden:  # to level off sooner is no win, if the level is higher
        return _by_final_cost(entries)
    if first.optimum and any(trace.plan.segment.batch_size for _, trace in entries):
        return _by_epochs(entries)
    return _by_iterations(entries)


def _by_iterations(entries: list[Entry]) -> str:
    arrived = sorted(
        (trace.last if trace.converged_at is None else trace.converged_at, at)
        for at, (_, trace) in enumerate(entries)
        if trace.status == "converged"
    )
    times: list[tuple[str, float]] = [(entries[at].name, t) for t, at in arrived]
    late = [entry for entry in entries if entry.trace.status != "converged"]
    if not times:
        return _by_cost(entries)
    (best, t), others = times[0], times[1:]
    line = f"{best} converges in {count(int(t), 'iteration')}"
    line += "".join(f", {name} in {t:,}" for name, t in _first_and_last(others)) + "."
    if late:
        running = any(trace.status is None for _, trace in late)
        made = count(min(trace.last for _, trace in late), "iteration")
        how = "still running after" if running else "not converged after"
        line += f" {how.capitalize()} {made}: {listing([name for name, _ in late], 2)}."
    ends = [entries[at].trace.costs[-1] for _, at in arrived]
    apart = np.ptp(ends) > NEAR * abs(entries[0].trace.costs[0] - min(ends))
    return f"{line} They end at different costs." if apart else line


def _by_cost(entries: list[Entry]) -> str:
    t = min(trace.last for _, trace in entries)
    costs = sorted(((name, trace.cost(t)) for name, trace in entries), key=lambda e: e[1])
    each = ", ".join(f"{printed(cost)} for {name}" for name, cost in _first_and_last(costs))
    return f"After {count(t, 'iteration')}, the cost is {each}."


def _by_final_cost(entries: list[Entry]) -> str:
    if not all(trace.status for _, trace in entries):
        return _by_cost(entries)
    costs = [
        (f"{name} ({count(one.last, 'iteration')})", float(one.costs[-1])) for name, one in entries
    ]
    costs.sort(key=lambda entry: entry[1])
    each = ", ".join(f"{printed(cost, 3)} for {name}" for name, cost in _first_and_last(costs))
    return f"The cost ends at {each}."


def _by_epochs(entries: list[Entry]) -> str:
    """A small batch's iteration is cheap, and its noise never lets it converge."""
    epochs = sorted(((name, _epochs_to_near(trace)) for name, trace in entries), key=lambda e: e[1])
    near = [(name, needed) for name, needed in epochs if needed < math.inf]
    if not near:
        return "None of these runs has got near the lowest cost."
    each = ", ".join(f"{printed(needed, 2)} for {name}" for name, needed in _first_and_last(near))
    far = [name for name, needed in epochs if needed == math.inf]
    line = (
        f"Epochs (passes over the data) until {1 - NEAR:.0%} of the fall in cost is done: {each}."
    )
    return f"{line} {listing(far, 2)} did not get that far." if far else line


def _epochs_to_near(trace: Trace) -> float:
    if not trace.optimum:
        return math.inf
    excess = trace.costs - trace.optimum.cost
    near = np.flatnonzero(excess <= NEAR * excess[0])
    return trace.plan.rows_processed(int(near[0])) / trace.landscape.rows if len(near) else math.inf


def _by_validation(entries: list[Entry]) -> str:
    problems = [trace.landscape.data.problem for _, trace in entries]
    if len({(p.target, p.model, p.loss_class, p.delta, p.validation) for p in problems}) > 1:
        return "Each run measures its errors in its own way, so compare the fits, not the costs."
    held = [
        # A network's cost is in standardised units, so all are taken back to the file's.
        (n, float(t.validation_costs[-1]) * t.landscape.scaler.target_unit**2)
        for n, t in entries
        if t.validation_costs is not None
    ]
    if len(held) < len(entries):
        return (
            "A lower training cost does not show which model predicts new rows best. "
            "To see that, hold out some validation rows."
        )
    held.sort(key=lambda entry: entry[1])
    (best, lowest), ended = held[0], all(trace.status for _, trace in entries)
    others = ", ".join(f"{name} has {printed(cost, 3)}" for name, cost in _first_and_last(held[1:]))
    line = f"{best} predicts the validation rows best{'' if ended else ' so far'}"
    if any(trace.landscape.scaler.last for _, trace in entries):
        return f"{line}, at a cost of {printed(lowest, 3)} in the target's own units. {others}."
    return f"{line}, at a cost of {printed(lowest, 3)}. {others}."


def _cut_short(entries: list[Entry]) -> str:
    """A model that has not arrived looks worse than it is."""
    late = [name for name, trace in entries if trace.status == "unfinished" and _far(trace)]
    return f" {listing(late, 2)} stopped before the best fit." if late else ""


def _far(trace: Trace) -> bool:
    return bool(trace.optimum and trace.costs[-1] > (1 + NEAR) * trace.optimum.cost)


def _first_and_last(ranked: list[tuple[str, float]]) -> list[tuple[str, float]]:
    """Of a long ranking; the table of runs has all."""
    if len(ranked) <= MAX_NAMED:
        return ranked
    name, value = ranked[-1]
    return [*ranked[: MAX_NAMED - 1], (f"the last of them ({name})", value)]
