"""Photos' details: what their files say, and what was edited here."""

import json
from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Text, bindparam, func, select, update

from phototagger.store.database import Transaction, among
from phototagger.store.schema import details, files

FACES = "faces"
"""The detail that holds a photo's `marks`. Unlike the others, it stands in for no field."""

_IS_FIELD = details.c.name != FACES
_Values = dict[int, list[str | None]]


class EditedDetail(NamedTuple):
    value: str
    at: float
    original: str | None


def load_rows(db: Transaction, photo_ids: Iterable[int], name: str) -> dict[int, EditedDetail]:
    chosen = among(details.c.photo_id, photo_ids), details.c.name == name
    rows = db.execute(select(details.c.photo_id, *details.c[EditedDetail._fields]).where(*chosen))
    return {photo: EditedDetail(*rest) for photo, *rest in rows}


def load_edited(db: Transaction, photo_ids: Iterable[int]) -> dict[int, dict[str, str]]:
    """Return the values that were given here, by photo and name. "" is one that was cleared."""
    found: dict[int, dict[str, str]] = {}
    query = select(*details.c["photo_id", "name", "value"])
    for row in db.execute(query.where(among(details.c.photo_id, photo_ids), _IS_FIELD)):
        found.setdefault(row.photo_id, {})[row.name] = row.value
    return found


def load_values(db: Transaction, photo_ids: Collection[int], names: Sequence[str]) -> _Values:
    """Return these fields of each photo. A value that was given here stands in for the files'."""
    found = _stated(db, photo_ids, names)
    for photo, edited in load_edited(db, photo_ids).items():
        found[photo] = [edited.get(*each) for each in zip(names, found[photo], strict=True)]
    return found


def keep_originals(db: Transaction, photo_ids: Iterable[int]) -> None:
    """Remember what the files say of the edited details, before they are first written."""
    first = among(details.c.photo_id, photo_ids), details.c.original.is_(None), _IS_FIELD
    rows = db.execute(select(details.c.photo_id, details.c.name).where(*first)).all()
    for name in {row.name for row in rows}:
        stated = _stated(db, [row.photo_id for row in rows if row.name == name], [name])
        same = details.c.photo_id == bindparam("photo"), details.c.name == name
        originals = [{"photo": photo, "original": its or ""} for photo, (its,) in stated.items()]
        db.execute(update(details).where(*same), originals)


def _stated(db: Transaction, photo_ids: Collection[int], names: Sequence[str]) -> _Values:
    """The file that stands for a photo comes first, then its others. They cross as one string."""
    # SQLite gives an array only for several paths, so one that matches nothing ends the list.
    values = func.json_extract(
        func.coalesce(files.c.fields, func.json_object()), *(f'$."{n}"' for n in names), "$._"
    )
    order = files.c["missing", "video", "raw"]
    row = func.printf("[%d,%d,%d,%d,%s]", *order, files.c.photo_id, values)
    query = select(func.group_concat(row, type_=Text)).where(among(files.c.photo_id, photo_ids))
    rows: list[Any] = json.loads(f"[{db.scalar(query) or ''}]")
    found: _Values = {}
    for *_, photo, its in sorted(rows, key=lambda row: row[:3]):
        its.pop()
        if (first := found.setdefault(photo, its)) is not its:
            first[:] = (ours or other for ours, other in zip(first, its, strict=True))
    return found
