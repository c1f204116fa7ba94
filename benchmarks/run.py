"""Time gdviz beside its alternatives and print a table: `make bench`, or `ARGS="frames loading"`.

Every measurement runs in a new process, on an X server of its own.
"""

import json
import os
import runpy
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np

from gdviz.common.numbers import show
from gdviz.teaching.races.timing import duration

HERE = Path(__file__).parent
MILLION = 1_000_000


def call(python, script, case, *arguments):
    command = [python, HERE / script, case, *map(json.dumps, arguments)]
    return json.loads(subprocess.check_output(command).splitlines()[-1])


engine, window = (partial(call, sys.executable, f"{name}.py") for name in ("engine", "window"))
files = partial(call, sys.executable, "files.py")
PEERS_PYTHON = HERE.parent / ".venv-peers" / "bin" / "python"
peer = partial(call, PEERS_PYTHON, "peers.py")


def versus(what, ours, name, theirs, unit=duration):
    print(
        f"| {what} | {unit(ours)} | {name}: {unit(theirs)} | {show(theirs / ours, 2)}× |",
        flush=True,
    )


def alone(what, figure):
    print(f"| {what} | {figure} | | |", flush=True)


def megabytes(size):
    return f"{size:,.0f} MB"


def iterations(folder):
    plain = peer("formulas", MILLION, 20, "linear", 5)
    versus(
        "Linear iteration, 1,000,000 × 20",
        engine("iteration", MILLION, 20, "linear", 5000),
        "plain formulas",
        plain,
    )
    versus(
        "Its whole 1,000-step `gdviz.fit`",
        engine("whole_fit", MILLION, 20, "linear", 1000),
        "plain formulas",
        1000 * plain,
    )
    libraries = {"scikit-learn": "scikit_learn", "PyTorch": "pytorch", "JAX": "jax"}
    for m, n, model in (
        (MILLION, 2, "logistic"),
        (10 * MILLION, 2, "logistic"),
        (MILLION, 20, "logistic"),
        (MILLION, 20, "softmax"),
    ):
        peers = {name: peer(case, m, n, model) for name, case in libraries.items()}
        fastest = min(peers, key=peers.get)
        what = f"{model.title()} iteration, {m:,} × {n}"
        versus(what, engine("iteration", m, n, model, 10), fastest, peers[fastest])
    for m in (10_000, MILLION, 10 * MILLION):
        ours, theirs = engine("batch_step", m, 5), peer("pytorch_batch_step", m, 5)
        versus(f"Mini-batch step, 32 of {m:,} logistic rows", ours, "PyTorch", theirs)
    for model in ("linear", "logistic"):
        case = 100, 2, model, 20_000
        versus(
            f"{model.title()} iteration, 100 rows",
            engine("iteration", *case),
            "plain formulas",
            peer("formulas", *case),
        )
    for m in (20_000, 200_000):
        what = f"Fit with a category of 1,000 levels, {m:,} rows"
        alone(what, duration(engine("many_levels", m, 1000)))
    sweep, single = engine("sweep")
    alone("Sweep of 200 rates, linear", f"{sweep / single:.1f} single runs")
    alone("Swarm of 10,000 starts, linear", f"{1 / engine('swarm_step'):,.0f} steps/s")


def networks(folder):
    """In one process, on one core: threads that spin while they wait would add to the CPU time."""
    core = str(min(os.sched_getaffinity(0)))
    command = ["taskset", "-c", core, PEERS_PYTHON, HERE / "networks.py", "all_cases"]
    printed = subprocess.check_output(command, env=os.environ | {"PYTHONPATH": str(HERE.parent)})
    for m, sizes, activation, times in json.loads(printed):
        what, ours = f"{'-'.join(map(str, sizes))}, {activation}, {m:,} rows", times.pop("gdviz")
        beside = ", ".join(f"{name}: {duration(theirs)}" for name, theirs in times.items())
        ratios = ", ".join(f"{show(theirs / ours, 2)}×" for theirs in times.values())
        print(f"| {what} | {duration(ours)} | {beside} | {ratios} |", flush=True)


