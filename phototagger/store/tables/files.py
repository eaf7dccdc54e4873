"""Photos and their files."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import (
    ColumnElement,
    LargeBinary,
    Text,
    and_,
    bindparam,
    case,
    cast,
    delete,
    func,
    insert,
    or_,
    select,
    true,
    update,
)

from phototagger.core.arrays import Ints, Mask, Matrix, Vector
from phototagger.core.files import File, SourceKind
from phototagger.core.shots import LIVE_ID_LENGTH, TIME_LENGTH
from phototagger.store.database import Transaction, among
from phototagger.store.journal import Edit
from phototagger.store.schema import files, keyword_sources, photos
from phototagger.store.tables.roots import Root, load_roots


def load_files(
    db: Transaction,
    photo_ids: Iterable[int] | None = None,
    *,
    ids: Iterable[int] | None = None,
    fingerprints: Iterable[str] | None = None,
    times: Iterable[int] | None = None,
) -> list[File]:
    wanted = {"photo_id": photo_ids, "id": ids, "fingerprint": fingerprints, "mtime_ns": times}
    conditions = (among(files.c[name], its) for name, its in wanted.items() if its is not None)
    return list(_load(db, *conditions))


def load_shown(db: Transaction, photo_ids: Iterable[int]) -> list[File]:
    """Return the file that shows each of these photos, in the order of their ids."""
    shown: dict[int, File] = {}
    for file in sorted(load_files(db, photo_ids), key=lambda f: (f.photo_id, f.precedence)):
        shown.setdefault(file.photo_id, file)
    return [*shown.values()]


def files_inside(
    db: Transaction, *folders: Path, troubled: bool = False, unopened: bool = False
) -> Iterator[File]:
    """Yield the files at any depth under these folders. Use them up before changing any.

    With `troubled`, yield only those whose picture or keywords could not be read, and with
    `unopened` those of which only the name is known.
    """
    unread = select(keyword_sources.c.file_id).where(keyword_sources.c.problem.is_not(None))
    wanted = files.c.problem.is_not(None) | files.c.id.in_(unread) if troubled else true()
    if unopened:
        wanted &= and_(*(each.is_(None) for each in files.c["size", "fingerprint", "problem"]))
    distinct = outermost(folders)
    for root in load_roots(db):
        held = wanted & (files.c.root_id == root.id)
        for folder in distinct:
            if root.path.is_relative_to(folder):
                yield from _load(db, held)
            elif folder.is_relative_to(root.path):
                inner = root.relative(folder)  # "0" is the character after "/".
                yield from _load(db, held, files.c.path > f"{inner}/", files.c.path < f"{inner}0")


def outermost(folders: Iterable[Path]) -> list[Path]:
    """Return the folders that lie in none of the others."""
    distinct = set(folders)
    return sorted(folder for folder in distinct if distinct.isdisjoint(folder.parents))


def folder_prefix(folder: Path) -> str:
    """Return what the path of every file inside a folder starts with."""
    return str(folder).rstrip(os.sep) + os.sep


def folder_of(file: File) -> str:
    return os.path.dirname(file.path)  # noqa: PTH120 (200,000 `Path` objects take seconds to make)


def existing_photos(db: Transaction, ids: Iterable[int]) -> set[int]:
    return set(db.scalars(select(photos.c.id).where(among(photos.c.id, ids))))


def last_photo(db: Transaction) -> int:
    return db.scalar(select(func.max(photos.c.id))) or 0


def field_values(db: Transaction, name: str) -> dict[str, Ints]:
    """Return each value that a metadata field has, with its photos."""
    value = _field(name)
    query = select(value, func.group_concat(files.c.photo_id)).where(value.is_not(None))
    rows = db.execute(query.group_by(value))
    return {text: np.fromstring(photos, np.int64, sep=",") for text, photos in rows}


def _field(name: str) -> ColumnElement[str]:
    return cast(func.json_extract(files.c.fields, f'$."{name}"'), Text)


def add_photos(edit: Edit, count: int) -> Sequence[int]:
    if not count:
        return []
    added = edit.db.scalars(insert(photos).returning(photos.c.id), [{"added_at": edit.at}] * count)
    return sorted(added)


def add_files(edit: Edit, root: Root, new: Sequence[tuple[int, str, bool, bool]]) -> None:
    """Add unread files, each given as its photo, its path, whether RAW, and whether a video."""
    top = len(folder_prefix(root.path))
    rows = [
        {"photo_id": photo, "path": path[top:].replace(os.sep, "/"), "raw": raw, "video": video}
        for photo, path, raw, video in new
    ]
    if rows:
        edit.db.execute(insert(files).values(root_id=root.id), rows)
        edit.touch({photo for photo, *_ in new})


def update_files(edit: Edit, chosen: Sequence[File], **values: Any) -> None:
    if chosen:
        ids = among(files.c.id, (file.id for file in chosen))
        edit.db.execute(update(files).where(ids).values(**values))
        edit.touch({file.photo_id for file in chosen})


def update_each(edit: Edit, values: Mapping[File, Mapping[str, Any]]) -> None:
    """Give each file its own new values."""
    by_columns = defaultdict(list)
    for file, its in values.items():
        by_columns[tuple(its)].append({"file": file.id, **its})
    for rows in by_columns.values():
        edit.db.execute(update(files).where(files.c.id == bindparam("file")), rows)
    edit.touch({file.photo_id for file in values})


def delete_files(edit: Edit, chosen: Sequence[File]) -> None:
    """Forget files, and the photos that are left with none."""
    owners = {file.photo_id for file in chosen}
    edit.db.execute(delete(files).where(among(files.c.id, (file.id for file in chosen))))
    has_file = select(files).where(files.c.photo_id == photos.c.id).exists()
    edit.db.execute(delete(photos).where(among(photos.c.id, owners), ~has_file))
    edit.touch(owners)


def set_missing(edit: Edit, chosen: Sequence[File], missing: bool) -> None:
    update_files(edit, chosen, missing=missing, **{"settled": False} if missing else {})


def load_unsettled(db: Transaction) -> list[File]:
    """Return the files that were read or went missing, and not yet looked at beside the others."""
    return list(_load(db, ~files.c.settled, files.c.missing | files.c.shot.is_not(None)))


def mark_settled(db: Transaction, chosen: Iterable[File]) -> None:
    ids = among(files.c.id, (file.id for file in chosen))
    db.execute(update(files).where(ids).values(settled=True))


def photos_like(db: Transaction, fingerprints: Iterable[str], marks: Collection[str]) -> set[int]:
    """Return the photos with one of these pictures, or whose shot's time or id is among `marks`."""
    like = or_(
        among(files.c.fingerprint, fingerprints),
        among(func.substr(files.c.shot, 1, TIME_LENGTH), marks),
        among(func.substr(files.c.shot, -LIVE_ID_LENGTH), marks),
    )
    return set(db.scalars(select(files.c.photo_id).where(like)))


