"""Confirming and rejecting tags."""

from collections.abc import Iterable, Sequence
from functools import cache

from phototagger.core.records import Guess
from phototagger.core.tags import Origin, State, TagChange, TagPath
from phototagger.core.wording import shown
from phototagger.snapshot.index import Index
from phototagger.store.tables.files import existing_photos
from phototagger.store.tables.tags import find_tag, recent_decisions

_VERBS = {State.CONFIRMED: "Accept", State.REJECTED: "Reject", None: "Remove"}


def decide(index: Index, changes: Sequence[TagChange], review: bool) -> int:
    """Apply changes as one step to undo. Return how many decisions changed."""
    catalog = index.catalog()
    resolved = [
        (catalog.vocabulary.resolve(tag), state, sorted({catalog.require(ref) for ref in refs}))
        for tag, state, refs in changes
    ]
    resolved = [change for change in resolved if change[2]]
    photos = {photo for *_, theirs in resolved for photo in theirs}
    origin = Origin.REVIEW if review or len(photos) > 1 else Origin.SINGLE
    changed = 0
    with index.store.editing(*_describe(resolved, len(photos))) as edit:
        remaining = existing_photos(edit.db, photos)
        for path, state, theirs in resolved:
            if tag := edit.ensure_tag(path) if state else find_tag(edit.db, path):
                pairs = [(photo, tag) for photo in theirs if photo in remaining]
                changed += edit.decide(pairs, state, origin)
    return changed


def accept_unseen(index: Index, guesses: Iterable[Guess]) -> int:
    """Confirm guesses in bulk, except where someone has decided meanwhile."""
    tag_named = cache(index.catalog().vocabulary.require)
    pairs = {(guess.photo, tag_named(guess.tag)) for guess in guesses}
    with index.store.editing("accept", f"Accept {len(pairs):,} suggestions") as edit:
        remaining = existing_photos(edit.db, {photo for photo, _ in pairs})
        undecided = [pair for pair in pairs - edit.present(pairs).keys() if pair[0] in remaining]
        return edit.decide(undecided, State.CONFIRMED, Origin.BULK)


def _describe(
    changes: list[tuple[TagPath, State | None, list[int]]], photos: int
) -> tuple[str, str]:
    """Return the action and the caption of the undo step."""
    tags, states = ({change[part] for change in changes} for part in (0, 1))
    verb = _VERBS[changes[0][1]] if len(states) == 1 else "Review"
    what = f"“{shown(changes[0][0])}”" if len(tags) == 1 else f"{len(tags)} tags"
    return verb.lower(), f"{verb} {what}" + (f" on {photos:,} photos" if photos > 1 else "")


def recent(index: Index, count: int) -> list[tuple[int, str, bool]]:
    with index.store.reading() as db:
        latest = recent_decisions(db, count)
    catalog = index.catalog()
    return [
        (photo, catalog.vocabulary.text(tag), decision.state == State.CONFIRMED)
        for (photo, tag), decision in latest
        if photo in catalog.photos and tag in catalog.vocabulary.rows
    ]
