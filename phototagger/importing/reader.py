"""Taking what the workers read into the library."""

from phototagger.core.errors import reason
from phototagger.core.files import GONE, File, KeywordSource, SourceKind
from phototagger.core.progress import Progress
from phototagger.core.workers import Wanted, wanted_first, work_in_batches
from phototagger.importing.identity.pictures import identify
from phototagger.importing.keywords import follow_keywords
from phototagger.importing.worker import Reading, ReadTask, read, sources_of, stamp, stamp_on_disk
from phototagger.store.folder import Store
from phototagger.store.journal import Edit
from phototagger.store.tables import files
from phototagger.store.tables.keywords import load_sources

_Update = tuple[ReadTask, Reading]


class Reader:
    """Reads files, and keeps count of the photos that were added and updated."""

    def __init__(self, store: Store) -> None:
        self.added: set[int] = set()
        self.updated: set[int] = set()
        self._store = store
        self._unidentified: list[_Update] = []

    def run(self, tasks: list[ReadTask], wanted: Wanted, progress: Progress) -> None:
        by_photo: dict[int, list[ReadTask]] = {}
        for task in tasks:
            by_photo.setdefault(task.file.photo_id, []).append(task)
        ordered = wanted_first(by_photo, wanted)
        work_in_batches(read, ordered, self._save_batch, "Reading photos", len(tasks), progress)
        with self._store.editing("identify", from_files=True) as edit:
            updates = _still_known(edit, self._unidentified)
            now = identify(edit, {file: its.columns for file, (_, its) in updates.items()})
            self._save(edit, {now[file]: update for file, update in updates.items()})

    def _save_batch(self, batch: list[tuple[ReadTask, Reading | Exception]]) -> None:
        updates = [(task, self._keep_thumbnail(task, outcome)) for task, outcome in batch]
        with self._store.editing("read", from_files=True) as edit:
            pictures = {reading.columns.get("fingerprint", "") for _, reading in updates}
            known = {file.fingerprint for file in files.load_files(edit.db, fingerprints=pictures)}
            plain = {}
            for file, update in _still_known(edit, updates).items():
                picture = update[1].columns.get("fingerprint", file.fingerprint)
                # Whether this is a move, a copy or an edit shows only once every file is read.
                if picture != file.fingerprint and (file.fingerprint or picture in known):
                    self._unidentified.append(update)
                else:
                    plain[file] = update
            self._save(edit, plain)

    def _keep_thumbnail(self, task: ReadTask, outcome: Reading | Exception) -> Reading:
        if isinstance(outcome, Exception):
            failed = KeywordSource([], *stamp(task.found), reason(outcome))
            columns = {"size": failed.size, "mtime_ns": failed.mtime_ns, "problem": failed.problem}
            return Reading({SourceKind.EMBEDDED: failed}, columns)
        if outcome.thumbnail:
            outcome.columns["thumbnail"] = self._store.thumbnails.add(outcome.thumbnail)
        return outcome._replace(thumbnail=None)

    def _save(self, edit: Edit, updates: dict[File, _Update]) -> None:
        photos = {file.photo_id for file in updates}
        familiar = {file.photo_id for file in files.load_files(edit.db, photos) if file.fingerprint}
        stored = load_sources(edit.db, [file.id for file in updates])
        readings = {}
        files.update_each(edit, {file: its.columns for file, (_, its) in updates.items()})
        for file, (task, reading) in updates.items():
            if "fingerprint" in reading.columns:
                (self.updated if file.photo_id in familiar else self.added).add(file.photo_id)
            found = sources_of(task.found)
            readings[file.id] = {kind: GONE for kind in stored[file.id] if kind not in found} | {
                kind: source
                for kind, source in reading.sources.items()
                # A reading from before our own latest write would undo that write.
                if source.problem or stamp(source) == stamp_on_disk(found[kind].path)
            }
        self.updated |= follow_keywords(edit, photos, readings) & familiar


def _still_known(edit: Edit, updates: list[_Update]) -> dict[File, _Update]:
    """Pair updates with their files as they are now; another process may have removed some."""
    by_id = {update[0].file.id: update for update in updates}
    known = {file.id: file for file in files.load_files(edit.db, ids=by_id)}
    return {known[file]: update for file, update in by_id.items() if file in known}
