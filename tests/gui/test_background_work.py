"""The worker and the tasks, as the window meets them."""

import threading
import weakref

import pytest
from PySide6.QtCore import QThread
from PySide6.QtWidgets import (
    QApplication,
)

from gdviz.engine.analysis import results
from gdviz.gui.background.worker import Worker
from gdviz.gui.state.state import Task


def test_coming_back_to_an_experiment_whose_results_were_dropped(window, qtbot, settle):
    store = window.store
    window.worker.advanced.disconnect()
    with qtbot.waitSignal(window.worker.advanced, check_params_cb=lambda sent: sent.tried):
        store.edit(lambda e: e.with_method(lr=0.3))
    assert not store.state.settled
    window.worker.advanced.connect(store.take_results)
    store.undo()
    store.redo()
    assert settle(window).results.trace.plan.segment.lr == 0.3


@pytest.mark.parametrize(("error", "said"), [(MemoryError, "memory"), (KeyError, "a bug")])
def test_a_task_that_fails_ends(window, qtbot, settle, error, said):
    def fail():
        raise error

    with qtbot.captureExceptions() as crashes:
        window.store.begin(Task("Failing", fail, print))
        state = settle(window)
    assert state.task is None and said in state.message.text
    assert len(crashes) == (error is KeyError)


def test_the_work_on_old_data_is_freed_at_once(window, settle):
    old = weakref.ref(window.store.state.results.trace.landscape)
    window.sources.open_example("iris")
    settle(window)
    assert old() is None  # although the collector is off


def test_old_views_are_veiled_during_a_slow_change(window, qtbot, settle, monkeypatch):
    ready, switch = threading.Event(), results.Descents.switch
    monkeypatch.setattr(results.Descents, "switch", lambda *args: ready.wait(20) and switch(*args))
    window.sources.open_example("iris")
    qtbot.waitUntil(window.workspace.busy_overlay.isVisible)
    ready.set()
    settle(window)
    assert not window.workspace.busy_overlay.isVisible()


def test_the_worker_waits_for_the_cursor(launch, monkeypatch, qtbot, settle):
    asleep, wait = threading.Event(), threading.Event.wait

    def note_a_sleep(event, timeout=None):
        if timeout is None and isinstance(QThread.currentThread(), Worker):
            asleep.set()
        return wait(event, timeout)

    monkeypatch.setattr(threading.Event, "wait", note_a_sleep)
    monkeypatch.setattr(results, "LOOK_AHEAD", 0.005)
    window = launch(example="homes", iterations=20_000)
    qtbot.waitUntil(asleep.is_set, timeout=30_000)
    QApplication.processEvents()
    assert 0 < window.store.state.results.last < 20_000
    window.player.go_to_end()
    assert settle(window).t == 20_000


def test_a_fault_in_the_worker_is_raised_and_the_window_goes_on(window, monkeypatch, qtbot, enter):
    with monkeypatch.context() as patch, qtbot.captureExceptions() as raised:
        patch.setattr(results, "plan_runs", lambda *_: patch.undo() or 1 / 0)
        enter(window, window.hyperparameters.form.fields["lr"], "0.1")
    assert [kind for kind, _, _ in raised] == [ZeroDivisionError]
    state = enter(window, window.hyperparameters.form.fields["lr"], "0.2")
    assert state.results.trace.plan.segment.lr == 0.2


def test_an_edit_cancels_tuning(window, settle):
    window.commands["tune"].trigger()
    assert window.store.state.task
    window.store.edit(lambda experiment: experiment.with_method(lr=0.01))
    assert window.store.state.task is None
    assert settle(window).experiment.run.method.lr == 0.01
