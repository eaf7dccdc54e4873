"""Describing on a graphics card: one worker of its own, fed with batches."""

import logging
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from itertools import islice

from phototagger.core.workers import Worker
from phototagger.descriptors.descriptor import Descriptor
from phototagger.descriptors.providers.known import Provider
from phototagger.descriptors.providers.running import BATCH
from phototagger.descriptors.providers.trial import FAILURES, Trial, in_words
from phototagger.importing.pixels import Described, DescribeTask, describe_thumbnails

_PHOTOS_A_CALL = 4 * BATCH
_CALLS_AHEAD = 3
_SECONDS_A_CALL = 60
_POLL_SECONDS = 0.1


class DeviceQueue:
    """It chooses and starts a provider in the background. Until then, it is not `ready`."""

    def __init__(self, descriptor: Descriptor) -> None:
        self.ready = False
        self._trial = Trial(descriptor)
        self._thread = ThreadPoolExecutor(1, "device")
        self._calls: deque[tuple[list[DescribeTask], Future[list[Described] | None]]] = deque()
        self._running: tuple[Provider, Worker] | None = None
        self._closed = False
        self._thread.submit(self._start)

    @property
    def held(self) -> int:
        return sum(len(tasks) for tasks, _ in self._calls)

    def feed(self, next_task: Callable[[], DescribeTask | None], waiting: int) -> None:
        """Take some of the `waiting` tasks: while it is busy, only enough for a whole call."""
        while self.ready and waiting and len(self._calls) < _CALLS_AHEAD:
            if self._calls and waiting < _PHOTOS_A_CALL:
                return
            tasks = [*islice(iter(next_task, None), _PHOTOS_A_CALL)]
            self._calls.append((tasks, self._thread.submit(self._describe, tasks)))
            waiting = max(waiting - _PHOTOS_A_CALL, 0)

    def finished(self) -> Iterator[tuple[list[DescribeTask], list[Described] | None]]:
        """Yield each call's tasks and outcomes. With None, the processor must do those tasks."""
        while self._calls and self._calls[0][1].done():
            tasks, call = self._calls.popleft()
            yield tasks, call.result()

    def wait(self) -> None:
        """Wait a moment for the oldest call."""
        wait([self._calls[0][1]], _POLL_SECONDS)

    def close(self) -> None:
        self._closed, self.ready = True, False
        self._trial.close()
        self._thread.shutdown()

    def _start(self) -> None:
        provider = None
        try:
            self._trial.run()
            if provider := self._trial.best():
                self._running = provider, self._trial.start(provider)
                self.ready = not self._closed
                logging.getLogger(__name__).info("Describing on %s", provider.title)
        except FAILURES as error:
            self._give_up(provider, error)

    def _describe(self, tasks: list[DescribeTask]) -> list[Described] | None:
        assert self._running
        provider, worker = self._running
        try:
            if self.ready:
                return worker.call(describe_thumbnails, provider, tasks, timeout=_SECONDS_A_CALL)
        except FAILURES as error:
            self._give_up(provider, error)
        return None

    def _give_up(self, provider: Provider | None, error: Exception) -> None:
        self.ready = False
        self._trial.close()
        if provider and not self._closed:
            self._trial.forget(provider)
            message = "%s gave up, so the processor describes the rest. %s"
            logging.getLogger(__name__).warning(message, provider.title, in_words(error))
