"""“What do you want to predict?”, and renaming columns."""

import json

import pytest
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QContextMenuEvent, QGuiApplication
from PySide6.QtWidgets import QApplication

import gdviz
from gdviz.data.reading import ReadOptions
from gdviz.engine.experiment.editing import duplicate_run, with_own
from gdviz.gui.dialogs.importing import ImportDialog
from gdviz.gui.dialogs.predicting import TargetDialog
from gdviz.gui.shell.window import MainWindow

TEXT = "a,b,c,day\n1.5,7,3,2024-01-01\n2.5,4,8,2024-01-02\n4,6,9,2024-01-04\n3,1,2,2024-01-05\n"
LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def window(launch):
    return launch(example="two-points", iterations=0)


@pytest.fixture
def vague(tmp_path):
    (path := tmp_path / "vague.csv").write_text(TEXT)
    return path


def question(window):
    return next((one for one in window.findChildren(TargetDialog) if one.isVisible()), None)


def middle(grid, place):
    return QPoint(grid.columnViewportPosition(place) + grid.columnWidth(place) // 2, 8)


def rename(qtbot, grid, place, name, key=Qt.Key.Key_Return):
    event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, middle(grid, place), QPoint())
    QApplication.sendEvent(grid.horizontalHeader().viewport(), event)
    assert grid.name_field.isVisible()
    qtbot.keyClicks(grid.name_field, name)
    qtbot.keyClick(grid.name_field, key)


@pytest.mark.parametrize("way", ["open", "paste", "options"])
def test_one_click_answers(window, settle, qtbot, vague, way):
    if way == "paste":
        QGuiApplication.clipboard().setText(TEXT)
        window.sources.paste()
    else:
        window.sources.open_file(vague, ReadOptions() if way == "options" else None)
    if way == "options":
        window.findChild(ImportDialog).accept()
    assert settle(window).experiment.problem.target == "c"
    dialog = question(window)
    assert [one.text() for one in dialog.buttons] == ["c", "a", "b"]
    qtbot.mouseClick(dialog.grid.viewport(), LEFT, pos=middle(dialog.grid, 3))
    assert question(window) and "Choose a column of numbers" in dialog.hint.text()
    qtbot.mouseClick(dialog.grid.viewport(), LEFT, pos=middle(dialog.grid, 1))
    problem = settle(window).experiment.problem
    assert (problem.target, problem.features, question(window)) == ("a", ("b", "c"), None)


def test_names_and_the_answer_are_remembered_while_the_columns_stay(window, settle, qtbot, vague):
    window.sources.open_file(vague)
    settle(window)
    dialog = question(window)
    rename(qtbot, dialog.grid, 1, "b")
    assert "already" in dialog.hint.text()
    rename(qtbot, dialog.grid, 1, "never", Qt.Key.Key_Escape)
    rename(qtbot, dialog.grid, 1, "R&D")
    assert question(window) and dialog.buttons[1].text() == "R&&D"
    qtbot.mouseClick(dialog.buttons[1], LEFT)
    window.sources.open_example("homes")
    window.sources.open_file(vague)
    assert settle(window).experiment.problem.target == "R&D" and not question(window)

    vague.write_text(TEXT.replace("a,b", "a,other"))
    window.sources.open_file(vague)
    assert settle(window).experiment.problem.target == "c"
    question(window).reject()
    assert "guessed" in window.store.state.message.text


def test_clear_evidence_and_saved_experiments_ask_nothing(launch, settle, vague, source, tmp_path):
    window = launch(vague)
    assert window.documents.save_to(tmp_path / "a.gdviz")
    for path in (source, tmp_path / "a.gdviz"):
        window.sources.open_file(path)
        assert settle(window).name == path.name and not question(window)


def test_at_the_start_the_other_options_hold(qtbot, settle, vague, monkeypatch):
    monkeypatch.setattr("gdviz.api.qt_process.in_new_process", lambda work: work())
    seen = []

    def look():
        shown = (w for w in QApplication.topLevelWidgets() if w.isVisible())
        window = next(w for w in shown if isinstance(w, MainWindow))
        try:
            settle(window)
            if dialog := question(window):
                qtbot.mouseClick(dialog.buttons[1], LEFT)
            experiment = settle(window).experiment
            seen.append((bool(dialog), experiment.problem.target, experiment.value("lr")))
        finally:
            window.close()

    for options in ({"target": "b"}, {}, {}):
        QTimer.singleShot(50, look)
        gdviz.show(vague, lr=0.125, **options)
    assert seen == [(False, "b", 0.125), (True, "a", 0.125), (False, "a", 0.125)]


@pytest.mark.parametrize(("most", "stored"), [(1000, "embedded"), (1, "linked")])
def test_a_new_name_is_followed_saved_and_undone(
    launch, settle, qtbot, vague, tmp_path, monkeypatch, most, stored
):
    monkeypatch.setattr("gdviz.engine.saving.storage.MAX_EMBEDDED", most)
    window = launch(vague, target="c", lr=0.25, start=(1, 2, 3))
    window.store.state.origin.data_file = vague
    window.store.edit(lambda e: with_own(duplicate_run(e), features=["a"]))
    window.store.select_run(0)
    before = settle(window)
    window.store.show_page("table")
    rename(qtbot, window.page("table"), 0, "size")
    rename(qtbot, window.page("table"), 2, "a")
    experiment = settle(window).experiment
    assert (experiment.problem.target, experiment.problem.features) == ("a", ("size", "b"))
    assert experiment.runs[1].own["features"] == ("size",)

    path = tmp_path / "a.gdviz"
    assert window.documents.save_to(path)
    assert json.loads(path.read_text("utf-8"))["data"]["stored"] == stored
    saved, plain = gdviz.fit(path), gdviz.fit(vague, target="c", lr=0.25, start=(1, 2, 3))
    assert (saved.target, saved.features) == ("a", ["size", "b"])
    assert saved.costs.tolist() == plain.costs.tolist()
    window.store.undo()
    window.store.undo()
    assert settle(window).experiment == before.experiment


def test_dragging_a_point_leaves_its_date(launch, settle, qtbot, pixel, vague):
    window = launch(vague, target="c", features="day")
    view = window.page("fit")
    qtbot.mousePress(view.viewport(), LEFT, pos=pixel(view, (1, 8)))
    qtbot.mouseMove(view.viewport(), pixel(view, (2.5, 5)))
    qtbot.mouseRelease(view.viewport(), LEFT, pos=pixel(view, (2.5, 5)))
    columns = settle(window).experiment.table.names
    assert columns["c"].values[1] == pytest.approx(5, abs=0.2)
    assert columns["day"].label(columns["day"].values[1]) == "2024-01-02"
