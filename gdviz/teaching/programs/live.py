"""The source of functions and classes that are defined in a notebook, and of all that they use."""

import ast
import inspect
import textwrap
from collections.abc import Iterator, Sequence
from types import FunctionType, ModuleType
from typing import Any

from gdviz.common.errors import InputError
from gdviz.teaching.programs.loading.syntax import names_read
from gdviz.teaching.programs.source import Cell, Source

NUMBERS = (int, float, bool)


def source_of(things: Sequence[Any]) -> Source:
    """A line is counted in the cell or the file that defines it."""
    queue = [thing if isinstance(thing, type | FunctionType) else type(thing) for thing in things]
    if not all(any(_functions(thing)) for thing in queue) or not queue:
        raise InputError("Give your own functions or class: gdviz.check(my_cost, my_gradient).")
    cells, preamble = list[Cell](), dict[str, str]()
    for thing in queue:  # which grows
        texts = [(function, *_text(function)) for function in _functions(thing)]
        if isinstance(thing, type):
            # A notebook does not keep a class's source, only that of its methods.
            bases = [base for base in thing.__bases__ if base.__module__ == thing.__module__]
            queue += [base for base in bases if base not in queue]
            methods = [text for _, text, _ in texts]
            constants = [f"{k} = {v!r}\n" for k, v in vars(thing).items() if type(v) in NUMBERS]
            body = textwrap.indent("".join([*methods, *constants]) or "pass", "    ")
            heading = f"class {thing.__name__}({', '.join(base.__name__ for base in bases)}):\n"
            numbers = _line_numbers(texts) or (1,)  # a base class may have no methods
            cells.insert(0, Cell(thing.__name__, heading + body, (numbers[0] - 1, *numbers)))
        else:
            cells.append(Cell(thing.__name__, texts[0][1], _line_numbers(texts)))
        for function, text, _ in texts:
            outer = inspect.getclosurevars(function).nonlocals
            known = function.__globals__ | dict(outer)
            for name in filter(known.__contains__, names_read([ast.parse(text)])):
                value = known[name]
                own = getattr(value, "__module__", None) == function.__module__
                if not (own and isinstance(value, type | FunctionType)):
                    preamble[name] = _recreated(name, value)
                elif value not in queue:
                    queue.append(value)
    return Source("your code", (Cell("", "\n".join(preamble.values())), *cells))


def _functions(thing: Any) -> Iterator[FunctionType]:
    for member in vars(thing).values() if isinstance(thing, type) else [thing]:
        member = getattr(member, "__func__", getattr(member, "fget", member))
        if isinstance(member, FunctionType) and member.__code__.co_filename != "<string>":
            yield member


def _text(function: FunctionType) -> tuple[str, int]:
    try:
        lines, first = inspect.getsourcelines(function)
        ast.parse(text := textwrap.dedent("".join(lines)).rstrip("\n") + "\n")
    except (OSError, SyntaxError) as error:
        raise InputError(
            f"Python has not kept the source of {function.__name__}. "
            "Define it with def, in a file or a notebook."
        ) from error
    return text, first


def _line_numbers(texts: list[tuple[FunctionType, str, int]]) -> tuple[int, ...]:
    return tuple(first + at for _, text, first in texts for at in range(text.count("\n")))


def _recreated(name: str, value: Any) -> str:
    """A line that gives `name` that value. Data is left unknown, so that gdviz supplies it."""
    if isinstance(value, ModuleType):
        return f"import {value.__name__} as {name}"
    if type(value) in (*NUMBERS, str):
        return f"{name} = {value!r}"
    if callable(value) and hasattr(value, "__name__"):
        module = getattr(value, "__module__", None) or "scipy.special"  # whose ufuncs name none
        return f"from {module} import {value.__name__} as {name}"
    return f"{name} = load()"
