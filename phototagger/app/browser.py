"""Where the window is, and the photos that are listed there."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np

from phototagger.app.jobs.learner import Learner
from phototagger.app.jobs.queues import Notifier
from phototagger.app.session import Session
from phototagger.app.timeline import NO_PERIODS, Periods
from phototagger.app.views import ALL, MODEL, PEOPLE, WAITING, View
from phototagger.core.arrays import Ints
from phototagger.core.log import explain
from phototagger.core.records import QueryPart
from phototagger.core.tags import parse_tag
from phototagger.library import Catalog, Library

_MOST_RANKED = 200


class Listing(NamedTuple):
    view: View
    ids: Ints
    captions: Mapping[int, str] = {}
    problem: str = ""
    parts: tuple[QueryPart, ...] = ()
    """How the view's query was read."""
    order: str = ""
    """The sort that the photos are in, if any."""
    periods: Periods = NO_PERIODS

    def of(self, ids: Ints, catalog: Catalog) -> "Listing":
        """Return it with these photos, as far as they exist, and with their dates."""
        ids, by_time = catalog.photos.remaining(ids), self.order in ("newest", "date")
        periods = Periods.of(catalog.photos.taken_at(ids)) if by_time else NO_PERIODS
        return self._replace(ids=ids, periods=periods)


class Browser:
    def __init__(self, session: Session, learner: Learner) -> None:
        self.view, self.listing = ALL, Listing(ALL, np.empty(0, int))
        self.row, self.in_loupe, self._comparing = -1, False, False
        self._once_listed: Callable[[], object] = tuple
        self.moved, self.listed = Notifier(), Notifier()
        self._session, self._learner = session, learner
        session.changed.connect(self._refresh)
        session.selected.connect(self._find_row)
        learner.surveyed.connect(self._surveyed)

    @property
    def page(self) -> str:
        if self.view.id in ("waiting", "review", "outings", "people", "model"):
            return self.view.id
        if self.view.id == "stretches":
            return "outings"
        if self._comparing:
            return "compare"
        return "photos" if self._session.catalog.roots else "welcome"

    @property
    def when_empty(self) -> str:
        view, session = self.listing.view, self._session
        if view == ALL and session.files.has("import"):
            return "Looking for photos…"
        text = view.kind.when_empty
        if view.id == "typed" and not session.catalog.descriptor.embed_text:
            text += " Searching by description needs the SigLIP model (Settings)."
        return self.listing.problem or text

    def go(self, view: View, then: Callable[[], object] = tuple) -> None:
        """Go to a view, and `then` do something once its photos are listed."""
        self._once_listed = then
        self._open(view)
        self.moved()

    def show_similar(self, photo: int | Path) -> None:
        path = photo if isinstance(photo, Path) else self._session.catalog.photos.path(photo)
        self.go(View("similar", str(path)))

    def show_among(self, view: View, photos: Ints, photo: int) -> None:
        """List these photos, and show one of them in the loupe."""
        self._session.queries.drop("listing")
        self.view = view
        self._show(Listing(view, photos), fresh=True)
        self._session.select(self._session.catalog.photos.remaining(np.array([photo])))
        self.show_loupe()

    def sort_by(self, sort: str) -> None:
        self._session.prefer(order=sort)
        self._open(self.view)

    def show_loupe(self, wanted: bool = True) -> None:
        self._comparing = False
        if self.page != "photos":
            self.view = self.listing.view
        self.in_loupe = wanted and bool(self._session.anchor)
        self.moved()

    def compare(self) -> None:
        """Show the anchor's neighbours large, or go back to the photos."""
        self._comparing = self.page == "photos" and bool(self._session.anchor)
        self.moved()

    def back(self) -> None:
        """Leave the innermost thing: a comparison, a review, a search, the loupe or a page."""
        if self._comparing:
            self.compare()
        elif self.view.id in ("review", "stretches"):
            self.go(WAITING)
        elif self.listing.view.id == "faces" and self.view.id in ("faces", "people"):
            self.go(ALL if self.view == PEOPLE else PEOPLE)
        elif self.view.id == "chunklet" and not self.in_loupe:
            self.go(MODEL)
        elif self.view.is_search and not self.in_loupe:
            self.go(ALL)
        else:
            self.show_loupe(False)

    def step(self, by: int) -> None:
        if len(ids := self.listing.ids):
            self._session.select([int(ids[min(max(self.row + by, 0), len(ids) - 1)])])

    def next_untagged(self) -> None:
        tagged = self._session.catalog.decisions.tagged.take(self.listing.ids, mode="clip")
        if len(rows := np.flatnonzero(~tagged)):
            self.step(rows[np.searchsorted(rows, self.row, "right") % len(rows)] - self.row)
        else:
            self._session.said("Every photo here has a tag.")

    @property
    def _by_confidence(self) -> bool:
        return self._session.preferences.order == "confidence"

    def _open(self, view: View) -> None:
        self.view, self.in_loupe, self._comparing = view, False, False
        if view.id in ("waiting", "doubtful") or self._by_confidence:
            self._learner.want_survey()
        if self.page in ("photos", "welcome"):
            self._load(view, fresh=True)

    def _find_row(self) -> None:
        rows = np.flatnonzero(self.listing.ids == self._session.anchor)
        self.row = int(rows[0]) if len(rows) else self.row

    def _surveyed(self) -> None:
        view, is_untouched = self.view, self.row <= 0 and not self._session.selection[1:]
        if view.id == "doubtful":
            self._load(view, fresh=self.listing.view != view or not len(self.listing.ids))
        elif self._by_confidence and view.query is not None and is_untouched:
            self._load(view, fresh=True)

    def _refresh(self) -> None:
        if self._session.queries.has("listing"):
            return
        view, ids = self.listing.view, self.listing.ids
        if view.query is not None and (self.listing.order or not len(ids)):
            self._load(view, fresh=False)
        else:
            self._show(self.listing, fresh=False)

    def _load(self, view: View, fresh: bool) -> None:
        session, shown = self._session, self.listing.ids
        library, catalog, sort = session.library, session.catalog, session.preferences.order

        def work(_: object) -> Listing:
            if fresh or not view.query or sort == "confidence":
                return _list(library, view, sort)
            # A photo that was just tagged stays in "Untagged", so that nothing moves.
            every, found = library.photo_ids("", sort), _list(library, view, sort)
            return found.of(every[np.isin(every, np.append(found.ids, shown))], library.catalog())

        def done(found: Listing) -> None:
            self._show(found, fresh)
            if session.catalog is not catalog:
                self._refresh()

        def failed(error: Exception) -> None:
            self._show(Listing(view, shown[:0], problem=explain(error)), fresh)

        session.queries.submit(work, done, failed=failed, key="listing")

    def _show(self, found: Listing, fresh: bool) -> None:
        session, was_empty = self._session, not len(self.listing.ids)
        is_whole = session.catalog.photos.holds(found.ids).all()
        self.listing = found if is_whole else found.of(found.ids, session.catalog)
        self.row = -1 if fresh else self.row
        self._find_row()
        self.in_loupe &= bool(session.anchor)
        self.listed(fresh)
        if fresh or was_empty:
            ids, then, self._once_listed = self.listing.ids, self._once_listed, tuple
            session.select(ids[:1])
            then()


