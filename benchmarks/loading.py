"""Time and peak memory of loading a large CSV file, beside pandas and NumPy.

Run: python benchmarks/loading.py
Each load runs in a new process. The time leaves out imports; the memory is the whole process's.
"""

import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

REPEATS = 3
CASES = [(1_000_000, 10, 6), (1_000_000, 10, None), (209, 12_288, 6)]  # rows, columns, decimals


def loader(name):
    if name == "pandas.read_csv":
        import pandas

        return pandas.read_csv
    if name == "numpy.loadtxt":
        import numpy

        return lambda path: numpy.loadtxt(path, delimiter=",", skiprows=1)
    import gdviz.data.reading.text

    return gdviz.data.reading.read_table


def measure(name, path):
    load = loader(name)
    start = time.perf_counter()
    load(Path(path))
    seconds = time.perf_counter() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(seconds, peak if sys.platform == "darwin" else peak * 1024)


def write(case, path):
    import numpy
    import polars

    rows, columns, decimals = CASES[int(case)]
    matrix = numpy.random.default_rng(0).normal(size=(rows, columns))
    polars.DataFrame(matrix, orient="row").write_csv(path, float_precision=decimals)


def in_new_process(job, *arguments):
    """A child's peak memory starts at its parent's, so the parent does no work itself."""
    command = [sys.executable, __file__, job.__name__, *map(str, arguments)]
    return [float(word) for word in subprocess.check_output(command).split()]


def compare():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "data.csv"
        for case, (rows, columns, decimals) in enumerate(CASES):
            in_new_process(write, case, path)
            size = path.stat().st_size / 1e6
            print(f"{rows:,} × {columns:,}, {decimals or 'all'} decimals, {size:.0f} MB")
            for name in "gdviz", "pandas.read_csv", "numpy.loadtxt":
                seconds, peak = min(in_new_process(measure, name, path) for _ in range(REPEATS))
                times = peak / (rows * columns * 8)
                print(f"  {name:16}{seconds:6.2f} s{peak / 1e6:6.0f} MB = {times:.1f} × the matrix")


if __name__ == "__main__":
    job, *arguments = sys.argv[1:] or ["compare"]
    {"compare": compare, "measure": measure, "write": write}[job](*arguments)
