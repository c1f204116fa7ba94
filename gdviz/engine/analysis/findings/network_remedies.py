"""The changes that might mend a network's findings, the gentlest first."""

from collections.abc import Callable

from gdviz.common.numbers import round_down
from gdviz.data.problem import MAX_UNITS
from gdviz.engine.analysis.findings.changes import (
    CONSTANT_RATE,
    NO_PENALTY,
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
from gdviz.engine.runs.health import Health
from gdviz.maths.network import ACTIVATIONS


def _has_usual_start(health: Health) -> bool:
    return bool((health.start == health.landscape.start_for(None, health.trace.plan.seed)).all())


def _usual_start(health: Health) -> Candidates:
    """What makes the start differ from the one that is known to work."""
    landscape, init = health.landscape, health.network.activation.usual_init
    usual = _has_usual_start(health)
    redraw = setting(f"Use {init.title()} weights", init=None, start=None)
    if landscape.problem.scale == "none":
        yield SCALE if usual else both(SCALE, redraw)
    if not usual:
        yield redraw


def _usual_rate(health: Health) -> Candidates:
    if not 0.5 < health.boldness < 2:
        yield setting("Use the automatic α", lr=None)


def _adam(health: Health) -> Candidates:
    if health.trace.plan.segment.method.optimizer != "adam":
        yield use_optimizer("adam")


def _activation(health: Health, name: str) -> Candidates:
    if ACTIVATIONS[name] != health.network.activation:
        yield _redrawn(health, choice(f"Use {ACTIVATIONS[name].title}", activation=name))


def _redrawn(health: Health, change: Remedy) -> Remedy:
    label = "" if _has_usual_start(health) else "Redraw the weights"
    return both(change, setting(label, init=None))


def _layers(hidden: tuple[int, ...]) -> Remedy:
    units = " + ".join(map(str, hidden))
    return choice(f"Use {units} hidden units", hidden=hidden)


def _lower_rate(health: Health) -> Candidates:
    if health.boldness > 1:
        yield from _usual_rate(health)
    yield use_rate(round_down(0.3 * health.trace.plan.segment.lr / max(health.boldness, 1)))


def _unstable(health: Health) -> Candidates:
    if health.exploding:
        yield from _usual_start(health)
    yield from _lower_rate(health)
    yield from _usual_start(health)
    yield from _adam(health)


def _stuck(health: Health) -> Candidates:
    yield from _usual_start(health)
    yield from _usual_rate(health)
    yield from _activation(health, "relu" if health.saturated else "tanh")
    yield from _adam(health)
    if len(health.network.hidden) > 2:
        yield _redrawn(health, _layers(health.network.hidden[:2]))


def _slow(health: Health) -> Candidates:
    trace = health.trace
    yield from _usual_rate(health)
    if trace.plan.segment.method.schedule != "constant":
        yield CONSTANT_RATE
    yield from _usual_start(health)
    if trace.plan.iterations is not None:
        yield RUN_ON
    yield from _adam(health)
    if not health.landscape.penalty:
        yield setting("Draw other weights", seed=trace.plan.seed + 1, start=None)
    yield from _underfitting(health)


def _underfitting(health: Health) -> Candidates:
    hidden = health.network.hidden
    if health.landscape.penalty:
        yield NO_PENALTY
    if not health.network.bias:
        yield choice("Learn the biases", bias=True)
    if min(hidden) < 8:
        yield _layers((8,) * min(len(hidden), 2))
    larger = _layers((min(max(2 * min(hidden), 16), MAX_UNITS),) * 2)
    yield next((both(larger, adam) for adam in _adam(health)), larger)


def _overfitting(health: Health) -> Candidates:
    held = health.trace.validation_costs
    yield from [use_penalty(l2) for l2 in (0.1, 1.0, 10.0) if l2 > health.landscape.problem.l2]
    if held is not None and (best := int(held.argmin())):
        yield setting(f"Stop at iteration {best:,}", iterations=best)


NETWORK_CANDIDATES: dict[str, Callable[[Health], Candidates]] = {
    "diverged": _unstable,
    "exploding-gradient": _unstable,
    "oscillating": _unstable,
    "symmetric": _stuck,
    "dead-units": _stuck,
    "saturated": _stuck,
    "vanishing-gradient": _stuck,
    "plateau": _slow,
    "slow": _slow,
    "stalled": _slow,
    "underfitting": _underfitting,
    "overfitting": _overfitting,
}
