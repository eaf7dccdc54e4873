"""One open library, as the panels share it: its latest snapshot, the selection and the threads."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal

from phototagger.core.errors import Cancelled
from phototagger.core.progress import Progress
from phototagger.core.tags import Origin, State
from phototagger.editing.decisions import TagChange, decide
from phototagger.gui.errors import explain
from phototagger.gui.lane import Lane
from phototagger.gui.preferences import Preferences
from phototagger.gui.thumbnails import Pictures
from phototagger.library import Library
from phototagger.snapshot.catalog import Catalog
from phototagger.snapshot.index import Index
from phototagger.store.folder import Store

_POLL_MS, _BACKUP_MS = 500, 600_000


class Session(QObject):
    changed = Signal()
    """There is a newer `catalog`."""
    selected = Signal()
    outlook_changed = Signal()
    """The model, the names or a setting changed: neighbours and suggestions may differ now."""
    replayed = Signal()
    said = Signal(str)
    failed = Signal(str)

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.index = Index(Store(folder))
        self.library = Library(self.index)
        try:
            self.catalog = self._snapshot()
        except BaseException:
            self.library.close()
            raise
        self.preferences = Preferences.load()
        self.selection: list[int] = []
        self.anchor: int | None = None
        """The photo whose neighbours are shown."""
        self.on_screen: Sequence[int] = ()

        self.pictures = Pictures(self, self.index.store.thumbnails)
        self.edits, self.queries, self.files, self.learning, self.watching = (
            Lane(self) for _ in range(5)
        )
        for lane in self.lanes:
            lane.failed.connect(self.report)
        self._poll = QTimer(self, interval=_POLL_MS)
        self._poll.timeout.connect(self.refresh)
        self._poll.start()
        self._backing_up = QTimer(self, interval=_BACKUP_MS)
        self._backing_up.timeout.connect(
            lambda: self.files.submit(
                lambda _: self.index.store.database.back_up_changes(), key="backup"
            )
        )
        self._backing_up.start()

    @property
    def lanes(self) -> list[Lane]:
        return self.findChildren(Lane)

    def select(self, photos: Sequence[int], anchor: int | None = None) -> None:
        """Choose what actions apply to. By default the strip follows the first."""
        chosen = list(photos), anchor or next(iter(photos), None)
        if chosen != (self.selection, self.anchor):
            self.selection, self.anchor = chosen
            self.selected.emit()

    def prefer(self, **choices: Any) -> None:
        if (chosen := replace(self.preferences, **choices)) != self.preferences:
            self.preferences = chosen
            chosen.save()
            self.outlook_changed.emit()

    def edit(self, change: Callable[[], object], then: Callable[[], object] | None = None) -> None:
        """Change the library, in order with other edits. It shows only once it is on disk."""

        def work(_: object) -> tuple[object, Catalog]:
            return change(), self._snapshot()

        def done(result: tuple[object, Catalog]) -> None:
            outcome, catalog = result
            self._adopt(catalog)
            if isinstance(outcome, str):
                self.said.emit(outcome)
            if then:
                then()

        self.edits.submit(work, done)

    def decide(
        self,
        changes: Sequence[TagChange],
        origin: Origin | None = None,
        then: Callable[[], object] | None = None,
    ) -> None:
        def change() -> str | None:
            return self.index.catalog().undo if decide(self.index, changes, origin) else None

        self.edit(change, then)

    def decide_selection(self, tags: Sequence[str], state: State | None) -> None:
        self.decide([(tag, state, self.selection) for tag in tags])

    def replay(self, *, undo: bool) -> None:
        def change() -> str | None:
            label = self.library.undo() if undo else self.library.redo()
            return label and f"{'Undone' if undo else 'Redone'}: {label}"

        self.edit(change, self.replayed.emit)

    def refresh(self) -> None:
        """Take in what jobs and other programs have changed."""
        if not self.watching.has("catalog"):
            self.watching.submit(lambda _: self._snapshot(), self._adopt, key="catalog")

    def giving_way(self, progress: Progress) -> Progress:
        """Make a chore pause at each report, for as long as the user is waiting for something."""

        def report(stage: str, done: int, total: int) -> None:
            progress(stage, done, total)
            while self.queries.pending or self.edits.pending:
                time.sleep(0.01)
                progress(stage, done, total)

        return report

    def report(self, error: BaseException) -> None:
        if isinstance(error, Cancelled):
            self.said.emit("Cancelled.")
        else:
            self.failed.emit(explain(error))

    def close(self) -> None:
        """Stop all work, except that every queued edit is still made."""
        for timer in self.findChildren(QTimer):
            timer.stop()
        for lane in self.lanes:
            if lane is not self.edits:
                lane.drop_all()
        for lane in self.lanes:
            lane.close()
        self.library.close()

    def _snapshot(self) -> Catalog:
        """Return the catalog, having worked out what the panels will ask of it."""
        catalog = self.index.catalog()
        decisions, photos = catalog.decisions, catalog.photos
        _ = decisions.counts, decisions.tagged, decisions.no, decisions.unchecked
        _ = photos.folders, photos.missing
        return catalog

    def _adopt(self, catalog: Catalog) -> None:
        earlier = self.catalog
        if catalog.head <= earlier.head:
            return
        self.catalog = catalog
        if catalog.photos is not earlier.photos:
            self.pictures.retry()
            anchor = self.anchor if self.anchor in catalog.photos else None
            chosen = np.array(self.selection, int)
            self.select(catalog.photos.remaining(chosen).tolist(), anchor)
        self.changed.emit()
        if catalog.settings != earlier.settings:
            self.outlook_changed.emit()
