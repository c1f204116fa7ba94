"""How a program's variables hold θ, or its gradient."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import permutations
from typing import NamedTuple

import numpy as np

from gdviz.common.arrays import Floats
from gdviz.teaching.programs.loading.roles import bias_likeness
from gdviz.teaching.programs.loading.watching import Values

MAX_VARIABLES = 6  # that are tried together


class Variable(NamedTuple):
    name: str
    holds: str | int  # "w", "b", "bw" or "wb"; or the number of one feature


@dataclass(frozen=True)
class Packing:
    parts: tuple[Variable, ...]
    by_class: bool = False  # softmax's W has a row for each class, and not a column

    def columns(self, n: int) -> list[int]:
        """Those of θ that it holds."""
        return sorted(column for part in self.parts for column in _columns(part, n))

    def read(self, values: Values, shape: tuple[int, ...]) -> Floats:
        """As a θ of that shape, with 0 for what it does not hold."""
        theta, (outputs, width) = np.zeros(shape), shape
        for part in self.parts:
            columns, value = _columns(part, width - 1), values[part.name]
            if self.by_class:
                theta[:, columns] = value.reshape(outputs, len(columns))
            else:
                theta[:, columns] = value.reshape(len(columns), outputs).T
        return theta

    def write(self, theta: Floats) -> Values:
        blocks = {part.name: theta[:, _columns(part, theta.shape[1] - 1)] for part in self.parts}
        return {name: block if self.by_class else block.T for name, block in blocks.items()}


def _columns(part: Variable, n: int) -> list[int]:
    if isinstance(part.holds, int):
        return [part.holds]
    return [column for letter in part.holds for column in (range(n) if letter == "w" else [n])]


def packings(sizes: dict[str, int], n: int, outputs: int) -> Iterator[Packing]:
    """Each way for some of these variables to hold all the weights, the likeliest first."""
    names = sorted(sizes, key=lambda name: not bias_likeness(name))[:MAX_VARIABLES]

    def sized(size: int) -> list[str]:
        return [name for name in names if sizes[name] == size * outputs]

    ways: list[tuple[Variable, ...]] = []
    for bias in sorted(sized(1), key=bias_likeness, reverse=True):
        if bias_likeness(bias) < 0:
            continue
        others = [name for name in sized(1) if name != bias and bias_likeness(name) < 2]
        weights = [name for name in sized(n) if name != bias and bias_likeness(name) < 2]
        ways += [(Variable(name, "w"), Variable(bias, "b")) for name in weights]
        if 1 < n <= 3:
            each = permutations(others, n)
            ways += [(*map(Variable, some, range(n)), Variable(bias, "b")) for some in each]
    if not any(bias_likeness(name) == 2 for name in sized(1)):
        ways += [(Variable(name, order),) for name in sized(n + 1) for order in ("bw", "wb")]
        ways += [(Variable(name, "w"),) for name in sized(n)]
    for parts in ways:
        yield Packing(parts)
        if outputs > 1:
            yield Packing(parts, by_class=True)
