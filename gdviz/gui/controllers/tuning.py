"""Run > Tune every rate."""

from functools import partial

from gdviz.common.numbers import show
from gdviz.engine.experiment.experiment import Experiment
from gdviz.engine.experiment.naming import titles
from gdviz.engine.sweeps.rates import tuned
from gdviz.gui.state.state import Message, Task
from gdviz.gui.state.store import Store


def tune(store: Store) -> None:
    """Give each run its best rate, unless the experiment changes meanwhile."""
    results = store.state.results

    def adopt(best: Experiment) -> None:
        store.edit(lambda _: best)
        named = zip(titles(results.experiment), best.runs, strict=True)
        rates = (f"“{title}” now has α = {show(run.method.lr)}" for title, run in named)
        store.set(message=Message("Tuned", ", ".join(rates) + ".", tone=""))

    work = partial(tuned, results.experiment, results.traces)
    store.begin(Task("Tuning each run's rate", work, adopt, only_for=results.experiment))
