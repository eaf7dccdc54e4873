"""The command that follows a moved folder."""

import json
import os
import sqlite3
from contextlib import closing

from phototagger import Library
from phototagger.cli import main
from phototagger.store.folder import DATABASE_NAME
from tests.media.samples import save, scene


def test_relocate_says_what_it_finds_and_a_dry_run_moves_nothing(collection, tmp_path, capsys):
    def run(*options):
        library = "--library", str(collection.library.folder)
        assert main([*library, "relocate", str(collection.folder), str(new), *options]) == 0
        return capsys.readouterr().out, collection.library.photos()[0].path.parent

    collection.add("a.jpg"), collection.add("b.jpg")
    collection.scan()
    new = collection.folder.rename(tmp_path / "new")
    save(new / "b.jpg", scene(99))
    said, place = run("--dry-run")
    assert ("Other pictures have the names of 1 photo." in said, place) == (True, collection.folder)
    said, place = run("--json")
    assert (json.loads(said)["found"], place) == (1, new)


def test_a_library_from_another_system_is_relocated(collection):
    path, library = collection.add("2024/a.jpg"), collection.library
    collection.scan()
    library.accept("sea", path)
    theirs = "/Users/ana/Fotos" if os.name == "nt" else r"D:\Fotos"
    library.close()
    with closing(sqlite3.connect(library.folder / DATABASE_NAME)) as db, db:
        db.execute("UPDATE roots SET path = ?", [theirs.encode()])
    options = "--library", str(library.folder)
    assert main([*options, "forget", ".", "--yes"]) == 1
    assert main([*options, "relocate", theirs, str(collection.folder)]) == 0
    with Library.open(library.folder) as reopened:
        assert reopened.photo(path).tags == ("sea",)
