"""`gdviz [SOURCE]`."""

import signal
from dataclasses import replace
from typing import Any

import click

from gdviz.cli import options
from gdviz.cli.output import progress_bar
from gdviz.common.errors import InputError
from gdviz.common.garbage import collector_paused
from gdviz.common.numbers import parse_number
from gdviz.engine.experiment.examples import FIRST
from gdviz.engine.experiment.opening import open_document
from gdviz.engine.experiment.viewing import Speed
from gdviz.engine.saving import DataNotFound, is_document
from gdviz.gui.shell.advice import importing_qt


@click.command()
@options.experiment
@click.option("--play", is_flag=True, help="Start playing at once.")
@click.option("--speed", metavar="N|auto|max", help="Iterations a second. auto takes about 10 s.")
def show(play: bool, speed: str | None, **given: Any) -> None:
    """Open the window. The word `show` may be left out.

    With no source and no option, it opens where you left off.
    """
    steps = _speed(speed or "auto")
    bare = not (play or speed) and all(value in (None, ()) for value in given.values())
    if not any(given[name] for name in ("source", "example", "function")):
        given["example"] = FIRST
    saved_file = given["source"] if given["source"] and is_document(given["source"]) else None
    to_locate = None
    try:
        with progress_bar("Reading"):
            document = open_document(**given)
    except DataNotFound:  # the window can ask what to do
        document, saved_file, to_locate = open_document(example=FIRST), None, saved_file
    if speed:
        document = replace(document, viewing=replace(document.viewing, speed=steps))
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # until the window is there, nothing can be lost
    with collector_paused():  # the window then collects by itself
        with importing_qt():
            from gdviz.gui.shell.app import run
        run(document, saved_file, to_locate, resume=bare, playing=play)


def _speed(text: str) -> Speed:
    named: dict[str, Speed] = {"auto": "auto", "max": None}
    if text in named:
        return named[text]
    if (steps := parse_number(text, "speed")) <= 0:
        raise InputError("--speed must be above 0, auto or max.")
    return steps
