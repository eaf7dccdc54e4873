"""Keeping the workers on what matters most.

That is the pictures on screen, then describing the pictures that have been read, then the rest.
Reading and describing so keep in step, and their pace tells the time that is left.
"""

from collections import OrderedDict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain
from random import Random
from typing import Any

from phototagger.core.progress import READING, Progress
from phototagger.core.workers import Wanted, work_in_batches
from phototagger.importing.describing import Describer
from phototagger.importing.pixels import DescribeTask
from phototagger.importing.worker import Reading, ReadTask, Task, Update, perform

_SKIMMED_AT_ONCE = 40

Tasks = Mapping[int, list[ReadTask]]
"""By photo id."""
SaveReadings = Callable[[list[tuple[ReadTask, Reading | Exception]]], None]
SaveSkims = Callable[[list[Update]], None]


@dataclass(frozen=True)
class Schedule:
    progress: Progress
    wanted: Wanted = tuple
    describer: Describer | None = None
    order: Callable[[list[int]], list[int]] = list
    """Sorts the photos that lack nothing but their picture."""

    def skim(self, tasks: Tasks, save_skims: SaveSkims, save: SaveReadings) -> None:
        """Skim all of these, and read whole those that come on screen.

        None is described yet: one takes as long as 50 skims, and has no voters so far.
        """
        photos = [*tasks.values()]
        # Folders tend to be in order of date. Taken so, each batch would push the last one off
        # the top of the grid, and bring a new screenful to read.
        Random(0).shuffle(starts := [*range(0, len(photos), _SKIMMED_AT_ONCE)])
        batches = ([*chain(*photos[start : start + _SKIMMED_AT_ONCE])] for start in starts)

        def save_all(batch: list[tuple[Task, Any]]) -> None:
            skims = []
            for task, outcome in batch:
                # The files that failed a worker here are read singly later.
                if isinstance(task, list) and isinstance(outcome, list):
                    skims += [(one, its) for one, its in zip(task, outcome, strict=True) if its]
            save_skims(skims)
            self._save(save, batch)

        ordered, stage = self._in_turn(dict(tasks), batches, None), "Reading keywords first"
        total = sum(map(len, photos))
        work_in_batches(perform, ordered, save_all, stage, total, self.progress, _skimmed)

    def read(self, tasks: Tasks, save: SaveReadings) -> None:
        left = OrderedDict(tasks)
        if skimmed := [p for p, theirs in left.items() if all(t.file.is_skimmed for t in theirs)]:
            for photo in filter(left.__contains__, self.order(skimmed)):
                left.move_to_end(photo)

        def rest() -> Iterator[ReadTask]:
            while left:
                yield from left.popitem(last=False)[1]

        def save_all(batch: list[tuple[Task, Any]]) -> None:
            self._save(save, batch)

        ordered, total = self._in_turn(left, rest(), self.describer), sum(map(len, left.values()))
        work_in_batches(perform, ordered, save_all, READING, total, self.progress, _read)

    def _in_turn(
        self, unread: dict[int, list[ReadTask]], rest: Iterable[Task], describer: Describer | None
    ) -> Iterator[Task]:
        others = iter(rest)
        while True:
            if urgent := next((photo for photo in self.wanted() if photo in unread), None):
                yield from unread.pop(urgent)
            elif task := (describer and describer.next_task()) or next(others, None):
                yield task
            else:
                return

    def _save(self, save: SaveReadings, batch: list[tuple[Task, Any]]) -> None:
        if readings := [(task, its) for task, its in batch if isinstance(task, ReadTask)]:
            save(readings)
        if self.describer:
            self.describer.save(
                [(task, its) for task, its in batch if isinstance(task, DescribeTask)]
            )
            self.describer.consider({task.file.photo_id for task, _ in readings})


def _skimmed(task: Task) -> int:
    return len(task) if isinstance(task, list) else 0


def _read(task: Task) -> int:
    return isinstance(task, ReadTask)
