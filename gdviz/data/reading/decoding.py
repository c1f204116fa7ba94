"""A file's bytes as UTF-8, whatever their encoding."""

import codecs
import locale
import sys
from pathlib import Path

import chardet

from gdviz.common.errors import InputError

# Numeric files hold too few letters to choose among all the encodings there are.
_WINDOWS_CODE_PAGE = locale.getencoding() if sys.platform == "win32" else "cp1252"
_LIKELY = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"]
_LIKELY += ["utf-32", "utf-32-le", "utf-32-be", _WINDOWS_CODE_PAGE.replace("cp65001", "cp1252")]


def utf8_bytes(path: Path, encoding: str | None, most_bytes: int | None = None) -> bytes:
    with path.open("rb") as file:
        data = file.read(most_bytes)
    encoding = (
        encoding
        or chardet.detect(
            data, max_bytes=len(data), include_encodings=_LIKELY, no_match_encoding=None
        )["encoding"]
    )
    if encoding is None:
        raise InputError(
            f"{path.name} is a binary file in no format that gdviz reads, or text in an unusual "
            "encoding. If it is text, name its encoding with --encoding.",
            "encoding",
        )
    if encoding == "ascii" and data.isascii():
        return data  # saves two copies of a large file
    try:
        decoder = codecs.getincrementaldecoder(encoding)()
        return decoder.decode(data, final=len(data) != most_bytes).encode()
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise InputError(
            f"Line {line} of {path.name} is not {encoding} text. Name its encoding with --encoding.",
            "encoding",
        ) from error
