"""What the sweep view needs of each kind of picture."""

from abc import ABC, abstractmethod
from typing import NamedTuple

from gdviz.common.arrays import Floats
from gdviz.engine.experiment.experiment import Experiment
from gdviz.gui.plotting.axes import Scale
from gdviz.gui.plotting.canvas import Canvas
from gdviz.gui.plotting.plot import Headline
from gdviz.gui.plotting.pointing import Tip
from gdviz.gui.state.state import State


class Frame(NamedTuple):
    corners: Floats
    scales: tuple[Scale, Scale]


class Picture(ABC):
    """A `place` is a point in the picture's own units."""

    about: str
    frame: Frame
    headline: Headline
    margin = 0  # pixels above and below the frame, for labels
    finished = True  # or a fuller one will follow
    sample: int | None = None  # the rows behind it, if not all

    @abstractmethod
    def paint(self, canvas: Canvas, state: State) -> None: ...

    @abstractmethod
    def readout(self, place: Floats) -> str: ...

    @abstractmethod
    def adopt(self, experiment: Experiment, place: Floats) -> Experiment: ...

    def paint_pointed(self, canvas: Canvas, place: Floats) -> None:
        canvas.rule(0, place[0], canvas.theme.faint)

    def tips(self) -> list[Tip]:
        return []
