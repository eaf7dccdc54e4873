"""Skimming: taking the keywords and fields of new files at once, hours ahead of their pictures.

Only its picture tells which photo a file holds. So a file that may hold a known photo is left
alone, and what a skimmed file said is taken back if it turns out to hold another.
"""

from collections.abc import Mapping

from phototagger.core.files import File
from phototagger.core.shots import Shot
from phototagger.core.tags import Origin
from phototagger.importing.identity.sources import every_source, only_read_from
from phototagger.importing.worker import Update, stamp
from phototagger.store.database import Transaction
from phototagger.store.journal import Edit
from phototagger.store.tables import files


class KnownPhotos:
    """What a photo keeps when it is renamed: its time, or without one at least its size."""

    def __init__(self, db: Transaction) -> None:
        self._sizes, self._times = files.sizes_and_times(db)

    def left_out_of(self, skims: list[Update]) -> list[Update]:
        """Return the others, without their shots: those mark a file as ready to be paired."""
        return [
            (task, reading)
            for task, reading in skims
            if not self._may_include(Shot(*reading.columns.pop("shot").split("|")), task.found.size)
        ]

    def _may_include(self, shot: Shot, size: int) -> bool:
        return shot.time in self._times if shot.is_timed else size in self._sizes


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
