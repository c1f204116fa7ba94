"""A finding and its remedy."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from gdviz.common.errors import listing
from gdviz.engine.experiment.experiment import Experiment

# A cause comes before its symptoms. Within one group, what mending would gain decides.
IMPORTANCE = (
    {"diverged"},
    {"symmetric", "exploding-gradient", "dead-units", "saturated", "vanishing-gradient"},
    {"undefined"}, {"saddle"}, {"local-minimum"}, {"plateau"}, {"stalled"},
    {"oscillating", "ill-conditioned", "slow"}, {"hovering"}, {"separable"}, {"overfitting"},
    {"noise-floor"}, {"underfitting"}, {"rows-skipped"}, {"not-unique"}, {"constant-feature"},
)  # fmt: skip
NOTES = {"not-unique", "constant-feature", "rows-skipped"}  # about the data, however the run goes
OF_THE_PROBLEM = {"separable", "overfitting", "underfitting", *NOTES}


@dataclass(frozen=True)
class Remedy:
    """`apply` mends an experiment whose selected run is the troubled one."""

    label: str
    apply: Callable[[Experiment], Experiment] = field(compare=False, repr=False)
    promise: str = ""  # what a trial of it achieved
    states: tuple[str, ...] = ()  # the settings whose new values its label gives

    def __str__(self) -> str:
        return f"{self.label}. {self.promise}"


@dataclass(frozen=True)
class Finding:
    code: str
    title: str
    message: str
    remedy: Remedy | None = None
    gain: float = 1.0  # how many times fewer iterations the run would need without this cause
    alternative: Remedy | None = None  # a second way, where only the user can tell which is better

    @property
    def rank(self) -> tuple[int, float]:
        return next(at for at, group in enumerate(IMPORTANCE) if self.code in group), -self.gain

    def to_json(self) -> dict[str, str | None]:
        remedy = str(self.remedy) if self.remedy else None
        other = {"alternative": str(self.alternative)} if self.alternative else {}
        return {"code": self.code, "message": self.message, "remedy": remedy, **other}

    @property
    def is_note(self) -> bool:
        return self.code in NOTES


def quoted(names: Iterable[str], most: int = 5) -> str:
    return listing([f"“{name}”" for name in names], most)
