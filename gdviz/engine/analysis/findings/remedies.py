"""The changes that might mend each finding, the gentlest first. `trials.py` picks one."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, cast

from gdviz.common.errors import listing
from gdviz.common.number_style import printed
from gdviz.common.numbers import round_down
from gdviz.data.design import rows_in_use
from gdviz.engine.analysis.findings.changes import (
    AUTOMATIC,
    CONSTANT_RATE,
    FULL_BATCH,
    NO_PENALTY,
    PLAIN,
    RUN_ON,
    SCALE,
    Candidates,
    both,
    choice,
    setting,
    use_optimizer,
    use_penalty,
    use_rate,
)
from gdviz.engine.analysis.findings.finding import Remedy
from gdviz.engine.analysis.findings.of_fit import higher_degrees
from gdviz.engine.analysis.findings.of_problem import gappy_columns
from gdviz.engine.analysis.findings.of_speed import oscillating
from gdviz.engine.problems.function_landscape import FunctionLandscape
from gdviz.engine.runs.planning import automatic_rate, with_start
from gdviz.engine.runs.trace import Trace
from gdviz.maths.losses import loss_class

FILL = "Fill the gaps"
MAX_LEFT_OUT = 6  # columns at once
_DECAY = setting("Shrink α over time", schedule="cosine")


def _or_longer(trace: Trace, remedy: Remedy) -> Candidates:
    yield remedy
    if trace.plan.iterations is not None:
        yield both(remedy, RUN_ON)


def _better_rate(trace: Trace) -> Candidates:
    lr, suitable = trace.plan.segment.lr, automatic_rate(trace.plan)
    if not 0.9 < suitable / lr < 1.1:
        yield from _or_longer(trace, use_rate(suitable, automatic=True))


def _lower_rate(trace: Trace) -> Candidates:
    yield from _better_rate(trace)
    for share in (0.3, 0.01):
        yield use_rate(round_down(share * min(trace.plan.segment.lr, automatic_rate(trace.plan))))


def _can_scale(trace: Trace) -> bool:
    return bool(trace.landscape.design) and trace.landscape.data.problem.scale != "zscore"


def _other_ways(trace: Trace) -> Candidates:
    """For when no α will do."""
    if _can_scale(trace):
        yield from _or_longer(trace, both(SCALE, setting("", lr=None)))
    segment = trace.plan.segment
    if segment.batch_size:
        yield FULL_BATCH
    elif segment.method.schedule != "constant":
        yield setting("Keep α constant", **PLAIN)
    names = ("newton", "lbfgs", "gd") if trace.landscape.design else ("lbfgs", "newton", "gd")
    methods = [use_optimizer(name) for name in names if name != segment.method.optimizer]
    yield from methods
    if _can_scale(trace):
        yield from (both(SCALE, method) for method in methods)
    if trace.landscape.design and trace.plan.start.any():
        yield setting("Start at zero", start=None, lr=None, iterations=None)


def _diverged(trace: Trace) -> Candidates:
    if not (trace.halted and trace.costs[-1] < min(trace.costs[0], 0)):  # else there is no floor
        yield from _lower_rate(trace)
        yield from _other_ways(trace)


def _oscillating(trace: Trace) -> Candidates:
    yield from _lower_rate(trace)
    yield _DECAY
    yield from _other_ways(trace)


def _slow(trace: Trace) -> Candidates:
    is_large = trace.plan.segment.lr > 1.1 * automatic_rate(trace.plan) and not oscillating(trace)
    if is_large and trace.plan.iterations is not None:
        yield RUN_ON  # a smaller α would only take longer
    yield from _better_rate(trace)
    if _can_scale(trace):
        yield from _or_longer(trace, SCALE)
    if trace.plan.iterations is not None:
        yield RUN_ON
    yield from _other_ways(trace)
    if trace.landscape.design:
        yield both(choice("Add a penalty λ = 1", l2=1.0, scale="zscore"), use_optimizer("lbfgs"))


def _ill_conditioned(trace: Trace) -> Candidates:
    yield from _other_ways(trace)
    yield from _slow(trace)


def _stalled(trace: Trace) -> Candidates:
    yield CONSTANT_RATE
    yield from _other_ways(trace)


def _noise_floor(trace: Trace) -> Candidates:
    yield _DECAY
    yield from _other_ways(trace)


def _hovering(trace: Trace) -> Candidates:
    yield use_optimizer("gd")
    if _can_scale(trace):
        yield both(SCALE, use_optimizer("gd"))


def _with_help(trace: Trace, *changes: Remedy) -> Candidates:
    """Changes to the problem: as they are, and then with whatever the run needs to get there."""
    yield from changes
    yield from (both(change, AUTOMATIC) for change in changes)
    for name in ("newton", "lbfgs", "gd"):
        if name != trace.plan.segment.method.optimizer:
            yield from (both(change, use_optimizer(name)) for change in changes)


def _degree(degree: int) -> Remedy:
    return choice(f"Use degree {degree}", degree=degree)


def _plateau(trace: Trace) -> Candidates:
    usual = loss_class(trace.landscape.data.problem.model).title.lower()
    yield from _with_help(trace, setting(f"Use {usual}", loss=None, lr=None))


def _overfitting(trace: Trace) -> Candidates:
    problem = trace.landscape.data.problem
    degrees = [one for one in (3, 2, 1) if one < problem.degree]
    penalties = [one for one in (1.0, 10.0, 100.0) if one > problem.l2]
    yield from _with_help(
        trace,
        *map(use_penalty, penalties[:1]),
        *map(_degree, degrees),
        *map(use_penalty, penalties[1:]),
    )


def _underfitting(trace: Trace) -> Candidates:
    changes = [_degree(degree) for degree in higher_degrees(trace.landscape.data)]
    if not trace.landscape.data.problem.bias:
        changes.insert(0, choice("Learn the bias", bias=True))
    if trace.landscape.data.penalty:
        changes.insert(0, NO_PENALTY)
    yield from _with_help(trace, *changes, *(both(change, use_penalty(0.01)) for change in changes))


def _undefined(trace: Trace) -> Candidates:
    yield setting("Stop before that step", iterations=trace.last)


def _saddle(trace: Trace) -> Candidates:
    landscape = cast(FunctionLandscape, trace.landscape)
    if (nudge := landscape.way_off_saddle(trace.path[-1])) is not None:
        move = Remedy(
            "Move the start a little",
            partial(with_start, landscape=landscape, start=trace.plan.start + nudge),
        )
        yield move
        yield both(move, use_optimizer("gd"))
        yield both(move, setting("Stop after 100 iterations", iterations=100, optimizer="gd"))


def _local_minimum(trace: Trace) -> Candidates:
    landscape = cast(FunctionLandscape, trace.landscape)
    for gap in (0.3, 0.1):
        start = (landscape.lowest_known() + gap).round(1)
        label = f"Start at ({printed(start[0])}, {printed(start[1])})"
        move = Remedy(label, partial(with_start, landscape=landscape, start=start))
        yield move
    yield both(move, use_optimizer("gd"))


def _constant_feature(trace: Trace) -> Candidates:
    design = trace.landscape.data.design
    varying = {i for term in design.terms for i in term.inputs}
    kept = tuple(column.name for i, column in enumerate(design.inputs) if i in varying)
    if kept and all(not varying & set(term.inputs) for term in design.constants):
        remove = setting("Remove from the features", features=kept)
        yield replace(remove, promise="The fit stays the same.")


def _rows_skipped(trace: Trace) -> Candidates:
    design, problem = trace.landscape.data.design, trace.landscape.data.problem
    if problem.rows:  # then mending the gaps would not add any
        return

    def if_it_gains(label: str, **choices: Any) -> Remedy | None:
        rows = rows_in_use(design.table, replace(problem, **choices))
        promise = f"Then {rows:,} rows are used."
        return replace(choice(label, **choices), promise=promise) if rows > design.rows else None

    if fill := if_it_gains(FILL, fill=True):
        yield fill
    gappy = [column.name for column in gappy_columns(design) if column.name != problem.target]
    # Columns often miss the same rows, and then leaving out one of them gains nothing.
    for gone in (gappy[:n] for n in range(1, min(len(gappy), MAX_LEFT_OUT) + 1)):
        kept = tuple(name for name in problem.features if name not in gone)
        if kept and (leave := if_it_gains(f"Leave out {listing(gone)}", features=kept)):
            yield leave
            break


# A candidate that comes with its promise says nothing of the run, so it needs no trial.
CANDIDATES: dict[str, Callable[[Trace], Candidates]] = {
    "diverged": _diverged,
    "undefined": _undefined,
    "saddle": _saddle,
    "local-minimum": _local_minimum,
    "plateau": _plateau,
    "hovering": _hovering,
    "stalled": _stalled,
    "oscillating": _oscillating,
    "ill-conditioned": _ill_conditioned,
    "slow": _slow,
    "separable": lambda trace: _with_help(trace, use_penalty(1.0)),
    "overfitting": _overfitting,
    "noise-floor": _noise_floor,
    "underfitting": _underfitting,
    "not-unique": lambda trace: _with_help(trace, use_penalty(0.01), use_penalty(1.0)),
    "constant-feature": _constant_feature,
    "rows-skipped": _rows_skipped,
}
