"""Cells that do not hold the JSON they should."""

import os
import shutil
import sqlite3
from contextlib import closing

import pytest

from phototagger import Library, PhototaggerError
from phototagger.cli import main
from phototagger.store.damage.cells import damaged_cells
from phototagger.store.damage.shapes import JSON_COLUMNS
from phototagger.store.folder import DATABASE_NAME
from tests.collection import edit_elsewhere, sidecar_of, state_elsewhere

UNREADABLE = ["'?' || substr({0}, 2)", "CAST(x'5b22ff225d' AS TEXT)"]
MISSHAPEN = "'[1]'"


def damage(library, column, value=UNREADABLE[0], *, backups=False):
    """Damage a column in every row, and unless `backups`, leave no backup to mend it from."""
    library.back_up_changes()
    if not backups:
        shutil.rmtree(library.folder / "backups", ignore_errors=True)
    table, name = column.split(".")
    change = f'UPDATE {table} SET "{name}" = {value.format(name)} WHERE "{name}" IS NOT NULL'
    with closing(sqlite3.connect(library.folder / DATABASE_NAME)) as db, db:
        return db.execute(change).rowcount


def contents(library, column):
    with library._store.reading() as db:
        return db.execute(column.table.select()).all()


@pytest.fixture
def library(collection):
    photo = collection.add("a.jpg", "heron", "lake", "gull", "old")
    collection.scan()
    library = collection.library
    library.set_synonyms("heron", ["Ardea"])
    library.save_search("birds", "heron")
    library.remove("lake", photo)
    library.rate(4, photo)
    library.write()
    return library


def test_every_json_column_is_put_back_as_it_was(library):
    for column in JSON_COLUMNS:
        name = f"{column.table.name}.{column.name}"
        for value in *UNREADABLE, MISSHAPEN:
            before = contents(library, column)
            if damage(library, name, value, backups=True):
                found = library.check()
                assert (found.is_well, bool(found.mended)) == (True, True), (name, value)
                assert contents(library, column)[: len(before)] == before, (name, value)


def test_without_backups_all_is_sound_again_and_each_loss_is_named(library):
    before = library.photos()
    for column in JSON_COLUMNS:
        damage(library, f"{column.table.name}.{column.name}")
    found = library.check()
    assert not found.is_well
    for lost in "synonyms of “heron”", "setting “searches”", "can no longer be undone":
        assert lost in " ".join(found.lost)
    with library._store.reading() as db:
        assert not [*damaged_cells(db)]
    library.import_photos(descriptor="classic")
    assert library.photos() == before
    assert library.undo() is None
    assert library.check().summary().startswith("The database of 1 photo is sound.")


def test_synonyms_come_back_from_the_journal(library):
    damage(library, "tags.synonyms")
    assert library.check().is_well
    with Library.open(library.folder) as reopened:
        assert len(reopened.photos("Ardea")) == 1


@pytest.mark.parametrize("written", [False, True])
def test_a_lost_reading_revives_no_tag_and_drops_none(collection, library, written):
    photo = collection.folder / "a.jpg"
    library.rename_tag("heron", "birds|grey heron")
    library.delete_tag("old")
    if written:
        library.write()
    edit_elsewhere(sidecar_of(photo), remove=["gull"])
    collection.scan()
    damage(library, "keyword_sources.keywords")
    edit_elsewhere(sidecar_of(photo), add=["new"])
    assert library.check().is_well
    collection.scan()
    assert collection.tags() == {"a.jpg": {"birds|grey heron", "new"}}


def test_a_lost_reading_keeps_an_edited_rating(collection, library):
    photo = collection.folder / "a.jpg"
    state_elsewhere(sidecar_of(photo), rating=2)
    collection.scan()
    library.rate(0, photo)
    damage(library, "keyword_sources.details")
    library.check()
    collection.scan()
    assert library.photo(photo).rating == 0


def rescan_a_changed_file(library):
    os.utime(library.photos()[0].path, (1e9, 1e9))
    library.import_photos()


@pytest.mark.parametrize(
    ("column", "value", "step"),
    [
        ("tags.synonyms", "'\"cat\"'", Library.tags),
        ("tags.synonyms", UNREADABLE[1], Library.tags),
        ("settings.value", MISSHAPEN, Library.tags),
        ("files.fields", UNREADABLE[0], Library.photos),
        ("keyword_sources.keywords", "'[\"heron\"]'", rescan_a_changed_file),
        ("changes.after", UNREADABLE[0], Library.undo),
    ],
)
def test_other_steps_point_to_check(library, column, value, step):
    damage(library, column, value)
    with (
        Library.open(library.folder) as reopened,
        pytest.raises(PhototaggerError, match=r"has damage in the .*`phototagger check`"),
    ):
        step(reopened)


def test_the_status_of_check_says_whether_all_is_well(library, capsys):
    check = ["--library", str(library.folder), "check"]
    damage(library, "files.fields")
    assert main(check) == 0
    assert "a.jpg: to be read again at the next rescan" in capsys.readouterr().err
    damage(library, "settings.value")
    assert [main(check), main(check)] == [1, 0]
    assert [*library.folder.glob("backups/*-before-mending.sqlite")]
