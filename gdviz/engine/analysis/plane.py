"""The two-dimensional cut through parameter space that a contour shows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from gdviz.common.arrays import Floats, Indices
from gdviz.common.numbers import show
from gdviz.engine.analysis.bent_plane import Bend, Paths
from gdviz.engine.analysis.comparing import same_cost, same_landscape
from gdviz.engine.analysis.directions import DECADES, Axes, Metric, units
from gdviz.engine.analysis.landmarks import (
    MAX_ROWS,
    Anchor,
    anchor_of,
    is_separable,
    landmarks,
    wavers,
)
from gdviz.engine.analysis.levelling import Levelling, RelativeCost
from gdviz.engine.experiment.viewing import PlaneKind, Viewing
from gdviz.engine.problems.landscape import Landscape
from gdviz.engine.runs.trace import Trace

MAX_FOR_CURVATURE = 300
MAX_FOR_PAIRS = 300  # parameters: of more, no two hold the movement
MAX_ERROR = 1.9  # of a true slice: a factor of 2, less a margin for the iterations not tried
MAX_PAIRS = 3  # that are tried in full
MAX_NAME = 32  # characters in the two terms that name an axis
NARROW = 1000  # the ratio of curvatures across and along a valley
MAX_TRIED = 300  # iterations that are tried one by one
MAX_SLIDE = 2  # the factor by which levelling may move a path that its plane still suits


@dataclass(frozen=True, eq=False)
class Plane:
    through: Floats  # a point on it
    basis: Floats  # 2 × p, orthonormal
    dual: Floats  # 2 × p: its product with θ is θ's projection, which may be oblique
    labels: tuple[str, str]
    kind: PlaneKind
    caption: str = ""  # which plane this is, where it is not the whole space
    at_optimum: bool = True  # whether the optimum lies on it
    note: str = ""  # what it leaves out
    faithful: bool = False  # it was chosen so that the colour under a point is its cost
    levelling: Levelling | None = None
    bend: Bend | None = None  # how it is bent
    share: float | None = None  # of the distance that the runs travel, if it was chosen for that

    @np.errstate(all="ignore")
    def project(self, theta: Floats) -> Floats:
        return theta @ self.dual.T

    @np.errstate(all="ignore")
    def place(self, theta: Floats, costs: Floats | None = None) -> Floats:
        """Where `theta` is drawn. Giving its `costs` saves finding them."""
        if self.levelling is None or not theta.size:
            return self.project(theta)
        relative = self.levelling.relative
        rises = relative.at(theta) if costs is None else costs - relative.anchor.cost
        offsets = self.levelling.slide(self.project(theta - self.through), rises)
        return self.project(self.through) + offsets

    @np.errstate(all="ignore")
    def point(self, place: Floats, through: Floats | None = None) -> Floats:
        """The parameters at `place`, on this plane or on its parallel `through` a point."""
        base = self.through if through is None else through
        flat = base - self.project(base) @ self.basis + place @ self.basis
        return flat + self.bend.shares(place) @ self.bend.lifts if self.bend else flat

    def start_at(self, place: Floats, start: Floats) -> Floats:
        """A start that is drawn at `place`. The user's own slice keeps the rest of `start`."""
        return self.point(place, None if self.faithful else start)


def drawn(trace: Trace, selected: Trace, plane: Plane, iterations: int | slice | Indices) -> Floats:
    """Where any run's iterations are drawn, on the `selected` run's plane and in its units."""
    theta = trace.landscape.scaler.convert(trace.path[iterations], selected.landscape.scaler)
    known = plane.levelling and has_costs(trace, selected)
    return plane.place(theta, np.asarray(trace.costs[iterations]) if known else None)


def has_costs(trace: Trace, selected: Trace) -> bool:
    """Whether a run has recorded the selected run's cost for each of its iterations."""
    return trace.measured is None and same_cost(trace.landscape, selected.landscape)


def slice_at(trace: Trace, plane: Plane, t: int | None) -> tuple[Plane, float | None]:
    """`plane`, or its parallel through iteration t; and the least cost on that, if known."""
    if t is not None:
        return replace(plane, through=trace.path[t], bend=None), None
    return plane, trace.optimum.cost if trace.optimum and plane.at_optimum else None


def plane_kinds(landscape: Landscape) -> list[PlaneKind]:
    """Those that suit it, the default first."""
    size = landscape.objective.size
    if landscape.hidden:
        return ["auto", "pair"] if size <= MAX_FOR_PAIRS else ["auto"]
    if size > MAX_FOR_CURVATURE:
        return ["auto", "pair", "path"]
    return ["auto", "pair", "path", "curvature"]


def plane_kind(landscape: Landscape, viewing: Viewing) -> PlaneKind:
    """The kind asked for, if it suits."""
    size, kind = landscape.objective.size, viewing.plane
    if size <= 2 or (kind == "auto" and pair_for(size, viewing) != Viewing.pair):
        kind = "pair"
    return kind if kind in plane_kinds(landscape) else "auto"


