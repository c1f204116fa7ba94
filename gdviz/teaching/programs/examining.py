"""From a program's parts to a report on each."""

import re
import time
from collections.abc import Iterator
from dataclasses import replace

from gdviz.teaching.programs.following import habits_of, main_part
from gdviz.teaching.programs.judging.by_hand import by_hand
from gdviz.teaching.programs.judging.failures import failure
from gdviz.teaching.programs.judging.parts import find_parts
from gdviz.teaching.programs.judging.searching import Trial, search
from gdviz.teaching.programs.judging.suspects import suspect_line
from gdviz.teaching.programs.loading import roles
from gdviz.teaching.programs.loading.program import Definition, Program, Unavailable
from gdviz.teaching.programs.repair.mending import Mender, likely_layouts
from gdviz.teaching.programs.report import Fix, Part, Report

# Seconds of repair: in all, for one edit, and for a part that may not be meant as a cost at all.
BUDGET, FOR_ONE, FOR_A_GUESS = 5.0, 1.6, 0.4
MAX_FIXES = 3  # of one part
_OTHER_METHOD = re.compile(
    r"momentum|velocity|adam|rmsprop|adagrad|nesterov|hessian|newton|huber|hinge|relu|tanh|hidden"
    r"|mae\b|absolute_err|/ abs\(|sign\("
    r"|clip_grad|decay|linalg\.(inv|pinv|solve|lstsq)|poly|kernel|weighted|sample_weight"
)
_TITLES = {"step": "update", "descent": "update", "logged cost": "cost"}


class Examination:
    def __init__(self, program: Program) -> None:
        self.program, self.found = program, find_parts(program)
        self._parts = {trial: _first_look(trial) for trial in self.found}
        self._habits = habits_of(self.found)
        self._edited: set[Definition] = set()
        self._unmended: set[Definition] = set()

    @property
    def report(self) -> Report:
        known = (p for t, p in self._parts.items() if t.expected or p.status != "not checked")
        return Report([*_unreadable(self.program), *known], self._habits)

    def repair(self) -> None:
        """This changes the program: each fix is kept, to see what else is wrong."""
        until, wrong = time.process_time() + BUDGET, [t for t in self.found if not t.right]
        for first in sorted(wrong, key=lambda one: len(one.routine.reached)):  # the innermost first
            part, trial, reached = self._parts[first], first, first.routine.reached
            if self._edited.intersection(reached):
                trial = search(trial.check, trial.expected)
            if trial.right:  # it was wrong only through another part
                part.status, part.mended, part.detail, part.line = "wrong", True, "", None
            elif self._unmended.intersection(reached[1:]):
                part.status, part.line = "not checked", None
                part.detail = "it calls a function for which gdviz found no fix"
            elif _may_repair(trial):
                self._mend(trial, part, [one for one in self.found if one is not first], until)
        self._learn_convention()

    def _learn_convention(self) -> None:
        """A wrong descent shows its intended convention only once it is mended."""
        if not (self._habits and (main := main_part(self.found))) or main.right:
            return
        mended = search(main.check, layouts=likely_layouts(main))
        if mended.right and (meant := habits_of([mended])):
            self._habits = replace(meant, entry=self._habits.entry)  # the file itself is unchanged

    def _mend(self, trial: Trial, part: Part, others: list[Trial], until: float) -> None:
        fixes, seconds = list[Fix](), FOR_ONE if trial.expected else FOR_A_GUESS
        for _ in range(MAX_FIXES):
            mender = Mender(trial, others)
            repair = mender.whole(min(time.process_time() + seconds, until))
            part.mended = bool(repair)
            if not (repair := repair or mender.half(min(time.process_time() + seconds / 2, until))):
                break
            source = self.program.source
            fixes += [Fix(edit.line, edit.mistake, *edit.words(source)) for edit in repair.edits]
            repair.keep(self.program)
            self._edited.add(repair.definition)
            if part.mended or (trial := search(trial.check, trial.expected)).right:
                if part.status != "wrong" and not trial.best.error:
                    part.detail = ""
                part.status, part.fixes, part.mended = "wrong", fixes, True
                return
        if not trial.best.error and self._only_drives(trial, others):
            part.status, part.detail = "not checked", "gdviz cannot follow how it uses the gradient"
        elif part.status == "wrong":
            part.fixes, part.line = fixes, part.line or suspect_line(trial)
        if trial.expected and (trial.best.error or not trial.check.is_cost):
            self._unmended.add(trial.routine.definition)

    def _only_drives(self, trial: Trial, others: list[Trial]) -> bool:
        """Little is left of it beside a right gradient, so an edit would have found a mistake."""
        sound = {one.routine.definition for one in others if one.right and not one.check.is_cost}
        callees = trial.routine.reached[1:]
        return not trial.check.is_cost and not (sound | self._edited).isdisjoint(callees)


def _first_look(trial: Trial) -> Part:
    best, routine, quantity = trial.best, trial.routine, trial.check.quantity
    title, model = _TITLES.get(quantity, quantity), best.layout.loss.model
    part = Part(routine.title, title, "not checked", model)
    if best.right:
        part.status, part.conventions = "right", best.convention.differences
        part.detail = "" if trial.check.is_cost else best.convention.rate_words
    elif _OTHER_METHOD.search(routine.text):
        part.detail = "it seems to use another method than plain gradient descent"
    elif routine.counts_its_rows:
        part.detail = "it goes through a fixed number of rows. Use len(y) in place of that number"
    elif not best.place and (best.error or failure(trial).certain):
        part.line, part.detail, part.stops = failure(trial)
        part.status = "wrong" if part.stops else "not checked"
    elif not best.place:
        missing = "parameters" if quantity == "descent" else part.quantity
        part.detail = f"gdviz cannot find the {missing} in what it computes"
    elif trial.expected and not (routine.guessed or best.place.still):
        part.status, part.detail = "wrong", by_hand(trial)
    else:
        part.detail = "gdviz cannot tell what its variables mean"
    return part


def _may_repair(trial: Trial) -> bool:
    """An edit could also fit right code to a misunderstanding, and that would prove nothing."""
    routine = trial.routine
    understood = all(name in routine.own for name in routine.named(None))
    runs = not isinstance(trial.best.error, Unavailable)
    one_row = not re.search(r"sum|mean|dot|@|matmul|for |while |\.t\b", routine.text)
    runs &= not (routine.counts_its_rows or "module '" in str(trial.best.error))
    return understood and runs and not one_row and not _OTHER_METHOD.search(routine.text)


def _unreadable(program: Program) -> Iterator[Part]:
    """The functions that matter, and are not valid Python."""
    defined = {definition.name for definition in program.definitions}
    for fault in program.faults:
        for name in (n for n in re.findall(r"def (\w+)", fault.block) if n not in defined):
            is_cost = roles.COST.search(name.lower())
            if is_cost or roles.is_slope_name(name) or roles.DESCENT.search(name.lower()):
                quantity = "cost" if is_cost else "update"
                detail = f"it has a syntax error: {fault.message}"
                yield Part(f"`{name}`", quantity, "not checked", detail=detail, line=fault.line)
