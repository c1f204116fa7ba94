"""What the drawer's pages show, and editing the table there."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication

import gdviz
from tests.gui.controls import cells, table_of


def test_typing_into_the_table(launch, settle):
    window = launch(example="two-points")
    model = table_of(window).model()
    model.setData(model.index(1, 1), "700")
    assert settle(window).results.trace.optimum.theta == pytest.approx([400, -100])


def test_cells_are_pasted_at_the_selected_one(launch, qtbot, settle):
    window = launch({"x": [1, 2, 3], "kind": ["b", "c", "b"], "y": [2, 4, 7]})
    grid = table_of(window)
    grid.setFocus()
    grid.setCurrentIndex(grid.model().index(1, 1))
    for text in ("a\t5,5\r\nb\t\r\n", "1\t2\t3", "a\tten", "", "1,2\n3,4"):
        QGuiApplication.clipboard().setText(text)
        qtbot.keyClick(grid, Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)
        assert (settle(window).message is None) == ("5,5" in text)
        assert cells(grid) == [["1", "b", "2.0"], ["2", "a", "5.5"], ["3", "b", ""]]


def test_cells_that_are_copied_paste_as_they_were(launch, qtbot, settle):
    window = launch({"kind": ["-x", "=y", "z", "z"], "x": [1234.5, None, 3, 4], "y": [2, 4, 7, 1]})
    grid, control = table_of(window), Qt.KeyboardModifier.ControlModifier
    grid.setFocus()
    for column in (0, 1):
        grid.setCurrentIndex(grid.model().index(0, column))
        qtbot.keyClick(grid, Qt.Key.Key_Down, Qt.KeyboardModifier.ShiftModifier)
        grid.copy()
        grid.selectionModel().clear()
        grid.setCurrentIndex(grid.model().index(2, column))
        qtbot.keyClick(grid, Qt.Key.Key_V, control)
        settle(window)
    assert [row[:2] for row in cells(grid)] == [["-x", "1234.5"], ["=y", ""]] * 2


def test_the_two_point_step_can_be_read_off_the_screen(launch):
    window = launch(example="two-points")
    window.store.view(pages=("step",), step_table=True)
    step = window.page("step")
    assert cells(step.grid) == [
        ["", "", "", "−800", "170,000", "−1,300"],
        ["1", "300", "0", "−300", "45,000", "−300"],
        ["2", "500", "0", "−500", "125,000", "−1,000"],
    ]
    text = step.lines.accessibleDescription()
    assert "= 0 − 0.01 × (−650) = 6.5" in text and "= 0 − 0.01 × (−400) = 4" in text
    step.grid.selectRow(2)
    step.grid.copy()
    assert QGuiApplication.clipboard().text() == "2.0\t500.0\t0.0\t-500.0\t125000.0\t-1000.0"


def test_the_result(launch, settle):
    window = launch(example="iris")
    window.store.show_page("result")
    window.player.go_to_end()
    settle(window)
    result, panel = gdviz.fit(example="iris"), window.page("result")
    assert cells(panel.confusion) == [["47", "3"], ["3", "47"]]
    assert float(cells(panel.weights)[0][1]) == pytest.approx(result.optimum.w[0], rel=1e-5)


def test_the_slope_holds_every_step_and_the_bottom_of_its_curve(window, settle):
    window.store.show_page("slope")
    trace, view = settle(window).results.trace, window.page("slope").view
    assert view.holds(np.column_stack([trace.path[:, 0], trace.costs]))
    x, y = (column.values for column in trace.landscape.design.table.columns)
    lowest = x @ (y - trace.path[0, 1]) / (x @ x)
    assert view.corners[0, 0] < lowest < view.corners[1, 0]