def pair_for(size: int, viewing: Viewing) -> tuple[int, int]:
    i, j = viewing.pair
    return (i, j) if i != j and min(i, j) >= 0 and max(i, j) < size else (0, 1)


@np.errstate(all="ignore")
def plane_for(trace: Trace, viewing: Viewing, shown: Sequence[Trace] = ()) -> Plane:
    """For a network, it also holds those of the `shown` runs that descend the same cost."""
    size, anchor = trace.landscape.objective.size, anchor_of(trace)
    kind = plane_kind(trace.landscape, viewing)
    if size <= 2:
        basis, labels = np.eye(2, size), (*trace.landscape.names, "")
        through = trace.optimum.theta if trace.optimum else anchor.theta
        return Plane(through, basis, basis, (labels[0], labels[1]), kind, "", bool(trace.optimum))
    if kind == "pair":
        return _of_pair(trace, viewing, anchor, pair_for(size, viewing))
    if trace.landscape.hidden:
        return _of_network(trace, viewing, shown)
    if kind == "curvature":
        labels = "flattest direction", "steepest direction"
        return _slice(trace, viewing, anchor, _extremes(trace, anchor.theta), labels, kind)
    relative = RelativeCost(trace, anchor)
    metric = Metric(trace, relative)
    if kind == "auto" and anchor.t is None and size <= MAX_FOR_PAIRS:
        for pair in [*_two_weights(trace), *metric.pairs()[:MAX_PAIRS]]:
            if _is_true(trace, relative, units(list(pair), size)):
                plane = _of_pair(trace, viewing, anchor, pair)
                return replace(plane, note=_valley_note(trace), faithful=not viewing.follow)
    if (axes := metric.axes()) is None:
        return _of_pair(trace, viewing, anchor, (0, 1))
    return _mixed(trace, viewing, relative, axes)


@np.errstate(all="ignore")
def with_same_axes(
    plane: Plane, trace: Trace, viewing: Viewing, shown: Sequence[Trace] = ()
) -> Plane:
    """`plane`, carried over to another cost of the same parameters."""
    if plane.share is not None:
        return _of_network(trace, viewing, shown, plane.basis)
    anchor = anchor_of(trace)
    if plane.levelling is None:
        moved = _slice(trace, viewing, anchor, plane.basis, plane.labels, plane.kind)
        return replace(moved, dual=plane.dual, faithful=plane.faithful)
    axes = Axes(plane.basis, plane.dual, plane.levelling.sizes)
    return _mixed(trace, viewing, RelativeCost(trace, anchor), axes)


@np.errstate(all="ignore")
def is_true(plane: Plane, trace: Trace) -> bool:
    """Whether the colours under the path are its costs, on a plane made for this landscape."""
    if plane.levelling:
        return plane.at_optimum or bool(trace.costs.min() > plane.levelling.lowest_cost)
    if not (plane.at_optimum and trace.optimum):
        return False
    return _is_true(
        trace, RelativeCost(trace, Anchor(plane.through, trace.optimum.cost, None)), plane.basis
    )


@np.errstate(all="ignore")
def suits(plane: Plane, trace: Trace) -> bool:
    """Whether the path lies so near `plane` that a fresh one would show little more."""
    anchor, picks = anchor_of(trace), landmarks(trace)
    if not (anchor.t is None and np.allclose(anchor.theta, plane.through, atol=0)):
        return False
    rises = trace.costs[picks] - anchor.cost
    picks = picks[rises > rises[0] * 10.0**-DECADES]
    places = plane.project(trace.path[picks]), plane.place(trace.path[picks], trace.costs[picks])
    before, after = (np.hypot(*(one - plane.project(plane.through)).T) for one in places)
    return bool((np.maximum(before / after, after / before) < MAX_SLIDE).all())


def _is_true(trace: Trace, relative: RelativeCost, basis: Floats) -> bool:
    """Whether a slice shows nearly the run's costs, and never shows a fall as a rise."""
    picks = landmarks(trace)
    picks = np.union1d(picks, np.minimum(picks + 1, picks[-1]))
    if not _is_true_at(picks, trace, relative, basis):
        return False
    if not wavers(trace):
        return True
    # A cost that goes up and down can be false anywhere between the landmarks.
    every = np.union1d(picks, np.arange(min(picks[-1], MAX_TRIED)))
    return not wavers(trace, MAX_TRIED) and _is_true_at(every, trace, relative, basis)


