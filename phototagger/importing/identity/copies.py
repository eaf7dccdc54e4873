"""Copies of a picture are photos of their own, but its tags outlive any one of them."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from phototagger.core.files import File
from phototagger.core.shots import Shot
from phototagger.importing.identity.pairs import are_other_frames, base_name
from phototagger.importing.identity.pictures import look_alike
from phototagger.store.derived import Thumbnails


def find_originals(related: list[File], new: set[int]) -> Iterator[tuple[File, File]]:
    """Yield each `new` copy that kept its name, after a file that held the picture before."""
    by_picture = defaultdict(list)
    for file in related:
        if file.fingerprint and not file.missing:
            by_picture[file.fingerprint, base_name(file.path)].append(file)
    for twins in by_picture.values():
        if original := next((file for file in twins if file.id not in new), None):
            yield from ((original, file) for file in twins if file.id in new)


def find_heirs(
    related: list[File], new: set[int], thumbnails: Thumbnails
) -> Iterator[tuple[File, File]]:
    """Yield each file of a missing photo with those that have its picture, if either is `new`.

    An heir is an exact copy, or the same shot retouched or converted on its way.
    """
    present = {file.photo_id for file in related if not file.missing}
    by_picture, by_time = defaultdict(list), defaultdict(list)
    for file in related:
        if file.fingerprint and not file.missing:
            by_picture[file.fingerprint].append(file)
            by_time[Shot.of(file).time].append(file)
    for gone in related:
        if gone.photo_id in present or not gone.fingerprint:
            continue
        shot = Shot.of(gone)
        heirs = by_picture[gone.fingerprint] or [
            file
            for file in (by_time[shot.time] if shot.is_timed else ())
            if _is_remade(gone, file, file.id in new, thumbnails)
        ]
        yield from ((gone, heir) for heir in heirs if gone.id in new or heir.id in new)


def _is_remade(gone: File, file: File, is_new: bool, thumbnails: Thumbnails) -> bool:
    """Under another name, only a fraction of a second tells it from the next frame of a burst."""
    was, now = Shot.of(gone), Shot.of(file)
    if gone.video != file.video or not was.is_surely(now):
        return False
    is_named = base_name(gone.path) == base_name(file.path)
    is_exact = was.fraction and now.fraction and not are_other_frames(gone, file)
    return bool(is_named or (is_new and is_exact)) and look_alike(gone, file, thumbnails)


def reachable(tops: Iterable[Path]) -> list[Path]:
    """Return the folders in which a missing file was deleted, and not just unplugged."""

    def holds_anything(top: Path) -> bool:
        try:
            with os.scandir(top) as entries:
                return any(entries)
        except OSError:
            return False

    return [*filter(holds_anything, tops)]
