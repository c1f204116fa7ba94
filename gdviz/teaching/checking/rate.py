"""Find the learning rate that a history was made with."""

import math
from functools import reduce

import numpy as np

from gdviz.common.arrays import Floats
from gdviz.engine.runs.plan import RunPlan
from gdviz.teaching.checking.history import History
from gdviz.teaching.checking.misfit import ANCHORS, first_miss, misfits
from gdviz.teaching.checking.numbering import Numbering
from gdviz.teaching.checking.replay import Replay

DECADES = 7  # searched on each side of the plan's own rate
FIRST_WORK, MAX_WORK = 1e9, 2e11  # multiplications: the first round's aim, and any round's limit
STEP_WORK = 300  # what a step costs besides its gradient
ROUNDS = 40
SAFETY = 4  # how much faster than beside the best rate the misfit may fall between two rates


def find_rate(plan: RunPlan, history: History, numbering: Numbering) -> float | None:
    """The roundest rate that reproduces `history`, if there is one.

    Each round replays many rates at once, and narrows to the best. More rows join in only once
    some rate fits the first ones, so a history that no rate explains is given up cheaply.
    """
    moved = np.where(numbering.of_parameters > 0, history.given.sum(axis=1), 0).cumsum()
    if moved[-1] < 2:  # some rate fits any one number
        return None
    rows = min(int(np.searchsorted(moved, 3)) + 1, len(history))

    def work(rows: int) -> float:
        """For one rate."""
        return (plan.work + STEP_WORK) * (int(numbering.of_parameters[rows - 1]) + 1)

    power = math.floor(math.log10(plan.segment.lr))
    decades = range(max(power - DECADES, -300), min(power + DECADES, 300))
    per_decade = FIRST_WORK / work(rows) / (2 * DECADES)
    fine = per_decade >= 90
    between = range(10, 100) if fine else np.geomspace(10, 99, int(per_decade)).astype(int)
    mantissas = sorted({10, 15, 20, 30, 50, 70, *between})
    rates = np.array([float(f"{m}e{decade - 1}") for decade in decades for m in mantissas])
    for _ in range(ROUNDS):
        if not len(rates) or work(rows) * len(rates) > MAX_WORK:
            return None
        replay = Replay(plan, [numbering], rates=rates, twins=rows > ANCHORS)
        blocks = misfits(replay, history, numbering, rows)
        worst = reduce(np.maximum, (block.misfit.max(axis=(0, 2)) for block in blocks))
        near = np.flatnonzero(worst <= max(worst.min(), 1))
        fits = worst.min() <= 1
        if fits:
            rate = min(rates[near].tolist(), key=_digits)
            alone = Replay(plan, [numbering], rates=np.array([rate]))
            if not (miss := first_miss(alone, history, numbering)):
                return float(rate)
            rows = max(miss.row + 1, min(2 * rows, len(history)))
        around = slice(max(near[0] - 1, 0), near[-1] + 2)
        if not fits and _is_hopeless(rates[around], worst[around]):
            return None
        rates = _between(rates[around][0], rates[around][-1], fine)
    return None


def _is_hopeless(rates: Floats, misfit: Floats) -> bool:
    """Whether no rate can fit between the neighbours of the best one."""
    best = misfit.min()
    if misfit.max() <= best + (best - 1) / 100 or rates[-1] / rates[0] < 1 + 1e-13:
        return True
    if len(rates) != 3:
        return False
    # The misfit is V-shaped there, so its slope on one side bounds its fall on the other.
    widths = np.diff(rates)
    fall = (np.abs(np.diff(misfit)) / widths * widths[::-1]).max()
    return bool(best - SAFETY * fall > 1)


def _digits(rate: float) -> int:
    return len(np.format_float_scientific(rate, trim="-"))


def _between(low: float, high: float, fine: bool) -> Floats:
    """Rates from `low` to `high`, with the round ones among them."""
    even = np.geomspace(low, high, 33 if fine else 9)
    round_ = [float(f"{rate:.{places}e}") for rate in even for places in range(4)]
    return np.unique([*even, *(rate for rate in round_ if low <= rate <= high)])
