"""What was said of each face, here or in its photo's files."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from phototagger.core.arrays import Ints, Mask
from phototagger.core.tags import name_key
from phototagger.snapshot.catalog import Catalog
from phototagger.snapshot.decisions import row
from phototagger.snapshot.people.faces import Faces
from phototagger.store.tables.marks import Mark


class Marks(NamedTuple):
    """Arrays over the faces, with 0 where nothing was said."""

    stated: Ints
    """Its tag. A name counts only while the photo has that tag."""
    denied: Ints
    """A tag that it is not."""
    ignored: Mask
    group: Ints
    """The same for faces that were split off together."""

    @classmethod
    def none(cls, count: int) -> "Marks":
        stated, denied, group = np.zeros((3, count), np.int64)
        return cls(stated, denied, np.zeros(count, bool), group)

    def updated(
        self, catalog: Catalog, faces: Faces, photos: Ints, said: Iterable[Mapping[int, list[Mark]]]
    ) -> "Marks":
        """Return them with these photos' replaced. Of the sources in `said`, the later overrule."""
        new = Marks._make(each.copy() for each in self)
        for each in new:
            each[faces.of(photos)] = 0
        marks = [(photo, mark) for source in said for photo in source for mark in source[photo]]
        owners = np.array([photo for photo, _ in marks], np.int64)
        found = faces.at(owners, np.array([mark.box for _, mark in marks]).reshape(-1, 4))
        for face, (photo, mark) in zip(found.tolist(), marks, strict=True):
            if face < 0:
                continue
            if mark.says in ("is", "named"):
                if tag := _tag_of(catalog, photo, mark.value):
                    new.stated[face] = tag
            else:
                new.stated[face] = 0
                column = {"is not": new.denied, "ignored": new.ignored, "group": new.group}
                column[mark.says][face] = mark.value or True
        return new


def _tag_of(catalog: Catalog, photo: int, name: int | str) -> int | None:
    """Return the tag of the photo that has this id or name."""
    confirmed, rows = row(catalog.decisions.confirmed, photo).tolist(), catalog.vocabulary.rows
    if isinstance(name, int):
        return name if name in confirmed else None
    spellings = ((tag, map(name_key, (rows[tag].name, *rows[tag].synonyms))) for tag in confirmed)
    return next((tag for tag, keys in spellings if name_key(name) in keys), None)
