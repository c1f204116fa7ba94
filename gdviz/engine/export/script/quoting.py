"""Numbers, and gdviz's own functions, as source code."""

import ast
import inspect
import re
import textwrap
from collections.abc import Callable, Iterable
from types import ModuleType
from typing import Any

from gdviz.common.arrays import Floats


def array(values: Floats) -> str:
    """With every digit, so that it reads back the same."""
    return f"np.array({values.tolist()!r})"


def definition(function: Callable[..., Any], name: str = "") -> str:
    """A function or a lambda without its decorators and types."""
    lines, _ = inspect.findsource(function)
    node = next(
        node
        for node in ast.walk(ast.parse("".join(lines)))
        if isinstance(node, ast.FunctionDef | ast.Lambda)
        and getattr(node, "name", "<lambda>") == function.__name__
        and (node.end_lineno or 0) >= function.__code__.co_firstlineno
        and min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
        == function.__code__.co_firstlineno
    )
    if isinstance(node, ast.Lambda):
        body = f"return {ast.unparse(node.body)}"
    else:
        body = textwrap.dedent("".join(lines[node.body[0].lineno - 1 : node.end_lineno])).rstrip()
    listed = inspect.signature(function).parameters.values()
    bare = inspect.Signature([one.replace(annotation=one.empty) for one in listed])
    body = textwrap.indent(re.sub(r"  # type: ignore\S*", "", body), "    ")
    return f"def {name or function.__name__}{bare}:\n{body}"


def helpers(function: Callable[..., Any]) -> list[str]:
    """The constants, named tuples and other functions that `function` uses."""
    pieces = []
    for name, value in inspect.getclosurevars(function).globals.items():
        if inspect.isfunction(value):
            pieces += quoted(value, name) if value is not function else []
        elif inspect.isclass(value) and issubclass(value, tuple):
            fields, defaults = value._fields, [*value._field_defaults.values()]  # type: ignore[attr-defined]
            pieces.append(f"{name} = namedtuple({name!r}, {fields}, defaults={defaults})")
        elif not isinstance(value, ModuleType):
            pieces.append(f"{name} = {value!r}")
    return pieces


def quoted(function: Callable[..., Any], name: str = "") -> list[str]:
    """Its definition, after all that it needs."""
    return [*helpers(function), definition(function, name)]


def quoted_class(instance: object, name: str, methods: Iterable[str]) -> list[str]:
    """A class with some methods of `instance` and the attributes they read, after all they need."""
    functions = [getattr(type(instance), method) for method in methods]
    named = (key for one in functions for key in re.findall(r"self\.(\w+)", definition(one)))
    values = {key: getattr(instance, key) for key in named}
    attributes = [f"{key} = {value!r}" for key, value in values.items() if not callable(value)]
    body = textwrap.indent("\n\n".join([*attributes, *map(definition, functions)]), "    ")
    return [*(piece for one in functions for piece in helpers(one)), f"class {name}:\n{body}"]
