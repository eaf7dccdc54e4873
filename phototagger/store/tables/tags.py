"""Reading tags and decisions. They are changed only through `journal.Edit`."""

import sqlite3
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from sqlalchemy import Select, case, func, select
from sqlalchemy.exc import DatabaseError

from phototagger.core.arrays import Ints
from phototagger.core.tags import Decision, Origin, Pair, State, TagPath, name_key
from phototagger.store.database import Transaction, among
from phototagger.store.schema import decisions, tags

CODES = {origin: code for code, origin in enumerate(Origin, 1)}
"""How `decision_arrays` gives the origin of a confirmation. A rejection is 0."""


class TagRow(NamedTuple):
    parent_id: int | None
    name: str
    synonyms: tuple[str, ...] = ()
    heading: bool = False
    never_suggest: bool = False
    judged_by: str | None = None
    """The evidence that the user chose for this branch. None leaves it to be learned."""

    @classmethod
    def of(cls, values: Iterable[Any]) -> "TagRow":
        """Rebuild a row from SQL or JSON, where its tuple became a list."""
        row = cls(*values)
        return row._replace(synonyms=tuple(row.synonyms))


def load_tags(db: Transaction, ids: Iterable[int] | None = None) -> dict[int, TagRow]:
    query = select(tags.c.id, *tags.c[TagRow._fields])
    if ids is not None:
        query = query.where(among(tags.c.id, ids))
    return {row[0]: TagRow.of(row[1:]) for row in db.execute(query)}


def tag_paths(rows: dict[int, TagRow]) -> dict[int, TagPath]:
    def path(tag: int | None) -> TagPath:
        return () if tag is None else (*path(rows[tag].parent_id), rows[tag].name)

    return {tag: path(tag) for tag in rows}


def paths_of(db: Transaction, ids: Iterable[int]) -> dict[int, TagPath]:
    """Return the paths of a few tags, without loading the whole tree."""
    chosen = load_tags(db, ids)
    rows = dict(chosen)
    while above := {row.parent_id for row in rows.values() if row.parent_id} - rows.keys():
        rows |= load_tags(db, above)
    return {tag: path for tag, path in tag_paths(rows).items() if tag in chosen}


def tags_named(db: Transaction, names: Iterable[str]) -> list[TagPath]:
    """Return the tags whose last level is one of these names."""
    named = select(tags.c.id).where(among(tags.c.key, map(name_key, names)))
    return [*paths_of(db, db.scalars(named)).values()]


def tags_containing(db: Transaction, text: str) -> list[TagPath]:
    """Return the tags whose last level contains a text."""
    named = select(tags.c.id).where(func.instr(tags.c.key, name_key(text)) > 0)
    return [*paths_of(db, db.scalars(named)).values()]


def run_plain(db: Transaction, sql: str, *values: object) -> sqlite3.Cursor:
    """Run SQL that an import needs once a keyword, in a tenth of the time that SQLAlchemy takes."""
    try:
        cursor: sqlite3.Cursor = db.connection.execute(sql, values)
    except sqlite3.DatabaseError as error:
        raise DatabaseError(sql, values, error) from error
    return cursor


def find_child(db: Transaction, parent: int | None, name: str) -> int | None:
    # With a parameter in place of the 0, SQLite would not use the index.
    sql = "SELECT id FROM tags WHERE coalesce(parent_id, 0) = ? AND key = ?"
    found = run_plain(db, sql, parent or 0, name_key(name)).fetchall()
    return found[0][0] if found else None


def find_tag(db: Transaction, path: TagPath) -> int | None:
    tag = None
    for name in path:
        if (tag := find_child(db, tag, name)) is None:
            break
    return tag


def branch(db: Transaction, tag: int) -> list[int]:
    """Return a tag and its descendants, parents before their children."""
    children = db.scalars(select(tags.c.id).where(tags.c.parent_id == tag)).all()
    return [tag, *(descendant for child in children for descendant in branch(db, child))]


def in_use(db: Transaction, tag: int) -> bool:
    """Tell whether a decision or a child refers to the tag."""
    decided = select(decisions).where(decisions.c.tag_id == tag).exists()
    return bool(db.scalar(select(decided | select(tags).where(tags.c.parent_id == tag).exists())))


def load_decisions(
    db: Transaction, photo_ids: Iterable[int] | None = None, tag_ids: Iterable[int] | None = None
) -> dict[Pair, Decision]:
    query: Select[*tuple[object, ...]] = select(decisions)
    if photo_ids is not None:
        query = query.where(among(decisions.c.photo_id, photo_ids))
    if tag_ids is not None:
        # With both in the key, SQLite would look up every photo with every tag.
        tag = decisions.c.tag_id if photo_ids is None else decisions.c.tag_id + 0
        query = query.where(among(tag, tag_ids))
    return _by_pair(db, query)


def decision_arrays(db: Transaction, photo_ids: Iterable[int] | None) -> tuple[Ints, Ints, Ints]:
    """Return the photo, the tag and the code of each decision, in that order.

    They cross from SQLite as one string of packed integers: a million rows would take seconds.
    """
    origin = case(CODES, value=decisions.c.origin)
    code = case((decisions.c.state == State.REJECTED, 0), else_=origin)
    query = select(func.group_concat(decisions.c.photo_id * 2**32 + decisions.c.tag_id * 8 + code))
    if photo_ids is not None:
        query = query.where(among(decisions.c.photo_id, photo_ids))
    packed = np.sort(np.fromstring(db.scalar(query) or "", np.int64, sep=","), kind="stable")
    photos, tags = (packed >> 32).astype(np.int32), packed.astype(np.int32) >> 3
    return photos, tags, (packed % 8).astype(np.int8)


def recent_decisions(db: Transaction, count: int) -> list[tuple[Pair, Decision]]:
    """Return the latest decisions made here, newest first."""
    made_here = decisions.c.origin.not_in([Origin.FILE, Origin.TABLE])
    latest = select(decisions).where(made_here).order_by(decisions.c.at.desc()).limit(count)
    return list(_by_pair(db, latest).items())


def _by_pair(db: Transaction, query: Select[*tuple[object, ...]]) -> dict[Pair, Decision]:
    return {
        (row.photo_id, row.tag_id): Decision(State(row.state), Origin(row.origin), row.at)
        for row in db.execute(query)
    }
