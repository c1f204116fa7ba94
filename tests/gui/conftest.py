"""Windows for tests. pytest-qt fails a test on an exception in a slot; these add leaked threads."""

import gc
import threading
import time

import pytest
from PySide6.QtCore import QEvent, QObject, QPoint, QSettings, Qt, QThread
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox

from gdviz.common.errors import TooManyIterations
from gdviz.engine.experiment.opening import open_experiment
from gdviz.engine.runs.planning import plan_runs
from gdviz.gui.background.jobs import Job
from gdviz.gui.export.files import export_figure
from gdviz.gui.shell.app import open_window
from gdviz.gui.shell.window import MainWindow
from tests.gui.cases import EXTREMES

LESS_WORK = {
    "engine.runs.recording.MAX_UNASKED": 300,
    "engine.runs.recording.NETWORK_BUDGET": 100,
    "engine.analysis.results.LOOK_AHEAD": 0.03,
    "engine.analysis.findings.trials.MAX_ITERATIONS": 300,
    "engine.analysis.swarm.MAX_ITERATIONS": 30,
    "engine.analysis.swarm.MAX_STARTS": 200,
    "engine.analysis.cost_grid.MAX_WORK": 1e8,
    "engine.analysis.cost_grid.MAX_NETWORK_WORK": 3e7,
    "engine.sweeps.rates.LONGEST_TUNING": 50,
    "engine.sweeps.rates.RATES": 12,
    "engine.sweeps.rates.FEW_RATES": 4,
    "engine.sweeps.rates.MAP_SIDE": 4,
    "engine.sweeps.rates.SMALL_MAP_SIDE": 2,
    "teaching.races.loops.LONGEST": 0.005,
    "teaching.races.closed_form.LONGEST": 0.005,
    "data.encoding.MAX_COLUMNS": 300,
    "gui.export.formats.FRAME_MS": 3000,
    "gui.gallery.thumbnail.MAX_ITERATIONS": 20,
}


@pytest.fixture(params=range(len(EXTREMES)))
def extreme(request):
    return EXTREMES[request.param]


@pytest.fixture(autouse=True)
def private_folders(tmp_path, monkeypatch):
    """Settings and recovery files go to a scratch folder."""
    for name in ("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    monkeypatch.setattr(
        "gdviz.gui.controllers.shelves.QStandardPaths.writableLocation",
        lambda _: str(tmp_path / "home"),
    )
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path / "home"))


@pytest.fixture(autouse=True, scope="module")
def quick_collections():
    """`launch` collects garbage twice. It need not look through all that the session holds."""
    gc.freeze()
    yield
    gc.unfreeze()


@pytest.fixture(autouse=True)
def no_collections():
    """As in the app: a widget that is freed on another thread crashes Qt."""
    gc.disable()
    yield
    gc.enable()


def delete(window):
    """PySide keeps the Python side of a deleted window, with its pictures, for good."""
    parts = [window, *window.findChildren(QObject)]
    window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    for part in parts:
        vars(part).clear()


def under_way(window):
    """What the window still waits for, if anything."""
    state = window.store.state
    if not state.settled or (not state.results.finished and state.cursor > state.results.last):
        return "the run"
    if not (state.results.tried or state.dragging):
        return "the remedies"
    return [job.parent() for job in window.findChildren(Job) if job.busy]


@pytest.fixture
def settle(qtbot):
    """`settle(window)` waits for the worker and every job, and paints what has changed."""

    def wait(window):
        began = time.perf_counter()
        while work := under_way(window):
            waited = time.perf_counter() - began
            assert waited < 60, (work, window.store.state.experiment)
            qtbot.wait(min(2 + round(100 * waited), 30))  # each look takes a millisecond
        QApplication.sendPostedEvents(None, QEvent.Type.UpdateRequest)
        return window.store.state

    return wait


