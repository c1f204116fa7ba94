"""Files, pasted cells and made-up data, as they come into the window."""

import zipfile

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QGuiApplication
from PySide6.QtWidgets import (
    QMessageBox,
)

from gdviz.data.edits import delete_row
from gdviz.data.reading import ReadOptions
from gdviz.gui.dialogs.importing import ImportDialog
from gdviz.gui.dialogs.making import MakeDialog
from gdviz.gui.plotting.plot import Plot
from gdviz.gui.widgets.inputs import Field
from tests.gui.controls import cells, choose

LEFT = Qt.MouseButton.LeftButton


def test_a_dropped_file_opens_and_is_remembered(window, tmp_path, qtbot):
    path = tmp_path / "a&b.tsv"
    path.write_text("age<30 & up\tpassed\n1\tno\n2\tyes\n3\tno\n4\tyes\n")
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path)])
    window.dropEvent(
        QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, LEFT, Qt.KeyboardModifier.NoModifier)
    )
    qtbot.waitUntil(lambda: window.store.state.experiment.problem.model == "logistic")
    assert window.data.features.currentText() == "age<30 & up"
    assert window.preferences.recent == [path]


def test_no_field_or_plot_takes_a_dropped_file_from_the_window(window):
    fields, plots = window.findChildren(Field), window.findChildren(Plot)
    assert len(fields) > 10 and len(plots) == 3 and window.acceptDrops()
    assert not [w for w in (*fields, *plots, *map(Plot.viewport, plots)) if w.acceptDrops()]


def test_a_bad_file_leaves_the_current_one(window, tmp_path, settle):
    before = window.store.state.experiment
    (path := tmp_path / "d.csv").touch()
    window.sources.open_file(path)
    assert settle(window).experiment is before
    assert "empty" in window.notice.text.text()


def test_an_ambiguous_file_asks_with_a_preview(window, tmp_path, settle):
    path = tmp_path / "which.csv"
    path.write_text("x;y\n1;1.041\n2;2.555\n4;3.147\n")
    window.sources.open_file(path)
    settle(window)
    dialog = window.findChild(ImportDialog)
    assert not dialog.accept_button.isEnabled()
    dialog.choices["decimal"].setCurrentIndex(2)
    dialog.choices["decimal"].activated.emit(2)
    settle(window)
    assert cells(dialog.grid)[1] == ["1", "1041"]
    dialog.accept_button.click()
    assert settle(window).experiment.table.columns[1].values.tolist() == [1041, 2555, 3147]


def test_a_zip_of_several_tables_asks_which_and_lines_can_be_skipped(window, tmp_path, settle):
    with zipfile.ZipFile(path := tmp_path / "both.zip", "w") as archive:
        archive.writestr("test.csv", "a,b\n1,2\n2,3\n")
        archive.writestr("train.csv", "7,7\nx,y\n1,2\n2,5\n4,6\n")
    window.sources.open_file(path)
    settle(window)
    dialog = window.findChild(ImportDialog)
    assert "test.csv, train.csv" in dialog.status.text() and not dialog.accept_button.isEnabled()
    dialog.choices["sheet"].setCurrentText("train.csv")
    dialog.skip.stepUp()
    settle(window)
    dialog.accept_button.click()
    assert settle(window).experiment.table.column("y").values.tolist() == [2, 5, 6]


def test_reading_again_starts_from_the_options_in_use(window, tmp_path, settle):
    (path := tmp_path / "d.txt").write_bytes("α\ty\n1\t2\n2\t5\n".encode("iso8859-7"))
    options = ReadOptions(separator="tab", encoding="iso8859-7", header=True)
    window.sources.open_file(path, options)
    settle(window)
    window.findChild(ImportDialog).accept()
    assert settle(window).experiment.problem.features == ("α",)
    window.commands["read_again"].trigger()
    assert window.findChildren(ImportDialog)[-1].options == options


def test_the_window_names_no_command_line_option(window, tmp_path, settle):
    (path := tmp_path / "d.csv").write_text("x,y\n1,2\n2\n3,4\n")
    window.sources.open_file(path)
    settle(window)
    dialog = window.findChild(ImportDialog)
    assert "Line 3" in window.notice.text.text() and "--" not in window.notice.text.text()
    assert dialog.status.text().endswith("Set “Separator” above.")


def test_an_edit_made_during_a_slow_load_is_asked_about(window, tmp_path, settle, user):
    (path := tmp_path / "d.csv").write_text("x,y\n1,2\n2,5\n")
    user.answers.append(QMessageBox.StandardButton.Cancel)
    window.sources.open_file(path)
    window.store.edit_table(lambda table: delete_row(table, 0))
    assert settle(window).experiment.table.edited and len(user.asked) == 1


def test_pasted_cells_become_the_data(window, settle):
    QGuiApplication.clipboard().setText("x\ty\n1\t2\n2\t4\n3\t6\n")
    window.commands["paste"].trigger()
    assert settle(window).results.trace.optimum.cost == pytest.approx(0)


def test_cancelling_made_up_data_brings_back_the_old(window, settle):
    before = window.store.state.experiment
    window.sources.make_data()
    dialog = window.findChild(MakeDialog)
    settle(window)
    dialog.shape.setCurrentIndex(3)
    choose(dialog.shape, "Rings")
    assert settle(window).experiment.problem.degree == 2
    dialog.reject()
    assert settle(window).experiment is before
