"""The changes to an experiment that remedies are made of."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from gdviz.common.number_style import printed
from gdviz.engine.analysis.findings.finding import Remedy
from gdviz.engine.experiment.editing import with_choices
from gdviz.maths.optimizers import OPTIMIZERS

Candidates = Iterator[Remedy]
PLAIN = {"lr": None, "schedule": "constant", "batch_size": None, "iterations": None}


def setting(label: str, **changes: Any) -> Remedy:
    return Remedy(label, lambda experiment: experiment.with_settings(**changes))


def choice(label: str, **choices: Any) -> Remedy:
    """As in the form: a new landscape gets an automatic rate and the default start."""
    return Remedy(label, partial(with_choices, **choices))


def both(first: Remedy, second: Remedy) -> Remedy:
    """A second change with no label shows in the promise."""
    also = f", and {second.label[0].lower()}{second.label[1:]}" if second.label else ""
    states = first.states + second.states
    return Remedy(first.label + also, lambda e: second.apply(first.apply(e)), states=states)


def use_rate(lr: float, *, automatic: bool = False) -> Remedy:
    remedy = setting(f"Use α = {printed(lr)}", lr=None if automatic else lr)
    return replace(remedy, states=("lr",))


def use_optimizer(name: str) -> Remedy:
    title = OPTIMIZERS[name].title
    return setting(f"Use {title.lower() if name == 'gd' else title}", optimizer=name, **PLAIN)


def use_penalty(l2: float) -> Remedy:
    return setting(f"Use a penalty λ = {printed(l2)}", l2=l2)


RUN_ON = setting("Allow more iterations", iterations=None)
SCALE = choice("Scale the features", scale="zscore")
CONSTANT_RATE = setting("Keep α constant", schedule="constant")
NO_PENALTY = setting("Remove the penalty", l1=0.0, l2=0.0)
FULL_BATCH = replace(setting("Use all the rows in each step", **PLAIN), states=("batch_size",))
AUTOMATIC = setting("", lr=None, iterations=None)  # for when those are part of the trouble
