"""Giving damaged cells a value again: from the journal, from a backup, or from the files."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from sqlalchemy import delete, func, null, select, update
from sqlalchemy.exc import DatabaseError

from phototagger.core.errors import DamagedValue, PhototaggerError
from phototagger.store.backups import back_up, list_backups, made_at
from phototagger.store.connections import Access, connect
from phototagger.store.damage.cells import UNSOUND, StoredCell, cells_of, damaged_cells, describe
from phototagger.store.damage.readings import StandIns, have_read_again
from phototagger.store.database import Database, Transaction, among
from phototagger.store.journal import Edit, Status
from phototagger.store.schema import changes, edits, files, keyword_sources, settings, tags
from phototagger.store.tables.tags import load_tags


class Mending(NamedTuple):
    """A sentence for each damaged cell."""

    mended: list[str]
    lost: list[str]


def mend(database: Database) -> Mending:
    """Make every JSON cell sound, after a backup that keeps what the damaged ones hold."""
    with database.reading() as db:
        if not (first := next(damaged_cells(db), None)):
            return Mending([], [])
        example = describe(db, first)
    try:
        backups = list_backups(database.path)
        with database.writing() as db:
            back_up(database.path, "before-mending")
            return _mend(Edit(db, "mend"), [*damaged_cells(db)], backups)
    except PhototaggerError as error:
        raise DamagedValue(f"The library has damage in {example}, which stays. {error}") from error


def _mend(edit: Edit, cells: list[StoredCell], backups: list[Path]) -> Mending:
    db, done, stand_ins = edit.db, Mending([], []), StandIns(edit.db)
    names = [describe(db, cell) for cell in cells]
    outcomes = dict.fromkeys(range(len(cells)), "")
    journalled = _journalled_synonyms(db)
    for n, cell in enumerate(cells):
        if cell.column is tags.c.synonyms and cell.row.id in journalled:
            _put(db, cell, journalled[cell.row.id])
            outcomes[n] = "taken from the journal"
    for backup in backups:
        lacking = {n: cell for n, cell in enumerate(cells) if not outcomes[n]}
        for n, value in _backed_up(backup, lacking):
            _put(db, cells[n], value)
            outcomes[n] = (
                f"taken from the backup of {datetime.fromtimestamp(made_at(backup)):%F %R}"
            )
    for n, cell in enumerate(cells):
        is_lost, outcome = (False, outcomes[n]) if outcomes[n] else _do_without(db, cell, stand_ins)
        (done.lost if is_lost else done.mended).append(f"Damage in {names[n]}: {outcome}.")
    broken = (
        c.row.edit_id for n, c in enumerate(cells) if c.column.table is changes and not outcomes[n]
    )
    db.execute(update(edits).where(among(edits.c.id, broken)).values(status=Status.FINAL))
    _announce(edit, cells)
    return Mending(*([*dict.fromkeys(sentences)] for sentences in done))


def _journalled_synonyms(db: Transaction) -> dict[int, list[str]]:
    """Return the synonyms that each tag's latest change left it with."""
    of_tags = changes.c.photo_id.is_(None), changes.c.tag_id.is_not(None)
    latest = select(func.max(changes.c.id)).where(*of_tags).group_by(changes.c.tag_id)
    rows = {c.row.tag_id: c.value for c in cells_of(db, changes.c.after, changes.c.id.in_(latest))}
    return {tag: row[2] for tag, row in rows.items() if isinstance(row, list)}


def _backed_up(backup: Path, cells: dict[int, StoredCell]) -> Iterator[tuple[int, Any]]:
    """Yield the values that are sound in a backup, where the rest of their row is as it is now."""
    engine = connect(backup, Access.FROZEN)
    with suppress(DatabaseError, ValueError), engine.connect() as db:
        for n, cell in cells.items():
            with suppress(DatabaseError):  # A backup in an older format lacks some columns.
                for old in [*cells_of(db, cell.column, *cell.key)]:
                    if old.row[:-1] == cell.row[:-1] and old.value not in (UNSOUND, None):
                        yield n, old.value
    engine.dispose()


def _do_without(db: Transaction, cell: StoredCell, stand_ins: StandIns) -> tuple[bool, str]:
    """Put something harmless in a cell. Return whether that is a loss, and what it means."""
    table, row = cell.column.table, cell.row
    if table is settings:
        db.execute(delete(settings).where(*cell.key))
        return True, "no backup has it, so it is back at its default"
    if table is changes:
        db.execute(update(changes).where(*cell.key).values(before=null(), after=null()))
        undoable = edits.c.id == row.edit_id, edits.c.status.in_([Status.DONE, Status.UNDONE])
        if db.scalar(select(edits.c.id).where(*undoable)):
            return True, "no backup has it, so that step can no longer be undone or redone"
        return False, "dropped, since no undo needs it"
    if table is keyword_sources:
        _put(db, cell, stand_ins.value_for(cell))
        have_read_again(db, row.file_id)
    else:
        _put(db, cell, null() if cell.column.nullable else [])
    if table is files or table is keyword_sources:
        return False, "to be read again at the next rescan"
    return True, "no backup has it, so it is now empty"


def _put(db: Transaction, cell: StoredCell, value: Any) -> None:
    db.execute(update(cell.column.table).where(*cell.key).values({cell.column.name: value}))


def _announce(edit: Edit, cells: list[StoredCell]) -> None:
    """Have every open window load the mended values."""
    edit.touch([None, *{cell.row.photo_id for cell in cells if cell.column.table is files}])
    mended = load_tags(edit.db, [cell.row.id for cell in cells if cell.column.table is tags])
    edit.log([(None, tag, row, row) for tag, row in mended.items()])
