"""The photos nearest to the anchor, and the trail of those that were visited."""

from collections.abc import Callable
from functools import partial

from phototagger.app.jobs.queues import Notifier
from phototagger.app.session import Session
from phototagger.core.errors import NotDescribed
from phototagger.core.log import explain
from phototagger.core.records import Device, Neighbours
from phototagger.core.timing import Timing
from phototagger.library import Library

_NO_PHOTO = "Select a photo to see those that look like it."


class Nearest:
    def __init__(self, session: Session) -> None:
        self.captions: dict[int, str] = {}
        """By photo, nearest first."""
        self.note = _NO_PHOTO
        self.timing: Timing | None = None
        self.trail: list[int] = []
        self.in_use: Callable[[], bool] = lambda: False
        """Tells whether the photos have the pointer or the keyboard, and so must not move."""
        self.devices: list[Device] = []
        self.loaded, self.devices_found = Notifier(), Notifier()
        self._session, self._incomplete = session, False
        self._of: int | None = None
        session.selected.connect(lambda: self._load() if session.anchor != self._of else None)
        session.inputs_changed.connect(self._load)
        session.changed.connect(self._catch_up)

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
        """Look again while an import brings new photos."""
        if self._incomplete and not (self.in_use() or self._session.queries.has("neighbours")):
            self._load()

    def _load(self) -> None:
        session, chosen = self._session, self._session.preferences
        self._of, self._incomplete = session.anchor, session.files.has("import")
        if not self._of:
            session.queries.drop("neighbours")
            self._show({}, _NO_PHOTO)
            return
        options = chosen.reranking() if chosen.rerank else {}
        options |= {"top": chosen.neighbours, "within": chosen.within or None}
        work = partial(session.library.neighbours, self._of, **options)
        session.queries.submit(lambda _: work(), self._found, failed=self._failed, key="neighbours")

    def _found(self, found: Neighbours) -> None:
        captions = {
            each.id: f"{place}  ·  {each.distance:.2f}"
            + (f"  {'↑' if each.moved > 0 else '↓'}{abs(each.moved)}" if each.moved else "")
            for place, each in enumerate(found.neighbours, 1)
        }
        self.timing, note = found.timing, "Rank and distance. Ctrl+click selects."
        if moved := sum(bool(each.moved) for each in found.neighbours):
            note = f"Re-ranking moved {moved} of {len(captions)}"
        elif found.timing:
            note = "Re-ranking kept this order"
        self._show(captions, note if captions else "No other photo is near enough.")

    def _failed(self, error: Exception) -> None:
        early = isinstance(error, NotDescribed)
        self._incomplete |= early
        self._show({}, "The import has not described this photo yet." if early else explain(error))

    def _show(self, captions: dict[int, str], note: str) -> None:
        self.captions, self.note = captions, note
        self.loaded()
