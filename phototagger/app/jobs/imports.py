"""Imports, one after another. A long one can be paused, and lets other jobs on files go first.

Both work by stopping it and starting it again, since an import resumes where it was.
"""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from phototagger.app.jobs.queues import Notifier
from phototagger.app.session import Session
from phototagger.core.errors import Cancelled
from phototagger.core.progress import SLOW_STAGES, Progress
from phototagger.core.records import ImportReport
from phototagger.library import Library

_WORTH_STOPPING = 200  # Photos left. Fewer are done in about the time that starting again takes.


class _Interrupted(Cancelled):
    pass


@dataclass
class Request:
    folders: tuple[Path, ...]
    """With none, all of the library's."""
    quietly: bool
    options: dict[str, Any]
    """Those of `Library.import_photos`."""
    read_before: int | None = field(default=None, compare=False)
    """How many photos had a picture when it first started."""

    @property
    def brings_tags(self) -> bool:
        return bool(self.options.keys() - {"descriptor"})


class Imports:
    def __init__(self, session: Session) -> None:
        self.waiting: list[Request] = []
        """The first is running, unless it is paused."""
        self.is_paused = False
        self.beside_the_grid: list[int] = []
        """Photos that the window shows elsewhere, and so wants read early too."""
        self.updated, self.ended = Notifier(), Notifier()
        """`ended` comes with the request, and its report or its exception."""
        self._session, self._queue = session, session.files
        self._is_in_the_way = False

    def add(self, request: Request) -> None:
        if request not in self.waiting[1:]:
            self.waiting.append(request)
        if not (request.brings_tags or self.waiting[0].brings_tags):
            self.make_way()  # The two then go on as one, so that its keywords come first too.
        self.pause(False)

    def make_way(self) -> None:
        """Let the jobs that are waiting go first, if the import has long to go."""
        self._is_in_the_way = True

    def pause(self, paused: bool = True) -> None:
        self.is_paused = paused and bool(self.waiting)
        self._start()
        self.updated()

    def _start(self) -> None:
        if self.is_paused or self._queue.has("import") or not self.waiting:
            return
        self._join_requests()
        session, request, self._is_in_the_way = self._session, self.waiting[0], False
        is_gentle = session.catalog.settings.gentle

        def work(progress: Progress) -> ImportReport:
            progress = session.giving_way(progress) if request.quietly else progress

            def report(stage: str, done: int, total: int) -> None:
                progress(stage, done, total)
                is_unwanted = self._is_in_the_way or is_gentle != session.catalog.settings.gentle
                is_long = stage in SLOW_STAGES and total - done > _WORTH_STOPPING
                if self.is_paused or (is_unwanted and is_long):
                    raise _Interrupted

            library, before = session.library, request.read_before
            if before is None:
                request.read_before = _count_read(library)
            found = library.import_photos(
                *request.folders,
                **request.options,
                first=lambda: [*session.on_screen, *self.beside_the_grid],
                progress=report,
                catch_up=False,  # That can take hours, so it has a queue of its own.
            )
            earlier_too = 0 if before is None else _count_read(library) - before
            return replace(found, added=max(found.added, earlier_too))

        def ended(outcome: ImportReport | Exception) -> None:
            if not isinstance(outcome, _Interrupted):
                del self.waiting[: None if isinstance(outcome, Cancelled) else 1]
            self.pause(self.is_paused)
            if not isinstance(outcome, _Interrupted):
                self.ended(request, outcome)

        title = "Importing" if request.folders or "tags" in request.options else "Rescanning"
        self._queue.submit(work, ended, failed=ended, key="import", title=title)

    def _join_requests(self) -> None:
        """Make one of an import that was stopped and those that wait behind it."""
        first, photos = self.waiting[0], self._session.catalog.photos
        while first.read_before is not None and self.waiting[1:]:
            if first.brings_tags or (second := self.waiting[1]).brings_tags:
                return
            if first.folders or second.folders:
                own = [r.path for r in self._session.catalog.roots if len(photos.under(r.path))]
                first.folders = (*{*(first.folders or own), *(second.folders or own)},)
            first.quietly &= second.quietly
            first.options |= self.waiting.pop(1).options


def _count_read(library: Library) -> int:
    photos = library.catalog().photos
    return len(photos) - photos.unread
