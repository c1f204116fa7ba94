"""Bringing data into the window: files, pasted cells, examples, made-up data and functions."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFileDialog, QWidget

from gdviz.common.errors import InputError
from gdviz.data.generators import SHAPES
from gdviz.data.reading import SUFFIXES, ReadOptions, read_pasted, read_table
from gdviz.data.table import Table
from gdviz.engine.editing import with_choices, with_source
from gdviz.engine.examples import open_example
from gdviz.engine.experiment import Experiment
from gdviz.engine.opening import READING
from gdviz.gui.dialogs.importing import ImportDialog, Reader
from gdviz.gui.dialogs.making import MakeDialog
from gdviz.gui.preferences import Preferences
from gdviz.gui.state import Origin
from gdviz.gui.store import Store


class Sources:
    """`may_leave` is asked before the current work is replaced."""

    def __init__(
        self, window: QWidget, store: Store, preferences: Preferences, may_leave: Callable[[], bool]
    ) -> None:
        self._window, self._store, self._preferences, self._may_leave = (
            window,
            store,
            preferences,
            may_leave,
        )

    def choose_file(self, *, ask_how: bool = False) -> None:
        patterns = " ".join(f"*{suffix}" for suffix in SUFFIXES)
        name, _ = QFileDialog.getOpenFileName(
            self._window, "Open", str(self._preferences.folder), f"Data ({patterns});;All files (*)"
        )
        if name:
            self.open_file(Path(name), ask_how=ask_how)

    def open_file(self, path: Path, *, ask_how: bool = False) -> None:
        if self._may_leave():
            reader = Reader(path.name, lambda options, most: read_table(path, options, most), path)
            self._ask_how(reader) if ask_how else self._read(reader, ReadOptions())

    def read_again(self) -> None:
        """The current file, with the user's own settings."""
        if path := self._store.state.origin.data_file:
            self.open_file(path, ask_how=True)
        else:
            self.choose_file(ask_how=True)

    def paste(self) -> None:
        text = QGuiApplication.clipboard().text()
        if self._may_leave():
            reader = Reader(
                "the pasted cells",
                lambda options, _: replace(read_pasted(text, options), edited=True),
            )
            self._read(reader, ReadOptions())

    def _read(self, reader: Reader, options: ReadOptions) -> None:
        runs = self._store.state.experiment

        def opened(experiment: Experiment) -> None:
            if reader.path:
                self._preferences.remember(reader.path)
            self._store.open(experiment, Origin(data_file=reader.path))

        def failed(error: InputError) -> None:
            self._store.complain(error)
            if error.option in READING:
                self._ask_how(reader, options)

        self._store.begin(
            f"Reading {reader.name}",
            lambda: with_source(runs, reader.read(options, None)),
            opened,
            failed,
        )

    def _ask_how(self, reader: Reader, options: ReadOptions | None = None) -> None:
        dialog = ImportDialog(self._window, reader, options or ReadOptions())
        dialog.confirmed.connect(lambda chosen: self._read(reader, chosen))
        dialog.open()

    def open_example(self, name: str) -> None:
        if self._may_leave():
            self._store.open(open_example(name))

    def open_function(self, name: str) -> None:
        if self._may_leave():
            self._store.open(with_source(self._store.state.experiment, name))

    def make_data(self) -> None:
        def show(shape: str, table: Table) -> None:
            experiment = with_source(self._store.state.experiment, table)
            self._store.open(with_choices(experiment, degree=SHAPES[shape].degree))

        if self._may_leave():
            MakeDialog(self._window, self._store, show).open()
