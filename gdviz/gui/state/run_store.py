"""The store as one run's own pictures see it."""

from dataclasses import replace
from typing import Unpack

from gdviz.gui.state.fields import StateFields
from gdviz.gui.state.last_seen import LastSeen
from gdviz.gui.state.state import State
from gdviz.gui.state.store import Change, Store


class RunStore(Store):
    """In its state that run is selected and the others are hidden. Changes go to `whole`."""

    def __init__(self, whole: Store, at: int) -> None:
        self._whole, self._at = whole, at
        self._last_results, self._last_state = LastSeen(), LastSeen()
        super().__init__(self.state_in(whole.state))

    def follow(self, state: State) -> None:
        self._publish(self.state_in(state))

    def state_in(self, state: State) -> State:
        if self._last_results.update(state.results):
            self._results = state.results.alone(self._at)
        if self._last_state.update(state):
            experiment = self._results.experiment if state.settled else state.experiment
            self._narrowed = replace(state, results=self._results, experiment=experiment)
        return self._narrowed

    def set(self, **changes: Unpack[StateFields]) -> None:
        self._whole.set(**changes)

    def edit(self, change: Change, field: str | None = None, **also: Unpack[StateFields]) -> None:
        self.select()
        self._whole.edit(change, field, **also)

    def drag(self, dragging: bool) -> None:
        self._whole.drag(dragging)

    def select(self) -> None:
        if self._whole.state.experiment.selected != self._at:
            self._whole.select_run(self._at)
