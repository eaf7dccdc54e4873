"""Whose a sidecar is, where its name is not enough.

A sidecar that stayed when its photo went is not the next file's of that name. And IMG.xmp beside
the files of several photos is only one's.
"""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path

from phototagger.core.files import GONE, File, KeywordSource, SourceKind, kind_of
from phototagger.core.tags import name_key
from phototagger.importing.worker import Reading, sources_of, stamp, stamp_on_disk
from phototagger.media.formats import SIDECAR
from phototagger.media.scan import FoundFile
from phototagger.store.database import Transaction
from phototagger.store.tables import files
from phototagger.store.tables.keywords import load_sources, save_readings
from phototagger.store.tables.sidecars import LeftSidecar, add_left, drop_left, load_left

_NANOSECONDS = 10**9


def note_departures(db: Transaction, gone: Iterable[File]) -> None:
    """Remember the sidecars that these files left at their paths, where nothing else is now."""

    @cache
    def names_in(folder: str) -> dict[str, str]:
        try:
            return {name_key(entry.name): str(entry) for entry in Path(folder).iterdir()}
        except OSError:
            return {}

    beside = {file: names_in(files.folder_of(file)) for file in gone if file.fingerprint}
    beside = {file: names for file, names in beside.items() if names}
    sources, left = load_sources(db, [file.id for file in beside]), []
    for file, names in beside.items():
        path = Path(file.path)
        endings = SIDECAR, ".json", ".supplemental-metadata.json"
        for name in (owner + ending for owner in (path.name, path.stem) for ending in endings):
            if sidecar := names.get(name_key(name)):
                last = sources[file.id].get(kind_of(path, Path(sidecar)), GONE)
                left += _left(sidecar, file, last)
    _note(db, left)


def note_replaced(
    db: Transaction, replaced: Mapping[File, tuple[File, FoundFile, Reading]]
) -> None:
    """Remember the sidecars that stayed when other pictures took these files' paths.

    Each is given with what is at its path now. A sidecar that has changed came with the new
    picture, unless it is the older of the two and still has all its keywords.
    """
    ids = [*(file.id for file in replaced), *(other.id for other, _, _ in replaced.values())]
    sources, left = load_sources(db, ids), []
    for file, (other, found, reading) in replaced.items():
        for kind, sidecar in sources_of(found).items():
            last, brought = (sources[each.id].get(kind, GONE) for each in (file, other))
            now = reading.sources.get(kind, GONE)
            if kind == SourceKind.EMBEDDED or _is_unchanged(brought, now):
                continue
            is_added_to = (
                last.keywords and {*last.keywords} <= {*now.keywords} and not brought.was_there
            )
            if _is_unchanged(last, now) or (is_added_to and sidecar.mtime_ns < found.mtime_ns):
                left += _left(sidecar.place, file, now)
    _note(db, left)


def _is_unchanged(last: KeywordSource, now: KeywordSource) -> bool:
    return last.was_there and (stamp(last), {*last.keywords}) == (stamp(now), {*now.keywords})


def _left(sidecar: str, file: File, last: KeywordSource) -> list[tuple[File, LeftSidecar]]:
    size, mtime_ns = stamp_on_disk(Path(sidecar))
    if size is None or mtime_ns is None or not file.fingerprint:
        return []
    return [(file, LeftSidecar(sidecar, file.fingerprint, size, mtime_ns, last.keywords))]


def _note(db: Transaction, left: list[tuple[File, LeftSidecar]]) -> None:
    """One that an earlier photo left is still that photo's."""
    known = {(each.name, each.size, each.mtime_ns) for each in load_left(db)} if left else set()
    left = [(f, each) for f, each in left if (each.name, each.size, each.mtime_ns) not in known]
    drop_left(db, [each.name for _, each in left])
    add_left(db, [each for _, each in left])
    # Any sidecar at these files' new places is another, whose lack of a tag is no edit.
    sources = load_sources(db, [file.id for file, _ in left])
    for file, each in left:
        if last := sources[file.id].get(kind := kind_of(Path(file.path), Path(each.name))):
            sources[file.id][kind] = last._replace(size=None, mtime_ns=None, problem=None)
    save_readings(db, sources)


def forget_removed(db: Transaction) -> None:
    """Forget the left sidecars that have since been deleted from their folders."""
    paths = (Path(each.name) for each in load_left(db))
    drop_left(db, [str(path) for path in paths if path.parent.is_dir() and not path.exists()])


