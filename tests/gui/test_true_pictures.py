"""What the window draws of mixed planes, of divergence and of one parameter."""

from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor

import gdviz
from gdviz.engine.experiment.editing import add_run
from gdviz.engine.experiment.viewing import END
from gdviz.gui.export.dialog import ExportDialog
from gdviz.gui.plotting.canvas import Canvas

LEFT = Qt.MouseButton.LeftButton


def texts(path):
    return [
        "".join(one.itertext()).strip() for one in ElementTree.parse(path).findall(".//{*}text")
    ]


@pytest.fixture
def calls(monkeypatch):
    """`calls("tag")` is a list that fills with the arguments of that method of every canvas."""

    def watch(name):
        seen, original = [], getattr(Canvas, name)
        monkeypatch.setattr(Canvas, name, lambda *args: (seen.append(args[1:]), original(*args)))
        return seen

    return watch


def test_the_first_hops_are_numbered(launch, draw, calls):
    window, tags = launch(example="two-points", lr=0.8, iterations=10), calls("tag")
    for view in ("slope", "contour", "surface"):
        tags.clear()
        draw(window, "hops.png", view)
        assert {text for _, text, *_ in tags} == set("01234"), view


def test_the_hops_land_on_the_slopes_parabola(launch, settle):
    window = launch(example="two-points", lr=0.8, iterations=10)
    window.store.show_page("slope")
    trace, slope = settle(window).results.trace, window.page("slope")
    ends = np.column_stack([trace.path[:5, 0], trace.costs[:5]])
    curve, _ = slope._curve.points(trace, trace.path[0])
    assert slope.view.holds(ends)
    np.testing.assert_allclose(np.interp(ends[:, 0], *curve.T), ends[:, 1], rtol=0.02)


def test_a_blow_up_is_pointed_to_and_flattens_nothing(launch, settle, calls):
    window = launch(example="homes")
    window.store.view(spread_start=False)
    before = window.page("cost").view.corners
    window.store.edit(lambda e: add_run(e).with_method(optimizer="gd", lr=1.2), cursor=END)
    state, pointers = settle(window), calls("pointer")
    assert state.results.trace.costs[-1] > 1e300
    np.testing.assert_allclose(window.page("cost").view.corners, before)
    for name in ("contour", "cost"):
        pointers.clear()
        window.page(name).grab()
        assert [QColor(colour) for _, _, colour, *_ in pointers] == [QColor(state.colour)]


def test_the_arrow_vanishes_at_a_local_minimum(launch, settle, calls):
    window, arrows = launch(function="two-wells", iterations=100), calls("arrow")
    window.page("contour").grab()
    assert arrows
    window.store.set(cursor=END)
    assert settle(window).results.trace.status == "unfinished"
    arrows.clear()
    window.page("contour").grab()
    assert not arrows


def test_one_parameter_has_a_parabola_whose_start_can_be_dragged(
    launch, settle, qtbot, pixel, draw
):
    window = launch(example="two-points", bias=False, iterations=20)
    view = window.page("parabola")
    assert view.isVisible() and window.workspace.groups["landscape"].page.name == "parabola"
    w, cost = view._points.T
    np.testing.assert_allclose(cost, ((w - 300) ** 2 + (2 * w - 500) ** 2) / 4)
    qtbot.mousePress(view.viewport(), LEFT, pos=pixel(view, (0, 85_000)))
    qtbot.mouseMove(view.viewport(), pixel(view, (400, 85_000)))
    qtbot.mouseRelease(view.viewport(), LEFT, pos=pixel(view, (400, 85_000)))
    assert settle(window).results.trace.path[0, 0] == pytest.approx(400, abs=3)
    window.store.set(swarm=100)
    settle(window)
    for name in ("contour", "surface", "window"):
        assert "Each point of the curve" in " ".join(texts(draw(window, "one.svg", name)))
    window.commands["reset_view"].trigger()
    window.store.edit(lambda e: gdviz.fit(example="homes").experiment)
    settle(window)
    assert window.page("contour").isVisible()


def test_the_plane_holds_still_while_the_rate_is_dragged_and_the_run_plays(
    less_work, launch, settle, qtbot
):
    window = launch(example="breast-cancer", iterations=3000)
    window.store.set(cursor=END)
    settle(window)
    store, contour = window.store, window.page("contour")
    plane, corners = contour.plane, contour.view.corners
    store.drag(True)
    for lr in (0.2, 0.4, 0.3):
        store.edit(lambda e, lr=lr: e.with_method(lr=lr))
        settle(window)
    store.drag(False)
    settle(window)
    store.set(cursor=0)
    store.view(speed=60)
    window.player.play(True)
    qtbot.waitUntil(lambda: store.state.t > 5)
    assert plane.kind == "path" and contour.plane is plane
    np.testing.assert_array_equal(contour.view.corners, corners)


def test_a_start_dropped_on_a_mixed_plane_stays_under_the_pointer(less_work, launch, settle, qtbot):
    window = launch(example="breast-cancer", iterations=3000)
    window.store.set(cursor=END)
    settle(window)
    contour, spot = window.page("contour"), QPoint(150, 200)
    qtbot.mouseClick(contour.viewport(), LEFT, pos=spot)
    start = settle(window).results.trace.path[0]
    assert start.any()
    np.testing.assert_allclose(contour.view.pixels(contour.plane.place(start)), (150, 200), atol=4)


def test_the_dialog_exports_the_plane(window, user, qtbot, tmp_path):
    user.path = tmp_path / "plane.csv"
    dialog = ExportDialog(window, window.store, window.workspace, lambda _: user.path)
    dialog.offer(".csv")
    dialog.view.show_value("plane")
    dialog.accept()
    qtbot.waitUntil(lambda: window.store.state.message is not None)
    table, path = gdviz.load(user.path), gdviz.fit(example="homes").path
    np.testing.assert_array_equal(np.column_stack([table.column(c).values for c in "xy"]), path)


def test_a_lone_blow_up_is_seen_to_climb_from_its_first_step(launch):
    window = launch(example="homes", lr=0.9)
    costs, cost = window.store.state.results.trace.costs, window.page("cost")
    (_, start), (_, third) = cost.view.pixels(np.log10([[1, costs[0]], [1, costs[3]]]))
    assert costs[-1] > 1e300 and start - third > cost.view.area[3] / 10
