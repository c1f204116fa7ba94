"""What a row looks like beside the rows well inside the table.

There, some columns hold values (numbers or dates). Data has values in those columns, and a title,
a header or a footer has words.
"""

import numpy as np

from gdviz.common.arrays import Indices
from gdviz.data.reading.cells import WORD
from gdviz.data.reading.rows import Rows

LOOK_AT = 200  # rows


class Inside:
    """`candidates` are the rows that are neither empty nor comments. Most have `width` cells."""

    def __init__(self, rows: Rows, candidates: Indices, width: int) -> None:
        self.rows, self.candidates, self.width = rows, candidates, width
        regular = candidates[rows.counts[candidates] == width]
        inside = regular[min(len(regular) // 2, LOOK_AT) :][:LOOK_AT]
        self.places = rows.starts[inside, None] + np.arange(width)  # of their cells
        self.kinds = kinds = rows.cells.kinds[self.places]
        self.used = np.flatnonzero(kinds.any(axis=0))
        self.value_columns = (kinds > WORD).sum(0) >= np.maximum((kinds == WORD).sum(0), 1)


class Row:
    def __init__(self, inside: Inside, index: int) -> None:
        self.inside, self.index, rows = inside, index, inside.rows
        self.kinds, self.numbers = rows.kinds(index), rows.cells.values[rows.span(index)]
        self.texts, self.filled = rows.filled(index), np.flatnonzero(self.kinds).tolist()
        self.opening = int(self.kinds[self.filled[0]])  # the kind of its first filled cell
        counted = self.kinds[: inside.width][inside.value_columns[: len(self.kinds)]]
        self.words, self.values = int((counted == WORD).sum()), int((counted > WORD).sum())
        self.ragged = len(self.kinds) != inside.width
        self.lone = len(self.filled) == 1 < len(inside.used)
        self.after_gap = 0 in rows.reach[max(index - 1, 0) : index]
        self.before_gap = 0 in rows.reach[index + 1 : index + 2]

    def recurs(self) -> bool:
        """Whether most of its labels come again in their columns, as no header's would."""
        rows, places = self.inside.rows, self.inside.places
        texts, others = rows.texts(self.index), places[places[:, 0] != rows.starts[self.index]]
        labels = [c for c in np.flatnonzero(~self.inside.value_columns[: len(texts)]) if texts[c]]
        again = [texts[c] in rows.cells.texts[others[:, c]].to_list() for c in labels[:20]]
        return 2 * sum(again) > len(again)
