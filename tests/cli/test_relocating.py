"""The command that follows a moved folder."""

import json

from phototagger.cli import main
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
