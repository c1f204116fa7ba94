"""Whether a routine is right in one layout, under any one convention."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from gdviz.teaching.convention import MANUAL, Convention, conventions
from gdviz.teaching.programs.judging import fitting
from gdviz.teaching.programs.judging.fitting import ANY_BATCH, ANY_RATE, Fit, Seen
from gdviz.teaching.programs.judging.layouts import Layout
from gdviz.teaching.programs.judging.observing import Place, Quantity, observe
from gdviz.teaching.programs.judging.problems import ROWS
from gdviz.teaching.programs.loading.program import Unavailable
from gdviz.teaching.programs.loading.roles import role_of
from gdviz.teaching.programs.loading.routines import Routine
from gdviz.teaching.programs.loading.syntax import names_set
from gdviz.teaching.programs.loading.watching import InfiniteLoop

FAILURES = (Exception, SystemExit, InfiniteLoop, Unavailable)
# "scaled" is right but for a factor that no convention has. "unread" shows no such quantity.
Status = Literal["right", "scaled", "differs", "unread", "raised"]
_PENALISED = re.compile(r"lambd|lamda|lmbd|\breg\b|regulari|penalt|ridge|lasso|\bl[12]")


@dataclass(frozen=True)
class Outcome:
    status: Status
    layout: Layout
    place: Place | None = None  # where its numbers were read, if any were
    convention: Convention = MANUAL
    penalty: float = 0.0  # its strength, beside a loss of size 1
    error: BaseException | None = None

    @property
    def right(self) -> bool:
        return self.status == "right"

    @property
    def has_bias(self) -> bool:
        """In a variable of its own."""
        packing = self.place and self.place.packing
        return bool(packing and any(part.holds == "b" for part in packing.parts))


@dataclass(frozen=True, eq=False)
class Check:
    routine: Routine
    quantity: Quantity
    like: Outcome | None = None  # of another part, whose convention this one must share
    columns: Literal["all", "weights", "bias"] = "all"

    @property
    def is_cost(self) -> bool:
        return self.quantity in ("cost", "logged cost")

    @property
    def is_update(self) -> bool:
        return self.quantity in ("step", "descent")

    @cached_property
    def may_be_penalised(self) -> bool:
        routine = self.routine
        spare_rate = routine.uses("rate") and self.quantity in ("cost", "gradient")  # meaning λ
        return bool(routine.count("penalty") or spare_rate or _PENALISED.search(routine.text))

    @cached_property
    def _decays(self) -> bool:
        """Whether a loop sets the rate, or divides it by something."""
        loops = [loop for definition in self.routine.reached for loop in definition.loops]
        divided = re.search(r"(alpha|rate|lr|eta) / (\(|\w*\.?sqrt)", self.routine.text)
        changed = (name for name in names_set(loops) if name != "step")
        return bool(divided) or "rate" in map(role_of, changed)

    def attempt(self, layout: Layout, loose: bool = True) -> Outcome:
        """With `loose`, a descent may take some of the rows at a time, or change its rate."""
        points = 1 if self.quantity in ("descent", "logged cost") else 2 + self.may_be_penalised
        fits: dict[Place, list[Fit]] = {}
        for m in ROWS:
            seen: dict[Place, Seen] = {}
            for point in range(points):
                problem = layout.problem(m, point)
                try:
                    found = observe(self.routine, layout, problem, self.quantity)
                except FAILURES as error:
                    return Outcome("raised", layout, error=error)
                if not found:
                    return Outcome("unread", layout)
                # A place stays in the running while all that it has shown fits.
                places = [place for place in found if place in (seen or fits or found)]
                seen = {p: [*seen.get(p, ()), *((problem, s) for s in found[p])] for p in places}
                latest = {p: fit for p in places if (fit := self._fit(p, seen[p], loose))}
                if not (seen := {place: seen[place] for place in latest}):
                    return Outcome("differs", layout, next(iter(found)))
            fits = {place: [*fits.get(place, []), fit] for place, fit in latest.items()}
        outcomes = [self._settled(layout, p, fits[p], found[p][0].rate) for p in fits]
        return max(outcomes, key=lambda outcome: outcome.right)

    def columns_of(self, place: Place, n: int) -> list[int]:
        """The columns of θ that are compared."""
        held = place.packing.columns(n) if place.packing else []
        return [j for j in held if self.columns == "all" or (j == n) == (self.columns == "bias")]

    def _fit(self, place: Place, seen: Seen, loose: bool) -> Fit | None:
        penalties = [fitting.L2, fitting.L1] if self.may_be_penalised else []
        # Where the bias is just one more weight, it is usual to penalise it too.
        apart = self.routine.count("bias") or (place.packing and place.packing.parts[1:])
        if penalties and not apart:
            penalties.insert(1, fitting.L2_WITH_BIAS)
        if self.is_cost:
            return fitting.fit_costs(seen, penalties)
        columns = self.columns_of(place, seen[0][0].n)
        fit = fitting.fit_slopes(seen, penalties, columns)
        if not fit and loose and self.quantity == "descent":
            drawn = "rand" in self.routine.text
            return fitting.fit_each_step(seen, penalties, columns, self._decays, drawn)
        return fit

    def _settled(
        self, layout: Layout, place: Place, fits: list[Fit], rate: float | None
    ) -> Outcome:
        """With the convention that gives the sizes on both problems, if there is one."""
        habits, penalty = {fit.habit for fit in fits} - {""}, fits[0].strength / fits[0].size
        sizes = np.array([fit.size for fit in fits])

        def explains(convention: Convention) -> bool:
            scales = np.array([convention.scale(m) for m in ROWS])
            # A rate that is written into the formula may be any number.
            unit = (rate or abs(sizes[0] / scales[0])) if self.is_update else 1
            return np.allclose(sizes, unit * scales, 5 * fitting.COST_TOLERANCE, 0)

        found = [*filter(explains, self._offered(layout))]
        if habits & {ANY_BATCH, ANY_RATE}:
            found = [Convention(2 if rate and np.isclose(sizes[0], 2 * rate) else 1)]
        if not (found and self._shares_penalty(penalty)):
            return Outcome("scaled", layout, place)
        convention = replace(found[0], habits=(*layout.habits, *sorted(habits)))
        return Outcome("right", layout, place, convention, penalty)

    def _shares_penalty(self, penalty: float) -> bool:
        return not self.like or bool(np.isclose(penalty, self.like.penalty, 0.05, 1e-4))

    def _offered(self, layout: Layout) -> list[Convention]:
        if self.like:
            factor = self.like.convention.factor
            return [replace(self.like.convention, factor=abs(factor) if self.is_update else factor)]
        usual = conventions(squared=layout.loss.name == "squared")
        if self.is_update:  # α makes up for a ½ that was kept
            usual += [Convention(0.5), Convention(0.5, summed=True)]
        elif not self.is_cost or layout.loss.name == "log":
            usual += [replace(one, factor=-one.factor) for one in usual]
        # The count of their own rows may be written as a number.
        counts = {int(n) for n in re.findall(r"(?<![\w.])[1-9]\d{1,6}\b", self.routine.text)}
        return [*usual, *(Convention(k / n, True) for n in counts for k in (1, 2))]
