"""Starting Qt safely, and running a window in it."""

import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import (
    QEventLoop,
    QMessageLogContext,
    Qt,
    QTimer,
    QtMsgType,
    qInstallMessageHandler,
)
from PySide6.QtWidgets import QApplication

from gdviz.common.errors import InputError
from gdviz.engine.experiment import Experiment
from gdviz.engine.saving import Document
from gdviz.gui.advice import MISSING_LIBRARY, NO_DISPLAY
from gdviz.gui.dialogs.help import show_crash
from gdviz.gui.preferences import Preferences
from gdviz.gui.state import state_of
from gdviz.gui.store import Store
from gdviz.gui.window import MainWindow
from gdviz.maths.threads import single_threaded_blas

# Each Python paint callback waits for the worker to give up the interpreter.
SWITCH_INTERVAL = 5e-5


def application(*, headless: bool = False) -> QApplication:
    if isinstance(running := QApplication.instance(), QApplication):
        return running
    displays = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    if not headless and sys.platform == "linux" and not any(map(os.environ.get, displays)):
        raise InputError(NO_DISPLAY)
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_ShareOpenGLContexts)
    with _advice_on_abort():
        app = QApplication(["gdviz", *["-platform", "offscreen"] * headless])
    app.setStyle("Fusion")
    return app


@contextmanager
def _advice_on_abort() -> Iterator[None]:
    """Qt aborts when it cannot start, and blames xcb-cursor whatever the cause."""
    heard: list[str] = []

    def listen(kind: QtMsgType, context: QMessageLogContext, message: str) -> None:
        heard.append(message)
        if kind == QtMsgType.QtFatalMsg:
            advice = NO_DISPLAY if "connect to display" in " ".join(heard) else MISSING_LIBRARY
            print(f"gdviz: {advice}", file=sys.stderr, flush=True)
            os._exit(2)

    before = qInstallMessageHandler(listen)
    try:
        yield
    finally:
        qInstallMessageHandler(before)


def open_window(experiment: Experiment, **initial: Any) -> MainWindow:
    """`initial` sets fields of the window's state."""
    application()
    preferences = Preferences()
    window = MainWindow(Store(experiment, theme=preferences.theme, **initial), preferences)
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
