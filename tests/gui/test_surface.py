import os
import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent

from gdviz.engine.experiment.editing import add_run
from gdviz.engine.experiment.opening import open_experiment
from gdviz.engine.experiment.viewing import END, Viewing
from gdviz.gui.export.figure import Figure
from gdviz.gui.export.formats import image_of
from gdviz.gui.views.surface import view as surface
from gdviz.gui.views.surface.camera import HEIGHT, Camera
from tests.gui.alone import PICTURE, finished, page_alone, state_of


@pytest.fixture(autouse=True)
def no_opengl(monkeypatch):
    monkeypatch.setattr(surface, "shared_context", lambda: None)


@pytest.fixture
def drawn(qapp):
    """The surface as an export draws it: the same geometry, without OpenGL."""
    figures = []

    def drawn(state):
        figures.append(figure := Figure(state, "surface", (400, 300)))
        for _ in figure.settle():
            qapp.processEvents()
        image_of(figure)
        return figure.views[0].scene

    yield drawn
    for figure in figures:
        figure.close()


@pytest.mark.parametrize("log", [False, True])
def test_the_path_lies_on_the_ground_and_ends_at_the_optimum(drawn, log):
    state = replace(finished(example="homes"), viewing=Viewing(log_height=log))
    scene, trace = drawn(state), state.results.trace
    points = scene.track(trace).at(np.arange(trace.last + 1))
    assert scene.mesh.under(points) == pytest.approx(points[:, 2], abs=0.02)
    assert points[-1] == pytest.approx(scene.optima[0], abs=1e-4)
    assert (points[10, 2] > 0.2 * HEIGHT) == log
    for height, text in scene.mesh.ticks(2, 4):
        cost = np.array(float(text.replace(",", "")))
        assert scene.mesh.height(cost) == pytest.approx(height)


def test_a_path_through_many_parameters_lies_on_the_ground(drawn):
    state = finished(example="breast-cancer", iterations=500, cursor=END)
    trace, scene = state.results.trace, drawn(state)
    points = scene.track(trace).at(np.arange(trace.last + 1))
    assert scene.mesh.under(points) == pytest.approx(points[:, 2], abs=0.02)
    assert np.ptp(points[:, 2]) > 0.5 * HEIGHT


def test_runs_in_other_units_meet_at_the_optimum(drawn):
    state = state_of(add_run(open_experiment(example="homes")).with_run(own={"scale": "zscore"}))
    traces, scene = state.results.traces, drawn(state)
    for trace in traces:
        assert scene.track(trace).at(trace.last) == pytest.approx(scene.optima[0], abs=1e-3)


@pytest.mark.parametrize(
    "options",
    [
        {"example": "homes", "lr": 1e6, "iterations": 200},
        {"example": "homes", "iterations": 0},
        {"example": "six-points", "iterations": 50},
        {"function": "saddle", "iterations": 3000},
        {"function": "1/x + exp(200*y)", "iterations": 20},
        {"function": "3", "iterations": 5},
    ],
)
def test_extremes_stay_near_the_box(drawn, options):
    state = finished(cursor=END, **options)
    trace, scene = state.results.trace, drawn(state)
    assert len(scene.mesh.quads) > 1000
    assert np.nanmax(np.abs(scene.track(trace).points)) < 3
    assert np.abs(scene.mesh.nodes[scene.mesh.quads]).max() <= 1 + 1e-9


def test_where_a_function_is_undefined_there_is_no_ground(drawn):
    mesh = drawn(finished(function="log(x) + y^2", iterations=30)).mesh
    assert 0 < mesh.nodes[mesh.quads][..., 0].min() < 0.05


def test_a_hill_hides_what_is_behind_it(drawn):
    mesh = drawn(finished(function="exp(-x^2 - y^2)", iterations=1)).mesh
    behind_and_before = np.array([[0, 0.9, 0.01], [0, -0.9, 0.01]])
    assert mesh.hides(behind_and_before, Camera(0, 20).eye).tolist() == [True, False]
    assert not mesh.hides(behind_and_before, Camera(0, 90).eye).any()


@pytest.fixture
def view(qtbot):
    return page_alone(qtbot, "surface", finished(example="homes", iterations=5), PICTURE)


def test_dragging_turns_the_wheel_zooms_and_reset_returns(view, qtbot, qapp):
    home = view.camera
    qtbot.mousePress(view, Qt.MouseButton.LeftButton, pos=QPoint(100, 100))
    qtbot.mouseMove(view, QPoint(50, 900))
    qtbot.mouseRelease(view, Qt.MouseButton.LeftButton)
    keys, phase = Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase
    turned = QPoint(), QPoint(0, 120), Qt.MouseButton.NoButton, keys, phase, False
    qapp.sendEvent(view, QWheelEvent(QPointF(), QPointF(), *turned))
    assert view.camera.turn > home.turn
    assert view.camera.tilt == 90
    assert view.camera.zoom > 1
    view.reset_view()
    assert view.camera == home


def test_without_opengl_the_tab_shows_the_surface(view):
    first = view.grab().toImage()
    assert view.gl is None
    assert (np.frombuffer(first.constBits(), np.uint8) < 200).mean() > 0.05
    view._zoom(1.5)
    assert view.grab().toImage() != first


ON_OPENGL = """
import numpy as np
from PySide6.QtGui import QImage, QPainter
from PySide6.QtTest import QTest
from gdviz.engine.experiment.opening import open_experiment
from gdviz.gui.shell.app import open_window

window = None
for _ in range(2):  # a second window uses the first one's shaders
    window and window.close()
    window = open_window(open_experiment(function="himmelblau"), cursor=30)
    window.store.show_page("surface")
    view, store = window.page("surface"), window.store
    while not (view.gl.isExposed() and view.scene.mesh and store.state.results.finished):
        QTest.qWait(10)
    view.gl.makeCurrent()
    view.gl.paintGL()
screen = view.gl.grabFramebuffer()
painted = QImage(screen.size(), QImage.Format.Format_RGB32)
with QPainter(painted) as painter:
    view.export(painter)
both = [one.convertToFormat(QImage.Format.Format_RGBX8888) for one in (screen, painted)]
first, second = (np.frombuffer(one.constBits(), np.uint8).astype(int) for one in both)
print((first < 200).mean(), (np.abs(first - second) > 40).mean())
window.close()
"""


def on_a_screen(script):
    if sys.platform != "linux" or not shutil.which("xvfb-run"):
        pytest.skip("needs Xvfb with Mesa")
    done = subprocess.run(
        ["xvfb-run", "-a", "-s", "-screen 0 1280x720x24", sys.executable, "-c", script],
        env=os.environ | {"QT_QPA_PLATFORM": "xcb"},
        capture_output=True,
        text=True,
        timeout=90,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


WITHOUT_PYOPENGL = """
import sys
from gdviz.gui.shell.application import application
from gdviz.gui.views.surface.view import shared_context

app = application()
sys.modules["OpenGL"] = None
print(shared_context.__wrapped__())
del sys.modules["OpenGL"]
from OpenGL import GL

own, GL.glGetString = GL.glGetString, lambda _: None
print(shared_context.__wrapped__())
GL.glGetString = own
"""


def test_opengl_is_used_only_if_python_can_reach_it_and_then_draws_as_the_export_does():
    missing, broken, inked, different = on_a_screen(WITHOUT_PYOPENGL + ON_OPENGL)
    assert missing == broken == "None"
    assert float(inked) > 0.05
    assert float(different) < 0.01
