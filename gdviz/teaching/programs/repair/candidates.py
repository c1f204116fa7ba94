"""The repairs to try on a routine, and a way to try each."""

import ast
import time
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from itertools import combinations
from typing import NamedTuple

from gdviz.teaching.programs.judging.checks import Check
from gdviz.teaching.programs.loading.program import Definition, Program
from gdviz.teaching.programs.loading.roles import role_of
from gdviz.teaching.programs.loading.syntax import is_value, names_read, names_set
from gdviz.teaching.programs.repair.edits import POSSIBLE, Edit, Vocabulary
from gdviz.teaching.programs.repair.statement_edits import edits_of

MAX_VALUES = 24
MAX_TOGETHER, MAX_ALIKE = 3, 12  # places with the same slip, and places that could have it


class Repair(NamedTuple):
    definition: Definition
    edits: tuple[Edit, ...]

    @property
    def rank(self) -> int:
        return max(edit.rank for edit in self.edits) + (len(self.edits) > 1)

    @property
    def is_likely(self) -> bool:
        return self.rank <= POSSIBLE

    @contextmanager
    def tried(self, program: Program) -> Iterator[None]:
        with ExitStack() as stack:
            for edit in self.edits:
                stack.enter_context(edit.applied())
            program.install(self.definition)
            yield

    def keep(self, program: Program) -> None:
        for edit in self.edits:
            edit.make()
        program.install(self.definition)


def repairs_for(check: Check, trusted: Collection[Definition]) -> list[Repair]:
    """The likeliest first, and of equals those in the innermost function."""
    routine, found = check.routine, list[Repair]()
    for definition in reversed(routine.reached):
        if definition in trusted or (definition.name == "__init__" and not definition.loops):
            continue
        edits = list(edits_of(definition.node, _vocabulary(check, definition)))
        found += [Repair(definition, (edit,)) for edit in edits]
        found += [Repair(definition, some) for some in _repeated_slips(edits)]
    return sorted(found, key=lambda repair: repair.rank + (repair.definition is routine.definition))


def _repeated_slips(edits: list[Edit]) -> Iterator[tuple[Edit, ...]]:
    """Such as the same wrong sign in the lines for w and for b."""
    alike = defaultdict(list)
    for edit in edits:
        if edit.kind is not None and edit.rank <= POSSIBLE:
            alike[edit.kind].append(edit)
    for same in (same for same in alike.values() if len(same) <= MAX_ALIKE):
        for size in range(2, MAX_TOGETHER + 1):
            yield from filter(_neighbours, combinations(same, size))


def _neighbours(edits: Sequence[Edit]) -> bool:
    """On lines of their own, close together, and not undoing each other."""
    lines = [edit.line for edit in edits]
    touched = [(id(change.node), change.field) for edit in edits for change in edit.changes]
    shapes = {type(edit.changes[0].node) for edit in edits}
    return (
        len(set(lines)) == len(lines)
        and max(lines) - min(lines) <= 2 * len(lines)
        and len(set(touched)) == len(touched)
        and len(shapes) == 1
    )


def _vocabulary(check: Check, definition: Definition) -> Vocabulary:
    program, node = check.routine.program, definition.node
    own = {*names_set([node]), *check.routine.slots}
    methods = {f"self.{other.name}" for other in program.definitions}
    written = {ast.unparse(n) for n in ast.walk(node) if is_value(n)}
    written |= {argument.arg for argument in node.args.args}
    texts = [
        text
        for text in sorted(written - methods - {"self"}, key=lambda text: (len(text), text))
        if text.partition("[")[0] in own or text.startswith("self.")
    ][:MAX_VALUES]
    counts = [text for text in texts if role_of(text) == "rows" or text.lower() == "n"]
    data = [text for text in texts if role_of(text) in ("y", "table") and "[" not in text]
    functions = [
        f"self.{other.name}" if other.owner else other.name
        for other in program.definitions
        if other.owner in (None, definition.owner)
        and len(other.node.args.args) == 1 + bool(other.owner)
        and other is not definition
    ]
    numpy = next((name for name in ("np", "numpy") if name in names_read([node])), "np")
    program.require([numpy])
    functions += [f"{numpy}.sum", f"{numpy}.log"]
    counts = counts or [f"len({name})" for name in data[:1]]
    values, divisors, wrappers = ([*map(_parsed, some)] for some in (texts, counts, functions))
    return Vocabulary(values, divisors, wrappers, numpy)


def _parsed(text: str) -> ast.expr:
    node = ast.parse(text, mode="eval").body
    for part in ast.walk(node):  # it takes the place of whatever it is put beside
        for field in part._attributes:
            delattr(part, field)
    return node


def working(
    program: Program, repairs: Sequence[Repair], works: Callable[[Repair], bool], until: float
) -> Iterator[Repair]:
    """Those with which `works` holds, until the process has used that much time."""
    edited = set[Definition]()
    try:
        for repair in repairs:
            if time.process_time() > until:
                return
            for other in edited - {repair.definition}:
                program.install(other)
            edited, good = {repair.definition}, False
            with suppress(SyntaxError, ValueError, TypeError), repair.tried(program):
                good = works(repair)
            if good:
                program.install(repair.definition)
                yield repair
    finally:
        for other in edited:
            program.install(other)
