"""Importing another photo manager's catalogue: those on this computer, and the preview of one."""

from functools import partial
from pathlib import Path

from phototagger.app.jobs.files import FileJobs
from phototagger.app.jobs.queues import Notifier
from phototagger.app.session import Session
from phototagger.core.log import explain
from phototagger.core.progress import Progress
from phototagger.core.records import CatalogueReport, FoundCatalogue
from phototagger.library import Library


class CatalogueImport:
    def __init__(self, session: Session, jobs: FileJobs) -> None:
        self.found: list[FoundCatalogue] = []
        self.path: Path | None = None
        self.remap: dict[str, Path] = {}
        self.preview: CatalogueReport | None = None
        self.problem = ""
        """Why there is no preview. With neither, a chosen catalogue is being read."""
        self.opened, self.updated = Notifier(), Notifier()
        # A preview should wait for no import, and hold up no search.
        self._session, self._jobs, self._queue = session, jobs, session.new_queue()
        jobs.catalogue_given.connect(self.open)
        if not session.catalog.photos:
            self._look()

    def open(self, path: Path | None = None) -> None:
        """Show the preview of a catalogue, by default the first that is found."""
        self.choose(path)
        self._look(choose=not path)
        self.opened()

    def choose(self, path: Path | None) -> None:
        self.path, self.remap = path, {}
        self._read()

    def move(self, old: str, new: Path) -> None:
        self.remap = self.remap | {old: new}
        self._read()

    def start(self) -> None:
        if self.path:
            self._jobs.import_catalogue(self.path, self.remap)

    def _look(self, choose: bool = False) -> None:
        def show(found: list[FoundCatalogue]) -> None:
            self.found = found
            self.choose(found[0].path) if choose and found and not self.path else self.updated()

        self._queue.submit(lambda _: Library.find_catalogues(), show, key="find", first=True)

    def _read(self) -> None:
        def show(outcome: CatalogueReport | Exception) -> None:
            if isinstance(outcome, Exception):
                self.problem = explain(outcome)
            else:
                self.preview = outcome
            self.updated()

        def work(path: Path, remap: dict[str, Path], progress: Progress) -> CatalogueReport:
            library = self._session.library
            return library.import_catalogue(path, remap=remap, dry_run=True, progress=progress)

        self.preview, self.problem = None, ""
        self._queue.drop("preview")
        if self.path:
            self._queue.submit(
                partial(work, self.path, self.remap), show, failed=show, key="preview"
            )
        self.updated()
