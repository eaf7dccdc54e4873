"""Threads, for work that gives up the GIL: compiled loops, and large matrices.

numba's own pool may abort if two threads of a program use it. BLAS's is kept to one thread in the
window, since it serves the whole process and would slow every click.
"""

import os
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from typing import TypeVar

Result = TypeVar("Result")

CORES: int = getattr(os, "process_cpu_count", os.cpu_count)() or 1
_MOST_BLOCKS = 8  # At a time. Each has temporary arrays, and more would only wait for memory.


def in_blocks(
    work: Callable[[slice], Result], rows: int, size: int, most: int = _MOST_BLOCKS
) -> Iterator[Result]:
    """Yield the result for each block of rows in order, while other cores work on the next few.

    The blocks do not depend on the cores, so nor does a sum of the results.
    """
    running: deque[Future[Result]] = deque()
    with ThreadPoolExecutor(count := min(CORES, most)) as threads:
        for start in range(0, rows, size):
            running.append(threads.submit(work, slice(start, start + size)))
            if len(running) > count:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()


def share_out(threads: Executor, work: Callable[[int], None], count: int) -> None:
    """Do short, numbered jobs, of which each core takes the next. A future each would cost more."""
    waiting = iter(range(count))

    def take() -> None:
        for number in waiting:
            work(number)

    helpers = [threads.submit(take) for _ in range(min(count, CORES) - 1)]
    take()
    for helper in helpers:
        helper.result()
