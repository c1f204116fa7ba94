"""Watch gradient descent at work on your own data."""

from gdviz.api import fit, load
from gdviz.common.errors import InputError
from gdviz.engine.result import Result

__all__ = ["InputError", "Result", "fit", "load"]
