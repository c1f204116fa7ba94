"""Watch gradient descent at work on your own data."""

from gdviz.api import check_gradient, fit, load, show
from gdviz.common.errors import InputError
from gdviz.engine.homework import Verdict
from gdviz.engine.result import Result

__all__ = ["InputError", "Result", "Verdict", "check_gradient", "fit", "load", "show"]