def contours(folder):
    for m in (150, 10_000, 100_000):
        (ours, our_peak), (theirs, their_peak) = (
            window("first_contour", m),
            peer("orange_contour", m),
        )
        versus(f"First contour, logistic, {m:,} rows", ours, "Orange", theirs)
    versus("Peak memory of that window", our_peak, "Orange", their_peak, megabytes)
    for m in (100_000, MILLION):
        sweep, swarm, tune = map(duration, window("first_looks", m))
        alone(f"First picture, {m:,} logistic rows", f"sweep {sweep}; swarm {swarm}; Tune {tune}")


def frames(folder):
    theirs = peer("matplotlib_frame")
    for length in (1000, MILLION):
        versus(
            f"One frame, 3 runs of {length:,} iterations",
            window("frame", length),
            "matplotlib",
            theirs,
        )
    noisy = 100, 1, "linear", {"iterations": MILLION, "batch_size": 1}
    for what, *case in (
        ("100 rows", 100, 1, "linear", {"iterations": 3 * MILLION, "lr": 1e-5}),
        ("noisy batches of 1", *noisy),
        ("the same with This step and Weights", *noisy, 1, ["step", "weights"]),
        ("the same in 3-D", *noisy, 1, ["surface"]),
        ("3 noisy runs", *noisy, 3),
        ("3 noisy runs, side by side", *noisy, 3, [], True),
        ("logistic, 100,000 rows", 100_000, 2, "logistic", {"iterations": 100_000}),
    ):
        rate, gap, pause = window("playing", *case)
        alone(
            f"Playing at full speed, {what}",
            f"{rate:.0f} frames/s; 99% of gaps under {duration(gap)}; pause {duration(pause)}",
        )
    alone("Playing 2-8-8-1, with every tile live", f"{window('playing_network'):.0f} frames/s")
    for model in ("linear", "logistic"):
        alone(f"Dragging α, {model}, 100 rows, 500 iterations", duration(window("dragging", model)))
    alone("Idle window", f"{window('idle'):.1%} of a core")


def starting(folder):
    def since_launch(ask):
        return min(-time.time() + ask() for _ in range(5))

    ours, bare = (
        since_launch(partial(call, sys.executable, "startup.py", name))
        for name in ("gdviz", "pyqtgraph")
    )
    versus("Start to first contour", ours, "bare pyqtgraph", bare)
    versus("The same", ours, "Orange", since_launch(partial(peer, "orange_start")))


def loading(folder):
    path = str(folder / "data.csv")
    engine("write_csv", path, MILLION, 10, 6)
    ours, peak = min(engine("load", path, "gdviz") for _ in range(3))
    versus(
        "Loading a 1,000,000 × 10 CSV",
        ours,
        "pandas",
        min(engine("load", path, "pandas") for _ in range(3))[0],
    )
    versus("The same", ours, "numpy.loadtxt", engine("load", path, "numpy")[0])
    versus("The same", ours, "Orange", peer("orange_load", path))
    alone("Its peak memory", f"{peak / 80:.1f} × the matrix")
    seconds, written = engine("cell_edit", path)
    alone("Keeping an edit of one of its cells", f"{duration(seconds)}; {written:,} bytes")
    for m, decimals in ((800_000, 4), (800_000, None), (8_000_000, 4)):
        engine("write_csv", other := str(folder / "other.csv"), m, 12, decimals)
        ours, theirs = (
            min(engine("load", other, reader)[0] for _ in range(2)) for reader in ("gdviz", "numpy")
        )
        what = f"Loading a {m:,} × 12 CSV, {decimals or 'all'} decimals"
        versus(what, ours, "numpy.loadtxt", theirs)
    for what, *arguments in (
        ("`gdviz fit --example iris`", "fit", "--example", "iris"),
        ("`gdviz fit` on that CSV", "fit", path),
        (
            "`gdviz export` of a contour as PNG",
            "export",
            "--example",
            "homes",
            "-o",
            folder / "a.png",
        ),
    ):
        began = time.perf_counter()
        subprocess.run([sys.executable, "-m", "gdviz", *arguments], check=True, capture_output=True)
        alone(what, duration(time.perf_counter() - began))


