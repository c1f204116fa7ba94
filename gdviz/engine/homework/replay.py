"""Run a course again, rightly or with a mistake, and measure a history against it."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from gdviz.common.arrays import Floats, Indices
from gdviz.common.progress import report
from gdviz.engine.course import Course
from gdviz.engine.homework.history import History
from gdviz.engine.homework.mistakes import Cost, Gradient, Moment
from gdviz.engine.homework.numbering import Numbering

NUDGE = 1e-15  # a rounding error, as a share of the first gradient
MARGIN = 1000  # how much further than its twin an honest descent may drift
ANCHORS = 3  # rows that must agree however sensitive the descent is


class Replay:
    """One descent for each of `rates`, run only as far as it is asked about.

    Each has a twin, nudged by a rounding error at every step. Where a descent is chaotic the two
    part, and from there on two right programs need not agree either.
    """

    def __init__(
        self,
        course: Course,
        numberings: Sequence[Numbering],
        gradient: Gradient | None = None,
        rates: Floats | None = None,
    ) -> None:
        self.course = course
        self._wanted = {t for n in numberings for t in (*n.of_parameters, *n.of_costs)}
        self._kept: dict[int, tuple[Floats, Floats]] = {}
        self._walk = _walk(
            course, gradient, np.array([course.stage.lr]) if rates is None else rates
        )
        self._reached = -1

    @np.errstate(all="ignore")
    def at(self, iterations: Indices) -> Floats:
        """The parameters and how far they may drift, each iterations × rates × p."""
        last = int(iterations[-1])
        while self._reached < last:
            found = next(self._walk)
            self._reached += 1
            report(self._reached / (last + 1))
            if self._reached in self._wanted:
                self._kept[self._reached] = found
        return np.array([self._kept[t] for t in iterations]).swapaxes(0, 1)

    @np.errstate(all="ignore")
    def expected(
        self, history: History, numbering: Numbering, rows: int, cost: Cost | None = None
    ) -> tuple[Floats, Floats]:
        """What the first `rows` should hold, and its honest error: rows × rates × (p + 1)."""
        noise, anchors = history.noise, slice(ANCHORS)

        def parameters(iterations: Indices) -> tuple[Floats, Floats]:
            theta, drift = self.at(iterations[:rows])
            size = np.fmax.accumulate(np.abs(theta))
            largest = size.max(axis=-1, keepdims=True)
            drift[anchors] = np.minimum(drift[anchors], 1e-7 * largest[anchors])
            return theta, drift + noise * (size + largest / 20)

        theta, leeway = parameters(numbering.of_parameters)
        costs = spread = np.zeros_like(theta[..., 0])
        if history.given[:rows, -1].any():
            cost = cost or self.course.landscape.objective.cost
            point, error = parameters(numbering.of_costs)
            costs = cost(point)
            # Rounding in the residuals goes by the first cost's size, even once they are tiny.
            floor = noise * np.sqrt(np.abs(cost(self.course.start))) / 20
            spread = np.abs(cost(point + error) - costs) + noise * np.abs(costs)
            spread = spread + floor * (np.sqrt(np.abs(costs)) + floor)
        return np.dstack([theta, costs]), np.dstack([leeway, spread])

    @np.errstate(all="ignore")
    def misfit(
        self, history: History, numbering: Numbering, rows: int, cost: Cost | None = None
    ) -> Floats:
        """How far off each number is, where 1 is as far as honest rounding goes."""
        expected, leeway = self.expected(history, numbering, rows, cost)
        gap = np.abs(history.values[:rows, None] - expected)
        misfit = gap / (history.rounding[:rows, None] + leeway + 1e-300)
        return np.where(history.given[:rows, None], np.where(np.isnan(misfit), np.inf, misfit), 0)

    def first_miss(
        self, history: History, numbering: Numbering, cost: Cost | None = None, most: float = 1
    ) -> tuple[int, int] | None:
        """The row and column of the first number whose misfit is above `most`."""
        rows = 1
        while True:
            wrong = self.misfit(history, numbering, rows, cost)[:, 0] > most
            if wrong.any():
                row, column = np.argwhere(wrong)[0]
                cost_came_first = numbering.of_costs[row] < numbering.of_parameters[row]
                last = wrong.shape[1] - 1
                return int(row), last if cost_came_first and wrong[row, last] else int(column)
            if rows >= len(history):
                return None
            rows *= 2


def _walk(
    course: Course, gradient: Gradient | None, rates: Floats
) -> Iterator[tuple[Floats, Floats]]:
    count, start = len(rates), course.start
    lr = np.tile(rates, 2)[:, None]
    slope = np.abs(course.landscape.objective.gradient(start)).max()
    nudges = NUDGE * slope * np.random.default_rng(0).normal(size=(101, len(start)))
    drift = np.zeros((count, len(start)))

    def step(t: int, state: dict[str, Any], g: Floats) -> Floats:
        stage = course.stage_at(t)
        rate = (lr if stage is course.stage else stage.lr) * course.rate_factor(stage, t)
        now = {"g": g, "lr": rate, "t": t + 1 - stage.since}
        return stage.optimizer.update(**state | now)["step"]

    for t, state in enumerate(course.states(np.tile(start, (2 * count, 1)), lr=lr)):
        theta, g = state["theta"], state["g"]
        drift = np.fmax(drift, MARGIN * np.abs(theta[count:] - theta[:count]))
        yield theta[:count], drift
        if gradient:
            g = gradient(Moment(theta, g, state["objective"], partial(step, t, state)))
        g[count:] += nudges[t % len(nudges)]
        state["g"] = g  # the course makes its update from this dictionary
