"""The JSON of a saved file, and its version."""

from dataclasses import replace
from pathlib import Path
from typing import Final, Literal

import msgspec
import numpy as np

from gdviz.common.errors import InputError
from gdviz.common.writing import replacing
from gdviz.data.reading import ReadOptions
from gdviz.engine.experiment import Experiment
from gdviz.engine.saving.document import DataNotFound, Document
from gdviz.engine.saving.paths import read_whole
from gdviz.engine.saving.storage import Data, Embedded, Linked, store
from gdviz.engine.viewing import Viewing

VERSION: Final = 1
MOST_BYTES = 1_000_000_000


class Heading(msgspec.Struct):
    """What every version starts with."""

    format: Literal["gdviz"]
    version: int


class Contents(Heading):
    """`experiment.source` is the function or, where there is `data`, the table's name."""

    version: Literal[1]
    experiment: Experiment
    cursor: int
    view: Viewing
    data: Data | None


def write(path: Path, document: Document) -> Path | None:
    experiment, data = document.experiment, None
    folder = path.resolve().parent
    if table := experiment.table:
        data = store(table, path.resolve(), document.data_file, document.reading)
        # A file's name need not be Unicode.
        experiment = replace(experiment, source=table.name.encode(errors="replace").decode())
    contents = Contents("gdviz", VERSION, experiment, document.cursor, document.viewing, data)
    try:
        text = msgspec.json.encode(contents, enc_hook=np.generic.item)
    except UnicodeError as error:
        raise InputError(f"Cannot write {path}: a name in it is not valid text.") from error
    with replacing(path) as draft:
        draft.write_bytes(msgspec.json.format(text, indent=1) + b"\n")
    return None if data is None or isinstance(data, Embedded) else folder / data.path


def read(path: Path, located: Path | None) -> Document:
    text = read_whole(path, MOST_BYTES)
    try:
        version = msgspec.json.decode(text, type=Heading).version
        if version <= VERSION:
            return _document(msgspec.json.decode(text, type=Contents), path, located)
    except DataNotFound:
        raise
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        cause = str(error)[:300].rstrip(".")
        raise InputError(f"{path.name} is damaged, or is no gdviz experiment ({cause}).") from error
    raise InputError(
        f"{path.name} was saved by a newer gdviz, in version {version} of the format; "
        f"this one reads up to version {VERSION}. Update gdviz to open it."
    )


def _document(contents: Contents, path: Path, located: Path | None) -> Document:
    experiment, data = contents.experiment, contents.data
    if not isinstance(name := experiment.source, str):
        raise InputError("The source must be text.")
    if data is None:
        return Document(experiment, contents.view, contents.cursor)
    data_file, reading = None, ReadOptions()
    if isinstance(data, Embedded):
        table = data.table(name)
    else:
        holder = located or path.resolve().parent / data.path
        table = data.table(name, holder)
        if isinstance(data, Linked):
            data_file, reading = holder, data.reading
    problem = experiment.problem
    for column in (problem.target, *problem.features, *problem.categorical):
        if column not in table.names:
            raise InputError(f"Its data has no column “{column}”.")
    experiment = replace(experiment, source=table)
    return Document(experiment, contents.view, contents.cursor, data_file, reading)
