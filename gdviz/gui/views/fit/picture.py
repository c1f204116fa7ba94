"""What every picture of a model's fit has in common."""

from abc import ABC, abstractmethod
from functools import cached_property, lru_cache

import numpy as np

from gdviz.common.arrays import Floats, Indices, some_of
from gdviz.data.table import Column
from gdviz.engine.experiment.experiment import MAX_RUNS, Run
from gdviz.engine.problems.data_landscape import DataLandscape
from gdviz.engine.runs.trace import Trace
from gdviz.gui.plotting.axes import Scale
from gdviz.gui.plotting.canvas import Canvas, Legend
from gdviz.gui.plotting.geometry import Viewport, along
from gdviz.gui.plotting.kept_labels import KeptLabels
from gdviz.gui.plotting.marks import name_runs
from gdviz.gui.plotting.pointing import Tip
from gdviz.gui.state.state import State
from gdviz.gui.theme import Theme, faded
from gdviz.gui.views.fit.threshold import Handle
from gdviz.gui.widgets.symbols import class_mark
from gdviz.maths.model_cost import ModelCost
from gdviz.maths.models import Task

MAX_POINTS = 2000
MAX_MEASURED = 50_000  # rows behind the live precision and recall
MAX_WORK = 3_000_000  # multiplications in a frame
MAX_SHUNNED = 300  # points that a label keeps off
MAX_NAMED_RUNS = 6  # of more, the lines lie too close, and only the selected one is named
MAX_BOLD = 10  # classes; the lines of more are thin
MAX_UNNAMED = 4  # classes; more are too many to look up in a key, so the picture names them
THIS_STEP = "The model at this iteration. It is the point on the cost contour."
BEST_FIT = "The best fit: the model with the lowest cost. It is the star on the cost contour."


def parameters(trace: Trace, t: int) -> Floats:
    return trace.path[trace.at(t)]  # type: ignore[no-any-return]


def threshold_of(state: State, run: Run | None = None) -> float:
    """Of the selected run, or of another."""
    experiment = state.results.experiment
    return float((run or experiment.run).own.get("threshold", experiment.threshold))


