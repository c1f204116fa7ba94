"""Why a network does not learn. One cause is named, the one that explains the others."""

import numpy as np

from gdviz.common.number_style import printed
from gdviz.common.numbers import count, roughly
from gdviz.engine.analysis.findings.finding import Finding
from gdviz.engine.analysis.findings.progress import is_judged
from gdviz.engine.runs.health import BOLD, LEARNED, TIMID, UNLEARNED, WORTH_HAVING, Health
from gdviz.engine.runs.status import tail
from gdviz.engine.runs.trace import Trace
from gdviz.maths.schedules import SCHEDULES


def stuck(trace: Trace) -> Finding | None:
    health = Health(trace)
    checks = [_symmetric] if trace.last else []
    if trace.status == "diverged":
        checks = [_exploding] if trace.halted else [_exploding, _dead]
    elif trace.status:
        checks += [_exploding, _dead, _saturated, _vanishing]
        checks += [_bouncing, _held_back] if is_judged(trace) else []
    return next(filter(None, (check(health) for check in checks)), None)


def _symmetric(health: Health) -> Finding | None:
    if not (layer := health.symmetric):
        return None
    if units := health.copies[layer - 1]:
        start = "at 0" if not health.start.any() else "equal"
        message = (
            f"In layer {layer}, {units:,} units start {start}. They get the same gradient, "
            "so they stay copies of each other."
        )
    else:
        message = "Every weight starts at 0, so no gradient passes back to the hidden layer."
    return Finding("symmetric", "Identical units" if units else "A start of zeros", message)


def _dead(health: Health) -> Finding | None:
    if not (layer := health.dead):
        return None
    dead, units = health.at_end[layer - 1].dead, health.network.hidden[layer - 1]
    gives, gets = ("gives", "it gets") if dead == 1 else ("give", "they get")
    message = (
        f"In layer {layer}, {dead:,} of {count(units, 'unit')} {gives} 0 for every row, "
        f"so {gets} no gradient and cannot learn."
    )
    return Finding("dead-units", "Dead ReLUs", message)


def _saturated(health: Health) -> Finding | None:
    if not (layer := health.saturated):
        return None
    message = (
        f"In layer {layer}, {health.at_end[layer - 1].flat:.0%} of the outputs are where "
        f"{health.landscape.problem.activation} is almost flat, so little gradient gets through."
    )
    return Finding("saturated", "Saturated units", message)


def _vanishing(health: Health) -> Finding | None:
    if not health.vanishing:
        return None
    message = (
        f"The gradient dZ is {_times(1 / health.at_end[0].gain)} smaller in layer 1 than in the "
        "last layer, so layer 1 hardly learns."
    )
    return Finding("vanishing-gradient", "Vanishing gradient", message)


def _exploding(health: Health) -> Finding | None:
    if not health.exploding:
        return None
    message = (
        f"At the start, the gradient dZ is {_times(health.at_start[0].gain)} larger in layer 1 "
        "than in the last layer."
    )
    return Finding("exploding-gradient", "Exploding gradient", message)


def _times(factor: float) -> str:
    return f"{roughly(factor) if factor < 1e15 else printed(factor, 2)} times"


def _bouncing(health: Health) -> Finding | None:
    trace, segment = health.trace, health.trace.plan.segment
    late = trace.costs[tail(trace)]
    if not (health.bouncing and np.diff(late).min() < 0 < np.diff(late).max()):
        return None
    cause = f"At α = {printed(segment.lr, 3)} the steps are too long"
    if segment.batch_size and health.boldness < BOLD:
        cause = f"Each step sees only {count(segment.batch_size, 'row')}"
    low, high = printed(late.min(), 3), printed(late.max(), 3)
    message = f"{cause}, so the cost bounces between {low} and {high}."
    return Finding("oscillating", "Bouncing", message)


def _held_back(health: Health) -> Finding | None:
    segment = health.trace.plan.segment
    if health.boldness <= TIMID and (health.held_back or health.left > UNLEARNED):
        message = (
            f"At α = {printed(segment.lr, 3)} the cost is {printed(health.trace.costs[-1], 3)} "
            f"at the end. The automatic α is {roughly(1 / health.boldness)} times larger."
        )
        return Finding("slow", "Slow", message)
    if (
        health.held_back
        and health.left > 4 * LEARNED
        and not SCHEDULES[segment.method.schedule].ends
    ):
        message = "The schedule made α very small while the network still had much to learn."
        return Finding("stalled", "Stopped too soon", message)
    return None


def unlearned(trace: Trace) -> Finding | None:
    """It does no better than a blind guess, for no reason that is known."""
    if not is_judged(trace):
        return None
    health = Health(trace)
    costs, blind = trace.costs, health.landscape.blind_cost
    if not (blind and health.left > UNLEARNED):
        return None
    guess = f"A guess that ignores the features costs {printed(blind, 3)}."
    if np.ptp(costs[len(costs) // 2 :]) > WORTH_HAVING * costs[-1]:
        return Finding("slow", "Slow", f"At the end the cost is {printed(costs[-1], 3)}. {guess}")
    message = f"The cost stays near {printed(costs[-1], 3)}. {guess}"
    return Finding("plateau", "On a plateau", message)
