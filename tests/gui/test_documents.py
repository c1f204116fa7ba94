import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFileDialog, QMessageBox

import gdviz
from gdviz.data.edits import set_values
from gdviz.engine.saving import load_document, storage
from gdviz.gui import recovery

Answer = QMessageBox.StandardButton
VERSION_1 = Path(__file__).parents[1] / "engine" / "version-1.gdviz"


class User:
    """Gives `answers` to the questions in turn, and `path` to every file dialog."""

    def __init__(self):
        self.answers, self.asked, self.path = [], [], None

    def answer(self, box):
        self.asked.append(box.text())
        return self.answers.pop(0)


@pytest.fixture(autouse=True)
def user(monkeypatch, tmp_path):
    user = User()
    monkeypatch.setattr(QMessageBox, "exec", lambda box: user.answer(box))
    monkeypatch.setattr(QFileDialog, "exec", lambda _: bool(user.path))
    monkeypatch.setattr(QFileDialog, "selectedFiles", lambda _: [str(user.path)])
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(user.path), ""))
    monkeypatch.setattr(recovery, "home", lambda: tmp_path / "recovery")
    monkeypatch.setattr(recovery, "DELAY_MS", 0)
    return user


@pytest.fixture
def source(tmp_path):
    (path := tmp_path / "d.csv").write_text("size,price\n1,3\n2,5\n4,6\n")
    return path


def edit(window, price=123.0):
    window.store.edit_table(lambda t: set_values(t, 0, {"price": price}))


def first_price(experiment):
    return experiment.table.column("price").values[0]


def test_playing_never_prompts(window, settle, user, source):
    window.store.edit(lambda e: e.with_method(lr=0.1))
    window.sources.open_file(source)
    settle(window)
    window.store.edit(lambda e: e.with_method(lr=0.2))
    assert window.store.state.origin.data_file == source
    assert window.close() and not user.asked


def test_edited_data_is_protected(window, settle, user, tmp_path):
    edit(window)
    user.answers = [Answer.Cancel, Answer.Cancel, Answer.Save]
    window.sources.open_example("iris")
    assert not window.close()
    assert not window.close()  # the file dialog was cancelled
    user.answers, user.path = [Answer.Save], tmp_path / "no folder" / "a.gdviz"
    assert not window.close()
    assert "Cannot write" in window.store.state.message.text
    user.answers, user.path = [Answer.Save], tmp_path / "rate 0.1"
    assert window.close()
    assert first_price(load_document(tmp_path / "rate 0.1.gdviz").experiment) == 123


@pytest.mark.parametrize(("answer", "price"), [(Answer.Save, 456), (Answer.Discard, 123)])
def test_reopening_the_current_file_shows_what_is_on_disk(
    window, settle, user, tmp_path, answer, price
):
    edit(window)
    window.documents.save_to(path := tmp_path / "a.gdviz")
    edit(window, 456.0)
    user.answers = [answer]
    window.sources.open_file(path)
    state = settle(window)
    assert first_price(state.experiment) == first_price(load_document(path).experiment) == price
    assert not state.unsaved


def test_an_experiment_opens_as_it_was_saved(window, settle, user, tmp_path):
    path = Path(shutil.copy(VERSION_1, tmp_path))
    window.sources.open_file(path)
    state = settle(window)
    assert (state.t, state.viewing.cost_axis, state.unsaved) == (3, "linear", False)
    assert window.preferences.recent[0] == path
    window.store.edit(lambda e: e.with_method(lr=0.02))
    window.player.seek(5)
    assert window.windowTitle().startswith("• version-1.gdviz")
    path.unlink()
    window.commands["save"].trigger()
    saved = load_document(path)
    assert (saved.experiment.run.method.lr, saved.cursor) == (0.02, 5)
    assert not window.store.state.unsaved
    window.store.undo()
    user.answers = [Answer.Discard]
    window.sources.open_example("iris")
    assert "version-1.gdviz" in user.asked[0]
    assert load_document(path).experiment.run.method.lr == 0.02


