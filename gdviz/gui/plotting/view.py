"""A plot that follows the store."""

from PySide6.QtWidgets import QWidget

from gdviz.engine.editing import titles
from gdviz.gui.plotting.canvas import Colour
from gdviz.gui.plotting.plot import Plot
from gdviz.gui.presenter import Presenter
from gdviz.gui.state import State
from gdviz.gui.store import Store


class View(Plot, Presenter):
    """Subclasses `absorb` each state, and then paint from `self.state`."""

    def __init__(self, store: Store, name: str, title: str) -> None:
        self.state = store.state
        super().__init__(name, title)
        self.tools: list[QWidget] = []  # shown beside its tab
        self.watch(store)

    def present(self, state: State) -> None:
        self.state = state
        self.absorb(state)
        if self.changed("theme", state.theme):
            self.dress(state.theme)
        if self.changed("live", state.scene, state.t, state.phase, state.row, state.verdict):
            self.repaint_live()

    def absorb(self, state: State) -> None:
        raise NotImplementedError

    def run_legend(self) -> list[tuple[str, Colour, str]]:
        """Needed only where the list of runs is out of sight."""
        state, experiment = self.state, self.state.scene.experiment
        if not (self.for_export or state.presenting):
            return []
        return [
            (title, state.theme.runs[run.colour], "line")
            for title, run in zip(titles(experiment), experiment.runs, strict=True)
            if run.visible
        ]
