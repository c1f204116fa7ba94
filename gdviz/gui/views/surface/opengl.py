"""The surface on OpenGL, in a native window: a QOpenGLWidget would slow every 2-D view."""

from typing import TYPE_CHECKING

import numpy as np
from OpenGL import GL
from pyqtgraph.opengl import GLLinePlotItem, GLMeshItem
from pyqtgraph.opengl.GLViewWidget import GLViewMixin
from PySide6.QtCore import QCoreApplication, QEvent, Qt
from PySide6.QtGui import QMatrix4x4, QOpenGLContext, QSurfaceFormat
from PySide6.QtOpenGL import QOpenGLWindow

from gdviz.gui.state.priority import claim
from gdviz.gui.theme import Theme, faded
from gdviz.gui.views.surface.camera import CENTRE
from gdviz.gui.views.surface.mesh import SurfaceMesh

if TYPE_CHECKING:
    from gdviz.gui.views.surface.view import SurfaceView

_SOLID: dict[object, object] = {GL.GL_DEPTH_TEST: True, GL.GL_BLEND: False, GL.GL_CULL_FACE: True}
_FORWARDED = (
    QEvent.Type.MouseButtonPress,
    QEvent.Type.MouseButtonDblClick,
    QEvent.Type.MouseButtonRelease,
    QEvent.Type.MouseMove,
    QEvent.Type.Wheel,
    QEvent.Type.NativeGesture,
    QEvent.Type.KeyPress,
    QEvent.Type.KeyRelease,
)


class SurfaceWindow(GLViewMixin, QOpenGLWindow):
    """Draws the ground, between the layers that `view` paints. All input goes to `view`."""

    def __init__(self, view: "SurfaceView", shared: QOpenGLContext) -> None:
        super().__init__(shared)
        self._view = view
        wanted = QSurfaceFormat()
        wanted.setSamples(4)
        wanted.setDepthBufferSize(24)
        wanted.setSwapInterval(0)  # waiting for the screen here would hold up the other views
        self.setFormat(wanted)
        self.setFlag(Qt.WindowType.WindowDoesNotAcceptFocus)
        self._sides = [
            GLMeshItem(computeNormals=False, glOptions={**_SOLID, "glCullFace": (unseen,)})
            for unseen in (GL.GL_BACK, GL.GL_FRONT)
        ]
        self._lines = GLLinePlotItem(mode="lines", glOptions="translucent")
        for item in (*self._sides, self._lines):
            self.addItem(item)

    def show_ground(self, mesh: SurfaceMesh | None, theme: Theme) -> None:
        for item in self.items:
            item.setVisible(bool(mesh and len(mesh.quads)))
        if mesh and len(mesh.quads):
            for item, underside in zip(self._sides, (False, True), strict=True):
                colours = mesh.colours(theme, underside=underside)
                item.setMeshData(
                    vertexes=np.nan_to_num(mesh.nodes),
                    faces=mesh.quads[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3),
                    vertexColors=np.pad(colours, [(0, 0), (0, 1)], constant_values=1),
                )
            self._lines.setData(
                pos=mesh.isolines.reshape(-1, 3), color=faded(theme.isoline, 0.3).getRgbF()
            )

    def viewMatrix(self) -> QMatrix4x4:
        matrix, axes = np.eye(4), self._view.camera.axes
        matrix[:3] = np.column_stack([axes, -axes @ CENTRE])
        return QMatrix4x4(*matrix.ravel().tolist())

    def projectionMatrix(self, *_: object) -> QMatrix4x4:
        (left, bottom), (right, top) = self._view.viewport.corners.tolist()
        matrix = QMatrix4x4()
        matrix.ortho(left, right, bottom, top, -4.0, 4.0)
        return matrix

    def paintGL(self) -> None:
        claim()  # a native window is painted apart from the others
        self._view.paint_layer(self, self._view.paint_behind)
        GL.glDepthMask(True)
        GL.glClear(GL.GL_DEPTH_BUFFER_BIT)
        GL.glEnable(GL.GL_POLYGON_OFFSET_FILL)  # so that the isolines win over their ground
        GL.glPolygonOffset(1.5, 4)
        self.setProjection(None, None)
        self.setModelview()
        self.drawItemTree()
        GL.glDisable(GL.GL_POLYGON_OFFSET_FILL)
        GL.glDisable(GL.GL_DEPTH_TEST)
        self._view.paint_layer(self, self._view.paint_in_front)

    def event(self, event: QEvent) -> bool:
        if event.type() in _FORWARDED:
            return QCoreApplication.sendEvent(self._view, event)
        return super().event(event)
