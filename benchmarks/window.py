"""gdviz's window at 1600 × 900, on a display. Times are in seconds."""

import time
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication
from shared import data, peak_megabytes, serve

from gdviz.engine.experiment.editing import add_run
from gdviz.engine.experiment.examples import examples, open_example
from gdviz.engine.experiment.opening import open_experiment
from gdviz.gui.shell.app import open_window, sharing_the_cores, tuned_interpreter


class Watched:
    """A window, with what its contour has painted and the times of its event loop's turns."""

    def __init__(self, window):
        self.window, self.store, self.contour = window, window.store, window.page("contour")
        self.turns, self.painted = [], None
        paint = self.contour.paint_live

        def noted(canvas):
            paint(canvas)
            self.painted = self.contour._contour_layer.bands and self.contour.state.results

        self.contour.paint_live = noted

    def until(self, done):
        """Run the event loop, and return how long that took."""
        began, loop = time.perf_counter(), QEventLoop()
        timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
        timer.timeout.connect(
            lambda: (self.turns.append(time.perf_counter()), done() and loop.quit())
        )
        timer.start()
        loop.exec()
        timer.stop()
        return time.perf_counter() - began

    def wait(self, seconds):
        end = time.perf_counter() + seconds
        self.until(lambda: time.perf_counter() > end)

    def shows(self, change, whole=False):
        """How long from `change` until its result is painted."""
        began = time.perf_counter()
        change()
        wanted = self.store.state.experiment
        self.until(
            lambda: (s := self.painted) and s.experiment is wanted and (s.finished or not whole)
        )
        return time.perf_counter() - began


@contextmanager
def opened(experiment=None):
    with sharing_the_cores():
        window = open_window(experiment or open_experiment(example="homes"))
        window.resize(1600, 900)
        with tuned_interpreter(window):
            watched = Watched(window)
            watched.wait(0.5)
            yield watched
        window.close()


def frame(iterations):
    """One frame of the default views with three runs, stepping from the middle of long ones."""
    race = add_run(add_run(open_experiment(example="homes", lr=0.735, iterations=iterations)))
    with opened(replace(race, selected=0)) as watched:
        watched.window.player.go_to_end()
        watched.until(lambda: watched.store.state.results.finished)
        first, times = 0 if iterations <= 1000 else iterations // 2, []
        watched.store.view(speed=1e-9)
        for t in range(first, first + 300):
            began = time.perf_counter()
            watched.store.set(cursor=t, playing=True)
            QApplication.processEvents()
            times.append(time.perf_counter() - began)
        return float(np.median(times))


def playing(m, n, model, options, runs=1, pages=(), side_by_side=False):
    """At full speed: frames a second, the 99th-percentile gap, and the time to pause."""
    experiment = open_experiment(*data(m, n, model), **options)
    for _ in range(runs - 1):
        experiment = add_run(experiment)
    with opened(experiment) as watched:
        watched.store.view(speed=None, side_by_side=side_by_side)
        for page in pages:
            watched.store.show_page(page)
        watched.wait(1)
        timeline, frames = watched.window.page("cost"), set()  # which every layout has
        paint = timeline.paint_live
        timeline.paint_live = lambda canvas: (
            paint(canvas),
            frames.add((timeline.state.t, timeline.state.glide)),
        )
        watched.window.player.play(True)
        watched.turns = []
        watched.wait(3)
        assert watched.store.state.playing
        rate, gap = len(frames) / 3, np.quantile(np.diff(watched.turns), 0.99)
        began = time.perf_counter()
        watched.window.player.play(False)
        QApplication.processEvents()
        return rate, gap, time.perf_counter() - began


def first_looks(m):
    """On logistic rows: seconds to a sweep's first picture, to a swarm's, and to Tune's end."""
    with opened(open_experiment(*data(m, 2, "logistic"))) as watched:
        window, store = watched.window, watched.store
        watched.until(lambda: store.state.results.finished)
        watched.wait(1.5)
        store.set(swarm=10_000)
        swarm = watched.until(lambda: watched.contour._swarm_layer.swarm)
        store.set(swarm=0)
        window.commands["tune"].trigger()
        tune = watched.until(lambda: not store.state.task)
        watched.until(lambda: store.state.settled and store.state.results.finished)
        watched.wait(1.5)
        began = time.perf_counter()
        store.show_page("sweep")
        watched.until(lambda: window.page("sweep").picture)
        return time.perf_counter() - began, swarm, tune


def playing_network():
    """Frames a second of the Network tab, as Play shows 2-8-8-1."""
    with opened(open_experiment(example="spirals")) as watched:
        watched.until(lambda: watched.store.state.results.finished)
        watched.wait(2)
        view, frames = watched.window.page("network"), []
        paint = view.export
        view.export = lambda *given: (frames.append(None), paint(*given))
        watched.window.player.play(True)
        return 1 / watched.until(lambda: not watched.store.state.playing) * len(frames)


def dragging(model):
    """From a new α to its whole path on screen: 100 rows, 500 iterations."""
    with opened(open_experiment(*data(100, 1, model), iterations=500)) as watched:
        store = watched.store
        store.set(cursor=250)
        store.drag(True)
        edits = (
            partial(store.edit, lambda e, lr=lr: e.with_method(lr=lr))
            for lr in np.linspace(0.01, 1.9, 60).tolist()
        )
        return float(np.median([watched.shows(edit, whole=True) for edit in edits]))


def first_contour(m):
    """From new logistic data to its painted contour, and peak megabytes."""
    with opened() as watched:
        times = []
        for seed in range(5):
            experiment = open_experiment(*data(m, 2, "logistic", seed))
            times.append(watched.shows(partial(watched.store.open, experiment)))
            watched.wait(0.5)
        return float(np.median(times)), peak_megabytes()


def large(m, n, model, iterations):
    """Seconds to the first contour, the longest stall in five of play, and peak megabytes."""
    experiment = open_experiment(*data(m, n, model), iterations=iterations)
    with opened() as watched:
        watched.turns = []
        first = watched.shows(partial(watched.store.open, experiment))
        watched.store.view(speed=None)
        watched.window.player.play(True)
        watched.wait(5)
        return first, np.diff(watched.turns).max(), peak_megabytes()


def idle():
    """The share of one core that a paused window uses."""
    with opened() as watched:
        watched.wait(1.5)
        began, loop = time.process_time(), QEventLoop()
        QTimer.singleShot(3000, loop.quit)
        loop.exec()
        return (time.process_time() - began) / 3


def lecture():
    """Peak megabytes after 500 loads and runs, which fill the undo history, and after 1,000."""
    with opened() as watched:
        # Networks and races open on other views, and only the plain contour is watched here.
        plain = {name: open_example(name) for name in examples()}
        names = [name for name, one in plain.items() if not (one.problem.hidden or one.runs[1:])]
        peaks = []
        for done in range(1, 1001):
            made = partial(open_experiment, *data(2000, 2, "logistic", done))
            experiment = (
                made() if done % 2 else open_experiment(example=names[done // 2 % len(names)])
            )
            watched.shows(partial(watched.store.open, experiment, playing=True))
            watched.wait(0.03)
            peaks += [peak_megabytes()] * (done in (500, 1000))
        return peaks


if __name__ == "__main__":
    serve(globals())
