"""The right ways in which the rows of a history may be numbered."""

import math
from dataclasses import dataclass

import numpy as np

from gdviz.common.arrays import Indices
from gdviz.engine.runs.plan import RunPlan
from gdviz.teaching.checking.history import History

STRIDES = (*range(2, 11), 20, 25, 50, 100, 200, 250, 500, 1000)
MAX_STRIDED = 100_000  # iterations


@dataclass(frozen=True, eq=False)
class Numbering:
    """The iteration to which each row's parameters belong, and that of its cost."""

    of_parameters: Indices
    of_costs: Indices
    note: str = ""

    def of_cell(self, row: int, is_cost: bool) -> int:
        return int((self.of_costs if is_cost else self.of_parameters)[row])


def numberings(history: History, plan: RunPlan) -> list[Numbering]:
    """The plainest first."""
    labels = np.arange(len(history)) if history.labels is None else history.labels
    found = _shifted(history, labels)
    if history.labels is None and len(history) == 1 and plan.iterations:
        end = np.array([plan.iterations])
        found = [Numbering(end, end), Numbering(end, end - 1), *found]
    if size := plan.segment.batch_size:
        steps = math.ceil(plan.landscape.rows / size)
        note = f"Your rows are epochs, of {steps:,} iterations each."
        epochs = (steps * labels, steps * (labels + 1))
        found += [Numbering(one, one, note) for one in epochs if one[-1] <= MAX_STRIDED]
    return found


def strided(history: History, longest: float) -> list[Numbering]:
    """Rows without numbers may have been kept only every so often, up to `longest` apart."""
    if history.labels is not None or len(history) < 3:
        return []
    found = []
    longest = min(longest, MAX_STRIDED / len(history))
    for stride in (stride for stride in STRIDES if stride <= longest):
        labels, note = stride * np.arange(len(history)), f"Your rows are {stride} iterations apart."
        found += _shifted(history, labels, note)
        found.append(Numbering(labels + stride, labels + stride, note))
    return found


def _shifted(history: History, labels: Indices, prefix: str = "") -> list[Numbering]:
    after = (
        "You count from after the first update. That is fine. gdviz calls the start iteration 0."
    )
    from_one = "You call the start iteration 1. That is fine. gdviz calls it iteration 0."
    before = "You record each cost before its row's update. That is fine."
    has_parameters, has_costs = history.with_parameters.any(), history.with_cost.any()
    mixed = has_parameters and has_costs
    shifts = [
        (0, 0, "", True),
        (1, 1, after, labels[0] != 1),
        (1, 0, f"{after} {before}", labels[0] != 1 and mixed),
        (0, -1, before, labels[0] > 0 and mixed),
        (-1, -1, from_one if has_parameters else before, labels[0] > 0 and len(labels) > 1),
    ]
    return [
        Numbering(labels + of_parameters, labels + of_costs, f"{prefix} {note}".strip())
        for of_parameters, of_costs, note, possible in shifts
        if possible
    ]
