"""What was said of faces, here and in the files. It goes by boxes, so it outlasts their vectors.

A photo's marks are one of its details, which gives them the journal, and a part in its identity.
"""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, NamedTuple

from sqlalchemy import func, select

from phototagger.core.records.found_faces import FaceBox
from phototagger.store.database import Transaction, among
from phototagger.store.journal import Edit
from phototagger.store.schema import details, files
from phototagger.store.tables.details import FACES

Saying = Literal["is", "is not", "ignored", "group", "named"]
"""With a tag, a tag, 0, the number of a group that was split off, and a name in a file."""


class Mark(NamedTuple):
    box: FaceBox
    says: Saying
    value: int | str


def load_marks(db: Transaction, photo_ids: Iterable[int] | None) -> dict[int, list[Mark]]:
    query = select(details.c.photo_id, details.c.value).where(details.c.name == FACES)
    if photo_ids is not None:
        query = query.where(among(details.c.photo_id, photo_ids))
    return {
        photo: [*map(Mark._make, json.loads(text or "[]"))] for photo, text in db.execute(query)
    }


def set_marks(edit: Edit, marks: Mapping[int, Sequence[Mark]]) -> None:
    edit.set_details(FACES, {photo: json.dumps(theirs) for photo, theirs in marks.items()})


def load_regions(db: Transaction, photo_ids: Iterable[int] | None) -> dict[int, list[Mark]]:
    """Return the named faces in the photos' files."""
    regions = func.json_extract(files.c.fields, "$.regions")
    query = select(files.c.photo_id, regions).where(regions.is_not(None), ~files.c.video)
    if photo_ids is not None:
        query = query.where(among(files.c.photo_id, photo_ids))
    found: dict[int, list[Mark]] = {}
    for photo, text in db.execute(query):
        theirs = (Mark(box, "named", name) for box, name in json.loads(text))
        found.setdefault(photo, []).extend(theirs)
    return found
