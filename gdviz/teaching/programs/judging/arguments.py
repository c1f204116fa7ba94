"""A problem's numbers, in the shapes and types of one layout."""

import ast
import re
from copy import deepcopy
from typing import Any

import numpy as np

from gdviz.common.arrays import Floats
from gdviz.teaching.programs.judging.layouts import Layout
from gdviz.teaching.programs.judging.packing import Variable
from gdviz.teaching.programs.judging.problems import Problem
from gdviz.teaching.programs.loading.program import Unavailable
from gdviz.teaching.programs.loading.roles import DATA, PARAMETERS, role_of
from gdviz.teaching.programs.loading.routines import Routine
from gdviz.teaching.programs.loading.syntax import walk

SHAPES = {"flat": (-1,), "column": (-1, 1), "row": (1, -1)}
TOLERANCE = 1e-12


def arguments(routine: Routine, layout: Layout, problem: Problem) -> dict[str, Any]:
    """A fresh value for each slot."""
    X = np.column_stack([np.ones(problem.m), problem.X]) if layout.ones else problem.X
    y = 2 * problem.y - 1 if layout.signs else problem.y
    numbers = {
        "rate": problem.rate, "penalty": problem.penalty, "iterations": problem.iterations,
        "batch": problem.batch, "tolerance": TOLERANCE, "flag": False,
        "rows": problem.m, "features": X.shape[1], "classes": max(problem.outputs, 2),
    }  # fmt: skip
    blocks, values = layout.packing.write(problem.theta), dict[str, Any]()
    for name, role in routine.slots.items():
        if role in PARAMETERS:
            is_bias = Variable(name, "b") in layout.packing.parts
            values[name] = _parameter(blocks[name], layout, is_bias)
        elif role == "X":
            values[name] = _of_kind(_features(X, layout), layout.kind)
        elif role == "column":
            column = X[:, sorted(routine.named(role)).index(name)]
            values[name] = _of_kind(column.copy(), layout.kind)
        elif role == "table":
            values[name] = _table(np.column_stack([X, y]), layout.kind, routine)
        elif role in DATA:
            values[name] = _of_kind(_targets(y, problem, layout, role == "prediction"), layout.kind)
        else:
            values[name] = numbers[role] if role else deepcopy(routine.own.get(name, 0))
    return values


def _features(X: Floats, layout: Layout) -> Any:
    return {"rows": X, "columns": X.T, "flat": X[:, 0]}[layout.X].copy()


def _targets(y: Floats, problem: Problem, layout: Layout, predicted: bool) -> Any:
    if problem.outputs > 1 and (predicted or layout.y == "one-hot"):
        table = problem.predictions() if predicted else np.eye(problem.outputs)[:, y.astype(int)]
        return table.copy() if layout.X == "columns" else table.T.copy()
    if predicted:
        y = problem.predictions()[0]
    elif problem.loss.model != "linear":
        y = y.astype(int)
    return y.reshape(SHAPES[layout.y]).copy()


def _parameter(block: Floats, layout: Layout, is_bias: bool) -> Any:
    kind = "array" if layout.kind == "frame" else layout.kind
    if block.size == 1 and (is_bias or layout.X == "flat" or len(layout.packing.parts) > 2):
        return block.flat[0]
    if layout.loss.model == "softmax" and not is_bias:
        return _of_kind(block.copy(), kind)
    if block.size == 1 and layout.w == "flat" and (layout.kind != "array" or layout.y == "column"):
        return block.flat[0]
    return _of_kind(block.reshape(SHAPES[layout.w]).copy(), kind)


def _of_kind(array: Any, kind: str) -> Any:
    if kind == "frame" and array.ndim:
        pandas = _pandas()
        return pandas.Series(array) if array.ndim == 1 else pandas.DataFrame(array)
    return np.asmatrix(array) if kind == "matrix" else array.tolist() if kind == "list" else array


def _table(rows: Floats, kind: str, routine: Routine) -> Any:
    """The target is last. A frame's columns get the names that the code asks for, in its order."""
    if kind != "frame":
        return _of_kind(rows, kind)
    frame, names = _pandas().DataFrame(rows), dict[str, tuple[float, int]]()
    for node in walk(definition.node for definition in routine.reached):
        match node:
            case ast.Subscript(slice=ast.Constant(value=str(name))) | ast.Attribute(attr=name):
                root = re.split(r"\W", ast.unparse(node.value))[0]
                if routine.slots.get(root, role_of(root)) == "table" and not hasattr(frame, name):
                    names[name] = min(names.get(name, (np.inf, 0)), (node.lineno, node.col_offset))
    order = sorted(names, key=lambda name: (name.lower() == "y", names[name]))
    return frame.set_axis(order, axis=1) if len(order) == rows.shape[1] else frame


def _pandas() -> Any:
    try:
        return __import__("pandas")
    except ImportError:
        raise Unavailable("it needs “pandas”, which gdviz's Python cannot import") from None
