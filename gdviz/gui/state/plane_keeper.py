"""The one plane that a window's views share. It changes as seldom as the truth allows."""

from typing import Self

from PySide6.QtCore import QObject

from gdviz.engine.analysis.landmarks import anchor_of
from gdviz.engine.analysis.plane import (
    Plane,
    is_true,
    plane_for,
    plane_kind,
    suits,
    with_same_axes,
)
from gdviz.engine.runs.trace import Trace
from gdviz.gui.state.last_seen import LastSeen
from gdviz.gui.state.state import State
from gdviz.gui.state.store import Store

YOUNG = 16  # iterations that say little about where a run will go


class PlaneKeeper(QObject):
    _plane: Plane

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._last_choice, self._last_milestone = LastSeen(), LastSeen()
        self._last_cost = LastSeen()
        self._seen, self._final = 0, False  # of the run for which the plane was made

    @classmethod
    def of(cls, store: Store) -> Self:
        return store.findChild(cls) or cls(store)

    def plane(self, state: State) -> Plane:
        trace, viewing = state.results.trace, state.viewing
        other_choice, other_cost, moved_on = self._note(state)
        if other_choice:
            self._choose(state)
        elif state.dragging and trace.landscape.objective.size > 2:
            if other_cost or (moved_on and (self._plane.bend or self._misses_optimum(trace))):
                self._plane = with_same_axes(self._plane, trace, viewing, _shown(state))
                self._final = False
        elif other_cost or (moved_on and not self._serves(state)):
            self._choose(state)
        return self._plane

    def adopt(self, plane: Plane, state: State) -> None:
        """Show `plane`, which another window has for the same state."""
        self._note(state)
        self._plane = plane

    def _note(self, state: State) -> tuple[bool, bool, bool]:
        results, viewing = state.results, state.viewing
        trace = results.trace
        space = results.experiment.space, trace.landscape.names
        milestone: object = trace.plan, trace.status, trace.last.bit_length()
        if trace.landscape.hidden:
            # Its picture is true only as far as the paths that it was made for.
            runs = trace, *_shown(state)
            milestone = [(one.plan, one.status, (one.last**2).bit_length()) for one in runs]
        return (
            self._last_choice.update(space, viewing.plane, viewing.pair, viewing.follow),
            self._last_cost.update(trace.landscape, trace.solution is None),
            self._last_milestone.update(milestone, state.dragging),
        )

    def _choose(self, state: State) -> None:
        trace = state.results.trace
        self._plane = plane_for(trace, state.viewing, _shown(state))
        self._seen, self._final = trace.last, trace.status is not None

    def _misses_optimum(self, trace: Trace) -> bool:
        """Whether the run has come within reach of it, or it has moved with the start."""
        anchor = anchor_of(trace)
        gap = abs(anchor.theta - self._plane.through).max()
        return anchor.t is None and bool(gap > 1e-9 * abs(anchor.theta).max())

    def _serves(self, state: State) -> bool:
        trace, plane = state.results.trace, self._plane
        if plane.bend:
            return False
        if plane_kind(trace.landscape, state.viewing) not in ("auto", "path"):
            return False  # the user has chosen its axes, so they stay as they are anyway
        if self._misses_optimum(trace) or self._seen < min(YOUNG, trace.last / 4):
            return False
        if state.viewing.follow:
            return state.playing or trace.status is None  # any plane is true under the point
        calm = state.playing or trace.status is None or (self._final and suits(plane, trace))
        return calm and is_true(plane, trace)


def _shown(state: State) -> list[Trace]:
    """In an order that does not depend on which is selected."""
    results = state.results
    runs = zip(results.experiment.runs, results.traces, strict=True)
    return [trace for run, trace in runs if run.visible]
