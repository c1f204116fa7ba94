"""What the parameters of a model are called, in the order of θ."""

from itertools import pairwise

from gdviz.common.number_style import superscript
from gdviz.data.design import Design
from gdviz.maths.network import Network

_SUBSCRIPT = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def subscript(text: object) -> str:
    return str(text).translate(_SUBSCRIPT)


def parameter_names(design: Design, outputs: int) -> tuple[list[str], list[str], list[str]]:
    """For an axis, for a formula and for a table's header: "w (size)", "w₁" and "w1"."""
    features = list(enumerate(design.features, 1))
    if outputs == 1:
        single = len(features) == 1
        triples = [
            (f"w ({x})", "w" if single else subscript(f"w{j}"), f"w{j}") for j, x in features
        ]
        biases = [("b", "b", "b")]
    else:
        classes = list(enumerate(design.classes or (), 1))
        triples = [
            (f"w ({x} → {label})", subscript(f"w{k},{j}"), f"w{k}_{j}")
            for k, label in classes
            for j, x in features
        ]
        biases = [(f"b ({label})", subscript(f"b{k}"), f"b{k}") for k, label in classes]
    names, symbols, columns = zip(*triples, *(biases if design.bias else ()), strict=True)
    return list(names), list(symbols), list(columns)


def network_names(network: Network) -> tuple[list[str], list[str], list[str]]:
    """Of the weight from unit 3 to unit 2 of layer 1: "W[1] 2,3", "W⁽¹⁾₂,₃" and "W1_2_3"."""
    places: list[tuple[str, int, str]] = []
    for layer, (inputs, units) in enumerate(pairwise(network.sizes), 1):
        places += [("W", layer, f"{i + 1},{j + 1}") for i in range(units) for j in range(inputs)]
        places += [("b", layer, f"{i + 1}") for i in range(units * network.bias)]
    return (
        [f"{kind}[{layer}] {at}" for kind, layer, at in places],
        [f"{kind}⁽{superscript(layer)}⁾{subscript(at)}" for kind, layer, at in places],
        [f"{kind}{layer}_{at.replace(',', '_')}" for kind, layer, at in places],
    )
