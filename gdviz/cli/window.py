"""`gdviz [SOURCE]`."""

from typing import Any

import click

from gdviz.cli import options


@click.command()
@options.experiment
def show(**given: Any) -> None:
    """Open the window. The word `show` may be left out."""
