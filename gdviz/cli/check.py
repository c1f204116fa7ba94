"""`gdviz check`."""

from pathlib import Path
from typing import Any

import click

from gdviz.cli import options
from gdviz.cli.output import print_json, progress_bar, say
from gdviz.engine.homework import compare, read_history
from gdviz.engine.opening import open_experiment
from gdviz.engine.planning import plan
from gdviz.maths.threads import single_threaded_blas


@click.command()
@options.experiment
@options.as_json
@click.option(
    "--history",
    type=options.PATH,
    metavar="THEIRS.csv",
    required=True,
    help="Your run: any of the columns iteration, cost, w1 … wn, b.",
)
@single_threaded_blas()
def check(as_json: bool, history: Path, **given: Any) -> int:
    """Find the first wrong step in a run of your own code."""
    with progress_bar("Checking"):
        experiment = open_experiment(**given)
        course = plan(experiment)[experiment.selected]
        verdict = compare(course, read_history(history, course))
    if as_json:
        print_json(verdict.to_json())
    else:
        say(verdict.message)
    return 0 if verdict.matches else 1
