"""What can be exported, and the exports that need no drawing."""

import re
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

from gdviz.common.errors import InputError, listing, require_choice
from gdviz.common.writing import replacing
from gdviz.data.csv_writing import write_csv
from gdviz.engine.course import plan
from gdviz.engine.descent import finish
from gdviz.engine.experiment import Experiment
from gdviz.engine.saving import SUFFIX, Document, save_document
from gdviz.engine.scene import Scene
from gdviz.engine.tables import history_columns, prediction_columns

Size: TypeAlias = tuple[int, int]

FORMATS = {
    ".png": "PNG image",
    ".svg": "SVG drawing",
    ".pdf": "PDF drawing",
    ".gif": "GIF animation",
    ".csv": "CSV table",
    ".py": "Python script",
    SUFFIX: "gdviz experiment",
}
FIGURES = {".png": (1920, 1080), ".svg": (1280, 720), ".pdf": (1280, 720), ".gif": (960, 540)}
TABLES = {"history": "Every iteration", "predictions": "Predictions"}
LEAST_SIDE, MOST_SIDE, MOST_ANIMATED_SIDE = 100, 8192, 1920


def format_of(path: Path) -> str:
    if (suffix := path.suffix.lower()) not in FORMATS:
        raise InputError(f"The output's name must end in one of {listing(FORMATS)}.", "output")
    return suffix


def figure_size(text: str | None, suffix: str) -> Size:
    """A typed size such as 1920x1080, or the format's usual one."""
    if not text:
        return FIGURES[suffix]
    if not (found := re.fullmatch(r"\s*([0-9]{1,20})\s*[xX×]\s*([0-9]{1,20})\s*", text)):
        raise InputError(f"“{text}” is not a size. Write it like 1920x1080.", "size")
    size, most = (
        (int(found[1]), int(found[2])),
        MOST_ANIMATED_SIDE if suffix == ".gif" else MOST_SIDE,
    )
    if min(size) < LEAST_SIDE or max(size) > most:
        raise InputError(
            f"The size of a {suffix} file must be from {LEAST_SIDE} to {most} pixels a side, "
            f"not {text}.",
            "size",
        )
    return size


def finished_scene(experiment: Experiment, known: Scene | None = None) -> Scene:
    """Every run to its end, reusing those that `known` has finished."""
    traces = known.traces if known else ()
    done = [trace for trace in traces if trace.status]
    courses = plan(experiment, [trace.course for trace in traces])
    whole = [next((t for t in done if t.course == one), None) or finish(one) for one in courses]
    return Scene(experiment, tuple(whole), ())


def write_numbers(
    path: Path, document: Document, table: str = "history", known: Scene | None = None
) -> Path | None:
    """The experiment, or its selected run as a script or a table. Predictions are the cursor's.

    Returns the other file that a saved experiment's large data needs, if any.
    """
    suffix, experiment = format_of(path), document.experiment
    if suffix == SUFFIX:
        return save_document(path, document)
    require_choice(table, TABLES, "view")
    alone = replace(experiment, runs=(experiment.run,), selected=0)
    trace = finished_scene(alone, known).trace
    if suffix == ".py":
        from gdviz.engine.script import script_for

        with replacing(path) as draft:
            draft.write_text(script_for(trace), encoding="utf-8")
    elif table == "history":
        write_csv(path, history_columns(trace))
    else:
        write_csv(path, prediction_columns(trace, trace.at(document.cursor)))
    return None
