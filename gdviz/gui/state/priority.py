"""Background threads step aside while the window draws.

A frame hands back the interpreter at each of its hundreds of NumPy and Qt calls. With another
thread waiting for it, every one of those would cost a thread switch.
"""

import threading
import time
from functools import cache

from PySide6.QtCore import QTimer

from gdviz.common.progress import Cancelled

LONGEST_WAIT = 0.25  # seconds for each claim, so that a busy window cannot starve its workers
_free = threading.Event()
_free.set()
_claimed_until = 0.0


def claim() -> None:
    """For the GUI thread: hold others back until what is now pending has been painted."""
    global _claimed_until
    if _free.is_set():
        _claimed_until = time.perf_counter() + LONGEST_WAIT
        _free.clear()
        _release().start()


@cache
def _release() -> QTimer:
    timer = QTimer(singleShot=True, interval=1)  # at 0 it would come before the painting
    timer.timeout.connect(_free.set)
    return timer


def give_way() -> None:
    """For other threads, between pieces of work.

    A claim runs out by itself, because its timer cannot fire while the GUI thread waits for us.
    """
    _free.wait(max(_claimed_until - time.perf_counter(), 0))


def between_blocks(cancelled: threading.Event) -> None:
    """What a background thread does at each pause in long work."""
    if cancelled.is_set():
        raise Cancelled
    give_way()
