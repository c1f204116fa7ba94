"""All that a saved file holds."""

from dataclasses import dataclass, field
from pathlib import Path

from gdviz.common.errors import InputError
from gdviz.common.numbers import require_whole
from gdviz.data.reading import ReadOptions
from gdviz.engine.experiment import Experiment
from gdviz.engine.viewing import Viewing

SUFFIX = ".gdviz"
LAST_CURSOR = 2**31 - 1
FASTEST = 1e9


@dataclass(frozen=True)
class Document:
    """`data_file` and `reading` say how the table was read: large data is referred to by them."""

    experiment: Experiment
    viewing: Viewing = field(default_factory=Viewing)
    cursor: int = 0
    data_file: Path | None = None
    reading: ReadOptions = field(default_factory=ReadOptions)

    def __post_init__(self) -> None:
        require_whole(self.cursor, 0, LAST_CURSOR, "The cursor", "cursor")
        if (speed := self.viewing.speed) is not None and not 0 < speed <= FASTEST:
            raise InputError(f"The speed must be above 0 and at most {FASTEST:,.0f}.", "speed")


class DataNotFound(InputError):
    """The data that a saved file refers to has moved or changed."""


def is_document(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX
