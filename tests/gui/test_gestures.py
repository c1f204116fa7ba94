"""The mouse on the pictures."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import (
    QApplication,
)

from tests.gui.controls import table_of

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def drag(qtbot, settle):
    def drag(window, widget, *stops):
        qtbot.mousePress(widget, LEFT, pos=stops[0])
        for stop in stops[1:]:
            qtbot.mouseMove(widget, stop)
            settle(window)
        qtbot.mouseRelease(widget, LEFT, pos=stops[-1])
        return settle(window)

    return drag


def test_dragging_the_start_is_one_step_to_undo(window, drag, pixel, settle):
    contour = window.page("contour")
    corners = contour.view.corners
    state = drag(
        window,
        contour.viewport(),
        *(pixel(contour, p) for p in [(140, -260), (100, -100), (300, 50)]),
    )
    assert state.results.trace.path[0] == pytest.approx([300, 50], abs=2)
    np.testing.assert_array_equal(contour.view.corners, corners)
    window.commands["undo"].trigger()
    assert settle(window).experiment.start == (140, -260)


def test_pan_zoom_and_reset_keep_the_ground_filling_the_view(window, drag, settle):
    contour = window.page("contour")
    first = contour.view.corners
    drag(window, contour.viewport(), QPoint(400, 60), QPoint(100, 200))
    wheel = QWheelEvent(
        QPointF(200, 100),
        QPointF(),
        QPoint(),
        QPoint(0, -1200),
        Qt.MouseButton.NoButton,
        Qt.KeyboardModifier.NoModifier,
        Qt.ScrollPhase.NoScrollPhase,
        False,
    )
    QApplication.sendEvent(contour.viewport(), wheel)
    settle(window)
    low, high = contour._contour_layer.bands.cost_grid.corners
    assert (np.ptp(contour.view.corners, axis=0) > 5 * np.ptp(first, axis=0)).all()
    assert (low < contour.view.corners[0]).all() and (high > contour.view.corners[1]).all()
    window.commands["reset_view"].trigger()
    np.testing.assert_allclose(contour.view.corners, first)


def test_the_path_walked_is_strong_and_the_path_ahead_faint(window, pixel, settle):
    contour, path = window.page("contour"), window.store.state.results.trace.path

    def colour():
        settle(window)
        return contour.grab().toImage().pixelColor(pixel(contour, path[1])).name()

    ahead = colour()
    window.player.seek(20)
    assert colour() == window.store.state.colour != ahead
    window.player.restart()
    assert colour() == ahead


def test_points_can_be_dragged_added_and_deleted(launch, drag, pixel, qtbot, settle):
    window = launch([1, 2, 3, 4], [1, 2, 3, 4])
    fit = window.page("fit")
    state = drag(window, fit.viewport(), pixel(fit, (4, 4)), pixel(fit, (4, 3)), pixel(fit, (4, 1)))
    assert state.experiment.table.columns[1].values == pytest.approx([1, 2, 3, 1], abs=0.05)
    assert state.results.trace.optimum.cost > 0.3
    qtbot.mouseDClick(fit.viewport(), LEFT, pos=pixel(fit, (1.5, 3.5)))
    assert settle(window).experiment.table.rows == 5
    qtbot.mouseClick(fit.viewport(), Qt.MouseButton.RightButton, pos=pixel(fit, (2, 2)))
    assert settle(window).experiment.table.columns[0].values == pytest.approx(
        [1, 3, 4, 1.5], abs=0.05
    )


def test_a_point_and_its_row_light_together(launch, qtbot, pixel):
    window = launch(example="two-points")
    window.store.view(pages=("step",), step_table=True)
    fit, step = window.page("fit"), window.page("step")
    window.player.step(1)
    qtbot.mouseClick(fit.viewport(), LEFT, pos=pixel(fit, (2, 500)))
    assert (step.grid.currentIndex().row(), table_of(window).currentIndex().row()) == (2, 1)
    assert "= 6.5 × 2 + 4 = 17" in step.sum.accessibleDescription()
    step.grid.setCurrentIndex(step.grid.model().index(1, 2))
    assert window.store.state.row == 0


def test_clicking_the_sweep_adopts_a_rate(window, qtbot, pixel, settle):
    window.store.show_page("sweep")
    settle(window)
    sweep = window.page("sweep")
    qtbot.mouseClick(
        sweep.viewport(), LEFT, pos=pixel(sweep, (-1, sweep.view.corners[:, 1].mean()))
    )
    assert settle(window).experiment.run.method.lr == pytest.approx(0.1, rel=0.03)
