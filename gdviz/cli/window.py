"""`gdviz [SOURCE]`."""

import signal
from typing import Any

import click

from gdviz.cli import options
from gdviz.cli.output import progress_bar
from gdviz.common.errors import InputError
from gdviz.common.numbers import parse_number
from gdviz.engine.examples import FIRST
from gdviz.engine.opening import open_experiment
from gdviz.engine.viewing import Viewing
from gdviz.gui.advice import importing_qt


@click.command()
@options.experiment
@click.option("--play", is_flag=True, help="Start playing at once.")
@click.option("--speed", metavar="N|max", default="20", help="Iterations a second.")
def show(play: bool, speed: str, **given: Any) -> None:
    """Open the window. The word `show` may be left out."""
    steps = None if speed == "max" else parse_number(speed, "speed")
    if steps is not None and steps <= 0:
        raise InputError("--speed must be above 0, or max.")
    if not any(given[name] for name in ("source", "example", "function")):
        given["example"] = FIRST
    with progress_bar("Reading"):
        experiment = open_experiment(**given)
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python's handler would wait for the next event
    with importing_qt():
        from gdviz.gui.app import run
    run(experiment, playing=play, viewing=Viewing(speed=steps))
