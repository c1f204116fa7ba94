"""gdviz with no window. Times are in seconds."""

import contextlib
import time
from dataclasses import replace
from importlib import import_module
from pathlib import Path

import numpy as np
from shared import best, data, peak_megabytes, serve

import gdviz
from gdviz.data.edits import set_values
from gdviz.engine.analysis.framing import first_view
from gdviz.engine.analysis.plane import plane_for
from gdviz.engine.analysis.swarm import flow
from gdviz.engine.experiment.opening import open_document
from gdviz.engine.experiment.viewing import Viewing
from gdviz.engine.runs.recording import finish
from gdviz.engine.saving.label import Label
from gdviz.engine.saving.shelf import Shelf
from gdviz.engine.sweeps.rates import sweep_rates
from gdviz.maths.speed.threads import single_threaded_blas


@single_threaded_blas()
def iteration(m, n, model, iterations):
    """One recorded iteration with its cost, after set-up."""
    plan = gdviz.fit(*data(m, n, model), model=model, iterations=iterations).trace.plan
    return best(lambda: finish(plan), 5) / (iterations + 1)


@single_threaded_blas()
def batch_step(m, n):
    """One step on 32 rows, over the default run, with all that is recorded."""
    trace = gdviz.fit(*data(m, n, "logistic"), batch_size=32).trace
    return best(lambda: finish(trace.plan), 3) / trace.last


def whole_fit(m, n, model, iterations):
    X, y = data(m, n, model)
    return best(lambda: gdviz.fit(X, y, iterations=iterations), 3)


@single_threaded_blas()
def sweep():
    """200 rates, and one run."""
    plan = gdviz.fit(*data(10_000, 5, "linear"), iterations=1000).trace.plan
    return best(lambda: list(sweep_rates(plan))), best(lambda: finish(plan))


@single_threaded_blas()
def swarm_step():
    trace = gdviz.fit(*data(10_000, 5, "linear"), iterations=300).trace
    plane = plane_for(trace, Viewing())
    corners, _ = first_view([trace], plane)
    return best(lambda: list(flow(trace.plan, plane, corners, 10_000)), 3) / 300


def many_levels(m, levels):
    """A whole fit on one category and one number."""
    random = np.random.default_rng(3)
    level, x = random.integers(0, levels, m), random.normal(size=m)
    y = random.normal(size=levels)[level] + x + random.normal(size=m)
    columns = {"town": [f"t{at}" for at in level], "x": x}
    return best(lambda: gdviz.fit(columns, y, features=list(columns)).findings, 2)


def write_csv(path, m, n, decimals):
    import polars

    X, y = data(m, n - 1, "linear")
    polars.DataFrame(np.column_stack([X, y]), orient="row").write_csv(
        path, float_precision=decimals
    )


def cell_edit(path):
    """Seconds and bytes to keep one edited cell for recovery, in the table of a long file."""
    document = open_document(Path(path))
    table, shelf = document.experiment.table, Shelf(Path(path).with_name("shelf"))
    label = Label(table.name, 1, time.time(), unsaved=True, data_path=bytes(document.data_file))
    shelf.put(document, label, table)
    began = time.perf_counter()
    edited = replace(document.experiment, source=set_values(table, 7, {table.columns[0].name: 1}))
    shelf.put(replace(document, experiment=edited), label, table)
    return time.perf_counter() - began, sum(one.stat().st_size for one in shelf.folder.iterdir())


def load(path, reader):
    """Seconds without the imports, and the process's peak megabytes."""
    with contextlib.suppress(gdviz.InputError):
        gdviz.load(Path(__file__).with_name("peers.txt"))  # imports the text reader
    readers = {"gdviz": gdviz.load, "numpy": lambda p: np.loadtxt(p, delimiter=",", skiprows=1)}
    if reader == "pandas":  # from here, since Orange holds the peers' pandas at a slower release
        readers["pandas"] = import_module("pandas").read_csv
    began = time.perf_counter()
    readers[reader](path)
    return time.perf_counter() - began, peak_megabytes()


if __name__ == "__main__":
    serve(globals())
