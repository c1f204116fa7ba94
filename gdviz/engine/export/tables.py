"""A run as columns, ready to be written as CSV."""

import numpy as np

from gdviz.common.arrays import blocks
from gdviz.common.progress import report
from gdviz.data.table import Column
from gdviz.engine.analysis.landmarks import every_kept
from gdviz.engine.analysis.plane import drawn, plane_for
from gdviz.engine.experiment.viewing import Viewing
from gdviz.engine.runs.checkpoints import MAX_IN_ONE_ARRAY
from gdviz.engine.runs.trace import Trace
from gdviz.maths.models import Task

BLOCK_WORK = 1e8  # between reports of progress


def history_columns(trace: Trace) -> list[Column]:
    """`iteration`, `cost`, `w1` … `wn`, `b`, in the units that the descent moves.

    The parameters of a long run of a wide network would take gigabytes, and are left out.
    """
    trace = trace.fully_measured()
    too_many = trace.checkpointed and np.prod(trace.path.shape) > MAX_IN_ONE_ARRAY
    extra = {"batch_cost": trace.batch_costs, "validation_cost": trace.validation_costs}
    return [
        Column("iteration", np.arange(trace.last + 1.0)),
        Column("cost", trace.costs),
        *map(Column, trace.landscape.columns, () if too_many else trace.path[:].T),
        *(Column(name, values) for name, values in extra.items() if values is not None),
    ]


@np.errstate(all="ignore")
def plane_columns(trace: Trace, viewing: Viewing) -> list[Column]:
    """Where the contour draws each iteration at hand, its cost, and the cost shown there."""
    plane, objective = plane_for(trace, viewing), trace.landscape.objective
    times = trace.ready(every_kept(trace))
    places, shown = np.empty((len(times), 2)), trace.costs[times]
    for some in blocks(len(places), max(int(BLOCK_WORK / objective.work), 1)):
        report(some.start / len(places))
        places[some] = drawn(trace, trace, plane, times[some])
        if objective.size > 2 and not viewing.follow:
            shown[some] = objective.cost(plane.point(places[some]))
    return [
        Column("iteration", times.astype(float)),
        *map(Column, "xy", places.T),
        Column("cost", trace.costs[times]),
        Column("plane_cost", shown),
    ]


def prediction_columns(trace: Trace, t: int) -> list[Column]:
    """The inputs and the target of every row, beside its prediction at iteration t."""
    landscape = trace.landscape.data
    design, task = landscape.design, landscape.model.task
    A = np.full((landscape.outputs, len(design.target.values)), np.nan)
    for examples in filter(None, (design.training, design.validation)):
        A[:, examples.rows] = landscape.predict(trace.path[t], landscape.matrix(examples.X))
    columns = [design.table.names[column.name] for column in (*design.inputs, design.target)]
    predicted = f"predicted {design.target.name}"
    if task is Task.NUMBER:
        return [*columns, Column(predicted, A[0])]
    classes = design.classes or ()
    if task is Task.MANY_CLASSES:
        likeliest = np.where(np.isnan(A[0]), np.nan, A.argmax(axis=0))
        columns.append(Column(predicted, likeliest, "text", classes))
    return [*columns, *map(Column, [f"probability of {name}" for name in classes[-len(A) :]], A)]
