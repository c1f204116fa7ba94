"""Saving the experiment or its data, and asking before unsaved work is lost."""

import re
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QProgressDialog, QWidget

from gdviz.common.errors import InputError
from gdviz.common.progress import Cancelled, listening
from gdviz.data.csv_writing import write_csv
from gdviz.engine.saving import SUFFIX, file_hash, save_document
from gdviz.gui.dialogs.asking import Answer, ask, ask_where_to_save
from gdviz.gui.state.preferences import Preferences
from gdviz.gui.state.state import Message, Origin
from gdviz.gui.state.store import Store


class Documents:
    """Each way of saving answers whether the work is now on disk."""

    def __init__(
        self, window: QWidget, store: Store, preferences: Preferences, discard: Callable[[], None]
    ) -> None:
        self._window, self._store, self._preferences = window, store, preferences
        self._discard = discard

    def may_leave(self) -> bool:
        state = self._store.state
        if not state.unsaved:
            return True
        saved = state.origin.saved_file
        answer = ask(
            self._window,
            f"Save the changes to {saved.name}?" if saved else "Save your data as an experiment?",
            "If you do not save, your latest changes will be lost."
            if saved
            else "The data that you have edited or pasted is not saved yet.",
            Answer.Save | Answer.Discard | Answer.Cancel,
            {Answer.Discard: "Discard"},
        )
        if answer == Answer.Discard:
            self._discard()
        return self.save() if answer == Answer.Save else answer == Answer.Discard

    def save(self) -> bool:
        path = self._store.state.origin.saved_file
        return self.save_to(path) if path else self.save_as()

    def save_as(self) -> bool:
        return self._save_as(self._store.state.origin.saved_file or self.suggestion(SUFFIX))

    def _save_as(self, suggestion: Path) -> bool:
        chosen = ask_where_to_save(self._window, "Save experiment", "Experiments", suggestion)
        return self.save_to(chosen) if chosen else False

    def save_to(self, path: Path) -> bool:
        if not _changed_by_others(path, self._store.state.origin):
            return self._save_over(path)
        answer = ask(
            self._window,
            f"{path.name} has changed. Save your work as a copy?",
            "Another window or program has saved this file since you opened or saved it. "
            "If you replace it, those changes will be lost.",
            Answer.Save | Answer.Discard | Answer.Cancel,
            {Answer.Save: "Save as a copy…", Answer.Discard: "Replace"},
        )
        if answer == Answer.Save:
            return self._save_as(self.suggestion(f" (copy){SUFFIX}"))
        return answer == Answer.Discard and self._save_over(path)

    def _save_over(self, path: Path) -> bool:
        document, origin = self._store.state.document, self._store.state.origin

        def write() -> str:
            data = save_document(path, document)
            origin.saved_file, origin.saved = path, document.experiment
            origin.file_hash = file_hash(path)
            if data:
                return f"The data is too large for {path.name}, so keep {data.name} with it."
            return f"{path.name} holds the whole experiment."

        return self._write(path, write)

    def save_data_as(self) -> bool:
        path = self.suggestion(" (copy).csv" if self._store.state.origin.data_file else ".csv")
        chosen = ask_where_to_save(self._window, "Save data", "CSV files", path)
        return self.save_data_to(chosen) if chosen else False

    def save_data_to(self, path: Path) -> bool:
        experiment, origin = self._store.state.experiment, self._store.state.origin

        def write() -> str:
            assert experiment.table is not None
            write_csv(path, experiment.table.columns)
            if not origin.saved_file:
                origin.saved = experiment
            return f"{path.name} holds the data, without the settings."

        return self._write(path, write)

    def suggestion(self, ending: str) -> Path:
        state = self._store.state
        table, source = state.experiment.table, state.origin.saved_file or state.origin.data_file
        name = source.stem if source else table.name if table else "experiment"
        folder = source.parent if source else self._preferences.folder
        return folder / (re.sub(r'[\\/:*?"<>|\0]', "-", name) + ending)

    def _write(self, path: Path, write: Callable[[], str]) -> bool:
        """Not in the background: nothing may overtake a save, and closing waits for its outcome."""
        waiting = QProgressDialog("Saving…", "Cancel", 0, 101, self._window, minimumDuration=400)
        waiting.setWindowModality(Qt.WindowModality.WindowModal)

        def advance(fraction: float) -> None:
            waiting.setValue(round(100 * fraction))
            if waiting.wasCanceled():
                raise Cancelled

        try:
            self._store.state.document.spare_sources(path)
            with listening(advance):
                said = write()
        except InputError as error:
            self._store.set(message=Message("Not saved", str(error)))
            return False
        except Cancelled:
            return False
        finally:
            waiting.reset()
            waiting.deleteLater()
        self._preferences.remember(path)
        self._store.set(message=Message("Saved", said, tone=""))
        return True


def _changed_by_others(path: Path, origin: Origin) -> bool:
    try:
        same_file = origin.saved_file is not None and origin.saved_file.samefile(path)
    except OSError:  # it is gone, so there is nothing to lose
        return False
    return same_file and file_hash(path) != origin.file_hash
