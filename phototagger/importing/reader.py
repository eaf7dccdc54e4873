"""Taking what the workers read into the library."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from pathlib import Path

from phototagger.core.errors import reason
from phototagger.core.files import GONE, File, KeywordSource, SourceKind
from phototagger.core.progress import Progress
from phototagger.importing.faces.stage import can_scan, save_scans
from phototagger.importing.faces.thumbnails import keep_or_add
from phototagger.importing.identity import sidecars
from phototagger.importing.identity.pictures import co_heirs, identify, retouched
from phototagger.importing.identity.settling import settle
from phototagger.importing.keywords import follow_keywords
from phototagger.importing.scanning import new_tasks, tasks_for
from phototagger.importing.schedule import Schedule
from phototagger.importing.skimming import KnownPhotos, plainly_new, take_back
from phototagger.importing.worker import Reading, ReadTask, Update, sources_of, stamp, stamp_on_disk
from phototagger.media.scan import FoundFile, scan
from phototagger.store.folder import Store
from phototagger.store.journal import Edit
from phototagger.store.tables import files
from phototagger.store.tables.keywords import load_sources, save_readings

_FEW = 30  # So many new files are read whole within seconds.
_MOST_ROUNDS = 5  # Enough for a file to be identified, split from one photo and joined to another.


class Reader:
    """Reads files, and keeps count of the photos that were added and updated."""

    def __init__(self, store: Store, schedule: Schedule, searched: Collection[Path] = ()) -> None:
        """`searched` has the folders in which new and missing files were looked for."""
        self._store, self._schedule, self._searched = store, schedule, searched
        self._first_read: set[int] = set()
        self._changed: set[int] = set()
        self._unidentified: list[Update] = []
        self._failed: set[int] = set()
        self._co_heirs: set[tuple[int, int]] = set()

    def skim(self, found: Mapping[str, FoundFile]) -> None:
        """Take in the keywords and fields of the new files, if there are many."""
        with self._store.reading() as db:
            if len(tasks := new_tasks(db, self._searched, found)) <= _FEW:
                return
            known = KnownPhotos(db)

        def save(skims: list[Update]) -> None:
            if new := plainly_new(skims, known, self._store.thumbnails):
                with self._store.editing("read", from_files=True) as edit:
                    now = _still_known(edit, new).items()  # One on screen may be read already.
                    self._save(edit, {file: its for file, its in now if file == its[0].file})

        self._schedule.skim(self._by_photo(tasks), save, self._save_batch)

    def run(self, folders: Collection[Path], found: Mapping[str, FoundFile], skimmed: bool) -> None:
        """Read what changed, and perhaps the pictures of what was `skimmed`.

        Whose a sidecar is depends on which photo is which, so a file whose photo turns out to be
        another is read once more, without its picture.
        """
        for _ in range(_MOST_ROUNDS):
            tasks = tasks_for(self._store, folders, found, skimmed, self._schedule.progress)
            tasks = [task for task in tasks if task.file.id not in self._failed]
            self._schedule.read(self._by_photo(tasks), self._save_batch)
            again = self._identify() or settle(
                self._store, self._first_read, self._co_heirs, self._searched
            )
            again += [task.file for task in tasks if task.found is not found[task.file.path]]
            if not again:
                return
            folders = [*map(Path, {files.folder_of(file) for file in again})]

    def counts(self) -> tuple[set[int], set[int]]:
        """Return the photos that were added, and those that were updated."""
        with self._store.reading() as db:
            photos = {
                f.photo_id for f in files.load_files(db, ids=self._first_read | self._changed)
            }
            theirs = files.load_files(db, photos)
        known = {f.photo_id for f in theirs if f.fingerprint and f.id not in self._first_read}
        return {file.photo_id for file in theirs if file.fingerprint} - known, known

    def _by_photo(self, tasks: list[ReadTask]) -> dict[int, list[ReadTask]]:
        by_photo: dict[int, list[ReadTask]] = {}
        for task in tasks:
            by_photo.setdefault(task.file.photo_id, []).append(task)
        if can_scan(self._store):
            return {photo: _with_faces(its) for photo, its in by_photo.items()}
        return by_photo

    def _save_batch(self, batch: list[tuple[ReadTask, Reading | Exception]]) -> None:
        updates = self._keep_thumbnails([(task, self._reading(task, its)) for task, its in batch])
        with self._store.editing("read", from_files=True) as edit:
            pictures = {reading.columns.get("fingerprint", "") for _, reading in updates}
            gone = {
                file.fingerprint
                for file in files.load_files(edit.db, fingerprints=pictures)
                if file.missing or stamp(file) != stamp_on_disk(Path(file.path))
            }
            plain = {}
            for file, update in _still_known(edit, updates).items():
                picture = update[1].columns.get("fingerprint", file.fingerprint)
                # Whether this is a move or an edit shows only once every file is read.
                if picture != file.fingerprint and (file.fingerprint or picture in gone):
                    self._unidentified.append((update[0], update[1]._replace(faces=None)))
                else:
                    plain[file] = update
            self._save(edit, plain)
            scans = (reading for _, reading in plain.values())
            if found := {it.columns["thumbnail"]: it.faces for it in scans if it.faces is not None}:
                save_scans(edit, self._store, found)

    def _reading(self, task: ReadTask, outcome: Reading | Exception) -> Reading:
        if isinstance(outcome, Exception):  # Without a size it is tried again: a drive may stall.
            failed = KeywordSource([], problem=reason(outcome))
            outcome = Reading(
                {SourceKind.EMBEDDED: failed}, {"size": None, "problem": reason(outcome)}
            )
        if outcome.columns.get("size", 0) is None:
            self._failed.add(task.file.id)
        return outcome

    def _keep_thumbnails(self, updates: list[Update]) -> list[Update]:
        pictures = [reading.columns["fingerprint"] for _, reading in updates if reading.thumbnail]
        earlier = defaultdict(set)
        with self._store.reading() as db:
            for file in files.load_files(db, fingerprints=pictures):
                earlier[file.fingerprint].add(file.thumbnail or "")
        for _, its in updates:
            if its.thumbnail:
                known = earlier[its.columns["fingerprint"]]
                its.columns["thumbnail"] = keep_or_add(self._store.thumbnails, its.thumbnail, known)
        return [(task, reading._replace(thumbnail=None)) for task, reading in updates]

    def _identify(self) -> list[File]:
        """Return the files that turned out to hold another photo than their path had."""
        waiting, self._unidentified = self._unidentified, []
        if not waiting:
            return []
        changes = {
            task.file: task.file._replace(
                shot=its.columns["shot"], thumbnail=its.columns["thumbnail"]
            )
            for task, its in waiting
        }
        retouches = retouched(changes, self._store.thumbnails)
        with self._store.editing("identify", from_files=True) as edit:
            updates = _still_known(edit, waiting)
            pictures = {file: its.columns["fingerprint"] for file, (_, its) in updates.items()}
            before = {f.id: f for f in files.load_files(edit.db, fingerprints=pictures.values())}
            now = identify(edit, pictures, retouches)
            self._co_heirs |= co_heirs(now, pictures, retouches)
            others = {file: now[file] for file in updates if now[file].id != file.id}
            replaced = {
                file: (now[file], task.found, its)
                for file, (task, its) in updates.items()
                if file in others and (file.id not in retouches or now[file].fingerprint)
            }
            sidecars.note_replaced(edit.db, replaced)
            moved = [before[file.id] for file in others.values() if file.id in before]
            sidecars.note_departures(
                edit.db, [file for file in moved if not Path(file.path).exists()]
            )
            self._save(edit, {file: its for file, its in updates.items() if file not in others})
            unread = {"fields": None, "taken_at": None}
            self._save_columns(edit, {now[f]: updates[f][1].columns | unread for f in others})
        return [*others.values()]

    def _save_columns(self, edit: Edit, columns: Mapping[File, Mapping[str, object]]) -> None:
        changed = {}
        for file, its in columns.items():
            if "fingerprint" in its:
                (self._changed if file.fingerprint else self._first_read).add(file.id)
            now = its.get("fingerprint", file.fingerprint), its.get("shot", file.shot)
            is_other = now != (file.fingerprint, file.shot)
            changed[file] = {**its, "settled": False} if is_other else its
        files.update_each(edit, changed)

    def _save(self, edit: Edit, updates: dict[File, Update]) -> None:
        take_back(edit, updates)
        stored = load_sources(edit.db, [file.id for file in updates])
        self._save_columns(edit, {file: its.columns for file, (_, its) in updates.items()})
        readings, first_seen = {}, {}
        for file, (task, reading) in updates.items():
            found = sources_of(task.found)
            fresh = {
                kind: source
                for kind, source in reading.sources.items()
                # A reading from before our own latest write would undo that write.
                if source.problem or stamp(source) == stamp_on_disk(found[kind].path)
            }
            readings[file.id] = {
                kind: GONE for kind in stored[file.id] if kind not in found
            } | fresh
            new = fresh.keys() - stored[file.id].keys() - {SourceKind.EMBEDDED}
            if new:
                first_seen[file] = {kind: (found[kind], fresh[kind]) for kind in new}
        save_readings(edit.db, sidecars.inherited(edit.db, first_seen))
        changed = follow_keywords(edit, {file.photo_id for file in updates}, readings)
        self._changed |= {file.id for file in updates if file.photo_id in changed}


def refresh(store: Store, folders: Collection[Path], progress: Progress) -> dict[str, FoundFile]:
    """Take in what changed in the known files of these folders. Return all that they hold."""
    found = {f.place: f for folder in folders for f in scan(folder, progress, deep=False).files}
    Reader(store, Schedule(progress)).run(folders, found, skimmed=False)
    return found


def orientation_of(store: Store, photo: int) -> int | None:
    """Return the orientation that a sidecar gives the file that shows a photo."""
    with store.reading() as db:
        return next((file.orientation for file in files.load_shown(db, [photo])), None)


def _with_faces(tasks: list[ReadTask]) -> list[ReadTask]:
    """Of one photo's files, have the new still that will show it searched for faces as well."""
    shown = min(tasks, key=lambda task: task.file.precedence)
    is_new = shown.picture and not (shown.file.thumbnail or shown.file.video)
    return [task._replace(faces=is_new and task is shown) for task in tasks]


def _still_known(edit: Edit, updates: list[Update]) -> dict[File, Update]:
    """Pair updates with their files as they are now; another process may have removed some."""
    by_id = {update[0].file.id: update for update in updates}
    known = {file.id: file for file in files.load_files(edit.db, ids=by_id)}
    return {known[file]: update for file, update in by_id.items() if file in known}
