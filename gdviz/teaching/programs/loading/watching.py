"""Looks into a program's loops as they run, and ends those that would go on too long."""

import sys
import time
from collections.abc import Collection, Iterable, Iterator, Mapping
from types import FrameType
from typing import Any

import numpy as np

from gdviz.common.arrays import Floats
from gdviz.teaching.programs.loading.roles import PARAMETERS, role_of

Values = dict[str, Floats]
LONG = 13  # rounds, which is more than a loop over a tiny problem's rows makes
MAX_ROUNDS = 4000  # of all loops, in one call on a tiny problem
MAX_LISTED = 10_000
KEPT = 4  # snapshots of each loop, which is three steps


class StopCall(BaseException):
    """Ends a call. The program's own `except Exception` lets it pass."""


class InfiniteLoop(BaseException):
    def __init__(self, line: int) -> None:
        self.line = line


class Watch:
    """For one call. Loops are known by their line.

    With `follow`, it keeps the variables at the first rounds of each loop, and ends the call in the
    first long one. If that is known, as `long`, the call ends after its first few steps.
    """

    def __init__(self, follow: bool = False, long: int | None = None) -> None:
        self.snapshots: dict[int, list[Values]] = {}
        self.long, self._follow, self._budget = long, follow, MAX_ROUNDS
        self._rounds: dict[int, int] = {}
        self._left: set[int] = set()

    def each(self, line: int, items: Iterable[Any]) -> Iterator[Any]:
        """Stands around what a `for` loop goes through."""
        frame = sys._getframe(1)
        if self._rounds.pop(line, None):
            self._left.add(line)
        for item in items:
            self._tick(line, frame, counted=True)
            yield item
        self._tick(line, frame, counted=True)

    def again(self, line: int, condition: Any) -> Any:
        """Stands around the test of a `while` loop."""
        self._tick(line, sys._getframe(1), counted=False)
        if not condition:
            self._rounds.pop(line, None)
            self._left.add(line)
        return condition

    def _tick(self, line: int, frame: FrameType, counted: bool) -> None:
        self._rounds[line] = rounds = self._rounds.get(line, 0) + 1
        self._budget -= 1
        if self._budget < 0:
            raise StopCall if counted else InfiniteLoop(line)
        if not self._follow:
            return
        snapshots, is_long = self.snapshots.setdefault(line, []), line == self.long
        if (is_long or line not in self._left) and len(snapshots) < KEPT:
            snapshots.append(variables(frame))
        if is_long and len(snapshots) == KEPT:
            raise StopCall
        if rounds == LONG and not self.long and (counted or moving(snapshots)):
            self.long = line
            raise StopCall


class LongWatch(Watch):
    """Keeps a few variables at each round of one loop, on real data."""

    def __init__(self, loop: int, names: Collection[str], rounds: int, until: float) -> None:
        super().__init__()
        self.long, self._names, self._most, self._until = loop, names, rounds, until

    def _tick(self, line: int, frame: FrameType, counted: bool) -> None:
        snapshots = self.snapshots.setdefault(line, [])
        if line == self.long:
            snapshots.append(variables(frame, self._names))
        if len(snapshots) == self._most or time.process_time() > self._until:
            raise StopCall


def variables(frame: FrameType, only: Collection[str] | None = None) -> Values:
    """The numbers that a function holds, the globals that it names, and any global parameters."""
    named = frame.f_code.co_names
    outer = {k: v for k, v in frame.f_globals.items() if k in named or role_of(k) in PARAMETERS}
    return numbers_in(outer | dict(frame.f_locals), only)


def numbers_in(
    named: Mapping[str, Any], only: Collection[str] | None = None, prefix: str = ""
) -> Values:
    """Copies, also from inside `self` and dictionaries."""
    found: Values = {}
    for key, value in named.items():
        name = f"{prefix}{key}"
        if isinstance(value, dict) or (name == "self" and hasattr(value, "__dict__")):
            if prefix.count(".") < 2 and not name.startswith("__"):
                inside = value if isinstance(value, dict) else vars(value)
                found |= numbers_in(inside, only, f"{name}.")
        elif (only is None or name in only) and (array := as_numbers(value)) is not None:
            found[name] = array
        if isinstance(value, list) and value and isinstance(value[-1], np.ndarray):  # a history
            found |= numbers_in({f"{key}[-1]": value[-1]}, only, prefix)
    return found


def as_numbers(value: Any) -> Floats | None:
    numeric = isinstance(value, int | float | list | tuple) or hasattr(value, "__array__")
    if isinstance(value, bool | type) or not numeric:
        return None
    if isinstance(value, list | tuple) and len(value) > MAX_LISTED:
        return None
    try:
        return np.array(value, dtype=float)
    except (TypeError, ValueError, OverflowError):
        return None


def steady(snapshots: list[Values]) -> dict[str, int]:
    """The sizes of the variables that are there throughout, and keep their size."""
    sizes = {name: value.size for name, value in snapshots[0].items()}
    return {
        name: size
        for name, size in sizes.items()
        if all(name in one and one[name].size == size for one in snapshots)
    }


def moving(snapshots: list[Values]) -> list[str]:
    """The steady variables whose values change."""
    return [
        name for name in steady(snapshots) if len({one[name].tobytes() for one in snapshots}) > 1
    ]
