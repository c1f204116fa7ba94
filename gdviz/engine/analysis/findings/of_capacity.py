"""A network's fit is poor although nothing is broken. Is that the network, the run or the data?

Other networks are trained to find out. They are judged on rows that they have not seen, since a
large one can learn any noise by heart.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from gdviz.common.errors import InputError
from gdviz.common.numbers import count
from gdviz.data.edits import sample_rows
from gdviz.engine.analysis.findings.finding import Finding
from gdviz.engine.analysis.findings.progress import is_judged
from gdviz.engine.analysis.findings.quality import GOOD, quality, quality_words
from gdviz.engine.analysis.metrics import metrics
from gdviz.engine.experiment.experiment import Experiment, Run
from gdviz.engine.experiment.method import Method
from gdviz.engine.problems.network_landscape import NetworkLandscape
from gdviz.engine.runs.health import LEARNED, UNLEARNED, Health
from gdviz.engine.runs.planning import plan_selected
from gdviz.engine.runs.recording import finish
from gdviz.engine.runs.trace import Trace

BETTER = 0.15  # in cost, as a share of a blind guess's
LARGER = (16, 16)  # the hidden layers of a network that is surely not too small
MIN_ROWS, SAMPLE, HELD_OUT = 40, 600, 0.25
ITERATIONS, MAX_WORK = 800, 2e6  # of one of them


def poor_fit(trace: Trace, landscape: NetworkLandscape) -> Finding | None:
    if not is_judged(trace) or landscape.rows < MIN_ROWS:
        return None
    falling = trace.costs[trace.last // 2] - trace.costs[-1] > LEARNED * landscape.blind_cost
    measured = metrics(landscape, trace.path[-1])
    left = Health(trace).left
    is_good = quality(measured) >= GOOD and left < UNLEARNED
    if is_good or left < BETTER or not landscape.blind_cost:
        return None
    if falling and trace.plan.iterations is not None:
        return None  # it was only given few iterations

    def is_beaten(**changes: Any) -> bool:
        return _left_with(landscape, changes) < min(left, 1) - BETTER

    free, only = {"l1": 0.0, "l2": 0.0}, f"only {quality_words(measured)}"
    if is_beaten():
        message = (
            f"After {count(trace.last, 'iteration')} it has {only}. This network can do better."
        )
        if falling:
            return Finding("slow", "Slow", message)
        return Finding("plateau", "On a plateau", message)
    if landscape.penalty and is_beaten(**free):
        cause = "The penalty keeps the weights too small"
    elif not landscape.problem.bias and is_beaten(bias=True):
        cause = "The network has no biases"
    elif min(landscape.hidden) < min(LARGER) and is_beaten(hidden=LARGER):
        cause = "The network is too small for this data"
    else:
        return None
    return Finding("underfitting", "Underfitting", f"{cause}, so it has {only}.")


def _left_with(landscape: NetworkLandscape, changes: dict[str, Any]) -> float:
    """The lowest cost that Adam reaches on held-out rows, as in `Health.left`."""
    table = sample_rows(landscape.design.table, SAMPLE)
    problem = replace(landscape.problem, scale="zscore", validation=HELD_OUT, **changes)
    share = (1 - HELD_OUT) * table.rows / landscape.design.table.rows
    problem = replace(problem, l1=share * problem.l1, l2=share * problem.l2)
    try:
        plan = plan_selected(
            Experiment(table, problem, (Run(method=Method("adam")),), iterations=ITERATIONS)
        )
    except InputError:  # such as a class that the sample lacks
        return np.inf
    if plan.work > MAX_WORK or (trace := finish(plan)).validation_costs is None:
        return np.inf
    # Early in a run, a penalty has not yet taken effect.
    t = trace.last if plan.landscape.data.penalty else int(trace.validation_costs.argmin())
    # A few held-out rows can be lucky, so the training rows must agree.
    cost = max(trace.validation_costs[t], plan.landscape.data.unpenalised.cost(trace.path[t]))
    return float(cost / Health(trace).blind)
