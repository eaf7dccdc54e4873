"""One open library, as all parts of the window share it: its snapshot, selection and threads."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from phototagger.app.jobs.heap import trim_heap
from phototagger.app.jobs.queues import JobQueue, Notifier
from phototagger.core.arrays import Ints
from phototagger.core.errors import Cancelled
from phototagger.core.log import explain
from phototagger.core.progress import Progress
from phototagger.core.tags import State, TagChange
from phototagger.library import Catalog, Library

_POLL_SECONDS, _TRIM_SECONDS, _BACKUP_SECONDS = 0.5, 3, 600

Unsaved = tuple[str, State | None, Ints]


@dataclass(frozen=True)
class Preferences:
    """The window's own choices, which hold for every library."""

    theme: str = "System"
    cell: int = 150
    review_cell: int = 150
    order: str = "newest"
    """One of `Library.sorts`, or "confidence"."""
    neighbours: int = 30
    within: float = 0.0
    """The farthest that a neighbour may lie; 0 for no limit."""
    paper_vote: bool = False
    voters: int = 0
    """0 for the vote's own default."""
    rerank: bool = False
    reranker: str = "default"
    device: str = ""
    offer_siglip: bool = True
    outlines: bool = True
    """Whether the loupe outlines faces."""
    export_folder: str = ""
    export_size: int = 0
    """The long side in pixels; 0 for the originals."""
    editor: str = ""
    """The path of the program that opens photos for editing."""

    def reranking(self) -> dict[str, Any]:
        """Return the options that `Library.neighbours` and `Library.suggest` take for it."""
        return {"rerank": True, "preset": self.reranker, "device": self.device or None}


