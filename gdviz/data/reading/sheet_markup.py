"""What an xlsx or ods file shows, and calamine does not tell: percentages, formulas, hiding."""

import re
import zipfile
from io import BytesIO
from pathlib import Path
from xml.etree import ElementTree

from gdviz.data.limits import unpacked_names

HIDDEN = rb'hidden="(1|true)"|visibility="(collapse|filter)"'
NO_VALUE = rb'<f(?<!t="str"><f)[^>]*>[^<]*</f>(<v ?/>|<v></v>)?</c>|:formula="[^"]*" ?/>'
NOTES = (
    "The workbook has hidden rows or columns. They are read like the others.",
    "The workbook has formulas with no stored value, so their cells are empty or 0. "
    "Open it in a spreadsheet program and save it again.",
)
BINARY = (
    "gdviz cannot see how an xls or xlsb file shows its cells. A cell shown as 12% is read as "
    "0.12, and hidden rows are read like the others. To read 12% as 12, save the file as xlsx."
)


def as_shown(path: Path, scale: bool) -> tuple[BytesIO, list[str]]:
    """A copy of the workbook in which, with `scale`, 10% is 10 and not 0.1; and notes on it."""
    data = path.read_bytes()
    if not data.startswith(b"PK") or "xl/workbook.bin" in unpacked_names(path):
        return BytesIO(data), [BINARY]
    copy, notes = BytesIO(), []
    with zipfile.ZipFile(path) as book, zipfile.ZipFile(copy, "w") as shown:
        percentage = _percentage(book) if scale else None
        names = dict.fromkeys(book.namelist())
        # XlsxWriter stores 0 for each formula, and asks the spreadsheet to work them out.
        stale = "xl/workbook.xml" in names and b"fullCalcOnLoad" in book.read("xl/workbook.xml")
        marks = HIDDEN, NO_VALUE + b"|</f><v>0</v>" if stale else NO_VALUE
        for name in names:
            part = book.read(name)
            if name.startswith(("xl/worksheets/", "content.xml")):
                notes += [
                    note for mark, note in zip(marks, NOTES, strict=True) if re.search(mark, part)
                ]
                if percentage and re.search(percentage, part):
                    part = re.sub(percentage, lambda m: m[1] + b"%.15g" % (float(m[2]) * 100), part)
                    notes.append("Percentages are read as the workbook shows them: 12% is 12.")
            shown.writestr(name, part)
    copy.seek(0)
    return copy, list(dict.fromkeys(notes))


def _percentage(book: zipfile.ZipFile) -> bytes | None:
    """A pattern for the start of a cell in percent, and its number."""
    if "xl/styles.xml" not in book.namelist():
        return rb'(office:value-type="percentage"[^>]*? office:value=")([^"]+)'
    styles = ElementTree.fromstring(book.read("xl/styles.xml"))
    codes = {"9": "0%", "10": "0.00%"}  # built in
    codes |= {f.attrib["numFmtId"]: f.attrib["formatCode"] for f in styles.iterfind("*/{*}numFmt")}
    formats = (codes.get(xf.get("numFmtId", ""), "") for xf in styles.iterfind("{*}cellXfs/*"))
    # A quoted or escaped % is only a letter.
    ids = [b"%d" % i for i, code in enumerate(formats) if "%" in re.sub(r'".*?"|[\\_].', "", code)]
    cell = rb'(<c(?![^>]* t="[^n])[^>]* s="(?:%b)"[^>]*>(?:<f[^>]*>(?:[^<]*</f>)?)?<v>)([^<]+)'
    return cell % b"|".join(ids) if ids else None
