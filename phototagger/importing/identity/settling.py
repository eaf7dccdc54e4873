"""Looking at the files that are new, changed or gone beside the rest, once all have been read."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from itertools import chain
from operator import attrgetter
from pathlib import Path

from phototagger.core.files import File, SourceKind
from phototagger.core.shots import Shot
from phototagger.core.tags import Origin
from phototagger.importing.identity.copies import find_heirs, find_originals, reachable
from phototagger.importing.identity.pairs import find_pairs, is_one_shot
from phototagger.importing.identity.pictures import look_alike
from phototagger.importing.identity.sources import only_read_from
from phototagger.store.database import Transaction
from phototagger.store.derived import Thumbnails
from phototagger.store.folder import Store
from phototagger.store.joining import hand_over, join_photos
from phototagger.store.journal import Edit
from phototagger.store.tables import files
from phototagger.store.tables.keywords import load_sources

_Pairs = list[tuple[File, File]]


def settle(
    store: Store,
    just_read: Collection[int],
    co_heirs: Collection[tuple[int, int]],
    searched: Collection[Path],
) -> list[File]:
    """Split, join and hand over. Return the files that now belong with others than before.

    A missing file was deleted only if a folder around it was `searched`. Else it may have moved.
    Pictures are compared while nothing is locked, so the user's edits need not wait for that.
    """
    with store.reading() as db:
        if not (unsettled := files.load_unsettled(db)):
            return []
        related = _related(db, unsettled)
    new, thumbnails = {file.id for file in unsettled}, store.thumbnails
    present = [file for file in related if not file.missing and file.shot is not None]
    if strangers := _strangers(present, new, just_read, thumbnails):
        with store.editing("split", from_files=True) as edit:
            return _split(edit, _unchanged(edit, strangers))  # The rest waits for their keywords.

    pairs = find_pairs(present, new, thumbnails)
    originals, heirs = [*find_originals(related, new)], [*find_heirs(related, new, thumbnails)]
    with store.editing("join") as edit:
        pairs, originals, heirs = (_unchanged(edit, each) for each in (pairs, originals, heirs))
        hand_over(edit, _photos(originals), keywords=False)
        claims = {f.id: f for f in files.load_files(edit.db, ids=chain(*co_heirs))}
        shared = [(claims[a], claims[b]) for a, b in co_heirs if a in claims and b in claims]
        hand_over(edit, _photos(heirs + shared))
        deleted = _deleted(heirs, searched)
        _join(edit, pairs + deleted, just_read)
        replaced = [gone for gone, heir in deleted if gone.fingerprint == heir.fingerprint]
        files.delete_files(edit, replaced)
        undecided = {gone for gone, _ in heirs} if not searched else set()
        files.mark_settled(edit.db, (file for file in unsettled if file not in undecided))
    return [file for pair in pairs + deleted for file in pair]


def _related(db: Transaction, unsettled: list[File]) -> list[File]:
    """Return all files of the photos that share a folder, a picture or a shot with these."""
    folders = {
        Path(top) for top in {files.folder_of(file) for file in unsettled if not file.missing}
    }
    found = {file.id: file for file in (*unsettled, *files.files_inside(db, *folders))}
    pictures = {file.fingerprint for file in unsettled if file.fingerprint}
    shots = [Shot.of(file) for file in unsettled]
    marks = {mark for shot in shots for mark in (shot.time, shot.live_id) if mark}
    photos = {file.photo_id for file in unsettled} | files.photos_like(db, pictures, marks)
    return sorted(
        (found | {f.id: f for f in files.load_files(db, photos)}).values(), key=attrgetter("id")
    )


def _strangers(
    present: list[File], new: set[int], just_read: Collection[int], thumbnails: Thumbnails
) -> _Pairs:
    """Return the files that only share a name with their photo, each after one that stays."""
    by_photo = defaultdict(list)
    for file in present:
        by_photo[file.photo_id].append(file)
    found = []
    for theirs in by_photo.values():
        if len(theirs) > 1 and any(file.id in new for file in theirs):
            kept, *others = sorted(
                theirs, key=lambda f: (f.id in just_read, f.id in new, f.precedence)
            )
            shot = [kept]
            for file in others:
                # A clock that is corrected in one file does not part what was found to be a pair.
                if any(
                    each.fingerprint == file.fingerprint is not None
                    or is_one_shot(each, file, thumbnails)
                    for each in shot
                ) or (kept.id not in new and look_alike(kept, file, thumbnails)):
                    shot.append(file)
                else:
                    found.append((kept, file))
    return found


def _split(edit: Edit, strangers: _Pairs) -> list[File]:
    """Make each a new photo, to be read again. What was decided stays with the picture shown."""
    theirs = files.load_files(edit.db, {file.photo_id for _, file in strangers})
    sources, leaving = load_sources(edit.db, [f.id for f in theirs]), {f.id for _, f in strangers}
    # IMG.xmp is given out anew, to the RAW if there is one.
    dropped = {
        (file.id, kind)
        for file in theirs
        for kind in sources[file.id]
        if file.id in leaving or kind == SourceKind.SHORT_SIDECAR
    }
    edit.decide(only_read_from(edit.db, theirs, dropped), None, Origin.FILE)
    files.forget_sources(edit.db, dropped)
    files.update_files(edit, theirs, fields=None)
    for (_, file), photo in zip(strangers, files.add_photos(edit, len(strangers)), strict=True):
        files.update_files(edit, [file], photo_id=photo)
        edit.touch([photo])
    return theirs


def _deleted(heirs: _Pairs, searched: Collection[Path]) -> _Pairs:
    """Return one heir for each photo that will not come back. Others only take its tags."""
    tops = tuple(map(files.folder_prefix, reachable(searched)))
    chosen: dict[int, int] = {}
    return [
        (gone, heir)
        for gone, heir in heirs
        if gone.path.startswith(tops)
        and chosen.setdefault(gone.photo_id, heir.photo_id) == heir.photo_id
    ]


def _join(edit: Edit, pairs: _Pairs, just_read: Collection[int]) -> None:
    """Make one photo of each connected group. It keeps the id that has a vector and a history."""
    groups: dict[int, list[File]] = {}
    for pair in pairs:
        group = [*{f for file in pair for f in (*groups.get(file.photo_id, ()), file)}]
        groups |= dict.fromkeys((file.photo_id for file in group), group)

    def kept(group: list[File]) -> int:
        return min((f.id in just_read, f.video, f.raw, f.photo_id) for f in group)[-1]

    join_photos(edit, [(photo, kept(group)) for photo, group in groups.items()])


def _unchanged(edit: Edit, pairs: _Pairs) -> _Pairs:
    """Leave out what another process has changed meanwhile."""
    now = set(files.load_files(edit.db, ids={file.id for pair in pairs for file in pair}))
    return [pair for pair in pairs if now.issuperset(pair)]


def _photos(pairs: Iterable[tuple[File, File]]) -> list[tuple[int, int]]:
    return [*dict.fromkeys((a.photo_id, b.photo_id) for a, b in pairs if a.photo_id != b.photo_id)]
