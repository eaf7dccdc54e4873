"""Confirming and rejecting tags."""

from collections.abc import Iterable, Sequence
from functools import cache

from phototagger.core.records import Guess
from phototagger.core.tags import Origin, State, TagPath, format_tag
from phototagger.snapshot.catalog import PhotoRef
from phototagger.snapshot.index import Index
from phototagger.store.files import existing_photos
from phototagger.store.journal import Edit
from phototagger.store.tags import find_tag

TagChange = tuple[str, State | None, Iterable[PhotoRef]]
"""A tag, its new state (None for unknown), and the photos."""

_VERBS = {State.CONFIRMED: "Accept", State.REJECTED: "Reject", None: "Remove"}


def decide(index: Index, changes: Sequence[TagChange], origin: Origin | None = None) -> int:
    """Apply changes as one step to undo. Return how many decisions changed.

    By default, a verdict on several photos counts as a review of that tag: unlike one photo that
    someone tags, they are not assumed to lack the tags that they were not given.
    """
    catalog = index.catalog()
    resolved = [
        (catalog.vocabulary.resolve(tag), state, sorted({catalog.require(ref) for ref in refs}))
        for tag, state, refs in changes
    ]
    resolved = [verdict for verdict in resolved if verdict[2]]
    photos = {photo for *_, theirs in resolved for photo in theirs}
    origin = origin or (Origin.SINGLE if len(photos) == 1 else Origin.REVIEW)
    changed = 0
    with index.store.database.writing() as db:
        edit = Edit(db, _label(resolved, len(photos)))
        remaining = existing_photos(db, photos)
        for path, state, theirs in resolved:
            if tag := edit.ensure_tag(path) if state else find_tag(db, path):
                pairs = [(photo, tag) for photo in theirs if photo in remaining]
                changed += edit.decide(pairs, state, origin)
    return changed


def accept_unseen(index: Index, guesses: Iterable[Guess]) -> int:
    """Confirm guesses in bulk, except where someone has decided meanwhile."""
    tag_named = cache(index.catalog().vocabulary.require)
    pairs = {(guess.photo, tag_named(guess.tag)) for guess in guesses}
    with index.store.database.writing() as db:
        edit = Edit(db, f"Accept {len(pairs):,} suggestions")
        remaining = existing_photos(db, {photo for photo, _ in pairs})
        undecided = [pair for pair in pairs - edit.present(pairs).keys() if pair[0] in remaining]
        return edit.decide(undecided, State.CONFIRMED, Origin.BULK)


def _label(changes: list[tuple[TagPath, State | None, list[int]]], photos: int) -> str:
    tags, states = ({verdict[part] for verdict in changes} for part in (0, 1))
    verb = _VERBS[changes[0][1]] if len(states) == 1 else "Review"
    what = f"“{format_tag(changes[0][0])}”" if len(tags) == 1 else f"{len(tags)} tags"
    return f"{verb} {what}" + (f" on {photos:,} photos" if photos > 1 else "")
