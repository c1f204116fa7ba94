"""Changes within a formula: an operator, a name, a bracket, a term or a call."""

import ast
from collections.abc import Iterator
from itertools import pairwise, product

from gdviz.teaching.programs.loading.roles import role_of
from gdviz.teaching.programs.loading.syntax import is_value
from gdviz.teaching.programs.repair.edits import (
    ADD,
    DIV,
    DOT,
    LIKELY,
    MUL,
    POSSIBLE,
    POW,
    SIGN,
    SUB,
    UNLIKELY,
    Edit,
    Maker,
    Site,
    Vocabulary,
    maker_at,
    negated,
)
from gdviz.teaching.programs.repair.omissions import omissions

INSTEAD: dict[type, list[ast.operator]] = {
    ast.Add: [SUB, MUL], ast.Sub: [ADD, MUL], ast.Mult: [DIV, DOT, POW, ADD, SUB], ast.Div: [MUL],
    ast.Pow: [MUL], ast.MatMult: [MUL], ast.FloorDiv: [DIV], ast.BitXor: [POW],
}  # fmt: skip
VERBS = {
    ast.Mult: "multiplied by", ast.MatMult: "multiplied by", ast.Div: "divided by",
    ast.Pow: "raised to",
}  # fmt: skip
OTHER_CALL = {
    "sum": ["mean"], "mean": ["sum"], "log10": ["log"], "log2": ["log"], "log": ["exp"],
    "exp": ["log"], "multiply": ["dot"], "dot": ["multiply"], "sqrt": ["square"], "abs": ["square"],
}  # fmt: skip
MAX_QUOTED = 70  # characters
MODULES = ("np", "numpy", "math", "self")  # whose calls are not methods of a value
ORDER, EXTRA = "{} and {} are in the wrong order", "{} does not belong here"


def formula_edits(
    site: Site, words: Vocabulary, shown: Site | None = None, depth: int = 0
) -> Iterator[Edit]:
    """Of the expression at `site`, and of all that it holds."""
    node, shown = site.node, shown or site
    edit = maker_at(site, shown)
    match node:
        case ast.BinOp():
            yield from _of_brackets(node, edit)
            yield from _of_operator(node, edit)
        case ast.UnaryOp(ast.USub(), inner):
            yield edit(LIKELY, "wrong-sign", inner, SIGN, kind="minus")
            if isinstance(inner, ast.BinOp) and isinstance(inner.op, ast.Add | ast.Sub):
                first = ast.BinOp(negated(inner.left), inner.op, inner.right)
                yield edit(POSSIBLE, "brackets", first, "the minus is only for {}", inner.left)
        case ast.Constant(int(value) | float(value)) if not isinstance(value, bool):
            yield from _of_number(value, site.holder, edit, words)
        case ast.Call():
            yield from _of_call(node, edit, words)
        case ast.Tuple([one, other, *rest]):
            swapped = ast.Tuple([other, one, *rest], node.ctx)
            yield edit(POSSIBLE, "exchanged", swapped, ORDER, one, other)
        case ast.Attribute(attr="T"):
            yield edit(POSSIBLE, "shapes", node.value, "{} must not be transposed", node.value)
    if is_value(node):
        yield from _of_variable(node, edit, words, depth)
    is_term = isinstance(node, ast.BinOp | ast.Call | ast.UnaryOp) or is_value(node)
    if is_term and not _is_index(site):
        yield from omissions(node, edit, words, depth)
    has_items = isinstance(node, ast.Call | ast.Tuple | ast.List | ast.Dict)
    if has_items and len(ast.unparse(shown.node)) > MAX_QUOTED:
        shown = None
    depth += isinstance(node, ast.BinOp | ast.Call)
    for inner_site in _inside(node):
        yield from formula_edits(inner_site, words, shown, depth)


def _is_index(site: Site) -> bool:
    if isinstance(site.holder, ast.Attribute):
        return site.holder.attr not in ("sum", "mean", "dot", "T")
    return isinstance(site.holder, ast.Subscript | ast.Slice | ast.keyword)


def _inside(node: ast.AST) -> Iterator[Site]:
    if isinstance(node, ast.Attribute) and is_value(node):
        return
    for site in Site.all_in(node):
        child = site.node
        if site.field == "func":
            if isinstance(child, ast.Attribute) and ast.unparse(child.value) not in MODULES:
                yield Site(child, "value")
        elif isinstance(child, ast.keyword):
            yield Site(child, "value")
        elif isinstance(child, ast.comprehension):
            yield Site(child, "iter")
        elif isinstance(child, ast.expr) and not isinstance(child, ast.JoinedStr):
            yield site


def _of_number(value: float, holder: ast.AST, edit: Maker, words: Vocabulary) -> Iterator[Edit]:
    is_index = isinstance(holder, ast.Subscript | ast.keyword | ast.Tuple)
    rank, mistake = (LIKELY, "wrong-index") if is_index else (POSSIBLE, "wrong-number")
    for number in {0, 1, 2} - {value}:
        yield edit(rank, mistake, ast.Constant(number), "the number is wrong")
    if isinstance(holder, ast.Subscript | ast.Tuple):
        for name in (one for one in words.values if isinstance(one, ast.Name)):
            yield edit(UNLIKELY, "wrong-index", name, "it needs the item at {}", name)


def _of_variable(node: ast.expr, edit: Maker, words: Vocabulary, depth: int) -> Iterator[Edit]:
    for other in words.values:
        if (alike := type(other) is type(node)) or depth < 4:
            rank, kind = POSSIBLE if alike else UNLIKELY, (ast.dump(node), id(other))
            yield edit(rank, "wrong-variable", other, "it needs {}, not {}", other, node, kind=kind)


