"""The command that imports another program's catalogue."""

import json

from phototagger.cli import main
from phototagger.cli.shell import to_type
from tests import move_home
from tests.catalogues import Lightroom, shot


def test_a_catalogue_is_listed_previewed_remapped_and_imported(
    collection, tmp_path, capsys, monkeypatch
):
    def run(*arguments, library=collection.library.folder):
        status = main(["--library", str(library), *map(str, arguments)])
        return status, "".join(capsys.readouterr())

    move_home(monkeypatch, tmp_path)
    catalogue = Lightroom(tmp_path / "Pictures/Lightroom")
    catalogue.add(shot(collection.folder / "a.jpg"), "beach", at="D:/Fotos", rating=2)
    listed = {"program": "Lightroom Classic", "path": str(catalogue.path), "problem": None}
    assert json.loads(run("import-catalogue", "--json")[1].splitlines()[0]) == listed
    for mistake in ["import", catalogue.path], ["import", "--tags", catalogue.path]:
        status, said = run(*mistake)
        assert (status, to_type("import-catalogue", str(catalogue.path)) in said) == (1, True)

    status, said = run("import-catalogue", catalogue.path)
    assert (status, "Not found: D:/Fotos (1 photo)" in said, "--remap" in said) == (1, True, True)
    remapped = "import-catalogue", catalogue.path.parent, "--remap", "D:\\Fotos", collection.folder
    status, said = run(*remapped, "--dry-run", library=tmp_path / "none")
    assert f"Would add the photos of {collection.folder}" in said
    assert not (tmp_path / "none").exists()
    report = json.loads(run(*remapped, "--json")[1])
    assert report.items() >= {"added": 1, "tagged": 1, "ratings": 1, "left_out": []}.items()
    assert collection.tags() == {"a.jpg": {"beach"}}
