"""The command that exports photos."""

import json

import pytest
from PIL import Image

from phototagger.cli import main


@pytest.fixture
def run(collection, tmp_path, capsys):
    for name, tag in ("a", "gull"), ("b", "gull"), ("c", "tern"):
        collection.add(f"{name}.jpg", tag)
    collection.scan()

    def run(*arguments):
        library = str(collection.library.folder)
        status = main(["--library", library, "export-photos", str(tmp_path / "out"), *arguments])
        return status, *capsys.readouterr()

    return run


def test_a_query_is_exported_at_a_size(run, tmp_path):
    status, printed, _ = run("gull", "--size", "48", "--json")
    report = json.loads(printed)
    assert (status, report["photos"], report["sidecars"], report["failed"]) == (0, 2, [], [])
    assert sorted(report["files"]) == [str(tmp_path / "out" / name) for name in ("a.jpg", "b.jpg")]
    assert Image.open(report["files"][0]).size == (48, 32)


def test_a_missing_photo_is_named_and_sets_the_status(run, collection, tmp_path):
    (collection.folder / "b.jpg").unlink()
    status, printed, warned = run()
    assert status == 1
    assert printed.startswith("Exported 2 photos")
    assert "b.jpg: The photo is missing." in warned
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == ["a.jpg", "c.jpg"]


@pytest.mark.parametrize("arguments", [["gull and tern"], ["--size", "0"]])
def test_a_mistake_makes_no_folder(run, tmp_path, arguments):
    status, _, warned = run(*arguments)
    assert status
    assert len(warned.splitlines()) == 1
    assert not (tmp_path / "out").exists()
