"""Delimited text, in any common encoding, separator and line end."""

import codecs
import re
from pathlib import Path

from gdviz.common.errors import InputError
from gdviz.data.reading.columns import table_from_rows
from gdviz.data.reading.decoding import utf8_bytes
from gdviz.data.reading.options import ReadOptions
from gdviz.data.reading.regular import read_regular
from gdviz.data.reading.separator import guess_separator
from gdviz.data.reading.splitting import BLOCK_BYTES, split_rows
from gdviz.data.table import Table

START_BYTES = 100_000  # enough to guess the separator from
PREVIEW_MARGIN = 200  # rows, for titles and comments


def read(path: Path, options: ReadOptions, most_rows: int | None) -> Table:
    if most_rows is None:
        return read_utf8(path.name, utf8_bytes(path, options.encoding), options)
    data = utf8_bytes(path, options.encoding, BLOCK_BYTES)
    if path.stat().st_size > BLOCK_BYTES:
        data = data[: max(data.rfind(b"\n"), data.rfind(b"\r")) + 1] or data
    return read_utf8(path.name, data, options, most_rows + PREVIEW_MARGIN)


def read_utf8(name: str, data: bytes, options: ReadOptions, most_rows: int | None = None) -> Table:
    data = _plain_lines(data)
    if b"\0" in data:
        line = data.count(b"\n", 0, data.index(b"\0")) + 1
        raise InputError(
            f"Line {line} of {name} holds binary data. If it is text, set --encoding.", "encoding"
        )
    if re.match(rb"(?i)\s*(<(!doctype|html|table|\?xml)\b|\{\\rtf|%PDF-)", data):
        raise InputError(f"{name} is a web page or a document, not a table. Save it as CSV.")
    separator = options.separator
    if declared := re.match(rb'(?i)"?sep=([\t -/:-@|~])"?[,;\t]*(?=\n)', data):
        data, separator = data[declared.end() :], separator or declared[1].decode()
    if separator is None:
        start = data[: data.index(b"\n", min(START_BYTES, len(data) - 1))]
        separator = guess_separator(start.decode(), options)
    if most_rows is None and (table := read_regular(name, data, separator, options)):
        return table
    return table_from_rows(name, split_rows(data, separator, most_rows), options)


def _plain_lines(data: bytes) -> bytes:
    """Every line ends in a newline, and there are no byte-order or end-of-file marks."""
    if not data.isascii():
        data = data.replace(codecs.BOM_UTF8, b"")
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n")
    if b"\r" in data:
        data = data.replace(b"\r", b"\n")
    data = data.rstrip(b"\x1a\0")
    return data if data.endswith(b"\n") else data + b"\n"