def _of_brackets(node: ast.BinOp, edit: Maker) -> Iterator[Edit]:
    """The same terms, in another order or grouping."""
    left, op, right = node.left, node.op, node.right
    if isinstance(op, ast.Sub):
        yield edit(LIKELY, "wrong-sign", ast.BinOp(right, op, left), SIGN, kind="flip")
    if isinstance(op, ast.Add | ast.Sub) and isinstance(left, ast.UnaryOp):
        whole = negated(ast.BinOp(left.operand, op, right))
        yield edit(LIKELY, "brackets", whole, "the minus is for both terms")
    if isinstance(right, ast.BinOp):
        group = ast.BinOp(left, op, right.left)
        new, why = ast.BinOp(group, right.op, right.right), _as_a_whole(right.op, first=True)
        yield edit(LIKELY, "brackets", new, why, group, right.right, kind="left")
    if isinstance(left, ast.BinOp):
        group = ast.BinOp(left.right, op, right)
        new, why = ast.BinOp(left.left, left.op, group), _as_a_whole(left.op, first=False)
        yield edit(LIKELY, "brackets", new, why, group, left.left, kind="right")
        if isinstance(left.left, ast.Call | ast.BinOp) and isinstance(op, ast.Mult | ast.Div):
            new = ast.BinOp(ast.BinOp(left.left, op, right), left.op, left.right)
            yield edit(UNLIKELY, "brackets", new, "{} is only for {}", right, left.left)


def _as_a_whole(op: ast.operator, first: bool) -> str:
    if isinstance(op, ast.Add | ast.Sub):
        return "{0} must be computed first"
    verb = VERBS.get(type(op), "combined with")
    return f"all of {{0}} must be {verb} {{1}}" if first else f"{{1}} must be {verb} all of {{0}}"


def _of_operator(node: ast.BinOp, edit: Maker) -> Iterator[Edit]:
    left, op, right = node.left, node.op, node.right
    adds = isinstance(op, ast.Add | ast.Sub)
    for at, other in enumerate(INSTEAD.get(type(op), [])):
        if other is MUL and adds and ast.unparse(left) == "1":
            continue  # that only drops the 1
        rank = POSSIBLE if at else LIKELY
        if other is SUB and adds and role_of(ast.unparse(left)) in ("weight", "bias", "rows"):
            rank -= 1  # a descent subtracts its step
        mistake, why = "wrong-operator", "the operator is wrong"
        if adds and not at:
            mistake, why = "wrong-sign", "{} has the wrong sign"
        yield edit(rank, mistake, ast.BinOp(left, other, right), why, right, kind=(type(op), other))
    if isinstance(op, ast.Div | ast.MatMult):
        yield edit(POSSIBLE, "exchanged", ast.BinOp(right, op, left), ORDER, left, right)
    mistake = "extra-term" if adds else "extra-factor"
    for kept, dropped in (left, right), (right, left):
        yield edit(POSSIBLE, mistake, kept, EXTRA, dropped, kind=("drop", ast.dump(dropped)))
    if isinstance(op, ast.Pow) and isinstance(left, ast.Call) and len(left.args) == 1:
        inside = ast.Call(left.func, [ast.BinOp(left.args[0], op, right)], left.keywords)
        yield edit(LIKELY, "brackets", inside, "square each error first, then add them up")


def _of_call(node: ast.Call, edit: Maker, words: Vocabulary) -> Iterator[Edit]:
    func, args, keywords = node.func, node.args, node.keywords
    name, owner = ast.unparse(func), None
    if isinstance(func, ast.Attribute):
        name, owner = func.attr, func.value
    for other in OTHER_CALL.get(name, []):
        instead = ast.Attribute(owner or ast.Name(words.numpy, ast.Load()), other, ast.Load())
        mistake = "missing-mean" if other == "mean" else "wrong-function"
        new = ast.Call(instead, args, keywords)
        yield edit(LIKELY, mistake, new, f"it needs {other}, not {name}", kind=other)
    if name == "exp" and len(args) == 1:
        yield edit(LIKELY, "wrong-sign", ast.Call(func, [negated(args[0])], []), SIGN)
    if name == "range" and len(args) > 1:
        yield edit(LIKELY, "loop-range", ast.Call(func, args[1:2], []), "the loop must start at 0")
        return
    if bare := args[0] if args else owner:
        yield edit(POSSIBLE, "extra-call", bare, EXTRA.format(f"`{name}`"), kind=("bare", name))
    for at, (one, another) in enumerate(pairwise(args)):
        new = ast.Call(func, [*args[:at], another, one, *args[at + 2 :]], keywords)
        yield edit(POSSIBLE, "exchanged", new, ORDER, one, another)
    if name in ("sum", "mean", "max") and not keywords:
        why = f"`{name}` must go along one axis only"
        for keep, axis in product((False, True), (0, 1)):
            along = [ast.keyword("axis", ast.Constant(axis))]
            if keep:
                along.append(ast.keyword("keepdims", ast.Constant(True)))
            yield edit(POSSIBLE, "shapes", ast.Call(func, args, along), why, kind=(axis, keep))
    if len(args) == 1 and isinstance(inner := args[0], ast.BinOp):
        outside = ast.BinOp(ast.Call(func, [inner.left], keywords), inner.op, inner.right)
        yield edit(POSSIBLE, "brackets", outside, f"{{}} belongs outside `{name}`", inner.right)
