"""`gdviz export`."""

from dataclasses import fields
from typing import Any

import click

from gdviz.cli import options
from gdviz.cli.output import progress_bar, say, warn_of_guess
from gdviz.common.writing import spare_source
from gdviz.engine.analysis.presets import PRESETS
from gdviz.engine.experiment.opening import open_document
from gdviz.engine.experiment.viewing import END
from gdviz.engine.export.formats import FORMATS, too_large_note, write_numbers
from gdviz.engine.export.request import Request
from gdviz.gui.shell.advice import importing_qt
from gdviz.maths.speed.threads import single_threaded_blas


@click.command()
@options.experiment
@click.option(
    "-o",
    "--output",
    required=True,
    **options.OUTPUT,
    metavar="OUT",
    help=f"Its ending chooses the format: {', '.join(FORMATS)}.",
)
@click.option(
    "--view",
    metavar="NAME",
    help="A figure's: contour (the default), surface, parabola, bars, sweep, fit, images, "
    "mistakes, network, layers, cost, weights, slope, loss, or window for the two pictures over "
    "the cost curve (the default for .html). "
    "A worksheet: step, or step-answers. A table's: history (the default), "
    "predictions, or plane for the path on the contour.",
)
@click.option("--over", metavar="NAME", help=f"For --view sweep. {options.SWEPT}")
@click.option("--paths", is_flag=True, help="With --over l2 or l1, draw the weights' paths.")
@click.option(
    "--at",
    type=click.IntRange(0, END),
    metavar="N",
    help="The iteration to show, or for a GIF or a web page to end on. Unless given, the last; "
    "for a worksheet, 0.",
)
@click.option("--size", metavar="WxH", help="A figure's size in pixels, such as 1920x1080.")
@click.option("--title", metavar="TEXT", help="A figure's heading.")
@click.option(
    "--compare",
    metavar="NAME=A,B,…",
    help="Make a run for each value of one setting, such as lr=0.01,0.1,1. "
    f"With no values, gdviz chooses them for: {', '.join(PRESETS)}.",
)
@click.option(
    "--side-by-side/--together",
    default=None,
    help="Give each run its own contour and fit, or not. Unless given, runs with different "
    "costs stand side by side.",
)
@click.option("--dark", is_flag=True, help="Draw a figure in the dark theme.")
@options.force
@single_threaded_blas()
def export(**given: Any) -> None:
    """Write a figure, an animation, a table, a script or an experiment. Needs no display."""
    spare_source(given["source"], given["output"])
    request = Request(**{field.name: given.pop(field.name) for field in fields(Request)})
    with progress_bar("Working"):
        document = open_document(**given)
        warn_of_guess(document.guess)
        document = request.prepare(document)
        if request.is_figure:
            with importing_qt():
                from gdviz.gui.shell.headless import export_headless
            export_headless(request, document)
        elif data := write_numbers(request.output, document, request.shown):
            say(too_large_note(request.output, data))
