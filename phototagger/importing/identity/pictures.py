"""Telling which photo a file holds, after files were moved, renamed, swapped or overwritten."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from pathlib import Path

from phototagger.core.files import File
from phototagger.core.shots import Shot
from phototagger.core.tags import name_key
from phototagger.importing.identity.likeness import alike
from phototagger.importing.identity.sources import every_source, only_read_from
from phototagger.media.attributes import is_there
from phototagger.store.derived import Thumbnails
from phototagger.store.joining import join_photos
from phototagger.store.journal import Edit
from phototagger.store.tables import files, roots


def retouched(changes: Mapping[File, File], thumbnails: Thumbnails) -> set[int]:
    """Return the ids of the files that still show their shot, given each as it was and as it is.

    Retouching keeps the capture time, and a camera that reuses a name does not. Where the time
    proves nothing, the pictures are compared.
    """
    times = Counter(Shot.of(new).time for new in changes.values())

    def is_same(old: File, new: File) -> bool:
        was, now = Shot.of(old), Shot.of(new)
        if was.is_another(now):
            return False
        if was.is_surely(now) and times[now.time] == 1:  # A clock that has stopped gives many.
            return True
        return look_alike(old, new, thumbnails)

    return {old.id for old, new in changes.items() if old.fingerprint and is_same(old, new)}


def look_alike(first: File, second: File, thumbnails: Thumbnails) -> bool:
    if not (first.thumbnail and second.thumbnail):
        return False
    return alike(thumbnails.read(first.thumbnail), thumbnails.read(second.thumbnail))


def identify(
    edit: Edit, pictures: Mapping[File, str], retouches: Collection[int]
) -> dict[File, File]:
    """Rearrange the library so that identity follows the picture, not the path.

    `pictures` has the fingerprint of every file that is new at its path, or whose picture changed.
    Return, for each, the stored file that is now at that path.
    """
    origins = _origins(edit, pictures)
    moved_away = {file.id for file in origins.values()}
    now, unread = {}, {}
    for here in pictures:
        path = Path(here.path)
        root = roots.ensure_root(edit.db, path.parent)
        if origin := origins.get(here):
            roots.place_files(edit.db, root, {origin.id: path})
            files.update_files(edit, [origin], missing=False, raw=here.raw, video=here.video)
            now[here] = origin
        elif here.id in moved_away or (here.fingerprint and here.id not in retouches):
            (photo,) = files.add_photos(edit, 1)
            files.add_files(edit, root, [(photo, here.path, here.raw, here.video)])
            (now[here],) = files.load_files(edit.db, [photo])
        else:
            now[here] = here
            continue
        if here.fingerprint is None:
            unread[here] = now[here]
        elif here.id not in moved_away:
            files.set_missing(edit, [here], True)
    replace_files(edit, unread)
    ids = [file.id for file in now.values()]
    current = {file.id: file for file in files.load_files(edit.db, ids=ids)}
    return {here: current[file.id] for here, file in now.items()}


def co_heirs(
    now: Mapping[File, File], pictures: Mapping[File, str], retouches: Collection[int]
) -> set[tuple[int, int]]:
    """Return the ids of the files that moved, each with another that has as good a claim to be it.

    That is a second copy of its picture, or the retouched one that was left at its path.
    """
    moved = {
        new.fingerprint: new.id for old, new in now.items() if new.fingerprint and new.id != old.id
    }
    unread = {old: new for old, new in now.items() if not new.fingerprint}
    copies = {
        (moved[pictures[old]], new.id) for old, new in unread.items() if pictures[old] in moved
    }
    return copies | {(old.id, new.id) for old, new in unread.items() if old.id in retouches}


def replace_files(edit: Edit, originals: Mapping[File, File]) -> None:
    """Drop second entries for files. Their edits and their other files go to the first's photo."""
    owners = {second.photo_id: first.photo_id for second, first in originals.items()}
    kept = set(owners.values())
    # The first entry knows which of the file's keywords have since been removed here.
    skimmed = every_source(file for file in originals if file.is_skimmed)
    unknown = only_read_from(edit.db, files.load_files(edit.db, owners), skimmed)
    join_photos(edit, [pair for pair in owners.items() if pair[0] not in kept], unknown)
    files.delete_files(edit, [*originals])


def _origins(edit: Edit, pictures: Mapping[File, str]) -> dict[File, File]:
    """Match each file to a stored one with the same picture that has left its own path."""
    overwritten = {file.id for file in pictures}
    departed = defaultdict(list)
    for file in files.load_files(edit.db, fingerprints=set(pictures.values())):
        if file.id in overwritten or file.missing or not is_there(file.path):
            departed[file.fingerprint].append(file)
    origins = {}
    for here, fingerprint in pictures.items():
        if candidates := departed[fingerprint]:
            origins[here] = max(candidates, key=lambda file: _shared_ending(file.path, here.path))
            candidates.remove(origins[here])
    return origins


def _shared_ending(first: str, second: str) -> int:
    """Of several copies of a picture, the one that moved has the most of its path in common."""
    backwards = [Path(name_key(path)).parts[::-1] for path in (first, second)]
    return sum(ours == theirs for ours, theirs in zip(*backwards, strict=False))
