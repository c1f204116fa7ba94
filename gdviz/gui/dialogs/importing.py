"""Settles how a file is read, with a live preview."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from gdviz.common.column_style import as_given
from gdviz.common.errors import InputError
from gdviz.data.missing_codes import code_notes
from gdviz.data.reading import ReadOptions, sheet_names
from gdviz.data.table import Table
from gdviz.gui.background.jobs import Job
from gdviz.gui.dialogs.base import Dialog
from gdviz.gui.widgets.controls import label, styled
from gdviz.gui.widgets.file_choice import FileChoice
from gdviz.gui.widgets.form import Form
from gdviz.gui.widgets.grid import Cells, Grid
from gdviz.gui.widgets.inputs import Choice, Counter, Field
from gdviz.gui.widgets.layouts import column, row
from gdviz.gui.widgets.named_grid import cell_of
from gdviz.gui.widgets.wording import notes_text

PREVIEW_ROWS = 200
MAX_SKIPPED = 9999
ENCODINGS = {
    "utf-8": "UTF-8", "utf-16": "UTF-16", "cp1252": "Western", "cp1250": "Central European",
    "cp1251": "Cyrillic", "cp1253": "Greek", "cp1254": "Turkish", "mac-roman": "Mac Roman",
    "cp932": "Japanese", "gb18030": "Simplified Chinese", "cp950": "Traditional Chinese",
    "cp949": "Korean",
}  # fmt: skip
QUESTIONS: dict[str, tuple[str, str, dict[Any, str]]] = {
    "separator": (
        "Separator",
        "The character between the values in a row.",
        {",": "Comma", ";": "Semicolon", "\t": "Tab", " ": "Spaces", "|": "Bar"},
    ),
    "decimal": (
        "Decimal mark",
        "The mark before the decimals. The other mark separates thousands.",
        {".": "Point: 1,234.5", ",": "Comma: 1.234,5"},
    ),
    "header": ("First row", "Whether it names the columns.", {True: "Column names", False: "Data"}),
    "encoding": ("Encoding", "Change it if letters look wrong.", ENCODINGS),
    "sheet": ("Sheet or file", "Which sheet of a workbook, or file of a zip archive.", {}),
    "keep_case": (
        "Letter case",
        "Whether yes, Yes and YES are one label.",
        {True: "yes and Yes differ"},
    ),
}
OF_THE_FILE = ("encoding", "sheet")  # these stand on the right, above the other files
FILES = {
    "labels": ("Target file", "A second file that holds the value to predict for each row."),
    "validation": ("Validation file", "A file with the same columns, to check the model on."),
    "validation_labels": (
        "Validation targets",
        "A file that holds the value to predict for each validation row.",
    ),
}
CODES_TIP = "Codes that stand for a missing value, such as -999. Put ; between several."


@dataclass(frozen=True)
class Reader:
    """`read(options, max_rows)` reads a file or pasted cells."""

    name: str
    read: Callable[[ReadOptions, int | None], Table]
    path: Path | None = None


class ImportDialog(Dialog):
    confirmed = Signal(object)  # ReadOptions

    def __init__(self, parent: QWidget, reader: Reader, options: ReadOptions) -> None:
        super().__init__(parent, f"How to read {reader.name}")
        self._reader = reader
        self.choices: dict[str, Choice] = {}
        self._forms = Form(), Form()
        for name, (title, tip, answers) in QUESTIONS.items():
            given = getattr(options, name)  # on the command line it may be any value
            own = {given: str(given)} if given and given not in answers else {}
            self.choices[name] = choice = Choice({None: "Automatic", **answers, **own})
            choice.show_value(given if given in (*answers, *own) else None)
            choice.chosen.connect(self._preview)
            self._forms[name in OF_THE_FILE].add(name, title, tip, choice)
        self.codes = Field("none, or a code such as -999")
        self.codes.show_text("; ".join(options.missing))
        self.codes.entered.connect(self._preview)
        self._forms[0].add("missing", "Missing values", CODES_TIP, self.codes)
        self.files: dict[str, FileChoice] = {}
        for name, (title, tip) in FILES.items():
            self.files[name] = choice = FileChoice(title, getattr(options, name), reader.path)
            choice.changed.connect(self._preview)
            self._forms[1].add(name, title, tip, choice)
        self.skip = Counter(0, max(MAX_SKIPPED, options.skip))
        self.skip.show_value(options.skip)
        self.skip.counted.connect(self._preview)
        self._forms[0].add(
            "skip", "Skip lines", "How many lines to ignore at the top of the file.", self.skip
        )
        self.grid, self.status = Grid("Preview", 90), label(wrap=True)
        self.grid.setMinimumSize(720, 240)
        sides = (column(form, None) for form in self._forms)
        self.fill(row(*sides, spacing=20), self.grid, self.status, accept="Open")
        self._job = Job(self, self._show, self._complain)
        self.accepted.connect(lambda: self.confirmed.emit(self.options))
        self.choices["sheet"].setEnabled(False)
        Job(self, self._offer_sheets).start(self._sheets)
        self._preview()

    @property
    def options(self) -> ReadOptions:
        given = {name: c.value for name, c in (self.choices | self.files).items()}
        codes = tuple(filter(None, map(str.strip, self.codes.text().split(";"))))
        chosen = {name: value for name, value in given.items() if value is not None}
        return ReadOptions(skip=self.skip.value(), missing=codes, **chosen)

    def _sheets(self) -> list[str]:
        with suppress(InputError):  # the preview says why
            return sheet_names(self._reader.path) if self._reader.path else []
        return []

    def _offer_sheets(self, names: list[str]) -> None:
        choice = self.choices["sheet"]
        given = choice.value
        choice.offer({None: "Automatic", **{name: name for name in (*names, given) if name}})
        choice.show_value(given)
        choice.setEnabled(bool(names))

    def _preview(self) -> None:
        options = self.options
        self._job.start(lambda: self._reader.read(options, PREVIEW_ROWS))

    def _show(self, table: Table) -> None:
        columns = table.columns

        def cell(at: int, j: int) -> float | str:
            return cell_of(columns[j], at - 1) if at else f"({columns[j].kind})"

        self.grid.show_cells(Cells(list(table.names), table.rows + 1, cell, style=as_given))
        styled(self.status, role="muted").setText(
            notes_text([*code_notes(table, hints=False), *table.notes][:3], "Change that above.")
            or "This is how it will be read."
        )
        self.accept_button.setEnabled(True)

    def _complain(self, error: InputError) -> None:
        self.grid.show_cells(Cells())
        text = error.message
        if titled := QUESTIONS.get(error.option or "") or FILES.get(error.option or ""):
            text += f" Set “{titled[0]}” above."
        styled(self.status, role="error").setText(text)
        self.accept_button.setEnabled(False)
        if error.option in self.choices:
            self.choices[error.option].setFocus()
