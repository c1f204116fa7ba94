"""The points at which a gradient function is tried, and how near to right it must come there."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from gdviz.common.arrays import Flags, Floats
from gdviz.engine.problems.data_landscape import DataLandscape
from gdviz.engine.runs.plan import RunPlan
from gdviz.maths.iteration import Iteration, UpdateRule
from gdviz.maths.model_cost import ModelCost
from gdviz.maths.models import MODELS, Task
from gdviz.teaching.checking.history import is_single
from gdviz.teaching.checking.mistakes import Mistake, mistakes

# Rounding errors, as shares of the size of a slope's terms.
MAX_SINGLE_ERROR = 2e-6
MAX_DOUBLE_ERROR = 1e-14
SINGLE_EPSILON = 1.2e-7
LARGE_SCORE = 4.0  # where the sigmoid is far from straight, and not yet flat


def rows_at(plan: RunPlan, landscape: DataLandscape, t: int) -> ModelCost:
    """The real rows behind the gradient at iteration t."""
    batch = plan.batch_rows(t)
    return landscape.by_rows if batch is None else landscape.batch(batch)


def usual_point(landscape: DataLandscape) -> Floats:
    """Not zero, where every term that holds w or b vanishes, and its mistakes with it."""
    size = landscape.objective.size
    return np.linspace(0.3, 0.7, size) / np.abs(landscape.by_rows.X).max(axis=1) / np.sqrt(size)  # type: ignore[no-any-return]


def rounded(point: Floats) -> tuple[float, ...]:
    """To two digits, so that a student can try it by hand."""
    return tuple(float(f"{value:.1e}") for value in point)


@dataclass(frozen=True, eq=False)
class Probes:
    """Arrays have a row for each point."""

    landscape: DataLandscape
    rule: UpdateRule
    points: Floats
    rows: Sequence[ModelCost]
    right: Floats
    terms: Floats  # the size of what is added up in each slope, which sets its rounding error

    @classmethod
    def of(cls, plan: RunPlan, landscape: DataLandscape) -> Self:
        """The start, and points of both signs. Two are so large that y cannot hide w and b."""
        usual = usual_point(landscape)
        mixed = usual * np.resize([1, -1], len(usual))
        numeric = landscape.model.task is Task.NUMBER
        large = (np.abs(landscape.by_rows.Y).max() or 1) if numeric else LARGE_SCORE
        others = (-usual, mixed / 2, 2 * large * usual, -large * mixed)
        points = np.array([plan.origin, *map(rounded, others)])
        rows = [rows_at(plan, landscape, t) for t in range(len(points))]
        right = np.array([*map(_slope, rows, points)])
        terms = np.array([*map(_terms, rows, points)])
        return cls(landscape, plan.rule(plan.segment), points, rows, right, terms)

    def wrong(self, theirs: Floats) -> Flags:
        """Which of their slopes are wrong."""
        wrong = self._differ(theirs, self.right, self._max_error(theirs))
        # A mistake smaller than single precision's error still shows by fitting exactly.
        exact = self._differ(theirs, self.right, 10 * MAX_DOUBLE_ERROR)
        if exact.any() and not wrong.any() and self._fitting(theirs, MAX_DOUBLE_ERROR):
            return exact
        return wrong

    def cause(self, theirs: Floats) -> Mistake | None:
        """The usual mistake that gives their slopes at every point."""
        exactly = self._fitting(theirs, MAX_DOUBLE_ERROR)
        return exactly or self._fitting(theirs, self._max_error(theirs))

    def _max_error(self, theirs: Floats) -> float:
        # A loop in single precision gathers more error the more rows it adds, fastest where
        # values repeat and so round the same way.
        m = self.rows[0].m
        gathered = SINGLE_EPSILON * (np.sqrt(m) + m / 50) if is_single(theirs[:, 0]) else 0
        return float(max(MAX_SINGLE_ERROR, gathered))

    def _differ(self, theirs: Floats, ours: Floats, error: float) -> Flags:
        """NaN differs from everything."""
        return ~(np.abs(theirs - ours) <= error * np.maximum(self.terms, np.abs(ours)))

    def _fitting(self, theirs: Floats, error: float) -> Mistake | None:
        fitting = (
            m for m, slopes in self._mistaken() if not self._differ(theirs, slopes, error).any()
        )
        return next(fitting, None)

    def _mistaken(self) -> Iterator[tuple[Mistake, Floats]]:
        """Each usual mistake, with the slopes that it gives."""
        # A gradient function takes no step, so it cannot update in the wrong order.
        moments = [
            Iteration(0, theta[None], g[None], None, {}, rows, self.rule)
            for theta, g, rows in zip(self.points, self.right, self.rows, strict=True)
        ]
        for mistake in mistakes(self.landscape, self.landscape.objective.cost):
            if mistake.gradient and not mistake.cost and mistake.code != "sequential-update":
                yield mistake, np.vstack([*map(mistake.gradient, moments)])
        if self.landscape.problem.l2:
            unpenalised = self.right - self.landscape.penalty.gradient(self.points)
            yield Mistake("unknown", "the L2 penalty is left out"), unpenalised


def _slope(rows: ModelCost, theta: Floats) -> Floats:
    return rows.penalty.slope(theta, rows.gradient(theta))


def _terms(rows: ModelCost, theta: Floats) -> Floats:
    z, X = theta @ rows.X, np.abs(rows.X)
    through_z = np.abs(rows.loss.curvature(z, rows.Y).diagonal) * (np.abs(theta) @ X)
    each = np.abs(MODELS[rows.loss.model].predict(z)) + np.abs(rows.Y) + through_z
    return X @ each / rows.m + np.abs(rows.penalty.gradient(theta))  # type: ignore[no-any-return]
