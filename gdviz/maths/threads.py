"""Share blocks of NumPy work between cores."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context
from functools import cache
from typing import Any, TypeVar

from threadpoolctl import ThreadpoolController

from gdviz.common.arrays import blocks
from gdviz.common.progress import pause

T = TypeVar("T")

CORES = min(os.cpu_count() or 1, 4)  # beyond that, threads queue for the interpreter
_pool = ThreadPoolExecutor(2 * CORES, thread_name_prefix="gdviz-maths")


@contextmanager
def single_threaded_blas() -> Iterator[None]:
    """BLAS's own threads spin while they wait. Beside ours, or on a busy machine, they make
    small products up to a hundred times slower."""
    with _libraries().limit(limits=1, user_api="blas"):
        yield


_libraries = cache(ThreadpoolController)


def side_by_side(work: Callable[..., T], tasks: Sequence[tuple[Any, ...]]) -> list[T]:
    """`work(*task)` for each task, in order, under the caller's error state and listener."""

    def run(share: slice) -> list[T]:
        results = []
        for task in tasks[share]:
            pause.get()()
            results.append(work(*task))
        return results

    mine, *others = blocks(len(tasks), max(-(-len(tasks) // CORES), 4))
    futures = [_pool.submit(copy_context().run, run, share) for share in others]
    return run(mine) + [result for future in futures for result in future.result()]
