"""From thumbnails to vectors."""

from collections import OrderedDict
from collections.abc import Iterable

import numpy as np

from phototagger.core.errors import PhototaggerError, reason
from phototagger.core.progress import DESCRIBING, Progress
from phototagger.core.records import Failure
from phototagger.core.workers import Wanted, WorkerLost, work_in_batches
from phototagger.descriptors import available
from phototagger.descriptors.descriptor import Descriptor
from phototagger.importing.describing.device import DeviceQueue
from phototagger.importing.order import by_use
from phototagger.importing.pixels import Described, DescribeTask, describe_thumbnail
from phototagger.snapshot.index import Index
from phototagger.store.tables.files import load_shown
from phototagger.store.tables.settings import save_settings

_WORTH_A_DEVICE = 200  # Photos. Fewer are described before it would have started.


class Describer:
    """Describes photos while others are still being read, and at the end all that lack a vector.

    A library that changes its descriptor keeps using the old one until the new vectors are whole.
    """

    def __init__(self, index: Index, chosen: Descriptor | None, wanted: Wanted) -> None:
        self._index, self._store, self._wanted = index, index.store, wanted
        own = index.catalog().descriptor if index.catalog().settings.descriptor else None
        self._descriptor = descriptor = chosen or own or available(None)
        self._vectors = self._store.vectors(descriptor.identity, descriptor.size)
        self._due: OrderedDict[int, str] = OrderedDict()
        """The photos to describe, with their thumbnails."""
        self._started: dict[int, str] = {}
        """Those that are with a worker, or that failed."""
        self._on_screen: list[int] = []
        self._failures: dict[int, str] = {}
        self._taken = 0
        self._device: DeviceQueue | None = None
        self._may_use_device = bool(descriptor.portable) and not index.catalog().settings.gentle
        if not own:
            self._adopt()

    def consider(self, photo_ids: Iterable[int]) -> None:
        """Have these photos described soon, if they have a picture and no vector of it."""
        if self._descriptor.is_installed():
            with self._store.reading() as db:
                shown = load_shown(db, photo_ids)
            pictures = {file.photo_id: file.thumbnail for file in shown if file.thumbnail}
            self._due |= self._lacking(pictures)

    def next_task(self) -> DescribeTask | None:
        """Return a task for the processor. While a device works, that gets them all instead."""
        if (wanted := [*self._wanted()]) != self._on_screen:
            self._on_screen = wanted
            self.consider(wanted)
        if self._may_use_device and self._taken + len(self._due) >= _WORTH_A_DEVICE:
            self._device, self._may_use_device = DeviceQueue(self._descriptor), False
        if device := self._device:
            for tasks, outcomes in device.finished():
                if outcomes is None:
                    self._put_back(tasks)
                else:
                    self.save([*zip(tasks, outcomes, strict=True)])
            if device.ready:
                device.feed(self._take, len(self._due))
                return None
        return self._take()

    def save(self, batch: list[tuple[DescribeTask, Described]]) -> None:
        rows = {}
        for task, outcome in batch:
            if isinstance(outcome, PhototaggerError) and not isinstance(outcome, WorkerLost):
                raise outcome  # The model is at fault, not this photo.
            if isinstance(outcome, Exception):
                self._failures[task.photo] = reason(outcome)
            elif outcome is not None:
                rows[task.photo] = outcome, task.thumbnail
                self._started.pop(task.photo, None)
        if rows:
            self._vectors.write(rows)
            with self._store.editing("describe") as edit:
                edit.touch(rows)

    def finish(self, progress: Progress) -> list[Failure]:
        """Describe every photo that has a picture, and make the descriptor the library's."""
        catalog = self._index.catalog()
        self._due.clear()
        undescribed = np.setdiff1d(catalog.photos.ids, catalog.photos.described(self._vectors))
        if lacking := self._lacking(catalog.photos.thumbnails_of(undescribed)):
            if not available(self._descriptor.name).is_installed():
                self._descriptor.install(progress, None)
            self._due |= {photo: lacking[photo] for photo in by_use(catalog, lacking)}
        self._describe_due(progress)
        self._adopt()
        failed = ((p, why) for p, why in self._failures.items() if p in catalog.photos)
        return [Failure(catalog.photos.path(photo), why) for photo, why in failed]

    def close(self) -> None:
        if self._device:
            self._device.close()

    def _describe_due(self, progress: Progress) -> None:
        """The work may pass from the processor to a device, and back again."""

        def left() -> int:
            return len(self._due) + (self._device.held if self._device else 0)

        def report(stage: str, more: int, _: int) -> None:
            progress(stage, max(done + more, 0), total)

        total = left()
        while left():
            done, tasks = total - left(), iter(self.next_task, None)
            work_in_batches(describe_thumbnail, tasks, self.save, DESCRIBING, total, report)
            if self._device and self._device.held:
                self._device.wait()
                progress(DESCRIBING, max(total - left(), 0), total)

    def _take(self) -> DescribeTask | None:
        if not self._due:
            return None
        urgent = (photo for photo in self._on_screen if photo in self._due)
        photo = next(urgent, next(iter(self._due)))
        self._started[photo] = thumbnail = self._due.pop(photo)
        self._taken += 1
        return DescribeTask(self._descriptor.name, self._store.thumbnails, photo, thumbnail)

    def _put_back(self, tasks: list[DescribeTask]) -> None:
        for task in reversed(tasks):
            self._started.pop(task.photo, None)
            self._due.setdefault(task.photo, task.thumbnail)
            self._due.move_to_end(task.photo, last=False)

    def _lacking(self, thumbnails: dict[int, str]) -> dict[int, str]:
        described = set(self._vectors.described(thumbnails).tolist())
        return {
            photo: thumbnail
            for photo, thumbnail in thumbnails.items()
            if photo not in described and self._started.get(photo) != thumbnail
        }

    def _adopt(self) -> None:
        if self._index.catalog().settings.descriptor != self._descriptor.name:
            with self._store.database.writing() as db:
                save_settings(db, descriptor=self._descriptor.name)
