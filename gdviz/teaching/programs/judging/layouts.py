"""The shapes in which people pass their data and parameters."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from gdviz.teaching.programs.judging.packing import Packing, Variable
from gdviz.teaching.programs.judging.problems import (
    ROWS,
    SQUARED_SIGMOID,
    LossName,
    Problem,
    tiny_problem,
)
from gdviz.teaching.programs.loading.roles import PARAMETERS, bias_likeness
from gdviz.teaching.programs.loading.routines import Routine

_USES_A_FRAME = re.compile(r"\.i?loc\b|\.values\b|to_numpy|\[['\"]")
_MANY_FEATURES = re.compile(
    r"dot|@|matmul|\.t\b|transpose|shape\[1\]|\) = \w+\.shape|, \w+ = \w+\.shape|\[j\]|, j\]"
)
# How X, y and w usually go together, the commonest first.
_VECTORS = [
    ("rows", "flat", "flat"), ("rows", "column", "column"), ("columns", "row", "column"),
    ("rows", "column", "row"), ("columns", "row", "row"), ("columns", "flat", "flat"),
    ("rows", "flat", "column"), ("rows", "column", "flat"), ("rows", "flat", "row"),
    ("rows", "row", "row"), ("columns", "column", "column"), ("columns", "flat", "column"),
]  # fmt: skip
_MATRICES = [
    (X, y, w)
    for X, y in (("rows", "flat"), ("rows", "one-hot"), ("columns", "one-hot"), ("rows", "column"),
                 ("columns", "flat"))
    for w in ("flat", "row", "column")
]  # fmt: skip


@dataclass(frozen=True)
class Layout:
    loss: LossName
    n: int
    X: str  # an example in each of its "rows" or "columns", or "flat" for one feature
    y: str
    w: str  # for softmax, the shape of b
    packing: Packing  # of the parameters that it is given
    ones: bool = False  # X begins with a column of ones
    kind: str = "array"  # or "matrix", "list" or "frame"
    signs: bool = False  # the labels are −1 and 1
    scaling: str = "none"
    classes: int = 3

    def problem(self, m: int = ROWS[0], point: int = 0) -> Problem:
        problem = tiny_problem(self.loss, m, self.n, self.classes, self.scaling, point)
        if self.packing.parts and self.n not in self.packing.columns(self.n):
            problem = replace(problem, theta=problem.theta * (np.arange(self.n + 1) < self.n))
        return problem

    @property
    def shapes(self) -> object:
        """Whatever its variables are called."""
        return replace(self, packing=Packing(()))

    @property
    def habits(self) -> tuple[str, ...]:
        habits = {
            "a column of ones in X": self.ones,
            "one example in each column of X": self.X == "columns",
            "labels of −1 and 1": self.signs,
            "squared error on the sigmoid": self.loss == SQUARED_SIGMOID,
        }
        return tuple(words for words, applies in habits.items() if applies)


def layouts_for(routine: Routine, loss: LossName) -> Iterator[Layout]:
    """The likeliest first."""
    text, softmax = routine.text, loss.model == "softmax"
    scalings = ["none", "zscore", "sample"] if "std" in text else ["none"]
    if "min(" in text:
        scalings.append("minmax")
    signs = [False, True] if loss.model == "logistic" and "exp" in text else [False]
    signs.sort(reverse=bool(re.search(r"margin|exp\(-?\(?y", text)))
    classes = [3, 10] if softmax and re.search(r"\b10\b", text) else [3]
    for scaling, sign, count, kind in product(scalings, signs, classes, _kinds(routine)):
        for n, X, y, w in _shapes(routine, softmax):
            if _can_hold(kind, X, y, w) and not (softmax and kind == "matrix"):
                for packing, ones in _packings(routine, n, X, softmax):
                    yield Layout(loss, n, X, y, w, packing, ones, kind, sign, scaling, count)


def _kinds(routine: Routine) -> list[str]:
    text, whole = routine.text, routine.program.source.text
    hints = {"frame": _USES_A_FRAME.search(text), "matrix": "*" in text}
    sure = {"frame": ".iloc" in text, "matrix": re.search(r"matrix\(|\bmat\(", whole)}
    kinds = [kind for kind in ("array", "frame", "matrix", "list") if hints.get(kind, True)]
    return sorted(kinds, key=lambda kind: not sure.get(kind))


def _can_hold(kind: str, X: str, y: str, w: str) -> bool:
    if kind == "matrix":
        return "flat" not in (X, y, w)
    if kind == "array":
        return True
    return y == w == "flat" and (X == "rows" or (kind, X) == ("list", "flat"))


def _shapes(routine: Routine, softmax: bool) -> list[tuple[int, str, str, str]]:
    scalars, columns = routine.count(*PARAMETERS), routine.count("column")
    counts = [4] if softmax else [3, 1, 2]
    if columns or scalars > 2:  # each feature, or each weight, has a variable
        counts = [columns or scalars - 1]
    shapes = [(n, *shapes) for n in counts for shapes in (_MATRICES if softmax else _VECTORS)]
    if not softmax and 1 in counts:
        at = 3 if counts[0] == 3 else 0
        shapes[at:at] = [(1, "flat", "flat", "flat"), (1, "flat", "flat", "column")]
    if routine.count("table"):
        shapes = [shape for shape in shapes if shape[1:3] == ("rows", "flat")]
    if not scalars or (scalars > 2 and not softmax):
        shapes = [(n, X, y, "flat") for n, X, y, _ in shapes]
    if not _MANY_FEATURES.search(routine.text):
        shapes.sort(key=lambda shape: (shape[0] > 1, shape[1] != "flat"))
    return list(dict.fromkeys(shapes))


def _packings(routine: Routine, n: int, X: str, softmax: bool) -> Iterator[tuple[Packing, bool]]:
    """Each with whether X has ones."""
    names = sorted(routine.named(*PARAMETERS), key=bias_likeness)
    ways: list[tuple[list[Variable], bool]] = []
    if not names:
        ways = [([], False), ([], True)]
    elif len(names) == 1:
        orders = ("bw", True), ("bw", False), ("w", False), ("wb", False)
        ways = [([Variable(names[0], holds)], ones) for holds, ones in orders]
        if bias_likeness(names[0]) == 2:  # its weights have some other name
            ways.insert(0, ([Variable(names[0], "b")], False))
    else:
        for order in [names] if bias_likeness(names[-1]) == 2 else [names, names[::-1]]:
            *weights, bias = order
            holds = ["w"] if len(weights) == 1 else range(n)
            ways.append(([*map(Variable, weights, holds), Variable(bias, "b")], False))
    for (parts, ones), by_class in product(ways, [False, True] if softmax and names else [False]):
        if not (ones and (X == "flat" or routine.count("column"))):
            yield Packing(tuple(parts), by_class), ones
