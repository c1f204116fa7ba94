"""What the child process is asked, and what it answers. An answer is plain data."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from gdviz.teaching.convention import Convention
from gdviz.teaching.programs.judging.problems import Problem
from gdviz.teaching.programs.source import Source

Status = Literal["right", "wrong", "not checked"]


@dataclass
class Fix:
    line: int
    mistake: str
    change: str
    why: str


@dataclass
class Part:
    """One quantity of one function. Lines are counted through the whole source."""

    title: str
    quantity: str
    status: Status
    model: str = ""
    conventions: list[str] = field(default_factory=list)
    detail: str = ""  # what α means; or the wrong numbers, the error, or why it is not checked
    line: int | None = None  # of an error
    stops: bool = False  # with an error, or never ends
    fixes: list[Fix] = field(default_factory=list)
    mended: bool = False  # whether those are all that it needs


@dataclass
class Descent:
    """The program's own steps on some data."""

    path: list[list[float]] = field(default_factory=list)  # in gdviz's order of parameters
    trouble: str = ""  # why there is no path


@dataclass
class Habits:
    """How it descends."""

    model: str
    rate: float | None  # its own α
    factor: float
    summed: bool
    scales: bool  # the features, somewhere
    batches: bool
    entry: dict[str, Any] = field(compare=False)  # an `EntryPoint`, which only a child reads

    def scale(self, m: int) -> float:
        return Convention(self.factor, self.summed).scale(m)


@dataclass
class Report:
    parts: list[Part] = field(default_factory=list)
    habits: Habits | None = None
    trouble: str = ""  # that ended the whole check


@dataclass
class Request:
    source: Source
    answer: Path  # where to write it
    seconds: int
    descent: tuple[Habits, Problem] | None  # to make. With none, the program is checked
