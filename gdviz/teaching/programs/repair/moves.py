"""Edits that change when a statement runs."""

import ast
from collections.abc import Iterator
from dataclasses import replace

from gdviz.teaching.programs.loading.program import Loop
from gdviz.teaching.programs.loading.roles import PARAMETERS, role_of
from gdviz.teaching.programs.loading.syntax import is_value
from gdviz.teaching.programs.repair.edits import (
    LIKELY,
    POSSIBLE,
    UNLIKELY,
    Change,
    Edit,
    Site,
    advised,
)

_TOGETHER = "every slope must be computed before any parameter changes"


def moves(site: Site, outer: tuple[Site, ...]) -> Iterator[Edit]:
    """`outer` are the places of the blocks around the statement."""
    statement, body, at = site.node, getattr(site.holder, site.field), site.index
    assert at is not None
    yield from _across_loops(site, outer, body, at)
    mistake, why = "misplaced-line", "the order matters"
    if _updates(statement):
        mistake, why = "sequential-update", _TOGETHER
    for later in range(at + 1, min(at + 4, len(body))):
        order = [*body[:at], *body[at + 1 : later + 1], statement, *body[later + 1 :]]
        pair, change = (statement, body[later]), Change(site.holder, "body", order)
        yield advised(POSSIBLE, mistake, "{} should come after {}", why, pair, change)
    if isinstance(statement, ast.Assign | ast.AugAssign):
        for other in (one for one in body[at + 1 : at + 2] if _is_twin(one, statement)):
            swap = Change(statement, "value", other.value), Change(other, "value", statement.value)
            advice = "the right-hand sides of {} and {} should change places"
            why = "each has the other's formula"
            yield advised(LIKELY, "exchanged", advice, why, (statement, other), *swap)
        advice, why = "{} should be removed", "it does not belong here"
        yield advised(UNLIKELY, "extra-line", advice, why, [statement], site.holding())
    if isinstance(statement, Loop):
        yield from _with_old_values(site)


def _across_loops(
    site: Site, outer: tuple[Site, ...], body: list[ast.stmt], at: int
) -> Iterator[Edit]:
    statement, gone = body[at], site.holding()

    def move(rank: int, advice: str, why: str, leaving: Change, arriving: Change) -> Edit:
        edit = advised(rank, "misplaced-line", advice, why, [statement], leaving, arriving)
        return replace(edit, kind=(advice, id(arriving.node)))

    if outer and isinstance(around := site.holder, Loop):
        put, once = outer[-1].holding, "it must run only once"
        after = "should come after the loop, indented less"
        yield move(LIKELY, "{} " + after, once, gone, put(around, statement))
        yield move(POSSIBLE, "{} should come before the loop", once, gone, put(statement, around))
        if 1 < len(rest := body[at:]) < len(body):
            advice, why = "{} and the lines under it " + after, "they must run only once"
            yield move(LIKELY, advice, why, Change(around, "body", body[:at]), put(around, *rest))
    for place, loop in enumerate(body):
        if not isinstance(loop, Loop) or isinstance(statement, Loop | ast.Return):
            continue
        inside = [*loop.body, statement] if place < at else [statement, *loop.body]
        advice = f"{{}} should be inside the loop {'above' if place < at else 'below'} it"
        rank = LIKELY if abs(place - at) == 1 else POSSIBLE
        why = "it must run in every round of the loop"
        yield move(rank, advice, why, gone, Change(loop, "body", inside))
        if 1 < len(lines := body[at:place]) < 5:
            kept = Change(site.holder, "body", body[:at] + body[place:])
            advice = "{} and the lines under it should be inside the loop"
            why = "they must run in every round"
            yield move(POSSIBLE, advice, why, kept, Change(loop, "body", lines + loop.body))


def _is_twin(one: ast.stmt, other: ast.stmt) -> bool:
    return type(one) is type(other) and ast.unparse(one).split()[0] != ast.unparse(other).split()[0]


def _updates(statement: ast.stmt) -> list[ast.expr]:
    """The parameters that it changes."""
    found = []
    for node in ast.walk(statement):
        targets = [node.target] if isinstance(node, ast.AugAssign) else getattr(node, "targets", [])
        for target in targets:
            while isinstance(target, ast.Subscript):
                target = target.value
            if is_value(target) and role_of(ast.unparse(target)) in PARAMETERS:
                found.append(target)
    return found


def _with_old_values(site: Site) -> Iterator[Edit]:
    """A loop over the parameters that reads the ones that it has just changed."""
    for changed in _updates(site.node)[:1]:
        name = ast.unparse(changed)
        old = f"old_{name.rpartition('.')[2]}"
        reads = (place for place in _reads(site.node) if ast.unparse(place.node) == name)
        changes = [place.holding(ast.Name(old, ast.Load())) for place in reads]
        if len({(id(change.node), change.field) for change in changes}) < len(changes):
            return
        saved = ast.parse(f"{old} = {name}.copy()").body[0]
        for node in ast.walk(saved):
            ast.copy_location(node, site.node)
        advice = f"put {{}} before the loop, and compute the slopes from `{old}`"
        changes.append(site.holding(saved, site.node))
        edit = advised(LIKELY, "sequential-update", advice, _TOGETHER, [saved], *changes)
        yield replace(edit, line=changed.lineno)


def _reads(node: ast.AST) -> Iterator[Site]:
    for site in Site.all_in(node):
        if isinstance(site.node, ast.AST) and site.field not in ("targets", "target", "iter"):
            if isinstance(site.node, ast.Name | ast.Attribute):
                yield site
            yield from _reads(site.node)
