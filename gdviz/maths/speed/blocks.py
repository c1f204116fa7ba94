"""Sums over the examples in blocks that fit the processor's cache, shared between its cores."""

from collections.abc import Callable

import numpy as np

from gdviz.common.arrays import Floats, blocks
from gdviz.maths.speed.threads import parallel_map

BLOCK = 1 << 15  # scores in flight at once

# Once glibc has freed an array this large, it keeps smaller ones' memory for reuse. Otherwise it
# hands each block's arrays back to the system, and a network's iteration takes half as long again.
np.empty(64 * BLOCK)


def block_rows(outputs: int) -> int:
    return max(BLOCK // outputs, 256)


def sum_in_blocks(
    share: Callable[[Floats, slice], Floats], points: Floats, examples: int, room: int
) -> Floats:
    """`share(some points, some examples)` summed over all the examples, for each of the points.

    A block has `room` for that many pairs of a point and an example.
    """
    parts = blocks(examples, max(room // len(points), room // 16))
    groups = blocks(len(points), room // parts[0].stop)
    sums = parallel_map(share, [(points[group], rows) for group in groups for rows in parts])
    return np.concatenate([np.sum(sums[span], axis=0) for span in blocks(len(sums), len(parts))])
