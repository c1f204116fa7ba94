"""Moves the cursor. Only an iteration between two checkpoints needs any computing."""

import time
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Qt, QTimer

from gdviz.engine.analysis.pacing import eased
from gdviz.engine.experiment.viewing import END
from gdviz.gui.state.state import State, Task
from gdviz.gui.state.store import Store

FRAME_MS = 14  # under a sixtieth of a second, so that a late tick still makes its frame
RESERVE = 0.2  # seconds by which full speed stays behind the worker
PHASE_SPEED = 1.0  # phases a second


class Player(QObject):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._store = store
        self._timer = QTimer(self, timerType=Qt.TimerType.PreciseTimer, interval=FRAME_MS)
        self._timer.timeout.connect(self._tick)
        self._ticked = 0.0
        self._owed = 0.0  # the share of a step that has been waited for
        self._recalling: Task | None = None
        store.changed.connect(self._keep_time)
        self._keep_time(store.state)

    @property
    def _state(self) -> State:
        """With the whole runs, even while a lesson shows only their beginning."""
        state, whole = self._store.state, self._store.curtain.whole
        return state if state.results is whole else replace(state, results=whole)

    def play(self, playing: bool) -> None:
        state = self._state
        if playing and _at_end(state):
            self.seek(0)
        self._store.set(playing=playing, cursor=self._store.state.t)

    def step(self, steps: int) -> None:
        self._move(steps, playing=False)

    def seek(self, cursor: int, *, playing: bool | None = None) -> None:
        state = self._store.state
        phase = None if state.phase is None else 0
        playing = state.playing if playing is None else playing
        self._go(cursor, phase, playing=playing)

    def restart(self) -> None:
        self.seek(0, playing=False)

    def go_to_end(self) -> None:
        self.seek(END, playing=False)

    def _move(self, steps: int, *, playing: bool, glide: float = 0) -> None:
        """By iterations or, while walking through them, by phases."""
        state = self._state
        each = 1 if state.phase is None else len(state.stages)
        place = state.t * each + min(state.phase or 0, each - 1) + steps
        cursor, phase = divmod(min(max(place, 0), (state.results.last + 1) * each - 1), each)
        over = (
            state.results.finished
            and state.settled
            and place >= (state.results.last + 1) * each - 1
        )
        phased = None if state.phase is None else phase
        self._go(cursor, phased, playing=playing and not over, glide=0 if over else glide)

    def _go(self, cursor: int, phase: int | None, *, playing: bool, glide: float = 0) -> None:
        """At once, or when a task has made that iteration again."""
        store, results = self._store, self._state.results
        arrive = partial(store.set, cursor=cursor, phase=phase, glide=glide, playing=playing)
        if self._recalling and store.state.task is self._recalling:
            store.set(task=None)
        if results.at_hand(cursor) == cursor or cursor == store.state.t + 1:
            arrive()
        else:
            label, work = f"Going to iteration {cursor:,}", partial(results.recall, cursor)
            self._recalling = Task(label, work, lambda _: arrive())
            store.set(task=self._recalling, playing=False)

    def _keep_time(self, state: State) -> None:
        if state.playing and not self._timer.isActive():
            self._ticked, self._owed = time.perf_counter(), 0.0
            self._timer.start()
        elif not state.playing:
            self._timer.stop()

    def _tick(self) -> None:
        state, now = self._state, time.perf_counter()
        steps, self._owed = divmod(_later(state, self._owed, now - self._ticked), 1)
        self._ticked = now
        # While a changed run regrows towards the cursor, the cursor waits for it.
        if state.cursor <= state.results.last or state.results.finished:
            if state.phase is None and (steps > 1 or state.viewing.speed == "auto"):
                # Between checkpoints, it waits until it is time for the next one.
                ready = max(state.results.at_hand(state.t + int(steps)) - state.t, 0)
                steps, self._owed = ready, self._owed + steps - ready
            after = state.t + int(steps) + 1
            glides = state.phase is None and steps < 2 and self._owed < 1
            glides = glides and state.results.at_hand(after) == after
            if steps or glides:
                self._move(int(steps), playing=True, glide=glides * eased(self._owed))


def _later(state: State, owed: float, seconds: float) -> float:
    """The steps that are owed after some more `seconds`."""
    speed, trace = state.viewing.speed, state.results.trace
    if state.phase is not None:
        return owed + seconds * PHASE_SPEED
    if speed == "auto":
        return max(state.results.pace.later(state.t + owed, seconds) - state.t, owed)
    if speed:
        return owed + seconds * speed
    speed = (trace.last + 1) / max(trace.seconds, 1e-6)
    if not state.results.finished:  # iterations come in bursts, and a reserve evens them out
        speed = min(speed, max(state.results.last - state.t, 1) / RESERVE)
    return owed + seconds * speed


def _at_end(state: State) -> bool:
    return state.results.finished and state.t == state.results.last and state.phase is None
