"""Every file here is imported, and that registers its optimizers."""

from importlib import import_module
from pkgutil import iter_modules

from gdviz.maths.optimizers.base import OPTIMIZERS, Optimizer, optimizer

__all__ = ["OPTIMIZERS", "Optimizer", "optimizer"]

for name in (
    "first_order",
    *(module.name for module in iter_modules(__path__)),
):  # usual ones first
    import_module(f"{__name__}.{name}")