class Session(ABC):
    """Everything here is used from one thread, apart from the work that it puts in queues."""

    def __init__(self, library: Library, preferences: Preferences) -> None:
        self.library, self.preferences = library, preferences
        self.catalog = self._snapshot()
        self.selection: list[int] = []
        self.selected_ids: Ints = np.empty(0, int)
        """The same, to index with."""
        self.anchor: int | None = None
        """The photo whose neighbours are shown."""
        self.on_screen: Sequence[int] = ()
        self.changed, self.selected, self.replayed = Notifier(), Notifier(), Notifier()
        self.inputs_changed = Notifier()
        """The model, the names or a setting changed, so neighbours and suggestions may differ."""
        self.details_loaded, self.deciding = Notifier(), Notifier()
        self.unsaved: list[Unsaved] = []
        """Decisions on their way to the disk. The window shows them meanwhile."""
        self.said, self.failed = Notifier(), Notifier()
        self._due: dict[Callable[[], object], object] = {}
        self.queues: dict[JobQueue, Callable[[], object]] = {}
        self.edits, self.queries, self.files, self.learning, self.watching = (
            self.new_queue() for _ in range(5)
        )
        # This loads the vectors while the window is built. A query will report what fails.
        self.learning.submit(lambda _: library.undescribed(), failed=lambda _: None)
        self.later(_POLL_SECONDS, self.refresh)
        self.later(0, self._load_details)
        self.later(_BACKUP_SECONDS, self._back_up)

    @abstractmethod
    def start_thread(self, run: Callable[[], None]) -> Callable[[], object]:
        """Start a thread. Return a function that waits for its end."""

    @abstractmethod
    def post(self, function: Callable[[], object], seconds: float = 0) -> None:
        """From any thread, have the session's own call a function after a delay."""

    def new_queue(self) -> JobQueue:
        queue = JobQueue(self.post, self.report)
        self.queues[queue] = self.start_thread(queue.run)
        return queue

    def later(self, seconds: float, function: Callable[[], object], postpone: bool = True) -> None:
        """Call a function once after a delay, which asking again will `postpone`."""

        def call() -> None:
            if self._due.get(function) is call:
                del self._due[function]
                function()

        if postpone or function not in self._due:
            self._due[function] = call
            self.post(call, seconds)

    def select(self, photos: Sequence[int] | Ints, anchor: int | None = None) -> None:
        """Choose what actions apply to. By default the first is the anchor."""
        ids = np.asarray(photos, int)
        anchor = anchor or (int(ids[0]) if len(ids) else None)
        if anchor != self.anchor or not np.array_equal(ids, self.selected_ids):
            self.selection, self.selected_ids, self.anchor = ids.tolist(), ids, anchor
            self.selected()

    def details_of(self, photo: int) -> Mapping[str, str]:
        """Return a photo's rating, caption and the like, or nothing until those have loaded."""
        details = self.catalog.details
        return details.of(photo) if details.is_loaded and photo in self.catalog.photos else {}

    def prefer(self, **choices: Any) -> None:
        if (chosen := replace(self.preferences, **choices)) != self.preferences:
            self.preferences = chosen
            self.inputs_changed()

    def edit(
        self,
        change: Callable[[], object],
        then: Callable[[], object] = tuple,
        shown: Sequence[TagChange] = (),
    ) -> None:
        """Change the library, in order with other edits. Text that `change` returns is said.

        The decisions that it makes are `shown` at once, and taken back if it fails.
        """

        def failed(error: Exception) -> None:
            del self.unsaved[: len(shown)]
            self.deciding()
            self.report(error)

        def done(result: tuple[object, Catalog]) -> None:
            outcome, catalog = result
            del self.unsaved[: len(shown)]
            self._adopt(catalog)
            if isinstance(outcome, str):
                self.said(outcome)
            then()

        if shown:
            self.unsaved += [(tag, state, np.array(photos, int)) for tag, state, photos in shown]
            self.deciding()
        self.edits.submit(lambda _: (change(), self._snapshot()), done, failed=failed)

    def decide(
        self, changes: Sequence[TagChange], review: bool = False, then: Callable[[], object] = tuple
    ) -> None:
        change = partial(self.library.decide, changes, review=review)
        self._edit_and_say(change, then, () if review else changes)

    def confirm_on_selection(self, tags: Sequence[str]) -> None:
        self.decide([(tag, State.CONFIRMED, self.selection) for tag in tags])

    def rate(self, stars: int) -> None:
        self._edit_and_say(partial(self.library.rate, stars, *self.selection))

    def set_caption(self, caption: str, photos: Sequence[int]) -> None:
        self._edit_and_say(partial(self.library.set_caption, caption, *photos))

    def undo(self) -> None:
        self.edit(lambda: (step := self.library.undo()) and f"Undone: {step}", self.replayed)

    def redo(self) -> None:
        self.edit(lambda: (step := self.library.redo()) and f"Redone: {step}", self.replayed)

    def refresh(self) -> None:
        """Take in what jobs and other programs have changed."""
        self.later(_POLL_SECONDS, self.refresh)
        if not self.watching.has("catalog"):
            self.watching.submit(lambda _: self._snapshot(), self._adopt, key="catalog")

    def giving_way(self, progress: Progress) -> Progress:
        """Make background work pause at each report, while the user is waiting for something."""

        def report(stage: str, done: int, total: int) -> None:
            progress(stage, done, total)
            while self.queries.pending or self.edits.pending:
                time.sleep(0.01)
                progress(stage, done, total)

        return report

    def report(self, error: BaseException) -> None:
        self.said("Cancelled.") if isinstance(error, Cancelled) else self.failed(explain(error))

    def close(self) -> None:
        """Stop all work, except that every queued edit is still made."""
        self._due.clear()
        for queue in self.queues:
            if queue is not self.edits:
                queue.drop_all()
            queue.close()
        for wait in self.queues.values():
            wait()
        self.library.close()

    def _edit_and_say(self, change: Callable[[], int], *rest: Any) -> None:
        def caption() -> str | None:
            step = change() and self.library.catalog().undo
            return step.caption if step else None

        self.edit(caption, *rest)

    def _load_details(self) -> None:
        if self.queries.pending:  # The first photos and suggestions come first.
            self.later(0.05, self._load_details)
            return
        self.watching.submit(
            lambda _: self._snapshot().details.load(),
            lambda _: self.details_loaded(),
            key="details",
        )

    def _trim(self) -> None:
        self.watching.submit(lambda _: trim_heap(), key="trim")

    def _back_up(self) -> None:
        self.later(_BACKUP_SECONDS, self._back_up)
        self.files.submit(lambda _: self.library.back_up_changes(), key="backup")

    def _snapshot(self) -> Catalog:
        """Return the catalog, having computed here what painting would otherwise wait for."""
        catalog = self.library.catalog()
        decisions, photos = catalog.decisions, catalog.photos
        _ = decisions.counts, decisions.tagged, decisions.no, decisions.unchecked
        _ = photos.folders, photos.missing
        return catalog

    def _adopt(self, catalog: Catalog) -> None:
        if catalog.head <= (earlier := self.catalog).head:
            return
        self.catalog = catalog
        self.later(_TRIM_SECONDS, self._trim, postpone=False)
        if catalog.photos is not earlier.photos:
            anchor = self.anchor if self.anchor in catalog.photos else None
            self.select(catalog.photos.remaining(self.selected_ids), anchor)
        self.changed()
        if catalog.settings != earlier.settings:
            self.inputs_changed()
