"""What stands in the surface's box for a state: its plane, its ground and the runs' tracks."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QObject

from gdviz.common.arrays import Floats
from gdviz.engine.analysis.cost_grid import cost_grids
from gdviz.engine.analysis.framing import first_view, has_plateaus
from gdviz.engine.analysis.landmarks import anchor_of, hops
from gdviz.engine.analysis.plane import Plane, slice_at
from gdviz.engine.runs.trace import Trace
from gdviz.gui.background.jobs import Job
from gdviz.gui.plotting.geometry import drawable
from gdviz.gui.state.last_seen import LastSeen
from gdviz.gui.state.plane_keeper import PlaneKeeper
from gdviz.gui.state.state import State
from gdviz.gui.state.store import Store
from gdviz.gui.views.surface.camera import CENTRE, Camera
from gdviz.gui.views.surface.mesh import SurfaceMesh
from gdviz.gui.views.surface.tracks import Track, boxed_in

TURNS = (30, 330, 60, 300, 120, 240, 150, 210)  # the nearest to the contour's own view first
TILTS = (32, 50)


class SurfaceScene:
    """The ground is made off the GUI thread. The last one stays until the next arrives."""

    plane: Plane

    def __init__(self, parent: QObject, store: Store, on_change: Callable[[], None]) -> None:
        self.mesh: SurfaceMesh | None = None
        self.home = Camera()
        self._state, self._on_change = store.state, on_change
        self.keeper = PlaneKeeper.of(store)
        self._job = Job(parent, self._take)
        self._last_space, self._last_frame = LastSeen(), LastSeen()
        self._last_grid, self._last_aim = LastSeen(), LastSeen()
        self._tracks: dict[Trace, Track] = {}

    def follow(self, state: State) -> None:
        self._state, results, viewing = state, state.results, state.viewing
        trace, shown = results.trace, [one for _, one in results.on_plane]
        space = results.experiment.space, trace.landscape.names, viewing.plane, viewing.pair
        if self._last_space.update(space):
            self._drop_mesh()
        milestones = [(one.plan, one.status, min(one.last, 200)) for one in shown]
        plane = self.keeper.plane(state)
        if self.mesh and not np.array_equal(plane.basis, self.plane.basis):
            self._drop_mesh()
        self.plane = plane
        framed = space, plane, trace.solution is None, trace.last.bit_length(), milestones
        if not (state.dragging and self.mesh) and self._last_frame.update(framed):
            self._corners = drawable(first_view([trace, *shown], plane)[0])
        asked = plane, self._corners.tobytes(), trace.landscape, state.followed, viewing.log_height
        if self._last_grid.update(asked):
            self._shape(trace, *slice_at(trace, plane, state.followed))

    def _drop_mesh(self) -> None:
        """It belongs to other axes."""
        self.mesh = None
        self._last_aim.forget()
        self._last_grid.forget()

    def _shape(self, trace: Trace, plane: Plane, floor: float | None) -> None:
        log = self._state.viewing.log_height
        held = trace.costs[[0, *hops(trace)]].tolist()
        held += [anchor_of(trace).cost] if trace.optimum or plane.bend else []
        steps = cost_grids(trace.landscape.objective, plane, self._corners, floor)
        whole = has_plateaus(trace)
        self._job.start(
            lambda: (SurfaceMesh(cost_grid, held, log, whole=whole) for cost_grid in steps),
            patient=self.mesh is not None,
        )

    def _take(self, mesh: SurfaceMesh) -> None:
        self.mesh, self._tracks = mesh, {}
        if self._last_aim.update(mesh.log):
            self.home = self._clearest(mesh)
        self._on_change()

    def _clearest(self, mesh: SurfaceMesh) -> Camera:
        """The first camera that sees most of the way down, which walls may hide."""
        way = np.linspace(self.track(self._state.results.trace).at(0).clip(-1, 1), self.focus, 30)
        way[:, 2] = mesh.under(way)
        cameras = [
            Camera(turn, tilt) for some in (TURNS[:4], TURNS[4:]) for tilt in TILTS for turn in some
        ]
        return min(cameras, key=lambda camera: mesh.hides(way, camera.eye).sum() // 4)

    def track(self, trace: Trace) -> Track:
        assert self.mesh is not None
        results = self._state.results
        if trace not in self._tracks:
            self._tracks = {old: one for old, one in self._tracks.items() if old in results.traces}
            self._tracks[trace] = Track(trace, results.trace, self.plane, self.mesh)
        return self._tracks[trace]

    @property
    def optima(self) -> Floats:
        """The nearest one first."""
        trace = self._state.results.trace
        if not (trace.optimum and self.mesh and self.plane.at_optimum):
            return np.zeros((0, 3))
        others = [one for one in trace.landscape.minima if (one != trace.optimum.theta).any()]
        places = self.plane.project(np.array([trace.optimum.theta, *others]))
        return boxed_in(self.mesh.lift(places, np.full(len(places), trace.optimum.cost)))

    @property
    def focus(self) -> Floats:
        """What zooming closes in on."""
        return next((point for point in self.optima if np.isfinite(point).all()), CENTRE)