class Picture(ABC):
    """Shows the training examples `shown`: all of them, or a fixed sample."""

    scales: tuple[Scale, Scale]
    corners: Floats
    axes: tuple[Column, Column] | None = None  # whose values a point's place is, if any
    handle: Handle | None = None  # of the threshold
    opaque = gridded = pickable = True
    names_its_lines = False
    stretch = 0.0  # 1 where the axes must have equal units
    about = ""
    max_points = MAX_POINTS

    def __init__(self, landscape: DataLandscape) -> None:
        self.landscape, self.design = landscape, landscape.design
        self.names = () if landscape.model.task is Task.NUMBER else self.design.classes or ()
        m = landscape.rows
        most = min(self.max_points, MAX_WORK // landscape.objective.size)
        self.shown = some_of(m, most)
        self.y = self.design.training.y[self.shown]
        self.size = 7.0 if m <= 150 else 5.0 if m <= 700 else 3.5

    @cached_property
    def measured(self) -> ModelCost:
        """All the training rows, or as many as a frame has time for."""
        rows = self.landscape.by_rows
        return rows.subsample(min(MAX_MEASURED, MAX_WORK // rows.size))

    @cached_property
    def held(self) -> tuple[Floats, Floats] | None:
        """The matrix and the targets of the validation rows, shuffled, or of enough of them."""
        if not (held := self.design.validation):
            return None
        most = min(len(held.y), MAX_MEASURED, MAX_WORK // self.landscape.objective.size)
        rows = np.random.default_rng(0).choice(len(held.y), most, replace=False)
        return self.landscape.matrix(held.X[:, rows]), held.y[rows]

    @abstractmethod
    def places(self, examples: Indices, theta: Floats) -> Floats:
        """Where some training examples are drawn."""

    def scales_for(self, width: float, height: float) -> tuple[Scale, Scale]:
        """For a plot of this many pixels, before the theme's zoom."""
        return self.scales

    def corners_at(self, trace: Trace, t: int) -> Floats:
        """What to show at an iteration of the selected run."""
        return self.corners

    def reframed(self, corners: Floats) -> None: ...  # noqa: B027
    def paint_under(self, canvas: Canvas, state: State) -> None: ...  # noqa: B027
    def paint_optimum(self, canvas: Canvas, state: State, theta: Floats) -> None: ...  # noqa: B027
    def paint_still(self, canvas: Canvas) -> None: ...  # noqa: B027

    @abstractmethod
    def paint_live(self, canvas: Canvas, state: State) -> None: ...

    def coloured_runs(self, state: State) -> list[Run]:
        """Those drawn in their own colours, and not in the classes'."""
        return [] if self.names else [state.results.experiment.run]

    def tip(self, state: State, pointed: Floats) -> str:
        return ""

    def tips(self, state: State, view: Viewport) -> list[Tip]:
        """The lines in the picture."""
        return []

    def note(self, state: State) -> str:
        shown, rows = len(self.shown), self.landscape.rows
        return f"{shown:,} of {rows:,} rows" if shown < rows else ""

    def legend(self, theme: Theme) -> Legend:
        key: Legend = [
            (name, theme.class_colour(k), class_mark(k)) for k, name in enumerate(self.names)
        ]
        return key[::-1] if self.landscape.outputs == 1 else key  # the positive class first

    def paint_points(
        self, canvas: Canvas, places: Floats, y: Floats, opacity: float = 0.85
    ) -> None:
        """Classes differ in shape as well as colour."""
        theme = canvas.theme
        if not self.names:
            canvas.dots(places, faded(theme.point, opacity), self.size)
        for k in range(len(self.names)):
            colour = faded(theme.class_colour(k), opacity)
            canvas.marks(places[y == k], colour, self.size, class_mark(k))

    def show_zero(self) -> None:
        """The usual start predicts zero: show it, unless that would squeeze the data flat."""
        low, high = self.corners[:, 1]
        if 0 < low < 2 * (high - low):
            self.corners[0, 1] = -0.05 * high


class ColumnPicture(Picture):
    """A picture whose axes are two columns of the table, so that its points stand still."""

    axes: tuple[Column, Column]

    def of_rows(self, rows: Indices, y: Floats) -> Floats:
        up = y if self.axes[1] is self.design.target else self.axes[1].values[rows]
        return np.column_stack([self.axes[0].values[rows], up])

    def places(self, examples: Indices, theta: Floats | None = None) -> Floats:
        training = self.design.training
        return self.of_rows(training.rows[examples], training.y[examples])

    def grid(self, corners: Floats) -> Floats:
        """Made-up inputs that cover the view, a row for each input."""
        return np.linspace(corners[0, 0], corners[1, 0], 140)[None]

    def reframed(self, corners: Floats) -> None:
        self.inputs = inputs = self.grid(corners)
        self.grid_matrix = lru_cache(MAX_RUNS)(lambda landscape: matrix_for(landscape, inputs))

    def runs(self, state: State) -> list[tuple[Run, Trace]]:
        """The visible runs that answer the same question, whatever their degree or loss."""
        asked = _question(self.landscape)
        return [pair for pair in state.results.shown if _question(pair[1].landscape.data) == asked]

    def coloured_runs(self, state: State) -> list[Run]:
        return [run for run, _ in self.runs(state)]

    def chances(self, theta: Floats, inputs: Floats) -> Floats:
        """Each class's probability, in a row of its own even where there are only two."""
        A = self.landscape.predict(theta, matrix_for(self.landscape, inputs))
        return np.vstack([1 - A, A]) if len(A) == 1 else A

    def chance_of_right_class(self, theta: Floats, inputs: Floats, y: Floats) -> Floats:
        return self.chances(theta, inputs)[y.astype(int), np.arange(len(y))]  # type: ignore[no-any-return]

    def held_out(self) -> Floats:
        held = self.design.validation
        stride = slice(None, None, len(held.y) // 500 + 1) if held else None
        return self.of_rows(held.rows[stride], held.y[stride]) if held else np.empty((0, 2))

    def paint_still(self, canvas: Canvas) -> None:
        self.paint_points(canvas, self.places(self.shown), self.y)
        canvas.dots(self.held_out(), canvas.theme.link, self.size)
        canvas.dots(self.held_out(), canvas.theme.card, self.size - 2.5)
        if len(self.names) > MAX_UNNAMED:
            self._paint_names(canvas)

    def lines(self, state: State, view: Viewport) -> tuple[list[tuple[Run, Floats]], Floats | None]:
        """Those that have a name and a tip: each run's, and the best fit's."""
        return [], None

    def tips(self, state: State, view: Viewport) -> list[Tip]:
        lines, best = self.lines(state, view)
        found = [Tip(line, THIS_STEP, line=True) for _, line in lines]
        return found if best is None else [*found, Tip(best, BEST_FIT, line=True)]

    def paint_names(self, canvas: Canvas, state: State) -> None:
        """During Play the runs' lines move too much to carry a name."""
        moment = None if state.playing else (state.t, state.glide)
        self._names.paint(canvas, lambda on: self._name_lines(on, state), state.drawn, moment)

    @cached_property
    def _names(self) -> KeptLabels:
        return KeptLabels()

    def _name_lines(self, canvas: Canvas, state: State) -> None:
        """The runs' lines are named from their right ends, and the best fit from its left."""
        view, results = canvas.viewport, state.results
        lines, best = self.lines(state, view)
        lines = [(run, line[::-1]) for run, line in lines if not state.playing]
        drawn = [line for _, line in lines] + ([] if best is None else [best])
        some = self.places(self.shown[:: len(self.shown) // MAX_SHUNNED + 1])
        shun = np.vstack([view.pixels(some), *(along(view.pixels(d), view.area, 9) for d in drawn)])
        # Beside other models' pictures, "best fit" would seem to say which of them is best.
        if best is not None and not len(results.shown) == 1 < len(results.traces):
            canvas.name_line(best, "best fit", canvas.theme.muted, shun)
        if len(results.shown) > 1:
            name_runs(canvas, state, lines if len(lines) <= MAX_NAMED_RUNS else lines[-1:], shun)
        elif lines and len(results.traces) == 1:
            canvas.name_line(lines[0][1], "this step", state.colour, shun)

    def _paint_names(self, canvas: Canvas) -> None:
        """Each beside a point of its class: the one nearest to their middle."""
        pixels = canvas.viewport.pixels(places := self.places(self.shown))
        gap = len(self.names) / 5 - 3  # or a hundred names would hide every point
        for k in np.unique(self.y).astype(int):
            own = np.flatnonzero(self.y == k)
            middle = own[np.abs(pixels[own] - np.median(pixels[own], axis=0)).sum(axis=1).argmin()]
            if (spot := canvas.spot(places[middle])) is not None:
                canvas.label_if_free(spot, self.names[k], (0, -1), gap)

    def legend(self, theme: Theme) -> Legend:
        held: Legend = [("held out", theme.link, "ring")] if self.design.validation else []
        return super().legend(theme) + held


@np.errstate(all="ignore")
def matrix_for(landscape: DataLandscape, inputs: Floats) -> Floats:
    """The matrix X of made-up inputs."""
    return landscape.matrix(landscape.design.encode(list(inputs)))


def is_flat(landscape: DataLandscape) -> bool:
    """Whether the scores are straight along every input."""
    return landscape.problem.degree == 1 and len(landscape.network.sizes) == 2


def _question(landscape: DataLandscape) -> object:
    design = landscape.design
    inputs = [(column.name, design.is_category(i)) for i, column in enumerate(design.inputs)]
    return inputs, design.target.name, design.classes, landscape.model.task is Task.NUMBER
