"""A program's definitions, loaded without running the rest of it."""

import ast
import builtins
import copy
import math
import random
import re
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, NoReturn

import numpy as np

from gdviz.teaching.programs.loading.syntax import names_read
from gdviz.teaching.programs.loading.watching import Watch
from gdviz.teaching.programs.source import Source

FILE = "<program>"
WATCH = "__watch__"
Loop = ast.For | ast.While
_SHOWING = re.compile(r"(print|plt|pylab|pyplot|sns|axe?s?\d?|fig|display|logg\w+|plot\w*|sleep)\b")
_IDLE_PACKAGES = ("matplotlib", "seaborn", "plotly", "mpl_toolkits", "IPython")
_KEPT_DECORATORS = ("staticmethod", "classmethod", "property", "dataclass")
# Code that was cut out of a notebook uses these without an import.
_ASSUMED = {"np": np, "numpy": np, "math": math, "copy": copy, "random": random}
# Tutorials are full of names that NumPy has dropped since.
_OLD_NUMPY = {"mat": np.asmatrix, "float": float, "int": int, "Inf": np.inf, "float_": np.float64}


class Unavailable(BaseException):
    """The program needs something that is not here, which is no fault of its own."""


@dataclass(frozen=True, eq=False)
class Definition:
    node: ast.FunctionDef
    owner: ast.ClassDef | None = None

    @property
    def name(self) -> str:
        return self.node.name

    @cached_property
    def loops(self) -> list[Loop]:
        return [node for node in ast.walk(self.node) if isinstance(node, Loop)]


class Program:
    def __init__(self, source: Source) -> None:
        self.source, (parsed, self.faults) = source, source.parse()
        self.statements = list(_flattened(_Quiet().visit(ast.Module(parsed, [])).body))
        kinds = ast.FunctionDef, ast.ClassDef
        defined = {s.name: s for s in self.statements if isinstance(s, kinds)}
        self.classes = {name: s for name, s in defined.items() if isinstance(s, ast.ClassDef)}
        functions = (s for s in defined.values() if isinstance(s, ast.FunctionDef))
        self.definitions = list(map(Definition, functions))
        for owner in self.classes.values():
            owner.bases = [base for base in owner.bases if ast.unparse(base) in self.classes]
            methods = {s.name: s for s in owner.body if isinstance(s, ast.FunctionDef)}
            self.definitions += [Definition(method, owner) for method in methods.values()]
        self.names: dict[str, Any] = {"__name__": "program", WATCH: Watch(), "xrange": range}
        self._imports = [s for s in self.statements if isinstance(s, ast.Import | ast.ImportFrom)]
        for statement in defined.values():
            with suppress(Exception, Unavailable):  # such as a default that names their data
                self.require(names_read(_outside_bodies(statement)))
                loops = [node for node in ast.walk(statement) if isinstance(node, Loop)]
                self.run([statement], loops)

    def require(self, names: Iterable[str]) -> None:
        """Import those of `names` that come from other modules."""
        for name in names:
            if name not in self.names:
                self.names |= self._imported(name)

    def _imported(self, name: str) -> dict[str, Any]:
        for statement in reversed(self._imports):
            for alias in statement.names:
                if (alias.asname or alias.name.partition(".")[0]) == name:
                    return {name: _load(statement, alias)}
                module = getattr(statement, "module", "")
                if alias.name == "*" and (module, hasattr(np, name)) == ("pylab", True):
                    return {name: getattr(np, name)}
                if alias.name == "*" and module and module.partition(".")[0] in ("numpy", "math"):
                    found = _load(statement, ast.alias(name))
                    if not (isinstance(found, _Missing) or name in ("min", "max", "round")):
                        return {name: found}
        return {name: _ASSUMED[name]} if name in _ASSUMED else {}

    def knows(self, name: str) -> bool:
        self.require([name])
        return name in self.names or hasattr(builtins, name)

    def run(self, statements: list[ast.stmt], loops: Iterable[Loop] = ()) -> None:
        with _watched(loops):
            code = compile(ast.Module(statements, []), FILE, "exec")
        exec(code, self.names)

    def install(self, definition: Definition) -> None:
        """Define it again, as its syntax tree is now."""
        if not (owner := definition.owner):
            self.run([definition.node], definition.loops)
            return
        # Within a class of the same name, so that private names are spelt the same.
        real, alone = self.names[owner.name], ast.ClassDef(**vars(owner))
        alone.body, alone.decorator_list = [definition.node], []
        try:
            self.run([alone], definition.loops)
            for name, method in vars(self.names[owner.name]).items():
                if name.endswith(definition.name):
                    setattr(real, name, method)
        finally:
            self.names[owner.name] = real


