"""The 3-D surface: the contour's plane, with the cost as height."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import astuple
from functools import cache
from typing import TYPE_CHECKING, Self

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import (
    QColor,
    QImage,
    QMouseEvent,
    QOffscreenSurface,
    QOpenGLContext,
    QPaintDevice,
    QPainter,
    QPaintEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from gdviz.gui.plotting.canvas import Canvas
from gdviz.gui.plotting.geometry import Viewport
from gdviz.gui.plotting.marks import (
    legend_of,
    paint_captions,
    paint_numbers,
    paint_pointer,
    paint_start,
    plane_notes,
)
from gdviz.gui.plotting.pointing import pinched, scrolled
from gdviz.gui.state.faults import reported_later
from gdviz.gui.state.last_seen import LastSeen
from gdviz.gui.state.presenter import Presenter
from gdviz.gui.state.state import State
from gdviz.gui.state.store import Store
from gdviz.gui.theme import faded
from gdviz.gui.views.surface.box import Box
from gdviz.gui.views.surface.camera import Camera
from gdviz.gui.views.surface.polygons import Polygons
from gdviz.gui.views.surface.scene import SurfaceScene
from gdviz.gui.views.surface.tracks import boxed_in
from gdviz.gui.widgets.controls import described, icon_button, tick_box
from gdviz.gui.widgets.layouts import column
from gdviz.gui.widgets.plane_picker import PlanePicker
from gdviz.gui.widgets.wording import moment_line

if TYPE_CHECKING:
    from gdviz.gui.views.surface.opengl import SurfaceWindow

HINT = "Drag to turn · scroll to zoom"
ABOUT = (
    "The cost as height. The descent walks downhill. A star marks the best fit, if there is one."
)
DEGREES_A_PIXEL = 0.4


@cache
def shared_context() -> QOpenGLContext | None:
    """None without OpenGL. pyqtgraph compiles its shaders once, so every window must share it."""
    context, surface = QOpenGLContext(), QOffscreenSurface()
    surface.create()
    if context.create() and context.makeCurrent(surface) and context.format().version() >= (2, 1):
        # PyOpenGL loads the driver by itself. It may find none, or another than Qt's software one.
        with suppress(Exception):
            from OpenGL import GL

            return context if GL.glGetString(GL.GL_VERSION) else None
    return None


class SurfaceView(QWidget, Presenter):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self.setObjectName("surface")
        described(self, "3-D surface", ABOUT)
        self.grabGesture(Qt.GestureType.PinchGesture)
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        self.state, self.for_export = store.state, False
        self.scene = SurfaceScene(self, store, self._redraw)
        self.gl: SurfaceWindow | None = None
        self._polygons = Polygons()
        self._grabbed = QPointF()
        self._picker = PlanePicker(store)
        self._log = tick_box(
            "Log height",
            "Stretch the low ground, to see what happens near the minimum.",
            lambda log: store.view(log_height=log),
        )
        self.tools = [
            self._picker,
            self._log,
            icon_button("reset_view", f"Reset the view. {HINT}", self.reset_view),
        ]
        self._last_live = LastSeen()
        self._last_ground = LastSeen()
        self.watch(store)

    def prepare_export(self) -> None:
        self.for_export = True

    def take_after(self, original: Self) -> None:
        """For an export: show the plane that `original` has kept."""
        if original.isVisible() and original.state.results is self.state.results:
            self.scene.keeper.adopt(original.scene.plane, self.state)
            self.present(self.state)

    def present(self, state: State) -> None:
        self.state = state
        self._log.setChecked(state.viewing.log_height)
        if not (self.gl or self.for_export) and (context := shared_context()):
            from gdviz.gui.views.surface.opengl import SurfaceWindow

            self.gl = SurfaceWindow(self, context)
            self.gl.setCursor(self.cursor())
            self.setLayout(column(QWidget.createWindowContainer(self.gl, self)))
        self.scene.follow(state)
        self._picker.present(state)
        if self._last_live.update(state.results, state.t, state.glide, state.viewing, state.theme):
            self._redraw()
            if not state.playing:
                self.setAccessibleDescription(f"{ABOUT} {moment_line(state)}")

    def _redraw(self) -> None:
        ground = self.scene.mesh, self.state.theme
        if self.gl and self._last_ground.update(*ground):
            self.gl.show_ground(*ground)
        (self.gl or self).update()

    @property
    def camera(self) -> Camera:
        chosen = self.state.viewing.camera
        return Camera(*chosen).moved() if chosen else self.scene.home

    @property
    def viewport(self) -> Viewport:
        return self.camera.viewport(self.width(), self.height(), self.scene.focus)

    def _canvas(self, painter: QPainter) -> Canvas:
        return Canvas(painter, self.viewport, self.state.theme)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.gl:
            with reported_later(self):
                self.paint_layer(self, self.export)

    def paint_layer(self, device: QPaintDevice, paint: Callable[[QPainter], None]) -> None:
        """Through an image, so that lines and type look as they do in the other views."""
        ratio = device.devicePixelRatio()
        image = QImage(self.size() * ratio, QImage.Format.Format_RGBA8888_Premultiplied)
        image.setDevicePixelRatio(ratio)
        image.fill(Qt.GlobalColor.transparent)
        with QPainter(image) as painter:
            paint(painter)
        with QPainter(device) as painter:
            painter.drawImage(0, 0, image)

    def paint_behind(self, painter: QPainter) -> None:
        painter.fillRect(self.rect(), QColor(self.state.theme.card))
        if mesh := self.scene.mesh:
            Box(self._canvas(painter), self.camera, mesh).paint_walls()

    def export(self, painter: QPainter) -> None:
        self.paint_behind(painter)
        if mesh := self.scene.mesh:
            self._polygons.paint(self._canvas(painter), self.camera, mesh)
        self.paint_in_front(painter)

    def paint_in_front(self, painter: QPainter) -> None:
        canvas, state, scene, camera = self._canvas(painter), self.state, self.scene, self.camera
        if (mesh := scene.mesh) is None:
            return
        theme, selected = state.theme, state.results.trace
        mixed = scene.plane.kind == "path"  # then the names alone fill the box's edges
        titles = [one if mixed else selected.landscape.on_axis(one) for one in scene.plane.labels]
        Box(canvas, camera, mesh).paint_labels([*titles, "cost J, log" if mesh.log else "cost J"])
        for run, trace in state.results.on_plane:
            scene.track(trace).paint(canvas, camera, state.t, theme.run_style(run.colour))
        stars = scene.optima
        for star, hidden in zip(stars, mesh.hides(stars, camera.eye), strict=True):
            painter.setOpacity(0.5 if hidden else 1)
            canvas.star(camera.project(star))
        painter.setOpacity(1)
        track = scene.track(selected)
        if state.results.experiment.run.visible:
            ends = boxed_in(track.at(np.array(track.hops, dtype=int)))
            paint_numbers(canvas, track.hops, camera.project(ends), state.colour)
        paint_start(canvas, camera.project(boxed_in(track.at(0))))
        for run, trace in state.results.on_plane:
            step = np.array(range(trace.last + 1)[state.step_of(trace)])
            point = state.glided(boxed_in(scene.track(trace).at(step)))
            # Off the plane, a point's cost is not the height of the ground under it.
            plumb = np.array([point, [*point[:2], mesh.under(point).clip(0, 1)]])
            canvas.line(camera.project(plumb), faded(theme.runs[run.colour], 0.8), dashed=True)
            canvas.run_marker(camera.project(point), theme.run_style(run.colour), 5.5)
        here = boxed_in(track.at(state.selected_t))
        gone = canvas.spot(camera.project(here)) is None and camera.zoom <= 1
        warning = "The run has left the picture" if gone else ""
        notes = scene.plane.note, *plane_notes(state, "Surface"), warning
        share = scene.plane.share
        moved = "" if share is None else f", with {share:.0%} of the movement"
        top = paint_captions(canvas, [scene.plane.caption + moved, *notes])
        for run, trace in state.results.on_plane:
            way = scene.track(trace).way_out(trace.at(state.t))
            paint_pointer(canvas, camera.project(way), theme.runs[run.colour])
        if self.for_export:
            return  # a figure has its own key
        if len(state.results.shown) > 1:
            canvas.legend(legend_of(state, state.results.on_plane), top=top)
        elif not state.viewing.camera:
            canvas.label(canvas.rect.bottomRight(), HINT, theme.muted, (-1, -1))

    def reset_view(self) -> None:
        self.store.view(camera=None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grabbed = event.position()
        self.setFocus()  # away from any field, so that Space and the arrows drive the run

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons():
            move = (event.position() - self._grabbed) * DEGREES_A_PIXEL
            self._grabbed = event.position()
            self.store.view(camera=astuple(self.camera.moved(-move.x(), move.y())))

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._zoom(scrolled(event))

    def event(self, event: QEvent) -> bool:
        if pinch := pinched(event):
            self._zoom(pinch[1])
            return True
        return super().event(event)

    def _zoom(self, factor: float) -> None:
        self.store.view(camera=astuple(self.camera.moved(zoom=factor)))
