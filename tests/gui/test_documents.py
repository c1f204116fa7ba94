import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from PySide6.QtWidgets import QMessageBox

import gdviz
from gdviz.cli import main
from gdviz.data.edits import set_values
from gdviz.engine.experiment.opening import open_document
from gdviz.engine.saving import load_document, save_document, storage

Answer = QMessageBox.StandardButton
VERSION_1 = Path(__file__).parents[1] / "engine" / "version-1.gdviz"


pytestmark = pytest.mark.usefixtures("user", "unseen")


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
    window.setVisible(True)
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
    monkeypatch.setattr(storage, "MAX_EMBEDDED", 0)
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


@pytest.mark.parametrize(
    ("answer", "rates"),
    [(Answer.Save, [0.01, 0.02]), (Answer.Discard, [0.02]), (Answer.Cancel, [0.01])],
)
def test_an_experiment_that_another_window_saved(window, settle, user, tmp_path, answer, rates):
    window.sources.open_file(path := Path(shutil.copy(VERSION_1, tmp_path / "a.gdviz")))
    theirs = replace(settle(window).document, cursor=0)
    window.store.edit(lambda e: e.with_method(lr=0.02))
    assert window.documents.save() and window.documents.save() and not user.asked
    save_document(path, theirs)
    user.answers, user.path = [answer], tmp_path / "b.gdviz"
    assert window.documents.save() == (answer != Answer.Cancel)
    assert "a.gdviz has changed" in user.asked[0]
    saved = map(load_document, sorted(tmp_path.glob("*.gdviz")))
    assert [document.experiment.run.method.lr for document in saved] == rates


@pytest.fixture
def linked(tmp_path, monkeypatch):
    """An experiment with a start, and the data file that it refers to."""
    monkeypatch.setattr(storage, "MAX_EMBEDDED", 0)
    (data := tmp_path / "d.csv").write_text("size,town,price\n1,a,3\n2,b,5\n4,a,6\n5,b,9\n")
    save_document(path := tmp_path / "a.gdviz", open_document(data, start=(1, 2, 3), lr=0.1))
    return path, data


@pytest.mark.parametrize(("row", "start"), [("6,a,9", (1, 2, 3)), ("6,c,9", None)])
def test_an_experiment_is_applied_to_changed_data(window, qtbot, user, linked, row, start):
    path, data = linked
    data.write_text(data.read_text() + row)
    user.answers = [Answer.Yes]
    window.sources.open_file(path)
    qtbot.waitUntil(lambda: window.store.state.origin.saved_file == path)
    state = window.store.state
    assert (state.experiment.table.rows, state.experiment.start, state.unsaved) == (5, start, True)
    assert "new data" in state.message.text and "--" not in user.asked[0]
    with pytest.raises(gdviz.InputError, match="--use-changed-data"):
        gdviz.fit(path)
    assert gdviz.fit(path, use_changed_data=True).experiment.start == start
    with pytest.raises(SystemExit) as ended:
        main(["fit", str(path), "--use-changed-data"])
    assert not ended.value.code
    assert window.documents.save() and gdviz.load(path).rows == 5


def test_changed_data_without_a_needed_column_is_refused(window, qtbot, settle, user, linked):
    path, data = linked
    data.write_text(data.read_text().replace("size", "area"))
    user.answers = [Answer.Yes]
    window.sources.open_file(path)
    qtbot.waitUntil(lambda: bool(user.asked))
    assert settle(window).message.text.startswith("The new data has no column “size”")


def test_an_experiment_past_the_memory_limit_opens_with_fewer_iterations(
    window, settle, tmp_path, memory_limit
):
    save_document(path := tmp_path / "a.gdviz", open_document(example="iris", iterations=5000))
    memory_limit(70)
    window.sources.open_file(path)
    state = settle(window)
    assert (state.experiment.iterations, state.unsaved) == (70, True)
    assert "lowered to 70" in state.message.text
