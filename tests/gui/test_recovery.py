"""Nothing that a user set up is lost by quitting, a crash or opening something else."""

import os
import shutil
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QMessageBox

from gdviz.data.edits import delete_row, set_values
from gdviz.engine.experiment.editing import add_run
from gdviz.engine.experiment.opening import open_document
from gdviz.engine.saving import load_document, save_document, storage
from gdviz.engine.saving.label import Label
from gdviz.engine.saving.shelf import Shelf
from gdviz.gui.controllers import shelves

Answer = QMessageBox.StandardButton
VERSION_1 = Path(__file__).parents[1] / "engine" / "version-1.gdviz"

pytestmark = pytest.mark.usefixtures("user", "unseen")


@pytest.fixture
def relaunch(launch, settle):
    def relaunch():
        window = launch(example="homes")
        window.recovery.resume()
        settle(window)
        return window

    return relaunch


@pytest.fixture
def opened(launch, settle):
    """`opened(path)` is a window on that file, with a second run added."""

    def opened(path):
        window = launch(example="homes")
        window.sources.open_file(path)
        settle(window)
        window.store.edit(add_run)
        return window

    return opened


def edit(window, price=123.0):
    window.store.edit_table(lambda t: set_values(t, 0, {"price": price}))


def first_price(window):
    return window.store.state.experiment.table.column("price").values[0]


def earlier_work(window):
    menu = window.menus.menus["Ear&lier work"]
    menu.aboutToShow.emit()
    return [action for action in menu.actions() if action.isEnabled()]


def shelved(window, qtbot):
    """Wait until the shelf is up to date. No timer is left running then."""
    timer = window.shelving.findChildren(QTimer)[0]
    qtbot.waitUntil(lambda: not (timer.isActive() or window.shelving._job.busy))
    return window.store.state.origin.shelf


@pytest.mark.parametrize("given", [{"example": "iris"}, {"function": "x^2 + y^4"}])
def test_the_next_launch_goes_on_where_the_user_left_off(launch, relaunch, user, given):
    window = launch(**given, iterations=20)
    for _ in range(4):
        window.commands["add_run"].trigger()
    window.store.view(cost_axis="linear")
    window.player.seek(7)
    before = window.store.state
    assert window.close()
    after = relaunch().store.state
    assert (after.name, after.experiment.runs) == (before.name, before.experiment.runs)
    assert (after.cursor, after.viewing, after.unsaved) == (7, before.viewing, False)
    assert after.message.title == "Reopened" and not user.asked


def test_work_that_a_live_window_holds_is_left_alone(window, relaunch, qtbot, user):
    edit(window)
    shelved(window, qtbot)
    other = relaunch()
    assert first_price(other) != 123 and not user.asked and not earlier_work(other)


def test_earlier_work_lists_what_was_set_up(window, settle):
    window.store.edit(add_run)
    name = window.store.state.name
    window.sources.open_example("iris")
    window.sources.open_function("bowl")
    (entry,) = earlier_work(window)
    assert entry.text().startswith(f"{name} · 2 runs · ")
    entry.trigger()
    state = settle(window)
    assert (state.name, len(state.experiment.runs)) == (name, 2) and not earlier_work(window)


def test_old_shelves_go_but_never_unsaved_ones(window):
    labels = [Label("unsaved", 1, 0, unsaved=True), Label("untouched", 1, 100)]
    for label in (*labels, *(Label(str(n), 1, n, set_up=True) for n in range(1, 33))):
        shelves.new_shelf().put(window.store.state.document, label)
    assert window.close()
    names = [label.name for _, label in shelves.free_shelves()]
    assert names == [window.store.state.name, *map(str, range(32, 2, -1)), "unsaved"]


def test_discarding_edited_data_keeps_the_runs(opened, relaunch, qtbot, user, source):
    edit(window := opened(source))
    shelved(window, qtbot)
    user.answers = [Answer.Discard]
    assert window.close()
    window = relaunch()
    assert (first_price(window), len(window.store.state.experiment.runs)) == (3, 2)


def test_discarding_goes_back_to_the_saved_experiment(opened, relaunch, qtbot, user, tmp_path):
    window = opened(path := Path(shutil.copy(VERSION_1, tmp_path)))
    shelved(window, qtbot)
    user.answers = [Answer.Discard]
    assert window.close()
    state = relaunch().store.state
    assert state.experiment.runs == load_document(path).experiment.runs
    assert (state.origin.saved_file, state.unsaved) == (path, False)


def test_unsaved_work_is_offered_until_it_is_settled(opened, relaunch, user, source):
    edit(window := opened(source))
    window.setVisible(True)
    window.interrupt()
    assert not window.isVisible() and not user.asked
    user.answers = [Answer.Cancel, Answer.Open]
    assert first_price(relaunch()) != 123
    window = relaunch()
    assert first_price(window) == 123 and window.store.state.unsaved
    assert "d.csv" in user.asked[0]
    user.answers = [Answer.Discard]
    assert window.close()
    assert not any(label.unsaved for _, label in shelves.free_shelves())


