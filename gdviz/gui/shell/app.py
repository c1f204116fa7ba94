"""Opening the window, and running it until it closes."""

import gc
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Unpack

from PySide6.QtCore import (
    QEventLoop,
    Qt,
    QTimer,
)

from gdviz.common.errors import TooManyIterations
from gdviz.engine.analysis.results import Descents
from gdviz.engine.experiment.experiment import Experiment
from gdviz.engine.experiment.opening import with_fewer_iterations
from gdviz.engine.saving import Document
from gdviz.gui.background.worker import Worker
from gdviz.gui.controllers.question import recalled
from gdviz.gui.dialogs.crash import show_crash
from gdviz.gui.layout.pages import cursor_to_compute
from gdviz.gui.shell.application import application
from gdviz.gui.shell.signals import on_ending_signals
from gdviz.gui.shell.window import MainWindow
from gdviz.gui.state.answers import remembered
from gdviz.gui.state.fields import StateFields, state_of
from gdviz.gui.state.preferences import Preferences
from gdviz.gui.state.state import State
from gdviz.gui.state.store import Store
from gdviz.maths.speed.threads import single_threaded_blas

# Each Python paint callback waits for the worker to give up the interpreter.
SWITCH_INTERVAL = 5e-5
MAX_HOLD_BACK = 0.3  # seconds


def open_window(experiment: Experiment, **initial: Unpack[StateFields]) -> MainWindow:
    """`initial` sets fields of the window's state."""
    window = _make_window(experiment, **initial)
    window.show()
    return window


def _make_window(experiment: Experiment, **initial: Unpack[StateFields]) -> MainWindow:
    application()
    preferences, descents = Preferences(), Descents(experiment)
    initial.setdefault("theme", preferences.theme)
    store = Store(State(experiment, descents.results(), **initial))
    return MainWindow(store, Worker(store, descents, cursor_to_compute), preferences)


def _window_on(
    document: Document, saved_file: Path | None, **initial: Unpack[StateFields]
) -> MainWindow:
    try:
        return _make_window(document.experiment, **state_of(document, saved_file) | initial)
    except TooManyIterations as error:
        if not saved_file:
            raise
        document = with_fewer_iterations(document, error)
    return _make_window(document.experiment, **state_of(document, saved_file) | initial)


def _begin(window: MainWindow, document: Document, then_open: Path | None) -> None:
    if then_open:
        window.sources.open_file(then_open)
    elif not window.recovery.offer():
        window.sources.question.ask(document)


def _resume(window: MainWindow) -> None:
    """The window waits a moment for the earlier work, so that the first example does not flash."""
    until = time.perf_counter() + MAX_HOLD_BACK

    def show_when_ready() -> None:
        state = window.store.state
        if (state.settled and not state.task) or time.perf_counter() > until:
            window.show()
        else:
            QTimer.singleShot(5, window, show_when_ready)

    try:
        window.recovery.resume()
    finally:
        show_when_ready()


@contextmanager
def sharing_the_cores() -> Iterator[None]:
    """From before the first worker starts: limiting BLAS in the middle of a product can hang it."""
    interval = sys.getswitchinterval()
    sys.setswitchinterval(SWITCH_INTERVAL)
    try:
        with single_threaded_blas():
            yield
    finally:
        sys.setswitchinterval(interval)


@contextmanager
def tuned_interpreter(window: MainWindow) -> Iterator[None]:
    """Collect garbage only on this thread: on another, freeing a widget crashes Qt.

    Collection follows activity, so that an idle window sleeps."""
    from pyqtgraph.util.garbage_collector import GarbageCollector

    gc.freeze()
    collector = GarbageCollector()
    collector.timer.setSingleShot(True)

    def collect_soon() -> None:
        if not collector.timer.isActive():
            collector.timer.start()

    window.store.changed.connect(collect_soon)
    try:
        yield
    finally:
        collector.timer.timeout.disconnect()
        gc.unfreeze()
        gc.enable()


@sharing_the_cores()
def run(
    document: Document,
    saved_file: Path | None,
    then_open: Path | None = None,
    *,
    resume: bool = False,
    on_open: Callable[[], None] | None = None,
    **initial: Unpack[StateFields],
) -> None:
    """Show a window until it is closed. An unexpected error is reported, and the window goes on.

    With `resume`, the work that the user left takes the place of `document`, if there is any.
    It takes over the signals, the threads and the garbage collector, so the process must be ours.
    """
    if initial.get("theirs"):  # it was made for the problem as it stands
        document = replace(document, guess=None)
    elif not saved_file:
        document = recalled(document, remembered(Preferences()))
    window = _window_on(document, saved_file, **initial)
    window.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    loop = QEventLoop()
    window.destroyed.connect(loop.quit)
    if resume:
        QTimer.singleShot(0, window, partial(_resume, window))
    else:
        window.show()
        QTimer.singleShot(0, window, partial(_begin, window, document, then_open))
    QTimer.singleShot(0, window, window.greet)
    if on_open:
        QTimer.singleShot(0, window, on_open)
    hook, sys.excepthook = sys.excepthook, lambda _, error, __: show_crash(window, error)
    try:
        with on_ending_signals(window.interrupt), tuned_interpreter(window):
            loop.exec()
    finally:
        sys.excepthook = hook
