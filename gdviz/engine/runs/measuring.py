"""The iterations at which a run's cost is measured on all the rows.

On long data that takes far more time than a mini-batch step. So such a run measures only some
iterations, and its cost curve joins them with straight lines. Any other is measured when asked for.
"""

import numpy as np

from gdviz.common.arrays import Floats, Indices
from gdviz.engine.runs.checkpoints import DENSITIES, spaced_times
from gdviz.engine.runs.plan import RunPlan
from gdviz.maths.objective import Objective

MAX_WORK = 3e9  # for all of a run's costs: about half a second
MIN_DENSITY = 4  # iterations that are measured while their count doubles
IN_TAIL = 12  # iterations of the last tenth, by which a run's status is judged


def measured_times(plan: RunPlan, last: int) -> Indices | None:
    """As many as are quick to measure, for a run up to iteration `last`. None means all."""
    affordable = max(MAX_WORK, last * plan.step_work / 2) / plan.landscape.objective.work
    if last < affordable or not plan.batched:
        return None
    for density in DENSITIES:
        if len(times := spaced_times(last, density)) <= affordable or density == MIN_DENSITY:
            break
    ends = [*(segment.first for segment in plan.segments[1:]), last]
    on_all_rows = [
        np.arange(segment.first, end)
        for segment, end in zip(plan.segments, ends, strict=True)
        if not segment.batch_size
    ]
    tail = np.linspace(last - last // 10, last, IN_TAIL).astype(int)
    return np.unique(np.concatenate([times, tail, ends, *on_all_rows]))


def joined_costs(objective: Objective, before: float, thetas: Floats) -> Floats:
    """A straight line from the cost `before` to that of the last θ.

    If that overflows, the last cost that does not is measured too.
    """
    end = objective.cost(thetas[-1])
    if np.isfinite(end) or len(thetas) == 1:
        return np.linspace(before, end, len(thetas) + 1)[1:]
    early, late = np.array_split(thetas, 2)
    costs = joined_costs(objective, before, early)
    if not np.isfinite(costs[-1]):
        return np.append(costs, np.full(len(late), end))
    return np.append(costs, joined_costs(objective, costs[-1], late))
