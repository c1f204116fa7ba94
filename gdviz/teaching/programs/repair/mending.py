"""Chooses the repair for one wrong part."""

import time
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, filterfalse
from math import inf

from gdviz.teaching.programs.judging.checks import Check, Outcome
from gdviz.teaching.programs.judging.failures import line_of
from gdviz.teaching.programs.judging.fitting import ANY_BATCH
from gdviz.teaching.programs.judging.layouts import Layout
from gdviz.teaching.programs.judging.searching import Trial, is_degenerate
from gdviz.teaching.programs.repair.candidates import Repair, repairs_for, working

FOR_A_BETTER = 0.4  # seconds
# To stop or slow one parameter hides its effect on the other, which then seems to be mended.
HIDING = "misplaced-line", "factor-two"


class Mender:
    """`others` are the program's other parts, right and wrong."""

    def __init__(self, trial: Trial, others: Sequence[Trial]) -> None:
        self._trial, self._others, self._program = trial, others, trial.routine.program
        # The shapes of a right part are likely to be this one's too.
        known = {one.best.layout.shapes for one in others if one.right}
        alike = [one.layout for one in trial.outcomes if one.layout.shapes in known]
        self._layouts = list(dict.fromkeys([*alike[:1], *likely_layouts(trial)]))
        right = [one.routine for one in others if one.right and not one.routine.is_bare_loop]
        trusted = {callee for routine in right for callee in routine.reached}
        repairs = repairs_for(trial.check, trusted - {trial.routine.definition})
        self._likely = [repair for repair in repairs if repair.is_likely]
        self._unlikely = [repair for repair in repairs if not repair.is_likely]

    def whole(self, until: float) -> Repair | None:
        """One that makes the part right, and harms no other."""
        first, rest = self._layouts[:1], self._layouts[1:]
        rounds = (self._likely, first), (self._likely, rest), (self._unlikely, first)
        for repairs, layouts in (*rounds, (self._unlikely, rest[:1])):
            works = partial(self._works, layouts)
            for found in working(self._program, repairs if layouts else [], works, until):
                if self._harms(found):
                    continue
                merit = partial(self._merit, layouts)
                if all(merit(found)):
                    return found
                later = repairs[repairs.index(found) + 1 :]
                soon = time.process_time() + FOR_A_BETTER
                rivals = filterfalse(self._harms, working(self._program, later, works, soon))
                return max([found, *rivals], key=merit)
        return None

    def half(self, until: float) -> Repair | None:
        """Where there are several mistakes, one that puts the weights right, or the bias."""
        check, layouts = self._trial.check, self._layouts[: 1 if self._trial.best.place else 3]
        halves = [replace(check, columns=columns) for columns in ("weights", "bias")]

        def helps(half: Check, _: Repair | None = None) -> bool:
            return any(_proves(half.attempt(layout, loose=False), check) for layout in layouts)

        if check.is_cost or any(map(helps, halves)):
            return None
        repairs = [one for one in self._likely if one.edits[0].mistake not in HIDING]
        if not self._trial.best.place:  # any edit that ends an error would seem to help
            repairs = [one for one in repairs if one.edits[0].mistake in ("shapes", "missing-call")]
        # The weights first: the bias is one number, which a wrong edit can bring near by luck.
        found = (working(self._program, repairs, partial(helps, half), until) for half in halves)
        return next(chain.from_iterable(found), None)

    def _works(self, layouts: list[Layout], repair: Repair) -> bool:
        """An edit that does away with the bias, or makes a descent stochastic, mends nothing."""
        loose = all(edit.mistake != "misplaced-line" for edit in repair.edits)
        check, had_bias = self._trial.check, self._trial.best.has_bias
        outcomes = (check.attempt(layout, loose) for layout in layouts)
        return any(_proves(one, check) and (one.has_bias or not had_bias) for one in outcomes)

    def _merit(self, layouts: list[Layout], repair: Repair) -> tuple[bool, bool]:
        """Whether it mends the other wrong parts that it is in, and gives the usual formula."""
        own = self._trial.routine
        sharing = [one for one in self._touched(repair) if not one.right]
        if repair.definition is own.definition:
            sharing = [one for one in sharing if one.routine is own]
        with repair.tried(self._program):
            found = [one.convention for one in map(self._trial.check.attempt, layouts) if one.right]
        plain = (c for c in found if not c.summed and ANY_BATCH not in c.habits)
        return self._all_right(repair, sharing), any(c.factor in (1, 2) for c in plain)

    def _harms(self, repair: Repair) -> bool:
        return not self._all_right(repair, [one for one in self._touched(repair) if one.right])

    def _touched(self, repair: Repair) -> list[Trial]:
        return [one for one in self._others if repair.definition in one.routine.reached]

    def _all_right(self, repair: Repair, trials: list[Trial]) -> bool:
        try:
            with repair.tried(self._program):
                return all(_is_right(one.check, likely_layouts(one)) for one in trials)
        finally:
            self._program.install(repair.definition)


def _proves(outcome: Outcome, check: Check) -> bool:
    return outcome.right and not is_degenerate(outcome, check.routine)


def _is_right(check: Check, layouts: list[Layout]) -> bool:
    return any(check.attempt(layout).right for layout in layouts)


def likely_layouts(trial: Trial) -> list[Layout]:
    """The few in which the part is likeliest to be right once it is mended."""
    if trial.best.status in ("right", "scaled"):
        return [trial.best.layout]
    ran = [one.layout for one in trial.outcomes if one.place]
    others = [one for one in trial.outcomes if not one.place]
    others.sort(key=lambda one: -line_of(one.error) if one.error else -inf)  # the furthest first
    return [*ran[:3], *(one.layout for one in others[: 1 if ran else 4])]
