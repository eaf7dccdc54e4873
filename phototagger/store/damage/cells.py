"""Finding damaged cells, and saying what they were."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple, NoReturn

from sqlalchemy import Column, ColumnElement, Connection, LargeBinary, Row, Select, cast, select

from phototagger.store.damage.shapes import JSON_COLUMNS, fits
from phototagger.store.schema import edits, files, roots

UNSOUND = object()
_OF_SOURCES = {"details": "rating and caption read from", "exchange": "record of writes to"}


class StoredCell(NamedTuple):
    column: Column[Any]
    row: Row[Any]
    """The cells of its row that are not JSON, and then its own bytes."""

    @property
    def key(self) -> list[ColumnElement[bool]]:
        return [each == getattr(self.row, each.name) for each in self.column.table.primary_key]

    @property
    def value(self) -> Any:
        """What it holds, or else `UNSOUND`."""
        with suppress(ValueError, RecursionError):
            raw = self.row[-1]
            value = None if raw is None else _decoder.decode(raw.decode())
            if fits(self.column, self.row, value):
                return value
        return UNSOUND


def cells_of(
    db: Connection, column: Column[Any], *where: ColumnElement[bool]
) -> Iterator[StoredCell]:
    with db.execute(_select(column).where(*where)) as rows:
        for row in rows:
            yield StoredCell(column, row)


def sound_values(db: Connection, column: Column[Any], *where: ColumnElement[bool]) -> list[Any]:
    values = (cell.value for cell in cells_of(db, column, *where))
    return [value for value in values if value is not UNSOUND and value is not None]


def damaged_cells(db: Connection) -> Iterator[StoredCell]:
    for column in JSON_COLUMNS:
        filled = cells_of(db, column, column.is_not(None))
        yield from (cell for cell in filled if cell.value is UNSOUND)


def describe(db: Connection, cell: StoredCell) -> str:
    """Name a cell as its owner knows it, such as: the synonyms of “heron”."""
    row, column = cell.row, cell.column
    match column.table.name:
        case "tags":
            return f"the {column.name} of “{row.name}”"
        case "settings":
            return f"the setting “{row.name.replace('_', '-')}”"
        case "files":
            return f"the details read from {_path(db, row.id)}"
        case "keyword_sources":
            beside = "" if row.kind == "embedded" else "a sidecar of "
            what = _OF_SOURCES.get(column.name, "keywords read from")
            return f"the {what} {beside}{_path(db, row.file_id)}"
        case "left_sidecars":
            return f"the keywords of the sidecar left by {row.name}"
        case "changes":
            label = db.scalar(select(edits.c.label).where(edits.c.id == row.edit_id))
            return f"the history of “{label}”" if label else "the history of a rescan or an undo"
    return f"a cell of {column.table.name}.{column.name}"


def _select(column: Column[Any]) -> Select[*tuple[Any, ...]]:
    names = {each.name for each in JSON_COLUMNS if each.table is column.table}
    plain = (each for each in column.table.columns if each.name not in names)
    return select(*plain, cast(column, LargeBinary).label("raw_cell"))


def _path(db: Connection, file: int) -> str:
    root, path = db.execute(
        select(roots.c.path, files.c.path).join(files).where(files.c.id == file)
    ).one()
    return os.path.normpath(f"{root}/{path}")


def _refuse(constant: str) -> NoReturn:
    raise ValueError(constant)


_decoder = json.JSONDecoder(parse_constant=_refuse)  # SQLite takes no NaN.
