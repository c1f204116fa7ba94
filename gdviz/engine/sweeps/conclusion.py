"""What a finished sweep shows, in words. It says no more than the numbers bear out."""

import math
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from gdviz.common.arrays import Flags
from gdviz.common.number_style import printed
from gdviz.common.numbers import count
from gdviz.engine.sweeps.settings import CHANGE_THE_MEASURE, FLEXIBILITY
from gdviz.engine.sweeps.sweep import Sweep

UNDERFITS, OVERFITS, DIVERGES, SEPARABLE = "underfits", "overfits", "diverges", "separable"
WIDE_GAP, NARROW_GAP = 1.5, 1.1  # validation cost over training cost
PLENTY = 20  # rows for each parameter, with which overfitting cannot explain a wide gap
FEW = 30  # validation rows
_WHY = {
    UNDERFITS: "both costs are higher than at the best value",
    OVERFITS: "it fits the training rows better than the best value does, but new rows worse",
}


@dataclass(frozen=True)
class Conclusion:
    headline: str
    details: tuple[str, ...] = ()
    best: int | None = None  # among the sweep's values
    zones: tuple[str, ...] = ()  # for each value, a word such as `OVERFITS`, or nothing


def conclude(sweep: Sweep) -> Conclusion:
    name, fair = sweep.setting.name, _comparable(sweep)
    if name in CHANGE_THE_MEASURE:
        found = Conclusion("Each value measures the cost differently, so none is the best")
    elif not sweep.of_problem:
        found = _quickest(sweep)
    elif not sweep.landscape.validation:
        found = Conclusion("Without validation rows, overfitting cannot be seen")
    elif not fair.any() or (name == "rows" and not fair[-1]):
        separable = any(fit.separable for fit in sweep.fits)
        found = Conclusion(
            "Separable classes have no best fit: add an L2 penalty"
            if separable
            else "There is no best fit to judge by"
        )
    else:
        found = _more_rows(sweep, fair) if name == "rows" else _bias_and_variance(sweep, fair)
        if (held := sweep.landscape.data.design.validation_rows) < FEW:
            rough = f"With only {count(held, 'validation row')}, chance plays a large part."
            found = replace(found, details=(*found.details, rough))
    zones = np.where([fit.separable for fit in sweep.fits], SEPARABLE, found.zones or "")
    return replace(found, details=(*found.details, *_notes(sweep)), zones=tuple(zones.tolist()))


def spans(labels: tuple[str, ...]) -> list[tuple[str, int, int]]:
    """Each stretch of one label, with its first and last place."""
    groups = groupby(range(len(labels)), labels.__getitem__)
    return [(label, (at := list(places))[0], at[-1]) for label, places in groups if label]


def _where(sweep: Sweep, labels: tuple[str, ...], label: str) -> str:
    """Such as "λ = 0 to 0.3 and 10"."""
    parts: list[str] = []
    for _, first, last in (span for span in spans(labels) if span[0] == label):
        low, high = sweep.values[first], sweep.values[last]
        start = printed(low, 6) if parts else sweep.named(low)
        parts.append(start if low == high else f"{start} to {printed(high, 6)}")
    return " and ".join(parts)


def _comparable(sweep: Sweep) -> Flags:
    """A descent that was stopped early acts like a penalty, so it cannot vie with exact fits."""
    exact = np.array([fit.status == "exact" for fit in sweep.fits])
    sound = [not fit.separable and fit.status != "diverged" for fit in sweep.fits]
    return np.where(np.isfinite(sweep.validation_costs), exact if exact.any() else sound, False)


def _rounding(sweep: Sweep) -> float:
    """Costs that differ by less are both a perfect fit."""
    training = sweep.landscape.data.design.training
    return 1e-9 * training.variance + 1e-24 * float(np.square(training.y).max())


def _bias_and_variance(sweep: Sweep, fair: Flags) -> Conclusion:
    way, rounding = FLEXIBILITY.get(sweep.setting.name, 0), _rounding(sweep)
    training = sweep.costs + rounding
    held = np.where(fair, sweep.validation_costs + rounding, np.nan)
    lowest = np.flatnonzero(held <= np.nanmin(held) * (1 + 1e-9))
    best = int(lowest[0 if way >= 0 else -1])  # of equals, the simplest
    # The fewer the validation rows, the larger the differences that chance makes.
    margin = np.clip(2 / math.sqrt(sweep.landscape.data.design.validation_rows), 0.05, 0.25)
    worse, freer = held > (1 + margin) * held[best], way * (np.arange(len(held)) - best)
    under = worse & (freer < 0) & (training > (1 + margin) * training[best])
    over = worse & (freer > 0) & (held > (1 + 2 * margin) * training) & (training <= training[best])
    zones = tuple(np.select([under, over], [UNDERFITS, OVERFITS], "").tolist())
    details = [
        f"The model {zone} at {_where(sweep, zones, zone)}: {why}."
        for zone, why in _WHY.items()
        if zone in zones
    ]
    beaten = (sweep.validation_costs[~fair] < held[best]).any()
    subject = "Of the best fits, validation" if beaten else "The validation cost"
    return Conclusion(
        f"{subject} is lowest at {sweep.named(sweep.values[best])}",
        tuple(details or ["No value clearly underfits or overfits."]),
        best,
        zones,
    )