def test_copies_left_by_an_earlier_version_are_recovered(relaunch, qtbot, user):
    for name in "cba":
        (folder := shelves.home() / name).mkdir(parents=True)
        shutil.copy(VERSION_1, folder / "unsaved.gdviz")
        (folder / "paths").write_bytes(bytes(VERSION_1) + b"\0")
    user.answers = [Answer.Cancel, Answer.Discard, Answer.Open]
    window = relaunch()
    state = window.store.state
    assert (first_price(window), state.cursor) == (300, 3)
    assert state.unsaved and state.origin.saved_file == VERSION_1
    assert shelved(window, qtbot).label().unsaved
    assert len(list(shelves.home().glob("*/unsaved.gdviz"))) == len(earlier_work(window)) == 1


def test_a_setting_does_not_store_the_data_again(window, qtbot, monkeypatch):
    for price in (1.0, 2.0):
        edit(window, price)
        shelf = shelved(window, qtbot)
    hashed = []
    monkeypatch.setattr("gdviz.engine.saving.shelf.digest", lambda t: hashed.append(t) or "0")
    window.store.edit(add_run)
    assert shelved(window, qtbot).label().runs == 2 and not hashed
    assert len(list(shelf.folder.glob("*.gdviz-data"))) == 1


def test_an_edit_to_a_large_table_writes_little_and_survives_a_crash(
    opened, qtbot, tmp_path, monkeypatch
):
    written = []
    monkeypatch.setattr(os, "fsync", lambda file: written.append(os.fstat(file).st_size))
    monkeypatch.setattr(storage, "MAX_EMBEDDED", 100)
    rows = "".join(f"{row % 97},{row}\n" for row in range(5000))
    (path := tmp_path / "large.csv").write_text("size,price\n" + rows)
    edit(window := opened(path))
    window.store.edit_table(lambda table: delete_row(table, 1))
    folder = shelved(window, qtbot).folder
    assert 0 < sum(written) < 20_000  # the table has 80,000 bytes
    table = Shelf(folder).take().experiment.table  # while the window is open, as after a crash
    assert (table.rows, table.column("price").values[:2].tolist()) == (4999, [123, 2])


@pytest.mark.parametrize("crashes", [True, False])
def test_edits_to_a_large_table_outlive_its_file(opened, qtbot, source, monkeypatch, crashes):
    monkeypatch.setattr(storage, "MAX_EMBEDDED", 0)
    monkeypatch.setattr("gdviz.gui.controllers.shelving.LASTING_MS", 0 if crashes else 10**6)
    edit(window := opened(source))
    folder = shelved(window, qtbot).folder
    if not crashes:
        window.interrupt()
    qtbot.waitUntil(lambda: not any(folder.glob("link.*")))
    source.unlink()
    assert Shelf(folder).take().experiment.table.column("price").values[0] == 123


def test_a_data_file_that_changed_meanwhile_is_asked_about(opened, relaunch, user, source):
    assert opened(source).close()
    source.write_text(source.read_text() + "5,9\n")
    user.answers = [Answer.Yes]
    experiment = relaunch().store.state.experiment
    assert (experiment.table.rows, len(experiment.runs)) == (4, 2)


@pytest.mark.parametrize("large", [False, True])
def test_a_file_saved_meanwhile_is_not_replaced_unasked(
    opened, relaunch, user, source, tmp_path, monkeypatch, large
):
    monkeypatch.setattr(storage, "MAX_EMBEDDED", 0 if large else 100)
    window, path = opened(source), tmp_path / "a.gdviz"
    assert window.documents.save_to(path) and window.close()
    save_document(path, replace(load_document(path), cursor=1))
    if not large:
        source.unlink()
    window = relaunch()
    assert window.store.state.unsaved and "a.gdviz has changed" in window.store.state.message.text
    user.answers = [Answer.Cancel]
    assert not window.documents.save() and load_document(path).cursor == 1


def test_a_shelf_past_the_memory_limit_opens(relaunch, memory_limit):
    shelves.new_shelf().put(open_document(example="iris", iterations=500), Label("iris", 1, 0))
    memory_limit(70)
    state = relaunch().store.state
    assert state.experiment.iterations == 70 and "lowered to 70" in state.message.text


@pytest.mark.parametrize("pattern", ["*/shelf.json", "*/table.*.json", "*/*.gdviz-data"])
def test_a_damaged_shelf_does_not_stop_gdviz(relaunch, user, pattern):
    shelves.new_shelf().put(open_document(example="iris"), Label("iris", 1, 0, set_up=True))
    (file,) = shelves.home().glob(pattern)
    file.write_text("{")
    assert first_price(relaunch()) and not user.asked


@pytest.mark.skipif(sys.platform == "win32", reason="Windows keeps the locked folder")
def test_the_user_is_told_when_no_copy_can_be_kept(window, qtbot):
    shelved(window, qtbot)
    shutil.rmtree(shelves.home())
    shelves.home().write_text("a file where the folder should be")
    edit(window)
    qtbot.waitUntil(lambda: window.store.state.message is not None)
    assert window.store.state.message.title == "No recovery copy"