def _list(library: Library, view: View, sort: str) -> Listing:
    if view.query is not None:
        ids, parts, ranked = library.find(view.query, "date" if sort == "confidence" else sort)
        if sort == "confidence":
            return Listing(view, library.last_survey().surest_first(ids), parts=parts)
        listing = Listing(view, ids, parts=parts, order="" if ranked else sort)
        return listing.of(ids, library.catalog())
    notes: dict[int, list[str]] = defaultdict(list)
    match view.id:
        case "similar":
            nearest = library.neighbours(Path(view.subject), top=_MOST_RANKED).neighbours
            itself = filter(None, [library.catalog().find(view.subject)])
            notes |= {photo: [] for photo in (*itself, *(each.id for each in nearest))}
        case "chunklet":
            report, number = library.last_training(), int(view.subject.partition(".")[0])
            for chunklet in report.chunklets[number - 1 : number] if report else ():
                notes |= {photo: [] for photo in library.chunklet_photos(chunklet)}
        case "recent":
            for photo, tag, confirmed in library.recent():
                notes[photo].append(("" if confirmed else "not ") + parse_tag(tag)[-1])
        case "doubtful":
            for guess in library.last_survey().doubtful():
                notes.setdefault(guess.photo, [f"{parse_tag(guess.tag)[-1]}?"])
    return Listing(view, np.array([*notes], int), {p: ", ".join(notes[p]) for p in notes})
