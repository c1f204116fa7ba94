"""One iteration's formulas, with the engine's numbers put in. Nothing here paints."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from gdviz.engine.analysis.stages import Stage
from gdviz.engine.analysis.step import Step
from gdviz.engine.problems.parameter_names import subscript
from gdviz.gui.panels.step.symbols import ACTIVATION_FORMULAS, Symbols
from gdviz.teaching.notation import Style, cancelled_digits

ALL_ROWS = "m_{all}"
MAX_LISTED = 3  # parameters
TYPED = 4  # extra digits for a setting, so that β = 0.99999 is not shown as 1


@dataclass(frozen=True)
class Formula:
    """Plain text, as `typesetting.formula` reads it: name = rule = working = result."""

    phase: str
    name: str
    rule: str = ""
    working: str = ""
    result: str = ""
    sign: str = "="  # after the name
    parameter: int | None = None  # which one an update is of

    @property
    def sides(self) -> list[str]:
        """What follows the name, each with its sign."""
        sides = filter(None, (self.rule, self.working, self.result))
        return [f"{'=' if i else self.sign} {side}" for i, side in enumerate(sides)]

    def __str__(self) -> str:
        return re.sub("[{}]", "", " ".join([self.name, *self.sides]))


def formulas(step: Step, style: Style, picked: int = 0) -> list[Formula]:
    """Of many parameters, only the `picked` one is worked, and the bias that goes with it."""
    listed = _listed(step, picked)
    if step.trace.landscape.design:
        lines = [cost(step, style), *(slope(step, style, j) for j in listed)]
    else:
        lines = [*_function(step, style)]
    return [*lines, *(line for j in listed for line in update(step, style, j))]


def stage_formulas(step: Step, style: Style, stage: Stage) -> list[Formula]:
    """The vectorized formulas of one stage of a network's step."""
    landscape, notation = step.trace.landscape.data, style.notation
    network, loss = landscape.network, landscape.loss
    before, own, after = (Symbols(network, notation, stage.layer + way) for way in (-1, 0, 1))
    g, written = ACTIVATION_FORMULAS[landscape.problem.activation], own.notation.translated
    match stage.kind:
        case "forward":
            score = f"{own.W} {before.A}" + (f" + {own.b}" if network.bias else "")
            rules = {own.Z: score, own.A: written(landscape.model.formula if own.last else g.value)}
        case "loss":
            line = cost(step, style)  # dZ comes later in the walk, so it is written out
            rule = line.rule.replace("dZ", f"({loss.gradient_formula})")
            return [replace(line, rule=written(rule))]
        case "dZ" if own.last:
            rules = {own.dZ: written(loss.gradient_formula)}
        case "dZ":
            slope = f"g′({own.Z})"
            rules = {own.dZ: f"{after.W}ᵀ {after.dZ} ⊙ {slope}", slope: written(g.slope)}
        case "dW":
            mean = "1 / m" if notation.by_matrices else "1 / m Σ"
            rules = {own.dW: f"{mean} {own.dZ} {before.A}ᵀ{penalty_rule(step, own.W)}"}
            rules |= {own.db: f"1 / m Σ {own.dZ}"} if network.bias else {}
        case _:
            W, _, b = network.places[stage.layer - 1]
            starts = {own.W: W.start} | ({own.b: b.start} if b else {})
            lines = (line for name, at in starts.items() for line in update(step, style, at, name))
            return [replace(line, working="", result="") for line in lines if line.name in starts]
    return [Formula(stage.phase, name, rule) for name, rule in rules.items()]


