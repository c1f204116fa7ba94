"""The one error that bad input raises."""

from collections.abc import Callable, Collection
from itertools import islice
from typing import Any

NO_MEMORY = "There is not enough memory for that. Use fewer rows, features or iterations."


class InputError(ValueError):
    """Something the user gave cannot be used. The message names the cause.

    `option` names the setting that would mend it, so that the window can point at its field.
    `hint` says how on the command line. It ends `str(error)`; the window shows `message` alone.
    """

    def __init__(self, message: str, option: str | None = None, *, hint: str = "") -> None:
        super().__init__(f"{message} {hint}" if hint else message)
        self.message, self.option, self.hint = message, option, hint


def as_refusal(error: BaseException) -> InputError | None:
    """What to tell the user, unless `error` is a fault in gdviz."""
    if isinstance(error, MemoryError):
        return InputError(NO_MEMORY)
    return error if isinstance(error, InputError) else None


def listing(names: Collection[Any], most: int = 12, text: Callable[[Any], str] = str) -> str:
    """Names for a message: "a, b, c and 40 more"."""
    shown = ", ".join(map(text, islice(names, most)))
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"


def require_choice(value: object, choices: Collection[str], option: str) -> None:
    if not isinstance(value, str) or value not in choices:
        raise InputError(
            f"Unknown {option} “{value}”. Choose from: {listing(choices, 30)}.", option
        )


class TooManyIterations(InputError):
    """The runs would not fit in memory. With `most` iterations they would."""

    def __init__(self, message: str, most: int = 0) -> None:
        super().__init__(message, "iterations")
        self.most = most
