"""Why a run needs many iterations. Each cause says what mending it would gain."""

import numpy as np

from gdviz.common.number_style import printed
from gdviz.common.numbers import count, roughly
from gdviz.engine.analysis.findings.finding import Finding, quoted
from gdviz.engine.analysis.findings.forecast import FOREVER, iterations_needed
from gdviz.engine.analysis.findings.of_run import hovering, noise_floor, stalled
from gdviz.engine.analysis.findings.progress import (
    NEARLY,
    floor_of,
    is_judged,
    share_left,
    still_descending,
)
from gdviz.engine.analysis.findings.valley import Valley, valley_of
from gdviz.engine.problems.data_landscape import DataLandscape
from gdviz.engine.runs.planning import automatic_rate
from gdviz.engine.runs.trace import Trace

MANY = 1000  # iterations
ILL = 100  # times more curved across than along


def _gain_of_a_better_rate(trace: Trace) -> float:
    lr, suitable = trace.plan.segment.lr, automatic_rate(trace.plan)
    now, then = iterations_needed(trace, lr), iterations_needed(trace, suitable)
    return max(now / then if now and then and now < FOREVER else suitable / lr, 1.0)


def oscillating(trace: Trace) -> Finding | None:
    segment = trace.plan.segment
    if trace.status == "diverged" or segment.batch_size or segment.method.schedule != "constant":
        return None
    plain = segment.method.optimizer == "gd"
    if not plain and (trace.status != "unfinished" or trace.halted or hovering(trace)):
        return None
    span = slice(segment.first, min(trace.converged_at or trace.last, segment.first + 200) + 1)
    steps = np.diff(trace.path[span] if plain else trace.path[-22:], axis=0)
    lengths = np.hypot.reduce(steps, axis=1)
    # A bounce: the step turns back on the one before, and is not much shorter.
    bounces = (np.vecdot(steps[1:], steps[:-1]) < 0) & (lengths[1:] > 0.6 * lengths[:-1])
    if len(bounces) < 2 or bounces.sum() < min(len(bounces), 5 if plain else 15):
        return None
    rate, limit = f"α = {printed(segment.lr, 3)}", trace.plan.stable_rate
    cause = f"At {rate} the steps are too long, so they"
    if limit and trace.landscape.constant_curvature:
        cause = (
            f"{rate} is {segment.lr / limit:.0%} of its limit of {printed(limit, 3)}, so the steps"
        )
    gain = max(_gain_of_a_better_rate(trace), segment.lr / automatic_rate(trace.plan))
    return Finding(
        "oscillating", "Zigzagging", f"{cause} jump across the valley and back.", gain=gain
    )


def slow(trace: Trace) -> Finding | None:
    if trace.status not in ("unfinished", None) or trace.halted:
        return None
    if not (trace.last and trace.solution) or stalled(trace) or noise_floor(trace):
        return None
    lr = trace.plan.segment.lr
    needed = iterations_needed(trace, lr)
    message = _by_progress(trace) if needed is None else _by_forecast(trace, needed)
    if message is None:
        return None
    if (times := automatic_rate(trace.plan) / lr) >= 10:
        message += f" The automatic α is {roughly(times)} times larger."
    return Finding("slow", "Slow", message, gain=_gain_of_a_better_rate(trace))


def _by_forecast(trace: Trace, needed: int) -> str | None:
    plan, made = trace.plan, trace.last if trace.status else trace.planned
    bouncing = needed == FOREVER and plan.segment.lr >= (plan.stable_rate or np.inf)
    if bouncing or needed <= (made if plan.iterations is None else max(MANY, 2 * made)):
        return None
    amount = "over 10¹⁵" if needed == FOREVER else f"about {roughly(needed)}"
    return (
        f"At α = {printed(plan.segment.lr, 3)} the run needs {amount} iterations to converge, "
        f"but it stops after {made:,}."
    )


def _by_progress(trace: Trace) -> str | None:
    if not is_judged(trace):
        return None
    plan, left, floor = trace.plan, share_left(trace), floor_of(trace)
    after = f"After {count(trace.last, 'iteration')} at α = {printed(plan.segment.lr, 3)}"
    # Without an optimum the cost only creeps towards its floor, however good α is.
    if left is not None and floor is not None and left > (NEARLY if trace.optimum else 0.5):
        cost = printed(trace.costs[-1])
        return f"{after} the cost is {cost}, but it could fall to {printed(floor)}."
    steady = not plan.segment.batch_size and plan.segment.method.schedule == "constant"
    gave_up = plan.iterations is None and steady and plan.can_converge
    tiny_rate = plan.segment.lr < automatic_rate(trace.plan) / 100
    nearly_there = left is not None and left < 1e-6
    if (gave_up or tiny_rate) and still_descending(trace) and not nearly_there:
        return f"{after} the cost is still falling."
    return None


def ill_conditioned(trace: Trace, landscape: DataLandscape) -> Finding | None:
    if not trace.status or not trace.last or trace.plan.segment.optimizer.needs_curvature:
        return None
    if trace.halted == "nothing left" or (trace.converged_at or np.inf) <= MANY:
        return None
    can_scale = not landscape.problem.scale.startswith("zscore")
    is_slow = slow(trace) is not None
    nearly_there = trace.status == "unfinished" and (share_left(trace) or 1) <= 1e-6
    if not is_slow and (nearly_there or not can_scale):
        return None
    valley = valley_of(landscape, trace.optimum)
    needed = (
        iterations_needed(trace, automatic_rate(trace.plan)) if trace.status != "diverged" else None
    )
    if valley is None or valley.ratio < ILL or (needed or np.inf) <= MANY:
        return None
    shape = f"the cost is a narrow valley (condition number {roughly(valley.ratio)})"
    scaled = valley_of(landscape, trace.optimum, standardised=True) if can_scale else None
    if scaled and scaled.ratio < valley.ratio / 10:
        message = f"{_sizes(landscape)}, so {shape}."
        return Finding(
            "ill-conditioned", "Features need scaling", message, gain=valley.ratio / scaled.ratio
        )
    if not is_slow:
        return None
    message = f"{_flat_direction(landscape, valley)}, so {shape}."
    return Finding("ill-conditioned", "Narrow valley", message, gain=valley.ratio / 10)


def _sizes(landscape: DataLandscape) -> str:
    stats, scaler, names = landscape.design.stats, landscape.scaler, landscape.design.features
    centres, widths = (stats.mean - scaler.shift) / scaler.unit, stats.deviation / scaler.unit
    sizes = np.hypot(centres, widths)
    large, small = int(sizes.argmax()), int(sizes.argmin())
    if sizes[large] > 5 * sizes[small]:
        big, little = (roughly(sizes[j]) for j in (large, small))
        return f"“{names[large]}” is around {big} but “{names[small]}” is around {little}"
    j = int(np.abs(np.log(widths) - 2 * np.log(sizes)).argmax())
    mean, deviation = printed(centres[j], 3), printed(widths[j], 2)
    return f"“{names[j]}” has mean {mean} and standard deviation {deviation}"


def _flat_direction(landscape: DataLandscape, valley: Valley) -> str:
    names = [landscape.design.features[j] for j in valley.features]
    if valley.dependent and len(names) > 1:
        return f"One of {quoted(names, 3)} can almost be computed from the others"
    if len(names) > 1:
        return f"The weights of {quoted(names, 3)} can change together at almost no cost"
    what = f"the weight of {quoted(names)}" if names else "the bias"
    return f"The cost hardly changes with {what}"
