"""The faces that photos' files are to name, and the photos whose files do not name them yet."""

import io
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageFilter

from phototagger.core.arrays import Ints, Mask, Matrix
from phototagger.core.files import File, SourceKind
from phototagger.core.tags import name_key
from phototagger.media.bundles import owner_of
from phototagger.media.regions import Outline, from_field
from phototagger.media.regions.frame import is_same_shape
from phototagger.media.regions.naming import FaceNames, KnownFace
from phototagger.snapshot.index import Index
from phototagger.snapshot.people import SURE, People
from phototagger.snapshot.people.faces import Faces
from phototagger.store import database, journal
from phototagger.store.database import Transaction
from phototagger.store.derived import Thumbnails
from phototagger.store.tables.marks import load_regions
from phototagger.store.tables.regions import former_names, load_outlines
from phototagger.store.tables.tags import TagRow

_SIDE, _LEAST_CORRELATION = 48, 0.7


class FileFaces(NamedTuple):
    """What a file is to say of faces, and what its sources say."""

    known: FaceNames = FaceNames()
    outlines: Mapping[SourceKind, Sequence[Outline]] = {}
    is_unlike_raw: bool = False
    """Whether an IMG.xmp would be about a RAW whose faces are somewhere else."""


class FaceWriting(NamedTuple):
    people: People | None
    thumbnails: Thumbnails

    @classmethod
    def of(cls, index: Index) -> "FaceWriting":
        return cls(index.people(), index.store.thumbnails)

    def load(
        self,
        db: Transaction,
        files: Sequence[File],
        carried: Mapping[int, list[int]],
        rows: Mapping[int, TagRow],
    ) -> dict[int, FileFaces]:
        """Given each photo's tags, return this by file id for those that faces concern."""
        stored = load_outlines(db, [file.id for file in files])
        outlines = {file: from_field(text) for file, text in stored.items()}
        drawn = {file.photo_id: carried[file.photo_id] for file in files if file.id in outlines}
        former = former_names(db, drawn, rows)
        found = {}
        for file in files:
            photo, tags = file.photo_id, carried[file.photo_id]
            faces = [*self._faces(photo, tags, rows)]
            if file.video or not (faces or photo in drawn):
                continue
            names = {
                name_key(other): rows[tag].name for tag in tags for other in rows[tag].synonyms
            }
            names |= {name_key(rows[tag].name): rows[tag].name for tag in tags}
            renamed = {key: rows[tag].name for key, tag in former.get(photo, {}).items()}
            faces = faces if faces and self._shows_faces(file) else []
            raws = (f for f in files if f.photo_id == photo and f.raw and _is_namesake(f, file))
            is_unlike_raw = bool(faces) and not all(map(self._shows_faces, raws))
            known = FaceNames(names, renamed, faces)
            found[file.id] = FileFaces(known, outlines.get(file.id, {}), is_unlike_raw)
        return found

    def _faces(
        self, photo: int, tags: list[int], rows: Mapping[int, TagRow]
    ) -> Iterator[KnownFace]:
        if not (people := self.people) or photo not in people.catalog.photos:
            return
        sure = {box: rows[tag].name for box, tag in people.regions(photo) if tag in tags}
        for face in people.faces.of(photo).tolist():
            box, other = people.faces.box(face), rows.get(int(people.marks.denied[face]))
            denied = {*map(name_key, (other.name, *other.synonyms))} if other else set()
            yield KnownFace(box, sure.get(box, ""), denied, bool(people.marks.ignored[face]))

    def _shows_faces(self, file: File) -> bool:
        """Tell whether a file has the framing of the one in which the faces were found."""
        assert self.people
        shown = self.people.catalog.photos[file.photo_id].thumbnail
        if not (shown and file.thumbnail) or file.problem:
            return False
        return shown == file.thumbnail or _is_framed_alike(self.thumbnails, shown, file.thumbnail)


