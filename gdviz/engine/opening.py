"""From what the user names (a file, an example, a function, arrays) to an experiment."""

from dataclasses import fields, replace
from os import PathLike
from pathlib import Path
from typing import Any

from gdviz.common.errors import InputError
from gdviz.data.reading import ReadOptions, read_table, table_from_arrays
from gdviz.data.table import Table
from gdviz.engine.examples import open_example
from gdviz.engine.experiment import Experiment
from gdviz.engine.options import with_options
from gdviz.engine.saving import Document, is_document, load_document

READING = tuple(field.name for field in fields(ReadOptions))


def take_reading(options: dict[str, Any]) -> ReadOptions:
    """Remove the reading options from `options`, and return them."""
    taken = {name: options.pop(name, None) for name in READING}
    if options.pop("no_header", None):
        taken["header"] = False
    return ReadOptions(**_given(taken))


def open_experiment(source: Any = None, y: Any = None, **options: Any) -> Experiment:
    return open_document(source, y, **options).experiment


def open_document(
    source: Any = None,
    y: Any = None,
    *,
    example: str | None = None,
    function: str | None = None,
    **options: Any,
) -> Document:
    """The experiment with where its data came from and, if it was saved, its cursor and view."""
    reading = take_reading(options)
    if sum(given is not None for given in (source, example, function)) != 1:
        raise InputError("Give one source: a file or data, an example, or a function.")
    if example is not None:
        document = Document(open_example(example))
    elif function is not None:
        document = Document(Experiment(str(function)))
    elif isinstance(source, str | PathLike | Table):
        if y is not None:
            raise InputError("With a file, name the column to predict with target=, not y.")
        document = (
            Document(Experiment(source))
            if isinstance(source, Table)
            else _open_file(Path(source), reading)
        )
    else:
        document = Document(Experiment(table := table_from_arrays(source, y)))
        if y is not None:
            *features, target = table.names
            options = {"target": target, "features": features} | _given(options)
    return replace(document, experiment=with_options(document.experiment, options))


def _open_file(path: Path, reading: ReadOptions) -> Document:
    if not is_document(path):
        return Document(Experiment(read_table(path, reading)), data_file=path, reading=reading)
    if reading != ReadOptions():
        raise InputError(f"{path.name} is an experiment, so the reading options do not apply.")
    return load_document(path)


def _given(options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}
