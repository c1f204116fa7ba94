"""A shelf: the folder that keeps one document between launches.

Its table is written once, or only linked. A change rewrites the small record, which holds the
settings and the table's edits.
"""

import os
import shutil
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from gdviz.common.errors import InputError
from gdviz.data.reading import ReadOptions
from gdviz.data.renaming import as_read
from gdviz.data.table import Table
from gdviz.engine.saving import file
from gdviz.engine.saving.document import DataChanged, DataNotFound, Document
from gdviz.engine.saving.label import Label
from gdviz.engine.saving.patch import Patch, difference, patched
from gdviz.engine.saving.paths import read_whole
from gdviz.engine.saving.storage import Beside, Linked, digest, is_large, store_beside

RECORD = "shelf.json"
OLD_COPY, OLD_PATHS = "unsaved.gdviz", "paths"  # what earlier versions of gdviz left

Stamps = list[tuple[int, int]]  # each file's size, and when it was changed


class Heading(msgspec.Struct):
    label: Label


class Record(Heading):
    """`table` names the file that holds what `contents.data` would."""

    contents: msgspec.Raw  # as in a saved file, of any version
    table: str | None
    reading: ReadOptions = ReadOptions()
    patch: Patch | None = None


@dataclass(frozen=True)
class Base:
    """The table that the shelf holds or links to."""

    table: Table
    name: str  # of its file on the shelf
    linked: bool


class Shelf:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._base: Base | None = None
        self._first_stamps: Stamps | None = None

    def label(self) -> Label | None:
        """None if the shelf is empty or damaged."""
        with suppress(OSError, ValueError, msgspec.DecodeError, RecursionError):
            if self._is_old():
                return self._old_label()
            return msgspec.json.decode(self._read(RECORD), type=Heading).label
        return None

    def is_empty(self) -> bool:
        return not any(os.path.lexists(self.folder / name) for name in (RECORD, OLD_COPY))

    def put(
        self,
        document: Document,
        label: Label,
        opened: Table | None = None,
        *,
        lasting: bool = False,
    ) -> None:
        """`opened` is the document's table as it was at first.

        With `lasting`, edits get a copy of their table, so that they outlive a change to its file.
        """
        table = document.experiment.table
        if table and is_large(table) and not (document.data_file or label.worth_keeping):
            return  # arrays that the caller still has are not worth a copy
        with suppress(OSError):  # writing says why
            self.folder.mkdir(0o700, parents=True, exist_ok=True)
        name, patch = None, None
        if table:
            may_link = self._may_link(table, document, label) and not (lasting and table.edited)
            name, patch = self._store(table, opened, document, may_link)
        label = replace(label, name=file.valid_text(label.name))
        contents = msgspec.Raw(file.encode(file.contents_of(document, None), self.folder))
        file.write_json(
            self.folder / RECORD, Record(label, contents, name, document.reading, patch)
        )
        with suppress(OSError):
            for one in self.folder.iterdir():
                if one.name != RECORD and not (name and one.stem == Path(name).stem):
                    one.unlink()

    def take(self, located: Path | None = None, use_changed_data: bool = False) -> Document:
        """Like `load_document`."""
        if self._is_old():
            return self._take_old()
        with file.refusing_damage("The copy of your earlier work"):
            record = msgspec.json.decode(self._read(RECORD), type=Record)
            label, contents = record.label, file.decode(bytes(record.contents), record.label.name)
            if record.table:
                contents.data = msgspec.json.decode(self._read(record.table), type=Linked | Beside)
            linked = isinstance(contents.data, Linked)
            holder = located or (label.data_file if linked else None)
            try:
                document = file.document_of(contents, self.folder, holder, use_changed_data)
            except DataNotFound as error:
                if not linked:  # no user could locate it
                    raise InputError("Its data cannot be read.") from None
                if label.edited and isinstance(error, DataChanged):
                    message = (
                        f"{error.message} With the new data, your edits to the table are lost."
                    )
                    raise DataChanged(message, error.table) from None
                raise
            if not linked:
                document = replace(document, data_file=label.data_file, reading=record.reading)
            table = document.experiment.table
            if not (table and record.table) or document.changes:
                return document
            self._base = Base(table, record.table, linked)
            table = patched(table, record.patch) if record.patch else table
        return _with_table(document, replace(table, edited=label.edited))

    def clear(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        self._base = None

    def _read(self, name: str) -> bytes:
        return read_whole(self.folder / name, file.MAX_BYTES)

    def _store(
        self, table: Table, opened: Table | None, document: Document, may_link: bool
    ) -> tuple[str, Patch | None]:
        """The name of the base's file, and how `table` differs from the base."""
        base = self._base
        if base and not os.path.lexists(self.folder / base.name):
            base = None
        if base and base.linked and not may_link:
            base = None
        original = opened if opened and table.edited and not base else table  # edited at once
        if may_link and not original.edited and not (base and base.linked):
            base = self._link(original, document)
        patch = difference(base.table, table) if base else None
        self._base = base if base and patch else self._copy(table)
        return self._base.name, patch

    def _may_link(self, table: Table, document: Document, label: Label) -> bool:
        """Unsaved edits depend on the user's files only if those can surely give the table."""
        stamps = _stamps(document)
        self._first_stamps = self._first_stamps or stamps
        if not table.edited:  # a saved experiment holds a small table itself
            return bool(stamps) and (is_large(table) or not label.saved_file)
        in_files = document.reading.validation or not table.supplied_rows  # not given in Python
        return bool(stamps and stamps == self._first_stamps and is_large(table) and in_files)

    def _link(self, table: Table, document: Document) -> Base:
        """The label has the file's whole path."""
        assert document.data_file
        link = Linked.to(document.data_file, "", digest(as_read(table)), document.reading)
        file.write_json(self.folder / (name := f"link.{link.sha256[:12]}.json"), link)
        return Base(table, name, linked=True)

    def _copy(self, table: Table) -> Base:
        beside = store_beside(as_read(table), self.folder / "table", digest(as_read(table)))
        file.write_json(self.folder / (name := Path(beside.path).with_suffix(".json").name), beside)
        return Base(table, name, linked=False)

    def _is_old(self) -> bool:
        return not os.path.lexists(self.folder / RECORD) and not self.is_empty()

    def _old_label(self) -> Label:
        saved = data = b""
        with suppress(OSError, ValueError):
            saved, data = (self.folder / OLD_PATHS).read_bytes().split(b"\0")
        name = Path(os.fsdecode(saved or data)).name or "Your data"
        time = (self.folder / OLD_COPY).stat().st_mtime
        return Label(name, None, time, unsaved=True, saved_path=saved, data_path=data)

    def _take_old(self) -> Document:
        document, label = file.read(self.folder / OLD_COPY, None, False), self._old_label()
        if table := document.experiment.table:  # nothing says whether the data file still holds it
            document = _with_table(document, replace(table, edited=True))
        return replace(document, data_file=label.data_file)


def _with_table(document: Document, table: Table) -> Document:
    return replace(document, experiment=replace(document.experiment, source=table))


def _stamps(document: Document) -> Stamps | None:
    """None unless its files can be linked to. The link's paths are relative, so on one drive."""
    if not document.data_file:
        return None
    paths = document.data_file, *document.reading.files.values()
    with suppress(OSError):
        if len({path.resolve().anchor for path in paths}) == 1:
            return [(status.st_size, status.st_mtime_ns) for status in map(Path.stat, paths)]
    return None
