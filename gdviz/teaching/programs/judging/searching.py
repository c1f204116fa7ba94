"""Finds the shapes of data in which a routine works."""

import re
import time
from dataclasses import dataclass
from typing import get_args

from gdviz.teaching.programs.judging.checks import Check, Outcome, Status
from gdviz.teaching.programs.judging.layouts import Layout, layouts_for
from gdviz.teaching.programs.judging.problems import (
    LINEAR,
    LOGISTIC,
    SOFTMAX,
    SQUARED_SIGMOID,
    LossName,
)
from gdviz.teaching.programs.loading.program import Unavailable
from gdviz.teaching.programs.loading.routines import Routine
from gdviz.teaching.programs.loading.watching import InfiniteLoop

MAX_STUCK = 6  # layouts
MAX_SECONDS = 1.5
_SIGMOID = re.compile(r"sigm|logist|expit|logit|exp\(|\be ?\*\*")
_SOFTMAX = re.compile(r"softmax|one_?hot|multinomial")
_LINEAR = re.compile(r"linear.?reg|least.?sq|mse|squared")
_COUNTS_FEATURES = re.compile(
    r"shape\[1\]|, \w+\)? = \w+\.shape|len\((w|theta|x\[0\])\)"
    r"|(@ |dot\((\w+, )?)(self\.)?(w|weights|theta)\b"
)


@dataclass(frozen=True, eq=False)
class Trial:
    """A check in each layout that was tried, the best outcome first."""

    check: Check
    outcomes: list[Outcome]
    expected: bool = True  # the routine's name or arguments say that it is this quantity

    @property
    def best(self) -> Outcome:
        return self.outcomes[0]

    @property
    def right(self) -> bool:
        return self.best.right

    @property
    def routine(self) -> Routine:
        return self.check.routine


def search(check: Check, expected: bool = True, layouts: list[Layout] | None = None) -> Trial:
    """Try its layouts until one is right."""
    routine, outcomes, stuck = check.routine, list[Outcome](), 0
    every = (layout for loss in _losses_for(routine) for layout in layouts_for(routine, loss))
    until = time.process_time() + MAX_SECONDS
    for layout in layouts or every:
        outcome = check.attempt(layout)
        if is_degenerate(outcome, routine) or _hides(outcome, outcomes, routine):
            continue
        if outcome.right or (isinstance(outcome.error, Unavailable) and layout.kind != "frame"):
            return Trial(check, [outcome], expected)
        outcomes.append(outcome)
        stuck += isinstance(outcome.error, InfiniteLoop | MemoryError)
        if stuck > MAX_STUCK:
            break
        if time.process_time() > until:  # one of the other layouts could be right
            slow = Outcome("raised", layout, error=Unavailable("it is too slow"))
            return Trial(check, [slow], expected)
    outcomes.sort(key=lambda outcome: get_args(Status).index(outcome.status))
    return Trial(check, outcomes or [Outcome("unread", layout)], expected)


def _losses_for(routine: Routine) -> list[LossName]:
    text, whole = routine.text, routine.program.source.text.lower()
    if _SOFTMAX.search(text):
        return [SOFTMAX, LOGISTIC]
    if _SIGMOID.search(text):
        return [LOGISTIC, SQUARED_SIGMOID, SOFTMAX]
    if "log(" in text:
        return [LOGISTIC, SOFTMAX, LINEAR]
    if routine.count("prediction"):
        first = [LOGISTIC, LINEAR] if _SIGMOID.search(whole) else [LINEAR, LOGISTIC]
        return [*first, SOFTMAX]
    return [LOGISTIC, LINEAR] if _SIGMOID.search(whole) and not _LINEAR.search(whole) else [LINEAR]


def is_degenerate(outcome: Outcome, routine: Routine) -> bool:
    """Whether it fits in a layout so special that many a wrong formula would."""
    layout, place = outcome.layout, outcome.place
    if not place or outcome.status == "differs":
        return False
    columns = (place.packing or layout.packing).columns(layout.n)
    lone = len(columns) == 1 and not layout.packing.parts[1:]
    return bool(
        (lone and (layout.X != "flat" or re.search(r"@|dot\(|\[j\]", routine.text)))
        or ((layout.X, layout.n, layout.ones) == ("columns", 1, False) and "len(" in routine.text)
    )


def _hides(outcome: Outcome, earlier: list[Outcome], routine: Routine) -> bool:
    """Whether it is right only because this layout hides a mistake that an earlier one showed."""
    if not outcome.right:
        return False
    layout = outcome.layout
    if scaled := [one.layout.n for one in earlier if one.status == "scaled"]:
        # It divides by the wrong length, which may now be 1.
        return layout.n < max(scaled) or outcome.convention.summed
    wider = any(one.status == "differs" and one.layout.n > max(layout.n, 2) for one in earlier)
    return wider and bool(_COUNTS_FEATURES.search(routine.text))  # as with X[i, 0] for X[i, j]