def _is_true_at(picks: Indices, trace: Trace, relative: RelativeCost, basis: Floats) -> bool:
    rises = trace.costs[picks] - relative.anchor.cost
    shown = relative.on(basis, (trace.path[picks] - relative.anchor.theta) @ basis.T)
    noise = 1e-14 * abs(relative.anchor.cost) + 1e-14 * rises[0]
    ratios = (shown / rises)[rises > max(rises[0] * 10.0**-DECADES, 100 * noise)]
    uphill = (np.diff(rises) < 0) & (np.diff(shown) > noise)
    return bool((np.abs(np.log(ratios)) < np.log(MAX_ERROR)).all() and not uphill.any())


def _of_network(
    trace: Trace, viewing: Viewing, shown: Sequence[Trace], basis: Floats | None = None
) -> Plane:
    runs = [
        one
        for one in (shown if trace in shown else [trace, *shown])
        if one is trace
        or (same_landscape(one.landscape, trace.landscape) and one.status != "diverged")
    ]
    paths, anchor = Paths(runs), anchor_of(trace)
    basis = paths.directions() if basis is None else basis
    labels = "main direction of the movement", "second direction"
    plane = replace(_slice(trace, viewing, anchor, basis, labels, "path"), share=paths.share(basis))
    if viewing.follow:
        return plane
    caption = f"A slice that is bent to pass through {'the paths' if runs[1:] else 'the path'}"
    return replace(plane, caption=caption, faithful=True, bend=paths.bend(anchor.theta, basis))


def _two_weights(trace: Trace) -> list[tuple[int, int]]:
    """The pair on which a penalty has the textbook's shape, if there are no other weights."""
    landscape = trace.landscape.data
    return [(0, 1)] if landscape.penalty and landscape.network.is_weight.sum() == 2 else []


def _of_pair(trace: Trace, viewing: Viewing, anchor: Anchor, pair: tuple[int, int]) -> Plane:
    names = trace.landscape.names
    basis = units(list(pair), len(names))
    return _slice(trace, viewing, anchor, basis, (names[pair[0]], names[pair[1]]), "pair")


def _slice(
    trace: Trace,
    viewing: Viewing,
    anchor: Anchor,
    basis: Floats,
    labels: tuple[str, str],
    kind: PlaneKind,
) -> Plane:
    caption = f"Slice through {'the current iteration' if viewing.follow else anchor.name}"
    note = ""
    if trace.optimum and anchor.t is not None:
        note = "The best fit is far away, and not on this slice"
    elif is_separable(trace):
        note = "There is no best fit: off this slice, the cost falls for ever"
    return Plane(anchor.theta, basis, basis, labels, kind, caption, anchor.t is None, note)


def _mixed(trace: Trace, viewing: Viewing, relative: RelativeCost, axes: Axes) -> Plane:
    anchor, names = relative.anchor, trace.landscape.names
    labels = _name_of(axes.basis[0], names), _name_of(axes.basis[1], names)
    plane = replace(_slice(trace, viewing, anchor, axes.basis, labels, "path"), dual=axes.dual)
    if axes.endless:
        plane = replace(plane, note="There is no best fit: this valley falls for ever")
    if viewing.follow:
        return plane
    path = plane.project(trace.path[landmarks(trace)] - anchor.theta)
    how = "onto" if trace.measured is None else "near"
    return replace(
        plane,
        caption=f"{plane.caption}. Each point is moved {how} its true cost",
        faithful=True,
        levelling=Levelling(relative, axes.basis, axes.sizes, path, exact=wavers(trace)),
    )


def _valley_note(trace: Trace) -> str:
    """A slice can be a round bowl, and true, while the run goes on to crawl along a valley."""
    landscape = trace.landscape
    if not landscape.constant_curvature:
        return ""
    bounds = landscape.curvature_bounds(landscape.default_start, None)
    narrow = bounds.largest > NARROW * bounds.smallest
    return "A narrow valley lies off this slice" if narrow else ""


def _name_of(direction: Floats, names: list[str]) -> str:
    """By its largest weights: "a mix: 0.8 w (size) − 0.5 b + …"."""
    first, second = np.argsort(-np.abs(direction).round(9), kind="stable")[:2]
    one, other = (
        f"{show(abs(direction[j]), 2)} {names[j]}".removeprefix("1 ") for j in (first, second)
    )
    name = f"a mix: −{one}" if direction[first] < 0 else f"a mix: {one}"
    if abs(direction[second]) < 0.1 * abs(direction[first]) or len(one + other) > MAX_NAME:
        return f"{name} + …"
    return f"{name} {'−' if direction[second] < 0 else '+'} {other} + …"


def _extremes(trace: Trace, anchor: Floats) -> Floats:
    objective = trace.landscape.objective.subsample(MAX_ROWS)
    curvatures, axes = np.linalg.eigh(np.nan_to_num(objective.hessian(anchor), posinf=0, neginf=0))
    flattest = min(int((curvatures > 1e-14 * curvatures[-1]).argmax()), len(curvatures) - 2)
    return axes[:, [flattest, -1]].T
