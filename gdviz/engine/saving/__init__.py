"""The `.gdviz` file: an experiment with its data, cursor and view.

Importing this is cheap: msgspec is imported when a file is first read or written.
"""

from pathlib import Path

from gdviz.engine.saving.document import SUFFIX, DataNotFound, Document, is_document

__all__ = ["SUFFIX", "DataNotFound", "Document", "is_document", "load_document", "save_document"]


def save_document(path: Path, document: Document) -> Path | None:
    """Write it whole or not at all. Returns the other file that large data needs, if any."""
    from gdviz.engine.saving.file import write

    return write(path, document)


def load_document(path: Path, located: Path | None = None) -> Document:
    """`located` is where its data is now, after a `DataNotFound`."""
    from gdviz.engine.saving.file import read

    return read(path, located)