def _listed(step: Step, picked: int) -> list[int]:
    if len(step.theta) <= MAX_LISTED:
        return [*range(len(step.theta))]
    network = step.trace.landscape.data.network
    if not (network.bias and network.is_weight[picked]):
        return [picked]
    return [picked, network.outputs * network.inputs + picked // network.inputs]


def _function(step: Step, style: Style) -> Iterator[Formula]:
    symbols = step.trace.landscape.symbols
    at = ", ".join(map(style.number, step.theta))
    yield Formula("Error", f"J({', '.join(symbols)})", f"J({at})", "", style.number(step.cost))
    for symbol, value in zip(symbols, step.gradient, strict=True):
        name, partial = style.notation.slope.format(symbol), f"{{∂J / ∂{symbol}}}"
        yield Formula("Gradient", name, "" if name == partial else partial, "", style.number(value))


def _all_rows(step: Step) -> str:
    """A penalty is divided by all the rows, also where m is the size of a batch."""
    return "m" if step.batch is None else ALL_ROWS


@np.errstate(all="ignore")
def cost(step: Step, style: Style) -> Formula:
    landscape, number = step.trace.landscape.data, style.number
    rule, factor = style.notation.cost(landscape.loss), landscape.loss.cost_formula[1]
    working = f"{number(factor * step.sums[0], 1)} / {factor * step.m:,}"
    penalty = landscape.penalty
    if penalty.l2 is not None:
        rule += f" + λ / 2{_all_rows(step)} Σ w²"
        working += f" + {number(float(penalty.l2_value(step.theta)))}"
    if penalty.l1 is not None:
        rule += f" + λ₁ / {_all_rows(step)} Σ |w|"
        working += f" + {number(float(penalty.l1_value(step.theta)))}"
    return Formula("Error", "J", rule, working, number(step.cost))


def slope(step: Step, style: Style, at: int) -> Formula:
    """Of a regression's parameter `at`."""
    landscape, notation = step.trace.landscape.data, style.notation
    network, symbol = landscape.network, landscape.symbols[at]
    n, is_weight = network.inputs, network.is_weight[at]
    output, feature = divmod(at, n) if is_weight else (at - network.outputs * n, 0)
    k = subscript(output + 1) if network.outputs > 1 else ""
    j = subscript(feature + 1) if n > 1 else ""
    rule = notation.slope_rule(landscape.loss, k, j if is_weight else None)
    rule += penalty_rule(step, symbol) if is_weight else ""
    working, result = slope_working(step, style, at), style.number(step.gradient[at])
    return Formula("Gradient", notation.slope.format(symbol), rule, working, result)


def penalty_rule(step: Step, weight: str) -> str:
    """What the penalties add to the slope of a weight."""
    problem, rows = step.trace.landscape.data.problem, _all_rows(step)
    l2 = f" + λ / {rows} {weight}" if problem.l2 else ""
    return l2 + (f" + λ₁ / {rows} sign({weight})" if problem.l1 and not step.shrinks else "")


def slope_working(step: Step, style: Style, at: int, terms: str = "") -> str:
    """`terms` spell out the sum over the rows."""
    landscape = step.trace.landscape.data
    problem, is_weight = landscape.problem, landscape.network.is_weight[at]
    total, result = step.sums[1][at], step.gradient[at]
    extra = cancelled_digits(total / step.m, result)  # a penalty nearly cancels it at the optimum
    working = (
        f"1 / {step.m:,} × ({terms})" if terms else f"{style.number(total, extra + 1)} / {step.m:,}"
    )
    weight = step.theta[at]
    if is_weight and problem.l2:
        share = f"{style.number(problem.l2, TYPED)} / {landscape.rows:,}"
        working += f" + {share} × {style.operand(weight, extra)}"
    if is_weight and problem.l1 and not step.shrinks:
        share = f"{style.number(problem.l1, TYPED)} / {landscape.rows:,}"
        working += f" + {share} × {style.operand(np.sign(weight))}"
    return working


@np.errstate(all="ignore")
def update(step: Step, style: Style, j: int, name: str = "") -> list[Formula]:
    """The optimizer's own formulas for one parameter, ending in its next value."""
    optimizer, name = step.segment.optimizer, name or step.trace.landscape.symbols[j]
    values = {
        key: np.ravel(value)[j if np.size(value) > 1 else 0]
        for key, value in step.values.items()
        if not isinstance(value, tuple)  # such as the steps that L-BFGS remembers
    }
    settings = {setting.name: setting.symbol for setting in optimizer.settings}
    symbols = {key: key.removesuffix("0") for key in values}
    symbols |= {"lr": "α", "g": style.notation.slope.format(name)} | settings
    operands = {key: style.operand(values[key], TYPED if key in settings else 0) for key in values}
    stepped, lines, number = values["theta"] - values["step"], [], style.number
    for key, template in optimizer.formulas.items():
        rule = template.format_map(symbols).replace(" × ", " ")
        working = template.format_map(operands)
        if key == "step":
            rule, working = f"{name} − {rule}", f"{number(values['theta'])} − {working}"
            lines.append(Formula("Update", name, rule, working, number(stepped), "←"))
        else:
            sign = "←" if f"{key}0" in values else "="
            lines.append(Formula("Update", key, rule, working, number(values[key]), sign))
    if step.shrinks and (landscape := step.trace.landscape.data).network.is_weight[j]:
        pull = f"{operands['lr']} × {number(landscape.problem.l1, TYPED)} / {landscape.rows:,}"
        rule = f"sign({name}) max(|{name}| − α λ₁ / {_all_rows(step)}, 0)"
        working = f"{style.operand(np.sign(stepped))} × max({number(abs(stepped))} − {pull}, 0)"
        lines.append(Formula("Update", name, rule, working, number(values["next"]), "←"))
    return [replace(line, parameter=j) for line in lines]