def sizes_and_times(db: Transaction) -> tuple[set[int | None], set[str]]:
    """Return the sizes of the files whose pictures were read, and the times of their shots."""
    time = func.coalesce(files.c.shot, func.replace(files.c.taken_at, " ", "T"), "")
    is_read = files.c.fingerprint.is_not(None)
    sizes, times = select(files.c.size), select(func.substr(time, 1, TIME_LENGTH))
    return set(db.scalars(sizes.where(is_read))), set(db.scalars(times.where(is_read)))


def forget_sources(db: Transaction, sources: Iterable[tuple[int, SourceKind]]) -> None:
    """Have the next reading of these files' sources count as their first."""
    if rows := [{"file_id": file, "kind": kind} for file, kind in sources]:
        same = (column == bindparam(column.name) for column in keyword_sources.primary_key)
        db.execute(delete(keyword_sources).where(*same), rows)


def _load(db: Transaction, *conditions: ColumnElement[bool]) -> Iterator[File]:
    query = select(files.c.root_id, *files.c[File._fields]).where(*conditions).order_by(files.c.id)
    prefixes = {root.id: folder_prefix(root.path) for root in load_roots(db)}
    for root, path, *rest in db.execute(query):
        yield File(prefixes[root] + path.replace("/", os.sep), *rest)


_BETWEEN_PATHS = "//"  # No relative path holds this.


class Columns(NamedTuple):
    """The files as arrays: 200,000 rows would take seconds. What is unread is 0, empty or NaT."""

    photo: Ints
    raw: Mask
    missing: Mask
    size: Ints
    width: Ints
    height: Ints
    taken_at: NDArray[np.datetime64]
    thumbnail: NDArray[np.bytes_]
    problem: NDArray[Any]
    path: NDArray[Any]
    position: Matrix
    """Latitude and longitude, or NaN."""
    zone: Vector
    """As 530 for +05:30, or NaN."""
    has_shutter: Mask
    video: Mask

    def take(self, chosen: Ints | Mask) -> "Columns":
        return Columns._make(column[chosen] for column in self)


def load_columns(db: Transaction, photo_ids: Iterable[int] | None = None) -> Columns:
    """Return the files that were readable or are unread. A column crosses as one string."""
    wanted = files.c.thumbnail.is_not(None) | files.c.problem.is_(None)
    if photo_ids is not None:
        wanted &= among(files.c.photo_id, photo_ids)
    flags = files.c["raw", "missing", "video"]
    numeric = *files.c["id", "root_id", "photo_id", "size", "width", "height"], *flags
    *numbers, contexts, times, thumbnails, paths = db.execute(
        select(
            *(func.group_concat(func.coalesce(column, 0), type_=Text) for column in numeric),
            func.group_concat(
                func.coalesce(_field("position"), "nan,nan")
                + ","
                + func.coalesce(_field("zone"), "nan")
                + case((_field("shutter").is_(None), ",0"), else_=",1")
            ),
            func.group_concat(func.coalesce(func.substr(files.c.taken_at, 1, 19), "NaT")),
            func.group_concat(func.coalesce(files.c.thumbnail, "")),
            cast(func.group_concat(files.c.path, _BETWEEN_PATHS), LargeBinary),
        ).where(wanted)
    ).one()
    ids, root, photo, size, width, height, raw, missing, video = (
        np.fromstring(text or "", np.int64, sep=",") for text in numbers
    )

    def split(text: str | None, separator: str = ",") -> list[str]:
        return text.split(separator) if text is not None else []

    prefixes = {each.id: folder_prefix(each.path) for each in load_roots(db)}
    native = paths and paths.decode("utf-8", "surrogatepass").replace("/", os.sep)
    places = zip(root.tolist(), split(native, 2 * os.sep), strict=True)
    path = np.array([prefixes[root_id] + relative for root_id, relative in places], object)
    problem = np.full(len(ids), None)
    troubled = select(files.c.id, files.c.problem).where(wanted, files.c.problem.is_not(None))
    for row in db.execute(troubled):
        problem[ids == row.id] = row.problem
    taken_at, thumbnail = np.array(split(times), "M8[s]"), np.array(split(thumbnails), "S16")
    stated = np.fromstring(contexts or "", sep=",").reshape(-1, 4)
    read = size, width, height, taken_at, thumbnail, problem, path
    context = stated[:, :2], stated[:, 2], stated[:, 3] > 0
    return Columns(photo, raw > 0, missing > 0, *read, *context, video > 0)
