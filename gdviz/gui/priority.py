"""Background threads step aside while the window draws.

A frame hands back the interpreter at each of its hundreds of NumPy and Qt calls. With another
thread waiting for it, every one of those would cost a thread switch.
"""

import threading

from PySide6.QtCore import QTimer

LONGEST_WAIT = 0.05  # seconds, so that a busy window cannot starve its workers

_free = threading.Event()
_free.set()


def claim() -> None:
    """For the GUI thread: hold others back until what is now pending has been painted."""
    if _free.is_set():
        _free.clear()
        QTimer.singleShot(1, _free.set)  # at 0 it would come before the painting


def give_way() -> None:
    """For other threads, between pieces of work."""
    _free.wait(LONGEST_WAIT)
