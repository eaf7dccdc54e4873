"""Turning faces on and off, and searching the photos for them while other work goes on."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from phototagger.app.jobs.files import FileJobs
from phototagger.app.jobs.queues import Notifier
from phototagger.app.session import Session
from phototagger.core.errors import Cancelled
from phototagger.core.progress import Progress
from phototagger.core.records import FaceStatus, Failure
from phototagger.core.wording import counted


class FaceScan:
    def __init__(self, session: Session, jobs: FileJobs) -> None:
        self.status: FaceStatus | None = None
        """None until it has been looked up."""
        self.failed: list[Failure] = []
        self.updated = Notifier()
        self.queue = session.new_queue()
        """Its own, since a scan can take hours and writing must not wait for that."""
        self._session, self._library, self._imports = session, session.library, jobs.imports
        self._is_due, self._is_paused = True, False
        jobs.import_ended.connect(self._catch_up)
        session.inputs_changed.connect(self._follow_setting)
        self.look_up()

    @property
    def is_on(self) -> bool:
        return self._session.catalog.settings.faces

    @property
    def is_running(self) -> bool:
        return self.queue.has("scan")

    @property
    def summary(self) -> str:
        if not (status := self.status) or not status.on:
            return ""
        left = f" {counted(status.unscanned, 'photo')} still to search." * bool(status.unscanned)
        return f"{counted(status.faces, 'face')} found.{left}"

    def start(self, folder: Path | None = None) -> None:
        """Turn faces on, with the model's files from `folder` if one is given, or go on."""
        self._run(partial(self._library.turn_faces_on, folder))

    def _run(self, scan: Callable[..., list[Failure]]) -> None:
        session = self._session

        def work(progress: Progress) -> list[Failure]:
            return scan(progress=session.giving_way(progress), first=lambda: session.on_screen)

        def ended(outcome: list[Failure] | Exception) -> None:
            self._is_paused = isinstance(outcome, Exception)
            if isinstance(outcome, list):
                self.failed = outcome
                session.inputs_changed()
            elif isinstance(outcome, Cancelled) and self.is_on:
                session.said("Stopped. The search for faces goes on at the next start.")
            else:
                session.report(outcome)
            self.look_up()
            self.updated()

        self._is_due = False
        self.queue.submit(work, ended, failed=ended, key="scan", title="Finding faces")
        self.updated()

    def turn_off(self) -> None:
        def ended(_: object) -> None:
            self.failed = []
            self._session.edit(lambda: "Every face was deleted. The tags are kept.", self.look_up)

        self.queue.drop("scan")
        self._is_due = False
        self.queue.submit(lambda _: self._library.turn_faces_off(), ended, key="off")

    def look_up(self) -> None:
        self._session.watching.submit(
            lambda _: self._library.face_status(), self._show, key="faces"
        )

    def _show(self, status: FaceStatus) -> None:
        self.status = status
        if self._is_due and not (self._imports.waiting or self.queue.pending):
            self._is_due = False
            if status.on and status.unscanned and not status.missing:
                self._run(self._library.scan_faces)
        self.updated()

    def _catch_up(self) -> None:
        self._is_due = not self._is_paused
        self.look_up()

    def _follow_setting(self) -> None:
        if self.status and self.status.on != self.is_on:
            self.look_up()
