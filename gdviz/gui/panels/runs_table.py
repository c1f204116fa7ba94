"""The runs in a table: how they differ, and how each does."""

from PySide6.QtCore import QSize

from gdviz.engine.analysis.results import RunResults
from gdviz.engine.experiment.naming import differences, value_text
from gdviz.engine.runs.trace import Trace
from gdviz.gui.state.last_seen import LastSeen
from gdviz.gui.state.presenter import Presenter
from gdviz.gui.state.state import State
from gdviz.gui.state.store import Store
from gdviz.gui.widgets.grid import Cells, Grid
from gdviz.gui.widgets.symbols import SAMPLE, run_icon

Columns = dict[str, list[float | str]]


class RunsTable(Grid, Presenter):
    leisurely = True

    def __init__(self, store: Store) -> None:
        super().__init__("Runs compared", 70)
        self.setIconSize(QSize(*SAMPLE))
        self.picked.connect(lambda index, _: store.select_run(index))
        self._last_names = LastSeen()
        self._last_cells = LastSeen()
        self.watch(store)

    def present(self, state: State) -> None:
        results = state.results
        if self._last_names.update(names := list(results.titles.values())):
            self.show_cells(Cells())  # to measure the names anew
        if self._last_cells.update(results, state.t, state.theme):
            columns = _settings(results) | _outcomes(results.traces, state.t)
            values: list[list[float | str]] = [[""] * len(names), *columns.values()]
            icons = [run_icon(state.theme.run_style(colour)) for colour in results.titles]
            cells = Cells(
                ["", *columns], len(names), lambda i, j: values[j][i], names.__getitem__,
                icon=icons.__getitem__, digits=4,
            )  # fmt: skip
            self.show_cells(cells)
            self.follow_row(results.experiment.selected)


def _settings(results: RunResults) -> Columns:
    """α is always there, since an automatic one may differ too."""
    differing: Columns = {
        setting.symbol or setting.title.lower(): [value_text(setting, value) for value in values]
        for setting, values in differences(results.experiment).items()
    }
    return differing | {"α": [float(trace.plan.segment.lr) for trace in results.traces]}


def _outcomes(traces: tuple[Trace, ...], cursor: int) -> Columns:
    def held_out(trace: Trace) -> float | str:
        cost = trace.validation_cost(trace.at(cursor))
        return "" if cost is None else cost

    ends = [trace.last if trace.converged_at is None else trace.converged_at for trace in traces]
    columns: Columns = {
        "cost now": [trace.cost(trace.at(cursor)) for trace in traces],
        "validation": [held_out(trace) for trace in traces],
        "final cost": [_final_cost(trace) for trace in traces],
        "outcome": [trace.status or "running" for trace in traces],
        "iterations": [f"{end:,}" for end in ends],
        "rows used": [
            f"{trace.plan.rows_processed(end):,}" if trace.landscape.design else ""
            for trace, end in zip(traces, ends, strict=True)
        ],
    }
    return {name: cells for name, cells in columns.items() if set(cells) != {""}}


def _final_cost(trace: Trace) -> float | str:
    """The huge cost of a run that overflowed would put the whole column in powers of ten."""
    return float(trace.costs[-1]) if trace.status and trace.halted != "overflow" else "–"
