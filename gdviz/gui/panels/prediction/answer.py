"""What the model says of one new row."""

from typing import NamedTuple

import numpy as np

from gdviz.common.arrays import Floats
from gdviz.common.errors import InputError
from gdviz.common.number_style import printed
from gdviz.engine.analysis.metrics import chosen_classes
from gdviz.engine.problems.data_landscape import DataLandscape
from gdviz.maths.models import Task


class Prediction(NamedTuple):
    text: str
    chances: tuple[tuple[int, float], ...] = ()  # classes and probabilities, the likeliest first


@np.errstate(all="ignore")
def predict(
    landscape: DataLandscape, theta: Floats, threshold: float, values: Floats
) -> Prediction:
    """For one value of each input."""
    design = landscape.design
    Z = landscape.scores(theta, landscape.matrix(design.encode(list(values[:, None]))))
    predicted = landscape.model.predict(Z)[:, 0]
    if not np.isfinite(predicted).all():
        raise InputError("The numbers are too large to predict from.")
    if landscape.model.task is Task.NUMBER:
        return Prediction(printed(predicted[0], 6))
    assert design.classes
    chances = np.append(1 - predicted, predicted) if len(predicted) == 1 else predicted
    order = np.argsort(-chances, kind="stable").tolist()
    tied = chances[order[0]] == chances[order[1]] and (len(predicted) > 1 or threshold == 0.5)
    said = "a tie" if tied else design.classes[int(chosen_classes(Z, threshold)[0])]
    return Prediction(said, tuple((k, float(chances[k])) for k in order))


def percent(chance: float) -> str:
    """Rounding must not turn a probability into a certainty."""
    return "> 99.9%" if chance > 0.999 else "< 0.1%" if chance < 0.001 else f"{chance:.1%}"
