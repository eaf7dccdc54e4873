"""What must be written for a photo's files to hold its edits, going by their last readings."""

from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from phototagger.core.files import GONE, File, KeywordSource, SourceKind
from phototagger.core.progress import Progress, quiet
from phototagger.core.records import Failure, Pending
from phototagger.core.tags import State, TagPath, tag_key
from phototagger.exporting.faces import FaceWriting, FileFaces, with_unwritten_faces
from phototagger.media.embed.edit import unmet
from phototagger.media.formats import can_embed
from phototagger.media.keywords import is_machine_made, merge_keywords, unique
from phototagger.media.regions.naming import FaceNames, renaming
from phototagger.snapshot.index import Index
from phototagger.store.database import Transaction
from phototagger.store.tables.details import load_edited
from phototagger.store.tables.files import load_files
from phototagger.store.tables.keywords import load_sources, load_unwritten
from phototagger.store.tables.tags import load_decisions, load_tags, tag_paths

_MOST_TO_COMPARE, _A_BATCH = 2000, 100


class Difference(NamedTuple):
    """One file whose keywords are not the photo's tags, or that lacks a detail or a face."""

    file: File
    tags: list[TagPath]
    sources: dict[SourceKind, KeywordSource]
    headings: frozenset[TagPath]
    """The keys of the tags that are marked as headings."""
    details: Mapping[str, str] = {}
    """The rating and the caption, if they were edited here. No other is ever written."""
    faces: FileFaces = FileFaces()

    def lacking(self, source: KeywordSource) -> dict[str, str]:
        """Return the details that a source must be given. A silent sidecar shows the photo's."""
        inside = self.sources.get(SourceKind.EMBEDDED, GONE)
        return unmet(self.details, {**inside.details, **source.details})

    def names_in(self, kind: SourceKind) -> FaceNames:
        is_raws = kind == SourceKind.SHORT_SIDECAR and self.faces.is_unlike_raw
        return self.faces.known._replace(faces=()) if is_raws else self.faces.known

    def lacks_regions(self, kind: SourceKind) -> bool:
        """Tell whether a source's regions must change. A sidecar with none shows the photo's."""
        inside = self.faces.outlines.get(SourceKind.EMBEDDED, ())
        return bool(renaming(self.faces.outlines.get(kind, inside), self.names_in(kind)))

    @property
    def needs_own_sidecar(self) -> bool:
        """Whether its faces must go into an IMG.ext.xmp, as an IMG.xmp cannot take them."""
        is_there = self.sources.get(SourceKind.SIDECAR, GONE).was_there
        return self.faces.is_unlike_raw and not is_there and self.lacks_regions(SourceKind.SIDECAR)


def wanted_ids(
    db: Transaction, photo_ids: Collection[int], paths: dict[int, TagPath]
) -> dict[int, list[int]]:
    """Return the tags that each photo's files are to hold, in the order of their paths."""
    wanted: dict[int, list[int]] = {photo: [] for photo in photo_ids}
    for (photo, tag), decision in load_decisions(db, photo_ids).items():
        if decision.state == State.CONFIRMED and not is_machine_made(paths[tag]):
            wanted[photo].append(tag)
    return {photo: sorted(tags, key=paths.__getitem__) for photo, tags in wanted.items()}


def as_paths(tags: Mapping[int, list[int]], paths: dict[int, TagPath]) -> dict[int, list[TagPath]]:
    return {photo: [paths[tag] for tag in its] for photo, its in tags.items()}


def differences(
    db: Transaction,
    photo_ids: Iterable[int],
    embed: bool,
    faces: FaceWriting,
    progress: Progress = quiet,
) -> list[Difference]:
    paths, photos, found = tag_paths(rows := load_tags(db)), sorted(photo_ids), []
    headings = frozenset(tag_key(paths[tag]) for tag in rows if rows[tag].heading)
    for done in range(0, len(photos), _A_BATCH):
        progress("Comparing keywords", done, len(photos))
        wanted = as_paths(ids := wanted_ids(db, photos[done : done + _A_BATCH], paths), paths)
        # Of a photo's missing files, one is reported, and none if it has a file at hand.
        theirs = sorted(load_files(db, wanted), key=lambda file: file.precedence)
        firsts = {file.photo_id: file for file in reversed(theirs)}
        chosen = [file for file in theirs if not file.missing or file is firsts[file.photo_id]]
        sources = load_sources(db, [file.id for file in chosen])
        edited, named = load_edited(db, wanted), faces.load(db, chosen, ids, rows)
        candidates = (
            Difference(
                f,
                wanted[f.photo_id],
                sources[f.id],
                headings,
                edited.get(f.photo_id, {}),
                named.get(f.id, FileFaces()),
            )
            for f in chosen
        )
        found += [each for each in candidates if _differs(each, embed)]
    return found


def pending(index: Index, progress: Progress) -> Pending:
    """Count the photos that await a write. Past a few thousand, edited ones are taken to differ."""
    catalog, faces, lacking = index.catalog(), FaceWriting.of(index), with_unwritten_faces(index)
    with index.store.reading() as db:
        edited = load_unwritten(db)
        edited |= dict.fromkeys(lacking - edited.keys())
        compared = set(list(edited)[:_MOST_TO_COMPARE])
        differing = differences(db, compared, catalog.settings.embed, faces, progress)
    waiting = edited.keys() - (compared - {each.file.photo_id for each in differing})
    failed = [
        Failure(catalog.photos.path(photo), why)
        for photo, why in edited.items()
        if why and photo in waiting and photo in catalog.photos
    ]
    return Pending(len(waiting), failed)


def _differs(each: Difference, embed: bool) -> bool:
    sidecars = {
        kind: last
        for kind, last in each.sources.items()
        if kind in (SourceKind.SIDECAR, SourceKind.SHORT_SIDECAR) and last.was_there
    }
    inside = each.sources.get(SourceKind.EMBEDDED, GONE)
    is_target = not sidecars or (embed and can_embed(Path(each.file.path)))
    if is_target and (not holds(inside, each, []) or each.lacks_regions(SourceKind.EMBEDDED)):
        return True
    if each.needs_own_sidecar or any(map(each.lacks_regions, sidecars)):
        return True
    withdrawn = stale_inside(each)
    return not all(holds(last, each, withdrawn) for last in sidecars.values())


def holds(source: KeywordSource, each: Difference, withdrawn: list[TagPath]) -> bool:
    """Tell whether a source's keywords and details are as they should be."""
    has_tags = (set(source.keywords), set(source.withdrawn)) == (set(each.tags), set(withdrawn))
    return has_tags and not each.lacking(source)


def stale_inside(each: Difference) -> list[TagPath]:
    """Return the keywords inside a file, or in its Takeout JSON, that its photo no longer has."""
    kinds = SourceKind.EMBEDDED, SourceKind.TAKEOUT
    inside = unique(tag for kind in kinds for tag in each.sources.get(kind, GONE).keywords)
    current = {tag_key(tag) for tag in merge_keywords([each.tags, inside])}
    kept = set(map(tag_key, each.tags))
    return [tag for tag in inside if tag_key(tag) in current - kept]
