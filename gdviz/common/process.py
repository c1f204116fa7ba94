"""New Python processes, which get their work through a pipe and end with their parent."""

import os
import pickle
import signal
import subprocess
import sys
import traceback
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from tempfile import TemporaryFile
from threading import Thread
from typing import IO, Any, TypeVar

from gdviz.common.errors import InputError, as_refusal
from gdviz.common.pickling import CodePickler
from gdviz.common.progress import interruptible

T = TypeVar("T")
Process = subprocess.Popen[bytes]
TIME_TO_STOP = 10  # seconds

_answers: list[IO[bytes]] = []  # in the new process: the pipe, for as long as its caller waits


def start_python(code: str, paths: Iterable[object], *flags: str, **options: Any) -> Process:
    """`code` must call `receive`. It imports from `paths`, and `options` are those of `Popen`."""
    program = f"import sys; sys.path[:] = {[*map(str, paths)]!a}; {code}"
    return subprocess.Popen(
        [sys.executable, *flags, "-c", program],
        stdin=subprocess.PIPE,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        **options,
    )


def send(process: Process, request: object) -> None:
    """The pipe stays open. Its closing tells the child that nobody is waiting any more."""
    assert process.stdin
    try:
        CodePickler(process.stdin, pickle.HIGHEST_PROTOCOL).dump(request)
    except (TypeError, pickle.PicklingError) as error:
        raise InputError(f"Your own code uses something that cannot be copied: {error}.") from None
    process.stdin.flush()


def receive(when_abandoned: Callable[[], object]) -> Any:
    """In the new process: what was sent. From here on, its standard input is empty."""
    pipe = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)  # Windows loads no DLL while stdin is being read
    request = pickle.load(os.fdopen(pipe, "rb", closefd=False))

    def wait_for_the_parent() -> None:
        os.read(pipe, 1)
        when_abandoned()

    Thread(target=wait_for_the_parent, daemon=True).start()
    return request


def in_new_process(work: Callable[[], T]) -> T:
    """`work()`. If the caller is interrupted or ends meanwhile, the work gets a Ctrl-C.

    The answer comes back as a pickle, so this is not for a learner's program.
    """
    code = f"from {__name__} import _serve; _serve()"
    with TemporaryFile() as log:
        # Apart from our console, so that a later Ctrl-C here leaves a released process alone.
        process = start_python(
            code, sys.path, stdout=subprocess.PIPE, stderr=log, start_new_session=True
        )
        (reaper := Thread(target=process.wait, daemon=True)).start()
        try:
            answer: T | Exception = _ask(process, work)
        except (EOFError, BrokenPipeError):
            reaper.join(TIME_TO_STOP)
            log.seek(0)
            said = log.read().decode(errors="replace").strip()
            if process.returncode == 2:  # as for the command, which has said what is wrong
                raise InputError(said.rpartition("gdviz: ")[2]) from None
            raise RuntimeError(f"gdviz ended with status {process.returncode}.\n{said}") from None
        except BaseException:
            reaper.join(TIME_TO_STOP)
            process.kill()
            raise
    if isinstance(answer, Exception):
        raise answer
    return answer


def _ask(process: Process, work: Callable[[], Any]) -> Any:
    def listen(answers: IO[bytes]) -> Any:
        with answers:
            return pickle.load(answers)

    assert process.stdin and process.stdout
    with process.stdin:
        send(process, work)
        return interruptible(partial(listen, process.stdout))  # Windows cannot interrupt a read


def release(answer: object = None) -> None:
    """In the new process: let the caller go on now, while the work goes on too."""
    if _answers:
        with suppress(OSError), _answers.pop() as pipe:
            pickle.dump(answer, pipe)


def _serve() -> None:
    _answers.append(os.fdopen(os.dup(1), "wb"))
    os.dup2(2, 1)  # what is printed must not mix with the answer
    signal.signal(signal.SIGINT, signal.default_int_handler)

    def stop_with_the_caller() -> None:
        if _answers:
            signal.raise_signal(signal.SIGINT)

    try:
        work = receive(stop_with_the_caller)
        release(work())
    except Exception as error:
        release(as_refusal(error) or RuntimeError(traceback.format_exc()))
