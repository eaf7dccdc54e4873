"""Review by tag: page after page of the likeliest photos, each learning from the last."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import NamedTuple, TypeVar

from phototagger.app.browser import Browser
from phototagger.app.jobs.queues import Notifier
from phototagger.app.pages.outings import Outings
from phototagger.app.session import Session
from phototagger.app.views import ALL, View
from phototagger.core.arrays import Ints
from phototagger.core.log import explain
from phototagger.core.records import Candidate, Outing
from phototagger.core.tags import State
from phototagger.core.wording import counted

Found = TypeVar("Found")

YES, NO = State.CONFIRMED, State.REJECTED
_LOOK_AHEAD = 500
_PLAUSIBLE, _CAUTION = 0.15, 0.75


class Scope(NamedTuple):
    """The photos that a review is limited to."""

    title: str
    ids: Ints | None = None


EVERYWHERE = Scope("In all photos")


def title_within(view: View) -> str:
    return f"In “{view.title}”"


class Review:
    def __init__(self, session: Session, browser: Browser, outings: Outings) -> None:
        self.tag = self.status = self.message = ""
        self.share_found = 0.0
        self.page: list[Candidate] = []
        self.marks: list[State | None] = []
        """For each photo of the page. None is skipped."""
        self.seen: set[int] = set()
        """The photos whose picture has appeared. Only those can be decided."""
        self.page_size: Callable[[], int] = lambda: 20
        self.scope, self.scopes = EVERYWHERE, [EVERYWHERE]
        self.turned, self.marked, self.scoped = Notifier(), Notifier(), Notifier()
        self._session, self._browser, self._outings = session, browser, outings
        self._skipped: set[int] = set()
        self._flipped: set[int] = set()
        self._ranked: list[Candidate] = []
        self._last_yield = 1.0
        session.replayed.connect(self._next_page)
        for cause in browser.moved, browser.listed, session.selected:
            cause.connect(self._follow)

    def limit_to(self, scope: Scope) -> None:
        self.scope = scope
        self.scoped()
        self._next_page()

    def resize(self, cell: int) -> None:
        """Show the page's photos at another size, and so more or fewer. Their marks stay."""
        self._session.prefer(review_cell=cell)
        if self.page:
            self.page = self._ranked[: self.page_size()]
            self.marks = [*self.marks, *_first_marks(self.page[len(self.marks) :])][
                : len(self.page)
            ]
            self.turned()
            self.marked()

    def start(self, tag: str, by_photo: bool = False) -> None:
        """A place or an event is reviewed by whole outings, while any is near it."""

        def begin(outings: list[Outing]) -> None:
            if self._browser.view == View("review", tag):
                self._outings.review(tag, outings) if outings else self._next_page()

        self.tag, self.status, self._skipped, self._last_yield = tag, "Looking…", set(), 1.0
        self._turn_to([])
        self._browser.go(View("review", tag))
        by_photo |= self.scope is not EVERYWHERE
        self._ask(lambda: [] if by_photo else self._session.library.outings(tag), begin)

    def mark(self, rows: Iterable[int], mark: State | None) -> None:
        for row in rows:
            self.marks[row] = mark
            self._flipped.add(row)
        self.marked()

    def mark_all(self, right: bool) -> None:
        self._flipped.clear()
        self.right_up_to(len(self.marks) if right else -1)

    def right_up_to(self, row: int) -> None:
        """Mark those up to a photo as right and the rest as wrong, except any marked singly."""
        self._flipped.discard(row)
        for at, its in enumerate(self.marks):
            if at == row or (its and at not in self._flipped):
                self.marks[at] = YES if at <= row else NO
        self.marked()

    def flip(self, rows: Sequence[int]) -> None:
        self.mark(rows, NO if all(self.marks[row] == YES for row in rows) else YES)

    def skip(self, rows: Sequence[int]) -> None:
        self.mark(rows, None if any(self.marks[row] for row in rows) else NO)

    def confirm(self) -> None:
        pairs = [*zip((each.id for each in self.page), self.marks, strict=True)]
        yes, no, skipped = (
            [photo for photo, its in pairs if its == mark and photo in self.seen]
            for mark in (YES, NO, None)
        )
        if self.seen:
            self._skipped.update(skipped)
            later = [mark == YES for mark in self.marks[len(self.marks) // 2 :] if mark]
            self._last_yield = sum(later) / max(len(later), 1)
            self._turn_to([])
            self._session.decide([(self.tag, YES, yes), (self.tag, NO, no)], True, self._next_page)

    def _follow(self, *_: object) -> None:
        """Offer the photos that were last looked at, and choose the narrowest that was meant."""
        listing, selection = self._browser.listing, self._session.selected_ids
        if self._browser.page != "photos":
            return
        self.scopes = [EVERYWHERE]
        if listing.view != ALL and len(listing.ids):
            self.scopes.append(Scope(title_within(listing.view), listing.ids))
        self.scope = self.scopes[-1] if listing.view.id in ("folder", "typed") else EVERYWHERE
        if len(selection) > 1:
            self.scope = Scope(f"In the {len(selection):,} selected", selection)
            self.scopes.append(self.scope)

    def _next_page(self) -> None:
        if self._browser.page == "review":
            review = partial(self._session.library.review, self.tag, among=self.scope.ids)
            self._ask(partial(review, top=_LOOK_AHEAD, skip=set(self._skipped)), self._show)

    def _ask(self, work: Callable[[], Found], then: Callable[[Found], None]) -> None:
        self._session.queries.submit(
            lambda _: work(),
            then,
            failed=lambda error: self._turn_to([], explain(error)),
            key="review",
            first=True,
        )

    def _show(self, ranked: list[Candidate]) -> None:
        catalog = self._session.catalog
        tag = catalog.vocabulary.meant_by(self.tag)
        found = int(catalog.decisions.counts[tag]) if tag else 0
        if (ids := self.scope.ids) is not None:
            found = int(catalog.having("carried", self.tag, catalog.photos.remaining(ids)).sum())
        # Nothing tells how many lie scattered beyond these, so only a lower bound is given.
        chances = (min(each.confidence, self._last_yield) for each in ranked)
        left = int(_CAUTION * sum(chance for chance in chances if chance >= _PLAUSIBLE))
        if not (tag or catalog.descriptor.embed_text):
            outlook = "Mark any that fit: the next page learns from them."
        elif not ranked or (self._last_yield < 0.5 and left < 3):
            outlook = "Few likely photos are left."
        else:
            outlook = f"Probably {left:,} or more are left." if left > 1 and found else ""
        self.status, self.share_found = f"{found:,} found. {outlook}", found / max(found + left, 1)
        but = f", except {counted(len(self._skipped), 'photo')} skipped" if self._skipped else ""
        message = "" if ranked else f"Every photo here has been decided for this tag{but}."
        self._ranked = ranked
        self._turn_to(ranked[: self.page_size()], message)

    def _turn_to(self, page: list[Candidate], message: str = "") -> None:
        self.page, self.message, self.seen = page, message, set()
        self.marks, self._flipped = _first_marks(page), set()
        self.turned()
        self.marked()


def _first_marks(page: list[Candidate]) -> list[State | None]:
    return [YES if each.confidence >= 0.5 else NO for each in page]
