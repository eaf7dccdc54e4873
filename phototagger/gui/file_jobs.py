"""The long jobs that touch the user's files: importing, writing, and getting the model."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from phototagger.core.errors import Cancelled
from phototagger.core.progress import Progress
from phototagger.core.records import Failure, ImportReport, Written
from phototagger.core.wording import counted, summarise_checkup, summarise_import
from phototagger.descriptors import siglip
from phototagger.exporting.pending import Pending, pending
from phototagger.exporting.xmp import write
from phototagger.gui.session import Session
from phototagger.importing.stages import Request, import_folders

_COUNT_AFTER_MS, _WRITE_AFTER_MS = 300, 3000


class FileJobs(QObject):
    updated = Signal()
    """`pending` or `unread` changed."""
    imported = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.pending = Pending(0, {})
        self.unread: list[Failure] = []
        self._session, self._lane = session, session.files
        self._requests: list[tuple[Request, bool]] = []
        self._count = QTimer(self, singleShot=True, interval=_COUNT_AFTER_MS)
        self._count.timeout.connect(self._count_pending)
        self._write = QTimer(self, singleShot=True, interval=_WRITE_AFTER_MS)
        self._write.timeout.connect(self._write_edited)
        session.changed.connect(self._count.start)
        self._count.start()

    @property
    def unwritten(self) -> list[Failure]:
        photos, failed = self._session.catalog.photos, self.pending.failed
        return [Failure(photos.path(photo), failed[photo]) for photo in failed if photo in photos]

    @property
    def is_getting_siglip(self) -> bool:
        return self._lane.has("siglip") or any(
            each.descriptor == "siglip" for each, _ in self._requests
        )

    def add(self, folders: Sequence[Path]) -> None:
        self.run_import(Request(folders))

    def rescan(self, *, quietly: bool = False) -> None:
        if self._session.catalog.roots:
            self.run_import(Request(), quietly)

    def run_import(self, request: Request, quietly: bool = False) -> None:
        if (request, quietly) not in self._requests[1:]:
            self._requests.append((request, quietly))
        self._next_import()

    def get_siglip(self, folder: Path | None = None) -> None:
        """Install the model, and switch the library to it."""

        def failed(error: Exception) -> None:
            self._session.report(error)
            self.updated.emit()

        self._lane.submit(
            lambda progress: siglip.install(progress, folder),
            lambda _: self.run_import(Request(descriptor="siglip")),
            failed=failed,
            key="siglip",
            title="Getting the model",
        )
        self.updated.emit()

    def write(self) -> None:
        library = self._session.library
        self._lane.submit(
            lambda progress: library.write(progress=progress),
            self._written,
            key="write",
            title="Writing",
        )

    def check(self) -> None:
        session = self._session
        self._lane.submit(
            lambda progress: summarise_checkup(session.library.check(progress=progress)),
            session.said.emit,
            key="check",
            title="Checking",
        )

    def _next_import(self) -> None:
        if self._lane.has("import") or not self._requests:
            return
        session, (request, quietly) = self._session, self._requests[0]

        def work(progress: Progress) -> ImportReport:
            return import_folders(session.index, request, lambda: session.on_screen, progress)

        def done(report: ImportReport) -> None:
            whole = not request.folders
            self.unread = [
                *dict.fromkeys(([] if whole else self.unread) + report.failed + report.unmatched)
            ]
            if not quietly or report.added or report.updated or report.missing:
                session.said.emit(summarise_import(report))
                self.imported.emit()
            ended()

        def failed(error: Exception) -> None:
            if isinstance(error, Cancelled):
                self._requests.clear()
                session.said.emit("Import cancelled. Rescan (F5) goes on from here.")
            else:
                session.report(error)
            ended()

        def ended() -> None:
            del self._requests[:1]
            session.refresh()
            self.updated.emit()
            self._next_import()

        title = "Importing" if request.folders or request.table else "Rescanning"
        self._lane.submit(work, done, failed=failed, key="import", title=title)

    def _count_pending(self) -> None:
        session = self._session

        def work(progress: Progress) -> Pending:
            with session.index.store.database.reading() as db:
                return pending(db, session.catalog.settings.embed, session.giving_way(progress))

        session.watching.submit(work, self._counted, key="pending")

    def _counted(self, found: Pending) -> None:
        self.pending = found
        self.updated.emit()
        # What failed waits for a retry, or it would fail again every few seconds.
        if self._session.catalog.settings.write_automatically and found.photos > len(found.failed):
            self._write.start()

    def _write_edited(self) -> None:
        store, settings = self._session.index.store, self._session.catalog.settings
        if settings.write_automatically and not self._lane.has("write"):
            self._lane.submit(
                lambda progress: write(store, settings, False, False, progress), key="write"
            )

    def _written(self, lines: list[Written]) -> None:
        written, failed = (
            [line for line in lines if line.status == status] for status in ("written", "failed")
        )
        notes = [line.note for line in written if line.note]
        summary = f"Wrote {counted(len(written), 'file')}." + (
            f" {len(failed):,} not written." if failed else ""
        )
        self._session.said.emit(
            f"{summary} {notes[0] if notes else ''}"
            if lines
            else "The files already hold all tags."
        )
        self._count.start()
