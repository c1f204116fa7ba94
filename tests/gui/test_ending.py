"""The command, in a process of its own: ended from outside, and started again."""

import json
import os
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from gdviz.engine.experiment.opening import open_document
from gdviz.engine.saving import save_document

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs signals and XDG folders")

# Runs the command. Once the window is ready, does what the test says and prints what it holds.
SCRIPT = """
import faulthandler, json, pathlib, sys
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from gdviz.cli import main
from gdviz.common.errors import TooManyIterations
from gdviz.data.edits import delete_row
from gdviz.engine.analysis import results
from gdviz.gui.shell.application import application
from gdviz.gui.export.dialog import ExportDialog

def limited(experiment, earlier, plan_runs=results.plan_runs):
    if (experiment.iterations or 0) > 5000:
        raise TooManyIterations("Too many.", 5000)
    return plan_runs(experiment, earlier)

def tell(state):
    runs, iterations = len(state.experiment.runs), state.experiment.iterations
    print(json.dumps([runs, state.cursor, iterations, state.unsaved]), flush=True)

def look():
    for window in QApplication.topLevelWidgets():
        if hasattr(window, "store") and window.isVisible() and not window.store.state.task:
            timer.stop()
            QTimer.singleShot(100, lambda: tell(window.store.state))
            return exec(sys.argv[1])

faulthandler.dump_traceback_later(40, exit=True)  # a fault must not hang the test
results.plan_runs = limited
timer = QTimer(application(), interval=20, timeout=look)
timer.start()
main(sys.argv[2:])
"""
TWO_RUNS = "window.commands['add_run'].trigger()\nwindow.player.seek(7)\n"
EDIT = "window.store.edit_table(lambda table: delete_row(table, 0))\n"
BUSY = {
    "asking": "window.close()",
    "exporting": "window.commands['export'].trigger()\n"
    "dialog = window.findChild(ExportDialog)\n"
    "dialog._begin(pathlib.Path('run.gif'), 'window', (1920, 1080))",
}


@contextmanager
def started(folder, action="", *arguments):
    command = [sys.executable, "-c", SCRIPT, action, *arguments]
    env = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, cwd=folder, env=env, text=True, **pipes) as process:
        try:
            yield process, json.loads(process.stdout.readline())
        finally:
            process.kill()


def shelved(folder):
    return [json.loads(file.read_text())["label"] for file in folder.rglob("shelf.json")]


def test_work_comes_back_after_a_kill_unless_an_option_is_given(tmp_path, qtbot):
    with started(tmp_path, TWO_RUNS):
        qtbot.waitUntil(lambda: [label["runs"] for label in shelved(tmp_path)] == [2])
    with started(tmp_path) as (_, seen):
        assert seen == [2, 7, None, False]
    with started(tmp_path, "", "--seed", "0") as (_, seen):
        assert seen == [1, 0, None, False]


@pytest.mark.parametrize(("ending", "busy"), [("SIGINT", "asking"), ("SIGTERM", "exporting")])
def test_a_signal_closes_the_window_and_keeps_the_work(tmp_path, qtbot, ending, busy):
    save_document(tmp_path / "a.gdviz", open_document(example="iris", iterations=9000))
    with started(tmp_path, TWO_RUNS + EDIT + BUSY[busy], "a.gdviz") as (process, seen):
        assert seen == [2, 7, 5000, True]  # past the memory limit, it opens with fewer iterations
        if busy == "exporting":
            qtbot.wait(500)  # into the frames
        process.send_signal(signal.Signals[ending])
        assert process.wait(5) == 128 + signal.Signals[ending]
        assert "Traceback" not in process.stderr.read()
    assert [(label["runs"], label["unsaved"]) for label in shelved(tmp_path)] == [(2, True)]
    assert not [*tmp_path.rglob(".gdviz-*"), *tmp_path.glob("run.gif")]
