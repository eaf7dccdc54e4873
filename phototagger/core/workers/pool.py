"""Running a function over many items, in a worker for each core."""

import queue
import time
from collections import OrderedDict
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import closing, contextmanager
from contextvars import ContextVar
from itertools import islice
from typing import TypeVar

from phototagger.core.progress import Progress
from phototagger.core.workers.process import Worker
from phototagger.core.workers.threads import CORES

Item = TypeVar("Item")
Result = TypeVar("Result")

Wanted = Callable[[], Iterable[int]]
"""Returns the ids of the photos that should be done next, such as those on screen."""

SECONDS_A_FILE = 120
_SECONDS_A_BATCH = 0.5
_POLL_SECONDS = 0.1
_GENTLE_SHARE = 4  # One core in so many.


class _Workers:
    def __init__(self, gentle: bool = False) -> None:
        self.all = [Worker() for _ in range(max(CORES // _GENTLE_SHARE, 1) if gentle else CORES)]
        self._idle: queue.LifoQueue[Worker] = queue.LifoQueue()
        for worker in self.all:
            self._idle.put(worker)

    def call(
        self, function: Callable[[Item], Result], item: Item, timeout: float
    ) -> Result | Exception:
        worker = self._idle.get()
        try:
            return worker.call(function, item, timeout=timeout)
        except Exception as error:
            return error
        finally:
            self._idle.put(worker)

    def close(self) -> None:
        for worker in self.all:
            worker.close()


_shared: ContextVar[_Workers | None] = ContextVar("workers", default=None)


@contextmanager
def sharing_workers(gentle: bool) -> Iterator[None]:
    """Have this thread's stages use the same workers, which then load their libraries only once.

    If `gentle`, there are few of them, so that a laptop stays quiet.
    """
    with closing(_Workers(gentle)) as workers:
        token = _shared.set(workers)
        try:
            yield
        finally:
            _shared.reset(token)


def map_in_workers(
    function: Callable[[Item], Result],
    items: Iterable[Item],
    *,
    timeout: float,
    while_waiting: Callable[[], None] = lambda: None,
) -> Generator[tuple[Item, Result | Exception], None, None]:
    """Yield each item with its result or its exception, as they finish, on all cores.

    Items are drawn only as workers free up, so memory stays flat and the caller may reorder what
    is left. `while_waiting` runs at least ten times a second and may raise to stop everything.
    """
    workers, waiting = (shared := _shared.get()) or _Workers(), iter(items)
    running: dict[Future[Result | Exception], Item] = {}
    with ThreadPoolExecutor(count := len(workers.all)) as threads:
        try:
            while True:
                for item in islice(waiting, 2 * count - len(running)):
                    running[threads.submit(workers.call, function, item, timeout)] = item
                if not running:
                    return
                finished, _unfinished = wait(running, _POLL_SECONDS, FIRST_COMPLETED)
                for future in finished:
                    yield running.pop(future), future.result()
                while_waiting()
        finally:
            if running or not shared:
                workers.close()


def wanted_first(work: Mapping[int, list[Item]], wanted: Wanted) -> Iterator[Item]:
    """Yield each photo's items in order, but let the photos wanted just now jump the queue."""
    left = OrderedDict(work)
    while left:
        urgent = next((photo for photo in wanted() if photo in left), None)
        yield from left.popitem(last=False)[1] if urgent is None else left.pop(urgent)


def work_in_batches(
    function: Callable[[Item], Result],
    items: Iterable[Item],
    save: Callable[[list[tuple[Item, Result | Exception]]], None],
    stage: str,
    total: int,
    progress: Progress,
    size_of: Callable[[Item], int] = lambda _: 1,
) -> None:
    """Run a function on all cores, saving results twice a second and when cancelled.

    `size_of` gives an item's part of the `total`.
    """
    batch: list[tuple[Item, Result | Exception]] = []
    done, saved_at = 0, time.monotonic()

    def flush() -> None:
        nonlocal batch, saved_at
        full, batch = batch, []
        if full:
            save(full)
        saved_at = time.monotonic()

    def tick() -> None:
        if time.monotonic() - saved_at > _SECONDS_A_BATCH:
            flush()
        progress(stage, done, total)

    results = map_in_workers(function, items, timeout=SECONDS_A_FILE, while_waiting=tick)
    try:
        with closing(results):
            for outcome in results:
                batch.append(outcome)
                done += size_of(outcome[0])
    finally:
        flush()