def programs(folder):
    """`gdviz check --code` on the tests' own program: as it is, with one slip, and 30 of both."""
    right = runpy.run_path(HERE.parent / "tests" / "programs" / "samples.py")["LOOPS"]
    texts = right, right.replace("b = b - alpha", "b = b + alpha")
    (students := folder / "class").mkdir()
    for k in range(30):
        (students / f"{k}.py").write_text(f"{texts[k % 2]}\nstudent = {k}\n")
    for what, path in (
        ("a right program", students / "0.py"),
        ("a program with one slip", students / "1.py"),
        ("a class of 30, half of them wrong", students),
    ):
        began = time.perf_counter()
        command = [sys.executable, "-m", "gdviz", "check", "--code", path]
        assert subprocess.run(command, capture_output=True).returncode == (path.stem != "0")
        alone(f"`gdviz check --code`, {what}", duration(time.perf_counter() - began))


def formats(folder):
    def figures(best):
        return f"{duration(best[0])}, CPU {duration(best[1])}, {megabytes(best[2])}"

    for what, name, columns in (
        ("CSV of numbers", "a.csv", ""),
        ("CSV with a blank line", "a.csv", "blank"),
        ("CSV with 3 text columns", "a.csv", "text"),
        ("CSV with timestamps", "a.csv", "times"),
        ("CSV with shuffled timestamps", "a.csv", "shuffled times"),
        ("JSON records", "a.json", ""),
        ("JSON Lines", "a.jsonl", ""),
        ("JSON Lines with 3 text columns", "a.jsonl", "text"),
    ):
        files("write", path := str(folder / name), columns)
        runs = {library: [] for library in ("gdviz", "pandas", "polars")}
        for library in ["pandas", *3 * ["gdviz", "polars"]]:  # in turns, as the load varies
            runs[library].append(files("load", path, library))
        best = {library: np.min(measured, axis=0) for library, measured in runs.items()}
        ours = best.pop("gdviz")
        fastest = min(best, key=lambda library: best[library][0])
        clock, cpu, _ = (show(ratio, 2) for ratio in best[fastest] / ours)
        beside = f"{fastest}: {figures(best[fastest])}"
        print(f"| {what} | {figures(ours)} | {beside} | {clock}×, CPU {cpu}× |", flush=True)


def scale(folder):
    for m, n, model, length in (
        (MILLION, 10, "logistic", None),
        (10 * MILLION, 10, "logistic", None),
        (10 * MILLION, 10, "linear", None),
        (209, 12_288, "logistic", None),
        (100, 2, "linear", MILLION),
    ):
        first, stall, peak = window("large", m, n, model, length)
        what = f"Window, {model}, {m:,} × {n:,}" + (f", {length:,} iterations" if length else "")
        alone(
            what,
            f"contour in {duration(first)}; longest stall {duration(stall)}; {megabytes(peak)}",
        )


def lecture(folder):
    alone(
        "Peak memory after 500 and 1,000 loads and runs",
        ", ".join(map(megabytes, window("lecture"))),
    )


def main(names):
    groups = iterations, networks, contours, frames, starting, loading, programs, formats
    groups += scale, lecture
    screen = [
        "Xvfb",
        "-displayfd",
        "1",
        "-noreset",
        "-nolisten",
        "tcp",
        "-screen",
        "0",
        "1600x900x24",
    ]
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(screen, stdout=subprocess.PIPE, text=True) as server,
    ):
        os.environ.update(DISPLAY=f":{server.stdout.readline().strip()}", QT_QPA_PLATFORM="xcb")
        os.environ.update(XDG_CONFIG_HOME=folder, XDG_DATA_HOME=folder)
        print("| What | gdviz | Beside | Ratio |\n|---|---|---|---|")
        try:
            for group in groups:
                if group.__name__ in names or not names:
                    group(Path(folder))
        finally:
            server.terminate()


if __name__ == "__main__":
    main(sys.argv[1:])
