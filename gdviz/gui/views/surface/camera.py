"""Looking at the surface's box: x and y from −1 to 1, and z from 0 to `HEIGHT`."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from gdviz.common.arrays import Floats
from gdviz.gui.plotting.geometry import Viewport

HEIGHT = 1.0
CENTRE = np.array([0, 0, HEIGHT / 2])
LABELS = np.array([0.45, 0.17])  # the room that they need, beside the box and below it


@dataclass(frozen=True)
class Camera:
    """Orthographic, so that lengths can be read off the axes. Angles are in degrees."""

    turn: float = 30  # at 0 the axes lie as on the contour
    tilt: float = 32
    zoom: float = 1

    def moved(self, turn: float = 0, tilt: float = 0, zoom: float = 1) -> Self:
        return type(self)(
            (self.turn + turn) % 360,
            min(max(self.tilt + tilt, 2), 90),
            min(max(self.zoom * zoom, 0.5), 8),
        )

    @cached_property
    def axes(self) -> Floats:
        """Rows: the screen's right, its up, and the way to the eye."""
        turn, tilt = np.radians([self.turn, self.tilt])
        right = np.array([np.cos(turn), np.sin(turn), 0])
        eye = np.array([np.sin(turn) * np.cos(tilt), -np.cos(turn) * np.cos(tilt), np.sin(tilt)])
        return np.array([right, np.cross(eye, right), eye])

    @property
    def eye(self) -> Floats:
        return self.axes[2]  # type: ignore[no-any-return]

    def project(self, points: Floats) -> Floats:
        return (points - CENTRE) @ self.axes[:2].T  # type: ignore[no-any-return]

    def viewport(self, width: int, height: int, focus: Floats) -> Viewport:
        """Zooming in draws the middle of the view towards the point `focus`."""
        size = np.array([max(width, 1), max(height, 1)])
        # As if the box were round, so that it keeps its size while it turns.
        tilt = np.radians(self.tilt)
        room = LABELS + np.array([2**0.5, 2**0.5 * np.sin(tilt) + HEIGHT / 2 * np.cos(tilt)])
        half = size * (room / size).max() / self.zoom
        middle = self.project(focus) * max(1 - 1 / self.zoom, 0) - [0, 0.08 / self.zoom]
        return Viewport(
            np.array([middle - half, middle + half]), (0, 0, int(size[0]), int(size[1]))
        )
