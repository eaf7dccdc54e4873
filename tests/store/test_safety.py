"""Damage, backups, and sharing a library."""

import os
import sqlite3
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Engine, event

from phototagger import Library, PhototaggerError
from phototagger.store import migrations, schema
from phototagger.store.database import SCHEMA_VERSION, Database
from phototagger.store.folder import DATABASE_NAME


def scribble(path, start=0):
    content = path.read_bytes()
    path.write_bytes(content[:start] + b"\x55" * (len(content) - start))


@pytest.mark.filterwarnings("ignore:.*expression-based index")
@pytest.mark.parametrize("dump", [None, *Path(__file__).parents[1].glob("releases/*.sql")])
def test_new_and_migrated_libraries_have_the_schema_that_the_code_uses(tmp_path, dump):
    assert ScriptDirectory(Path(migrations.__file__).parent).get_current_head() == SCHEMA_VERSION
    with closing(sqlite3.connect(tmp_path / "new.sqlite")) as db:
        db.executescript(dump.read_text("utf-8") if dump else "")
    with closing(Database(tmp_path / "new.sqlite")) as database, database.reading() as db:
        assert compare_metadata(MigrationContext.configure(db), schema.metadata) == []
        assert db.exec_driver_sql("PRAGMA synchronous").scalar() == 2


def test_a_newer_library_is_refused_untouched(tmp_path):
    Library.open(tmp_path).close()
    with closing(sqlite3.connect(tmp_path / DATABASE_NAME)) as db, db:
        db.execute("UPDATE alembic_version SET version_num = '9999'")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(PhototaggerError, match="newer phototagger"):
        Library.open(tmp_path)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize(
    "damage",
    [scribble, lambda path: scribble(path, 8192), lambda path: path.write_bytes(b"")],
    ids=["all", "tables", "emptied"],
)
def test_a_damaged_database_is_set_aside_and_its_backup_restored(tagged, fresh, damage):
    tagged.accept("last", fresh[0])
    before, database = tagged.photos(), tagged.folder / DATABASE_NAME
    tagged.close()
    damage(database)
    damaged = database.read_bytes()
    with (
        pytest.raises(PhototaggerError, match=r"is damaged.*restore"),
        Library.open(tagged.folder) as library,
    ):
        library.photos()
    restored = Library.restore(tagged.folder)
    assert restored.set_aside.read_bytes() == damaged
    with Library.open(tagged.folder) as library:
        assert library.photos() == before
        assert library.undescribed() == 0


def test_a_backup_holds_what_is_still_in_the_log(untagged, fresh, tmp_path):
    untagged.accept("early", fresh[0])
    backup = untagged.backup(tmp_path / "copy.sqlite")
    untagged.accept("late", fresh[0])
    with pytest.raises(PhototaggerError, match="exists"):
        untagged.backup(backup)
    with pytest.raises(PhototaggerError, match="in use"):
        Library.restore(untagged.folder, backup)
    untagged.close()
    with pytest.raises(PhototaggerError, match="no sound backup"):
        Library.restore(untagged.folder, fresh[0])
    Library.restore(untagged.folder, backup)
    with Library.open(untagged.folder) as library:
        assert library.tags() == {"early": 1}


def test_check_rebuilds_what_is_derived(tagged, fresh, inline_workers):
    tagged.train()
    before = tagged.suggest(*fresh)
    scribble(next(tagged.folder.glob("thumbnails/*/*.jpg")), 200)
    scribble(next(tagged.folder.glob("models/*")), 300)
    with next(tagged.folder.glob("vectors/*")).open("r+b") as vectors:
        vectors.seek(1300)
        vectors.write(b"\xff" * 8)
    with Library.open(tagged.folder) as library:
        assert library.undescribed() == 1
        found = library.check()
        assert (found.thumbnails, found.vectors, found.model) == (1, 1, True)
        assert library.suggest(*fresh) == before
        again = library.check()
    assert (again.thumbnails, again.vectors, again.model) == (0, 0, False)


def test_writers_wait_their_turn_and_see_each_other(untagged, fresh):
    def tag_all(name):
        with Library.open(untagged.folder) as library:
            return sum(library.accept(name, photo) for photo in fresh)

    with ThreadPoolExecutor(4) as threads:
        assert [*threads.map(tag_all, "abcd")] == [len(fresh)] * 4
    assert untagged.tags() == dict.fromkeys("abcd", len(fresh))


def test_a_read_only_library_can_be_read_and_says_why_not_changed(tagged, fresh, monkeypatch):
    tagged.close()
    monkeypatch.setattr(os, "access", lambda *_: False)  # Permissions do not bind root.
    with Library.open(tagged.folder) as library:
        assert library.suggest(fresh[0])[0].suggestions
        with pytest.raises(PhototaggerError, match="read-only"):
            library.accept("new", fresh[0])


@pytest.fixture
def on_connect():
    """Run a function on every SQLite connection that is opened from here on."""
    listeners = []

    def listen(function):
        listeners.append(lambda connection, _: function(connection))
        event.listen(Engine, "connect", listeners[-1])

    yield listen
    for listener in listeners:
        event.remove(Engine, "connect", listener)


def test_a_full_disk_is_named_and_loses_nothing(tagged, scenes, on_connect):
    before = tagged.photos()
    on_connect(lambda connection: connection.execute("PRAGMA max_page_count = 1"))
    with (
        Library.open(tagged.folder) as library,
        pytest.raises(PhototaggerError, match="disk is full"),
    ):
        library.accept("|".join(["x" * 400] * 30), *scenes)
    assert tagged.photos() == before


def test_no_statement_needs_a_variable_for_each_photo(untagged, scenes, on_connect):
    on_connect(lambda connection: connection.setlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER, 50))
    with Library.open(untagged.folder) as library:
        assert library.accept("all", *scenes) == 120
        library.rename_tag("all", "every")
        assert len(library.write(dry_run=True)) == 120
        assert library.undo()


def test_a_waiting_writer_goes_before_one_that_keeps_coming_back(tmp_path):
    database, order = Database(tmp_path / "library.sqlite"), []

    def edit():
        with database.writing():
            order.append("edit")

    waiting = threading.Thread(target=edit)
    with database.writing():
        waiting.start()
        while not database._turns._next.locked():
            time.sleep(0.001)
    with database.writing():
        order.append("import")
    waiting.join()
    database.close()
    assert order == ["edit", "import"]
