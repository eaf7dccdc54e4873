"""How long work reports on itself, and how it is stopped."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

Progress = Callable[[str, int, int], None]
"""Called with (stage, done, total); total is 0 while unknown. It raises `Cancelled` to stop."""

SLOW_STAGES = READING, DESCRIBING = "Reading photos", "Describing photos"
"""The stages of an import that can take hours."""


def quiet(stage: str, done: int, total: int) -> None:
    """Ignore progress."""


@contextmanager
def timed(seconds: dict[str, float], stage: str) -> Iterator[None]:
    """Add the time that a block takes to its stage."""
    start = time.perf_counter()
    yield
    seconds[stage] = seconds.get(stage, 0) + time.perf_counter() - start
