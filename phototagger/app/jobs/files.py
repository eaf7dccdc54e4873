"""The long jobs that touch the user's files: importing, writing, exporting and getting a model."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from phototagger.app.jobs.imports import Imports, Request
from phototagger.app.jobs.queues import Notifier
from phototagger.app.session import Session
from phototagger.core.errors import Cancelled
from phototagger.core.progress import Progress
from phototagger.core.records import (
    CatalogueReport,
    DescriptorStatus,
    Exported,
    Failure,
    ImportReport,
    Pending,
    Written,
)
from phototagger.core.wording import counted
from phototagger.library import Library

_COUNT_AFTER_SECONDS, _WRITE_AFTER_SECONDS = 0.3, 3


class FileJobs:
    def __init__(self, session: Session) -> None:
        self.pending = Pending(0, [])
        self.unread: list[Failure] = []
        self.updated, self.imported = Notifier(), Notifier()
        self.import_ended = Notifier()
        """After any import, whether or not it changed something."""
        self.catalogue_given = Notifier()
        """With the path of a catalogue that was given in place of a folder or a table."""
        self._session, self._queue, self._library = session, session.files, session.library
        self.imports, self.downloads = Imports(session), session.new_queue()
        self.imports.ended.connect(self._import_ended)
        session.changed.connect(self._count_soon)
        self._count_soon()

    @property
    def offer(self) -> DescriptorStatus | None:
        """The model to offer a library that has none, unless one is on its way or was refused.

        That is its own if it was made with one, or else the best, preferring those at hand.
        """
        is_chosen = any("descriptor" in each.options for each in self.imports.waiting)
        if is_chosen or self.downloads.pending or not self._session.preferences.offer_siglip:
            return None
        own = self._session.catalog.settings.descriptor
        models = [each for each in Library.descriptors() if each.understands_words]
        model = min(models, key=lambda each: (each.name != own, each.download_bytes > 0))
        return None if model.installed and own in (None, model.name) else model

    def rescan(self, quietly: bool = False) -> None:
        if self._session.catalog.roots:
            self.add(quietly=quietly)

    def add(self, *folders: Path, quietly: bool = False, **options: Any) -> None:
        """Import after those already waiting, with the options of `Library.import_photos`."""
        given = filter(None, (*folders, options.get("tags")))
        if catalogue := next(filter(Library.is_catalogue, given), None):
            self.catalogue_given(catalogue)
            if not (folders := tuple(each for each in folders if each != catalogue)):
                return
        self.imports.add(Request(folders, quietly, options))

    def import_catalogue(self, path: Path, remap: Mapping[str, Path]) -> None:
        def work(progress: Progress) -> CatalogueReport:
            return self._library.import_catalogue(
                path, remap=remap, progress=progress, describe=False
            )

        def ended(report: CatalogueReport) -> None:
            self.unread = [*dict.fromkeys(self.unread + report.left_out)]
            self._session.said(report.summary())
            self._session.refresh()
            self.imported()
            self.updated()
            self.add(*report.folders, quietly=True) if report.folders else self.import_ended()

        self.submit(work, ended, title="Importing")

    def switch_descriptor(self, name: str | None, folder: Path | None = None) -> None:
        """Get a model, with no name the one in the folder, and describe the photos with it."""

        def ended(outcome: str | Exception) -> None:
            if isinstance(outcome, str):
                self.add(descriptor=outcome.rpartition("-")[0])  # Less its version.
            else:
                self._session.report(outcome)
            self.updated()

        work = partial(Library.download, name, folder)
        self.downloads.submit(work, ended, failed=ended, key="model", title="Getting the model")
        self.updated()

    def write(self) -> None:
        def work(progress: Progress) -> list[Written]:
            return self._library.write(progress=progress)

        self.submit(work, self._written, key="write", title="Writing")

    def export(
        self,
        folder: Path,
        photos: Iterable[int],
        size: int | None,
        then: Callable[[Exported], object],
    ) -> None:
        def work(progress: Progress) -> Exported:
            return self._library.export_photos(folder, photos, size=size, progress=progress)

        def ended(outcome: Exported | Exception) -> None:
            if isinstance(outcome, Cancelled):
                self._session.said(f"Export cancelled. The finished copies stay in {folder}.")
            elif isinstance(outcome, Exception):
                self._session.report(outcome)
            else:
                self._session.said(outcome.summary())
                then(outcome)

        # The copies are to hold the edits that are still on their way.
        start = partial(self.submit, work, ended, failed=ended, title="Exporting")
        self._session.edit(tuple, start)

    def check(self) -> None:
        def work(progress: Progress) -> str:
            return self._library.check(progress=progress).summary()

        self.submit(work, self._session.said, key="check", title="Checking")

    def submit(self, *work: Any, **options: Any) -> None:
        """Start what the user asked for without waiting for a long import."""
        self._queue.submit(*work, **options)
        self.imports.make_way()

    def _import_ended(self, request: Request, outcome: ImportReport | Exception) -> None:
        session = self._session
        if isinstance(outcome, Cancelled):
            session.said("Import cancelled. Rescan (F5) goes on from here.")
        elif isinstance(outcome, Exception):
            session.report(outcome)
        else:
            if outcome.notes:  # In the banner, where they stay until they are read.
                session.failed(" ".join(outcome.notes))
            earlier = self.unread if request.folders else []
            self.unread = [*dict.fromkeys(earlier + outcome.failed + outcome.unmatched)]
            if not request.quietly or outcome.added or outcome.updated or outcome.missing:
                session.said(outcome.summary())
                self.imported()
        session.refresh()
        self.updated()
        self.import_ended()

    def _count_soon(self) -> None:
        self._session.watching.drop("pending")
        self._session.later(_COUNT_AFTER_SECONDS, self._count)

    def _count(self) -> None:
        def work(progress: Progress) -> Pending:
            return self._library.pending_writes(progress=self._session.giving_way(progress))

        self._session.watching.submit(work, self._counted, key="pending")

    def _counted(self, found: Pending) -> None:
        self.pending = found
        self.updated()
        if found.photos > len(found.failed):  # What failed would fail again every few seconds.
            self._session.later(_WRITE_AFTER_SECONDS, self._write_automatically)

    def _write_automatically(self) -> None:
        if self._session.catalog.settings.write_automatically and not self._queue.has("write"):
            write = partial(self._library.write, edited_only=True)
            self._queue.submit(lambda progress: write(progress=progress), key="write")

    def _written(self, lines: list[Written]) -> None:
        counts = Counter(line.status for line in lines)
        notes = [line.note for line in lines if line.status == "written" and line.note]
        failed = [f"{counts['failed']:,} not written."] if counts["failed"] else []
        summary = " ".join([f"Wrote {counted(counts['written'], 'file')}.", *failed, *notes[:1]])
        self._session.said(summary if lines else "The files already hold all tags.")
        self._count_soon()
