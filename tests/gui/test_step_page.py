"""This step, for regression: its matrices, their lights, and both notations."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QColor, QGuiApplication, QHelpEvent, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication, QToolTip

from gdviz.engine.experiment.viewing import END
from gdviz.gui.panels.step.matrices import Cell, around
from gdviz.gui.typesetting.boxes import paint
from tests.gui.alone import finished, page_alone, painted

X = np.array([[1.0, 2], [3, 5], [-2, 4]])
Y = np.array([1.0, 0, 2])


@pytest.fixture
def opened(qtbot):
    return lambda *args, **options: page_alone(qtbot, "step", finished(*args, **options))


@pytest.fixture
def small(opened):
    return opened(X, Y, model="linear", scale="none", start=[2, -1, 0.5], lr=0.01, iterations=8)


def place(board, cell):
    return board.regions[cell].center().toPoint()


def lit(board):
    return {tag[:4] for tag in board.lit if isinstance(tag, Cell)}


def last_cells(board):
    """One of each matrix."""
    return [*{tag.matrix: tag for tag in board.regions if isinstance(tag, Cell)}.values()]


def choose(page, title):
    next(action for action in page.choices.menu.actions() if title in action.text()).trigger()


def texts(box):
    return [box.text[0]] if box.text else [text for *_, part in box.parts for text in texts(part)]


def test_a_score_lights_its_column_and_a_slope_its_row(small, qtbot):
    page = small
    board = page.board
    qtbot.mouseMove(board.viewport(), place(board, Cell("Z", None, 0, 1)))
    qtbot.waitUntil(lambda: bool(lit(board)))
    assert lit(board) == {
        ("Z", None, 0, 1), ("b", None, 0, None),
        *(("X", j, None, 1) for j in range(2)), *(("w", j, 0, None) for j in range(2)),
    }  # fmt: skip
    assert page.sum.accessibleDescription().endswith("= 2 × 3 + (−1) × 5 + 0.5 = 1.5")
    qtbot.mouseMove(board.viewport(), place(board, Cell("dw", 1, 0)))
    qtbot.waitUntil(lambda: ("dw", 1, 0, None) in lit(board))
    assert lit(board) - {("dw", 1, 0, None)} == {
        *(("X", 1, None, i) for i in range(3)), *(("dZ", None, 0, i) for i in range(3)),
    }  # fmt: skip
    assert "(2 × (−0.5) + 5 × 1.5 + 4 × (−9.5)) = −10.5" in page.sum.accessibleDescription()
    assert page.store.state.row is None


@pytest.mark.parametrize(("bias", "line"), [(True, "(3 − (−2)) / 5 = 1"), (False, "3 / 5 = 0.6")])
def test_a_scaled_feature_is_worked_out_from_the_file(opened, bias, line):
    page = opened(X, Y, model="linear", scale="minmax", bias=bias, iterations=2)
    page.board.picked.emit(Cell("X", 0, None, 1))
    assert page.sum.accessibleDescription().endswith(line)


def test_a_click_selects_the_row_and_copies_every_digit(small, qtbot):
    page = small
    page.store.set(cursor=7)
    theta = page.store.state.results.trace.path[7]
    cell = Cell("dZ", None, 0, 2)
    qtbot.mouseClick(page.board.viewport(), Qt.MouseButton.LeftButton, pos=place(page.board, cell))
    assert page.store.state.row == 2
    qtbot.keyClick(page.board, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    error = X[2] @ theta[:2] + theta[2] - Y[2]
    assert float(QGuiApplication.clipboard().text()) == pytest.approx(error, rel=1e-14)
    page.lines.actions()[0].trigger()
    last = QGuiApplication.clipboard().text().rpartition("= ")[2]
    assert float(last) == page.store.state.results.trace.path[8][2]


def test_the_notation_and_the_digits_are_part_of_the_view(small):
    page = small
    assert "dw₁ = 1 / m X₁ dZᵀ" in page.lines.accessibleDescription()
    assert "15.46" in texts(page.lines.box)  # J = 92.75 / 6
    choose(page, "f(x)")
    choose(page, "8 digits")
    viewing = page.store.state.document.viewing
    assert (viewing.notation, viewing.digits) == ("function", 8)
    said = page.lines.accessibleDescription()
    assert "∂J / ∂w₁ = 1 / m Σ (f(x⁽ⁱ⁾) − y⁽ⁱ⁾) x₁⁽ⁱ⁾" in said and "dZ" not in said
    assert "15.458333" in texts(page.lines.box)


def test_much_data_is_left_out_around_the_selected_row(launch, settle, qtbot):
    data = np.random.default_rng(0).normal(size=(400, 60))
    window = launch(data, np.arange(400) % 5, model="softmax", scale="none", iterations=1)
    window.store.show_page("step")
    settle(window)
    board = window.page("step").board
    window.store.set(row=250)
    assert board.cell == Cell("Z", None, 0, 250)
    assert board.matrices.value(Cell("X", 59, None, 250)) == data[250, 59]
    assert len(board.regions) < 300 and board.box.width <= board.viewport().width()
    qtbot.keyClick(board, Qt.Key.Key_Down)
    board.setFocus(Qt.FocusReason.TabFocusReason)
    qtbot.keyClick(board, Qt.Key.Key_Right)
    assert (board.cell, window.store.state.row) == (Cell("Z", None, 1, 251), 251)
    assert window.store.state.t == 0


def test_a_tooltip_covers_nothing_of_the_step(small):
    small.window().move(0, 400)
    for view in (small.board, small.lines):
        at = [*view.regions.values()][-1].center().toPoint()
        event = QHelpEvent(QEvent.Type.ToolTip, at, view.viewport().mapToGlobal(at))
        QApplication.sendEvent(view.viewport(), event)
        (tip,) = (one for one in QApplication.topLevelWidgets() if one.inherits("QTipLabel"))
        assert tip.isVisible() and tip.geometry().bottom() < small.window().geometry().top()
    QToolTip.hideText()


def test_a_row_outside_the_batch_says_so(opened):
    page = opened(example="homes", batch_size=4, iterations=1)
    batch = page.store.state.results.trace.plan.batch_rows(0)
    page.store.set(row=int(batch[2]))
    assert page.board.cell.example == 2
    page.store.set(row=(row := min({*range(40)} - {*batch})))
    assert f"Row {row + 1} is not among" in page.sum.accessibleDescription()


def test_the_type_keeps_its_size_in_any_room_and_grows_when_presenting(small, qtbot):
    page = small

    def height():
        return painted(qtbot, page).board.regions[Cell("Z", None, 0, 0)].height()

    usual = height()
    page.resize(1280, 600)
    assert height() == usual
    page.store.set(theme=replace(page.store.state.theme, zoom=1.5))
    assert height() == pytest.approx(1.5 * usual)


@pytest.mark.parametrize("options", [{"lr": 1e3}, {"lr": 1e300, "optimizer": "momentum"}])
def test_every_number_of_a_diverged_run_can_be_spelled_out(opened, options):
    page = opened(example="homes", cursor=END, **options)
    assert page.store.state.results.trace.status == "diverged"
    for cell in last_cells(page.board):
        page.board.picked.emit(cell._replace(gap=False))
        assert "=" in page.sum.accessibleDescription()
    assert not [text for text in texts(page.board.box) if text[:1].isdigit() and "e" in text]


def test_the_same_boxes_paint_on_pdf_and_svg(small, tmp_path):
    svg = QSvgGenerator()
    svg.setFileName(str(tmp_path / "step.svg"))
    colours = dict.fromkeys(("ink", "muted", "run"), QColor("black"))
    for device in (svg, QPdfWriter(str(tmp_path / "step.pdf"))):
        with QPainter(device) as painter:
            paint(painter, small.board.box, QPointF(), colours)
    assert ">−9.5</text>" in (tmp_path / "step.svg").read_text(encoding="utf-8")
    assert b"gdvizMaths" in (tmp_path / "step.pdf").read_bytes()


@pytest.mark.parametrize("room", range(1, 9))
def test_what_is_left_out_never_holds_the_wanted_place(room):
    for size in range(1, 14):
        for at in range(size):
            slots = around(size, at, room)
            assert [place for slot in slots for place in slot] == [*range(size)]
            assert range(at, at + 1) in slots and len(slots) <= max(room, 5)


def test_extreme_data_can_be_pointed_at_in_both_forms(opened, qtbot, extreme):
    page = opened(extreme, iterations=3, cursor=2)
    page.store.view(notation="function")
    for cell in last_cells(page.board):
        page.board.picked.emit(cell._replace(gap=False))
        assert "=" in page.sum.accessibleDescription()
    page.store.view(step_table=True)
    assert painted(qtbot, page).grid.model().rowCount() == page.board.matrices.step.m + 1