def _more_rows(sweep: Sweep, fair: Flags) -> Conclusion:
    """With ever more rows, the two costs meet somewhere between where they are now."""
    rows, rounding = int(sweep.values[-1]), _rounding(sweep)
    training, held = sweep.costs + rounding, sweep.validation_costs + rounding
    half = np.flatnonzero(fair & (np.array(sweep.values) <= rows / 2))[-1:]  # if there is one
    level = (held[half] < 1.05 * held[-1]).any()
    sinking = ((held[half] > 1.15 * held[-1]) & (training[half] > 1.05 * training[-1])).any()
    gap = held[-1] / training[-1] if training[-1] else 1.0
    other = "If that is too high, try other features or a more flexible model."
    if sinking and sweep.landscape.objective.penalty:
        headline = "More rows should help: both costs are still falling"
        why = "The same penalty counts for less among more rows. A smaller one may help too."
    elif gap < 1 / WIDE_GAP:
        headline, why = "These validation rows are too easy to judge by", "Try another split."
    elif gap <= NARROW_GAP:
        headline, why = "More rows would not help much: the two costs are close", other
    elif gap <= WIDE_GAP:
        headline, why = "More rows would help only a little: the gap is small", other
    elif level and rows > PLENTY * sweep.landscape.objective.size:
        headline = "More rows have not closed the gap"
        why = "The validation rows may differ from the training rows, or hold outliers."
    elif level:
        headline = "More rows may help: the gap is wide, but not closing yet"
        why = "The second half of the rows hardly lowered the validation cost."
    else:
        headline = "More rows should help: the gap is still wide"
        why = "The model overfits. A simpler model or a larger penalty may help too."
    costs = (
        f"With {count(rows, 'row')}, the training cost is {printed(sweep.costs[-1], 3)} "
        f"and the validation cost is {printed(sweep.validation_costs[-1], 3)}."
    )
    return Conclusion(headline, (costs, why))


def _quickest(sweep: Sweep) -> Conclusion:
    zones = tuple(DIVERGES if fit.status == "diverged" else "" for fit in sweep.fits)
    details = [f"The run diverges at {_where(sweep, zones, DIVERGES)}."] if any(zones) else []
    if sweep.setting.name != "lr" and sweep.base.run.method.lr is None:
        details.append("Each value has its own automatic α.")
    if sweep.setting.name == "batch_size":
        details.append("All runs make the same number of steps, so small batches see fewer rows.")
    sound = [at for at, zone in enumerate(zones) if not zone and np.isfinite(sweep.costs[at])]
    if not sound:
        return Conclusion("No value gives a run that descends", tuple(details), None, zones)
    arrivals = {at: t for at in sound if (t := sweep.fits[at].converged_at) is not None}
    if arrivals and not sweep.of_networks:  # to level off sooner is no win, if the level is higher
        best = min(arrivals, key=arrivals.__getitem__)
        headline = f"It converges soonest at {sweep.named(sweep.values[best])}"
    else:
        best = min(sound, key=lambda at: sweep.costs[at])
        headline = f"The cost ends lowest at {sweep.named(sweep.values[best])}"
    if sweep.setting.name == "batch_size" and best:
        headline += ", but small batches read fewer rows"
    return Conclusion(headline, tuple(details), best, zones)


def _notes(sweep: Sweep) -> list[str]:
    labels = tuple(fit.note for fit in sweep.fits)
    notes = [f"At {_where(sweep, labels, note)}: {note}" for note in dict.fromkeys(labels) if note]
    if sweep.setting.name in ("degree", "rows") and (delta := sweep.landscape.data.loss.delta):
        notes.append(f"Every fit has δ = {printed(delta)}, so that the costs can be compared.")
    if sweep.of_networks and sweep.of_problem:
        notes.append("Each network is trained once. Another seed may end at other costs.")
    if any(fit.shuffled for fit in sweep.fits):
        notes.append("The file's rows are in some order, so they were shuffled first.")
    return notes
