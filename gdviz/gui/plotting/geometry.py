"""Between data and pixels, safely at any size of number."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np

from gdviz.common.arrays import Floats, Indices
from gdviz.engine.analysis.landmarks import affordable
from gdviz.engine.runs.trace import Trace

MAX_SEGMENTS = 1500
SEGMENT_INK = 30  # a segment takes as long as this many pixels, before its length counts
LARGEST = 1e305


@dataclass(frozen=True, eq=False)
class Viewport:
    corners: Floats  # 2 × 2: the low corner, then the high one
    area: tuple[float, float, float, float]  # left, top, width, height

    @cached_property
    def _size(self) -> Floats:
        return self.corners[1] - self.corners[0]  # type: ignore[no-any-return]

    @cached_property
    def _origin(self) -> Floats:
        return np.array([self.area[0], self.area[1] + self.area[3]])

    @cached_property
    def _extent(self) -> Floats:
        return np.array([self.area[2], -self.area[3]])

    @np.errstate(all="ignore")
    def pixels(self, points: Any) -> Floats:
        return self._origin + (points - self.corners[0]) / self._size * self._extent  # type: ignore[no-any-return]

    def pixel(self, point: Any) -> tuple[float, float]:
        """For one point, without NumPy's overhead."""
        (x0, y0), (x1, y1) = self._plain
        left, top, width, height = self.area
        x, y = float(point[0]), float(point[1])
        return left + (x - x0) / (x1 - x0) * width, top + (y1 - y) / (y1 - y0) * height

    @cached_property
    def _plain(self) -> list[list[float]]:
        return list(self.corners.tolist())

    @np.errstate(all="ignore")
    def pixel_moves(self, moves: Any) -> Floats:
        return moves / self._size * self._extent  # type: ignore[no-any-return]

    def data(self, pixels: Any) -> Floats:
        return self.corners[0] + (pixels - self._origin) / self._extent * self._size  # type: ignore[no-any-return]

    def holds(self, points: Floats) -> bool:
        return bool(((points >= self.corners[0]) & (points <= self.corners[1])).all())


@np.errstate(all="ignore")
def widened(corners: Floats, width: float, height: float, stretch: float) -> Floats:
    """To fill a box. A `stretch` fixes y's units for each unit of x in a length; 0 is free."""
    if not stretch:
        return corners
    shape = np.array([width, height * stretch])
    half = shape * ((corners[1] - corners[0]) / shape).max() / 2
    return drawable(corners.mean(axis=0) + np.outer([-1, 1], half))


@np.errstate(all="ignore")
def drawable(corners: Any) -> Floats:
    """`corners`, made finite and wide enough for floats to tell its pixels apart."""
    low, high = np.nan_to_num(np.array(corners, dtype=float)).clip(-LARGEST, LARGEST)
    middle, half = (low + high) / 2, (high - low) / 2
    half = np.where(half > 0, half, np.where(middle != 0, np.abs(middle) / 10, 1))
    half = np.maximum(half, np.maximum(1e-12 * np.abs(middle), 1e-300))
    return np.array([middle - half, middle + half])


@np.errstate(all="ignore")
def around(points: Floats, margin: float = 0.06) -> Floats:
    """Corners that hold the finite `points`, with a margin."""
    points = points[np.isfinite(points).all(axis=1)]
    corners = drawable(
        [points.min(axis=0), points.max(axis=0)] if len(points) else np.zeros((2, 2))
    )
    return drawable(corners + margin * (corners - corners[::-1]))


def spread_out(first: int, last: int, most: int = 4 * MAX_SEGMENTS) -> Indices | slice:
    """Which iterations from `first` to `last` to draw: all early ones, then ever fewer."""
    if last - first < most:
        return slice(first, last + 1)
    return np.unique(np.geomspace(first + 1, last + 1, most).round().astype(int)) - 1  # type: ignore[no-any-return]


def stretch_of(trace: Trace, first: int, last: int, most: int) -> Indices | slice:
    """The same for a run's parameters, which may be many, or not all kept."""
    some = spread_out(first, last, min(most, affordable(trace)))
    return trace.kept(np.r_[some]) if trace.checkpointed else some


