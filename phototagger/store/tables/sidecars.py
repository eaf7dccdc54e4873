"""The sidecars that stayed behind when their photo went."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sqlalchemy import bindparam, delete, insert, select

from phototagger.core.tags import TagPath
from phototagger.store.database import Transaction
from phototagger.store.schema import left_sidecars


class LeftSidecar(NamedTuple):
    name: str
    """Its whole path."""
    fingerprint: str
    """Of the picture that it was made for."""
    size: int
    mtime_ns: int
    keywords: Sequence[TagPath]


def load_left(db: Transaction) -> list[LeftSidecar]:
    rows = db.execute(select(left_sidecars))
    return [LeftSidecar(*row)._replace(keywords=[*map(tuple, row.keywords)]) for row in rows]


def add_left(db: Transaction, left: Iterable[LeftSidecar]) -> None:
    if rows := [each._asdict() for each in left]:
        db.execute(insert(left_sidecars).prefix_with("OR REPLACE"), rows)


def drop_left(db: Transaction, names: Iterable[str]) -> None:
    if rows := [{"gone": name} for name in names]:
        db.execute(delete(left_sidecars).where(left_sidecars.c.name == bindparam("gone")), rows)
