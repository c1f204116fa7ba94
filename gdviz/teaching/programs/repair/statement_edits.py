"""Changes to a function's statements: what they assign, and what they start from."""

import ast
import copy
import re
from collections.abc import Iterator
from typing import Any

from gdviz.teaching.programs.loading.program import Loop
from gdviz.teaching.programs.loading.roles import COUNTS, role_of
from gdviz.teaching.programs.loading.syntax import is_value, names_read, names_set
from gdviz.teaching.programs.repair.edits import (
    ADD,
    LIKELY,
    POSSIBLE,
    SIGN,
    SUB,
    UNLIKELY,
    Edit,
    Site,
    Vocabulary,
    maker_at,
)
from gdviz.teaching.programs.repair.formula_edits import INSTEAD, formula_edits
from gdviz.teaching.programs.repair.moves import moves


def edits_of(holder: ast.AST, words: Vocabulary, outer: tuple[Site, ...] = ()) -> Iterator[Edit]:
    """Of every statement in its body. `outer` are the places of the blocks around it."""
    for at, statement in enumerate(holder.body):  # type: ignore[attr-defined]
        site = Site(holder, "body", at)
        only_records = isinstance(statement, ast.Expr) and ".append(" in ast.unparse(statement)
        if only_records or isinstance(statement, ast.Pass | ast.Global | ast.Assert):
            continue
        yield from _assignments(site, words)
        yield from moves(site, outer)
        yield from _starts(site, outer)
        is_setting = role_of(next(iter(names_set([statement])), "")) in ("rate", "penalty")
        for field in ("value", "iter"):
            value = getattr(statement, field, None)
            is_text = isinstance(value, ast.Constant) and isinstance(value.value, str)
            if value and not (is_setting or is_text):
                edits = formula_edits(Site(statement, field), words)
                if _counts_something(statement):
                    edits = (e for e in edits if not e.mistake.startswith(("missing", "factor")))
                yield from edits
        for target in (getattr(statement, "target", None), *getattr(statement, "targets", ())):
            if isinstance(target, ast.Subscript):
                yield from formula_edits(Site(target, "slice"), words, site)
        if isinstance(statement, Loop | ast.If | ast.With | ast.Try):
            yield from edits_of(statement, words, (*outer, site))


def _counts_something(statement: ast.stmt) -> bool:
    """A count of rows may be the wrong one, but it is no place for a missing factor."""
    named = any(role_of(name) in COUNTS for name in names_set([statement])[:1])
    return named and bool(re.search(r"len\(|\.shape|\.size", ast.unparse(statement)))


def _assignments(site: Site, words: Vocabulary) -> Iterator[Edit]:
    edit = maker_at(site, site)
    target: Any
    match site.node:
        case ast.AugAssign(target, op, value):
            for opposite in INSTEAD.get(type(op), [])[:1]:
                flipped = ast.AugAssign(target, opposite, value)
                yield edit(LIKELY, "wrong-sign", flipped, SIGN, kind="sign")
            why = "the old value must be replaced"
            yield edit(POSSIBLE, "assignment", ast.Assign([target], value), why, kind="=")
            for other in _other_targets(target, words):
                elsewhere = ast.AugAssign(other, op, value)
                yield edit(POSSIBLE, "wrong-variable", elsewhere, "it must change {}", other)
        case ast.Assign([ast.Tuple([one, other, *rest])], value):
            swapped = ast.Assign([ast.Tuple([other, one, *rest], ast.Store())], value)
            why = "{} and {} are returned in the other order"
            yield edit(LIKELY, "exchanged", swapped, why, one, other)
        case ast.Assign([*_, ast.Name() | ast.Attribute() | ast.Subscript() as target], value):
            for op, why in (
                (ADD, "`=` throws away what has been added to {} so far"),
                (SUB, "the step must be subtracted from {}"),
            ):
                in_place = ast.AugAssign(target, op, value)
                yield edit(LIKELY, "assignment", in_place, why, target, kind=(op, "="))
            for other in _other_targets(target, words):
                why = "it must set {}"
                yield edit(UNLIKELY, "wrong-variable", ast.Assign([other], value), why, other)
        case ast.Expr(ast.BinOp() | ast.Call() as value):
            if isinstance(site.holder, ast.FunctionDef) and site.node is site.holder.body[-1]:
                why = "the result is never returned"
                yield edit(LIKELY, "missing-return", ast.Return(value), why)
            target = value
            while isinstance(target, ast.BinOp):
                target = target.left
            if is_value(target):
                stored = ast.Assign([_stored(target)], value)
                yield edit(LIKELY, "assignment", stored, "the result is never stored")


def _stored(node: ast.expr) -> ast.expr:
    node = copy.copy(node)
    node.ctx = ast.Store()  # type: ignore[attr-defined]
    return node


def _other_targets(target: ast.expr, words: Vocabulary) -> list[Any]:
    return [_stored(one) for one in words.values if type(one) is type(target)]


def _starts(site: Site, outer: tuple[Site, ...]) -> Iterator[Edit]:
    """A total that is never set to 0, or not often enough."""
    match statement := site.node:
        case ast.AugAssign(ast.Name(name)):
            pass
        case ast.Assign([ast.Name(name), *_], value) if name in names_read([value]):
            pass
        case _:
            return
    advice, why = "put {} before the loop around it", "the total must start from 0 each time"
    for place in outer:
        start = ast.Assign([ast.Name(name, ast.Store())], ast.Constant(0))
        changes, line = (place.holding(start, place.node),), statement.lineno
        kind = id(place.node)
        yield Edit(LIKELY, "missing-start", line, changes, why, (start,), advice=advice, kind=kind)
