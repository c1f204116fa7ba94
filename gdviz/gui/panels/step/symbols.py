"""What one layer's matrices are called, and how its activation function is written."""

from typing import NamedTuple

from gdviz.maths.network import Network
from gdviz.teaching.notation import Notation


class ActivationFormulas(NamedTuple):
    """g and g′ in symbols, and as arithmetic on one unit's z and a."""

    value: str
    slope: str
    value_working: str
    slope_working: str


ACTIVATION_FORMULAS = {
    "tanh": ActivationFormulas("tanh(Z)", "1 − (A)²", "tanh({z})", "1 − {a}²"),
    "relu": ActivationFormulas("max(0, Z)", "1 where Z > 0, else 0", "max(0, {z})", "g′({z})"),
    "sigmoid": ActivationFormulas(
        "σ(Z)", "A ⊙ (1 − A)", "1 / (1 + e^{{{minus_z}}})", "{a} × (1 − {a})"
    ),
}


class Symbols:
    """Layer 0 is the features. The one layer of a regression goes without its number."""

    def __init__(self, network: Network, notation: Notation, layer: int) -> None:
        self.last = layer == len(network.sizes) - 1
        if network.hidden or not layer:
            notation = notation.in_layer(layer, last=self.last)
        self.notation = notation
        self.W = f"W{notation.layer}" if network.hidden or network.outputs > 1 else "w"
        self.b = f"b{notation.layer}"
        self.Z, self.A = map(notation.translated, "ZA")
        self.dW, self.db = map(notation.slope.format, (self.W, self.b))
        self.dZ, self.dA = map(notation.error_of.format, (self.Z, self.A))


def on_one_line(formula: str) -> str:
    """With slashes, where a fraction has no room."""
    return formula.replace(" / ", "{/}")
