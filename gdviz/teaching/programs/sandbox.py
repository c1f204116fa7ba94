"""Starts the child process, in an empty folder, and reads its answer."""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from gdviz.common.process import send, start_python
from gdviz.common.progress import report
from gdviz.teaching.programs.judging.problems import Problem
from gdviz.teaching.programs.report import Descent, Habits, Report, Request
from gdviz.teaching.programs.source import Source

Answer = TypeVar("Answer", Report, Descent)
MAX_SECONDS = 15
# It skips gdviz/__init__.py, whose imports would double the time that it takes to start.
_START = (
    "import importlib.util as u; sys.modules['gdviz'] = u.module_from_spec(u.find_spec('gdviz')); "
    f"from {__package__}.child import main; main()"
)
_ENVIRONMENT = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
_NEEDED = ("SYSTEMROOT", "PATH", "LD_LIBRARY_PATH")  # to find Python's own libraries


def examine(source: Source) -> Report:
    return _ask(Report, source, None)


def descend(source: Source, habits: Habits, problem: Problem) -> Descent:
    return _ask(Descent, source, (habits, problem))


def _ask(kind: type[Answer], source: Source, descent: tuple[Habits, Problem] | None) -> Answer:
    """The answer is JSON. A pickle would let the program run code in this process."""
    import msgspec

    with tempfile.TemporaryDirectory(prefix="gdviz-", ignore_cleanup_errors=True) as folder:
        answer, empty = Path(folder, "answer.json"), Path(folder, "empty")
        empty.mkdir()
        ended = _run(Request(source, answer, MAX_SECONDS, descent), empty)
        with suppress(OSError, msgspec.DecodeError):
            return msgspec.json.decode(answer.read_bytes(), type=kind)
    stopped = f"it was stopped after {MAX_SECONDS} seconds"
    return kind(trouble="it ended Python, or used too much memory or time" if ended else stopped)


def _run(request: Request, folder: Path) -> bool:
    """Whether it ended by itself."""
    # Not the current folder: that would let it import, and so run, the files beside it.
    others = [entry for entry in sys.path if Path(entry).resolve() != Path.cwd()]
    child = start_python(
        _START,
        [Path(__file__).parents[3], *others],
        "-I",
        cwd=folder,
        env={name: os.environ[name] for name in _NEEDED if name in os.environ} | _ENVIRONMENT,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    with suppress(OSError), child:  # it may end before it has read the request
        try:
            send(child, request)
            began = time.perf_counter()
            while child.poll() is None:
                if (spent := time.perf_counter() - began) > request.seconds:
                    return False
                report(1 - 0.5**spent)
                time.sleep(0.01)
        finally:
            child.kill()
    return True
