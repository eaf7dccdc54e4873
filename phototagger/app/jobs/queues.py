"""Work on other threads, and telling listeners of its results."""

import threading
import time
from collections import deque
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, TypeVar

from phototagger.core.errors import Cancelled
from phototagger.core.progress import Progress

Result = TypeVar("Result")

_SECONDS_BETWEEN_REPORTS = 0.1


class Notifier:
    """A signal that needs no Qt. Calling it calls its listeners."""

    def __init__(self) -> None:
        self.listeners: list[Callable[..., object]] = []
        self.connect = self.listeners.append

    def __call__(self, *arguments: object) -> None:
        for listener in self.listeners.copy():
            listener(*arguments)


class Step(NamedTuple):
    title: str
    stage: str
    done: int
    total: int
    key: Hashable = None


@dataclass(eq=False)
class _Work:
    function: Callable[[Progress], Any]
    done: Callable[[Any], object] | None
    failed: Callable[[Exception], object]
    key: Hashable
    title: str
    cancelled: bool = False


class JobQueue:
    """One thread executes `run`. Results go through `post` to the thread that submits."""

    def __init__(
        self, post: Callable[[Callable[[], None]], None], failed: Callable[[Exception], object]
    ) -> None:
        self.progressed = Notifier()
        """With a `Step` of work that has a title, or None when it ends."""
        self._post, self._failed = post, failed
        self._waiting: deque[_Work] = deque()
        self._latest: dict[Hashable, _Work] = {}
        self._running: _Work | None = None
        self._arrivals = threading.Semaphore(0)

    def submit(
        self,
        function: Callable[[Progress], Result],
        done: Callable[[Result], object] | None = None,
        *,
        failed: Callable[[Exception], object] | None = None,
        key: Hashable = None,
        title: str = "",
        first: bool = False,
    ) -> None:
        """Queue a function. It replaces any work of the same key, whose result is dropped."""
        work = _Work(function, done, failed or self._failed, key or object(), title)
        self.drop(work.key)
        self._latest[work.key] = work
        (self._waiting.appendleft if first else self._waiting.append)(work)
        self._arrivals.release()

    def drop(self, key: Hashable) -> None:
        if work := self._latest.pop(key, None):
            work.cancelled = True
            work.function = lambda _: None  # It may hold a whole catalog, and wait for long.

    def drop_all(self) -> None:
        for key in list(self._latest):
            self.drop(key)

    def cancel(self) -> None:
        """Stop the work that is running. Its `failed` is called with `Cancelled`."""
        if work := self._running:
            work.cancelled = True

    def has(self, key: Hashable) -> bool:
        return key in self._latest

    @property
    def pending(self) -> int:
        return len(self._latest)

    def close(self) -> None:
        """Let `run` end after what is queued. No result is delivered from now on."""
        self._latest.clear()
        self._arrivals.release()

    def run(self) -> None:
        while self._arrivals.acquire() and self._waiting:
            self._do(self._waiting.popleft())

    def _do(self, work: _Work) -> None:
        """Apart from `run`, which would hold the work and its outcome for as long as it waits."""
        self._running = work
        try:
            result = work.function(self._reporter(work))
        except Exception as error:  # Kept in a variable, it would form a cycle with this frame.
            self._post(partial(self._deliver, work, error))
        else:
            self._post(partial(self._deliver, work, result))
        self._running = None

    def _reporter(self, work: _Work) -> Progress:
        reported_at = 0.0

        def report(stage: str, done: int, total: int) -> None:
            nonlocal reported_at
            if work.cancelled:
                raise Cancelled
            if work.title and time.monotonic() - reported_at > _SECONDS_BETWEEN_REPORTS:
                reported_at = time.monotonic()
                self._post(partial(self.progressed, Step(work.title, stage, done, total, work.key)))

        report("", 0, 0)
        return report

    def _deliver(self, work: _Work, outcome: object) -> None:
        if work.title:
            self.progressed(None)
        if self._latest.get(work.key) is work:
            del self._latest[work.key]
            if isinstance(outcome, Exception):
                work.failed(outcome)
            elif work.done:
                work.done(outcome)
