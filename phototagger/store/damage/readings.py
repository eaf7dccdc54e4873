"""What stands in for the lost reading of a file's keywords, until a rescan reads it again.

A rescan applies the difference between two readings. So the stand-in must hold every tag that was
removed, or that would count as new, and none that the photo has, or that might count as gone.
"""

from functools import cached_property
from typing import Any

from sqlalchemy import Text, func, null, select, update

from phototagger.core.tags import TagPath, tag_key
from phototagger.store.damage.cells import StoredCell, cells_of, sound_values
from phototagger.store.database import Transaction
from phototagger.store.schema import changes, files, keyword_sources, tags
from phototagger.store.tables.details import load_edited
from phototagger.store.tables.keywords import mark_unwritten
from phototagger.store.tables.tags import load_decisions

_UNKNOWN = "\ufffd"


def have_read_again(db: Transaction, file: int) -> None:
    """A rescan reads a file that lacks a field, without taking that for another program's save."""
    lacking = func.json_remove(files.c.fields, "$.zone")  # The one that is least missed till then.
    db.execute(update(files).where(files.c.id == file).values(fields=lacking))


class StandIns:
    """Reads the journal once, however many readings were lost."""

    def __init__(self, db: Transaction) -> None:
        self._db = db

    def value_for(self, cell: StoredCell) -> Any:
        photo = self._db.scalar(select(files.c.photo_id).where(files.c.id == cell.row.file_id))
        if cell.column is keyword_sources.c.keywords:
            return self._removed(photo)
        if cell.column is keyword_sources.c.details:
            # An edit that waits to be written outlasts a change from any value but its own.
            edited = load_edited(self._db, [photo])
            mark_unwritten(self._db, edited)
            return dict.fromkeys(edited.get(photo, ()), _UNKNOWN)
        if cell.column.name == "exchange":  # As for the writes of a release that kept no record.
            return {"is_partial": True}
        return null() if cell.column.nullable else []

    def _removed(self, photo: int) -> list[TagPath]:
        """Return all that a photo's files may hold and the photo does not have."""
        known = {path for tag in self._decided.get(photo, ()) for path in self._paths(tag)}
        theirs = keyword_sources.c.file_id.in_(select(files.c.id).where(files.c.photo_id == photo))
        for column in keyword_sources.c["keywords", "withdrawn"]:
            known.update(
                tuple(p) for paths in sound_values(self._db, column, theirs) for p in paths
            )
        present = [self._paths(tag)[0] for _, tag in load_decisions(self._db, [photo])]
        has = set(map(tag_key, present))
        gone = {path for path in known if tag_key(path) not in has}
        flat = {(name,) for path in gone for name in path}
        return sorted(path for path in gone | flat if tag_key(path) not in has)

    def _paths(self, tag: int | None, below: frozenset[int] = frozenset()) -> list[TagPath]:
        """Return every path that a tag has had, its present one first."""
        if tag is None:
            return [()]
        places = () if tag in below else self._places.get(tag, ())
        return [(*up, name) for parent, name in places for up in self._paths(parent, below | {tag})]

    @cached_property
    def _decided(self) -> dict[int, list[int]]:
        """By photo, the tags that it has ever had."""
        decided = func.group_concat(changes.c.tag_id.distinct(), type_=Text)
        query = select(changes.c.photo_id, decided).where(changes.c.tag_id.is_not(None))
        rows = self._db.execute(query.group_by(changes.c.photo_id))
        return {photo: [*map(int, listed.split(","))] for photo, listed in rows}

    @cached_property
    def _places(self) -> dict[int, dict[tuple[int | None, str], None]]:
        """By tag, the parents and names that it has had."""
        rows = self._db.execute(select(*tags.c["id", "parent_id", "name"]))
        places = {tag: {(parent, name): None} for tag, parent, name in rows}
        of_tags = changes.c.photo_id.is_(None), changes.c.tag_id.is_not(None)
        for column in changes.c["before", "after"]:
            for cell in cells_of(self._db, column, *of_tags):
                if isinstance(row := cell.value, list):
                    places.setdefault(cell.row.tag_id, {})[row[0], row[1]] = None
        return places
