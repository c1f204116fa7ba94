"""How far a run has come."""

import numpy as np

from gdviz.engine.problems.function_landscape import FunctionLandscape
from gdviz.engine.runs.trace import Trace
from gdviz.maths.optimum.answer import NoOptimum

NEARLY = 0.05  # of the fall: a run with less left has nearly converged
MIN_JUDGED = 50  # iterations


def is_judged(trace: Trace) -> bool:
    """Whether it has ended without diverging, after enough iterations to show a trend."""
    return trace.status not in ("diverged", None) and trace.last >= MIN_JUDGED


def floor_of(trace: Trace) -> float | None:
    """The cost that a run can approach, where that is known."""
    if isinstance(found := trace.solution, NoOptimum) and found.separation:
        classes = len(trace.landscape.data.design.classes or ())
        return 0.0 if len(found.separation.pairs) == classes * (classes - 1) // 2 else None
    if not trace.optimum:
        return None
    if isinstance(landscape := trace.landscape, FunctionLandscape):  # it may have several valleys
        floor = landscape.valley_floor(trace.path[-1])
        if floor is not None:
            return round(float(landscape.objective.cost(floor)), 9)
    return trace.optimum.cost


def share_left(trace: Trace) -> float | None:
    """Of the fall from the start's cost to the floor."""
    floor = floor_of(trace)
    if floor is None or not trace.costs[0] - floor > 1e-12 * abs(floor):
        return None
    return float((trace.costs[-1] - floor) / (trace.costs[0] - floor))


def still_descending(trace: Trace) -> bool:
    """Whether the second half of the run fell by far more than it wobbled."""
    half = trace.costs[trace.last // 2 :]
    if trace.batch_costs is not None:  # one unlucky batch must not look like a fall
        half = np.array([np.median(part) for part in np.array_split(half, min(len(half), 20))])
    changes = np.diff(half)
    return bool(-changes.sum() > 0.2 * np.abs(changes).sum())
