"""Worker processes for code that can crash or hang: decoders, exiv2, OpenCL drivers.

`multiprocessing` does not fit. One crash breaks its whole pool, and its spawned children re-run
the script of whoever called the API.
"""

import logging
import os
import pickle
import queue
import subprocess
import sys
import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, closing, suppress
from itertools import islice
from typing import Any, Self, TypeVar

from phototagger.core.errors import PhototaggerError
from phototagger.core.progress import Progress

Item = TypeVar("Item")
Result = TypeVar("Result")

Wanted = Callable[[], Iterable[int]]
"""Returns the ids of the photos that should be done next, such as those on screen."""

# There is a worker for each core, so its libraries must keep to one thread.
_ONE_THREAD = dict.fromkeys(
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"], "1"
)
_POLL_SECONDS = 0.1


class WorkerLost(PhototaggerError):
    """A worker crashed, or was stopped for taking too long."""


class Worker:
    """One child process. It starts on first use, and again after it is lost."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._closed = False
        self._lock = threading.Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def call(self, function: Callable[..., Result], *arguments: object, timeout: float) -> Result:
        """Run an importable function in the child; return its result or raise its exception."""
        process = self._running()
        assert process.stdin
        assert process.stdout
        watchdog = threading.Timer(timeout, process.kill)
        watchdog.start()
        try:
            pickle.dump((function, arguments), process.stdin)
            process.stdin.flush()
            succeeded, outcome = pickle.load(process.stdout)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            timed_out = watchdog.finished.wait(_POLL_SECONDS)
            self._stop()
            cause = f"took more than {timeout:g} s" if timed_out else "crashed"
            logging.getLogger(__name__).info("The worker running %s %s", function, cause)
            raise WorkerLost(f"The process working on it {cause}.") from None
        finally:
            watchdog.cancel()
            watchdog.join()
        if not succeeded:
            raise outcome
        result: Result = outcome
        return result

    def close(self) -> None:
        """End the child for good. A call in another thread raises `WorkerLost`."""
        self._closed = True
        self._stop()

    def _running(self) -> subprocess.Popen[bytes]:
        with self._lock:
            if self._closed:
                raise WorkerLost("The work was stopped.")
            if self._process is None:
                search_path = os.pathsep.join(sys.path)
                self._process = subprocess.Popen(
                    [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.DEVNULL,
                    env=os.environ | _ONE_THREAD | {"PYTHONPATH": search_path},
                    # Ctrl+C is for the parent. In a session of its own, Linux would ignore `nice`.
                    process_group=0,
                    creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
                )
            return self._process

    def _stop(self) -> None:
        with self._lock:
            process, self._process = self._process, None
        if process:
            process.kill()
            with suppress(OSError), process:
                process.wait()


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
    cores = getattr(os, "process_cpu_count", os.cpu_count)() or 1
    idle: queue.LifoQueue[Worker] = queue.LifoQueue()

    def run(item: Item) -> Result | Exception:
        worker = idle.get()
        try:
            return worker.call(function, item, timeout=timeout)
        except Exception as error:
            return error
        finally:
            idle.put(worker)

    waiting = iter(items)
    running: dict[Future[Result | Exception], Item] = {}
    with ThreadPoolExecutor(cores) as threads, ExitStack() as workers:
        for _ in range(cores):
            idle.put(workers.enter_context(Worker()))
        while True:
            for item in islice(waiting, 2 * cores - len(running)):
                running[threads.submit(run, item)] = item
            if not running:
                return
            finished, _unfinished = wait(running, _POLL_SECONDS, FIRST_COMPLETED)
            for future in finished:
                yield running.pop(future), future.result()
            while_waiting()


def wanted_first(work: Mapping[int, list[Item]], wanted: Wanted) -> Iterator[Item]:
    """Yield each photo's items in order, but let the photos wanted just now jump the queue."""
    left = OrderedDict(work)
    while left:
        urgent = next((photo for photo in wanted() if photo in left), None)
        yield from left.popitem(last=False)[1] if urgent is None else left.pop(urgent)


def serve() -> None:
    """Answer a parent's calls until it goes away."""
    if hasattr(os, "nice"):
        os.nice(5)  # The window comes first.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # C libraries print warnings, which would corrupt the replies.
    while True:
        try:
            function, arguments = pickle.load(sys.stdin.buffer)
        except EOFError:
            return
        replies.write(_answer(function, arguments))
        replies.flush()


def _answer(function: Callable[..., Any], arguments: tuple[Any, ...]) -> bytes:
    try:
        return pickle.dumps((True, function(*arguments)))
    except (PhototaggerError, OSError) as error:
        return pickle.dumps((False, error))
    except Exception as error:  # Other libraries' exceptions may not survive pickling.
        return pickle.dumps((False, RuntimeError(f"{type(error).__name__}: {error}")))


SECONDS_A_FILE = 120
_SECONDS_A_BATCH = 0.5


def work_in_batches(
    function: Callable[[Item], Result],
    items: Iterable[Item],
    save: Callable[[list[tuple[Item, Result | Exception]]], None],
    stage: str,
    total: int,
    progress: Progress,
) -> None:
    """Run a function on all cores, saving results twice a second and when cancelled."""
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
                done += 1
    finally:
        flush()
