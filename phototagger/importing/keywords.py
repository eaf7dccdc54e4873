"""Following the keywords that other programs keep in files.

Only what changed in a source since its last reading is applied, or a stale field would revive a
removed tag. And a file never overrules a decision that was made here.
"""

from collections.abc import Iterable, Mapping

from phototagger.core.files import GONE, KeywordSource, SourceKind
from phototagger.core.tags import Origin, Pair, State, TagPath, tag_key
from phototagger.importing.details import Sources, follow_details
from phototagger.media.keywords import merge_keywords
from phototagger.store.journal import Edit, removed_unwritten
from phototagger.store.tables.files import load_files
from phototagger.store.tables.keywords import load_sources, mark_unwritten, save_sources
from phototagger.store.tables.tags import find_tag, load_decisions

Readings = Mapping[int, Mapping[SourceKind, KeywordSource]]
"""By file id."""


def follow_keywords(edit: Edit, photo_ids: Iterable[int], readings: Readings) -> set[int]:
    """Store new readings of these photos' sources. Return the photos that it changed."""
    owners = {file.id: file.photo_id for file in load_files(edit.db, photo_ids)}
    old: dict[int, Sources] = {photo: {} for photo in owners.values()}
    new: dict[int, Sources] = {photo: {} for photo in owners.values()}
    stored = load_sources(edit.db, owners)
    for file, photo in owners.items():
        old[photo] |= {(file, kind): source for kind, source in stored[file].items()}
        for kind, reading in readings.get(file, {}).items():
            if reading.problem or reading is GONE:
                last = stored[file].get(kind, GONE)
                reading = reading._replace(keywords=last.keywords, details=last.details)
            stored[file][kind] = reading
        new[photo] |= {(file, kind): source for kind, source in stored[file].items()}
    save_sources(edit.db, stored)
    restated = follow_details(edit, old, new)

    added: list[Pair] = []
    removed: list[Pair] = []
    still_held = set()
    for photo in old:
        gained, lost = _difference(old[photo], new[photo])
        if any(tag_key(path) in lost for each in new[photo].values() for path in each.keywords):
            still_held.add(photo)
        added += [(photo, edit.ensure_tag(path)) for path in gained]
        removed += [(photo, tag) for path in lost if (tag := find_tag(edit.db, path))]
    present = load_decisions(edit.db, old)
    settled = present.keys() | removed_unwritten(edit.db, {photo for photo, _ in added})
    confirmed = [pair for pair in added if pair not in settled]
    dropped = [pair for pair in removed if pair in present and present[pair].origin == Origin.FILE]
    edit.decide(confirmed, State.CONFIRMED, Origin.FILE)
    edit.decide(dropped, None, Origin.FILE)

    # A changed source may now disagree with the decisions that were made here.
    edited = {photo for (photo, _), made in present.items() if made.origin != Origin.FILE}
    mark_unwritten(edit.db, [photo for photo in edited if old[photo] != new[photo]])
    # A tag that one source lost must also be removed from those that still hold it.
    mark_unwritten(edit.db, {photo for photo, _ in dropped} & still_held)
    return restated | {photo for photo, _ in confirmed + dropped}


def _difference(old: Sources, new: Sources) -> tuple[list[TagPath], set[TagPath]]:
    """Return the tags that one photo's sources gained, and the keys of those that they lost."""
    before, after = (
        {tag_key(path): path for path in merge_keywords(each.keywords for each in sources.values())}
        for sources in (old, new)
    )
    # A new sidecar often copies stale tags, so only those that no source had count as gained.
    gained = after.keys() - {tag_key(path) for each in old.values() for path in each.keywords}
    gained -= {tag_key(path) for each in new.values() for path in each.withdrawn}
    lost = before.keys() - after.keys()
    for place, source in old.items():
        was, now = ({tag_key(path) for path in each.keywords} for each in (source, new[place]))
        gained |= now - was
        lost |= was - now
    return [path for key, path in after.items() if key in gained], lost - (gained & after.keys())