class Ownership:
    """The sidecars of the files that a scan found, as far as they are those files' own."""

    def __init__(
        self, db: Transaction, folders: Iterable[Path], found: Mapping[str, FoundFile]
    ) -> None:
        self._db, self._found = db, found
        self._withheld: set[tuple[str, str]] = set()
        self.stale: dict[str, Path] = {}
        """The sidecars that an earlier photo left, by the `name_key` of their paths."""
        left = defaultdict(list)
        for each in load_left(db):
            left[each.size, each.mtime_ns].append(each)
        counts = Counter(sidecar for each in found.values() for sidecar in each.sidecars)
        claims: dict[FoundFile, list[File]] = {
            each: [] for each in counts if counts[each] > 1 or stamp(each) in left
        }
        for file in files.files_inside(db, *folders) if claims else ():
            if file.path in found and not file.missing:
                for sidecar in claims.keys() & found[file.path].sidecars:
                    claims[sidecar].append(file)
        for sidecar, claimants in claims.items():
            records = left[sidecar.size, sidecar.mtime_ns]
            makers = {each.fingerprint for each in records if _is(each, sidecar)}
            if (makers and claimants) or len({file.photo_id for file in claimants}) > 1:
                owners = self._owners(sidecar, claimants, makers)
                others = (file for file in claimants if file.photo_id not in owners)
                self._withheld |= {(file.path, sidecar.place) for file in others}
                if not owners:
                    self.stale[name_key(sidecar.place)] = sidecar.path

    def __getitem__(self, path: str) -> FoundFile:
        found = self._found[path]
        own = tuple(each for each in found.sidecars if (path, each.place) not in self._withheld)
        return found if own == found.sidecars else replace(found, sidecars=own)

    def _owners(self, sidecar: FoundFile, claimants: list[File], makers: set[str]) -> set[int]:
        sources = load_sources(self._db, [file.id for file in claimants])
        kinds = {file: kind_of(Path(file.path), sidecar.path) for file in claimants}
        last = {file: sources[file.id].get(kind, GONE) for file, kind in kinds.items()}
        if makers:  # It is still their photo's, and that of the other half of their pair.
            theirs = files.load_files(self._db, {file.photo_id for file in claimants})
            halves = (f for f in claimants if kinds[f] == SourceKind.SHORT_SIDECAR)
            return {file.photo_id for file in theirs if file.fingerprint in makers} | {
                file.photo_id for file in halves if stamp(last[file]) == stamp(sidecar)
            }

        def claim(file: File) -> tuple[bool, ...]:
            """Who has it keeps it. Else it is the RAW's: Lightroom makes none for the others."""
            return kinds[file] == SourceKind.SIDECAR, last[file].was_there, file.raw, not file.video

        if SourceKind.TAKEOUT in kinds.values():  # One is meant for an upload and its edits.
            return {file.photo_id for file in claimants}
        best = max(map(claim, claimants))
        return {file.photo_id for file in claimants if claim(file) == best}


def _is(left: LeftSidecar, sidecar: FoundFile) -> bool:
    """Given equal sizes and times. A time with a fraction also tells it in a folder that moved."""
    part = os.path.basename if left.mtime_ns % _NANOSECONDS else str
    return name_key(part(left.name)) == name_key(part(sidecar.place))


def inherited(
    db: Transaction, readings: Mapping[File, Mapping[SourceKind, tuple[FoundFile, KeywordSource]]]
) -> dict[int, dict[SourceKind, KeywordSource]]:
    """Return the keywords that these new sidecars only have from an earlier photo, by file id.

    Another program that finds a left sidecar takes it for the new photo's, and adds to it.
    """
    left = {name_key(each.name): each for each in load_left(db)} if readings else {}
    found: dict[int, dict[SourceKind, KeywordSource]] = defaultdict(dict)
    for file, sources in readings.items() if left else ():
        for kind, (sidecar, now) in sources.items():
            if (old := left.get(name_key(sidecar.place))) and {*old.keywords} <= {*now.keywords}:
                pictures = {each.fingerprint for each in files.load_files(db, [file.photo_id])}
                if old.fingerprint not in pictures:
                    found[file.id][kind] = KeywordSource([*old.keywords])
    return found
