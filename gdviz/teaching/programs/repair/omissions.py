"""Edits that put in what a formula left out."""

import ast
from collections.abc import Iterator

from gdviz.teaching.programs.loading.roles import PARAMETERS, role_of
from gdviz.teaching.programs.loading.syntax import is_value
from gdviz.teaching.programs.repair.edits import (
    ADD,
    DIV,
    LIKELY,
    MUL,
    POSSIBLE,
    POW,
    RARE,
    SIGN,
    SUB,
    UNLIKELY,
    Edit,
    Maker,
    Vocabulary,
    negated,
)

USUAL = ("X", "y", "rate", "penalty", *PARAMETERS)  # the roles that are likeliest to be left out
JOINS = (
    (MUL, "missing-factor", "the factor {} is missing"),
    (ADD, "missing-term", "the term {} is missing"),
    (SUB, "missing-term", "{} must be subtracted"),
)


def omissions(node: ast.expr, edit: Maker, words: Vocabulary, depth: int) -> Iterator[Edit]:
    near, far = (POSSIBLE, UNLIKELY) if depth < 2 else (UNLIKELY, RARE)
    two = ast.Constant(2)
    yield edit(far, "wrong-sign", negated(node), SIGN, kind="negate")
    yield edit(near, "missing-square", ast.BinOp(node, POW, two), "{} must be squared", node)
    doubled, halved = ast.BinOp(two, MUL, node), ast.BinOp(node, DIV, two)
    yield edit(near, "factor-two", doubled, "a factor of 2 is missing", kind="double")
    yield edit(near, "factor-two", halved, "it must be halved", kind="halve")
    for count in words.counts:
        mean, why = ast.BinOp(node, DIV, count), "the sum must be divided by the number of rows"
        yield edit(near, "missing-mean", mean, why, kind=("mean", id(count)))
    for function in words.functions:
        name, call = ast.unparse(function), ast.Call(function, [node], [])
        mistake = "missing-call" if role_of(name) or "sum" in name else "missing-sigmoid"
        yield edit(near, mistake, call, "{} is missing", function, kind=id(function))
    if not isinstance(node, ast.BinOp) or depth < 2:
        transposed = ast.Attribute(node, "T", ast.Load())
        yield edit(far, "shapes", transposed, "{} must be transposed", node)
    if is_value(node):
        rest = ast.BinOp(ast.Constant(1), SUB, node)
        yield edit(POSSIBLE, "missing-term", rest, "it needs 1 minus {}", node)
    if is_value(node) and not depth:
        copied = ast.Call(ast.Attribute(node, "copy", ast.Load()), [], [])
        why = "without a copy, both names mean the same array"
        yield edit(LIKELY, "sequential-update", copied, why)
    for other in words.values:
        name = ast.unparse(other)
        if role_of(name) == "bias" and not is_value(node):
            yield edit(POSSIBLE, "missing-term", ast.BinOp(node, ADD, other), "the bias is missing")
        role = role_of(name.partition("[")[0])
        for op, mistake, why in JOINS:
            forgets_x = role == "X" and op is MUL  # db's formula, copied for dw
            rank = near if forgets_x else far if role in USUAL else RARE
            yield edit(rank, mistake, ast.BinOp(node, op, other), why, other, kind=(op, id(other)))
