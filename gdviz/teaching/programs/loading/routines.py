"""The parts of a program that can be called: functions, methods, and training loops alone."""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import chain
from typing import Any

from gdviz.teaching.programs.loading import roles
from gdviz.teaching.programs.loading.program import WATCH, Definition, Loop, Program, Unavailable
from gdviz.teaching.programs.loading.roles import (
    COUNTS,
    DATA,
    PARAMETERS,
    guess_by_order,
    resolve_by_context,
    role_of,
)
from gdviz.teaching.programs.loading.syntax import (
    calls_in,
    last_assignment,
    names_read,
    names_set,
    set_before_read,
    walk,
)
from gdviz.teaching.programs.loading.watching import StopCall, Watch

# Calls that a set-up line may make. Any other could read a file, or take long.
_HARMLESS = re.compile(
    r"(len|int|float|list|range|zeros|ones|array|mat|matrix|shape|rand[nm]?|random|uniform|normal"
    r"|zeros_like|empty|full|reshape|asarray|eye|unique|max|copy|default_rng|transpose|astype|sqrt)"
)


class Routine:
    """Its `slots` are all that it takes from outside: arguments, globals, attributes of `self`."""

    def __init__(self, program: Program, definition: Definition, before: list[ast.stmt]) -> None:
        """`before` holds the statements that may have set its globals."""
        self.program, self.definition, self._before = program, definition, before
        self.line = definition.node.lineno
        self.is_bare_loop = definition not in program.definitions  # a loop, taken out of its place
        path = ".".join(part.name for part in (definition.owner, definition.node) if part)
        self.title = f"`{path}`"
        if self.is_bare_loop:
            self.title = f"the loop at line {program.source.place(self.line)[1]}"
        self.long_loop: int | None = None
        self.reached = [definition]  # and all that it calls
        self.slots: dict[str, str | None] = {}  # each with its role
        self.own: dict[str, Any] = {}  # the program's own values for them, where they are plain
        self._functions: dict[str, str] = {}  # for the arguments that are functions
        self._setup: list[ast.stmt] = []
        self._init = next((d for d in self._family if d.name == "__init__"), None)
        self._arguments = self._take_arguments(definition)
        self._init_arguments = self._take_arguments(self._init) if self._init else []
        self._follow_names()
        moved = names_set([definition.node]) if self.is_bare_loop else []
        resolve_by_context(self.slots, moved, self.text)
        has_own = self.is_bare_loop or any(role_of(name) in PARAMETERS for name in self.variables)
        self.guessed = guess_by_order(self.slots, self.own, wants_parameters=not has_own)

    @cached_property
    def _family(self) -> list[Definition]:
        """The methods of its class, and then of those that it inherits from."""
        owners = [self.definition.owner] if self.definition.owner else []
        for owner in owners:
            bases = (self.program.classes[ast.unparse(base)] for base in owner.bases)
            owners += [base for base in bases if base not in owners]
        return [d for owner in owners for d in self.program.definitions if d.owner is owner]

    def _take_arguments(self, definition: Definition) -> list[str]:
        given, bound = definition.node.args, bool(definition.owner)
        bound &= "staticmethod" not in map(ast.unparse, definition.node.decorator_list)
        names = [one.arg for one in (*given.args, *given.kwonlyargs)][bound:]
        defaults = dict(zip(given.args[::-1], given.defaults[::-1], strict=False))
        defaults |= {a: d for a, d in zip(given.kwonlyargs, given.kw_defaults, strict=True) if d}
        usual = {one.arg: default for one, default in defaults.items()}
        passed, called = self._passed_to(definition, names), calls_in(definition.node)
        taken = []
        for name in names:
            hint, role = ast.unparse(passed[name]) if name in passed else "", role_of(name)
            function = None if name in usual else self._function_for(name, hint, name in called)
            if function:
                self._functions[name] = function.name
                self.reached.append(function)
            elif name in usual and role in (None, "tolerance", "flag"):
                continue
            elif name in usual and role in PARAMETERS and _is_flag(usual[name]):
                continue  # such as bias=True
            else:
                self.slots[name] = role or (role_of(hint) if hint.isidentifier() else None)
                self._note_own(name, passed.get(name) or usual.get(name))
                if name not in names_read(definition.node.body):
                    self.own[name] = 0  # it is never used, so anything will do
            taken.append(name)
        return taken

    def _passed_to(self, definition: Definition, names: list[str]) -> dict[str, ast.expr]:
        """What the program's last call of it gives."""
        name = definition.name
        if definition is self._init and definition.owner:
            name = definition.owner.name
        passed: dict[str, ast.expr] = {}
        for node in walk(self.program.statements):
            if isinstance(node, ast.Call) and ast.unparse(node.func).rpartition(".")[2] == name:
                passed = dict(zip(names, node.args, strict=False))
                passed |= {one.arg: one.value for one in node.keywords if one.arg}
        return passed

    def _function_for(self, name: str, hint: str, is_called: bool) -> Definition | None:
        others = (d for d in self.program.definitions if d is not self.definition)
        functions = [d for d in others if not d.owner]
        kinds = [kind for kind in (roles.COST, roles.SLOPE) if kind.search(name.lower())]
        alike = (d for d in functions if is_called and kinds and kinds[-1].search(d.name.lower()))
        if is_called or not role_of(name):
            return next(chain((d for d in functions if d.name in (hint, name)), alike), None)
        return None

    def _note_own(self, name: str, value: ast.expr | None) -> None:
        if isinstance(value, ast.Name):
            value = getattr(last_assignment(value.id, walk(self.program.statements)), "value", None)
        with suppress(ValueError, TypeError, SyntaxError):
            self.own[name] = ast.literal_eval(value or "")

    def _follow_names(self) -> None:
        self.reached += [self._init] if self._init else []
        for definition in self.reached:  # which grows
            nodes = ast.walk(definition.node)
            declared = [name for s in nodes if isinstance(s, ast.Global) for name in s.names]
            local = set(names_set([definition.node])) - set(declared)
            fresh = set_before_read(definition.node.body) if declared else set()
            for name in names_read([definition.node]):
                if name.startswith("self.") or name not in local | fresh:
                    self._resolve(name, self._before)

    def _resolve(self, name: str, before: list[ast.stmt]) -> None:
        """Make `name` a callee, an import, a slot, or a line of the set-up."""
        program, role = self.program, role_of(name)
        if name.startswith("self."):
            callees = [d for d in self._family if d.name == name[5:]][:1]
        else:
            callees = [d for d in program.definitions if (d.owner or d.node).name == name]
        self.reached += [callee for callee in callees if callee not in self.reached]
        if callees or name in self.slots or name in names_set(self._setup):
            return
        if name.startswith("self."):
            role = self._counted(name) or role
            made = names_set([d.node for d in self.reached if d is not self._init])
            given = self._init is not None and name in names_set([self._init.node])
            fresh = name in set_before_read(self.definition.node.body)
            passed = given and self.count(*DATA)  # so the object keeps it by itself
            missing = role in DATA + COUNTS and name not in made and not passed
            if not fresh and (role in PARAMETERS or missing):
                self.slots[name] = role
            return
        assignment = last_assignment(name, before)
        if assignment is None and program.knows(name):
            return
        if assignment and self._can_set_up(name, assignment):
            for other in names_read([assignment.value]):
                if other not in names_set([assignment.value]):
                    self._resolve(other, before[: before.index(assignment)])
            self._setup.append(assignment)
            self._setup.sort(key=lambda statement: statement.lineno)
        elif name in names_set(before) or (role and not (role in DATA and self.count("table"))):
            self.slots[name] = role
            self._note_own(name, getattr(assignment, "value", None))

    def _counted(self, attribute: str) -> str | None:
        """What it counts, going by how another method sets it."""
        code = "\n".join(ast.unparse(method.node) for method in self._family)
        found = re.search(rf"{re.escape(attribute)} = (len\(\w+\)|\w+\.shape\[\d\])\n", code)
        return None if not found else "features" if found[1].endswith("[1]") else "rows"

    def _can_set_up(self, name: str, assignment: ast.Assign) -> bool:
        role, value = role_of(name), assignment.value
        if any(isinstance(node, ast.Lambda) for node in [value, *getattr(value, "args", ())]):
            return True
        inputs = [one for one in names_read([value]) if not self.program.knows(one)]
        from_data = bool(inputs) and all(role_of(one) in ("X", "y", *COUNTS) for one in inputs)
        harmless = all(_HARMLESS.fullmatch(call.rpartition(".")[2]) for call in calls_in(value))
        if role in COUNTS or name.lower() == "n":
            return harmless and from_data
        changed = name in names_set([one.node for one in self.reached])
        if role == "weight" and name[-1].isdigit() and self.is_bare_loop and not changed:
            role = None  # such as t0 and t1 of a schedule
        if role in PARAMETERS or role in (*DATA, "rate", "iterations", "penalty", "batch"):
            return False
        lists = (node for node in ast.walk(value) if isinstance(node, ast.List | ast.Tuple))
        is_data = any(len(one.elts) > 3 for one in lists)
        known = set(inputs) <= set(self.slots) or all(map(role_of, inputs))
        return harmless and known and not is_data

    def named(self, *wanted: str | None) -> list[str]:
        return [name for name, role in self.slots.items() if role in wanted]

    def calls(self, other: "Routine") -> bool:
        return other.definition in self.reached[1:]

    def is_parameter(self, name: str) -> bool:
        return role_of(name) in PARAMETERS or self.slots.get(name) in PARAMETERS

    def count(self, *wanted: str) -> int:
        return len(self.named(*wanted))

    @cached_property
    def text(self) -> str:
        """All the code that it reaches, in lower case and without comments."""
        owner = self.definition.owner.name if self.definition.owner else ""
        code = "\n".join(ast.unparse(definition.node) for definition in self.reached)
        lambdas = (line for line in map(ast.unparse, self._setup) if "lambda " in line)
        code += "".join(lambdas).replace("lambda ", "")
        return owner.lower() + re.sub(r'(?s)""".*?"""', "", code).lower()

    @cached_property
    def variables(self) -> list[str]:
        nodes = [one.node for one in self.reached if one is not self._init]
        return names_read(nodes or [self.definition.node])

    @cached_property
    def counts_its_rows(self) -> bool:
        """With a number, as in `for i in range(3): … X[i]`. It then fits only its own data."""
        loops = re.findall(r"for (\w+) in range\((?:0, )?\d+\):", self.text)
        data = "|".join(re.escape(name.lower()) for name in self.named(*DATA))
        return any(re.search(rf"\b({data})\[{index}\b", self.text) for index in loops)

    def uses(self, role: str) -> bool:
        """Not only through its object's `__init__`."""
        return any(self.slots.get(name, role_of(name)) == role for name in self.variables)

    def call(self, values: dict[str, Any], watch: Watch) -> tuple[Any, dict[str, Any]]:
        """What it returns, and its slots and its object's attributes afterwards."""
        names, definition = self.program.names, self.definition
        values = values | {name: names[function] for name, function in self._functions.items()}
        taken = {*self._arguments, *self._init_arguments}
        names |= {name: value for name, value in values.items() if name not in taken}
        names[WATCH], after = Watch(), dict(values)
        exec(self._setup_code, names)
        if definition.owner and not self.is_bare_loop:
            made = self._make(names[definition.owner.name], values)
            vars(made).update({n[5:]: v for n, v in values.items() if n.startswith("self.")})
            method = definition.name
            if re.fullmatch(r"__.*[^_]", method):  # Python renames a private method
                method = f"_{definition.owner.name}{method}"
            function, after["self"] = getattr(made, method), made
        else:
            function = names[definition.name]
        names[WATCH], answer = watch, None
        with suppress(StopCall):
            answer = function(**{name: values[name] for name in self._arguments})
        after |= {name: names[name] for name in values.keys() - taken if name in names}
        return answer, after

    def _make(self, kind: Any, values: dict[str, Any]) -> Any:
        given = {name: values[name] for name in self._init_arguments}
        if all(self.slots.get(name) for name in given):
            return kind(**given)
        with suppress(Exception):
            return kind(**given)
        return object.__new__(kind)  # it wants something unknown, which this method may not need

    @cached_property
    def _setup_code(self) -> Any:
        return compile(ast.Module(self._setup, []), "<set-up>", "exec")


