"""What the contour says about itself: its headline, its axes and its tips."""

from collections.abc import Callable

from gdviz.common.arrays import Floats
from gdviz.common.number_style import printed
from gdviz.engine.analysis.landmarks import opening
from gdviz.engine.analysis.plane import Plane
from gdviz.engine.analysis.wording import optimum_name
from gdviz.engine.problems.landscape import Landscape
from gdviz.gui.plotting.axes import Scale
from gdviz.gui.plotting.plot import Headline
from gdviz.gui.plotting.pointing import Tip
from gdviz.gui.state.state import State
from gdviz.gui.views.contour.painting import places
from gdviz.gui.widgets.wording import moment_line

ABOUT = (
    "A map of the cost J, which says how wrong the model is. Each ring joins points of equal "
    "cost, and its number is that cost. Click to start from here. Drag to pan; scroll to zoom."
)
SLICE = (
    "A page has two directions, so this is one flat slice through all the parameters. "
    "“Plane…” chooses another."
)
BENT = (
    "A page has two directions, so these are the two in which the parameters move most. "
    "The slice is bent so that it passes through the path. Every point is "
    "a real network, and its colour is that network's cost. A network has many valleys, so there "
    "is no one best fit to mark."
)
MIXED = "A step along it changes all the weights and biases together."
WEIGHT = "A weight w is the number that the model multiplies a feature by."
BIAS = "The bias b is the number that the model adds to every prediction."
SCALED = (
    "The features are scaled before the descent, so these numbers differ from the equation's, "
    "which are in the file's units."
)
MAX_ERROR = 1.5  # the factor by which a colour may be out before the picture says so
MAX_TIPPED = 300  # iterations of a path


def headline(state: State, plane: Plane) -> Headline:
    landscape = state.results.trace.landscape
    if plane.share is not None:
        kind = "bent slice" if plane.bend else "slice"
        text = f"This {kind} shows {plane.share:.0%} of the movement. Lighter is lower."
        whole = f"The network has {landscape.objective.size:,} parameters."
        return Headline(text, f"{whole} {BENT}" if plane.bend else f"{SLICE} {plane.caption}.")
    if (size := landscape.objective.size) > 2:
        through = "best fit" if plane.at_optimum else "run's lowest point"
        through = "current point" if state.viewing.follow else through
        text = f"A slice of {size:,} parameters, through the {through}. Lighter is lower."
        return Headline(text, f"{SLICE} {plane.caption}.")
    if not landscape.design:
        return Headline("A map of J(x, y). Lighter is lower.")
    what = "line" if landscape.data.is_line else "model"
    return Headline(f"Each point is one possible {what}. Lighter means a lower cost.")


def cost_line(cost: float, exact: bool) -> str:
    return f"J = {printed(cost, padded=True)}" if exact else f"J ≈ {printed(cost, 2)}"


def two_costs(state: State, plane: Plane, cost_at: Callable[[Floats], tuple[float, bool]]) -> str:
    """Off the plane, a point's cost is not the colour under it."""
    trace, t = state.results.trace, state.selected_t
    if trace.path.shape[1] <= 2 or state.viewing.follow or (plane.faithful and not plane.bend):
        return ""
    cost, (beneath, exact) = trace.cost(t), cost_at(plane.project(trace.path[t]))
    unseen = not abs(cost - beneath) > 0.02 * trace.costs[0]
    if plane.bend and (unseen or cost / MAX_ERROR < beneath < cost * MAX_ERROR):
        return ""
    return f"The run's J = {printed(cost, padded=True)}; on this slice, {cost_line(beneath, exact)}"


def scale_of(landscape: Landscape, name: str) -> Scale:
    if landscape.hidden and name not in landscape.names:
        return Scale(name, tip=MIXED)
    title = landscape.on_axis(name)
    parts = [f"{title}.", WEIGHT, BIAS] if landscape.design else []
    return Scale(title, tip=" ".join([*parts, SCALED] if landscape.scaled else parts))


def tips(state: State, plane: Plane) -> list[Tip]:
    results, trace = state.results, state.results.trace
    start = "The start: the weights before the first step. Drag it to start elsewhere."
    found = [Tip(places(state, plane, trace, 0), start)]
    if trace.optimum and plane.at_optimum:
        star = f"The {optimum_name(trace)}: no point has a lower cost than this, J = "
        found.append(
            Tip(plane.project(trace.optimum.theta), f"{star}{printed(trace.optimum.cost)}.")
        )
    arrow = "The arrow, −∇J, points straight downhill."
    here = places(state, plane, trace, state.selected_t)
    found.insert(
        bool(not state.t), Tip(here, f"Where the run is now. {moment_line(state)} {arrow}")
    )
    for run, one in reversed(results.on_plane):
        path: Floats = places(state, plane, one, opening(one, MAX_TIPPED + 1))
        name = results.titles[run.colour]
        text = f"The path of “{name}”: strong where it has been, pale where it will go."
        found.append(Tip(path, text, line=True))
    return found
