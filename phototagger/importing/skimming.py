"""Skimming: taking the keywords and fields of new files at once, hours ahead of their pictures.

Only its picture tells which photo a file holds. So a file that may hold a known photo is left to
be read whole, and what a skimmed file said is taken back if it turns out to hold another.
"""

from collections import defaultdict
from collections.abc import Mapping

from phototagger.core.files import File
from phototagger.core.shots import Shot
from phototagger.core.tags import Origin
from phototagger.importing.identity.pairs import is_one_shot
from phototagger.importing.identity.sources import every_source, only_read_from
from phototagger.importing.worker import Update, stamp
from phototagger.store.database import Transaction
from phototagger.store.derived import Thumbnails
from phototagger.store.journal import Edit
from phototagger.store.tables import files


class KnownPhotos:
    """What a photo keeps when it is renamed: its time, or without one at least its size."""

    def __init__(self, db: Transaction) -> None:
        self._sizes, self._times = files.sizes_and_times(db)

    def may_include(self, file: File) -> bool:
        shot = Shot.of(file)
        return shot.time in self._times if shot.is_timed else file.size in self._sizes


def plainly_new(skims: list[Update], known: KnownPhotos, thumbnails: Thumbnails) -> list[Update]:
    """Return the skims of the photos that are new, and whose files are surely one shot.

    The shot is not kept, since a file that has one counts as ready to be paired.
    """
    by_photo = defaultdict(list)
    for task, reading in skims:
        file = task.file._replace(shot=reading.columns.pop("shot"), size=task.found.size)
        by_photo[file.photo_id].append(file)

    def is_plain(theirs: list[File]) -> bool:
        first, *others = theirs
        is_timed = not others or all(Shot.of(file).is_timed for file in theirs)
        is_one = is_timed and all(is_one_shot(first, file, thumbnails) for file in others)
        return is_one and not any(map(known.may_include, theirs))

    return [(task, its) for task, its in skims if is_plain(by_photo[task.file.photo_id])]


def take_back(edit: Edit, updates: Mapping[File, Update]) -> None:
    """Forget what was skimmed from the files that have since made way for other photos."""
    if others := [
        file
        for file, (task, reading) in updates.items()
        if file.is_skimmed
        and stamp(file) != stamp(task.found)
        and not (file.taken_at and file.taken_at == reading.columns.get("taken_at"))
    ]:
        theirs, sources = (
            files.load_files(edit.db, {f.photo_id for f in others}),
            every_source(others),
        )
        edit.decide(only_read_from(edit.db, theirs, sources), None, Origin.FILE)
        files.forget_sources(edit.db, sources)
