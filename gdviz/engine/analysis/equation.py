"""A model with one output and no hidden layer as an equation, in the file's names and units."""

import re
from collections.abc import Iterator

import numpy as np

from gdviz.common.arrays import Floats
from gdviz.common.number_style import printed
from gdviz.engine.problems.data_landscape import DataLandscape
from gdviz.maths.models import Task

MAX_TERMS = 6
DIGITS = 3


def equations(landscape: DataLandscape, theta: Floats) -> Iterator[str]:
    """The whole equation, then ever shorter forms that keep the terms with the most effect."""
    design, task = landscape.design, landscape.model.task
    own, n = landscape.scaler.unscaled(theta), len(design.features)
    with np.errstate(all="ignore"):
        by_effect = np.argsort(-np.abs(own[:n]) * design.stats.deviation, kind="stable")
    times = "·" if any(re.match(r"x(?![a-z])", name) for name in design.features[:99]) else "×"
    for count in range(min(n, MAX_TERMS), 0, -1) or [0]:
        kept = np.sort(by_effect[:count])
        terms = [f"{printed(own[j], DIGITS)} {times} {design.features[j]}" for j in kept]
        terms += ["…"] * (count < n) + [printed(b, DIGITS) for b in own[n:]]
        z = _sum(terms)
        yield f"{design.target.name} = {z}" if task is Task.NUMBER else _chance(landscape, z)


def _sum(terms: list[str]) -> str:
    first, *rest = terms
    return first + "".join(f" − {t[1:]}" if t.startswith("−") else f" + {t}" for t in rest)


def _chance(landscape: DataLandscape, z: str) -> str:
    design = landscape.design
    assert design.classes
    numbered = design.target.kind == "number"
    event = f"{design.target.name} = {design.classes[1]}" if numbered else design.classes[1]
    return f"P({event}) = σ({z})"