def _is_namesake(first: File, second: File) -> bool:
    stems = {name_key(file.path.rpartition(".")[0]) for file in (first, second)}
    return len(stems) == 1 and not first.missing


@lru_cache(maxsize=4096)
def _is_framed_alike(thumbnails: Thumbnails, *digests: str) -> bool:
    sizes, details = [], []
    for digest in digests:
        if not (jpeg := thumbnails.read(digest)):
            return False
        sizes.append((image := Image.open(io.BytesIO(jpeg))).size)
        grey = image.convert("L").resize((_SIDE, _SIDE), Image.Resampling.BOX)
        # Detail outlasts a change of tone, but not a crop or a turn.
        detail = np.asarray(grey, float) - np.asarray(grey.filter(ImageFilter.GaussianBlur(2)))
        details.append(detail / (np.linalg.norm(detail) or 1))
    return is_same_shape(*sizes) and bool(np.vdot(*details) >= _LEAST_CORRELATION)


class _InFiles(NamedTuple):
    """The named regions in the library's files, as arrays."""

    head: int
    numbers: dict[str, int]
    """Of the names, by key."""
    photo: Ints
    box: Matrix
    name: Ints
    face: Ints
    """The one of `faces` that each is on, or -1."""
    faces: Faces


def with_unwritten_faces(index: Index) -> set[int]:
    """Return the photos that can be written, and have a sure face that no region names."""
    if not (people := index.people()) or not (sure := people.chances >= SURE).any():
        return set()
    photos, rows = people.catalog.photos, people.catalog.vocabulary.rows
    held = _in_files(index, people.faces)
    on_sure = np.flatnonzero(np.append(sure, False)[held.face])
    count = len(held.numbers)
    spellings = [
        tag * count + held.numbers[key]
        for tag in np.flatnonzero(people.is_person).tolist()
        for key in (map(name_key, (rows[tag].name, *rows[tag].synonyms)) if tag in rows else ())
        if key in held.numbers
    ]
    is_right = np.isin(people.tags[held.face[on_sure]] * count + held.name[on_sure], spellings)
    lacking = sure.copy()
    lacking[held.face[on_sure[is_right]]] = False
    wanted: Mask = np.zeros(photos.size, bool)
    wanted[people.faces.photo[lacking]] = True
    wanted[photos.missing] = wanted[photos.videos] = False

    numbers, folders = photos.folder_numbers
    theirs = set(np.unique(folders[wanted[photos.ids]]).tolist())
    foreign = [n for folder, n in numbers.items() if n in theirs and _is_another_programs(folder)]
    return set(photos.ids[wanted[photos.ids] & ~np.isin(folders, foreign)].tolist())


@lru_cache(maxsize=50_000)
def _is_another_programs(folder: str) -> bool:
    return bool(owner_of(Path(folder)))


def _in_files(index: Index, faces: Faces) -> _InFiles:
    """Read the regions of the photos that changed, or the first time all."""
    last: _InFiles | None = index.memory.get(_InFiles)
    with index.store.reading() as db:
        head = database.head(db)
        changed = journal.news_since(db, last.head).photos if last else None
        regions = [(p, each) for p, its in load_regions(db, changed).items() for each in its]
    if last and not changed and last.faces is faces:
        held = last._replace(head=head)
    else:
        numbers = dict(last.numbers) if last else {}
        keys = (name_key(str(each.value)) for _, each in regions)
        photo = np.array([photo for photo, _ in regions], np.int64)
        box = np.array([each.box for _, each in regions], np.float32).reshape(-1, 4)
        name = np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.int64)
        if last:
            kept = ~np.isin(last.photo, [*(changed or ())])
            photo, name = np.append(last.photo[kept], photo), np.append(last.name[kept], name)
            box = np.vstack([last.box[kept], box])
        held = _InFiles(head, numbers, photo, box, name, faces.at(photo, box), faces)
    index.memory[_InFiles] = held
    return held
