"""What must be written for a photo's files to hold its tags, judged from their last readings."""

from collections.abc import Collection, Iterable
from pathlib import Path
from typing import NamedTuple

from phototagger.core.files import File, KeywordSource, SourceKind
from phototagger.core.progress import Progress, quiet
from phototagger.core.tags import State, TagPath, tag_key
from phototagger.media.file_types import can_embed
from phototagger.media.keyword_rules import is_machine_made, merge_keywords
from phototagger.store.database import Transaction
from phototagger.store.files import by_photo, load_files
from phototagger.store.keywords import load_sources, load_unwritten
from phototagger.store.tags import load_decisions, load_tags, tag_paths

_MOST_TO_COMPARE, _A_BATCH = 2000, 100


class Difference(NamedTuple):
    """One file whose keywords are not the photo's tags."""

    file: File
    tags: list[TagPath]
    sources: dict[SourceKind, KeywordSource]


class Pending(NamedTuple):
    photos: int
    failed: dict[int, str]
    """Why the last write failed, by photo."""


def wanted_tags(
    db: Transaction, photo_ids: Collection[int], paths: dict[int, TagPath]
) -> dict[int, list[TagPath]]:
    wanted: dict[int, list[TagPath]] = {photo: [] for photo in photo_ids}
    for (photo, tag), decision in load_decisions(db, photo_ids).items():
        if decision.state == State.CONFIRMED and not is_machine_made(paths[tag]):
            wanted[photo].append(paths[tag])
    return {photo: sorted(tags) for photo, tags in wanted.items()}


def differences(
    db: Transaction, photo_ids: Iterable[int], embed: bool, progress: Progress = quiet
) -> list[Difference]:
    paths, photos, found = tag_paths(load_tags(db)), sorted(photo_ids), []
    for done in range(0, len(photos), _A_BATCH):
        progress("Comparing keywords", done, len(photos))
        wanted = wanted_tags(db, photos[done : done + _A_BATCH], paths)
        # A pair's lost half is no reason to fail for ever.
        chosen = [
            file
            for files in by_photo(load_files(db, wanted)).values()
            for file in files
            if not file.missing or file is files[0]
        ]
        sources = load_sources(db, [file.id for file in chosen])
        candidates = (Difference(file, wanted[file.photo_id], sources[file.id]) for file in chosen)
        found += [each for each in candidates if _differs(each, embed)]
    return found


def pending(db: Transaction, embed: bool, progress: Progress) -> Pending:
    """Count the photos that await a write. Past a few thousand, edited ones are taken to differ."""
    edited = load_unwritten(db)
    compared = set(list(edited)[:_MOST_TO_COMPARE])
    agreeing = compared - {
        each.file.photo_id for each in differences(db, compared, embed, progress)
    }
    failed = {photo: why for photo, why in edited.items() if why and photo not in agreeing}
    return Pending(len(edited) - len(agreeing), failed)


def _differs(each: Difference, embed: bool) -> bool:
    sidecars = [
        last
        for kind, last in each.sources.items()
        if kind != SourceKind.EMBEDDED and last.was_there
    ]
    inside = set(each.sources.get(SourceKind.EMBEDDED, KeywordSource([])).keywords)
    if inside != set(each.tags) and (not sidecars or (embed and can_embed(Path(each.file.path)))):
        return True
    withdrawn = set(stale_inside(each))
    return any(
        (set(last.keywords), set(last.withdrawn)) != (set(each.tags), withdrawn)
        for last in sidecars
    )


def stale_inside(each: Difference) -> list[TagPath]:
    """Return the keywords inside a file that its photo no longer has."""
    inside = each.sources.get(SourceKind.EMBEDDED, KeywordSource([])).keywords
    current = {tag_key(tag) for tag in merge_keywords([each.tags, inside])}
    kept = set(map(tag_key, each.tags))
    return [tag for tag in inside if tag_key(tag) in current - kept]
