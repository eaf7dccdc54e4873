"""The photos nearest to the anchor, and the trail of those that were visited."""

from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import Any, NamedTuple

from phototagger.app.jobs.queues import Notifier
from phototagger.app.session import Session
from phototagger.core.errors import NotDescribed
from phototagger.core.log import explain
from phototagger.core.records import Device, Neighbours, Timing
from phototagger.core.tags import parse_tag
from phototagger.core.wording import shown
from phototagger.library import Catalog, Library

_NO_PHOTO = "Select a photo to see those that look like it."


class Row(NamedTuple):
    """Neighbours as they are shown."""

    captions: dict[int, str]
    """By photo, nearest first."""
    marks: dict[int, str]
    """Of those that moved."""
    note: str


class Sense(NamedTuple):
    """What "near" means, as `Library.neighbours` takes it."""

    metric: str = "learned"
    under: str | None = None


BY_LOOKS = Sense("euclidean")


def row_of(
    catalog: Catalog, photos: Sequence[int], tags: Collection[str], marks: Sequence[str], note: str
) -> Row:
    """Caption each photo with its rank, and with those of the `tags` that it has."""
    captions = {}
    for place, photo in enumerate(photos, 1):
        theirs = catalog.carried_by(photo)
        shared = ", ".join(parse_tag(tag)[-1] for tag in theirs if tag in tags)
        captions[photo] = f"{place}  {'(no tags)' if tags and not theirs else shared}".strip()
    return Row(captions, {p: mark for p, mark in zip(photos, marks, strict=True) if mark}, note)


def arrow(moved: int) -> str:
    return f"{'↑' if moved > 0 else '↓'}{abs(moved)}" if moved else ""


def as_found(catalog: Catalog, found: Neighbours, tags: Collection[str]) -> Row:
    """Mark what re-ranking moved."""
    marks, note = [arrow(each.moved) for each in found.neighbours], ""
    if moved := sum(map(bool, marks)):
        note = f"Moved {moved} of {len(marks)}"
    elif found.timing:
        note = "Kept this order"
    return row_of(catalog, [each.id for each in found.neighbours], tags, marks, note)


class Nearest:
    def __init__(self, session: Session) -> None:
        self.row, self.sense = Row({}, {}, _NO_PHOTO), Sense()
        self.timing: Timing | None = None
        self.without_opencl: Timing | None = None
        """Of the same re-ranking, once `time_without_opencl` has run."""
        self.trail: list[int] = []
        self.in_use: Callable[[], bool] = lambda: False
        """Tells whether the photos have the pointer or the keyboard, and so must not move."""
        self.devices: list[Device] = []
        self.loaded, self.timed, self.devices_found = Notifier(), Notifier(), Notifier()
        self._session, self._incomplete = session, False
        self._of: int | None = None
        self._shared: Collection[str] = ()
        session.selected.connect(lambda: self._load() if session.anchor != self._of else None)
        session.inputs_changed.connect(self._load)
        session.changed.connect(self._catch_up)

    def senses(self) -> dict[Sense, str]:
        headings = self._session.catalog.branch_heads()
        under = {Sense(under=each): f"By {shown(each)}" for each in headings}
        return {Sense(): "By looks and tags", BY_LOOKS: "By looks alone", **under}

    def go_by(self, sense: Sense) -> None:
        self.sense = sense
        self._load()

    def query(self, sense: Sense, rerank: bool, **others: Any) -> Callable[[], Neighbours]:
        """Return the work of finding the anchor's neighbours."""
        session, chosen = self._session, self._session.preferences
        options = sense._asdict()
        options |= {"top": chosen.neighbours, "within": chosen.within or None}
        options |= (chosen.reranking() if rerank else {}) | others
        return partial(session.library.neighbours, session.anchor or 0, **options)

    def time_without_opencl(self) -> None:
        def keep(found: Neighbours) -> None:
            self.without_opencl = found.timing
            self.timed()

        if self.timing and self.timing.opencl and not self.without_opencl:
            work = self.query(self.sense, True, device="cpu")
            self._session.queries.submit(lambda _: work(), keep, key="without OpenCL")

    def visit(self, photo: int) -> None:
        self.trail += filter(None, [self._of])
        self._session.select([photo])

    def go_back(self) -> None:
        self.trail = [photo for photo in self.trail if photo in self._session.catalog.photos]
        if self.trail:
            self._session.select([self.trail.pop()])

    def find_devices(self) -> None:
        """List the devices, which takes seconds and so waits until they are to be shown."""

        def keep(devices: list[Device]) -> None:
            self.devices, chosen = devices, self._session.preferences.device
            if chosen and all(device.name != chosen for device in devices):
                self._session.said(f"{chosen} is gone, so re-ranking uses the best device.")
                self._session.prefer(device="")
            self.devices_found()

        if not self.devices:
            self._session.queries.submit(lambda _: Library.devices(), keep, key="devices")

    def _catch_up(self) -> None:
        """Look again while an import brings new photos, or if the chosen heading is gone.

        Otherwise the photos stay where they are, and only their captions follow the decisions.
        """
        catalog = self._session.catalog
        if self.sense.under and self.sense not in self.senses():
            self.go_by(Sense())
        elif self._incomplete and not (self.in_use() or self._session.queries.has("neighbours")):
            self._load()
        elif photos := [*filter(catalog.photos.__contains__, self.row.captions)]:
            marks = [self.row.marks.get(photo, "") for photo in photos]
            if (row := row_of(catalog, photos, self._shared, marks, self.row.note)) != self.row:
                self.row = row
                self.loaded()

    def _load(self) -> None:
        session = self._session
        self._of, self._incomplete = session.anchor, session.files.has("import")
        session.queries.drop("without OpenCL")
        if not self._of:
            session.queries.drop("neighbours")
            self._show(Row({}, {}, _NO_PHOTO))
            return
        work = self.query(self.sense, session.preferences.rerank)
        session.queries.submit(lambda _: work(), self._found, failed=self._failed, key="neighbours")

    def _found(self, found: Neighbours) -> None:
        row, self._shared = as_found(self._session.catalog, found, found.tags), found.tags
        if not row.captions:
            row = row._replace(note="No other photo is near enough.")
        elif self.sense.under and not found.tags:
            row = row._replace(note="It has no likely tag there, so these go mostly by looks")
        self._show(row, found.timing)

    def _failed(self, error: Exception) -> None:
        early = isinstance(error, NotDescribed)
        self._incomplete |= early
        note = "The import has not described this photo yet." if early else explain(error)
        self._show(Row({}, {}, note))

    def _show(self, row: Row, timing: Timing | None = None) -> None:
        self.row, self.timing, self.without_opencl = row, timing, None
        self.loaded()