@pytest.fixture
def launch(qtbot, settle, monkeypatch):
    """`launch(...)` takes what `gdviz.fit` does, and opens a window on it."""
    windows, threads = [], set(threading.enumerate())
    monkeypatch.setattr("gdviz.gui.background.worker.BEFORE_REMEDIES", 0)
    monkeypatch.setattr("gdviz.gui.background.worker.AT_LEISURE", 0)
    monkeypatch.setattr("gdviz.gui.widgets.rate.BEFORE_TRIALS_MS", 10**6)  # few tests need zones
    gc.collect()
    gc.freeze()

    def launch(*args, **options):
        window = open_window(open_experiment(*args, **options))
        windows.append(window)
        window.showNormal()
        window.resize(1280, 720)
        qtbot.waitUntil(lambda: window.isActiveWindow() or window.isHidden())
        settle(window)
        return window

    yield launch
    monkeypatch.setattr(QMessageBox, "exec", lambda _: QMessageBox.StandardButton.Discard)
    for window in windows:
        qtbot.keyRelease(window, Qt.Key.Key_Control)  # or Qt takes it as held in the next test
        assert window.close()
        assert not [thread for thread in window.findChildren(QThread) if thread.isRunning()]
        delete(window)
    gc.collect()
    lasting = "gdviz-maths", "Dummy"  # the shared pool, and Python's record of a QThread
    for thread in set(threading.enumerate()) - threads:
        if not thread.name.startswith(lasting):
            thread.join(10)  # a cancelled export's compression is left to end by itself
            assert not thread.is_alive()


@pytest.fixture
def unseen(monkeypatch):
    """For tests that look at no picture: drawing takes most of a window's time."""
    for method in "show", "showNormal", "grab":
        monkeypatch.setattr(MainWindow, method, lambda _: None)


@pytest.fixture
def less_work(monkeypatch):
    """For tests that go through every page: the same code, with smaller budgets."""
    for name, value in LESS_WORK.items():
        monkeypatch.setattr(f"gdviz.{name}", value)


@pytest.fixture
def window(launch):
    return launch(example="homes")


@pytest.fixture
def enter(qtbot, settle):
    """`enter(window, field, text)` types over what the field holds, and presses Enter."""

    def enter(window, field, text):
        field.setFocus()
        field.selectAll()
        qtbot.keyClick(field, Qt.Key.Key_Delete)
        qtbot.keyClicks(field, text)
        qtbot.keyClick(field, Qt.Key.Key_Return)
        return settle(window)

    return enter


@pytest.fixture
def pixel():
    """`pixel(view, (x, y))` is where a view draws that point."""
    return lambda view, place: QPoint(*view.view.pixels(place).round().astype(int).tolist())


@pytest.fixture
def draw(qapp, tmp_path):
    def draw(window, name, view, size=(640, 400)):
        for _ in export_figure(tmp_path / name, window.store.state, view, size, window.page):
            qapp.processEvents()
        return tmp_path / name

    return draw


class User:
    """Gives `answers` to the questions in turn, and `path` to every file dialog."""

    def __init__(self):
        self.answers, self.asked, self.path = [], [], None

    def answer(self, box):
        self.asked.append(box.text())
        return self.answers.pop(0)


@pytest.fixture
def user(monkeypatch):
    user = User()
    monkeypatch.setattr(QMessageBox, "exec", lambda box: user.answer(box))
    monkeypatch.setattr(QFileDialog, "exec", lambda _: bool(user.path))
    monkeypatch.setattr(QFileDialog, "selectedFiles", lambda _: [str(user.path)])
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(user.path), ""))
    monkeypatch.setattr("gdviz.gui.controllers.shelving.DELAY_MS", 0)
    return user


@pytest.fixture
def source(tmp_path):
    (path := tmp_path / "d.csv").write_text("size,price\n1,3\n2,5\n4,6\n")
    return path


@pytest.fixture
def memory_limit(monkeypatch):
    """After `memory_limit(most)`, planning refuses more iterations than that."""

    def limit(most):
        def limited(experiment, *earlier):
            if (experiment.iterations or 0) > most:
                raise TooManyIterations("Too many.", most)
            return plan_runs(experiment, *earlier)

        for module in ("experiment.opening", "analysis.results"):
            monkeypatch.setattr(f"gdviz.engine.{module}.plan_runs", limited)

    return limit
