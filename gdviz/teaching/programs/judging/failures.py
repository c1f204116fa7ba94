"""What to say of a routine that raises, or never ends, in every layout."""

import re
import traceback
from typing import NamedTuple

from gdviz.teaching.programs.judging.searching import Trial
from gdviz.teaching.programs.loading.program import FILE, Unavailable
from gdviz.teaching.programs.loading.watching import InfiniteLoop

# Right code for Python 2, or for an older NumPy, may raise these.
_OF_ITS_TIME = re.compile(r"as an integer|converted to Python|must be integers|'(map|zip|range)'")


class Failure(NamedTuple):
    line: int | None
    words: str
    certain: bool = False  # no choice of shapes can be its cause


def failure(trial: Trial) -> Failure:
    routine = trial.routine
    errors = [outcome.error for outcome in trial.outcomes if outcome.error]
    for error in errors:
        if isinstance(error, InfiniteLoop):
            return Failure(error.line, "this loop never ends", certain=True)
        if isinstance(error, Unavailable):
            return Failure(None, str(error))
        if _is_unset(error, routine.program.source.text) and not routine.guessed:
            return Failure(line_of(error), stops(error), certain=True)
    if not errors:
        return Failure(None, "")
    # The layout that got furthest is likeliest to be the program's own.
    error = max(errors, key=line_of)
    always = len(errors) == len(trial.outcomes) and len({*map(stops, errors)}) == 1
    slip = isinstance(error, TypeError) and not _OF_ITS_TIME.search(str(error))
    certain = always and not routine.named(None) and not routine.guessed
    if certain and (slip or isinstance(error, SystemExit | MemoryError | RecursionError)):
        return Failure(line_of(error), stops(error), certain=True)
    words = f"on every shape of data that gdviz tried, {stops(error)}"
    return Failure(line_of(error) or None, words)


def stops(error: BaseException) -> str:
    return f"it stops with {type(error).__name__}: {str(error)[:200]}".rstrip(":. ")


def _is_unset(error: BaseException, text: str) -> bool:
    """Not a module or a helper, which may have been left in another file."""
    if type(error) is NameError:
        return not re.search(rf"\b{error.name}\b *[=.(]|import \*", text)
    return isinstance(error, UnboundLocalError)


def line_of(error: BaseException) -> int:
    """The last line of the program's own that it passed through."""
    frames = reversed([*traceback.walk_tb(error.__traceback__)])
    return next((line for frame, line in frames if frame.f_code.co_filename == FILE), 0)
