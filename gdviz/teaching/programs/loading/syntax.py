"""Which names a piece of code reads, sets and calls."""

import ast
from collections.abc import Iterable, Iterator


def walk(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    return (inner for outer in nodes for inner in ast.walk(outer))


def last_returned(function: ast.FunctionDef) -> ast.expr | None:
    """Of its innermost `return`. This runs for every edit, so it looks into no expression."""
    found, nodes = None, list[ast.AST](function.body)
    for node in nodes:  # which grows
        if isinstance(node, ast.Return):
            found = node.value or found
        for block in ("body", "handlers", "orelse", "finalbody", "cases"):
            nodes += getattr(node, block, ())
    return found


def names_read(nodes: Iterable[ast.AST]) -> list[str]:
    """In the order of the text. An attribute of `self` counts as one name."""
    return _names(nodes, read=True)


def names_set(nodes: Iterable[ast.AST]) -> list[str]:
    return _names(nodes, read=False)


def _names(nodes: Iterable[ast.AST], read: bool) -> list[str]:
    found = []
    for node in walk(nodes):
        match node:
            case ast.AugAssign(target=ast.Name(id=name)) if read:
                found.append((node.lineno, 0, name))
            case ast.AugAssign(target=ast.Attribute(value=ast.Name(id="self"), attr=name)) if read:
                found.append((node.lineno, 0, f"self.{name}"))
            case ast.Name(id=name, ctx=use) if isinstance(use, ast.Load) == read:
                found.append((node.lineno, node.col_offset, name))
            case ast.Attribute(ast.Name(id="self"), name, use) if isinstance(use, ast.Load) == read:
                found.append((node.lineno, node.col_offset, f"self.{name}"))
            case ast.arg(arg=name) | ast.FunctionDef(name=name) if not read and node not in nodes:
                found.append((node.lineno, node.col_offset, name))
    return list(dict.fromkeys(name for *_, name in sorted(found)))


def last_assignment(name: str, statements: Iterable[ast.AST]) -> ast.Assign | None:
    found = [s for s in statements if isinstance(s, ast.Assign) and name in names_set(s.targets)]
    return found[-1] if found else None


def set_before_read(body: list[ast.stmt]) -> set[str]:
    """The names that get a value before any use of them."""
    fresh, read = set[str](), set[str]()
    for statement in body:
        inner = [s for field in ("body", "orelse") for s in getattr(statement, field, [])]
        outside = [node for node in ast.iter_child_nodes(statement) if node not in inner]
        head = outside if inner else [statement]
        read |= set(names_read(head)) - fresh
        fresh |= (set(names_set(head)) | set_before_read(inner)) - read
        read |= set(names_read(inner)) - fresh
    return fresh


def calls_in(code: ast.AST) -> list[str]:
    return [ast.unparse(node.func) for node in ast.walk(code) if isinstance(node, ast.Call)]


def is_value(node: ast.AST) -> bool:
    match node:
        case ast.Name() | ast.Attribute(value=ast.Name(id="self")):
            return True
        case ast.Subscript(value=inner):
            return is_value(inner)
    return False
