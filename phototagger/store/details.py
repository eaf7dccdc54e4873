"""Reading photos' details: what their files say, and what was edited here."""

import json
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from sqlalchemy import Text, func, select

from phototagger.store.database import Transaction, among
from phototagger.store.schema import details, files

Detail = tuple[int, str]
"""A photo, and the name of a field."""


def load_edited(db: Transaction, photo_ids: Iterable[int]) -> dict[int, dict[str, str]]:
    """Return the values that were given here, by photo and name. "" is one that was cleared."""
    found: dict[int, dict[str, str]] = {}
    for row in db.execute(select(details).where(among(details.c.photo_id, photo_ids))):
        found.setdefault(row.photo_id, {})[row.name] = row.value
    return found


def load_values(
    db: Transaction, photo_ids: Collection[int], names: Sequence[str]
) -> dict[int, list[str | None]]:
    """Return these fields of the photos that have a file. They cross as one string.

    A value that was given here comes first, then those of the file that stands for the photo.
    """
    # SQLite gives an array only for several paths, so one that matches nothing ends the list.
    values = func.json_extract(
        func.coalesce(files.c.fields, func.json_object()), *(f'$."{n}"' for n in names), "$._"
    )
    row = func.printf("[%d,%d,%d,%s]", files.c.missing, files.c.raw, files.c.photo_id, values)
    query = select(func.group_concat(row, type_=Text)).where(among(files.c.photo_id, photo_ids))
    rows: list[Any] = json.loads(f"[{db.scalar(query) or ''}]")
    found: dict[int, list[str | None]] = {}
    for _, _, photo, its in sorted(rows, key=lambda row: row[:2]):
        if (first := found.setdefault(photo, its)) is not its:
            first[:] = (ours or other for ours, other in zip(first, its, strict=True))
    for photo, edited in load_edited(db, photo_ids).items():
        found[photo] = [edited.get(*each) for each in zip(names, found[photo], strict=False)]
    return found
