"""How well a model predicts, as one number."""

from gdviz.common.number_style import printed
from gdviz.engine.analysis.metrics import Metrics

GOOD = 0.9  # accuracy or R²


def quality(measured: Metrics) -> float:
    """Accuracy or R²: 1 is perfect."""
    return float(measured.get("accuracy") or measured.get("r2") or 0.0)


def quality_words(measured: Metrics) -> str:
    if "rmse" in measured and measured["r2"] is None:  # all targets are the same
        return f"RMSE {printed(measured['rmse'], 3)}"
    value = quality(measured)
    return f"accuracy {value:.0%}" if "accuracy" in measured else f"R² = {printed(round(value, 2))}"
