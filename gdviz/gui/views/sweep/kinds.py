"""What can be swept in the window, and the work behind each kind of picture."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from gdviz.common.settings import Setting
from gdviz.engine.analysis.results import RunResults
from gdviz.engine.experiment.comparisons import only_run
from gdviz.engine.experiment.editing import afresh
from gdviz.engine.experiment.experiment import PROBLEM, Experiment
from gdviz.engine.experiment.viewing import Viewing
from gdviz.engine.sweeps.fits import Fit
from gdviz.engine.sweeps.rates import momentum_setting, sweep_momentum, sweep_rates
from gdviz.engine.sweeps.settings import PENALTIES, swept_label, worth_sweeping
from gdviz.engine.sweeps.sweep import base_of, sweeping
from gdviz.gui.views.sweep.along import lowered
from gdviz.gui.views.sweep.costs import CostCurves
from gdviz.gui.views.sweep.paths import WeightPaths
from gdviz.gui.views.sweep.picture import Picture
from gdviz.gui.views.sweep.rates import MomentumMap, RateCurve


@dataclass(frozen=True)
class Kind:
    setting: Setting
    mapped: bool = False  # the learning rate, against momentum
    paths: bool = False  # of the weights, in place of the costs

    @property
    def of_rates(self) -> bool:
        return self.setting.name == "lr"

    @property
    def label(self) -> str:
        """In the list."""
        if self.paths:
            return f"Weights by {self.setting.symbol}"
        return "α × β" if self.mapped else swept_label(self.setting)

    @property
    def title(self) -> str:
        """Of a figure."""
        if self.of_rates:
            return "Learning-rate sweep"
        if self.setting.name == "rows":
            return "Learning curve"
        return f"{'Weights' if self.paths else 'Cost'} against {lowered(swept_label(self.setting))}"

    def inputs(self, results: RunResults) -> object:
        """What the sweep itself varies is left out, so that adopting a value starts no new one."""
        if not self.of_rates:
            return self.setting, base_of(self._run(results), self.setting)
        plan = results.trace.plan
        swept = momentum_setting(plan.segment.optimizer) if self.mapped else None
        settings = {k: v for k, v in plan.segment.method.settings.items() if k != swept}
        method = replace(plan.segment.method, lr=None, settings=settings)
        segments = *plan.segments[:-1], replace(plan.segment, lr=0, method=method)
        return self.mapped, replace(plan, segments=segments)

    def _run(self, results: RunResults) -> Experiment:
        """A rate and a start that suit this problem may not suit the others."""
        alone = only_run(results.experiment)
        return afresh(alone) if self.setting.name in PROBLEM else alone

    def pictures(self, results: RunResults, done: Mapping[float, Fit]) -> Iterator[Picture]:
        """Ever fuller. This is slow, and touches no widget."""
        plan, first = results.trace.plan, float(results.trace.costs[0])
        if self.mapped:
            yield from (MomentumMap(sweep, first) for sweep in sweep_momentum(plan))
        elif self.of_rates:
            yield from (RateCurve(sweep, first) for sweep in sweep_rates(plan))
        else:
            sweeps = sweeping(self._run(results), self.setting, None, [plan], done)
            yield from map(WeightPaths if self.paths else CostCurves, sweeps)


def kinds_for(experiment: Experiment) -> list[Kind]:
    rate, *others = worth_sweeping(experiment)
    penalties = () if experiment.table and experiment.value("hidden") else PENALTIES
    paths = (Kind(setting, paths=True) for setting in others if setting.name in penalties)
    return [Kind(rate), Kind(rate, mapped=True), *map(Kind, others), *paths]


def kind_on_show(kinds: list[Kind], viewing: Viewing) -> Kind:
    """The rates, if the setting that is asked for does not apply."""
    asked = [kind for kind in kinds if kind.setting.name == viewing.sweep_over] or kinds[:2]
    return asked[
        -1 if (viewing.momentum_map if asked[0].of_rates else viewing.sweep_weights) else 0
    ]
