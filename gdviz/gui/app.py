"""Opening the window, and running it until it closes."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import (
    QEventLoop,
    Qt,
    QTimer,
)

from gdviz.engine.experiment import Experiment
from gdviz.engine.saving import Document
from gdviz.engine.scene import Descents
from gdviz.gui.application import application
from gdviz.gui.dialogs.crash import show_crash
from gdviz.gui.preferences import Preferences
from gdviz.gui.state import State, state_of
from gdviz.gui.store import Store
from gdviz.gui.window import MainWindow
from gdviz.gui.worker import Worker
from gdviz.maths.threads import single_threaded_blas

# Each Python paint callback waits for the worker to give up the interpreter.
SWITCH_INTERVAL = 5e-5


def open_window(experiment: Experiment, **initial: Any) -> MainWindow:
    """`initial` sets fields of the window's state."""
    application()
    preferences, descents = Preferences(), Descents(experiment)
    store = Store(State(experiment, descents.scene(), theme=preferences.theme, **initial))
    window = MainWindow(store, Worker(store, descents), preferences)
    window.show()
    return window


@contextmanager
def tuned_interpreter(window: MainWindow) -> Iterator[None]:
    """Keep frames smooth, and collect garbage only on this thread: on another, freeing a widget
    crashes Qt. Collection follows activity, so that an idle window sleeps."""
    from pyqtgraph.util.garbage_collector import GarbageCollector

    interval = sys.getswitchinterval()
    sys.setswitchinterval(SWITCH_INTERVAL)
    gc.freeze()
    collector = GarbageCollector()
    collector.timer.setSingleShot(True)
    window.store.changed.connect(lambda: collector.timer.isActive() or collector.timer.start())
    try:
        with single_threaded_blas():
            yield
    finally:
        collector.timer.timeout.disconnect()
        gc.unfreeze()
        gc.enable()
        sys.setswitchinterval(interval)


def run(
    document: Document, saved_file: Path | None, then_open: Path | None = None, **initial: Any
) -> None:
    """Show a window until it is closed. An unexpected error is reported, and the window goes on."""
    window = open_window(document.experiment, **state_of(document, saved_file), **initial)
    window.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    loop = QEventLoop()
    window.destroyed.connect(loop.quit)
    first = partial(window.sources.open_file, then_open) if then_open else window.recovery.offer
    QTimer.singleShot(0, window, first)

    def report(kind: type[BaseException], error: BaseException, _: object) -> None:
        window.close() if kind is KeyboardInterrupt else show_crash(window, error)

    hook, sys.excepthook = sys.excepthook, report
    try:
        with tuned_interpreter(window):
            loop.exec()
    finally:
        sys.excepthook = hook