def routines_of(program: Program) -> list[Routine]:
    found = [
        Routine(program, definition, program.statements)
        for definition in program.definitions
        if definition.name != "__init__" or definition.loops
    ]
    return [*found, *bare_loops(program, program.statements, [])]


def bare_loops(program: Program, body: list[ast.stmt], outer: list[ast.stmt]) -> Iterator[Routine]:
    """Each loop of `body` as a function of the names that it reads."""
    for at, loop in enumerate(body):
        if not isinstance(loop, Loop):
            continue
        names = [name for name in names_set([loop]) if "." not in name] or ["_"]
        heading = f"def loop_{loop.lineno}(): global {','.join(names)}"
        node: Any = ast.parse("\n" * (loop.lineno - 1) + heading).body[0]
        node.body.append(loop)
        with suppress(SyntaxError, Unavailable):
            program.install(definition := Definition(node))
            yield Routine(program, definition, [*outer, *body[:at]])


def routine_at(program: Program, line: int) -> Routine:
    """The function, or the loop, that begins there."""
    bodies = (one.node.body for one in program.definitions if not one.owner)
    inner = (one for body in bodies for one in bare_loops(program, body, program.statements))
    return next(one for one in chain(routines_of(program), inner) if one.line == line)


def _is_flag(default: ast.expr) -> bool:
    return isinstance(default, ast.Constant) and isinstance(default.value, bool)
