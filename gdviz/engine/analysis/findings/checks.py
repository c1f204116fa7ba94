"""What is wrong with a run, in its own numbers."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from gdviz.engine.analysis.findings import (
    of_capacity,
    of_fit,
    of_function,
    of_network,
    of_problem,
    of_run,
    of_speed,
)
from gdviz.engine.analysis.findings.finding import Finding
from gdviz.engine.problems.data_landscape import DataLandscape
from gdviz.engine.problems.function_landscape import FunctionLandscape
from gdviz.engine.problems.landscape import Landscape
from gdviz.engine.problems.network_landscape import NetworkLandscape
from gdviz.engine.runs.trace import Trace

Check = Callable[[Trace, Any], Finding | None]  # it also takes the trace's landscape
_ENDED = of_run.diverged, of_run.hovering, of_run.stalled, of_run.noise_floor
_UNDER_WAY = of_speed.oscillating, of_speed.slow
_OF_ANY_DATA = of_fit.overfitting, of_problem.constant_feature, of_problem.rows_skipped
_OF_ONE_LAYER = (
    of_speed.ill_conditioned,
    of_fit.plateau,
    of_problem.separable,
    of_problem.not_unique,
)
_OF_LANDSCAPE: dict[type[Landscape], Sequence[Check]] = {
    DataLandscape: (*_OF_ONE_LAYER, *_OF_ANY_DATA),
    NetworkLandscape: _OF_ANY_DATA,
    FunctionLandscape: (of_function.undefined, of_function.saddle, of_function.local_minimum),
}
MIN_UNDER_WAY = 100  # iterations


@np.errstate(all="ignore")
def diagnose(trace: Trace, *, thorough: bool = False) -> list[Finding]:
    """The most important first, with no remedies. Of a run under way, only what is certain.

    A `thorough` look also fits other models, which takes longer.
    """
    if trace.plan.segment.recorded:  # a finding would blame settings that had no part in it
        return []
    landscape = trace.landscape
    found = [check(trace, landscape) for check in _OF_LANDSCAPE[type(landscape)]]
    if isinstance(landscape, NetworkLandscape):
        found += [of_run.diverged(trace), _why_it_does_not_learn(trace, landscape, thorough)]
    else:
        found += _against_the_optimum(trace, thorough)
    return sorted(filter(None, found), key=lambda finding: finding.rank)


def _why_it_does_not_learn(
    trace: Trace, landscape: NetworkLandscape, thorough: bool
) -> Finding | None:
    cause = of_network.stuck(trace) or (thorough and of_capacity.poor_fit(trace, landscape))
    return cause or of_network.unlearned(trace)


def _against_the_optimum(trace: Trace, thorough: bool) -> list[Finding | None]:
    found = [check(trace) for check in _ENDED] if trace.status else []
    if trace.status or trace.last >= MIN_UNDER_WAY:
        found += [check(trace) for check in _UNDER_WAY]
    if thorough and trace.landscape.design:
        found.append(of_fit.underfitting(trace, trace.landscape.data))
    return found
