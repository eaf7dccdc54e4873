"""The little that a rescan needs of every file. Whole rows would take a minute for a million."""

import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from sqlalchemy import ColumnElement, case, func, or_, select

from phototagger.core.files import SourceKind
from phototagger.store.database import Transaction
from phototagger.store.schema import files, keyword_sources
from phototagger.store.tables.files import folder_prefix
from phototagger.store.tables.roots import root_of

Stamp = tuple[int | None, int | None]


def load_paths(db: Transaction, folder: Path) -> Iterator[tuple[str, int, bool]]:
    """Yield the path and the id of each file under a folder, and whether it is missing."""
    return _under(db, folder, files.c.missing)


def load_stamps(
    db: Transaction, folder: Path, fields: Iterable[str]
) -> Iterator[tuple[str, int, bool, str | None, bool, str | None]]:
    """Yield as `load_paths`, with each file's thumbnail and two facts of its last reading.

    They are whether it left out one of the `fields`, and its `stamps_text` if it was whole.
    """
    lacks = or_(*(func.json_type(files.c.fields, f'$."{name}"').is_(None) for name in fields))
    source = keyword_sources.c
    was_there = source.size.is_not(None) | source.problem.is_not(None)
    sources = select(func.group_concat(_text(source.kind, source.size, source.mtime_ns), ""))
    theirs = sources.where(source.file_id == files.c.id, was_there).scalar_subquery()
    stamps = case(
        (files.c.shot.is_not(None), _text("", *files.c["size", "mtime_ns"]).concat(theirs))
    )
    outdated = files.c.problem.is_(None) & lacks
    return _under(db, folder, files.c.missing, files.c.thumbnail, outdated, stamps)


def stamps_text(own: Stamp, sources: Mapping[SourceKind, Stamp]) -> str:
    """Return the sizes and times of a file and of its sources, as `load_stamps` gives them."""
    stamps = ("", own), *sorted(sources.items())
    return "".join([f"{kind} {size} {time}," for kind, (size, time) in stamps])


def _text(kind: Any, size: Any, time: Any) -> ColumnElement[str]:
    return func.printf("%s %s %s,", kind, size, time)


def _under(db: Transaction, folder: Path, *columns: Any) -> Iterator[Any]:
    if not (root := root_of(db, folder)):
        return
    query = select(files.c.path, files.c.id, *columns).where(files.c.root_id == root.id)
    if folder != root.path:
        inner = root.relative(folder)  # "0" is the character after "/".
        query = query.where(files.c.path > f"{inner}/", files.c.path < f"{inner}0")
    prefix = folder_prefix(root.path)
    for rows in db.execute(query).partitions(1000):
        for path, *rest in rows:
            yield prefix + path.replace("/", os.sep), *rest
