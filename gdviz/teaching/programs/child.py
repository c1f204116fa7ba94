"""The process in which a program runs. It contains accidents, not attacks."""

import os
import sys
import warnings
from contextlib import suppress
from pathlib import Path

import msgspec
import numpy as np

from gdviz.common.process import receive
from gdviz.teaching.programs.examining import Examination
from gdviz.teaching.programs.following import follow
from gdviz.teaching.programs.loading.program import Program, prepare_process
from gdviz.teaching.programs.report import Descent, Report, Request

MAX_MEMORY, MAX_FILE = 3 * 2**30, 100 * 2**20  # bytes


def main() -> None:
    request: Request = receive(when_abandoned=lambda: os._exit(1))
    _limit(request.seconds)
    warnings.simplefilter("ignore")
    prepare_process()
    # gdviz's own folder may hold a main.py, which is not the one that the program means.
    sys.path[:] = [entry for entry in sys.path if not Path(entry, "pyproject.toml").exists()]
    program = Program(request.source)
    if request.descent:
        _write(request.answer, follow(program, *request.descent))
    else:
        examination = Examination(program)
        _write(request.answer, examination.report)  # which stands if an edit runs wild
        examination.repair()
        _write(request.answer, examination.report)
    os._exit(0)  # without waiting for any thread that the program started


def _write(path: Path, answer: Descent | Report) -> None:
    draft = path.with_suffix(".draft")
    draft.write_bytes(msgspec.json.encode(answer, enc_hook=np.generic.item))
    draft.replace(path)


def _limit(seconds: int) -> None:
    if sys.platform != "win32":
        import resource

        limits = {"AS": MAX_MEMORY, "FSIZE": MAX_FILE, "CPU": seconds, "CORE": 0}
        for name, most in limits.items():
            with suppress(ValueError, OSError):  # macOS cannot limit memory
                resource.setrlimit(getattr(resource, f"RLIMIT_{name}"), (most, most))
