"""How the learning rate changes as a run goes on."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from gdviz.maths.settings import Setting


@dataclass(frozen=True)
class Schedule:
    """`factor(t, total, **settings)` multiplies α in the update that leaves iteration t."""

    title: str
    factor: Callable[..., float]
    settings: tuple[Setting, ...] = ()
    ends: bool = False  # it needs to know the total, and is spent after that


SCHEDULES = {
    "constant": Schedule("Constant", lambda t, total: 1.0),
    "step": Schedule(
        "Step decay",
        lambda t, total, drop, every: drop ** (t // every),
        (
            Setting("drop", "", "Drop to", 0.5, "What each drop multiplies α by.", 0, 1, True),
            Setting("every", "", "Drop every", 100, "Iterations between drops.", 1),
        ),
    ),
    "exponential": Schedule(
        "Exponential",
        lambda t, total, gamma: gamma**t,
        (Setting("gamma", "γ", "Decay", 0.99, "Each iteration multiplies α by this.", 0, 1, True),),
    ),
    "inverse-time": Schedule(
        "Inverse time",
        lambda t, total, k: 1 / (1 + k * t),
        (Setting("k", "k", "Decay", 0.01, "At iteration t the rate is α / (1 + k t)."),),
    ),
    "cosine": Schedule(
        "Cosine", lambda t, total: (1 + math.cos(math.pi * t / max(total, 1))) / 2, ends=True
    ),
    "warm-up": Schedule(
        "Warm-up",
        lambda t, total, ramp: min((t + 1) / ramp, 1.0),
        (Setting("ramp", "", "Ramp", 20, "Iterations over which the rate climbs to α.", 1),),
    ),
}
