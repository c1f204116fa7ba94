"""In a checkout, stand in for the top-level `resources/` folder. The wheel holds the real one."""

import sys
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

spec = spec_from_file_location(__name__, Path(__file__).parents[1] / "resources" / "__init__.py")
assert spec is not None
sys.modules[__name__] = module_from_spec(spec)