@pytest.mark.parametrize("damage", [("}", ""), ('"start": null', '"start": [1]')])
def test_a_damaged_file_changes_nothing(window, settle, tmp_path, damage):
    (path := tmp_path / "a.gdviz").write_text(
        VERSION_1.read_text("utf-8").replace(*damage), "utf-8"
    )
    before = window.store.state
    window.sources.open_file(path)
    after = settle(window)
    assert after.message.tone == "error" and not window.store.history.past
    assert (after.document, after.origin) == (before.document, before.origin)


def test_moved_data_can_be_located(window, settle, qtbot, user, source, tmp_path, monkeypatch):
    monkeypatch.setattr(storage, "MOST_EMBEDDED", 0)
    window.sources.open_file(source)
    settle(window)
    path = tmp_path / "a.gdviz"
    assert window.documents.save_to(path)
    user.answers, user.path = [Answer.Open], source.rename(tmp_path / "moved.csv")
    window.sources.open_file(path)
    qtbot.waitUntil(lambda: window.store.state.origin.data_file == user.path)
    assert "d.csv" in user.asked[0] and window.store.state.unsaved
    assert window.documents.save()
    assert load_document(path).data_file == user.path


def test_data_is_saved_as_csv_but_never_over_its_source(window, settle, user, source, tmp_path):
    original = source.read_bytes()
    window.sources.open_file(source)
    settle(window)
    edit(window)
    user.path = source
    window.commands["save_data"].trigger()
    assert source.read_bytes() == original and window.store.state.unsaved
    user.path = tmp_path / "copy.csv"
    window.commands["save_data"].trigger()
    assert gdviz.load(user.path).column("price").values.tolist() == [123, 5, 6]
    assert not window.store.state.unsaved


def copies():
    return list(recovery.home().glob("*/unsaved.gdviz"))


def test_a_copy_is_kept_only_while_work_is_unsaved(launch, settle, qtbot, user):
    window = launch(example="homes")
    edit(window)
    qtbot.waitUntil(lambda: len(copies()) == 1)
    settle(window)
    assert not [timer for timer in window.recovery.findChildren(QTimer) if timer.isActive()]
    launch(example="homes").recovery.offer()
    assert not user.asked  # its window is still open
    window.store.undo()
    qtbot.waitUntil(lambda: not copies())
    window.store.redo()
    qtbot.waitUntil(lambda: len(copies()) == 1)
    user.answers = [Answer.Discard]
    assert window.close() and not list(recovery.home().iterdir())


CRASH = """if True:
    import os, pathlib, sys
    from gdviz.engine.saving import load_document
    from gdviz.gui.recovery import Shelf
    home, saved = map(pathlib.Path, sys.argv[1:])
    shelves = [Shelf(home / name) for name in "abc"]
    for shelf in shelves:
        shelf.put(load_document(saved), saved if shelf is shelves[2] else None)
    os._exit(0)
"""


def test_work_is_recovered_after_a_crash(window, settle, user):
    subprocess.run([sys.executable, "-c", CRASH, recovery.home(), VERSION_1], check=True)
    user.answers = [Answer.Cancel, Answer.Discard, Answer.Open]
    window.recovery.offer()
    state = settle(window)
    assert (first_price(state.experiment), state.cursor) == (300, 3)
    assert state.unsaved and state.origin.saved_file == VERSION_1
    assert sorted(copy.parent.name for copy in copies()) == ["a", "c"]
    user.answers = [Answer.Discard]
    assert window.close()
    assert [copy.parent.name for copy in copies()] == ["a"]


def test_a_shelf_keeps_only_the_latest_large_data(window, monkeypatch):
    monkeypatch.setattr(storage, "MOST_EMBEDDED", 0)
    shelf, document = recovery.Shelf(recovery.home() / "a"), window.store.state.document
    for price in (1.0, 2.0):
        table = set_values(document.experiment.table, 0, {"price": price})
        shelf.put(replace(document, experiment=replace(document.experiment, source=table)), None)
    assert len(list(shelf.folder.glob("*.gdviz-data"))) == 1
    assert first_price(load_document(copies()[0]).experiment) == 2
    shelf.clear()


def test_the_user_is_told_when_no_copy_can_be_kept(window, qtbot):
    recovery.home().write_text("a file where the folder should be")
    edit(window)
    qtbot.waitUntil(lambda: window.store.state.message is not None)
    assert window.store.state.message.title == "No recovery copy"
