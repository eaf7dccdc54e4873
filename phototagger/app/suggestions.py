"""The suggested tags of the selection. A decided row stays put until the selection moves."""

from collections.abc import Callable
from functools import partial

import numpy as np

from phototagger.app.jobs.queues import Notifier
from phototagger.app.session import Preferences, Session
from phototagger.core.arrays import Ints, Mask
from phototagger.core.errors import NotDescribed
from phototagger.core.log import explain
from phototagger.core.records import Suggestion
from phototagger.core.tags import State
from phototagger.core.wording import CTRL
from phototagger.library import Library

MOST_SUGGESTIONS, MOST_SUBJECTS = 9, 3


class Suggested:
    def __init__(self, session: Session) -> None:
        self.shown: list[Suggestion] = []
        self.note, self.highlighted = "", 0
        self.in_use: Callable[[], bool] = lambda: False
        """Tells whether the pointer is on the rows, which must not change under it."""
        self.loaded, self.marked = Notifier(), Notifier()
        self._session, self._ask_again = session, False
        self._photos: Ints = np.empty(0, int)
        self._having: dict[str, tuple[Mask, Mask]] = {}
        session.selected.connect(self._load)
        session.inputs_changed.connect(self._reconsider)
        session.replayed.connect(self._reconsider)
        session.changed.connect(self._changed)
        session.deciding.connect(self.marked)

    def states(self) -> list[str]:
        """Return `open`, `accepted` or `rejected` for each row, or none if they are outdated."""
        states = []
        for row in self.shown if self._photos is self._session.selected_ids else ():
            yes, no = self._decided(row.tag)
            settled = "accepted" if yes.sum() > no.sum() else "rejected"
            states.append(settled if (yes | no).all() else "open")
        return states

    def decide(self, accept: bool, position: int | None = None) -> None:
        """Decide one row, by default the highlighted one, and highlight the next that is open."""
        position, states = self.highlighted if position is None else position, self.states()
        if position < len(states):
            self.highlighted = [*states, "open"].index("open", position + 1)
            self._decide([self.shown[position]], State.CONFIRMED if accept else State.REJECTED)

    def accept_all(self) -> None:
        rows = zip(self.shown, self.states(), strict=False)
        own = [row for row, state in rows if state == "open" and not row.starter]
        self._decide(own, State.CONFIRMED)

    def dismiss(self, position: int) -> None:
        """Never offer this starter subject again."""
        library, subject = self._session.library, self.shown[position].tag
        self._session.edit(lambda: library.set_never_suggest(subject), self._load)
        self._session.said(f"“{subject}” will not be offered again. {CTRL}Z brings it back.")

    def move_highlight(self, by: int) -> None:
        self.highlighted = max(min(self.highlighted + by, len(self.shown) - 1), 0)
        self.marked()

    def _decided(self, tag: str) -> tuple[Mask, Mask]:
        """Tell which of the photos have a tag, and which have it rejected."""
        if tag not in self._having:
            having, ids = self._session.catalog.having, self._photos
            self._having[tag] = having("carried", tag, ids), having("no", tag, ids)
        yes, no = self._having[tag]
        for its, state, photos in self._session.unsaved:
            if its == tag:
                theirs = np.isin(self._photos, photos)
                yes, no = (
                    np.where(theirs, state == State.CONFIRMED, yes),
                    np.where(theirs, state == State.REJECTED, no),
                )
        return yes, no

    def _decide(self, rows: list[Suggestion], state: State) -> None:
        """Decide for the photos that are still open. If none is, change them all."""
        undecided = {row.tag: self._photos[~np.logical_or(*self._decided(row.tag))] for row in rows}
        every = self._session.selection
        self._session.decide([(t, state, p.tolist() or every) for t, p in undecided.items()])

    def _changed(self) -> None:
        session, self._having = self._session, {}
        self.marked()
        if self._ask_again and not session.queries.has("suggestions"):
            self._load()
        else:
            session.later(0, self._vote_ahead)

    def _vote_ahead(self) -> None:
        """The first vote after a decision is the slow one, so take it before the next click."""
        session = self._session
        if session.selection and not any(
            [session.queries.pending, session.edits.pending, session.files.has("import")]
        ):
            work = partial(_suggest, session.library, session.selection[:1], session.preferences)
            session.queries.submit(lambda _: work(), failed=lambda _: None, key="first vote")

    def _reconsider(self) -> None:
        if not (self.in_use() and self.shown):
            self._load()

    def _load(self) -> None:
        session, photos, chosen = self._session, self._session.selection, self._session.preferences
        ids = session.selected_ids
        session.queries.drop("first vote")
        session.queries.submit(
            lambda _: _suggest(session.library, photos, chosen) if photos else ([], ""),
            lambda found: self._show(ids, *found, ask_again=bool(photos) and not found[0]),
            failed=lambda error: self._show(ids, [], explain(error), ask_again=False),
            key="suggestions",
            first=True,
        )

    def _show(self, photos: Ints, rows: list[Suggestion], note: str, ask_again: bool) -> None:
        self._photos, self._ask_again, self._having = photos, ask_again, {}
        self.shown, self.note, self.highlighted = rows, note, 0
        self.loaded()
        self.marked()


def _suggest(
    library: Library, photos: list[int], chosen: Preferences
) -> tuple[list[Suggestion], str]:
    """Return the suggestions, with what to say about them."""
    vote, k, note = "paper" if chosen.paper_vote else "weighted", chosen.voters, ""
    try:
        if len(photos) > 1:
            found = library.suggest_jointly(photos, vote=vote, voters=k)[:MOST_SUGGESTIONS]
        else:
            (own,) = library.suggest(*photos, vote=vote, voters=k, wait=False)
            found = sorted(own.suggestions[:MOST_SUGGESTIONS], key=lambda each: each.starter)
            found += own.subjects[:MOST_SUBJECTS]
    except NotDescribed:
        return [], "Suggestions follow once the import has described this."
    for path in [path for each in found for path in each.because][:1]:
        library.catalog().find(path)  # The first look-up indexes every path: not while painting.
    if not found and library.catalog().decisions.tagged.any():
        note = f"No other tag reaches {library.settings.threshold:.0%}, the threshold in Settings."
    elif not found:
        note = "Tag a few photos, and suggestions for the others appear here."
    return found, note
