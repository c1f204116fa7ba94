"""The JSON of a saved file, and its version."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, Final, Literal

import msgspec
import numpy as np

from gdviz.common.errors import InputError
from gdviz.common.writing import replacing
from gdviz.data.renaming import as_read, renamed
from gdviz.engine.experiment.experiment import Experiment
from gdviz.engine.experiment.viewing import Viewing
from gdviz.engine.saving.document import DataChanged, DataNotFound, Document
from gdviz.engine.saving.migration import (
    from_version_1,
    with_dates_of_version_1,
    with_rates_of_version_1,
    with_reading_of_version_1,
)
from gdviz.engine.saving.paths import read_whole
from gdviz.engine.saving.storage import Data, Embedded, Linked, store

VERSION: Final = 2
MAX_BYTES = 1_000_000_000


class Heading(msgspec.Struct):
    """What every version starts with."""

    format: Literal["gdviz"]
    version: int


class Contents(Heading):
    """`experiment.source` is the function or, where there is `data`, the table's name."""

    version: Literal[2]
    experiment: Experiment
    cursor: int
    view: Viewing
    data: Data | None
    exported: bool = False
    renamed: dict[str, str] = {}  # `data` has the columns' names as they were read


class ColumnGone(InputError):
    """The changed data lacks a column that the experiment needs. The saved file is sound."""


class TooNew(InputError):
    """The file is sound, but this gdviz would misread it."""


def write(path: Path, document: Document) -> Path | None:
    data = None
    if table := document.experiment.table:
        data = store(as_read(table), path.resolve(), document.data_file, document.reading)
    write_json(path, contents_of(document, data))
    return None if data is None or isinstance(data, Embedded) else path.resolve().parent / data.path


def contents_of(document: Document, data: Data | None) -> Contents:
    experiment = document.experiment
    if table := experiment.table:
        experiment = replace(experiment, source=valid_text(table.name))
    contents = Contents(
        "gdviz", VERSION, experiment, document.cursor, document.viewing, data, document.exported
    )
    contents.renamed = table.renamed if table else {}
    return contents


def valid_text(name: str) -> str:
    """A file's name need not be Unicode."""
    return name.encode(errors="replace").decode()


def encode(value: object, destination: Path) -> bytes:
    try:
        return msgspec.json.encode(value, enc_hook=np.generic.item)
    except UnicodeError as error:
        raise InputError(f"Cannot write {destination}: a name in it is not valid text.") from error


def write_json(path: Path, value: object) -> None:
    text = encode(value, path)
    with replacing(path) as draft:
        draft.write_bytes(msgspec.json.format(text, indent=1) + b"\n")


def read(path: Path, located: Path | None, use_changed_data: bool) -> Document:
    text = read_whole(path, MAX_BYTES)
    with refusing_damage(path.name):
        contents, folder = decode(text, path.name), path.resolve().parent
        version = _version(text)
        if isinstance(data := contents.data, Linked) and version == 1:
            problem = contents.experiment.problem
            used = {*problem.features, problem.target}
            contents.data = with_reading_of_version_1(data, located or folder / data.path, used)
        document = document_of(contents, folder, located, use_changed_data)
    if version == 1:
        document = with_rates_of_version_1(with_dates_of_version_1(document))
    return replace(document, file_hash=_hash(text))


def decode(text: bytes, name: str) -> Contents:
    """Of any version up to this one."""
    if (version := _version(text)) > VERSION:
        raise TooNew(
            f"{name} was saved by a newer gdviz, in version {version} of the format; "
            f"this one reads up to version {VERSION}. Update gdviz to open it."
        )
    parts = msgspec.json.decode(text, type=dict[str, msgspec.Raw])
    experiment = msgspec.json.decode(parts.get("experiment", b"null"), type=dict[str, Any])
    if version == 1:
        experiment = from_version_1(experiment)
        text = msgspec.json.encode(parts | {"version": VERSION, "experiment": experiment})
    contents = msgspec.json.decode(text, type=Contents)
    if version > 1 and (
        unknown := _unknown_key(experiment, msgspec.to_builtins(contents.experiment))
    ):
        raise TooNew(
            f"{name} has a setting “{unknown}” that this gdviz does not know. "
            "Check its spelling, or update gdviz."
        )
    return contents


def _version(text: bytes) -> int:
    return msgspec.json.decode(text, type=Heading).version


def _unknown_key(given: Any, understood: Any) -> str | None:
    """To ignore a setting would give other numbers than the file's author saw."""
    pairs: list[tuple[Any, Any]] = []
    if isinstance(given, dict):
        if unknown := given.keys() - understood.keys():
            return str(min(unknown))
        pairs = [(value, understood[key]) for key, value in given.items()]
    elif isinstance(given, list):
        pairs = list(zip(given, understood, strict=False))
    return next(filter(None, (_unknown_key(*pair) for pair in pairs)), None)


def hash_of(path: Path) -> str | None:
    try:
        return _hash(read_whole(path, MAX_BYTES))
    except InputError:
        return None


def _hash(text: bytes) -> str:
    return hashlib.sha256(text).hexdigest()


@contextmanager
def refusing_damage(name: str) -> Iterator[None]:
    try:
        yield
    except (DataNotFound, ColumnGone, TooNew):
        raise
    except (msgspec.DecodeError, ValueError, IndexError, RecursionError) as error:
        cause = str(error)[:300].rstrip(".")
        raise InputError(f"{name} is damaged, or is no gdviz experiment ({cause}).") from error


def document_of(
    contents: Contents, folder: Path, located: Path | None, use_changed_data: bool
) -> Document:
    experiment, data = contents.experiment, contents.data
    if not isinstance(name := experiment.source, str):
        raise InputError("The source must be text.")
    document = Document(experiment, contents.view, contents.cursor)
    if data is None:
        return document
    if isinstance(data, Embedded):
        table = data.table(name)
    else:
        holder = located or folder / data.path
        try:
            table = data.table(name, holder)
        except DataChanged as changed:
            if not (use_changed_data and changed.table):
                raise
            table = changed.table
            note = f"The experiment now uses the new data in {holder.name}."
            document = replace(document, changes=(note,))
        if isinstance(data, Linked):
            document = replace(document, data_file=holder, reading=data.reading_for(holder))
    table = renamed(table, contents.renamed)
    problems = [experiment.problem, *(experiment.for_run(run).problem for run in experiment.runs)]
    for column in (name for p in problems for name in (p.target, *p.features, *p.categorical)):
        if column not in table.names:
            if document.changes:
                raise ColumnGone(f"The new data has no column “{column}”. The experiment needs it.")
            raise InputError(f"Its data has no column “{column}”.")
    return replace(document, experiment=replace(experiment, source=table))
