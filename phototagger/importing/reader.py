"""Taking what the workers read into the library."""

from pathlib import Path
from typing import Any, NamedTuple

from phototagger.core.errors import reason
from phototagger.core.files import File, KeywordSource, SourceKind
from phototagger.core.progress import Progress
from phototagger.core.workers import work_in_batches
from phototagger.importing.identity import identify
from phototagger.importing.keywords import GONE, follow_keywords
from phototagger.importing.scanning import stamp
from phototagger.importing.worker import (
    PictureFacts,
    Reading,
    ReadTask,
    Wanted,
    read,
    sources_of,
    wanted_first,
)
from phototagger.store import files
from phototagger.store.folder import Store
from phototagger.store.journal import Edit
from phototagger.store.keywords import load_sources


class _FileUpdate(NamedTuple):
    task: ReadTask
    values: dict[str, Any]
    """The file's new columns; none if only its keywords were read."""
    facts: PictureFacts | None
    sources: dict[SourceKind, KeywordSource]


class Reader:
    """Reads files, and keeps count of the photos that were added and updated."""

    def __init__(self, store: Store) -> None:
        self.added: set[int] = set()
        self.updated: set[int] = set()
        self._store = store
        self._unsettled: list[_FileUpdate] = []

    def run(self, tasks: list[ReadTask], wanted: Wanted, progress: Progress) -> None:
        by_photo: dict[int, list[ReadTask]] = {}
        for task in tasks:
            by_photo.setdefault(task.file.photo_id, []).append(task)
        ordered = wanted_first(by_photo, wanted)
        work_in_batches(read, ordered, self._save_batch, "Reading photos", len(tasks), progress)
        with self._store.database.writing() as db:
            edit = Edit(db, "Recognise moved photos", undoable=False, from_files=True)
            results = _still_known(edit, self._unsettled)
            settled = identify(
                edit, {file: result.facts for file, result in results if result.facts}
            )
            self._save(edit, [(settled[file], result) for file, result in results])

    def _save_batch(self, batch: list[tuple[ReadTask, Reading | Exception]]) -> None:
        results = [self._result(task, outcome) for task, outcome in batch]
        with self._store.database.writing() as db:
            edit = Edit(db, "Read photos", undoable=False, from_files=True)
            pictures = {result.facts.fingerprint for result in results if result.facts}
            familiar = {file.fingerprint for file in files.load_files(db, fingerprints=pictures)}
            plain = []
            for file, result in _still_known(edit, results):
                picture = result.facts.fingerprint if result.facts else file.fingerprint
                # Whether this is a move, a copy or an edit shows only once every file is read.
                if picture != file.fingerprint and (file.fingerprint or picture in familiar):
                    self._unsettled.append(result)
                else:
                    plain.append((file, result))
            self._save(edit, plain)

    def _result(self, task: ReadTask, outcome: Reading | Exception) -> _FileUpdate:
        seen = {"size": task.found.size, "mtime_ns": task.found.mtime_ns}
        if isinstance(outcome, Exception):
            failed = KeywordSource([], *stamp(task.found), reason(outcome))
            sources = {SourceKind.EMBEDDED: failed}
            return _FileUpdate(task, seen | {"problem": failed.problem}, None, sources)
        match outcome.picture:
            case None:
                return _FileUpdate(task, {}, None, outcome.sources)
            case Exception() as error:
                # Without a size the file is tried again: a fault of the drive may pass.
                tried = {"size": None} if isinstance(error, OSError) else seen
                return _FileUpdate(task, tried | {"problem": reason(error)}, None, outcome.sources)
            case facts, jpeg:
                picture = {"thumbnail": self._store.thumbnails.add(jpeg), "problem": None}
                return _FileUpdate(task, seen | picture | facts._asdict(), facts, outcome.sources)

    def _save(self, edit: Edit, results: list[tuple[File, _FileUpdate]]) -> None:
        photos = {file.photo_id for file, _ in results}
        familiar = {file.photo_id for file in files.load_files(edit.db, photos) if file.fingerprint}
        stored = load_sources(edit.db, [file.id for file, _ in results])
        readings = {}
        files.update_each(edit, {file: result.values for file, result in results if result.values})
        for file, result in results:
            if result.facts:
                (self.updated if file.photo_id in familiar else self.added).add(file.photo_id)
            found = sources_of(result.task.found)
            readings[file.id] = {kind: GONE for kind in stored[file.id] if kind not in found} | {
                kind: source
                for kind, source in result.sources.items()
                if source.problem or _is_current(source, found[kind].path)
            }
        self.updated |= follow_keywords(edit, photos, readings) & familiar


def _still_known(edit: Edit, results: list[_FileUpdate]) -> list[tuple[File, _FileUpdate]]:
    """Pair results with their files as they are now; another process may have removed some."""
    ids = [result.task.file.id for result in results]
    known = {file.id: file for file in files.load_files(edit.db, ids=ids)}
    return [
        (known[file], result) for file, result in zip(ids, results, strict=True) if file in known
    ]


def _is_current(source: KeywordSource, path: Path) -> bool:
    """A reading from before our own latest write would undo that write."""
    try:
        status = path.stat()
    except OSError:
        return False
    return stamp(source) == (status.st_size, status.st_mtime_ns)
