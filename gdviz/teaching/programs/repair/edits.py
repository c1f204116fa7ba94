"""Single changes to a function that might mend it."""

import ast
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

from gdviz.teaching.programs.source import Source

LIKELY, POSSIBLE, UNLIKELY, RARE = range(4)
ADD, SUB, MUL, DIV, POW, DOT = ast.Add(), ast.Sub(), ast.Mult(), ast.Div(), ast.Pow(), ast.MatMult()


@dataclass(frozen=True)
class Vocabulary:
    """What the function could have written."""

    values: list[ast.expr]  # its variables, and items such as x[i]
    counts: list[ast.expr]  # of the rows
    functions: list[ast.expr]  # of one argument
    numpy: str  # its name there


class Change(NamedTuple):
    node: ast.AST
    field: str
    value: Any


class Site(NamedTuple):
    """A place in the tree."""

    holder: ast.AST
    field: str
    index: int | None = None  # type: ignore[assignment]

    @property
    def node(self) -> Any:
        value = getattr(self.holder, self.field)
        return value if self.index is None else value[self.index]

    @classmethod
    def all_in(cls, holder: ast.AST) -> Iterator[Self]:
        """The places of its children."""
        for field, value in ast.iter_fields(holder):
            if isinstance(value, list):
                yield from (cls(holder, field, index) for index in range(len(value)))
            else:
                yield cls(holder, field)

    def holding(self, *nodes: ast.AST) -> Change:
        """With those in place of what it has. In a list, there may be any number."""
        for node in nodes:
            _locate(node, self.node)
        if self.index is None:
            return Change(self.holder, self.field, nodes[0])
        old = getattr(self.holder, self.field)
        new = [*old[: self.index], *nodes, *old[self.index + 1 :]]
        return Change(self.holder, self.field, new or [ast.copy_location(ast.Pass(), self.node)])


@dataclass(frozen=True, eq=False)
class Edit:
    """In `why` and `advice`, each {} stands for one of `nodes`."""

    rank: int
    mistake: str
    line: int
    changes: tuple[Change, ...]
    why: str
    nodes: tuple[ast.AST, ...] = ()
    shown: Site | None = None  # the code to quote before and after
    advice: str = ""  # in place of that
    kind: object = None  # equal for the same slip in other places

    @contextmanager
    def applied(self) -> Iterator[None]:
        undo = [Change(node, field, getattr(node, field)) for node, field, _ in self.changes]
        self.make()
        try:
            yield
        finally:
            for change in reversed(undo):
                setattr(*change)

    def make(self) -> None:
        for change in self.changes:
            setattr(*change)

    def words(self, source: Source) -> tuple[str, str]:
        """The fix and the reason."""
        quoted = [f"`{_as_typed(node, source)}`" for node in self.nodes]
        if not self.shown:
            return self.advice.format(*quoted), self.why.format(*quoted)
        before = _as_typed(self.shown.node, source)
        with self.applied():
            after = ast.unparse(self.shown.node)
        return f"`{before}` should be `{after}`", self.why.format(*quoted)


Maker = Callable[..., Edit]
SIGN = "the sign is wrong"


def maker_at(site: Site, shown: Site) -> Maker:
    """Of edits that put a `new` node there."""

    def edit(
        rank: int, mistake: str, new: ast.AST, why: str, *nodes: ast.AST, kind: object = None
    ) -> Edit:
        changes = (site.holding(new),)
        return Edit(rank, mistake, site.node.lineno, changes, why, nodes, shown, kind=kind)

    return edit


def advised(
    rank: int, mistake: str, advice: str, why: str, nodes: Sequence[ast.stmt], *changes: Change
) -> Edit:
    """An edit that is told in words, and belongs to the line of the first of `nodes`."""
    return Edit(rank, mistake, nodes[0].lineno, changes, why, tuple(nodes), advice=advice)


def negated(node: ast.expr) -> ast.expr:
    return ast.UnaryOp(ast.USub(), node)


def _as_typed(node: ast.AST, source: Source) -> str:
    """Its first line, in the author's own spelling if it is still what they wrote."""
    plain = ast.unparse(node).partition("\n")[0]
    with suppress(IndexError, ValueError, SyntaxError):
        typed = " ".join((ast.get_source_segment(source.text, node) or "").split())
        if ast.unparse(ast.parse(typed)) == plain:
            return typed
    return plain


def _locate(node: ast.AST, like: ast.AST) -> None:
    """Give the new parts of `node` a place in the text, which compiling needs."""
    if "lineno" in node._attributes and not hasattr(node, "lineno"):
        ast.copy_location(node, like)
        for child in ast.iter_child_nodes(node):
            _locate(child, like)
