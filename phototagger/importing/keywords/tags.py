"""Giving photos the tags that other programs added, and taking off those that they removed."""

from collections.abc import Collection, Mapping

from phototagger.core.files import SourceKind
from phototagger.core.tags import Origin, Pair, State, TagPath, tag_key
from phototagger.importing.keywords.saves import Save, keys_of
from phototagger.importing.keywords.stale import Stale
from phototagger.media.keywords import merge_keywords
from phototagger.store.database import Transaction
from phototagger.store.journal import Edit, WaitingEdits, ever_removed
from phototagger.store.tables.keywords import load_unwritten, mark_unwritten
from phototagger.store.tables.tags import find_tag, load_decisions, paths_of


def carried_tags(db: Transaction, photo_ids: Collection[int]) -> dict[int, set[TagPath]]:
    """Return the keys of each photo's confirmed tags."""
    present = load_decisions(db, photo_ids)
    keys = {tag: tag_key(path) for tag, path in paths_of(db, {tag for _, tag in present}).items()}
    carried: dict[int, set[TagPath]] = {photo: set() for photo in photo_ids}
    for (photo, tag), decision in present.items():
        if decision.state == State.CONFIRMED:
            carried[photo].add(keys[tag])
    return carried


def follow_tags(
    edit: Edit,
    saves: Mapping[int, list[Save]],
    stale: Mapping[Save, Stale],
    carried: Mapping[int, set[TagPath]],
    waiting: WaitingEdits,
) -> set[int]:
    """Return the photos whose tags changed."""
    present, unwritten = load_decisions(edit.db, saves), load_unwritten(edit.db, saves)
    settled = present.keys() | waiting.removed
    settled |= ever_removed(edit.db, [p for p in saves if any(map(_is_unaware, saves[p]))])
    added: list[Pair] = []
    removed: list[Pair] = []
    to_mend = set()
    for photo, its in saves.items():
        gained, lost = _difference(its, stale)
        # A rename or a deletion that waits to be written has left the old name in the files.
        outdated = _unwithdrawn(its) - carried[photo] if photo in unwritten else set()
        outdated = {key for key in outdated & gained.keys() if not find_tag(edit.db, key)}
        added += [(photo, edit.ensure_tag(gained[key])) for key in gained if key not in outdated]
        written = keys_of(tag for save in its for w in save.exchange.writes for tag in w.added)
        for key in lost & carried[photo]:
            pair = photo, find_tag(edit.db, key) or 0
            # A decision made here gives way only to a program that has read it.
            is_known = present[pair].origin == Origin.FILE or key in written
            removed += [pair] * (is_known and pair not in waiting.decided)
        if any(_needs_mending(save, stale[save], lost) for save in its):
            to_mend.add(photo)
    confirmed = [pair for pair in added if pair not in settled]
    edit.decide(confirmed, State.CONFIRMED, Origin.FILE)
    edit.decide(removed, None, Origin.FILE)

    # A changed source may now disagree with the decisions that were made here.
    to_mend |= {photo for (photo, _), made in present.items() if made.origin != Origin.FILE}
    to_mend |= {photo for photo, _ in settled.intersection(added) - present.keys()}
    mark_unwritten(edit.db, to_mend)
    return {photo for photo, _ in confirmed + removed}


def _difference(
    saves: list[Save], stale: Mapping[Save, Stale]
) -> tuple[dict[TagPath, TagPath], set[TagPath]]:
    """Return by key the tags that one photo's sources gained, and those that they lost."""
    returned = {key for save in saves for key in stale[save].returned}
    old = [save.was.keywords for save in saves]
    new = [
        [tag for tag in save.now.keywords if tag_key(tag) not in returned]
        + [tag for tag in was if (key := tag_key(tag)) in returned or key in stale[save].dropped]
        + (was if not save.last.was_there else [])  # A sidecar made anew never had them.
        for save, was in zip(saves, old, strict=True)
    ]
    before, after = ({tag_key(tag): tag for tag in merge_keywords(each)} for each in (old, new))
    # A new sidecar often copies stale tags, so only those that no source had count as gained.
    gained = after.keys() - keys_of(tag for tags in old for tag in tags)
    gained -= keys_of(tag for save in saves for tag in save.reading.withdrawn)
    lost = before.keys() - after.keys()
    for save, was, now in zip(saves, map(keys_of, old), map(keys_of, new), strict=True):
        gained |= set() if save.is_new or save.kind == SourceKind.TAKEOUT else now - was
        lost |= was - now
    gained &= after.keys()
    return {key: tag for key, tag in after.items() if key in gained}, lost - gained


def _is_unaware(save: Save) -> bool:
    """Tell whether a source may bring tags from before removals that no write of ours records."""
    return save.is_retagged and (save.kind == SourceKind.TAKEOUT or save.exchange.is_partial)


def _unwithdrawn(saves: list[Save]) -> set[TagPath]:
    """Return the keys that the next write would have to take out of the sources, if unwanted."""
    held = keys_of(tag for s in saves if s.kind != SourceKind.TAKEOUT for tag in s.was.keywords)
    return held - keys_of(tag for save in saves for tag in save.last.withdrawn)


def _needs_mending(save: Save, stale: Stale, lost: set[TagPath]) -> bool:
    """A tag that one source lost must also be removed from those that still hold it."""
    forgot = save.reading.was_there and {*save.last.withdrawn} - {*save.reading.withdrawn}
    still_holds = lost & keys_of(save.now.keywords)
    return bool(stale.returned or stale.dropped or save.is_mangled or forgot or still_holds)
