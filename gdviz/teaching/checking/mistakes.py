"""The mistakes that students make, each written as the wrong code that makes it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import TypeAlias, cast

from gdviz.common.arrays import Flags, Floats
from gdviz.engine.problems.data_landscape import DataLandscape
from gdviz.engine.problems.landscape import Landscape
from gdviz.maths.descent import step
from gdviz.maths.iteration import Iteration, Steering
from gdviz.maths.losses import loss_class
from gdviz.maths.model_cost import ModelCost
from gdviz.maths.models import MODEL_FOR, Task
from gdviz.teaching.convention import Convention, conventions

Gradient: TypeAlias = Steering  # for a batch of descents
Cost: TypeAlias = Callable[[Floats], Floats]


@dataclass(frozen=True)
class Mistake:
    """`words` ends the sentence "Your numbers come out when …". None stands for the right code."""

    code: str
    words: str
    gradient: Gradient | None = None
    cost: Cost | None = None
    convention: Convention | None = None  # under which it is no mistake, if their cost shows that


def mistakes(landscape: Landscape, right: Cost) -> Iterator[Mistake]:
    """Every form of every mistake that this problem allows, the likeliest first.

    `right` computes the problem's own cost.
    """
    faults = [
        ("missing-mean", "is not divided by m, the number of rows", Convention(summed=True)),
        ("factor-two", "is twice what it should be", Convention(2)),
        ("factor-two", "is half of what it should be", Convention(0.5)),
        ("wrong-sign", "has the wrong sign", Convention(-1)),
        ("missing-mean", "is not divided by 2m", Convention(2, summed=True)),
    ]
    for code, fault, by in faults:
        if landscape.design or not by.summed:
            yield from _multiplied(landscape, right, code, fault, by)
    yield from _sequential(landscape)
    if landscape.design:
        yield from _of_data(landscape.data)


def _rows(at: Iteration) -> ModelCost:
    return cast(ModelCost, at.objective)


def _multiplied(
    landscape: Landscape, right: Cost, code: str, fault: str, by: Convention
) -> Iterator[Mistake]:
    """The gradient, the cost or both are multiplied `by` that."""
    penalty, in_cost = landscape.objective.penalty, by.scale(landscape.rows)
    squared = bool(landscape.design) and landscape.data.loss.name == "squared"
    accepted = by if landscape.design and by in conventions(squared) else None

    def gradient(where: Flags | int, *, sparing_penalty: bool = False) -> Gradient:
        def wrong(at: Iteration) -> Floats:
            affected = at.g - penalty.gradient(at.theta) if sparing_penalty else at.g
            return at.g + where * (by.scale(_rows(at).m if by.summed else 1) - 1) * affected

        return wrong

    gradients = [("the gradient", gradient(1))]
    costs: list[Cost] = [lambda theta: in_cost * right(theta)]
    if penalty.l2 is not None:
        gradients.append(("the gradient of the loss", gradient(1, sparing_penalty=True)))
        costs.append(lambda theta: costs[0](theta) - (in_cost - 1) * penalty.value(theta))
    if landscape.scaler.bias:
        weights = landscape.data.network.is_weight
        gradients += [("dw", gradient(weights)), ("db", gradient(~weights))]
    if penalty.l2 is not None:
        extra = in_cost - 1
        gradients.append(
            ("the penalty's gradient", lambda at: at.g + extra * penalty.gradient(at.theta))
        )
    for at, (subject, wrong) in enumerate(gradients):
        yield Mistake(code, f"{subject} {fault}", wrong)
        for place, cost in enumerate(costs):
            agreed = accepted if at == place else None  # it is the slope of that cost
            yield Mistake(code, f"{subject} {fault}, and the cost likewise", wrong, cost, agreed)
    likelihood = by if by == Convention(-1) and landscape.design and not squared else None
    for cost in costs:
        yield Mistake(code, f"the cost {fault}", None, cost, likelihood)


def _sequential(landscape: Landscape) -> Iterator[Mistake]:
    size = landscape.objective.size

    def in_turn(*groups: slice) -> Gradient:
        def wrong(at: Iteration) -> Floats:
            theta, g = at.theta.copy(), at.g.copy()
            for group in groups:
                g[:, group] = at.objective.gradient(theta)[:, group]
                stepped, _ = step(at.rule, at.objective, at.theta, g, at.memory, at.t)
                theta[:, group] = stepped[:, group]
            return g

        return wrong

    head, tail = slice(-landscape.outputs), slice(-landscape.outputs, None)
    w, b = ("w", "b") if landscape.design else landscape.names
    orders = []
    if size > landscape.outputs and (landscape.scaler.bias or not landscape.design):
        orders += [
            (f"{w} is updated before d{b} is computed", [head, tail]),
            (f"{b} is updated before d{w} is computed", [tail, head]),
        ]
    if landscape.design and landscape.outputs == 1 and 1 < len(landscape.scaler.unit) <= 100:
        each = [slice(j, j + 1) for j in range(size)]
        words = "each parameter is updated before the next one's slope is computed"
        orders += [(words, each), (words, [tail, *each[:-1]])]
    for words, groups in orders:
        yield Mistake("sequential-update", f"{words}, instead of all together", in_turn(*groups))


def _of_data(landscape: DataLandscape) -> Iterator[Mistake]:
    objective, weights = landscape.objective, landscape.network.is_weight
    if landscape.scaler.bias:
        yield Mistake("bias-not-updated", "b is never updated", lambda at: at.g * weights)
    if landscape.scaler.bias and (l2 := landscape.penalty.l2) is not None:
        extra = ~weights * l2.max()
        words = "the L2 penalty is applied to b as well as to the weights"

        def shrinking_bias(at: Iteration) -> Floats:
            return at.g + extra * at.theta  # type: ignore[no-any-return]

        cost = replace(objective, penalty=replace(landscape.penalty, l2=l2 + extra)).cost
        yield Mistake("bias-penalised", words, shrinking_bias)
        yield Mistake("bias-penalised", words, shrinking_bias, cost)
        yield Mistake("bias-penalised", f"{words} in the cost", None, cost)
    if landscape.model.task is Task.TWO_CLASSES:
        words = "the sigmoid is left out, so that a = z instead of σ(z)"
        of_scores = loss_class(MODEL_FOR[Task.NUMBER])()

        def without_sigmoid(at: Iteration) -> Floats:
            return replace(_rows(at), loss=of_scores).gradient(at.theta)

        yield Mistake("missing-sigmoid", words, without_sigmoid)
        squared_error = replace(objective, loss=of_scores).cost
        yield Mistake("missing-sigmoid", words, without_sigmoid, squared_error)