@np.errstate(all="ignore")
def thin(pixels: Floats, ink: float) -> Floats:
    """Drop points that share a pixel with the one before, and more if the line would still have
    too many of them or be longer than `ink` pixels."""
    if len(pixels) < 8:
        return pixels
    cells = pixels.round()
    pixels = pixels[np.concatenate([[True], (cells[1:-1] != cells[:-2]).any(axis=1), [True]])]
    lengths = np.fmin(np.abs(np.diff(pixels, axis=0)).max(axis=1), 1000)
    most = max(min(MAX_SEGMENTS, int(ink / (lengths.mean() + SEGMENT_INK))), 6)
    if len(lengths) <= most:
        return pixels  # type: ignore[no-any-return]
    head = most // 3
    stride = (len(pixels) // (2 * head) + 1) | 1  # odd, so that a zigzag stays one
    return np.vstack([pixels[:head], pixels[head:-1:stride], pixels[-1:]])


@np.errstate(all="ignore")
def clip_segments(starts: Floats, ends: Floats, area: tuple[float, float, float, float]) -> Floats:
    """The parts near `area`, as rows of x₁, y₁, x₂, y₂."""
    low = np.array(area[:2]) - 10.0
    high = low + area[2:] + 20.0
    both = np.hstack([starts, ends])
    if not len(both) or (both.min() >= min(low) - 500 and both.max() <= max(high) + 500):
        return both
    # Measure from the nearer end: from a far one, the view is lost in rounding.
    swap = (np.abs(starts).max(axis=1) > np.abs(ends).max(axis=1))[:, None]
    starts, ends = np.where(swap, ends, starts), np.where(swap, starts, ends)
    moves = ends - starts
    to_low, to_high = (low - starts) / moves, (high - starts) / moves
    enter = np.minimum(to_low, to_high).max(axis=1).clip(min=0)[:, None]
    leave = np.maximum(to_low, to_high).min(axis=1).clip(max=1)[:, None]
    clipped = np.hstack([starts + enter * moves, starts + leave * moves])
    clipped = np.where(swap, np.roll(clipped, 2, axis=1), clipped)
    return clipped[  # type: ignore[no-any-return]
        (enter < leave)[:, 0]
        & np.isfinite(clipped).all(axis=1)
        & (np.abs(starts) < 1e13).all(axis=1)
    ]


def along(pixels: Floats, area: tuple[float, float, float, float], gap: float) -> Floats:
    """Points about `gap` apart on the part of a line that lies near `area`, in its order."""
    pieces = clip_segments(pixels[:-1], pixels[1:], area)
    reached = _reached(pieces)
    marks = np.arange(0, reached[-1], max(gap, reached[-1] / MAX_SEGMENTS))
    return _points_at(marks, pieces, reached, "right")


def dashes(pieces: Floats, pattern: Floats, gone: float) -> tuple[Floats, float]:
    """The parts of `pieces` that a dash pattern inks, `gone` pixels into it; and its new place.

    Qt would begin the pattern anew on each piece, so that a line of short steps came out solid.
    """
    reached, period = gone + _reached(pieces), pattern.sum()
    if not 0 < reached[-1] - gone < 10 * MAX_SEGMENTS:  # so long a scribble shows no dashes
        return pieces, reached[-1]
    turns = period * np.arange(gone // period, reached[-1] // period + 1)
    switches = (turns[:, None] + pattern.cumsum() - pattern).ravel()
    cuts = np.union1d(reached, switches.clip(gone, reached[-1]))
    inked = switches.searchsorted((cuts[:-1] + cuts[1:]) / 2) % 2 == 1
    starts = _points_at(cuts[:-1][inked], pieces, reached, "right")
    return np.hstack([starts, _points_at(cuts[1:][inked], pieces, reached, "left")]), reached[-1]


def _reached(pieces: Floats) -> Floats:
    return np.append(0, np.hypot(*(pieces[:, 2:] - pieces[:, :2]).T).cumsum())


def _points_at(
    marks: Floats, pieces: Floats, reached: Floats, side: Literal["left", "right"]
) -> Floats:
    """A mark between two pieces belongs to the one on that `side`."""
    at = reached.searchsorted(marks, side) - 1
    share = ((marks - reached[at]) / (reached[at + 1] - reached[at]))[:, None]
    return pieces[at, :2] + share * (pieces[at, 2:] - pieces[at, :2])


def envelope(values: Floats, first: int, columns: Indices) -> Floats:
    """(index, value) points that look like `values`: a least and a most for each pixel column.

    `values` begin at index `first`, and `columns` holds the index at which each column begins.
    """
    edges = np.append(0, columns[(columns > first) & (columns < first + len(values))] - first)
    if len(values) < max(2 * len(edges), 8):
        return np.column_stack([first + np.arange(len(values)), values])
    pairs = np.column_stack([np.fmax.reduceat(values, edges), np.fmin.reduceat(values, edges)])
    inner = np.column_stack([np.repeat(first + edges, 2), pairs.ravel()])
    return np.vstack([[first, values[0]], inner, [first + len(values) - 1, values[-1]]])
