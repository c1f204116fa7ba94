"""One row on its way through the network and back, at one stage of a step."""

import numpy as np

from gdviz.common.number_style import printed
from gdviz.engine.analysis.stages import Stage
from gdviz.engine.analysis.step import Step
from gdviz.gui.views.network.units import Unit


class RowPass:
    """`example` is counted among the training rows."""

    @np.errstate(all="ignore")
    def __init__(self, step: Step, example: int, stage: Stage) -> None:
        landscape = step.trace.landscape.data
        weights = [W for W, _ in landscape.network.layers(step.theta)]
        self._layers = [step.rows(np.array([example]), at + 1) for at in range(len(weights))]
        self.row, self.loss = int(landscape.design.training.rows[example]), self._layers[0].loss[0]
        self.backward = stage.phase == "Gradient"
        self.shares = stage.kind == "dW"  # the links show this row's share of dW, and not W
        # The layer whose units are lit, from 1. At the loss it is past the last.
        self.lit = len(weights) + 1 if stage.kind == "loss" else stage.layer
        self.lit_links = self.lit + (stage.kind == "dZ")  # dz comes back from the next layer
        pairs = zip(self._layers, weights, strict=True)
        self.on_links = [at.dz @ at.x[: W.shape[1]].T if self.shares else W for at, W in pairs]

    def value(self, unit: Unit) -> tuple[str, float] | None:
        """What is known of a unit by now: its dz, or else its a, or nothing."""
        if not unit.column:
            return "x", self._layers[0].x[unit.number].item()
        layer = self._layers[unit.column - 1]
        if self.backward and unit.column >= self.lit:
            return "dz", layer.dz[unit.number].item()
        return ("a", layer.a[unit.number].item()) if unit.column <= self.lit else None

    @property
    def caption(self) -> str:
        row = f"Row {self.row + 1:,}"
        if self.shares:
            inputs = "a" if self.lit > 1 else "x"
            return f"{row}'s share of dW in layer {self.lit}: each link shows dz × {inputs}."
        if self.backward:
            return f"{row}, back to layer {self.lit}: its units get dz. The links show W."
        if self.lit <= len(self._layers):
            return f"{row}, forward through layer {self.lit}: the links show W."
        return f"{row}: its loss is {printed(self.loss)}."