def prepare_process() -> None:
    """Only for the child process that runs a program."""
    vars(np).update(_OLD_NUMPY)
    np.seterr(all="ignore")
    time.sleep = builtins.print = lambda *_, **__: None


def _flattened(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    for statement in body:
        main = isinstance(statement, ast.If) and "__name__" in ast.unparse(statement.test)
        if main or isinstance(statement, ast.With | ast.Try):
            yield from _flattened(statement.body)  # type: ignore[attr-defined]
        else:
            yield statement


def _outside_bodies(statement: ast.FunctionDef | ast.ClassDef) -> list[ast.AST]:
    """The parts that run when it is defined."""
    if isinstance(statement, ast.FunctionDef):
        return [statement.args, *statement.decorator_list]
    parts = (_outside_bodies(s) if isinstance(s, ast.FunctionDef) else [s] for s in statement.body)
    return [*statement.decorator_list, *(part for some in parts for part in some)]


class _Quiet(ast.NodeTransformer):
    """Takes out printing, plotting, type hints and decorators, which often need other packages."""

    def visit_Expr(self, node: ast.Expr) -> ast.AST:
        shows = isinstance(node.value, ast.Call) and _SHOWING.match(ast.unparse(node.value.func))
        return ast.copy_location(ast.Pass(), node) if shows else node

    def visit_If(self, node: ast.If) -> ast.AST:
        self.generic_visit(node)
        idle = all(isinstance(statement, ast.Pass) for statement in (*node.body, *node.orelse))
        return ast.copy_location(ast.Pass(), node) if idle else node

    def visit_arg(self, node: ast.arg) -> ast.AST:
        node.annotation = None
        return node

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        node.annotation = ast.copy_location(ast.Constant("hint"), node)
        return node

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        node.returns = None
        node.decorator_list = [d for d in node.decorator_list if ast.unparse(d) in _KEPT_DECORATORS]
        return self.generic_visit(node)


@contextmanager
def _watched(loops: Iterable[Loop]) -> Iterator[None]:
    """For as long as it takes to compile them, the loops report to the `Watch`."""
    fields = [(loop, "iter" if isinstance(loop, ast.For) else "test") for loop in loops]
    plain = [getattr(loop, field) for loop, field in fields]
    for (loop, field), inner in zip(fields, plain, strict=True):
        call = _reporter(loop.lineno, "each" if field == "iter" else "again")
        reporting = ast.Call(call.func, [call.args[0], inner], [])
        setattr(loop, field, ast.copy_location(reporting, inner))
    try:
        yield
    finally:
        for (loop, field), inner in zip(fields, plain, strict=True):
            setattr(loop, field, inner)


@cache
def _reporter(line: int, method: str) -> ast.Call:
    return ast.parse("\n" * (line - 1) + f"{WATCH}.{method}({line})", mode="eval").body  # type: ignore[return-value]


def _load(statement: ast.Import | ast.ImportFrom, alias: ast.alias) -> Any:
    module = getattr(statement, "module", alias.name) or ""
    if (package := module.partition(".")[0]) in _IDLE_PACKAGES:
        return _Idle()
    if package == "tqdm":
        return range if alias.name == "trange" else _Idle()
    alone, found = copy.copy(statement), dict[str, Any]()
    alone.names = [alias]
    try:
        exec(ast.unparse(alone), {}, found)
    except Exception:
        return _Missing(package or "a file beside it")
    return next(iter(found.values()))


class _Idle:
    """Stands for plots and progress bars. A call hands back what it was given, as `tqdm` does."""

    def __getattr__(self, name: str) -> "_Idle":
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __call__(self, *given: Any, **_: Any) -> Any:
        return given[0] if given and hasattr(given[0], "__iter__") else self


class _Missing:
    def __init__(self, package: str) -> None:
        self._package = package

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("__"):
            raise AttributeError(name)
        self()

    def __call__(self, *_: Any, **__: Any) -> NoReturn:
        raise Unavailable(f"it needs “{self._package}”, which gdviz's Python cannot import")
