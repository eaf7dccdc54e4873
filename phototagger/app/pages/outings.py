"""Deciding whole outings: naming those that have no name, or reviewing a place or an event."""

from collections.abc import Sequence

import numpy as np

from phototagger.app.browser import Browser
from phototagger.app.jobs.queues import Notifier
from phototagger.app.session import Session
from phototagger.app.views import OUTINGS, View
from phototagger.core.log import explain
from phototagger.core.records import Outing
from phototagger.core.tags import State, parse_tag

_NONE = (
    "No outing is waiting for a name. An outing is three or more photos that were taken close"
    " together, so it needs their dates."
)


class Outings:
    def __init__(self, session: Session, browser: Browser) -> None:
        self.tag = self.message = ""
        """The tag under review, if any, and what to say where nothing is listed."""
        self.listed: list[Outing] = []
        self.loaded = Notifier()
        self._session, self._browser = session, browser
        self._names: dict[int, Sequence[str]] = {}
        browser.moved.connect(self._load)

    def review(self, tag: str, outings: list[Outing]) -> None:
        self._browser.go(View("stretches", tag))
        self._show(outings, tag=tag)

    def decide(self, rows: list[int], photos: list[int], tags: Sequence[str], state: State) -> None:
        self._names |= dict.fromkeys(rows, tags)
        self._session.decide([(tag, state, photos) for tag in tags], review=True)

    def answers(self) -> dict[int, str]:
        """Return what stands of the answers that were given here, by row."""
        having, found = self._session.catalog.having, dict[int, str]()
        for row, tags in self._names.items():
            photos = np.array(self.listed[row].photos)
            yes = [parse_tag(tag)[-1] for tag in tags if having("carried", tag, photos).any()]
            no = [f"not {parse_tag(tag)[-1]}" for tag in tags if having("no", tag, photos).any()]
            found[row] = ", ".join(yes or no)
        return found

    def _load(self) -> None:
        def show(outings: list[Outing], message: str = _NONE) -> None:
            if self._browser.view == OUTINGS:
                self._show(outings, message)

        if self._browser.view == OUTINGS:
            show([], "Looking…")
            self._session.queries.submit(
                lambda _: self._session.library.outings(),
                show,
                failed=lambda error: show([], explain(error)),
                key="outings",
            )

    def _show(self, outings: list[Outing], message: str = "", tag: str = "") -> None:
        self.listed, self.message, self.tag, self._names = outings, message, tag, {}
        self.loaded()
