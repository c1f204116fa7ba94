"""Long work reports how far it is; whoever listens may show that, or cancel the work."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_listener: ContextVar[Callable[[float], None] | None] = ContextVar("listener", default=None)

# Called between blocks of long work. A thread sets its own, to let a more urgent one go first.
pause: ContextVar[Callable[[], None]] = ContextVar("pause", default=lambda: None)


class Cancelled(BaseException):
    """Raised by a listener to abandon the work. Like Ctrl-C, `except Exception` lets it pass."""


def report(fraction: float) -> None:
    """Say that `fraction` (0 to 1) of the current work is done. May raise `Cancelled`."""
    if listener := _listener.get():
        listener(fraction)


@contextmanager
def listening(listener: Callable[[float], None]) -> Iterator[None]:
    """Send this thread's reports to `listener`."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
