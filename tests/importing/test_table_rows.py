"""Which photo a row of a table means."""

import os
import sys

import pytest

from phototagger import Library
from phototagger.cli import main


@pytest.fixture
def notes():
    return []


@pytest.fixture
def apply(collection, notes):
    for name in "IMG_1.jpg", "2019/IMG_1.jpg", "2019/IMG_2.jpg":
        collection.add(name)

    def apply(table, text):
        table.write_text(text, "utf-8")
        notes.extend((report := collection.scan(tags=table)).notes)
        reasons = [each.reason for each in report.unmatched]
        return {name: tags for name, tags in collection.tags().items() if tags}, reasons

    return apply


def test_paths_may_start_where_exiftool_ran(collection, apply, notes):
    text = "SourceFile,Subject\nphotos/2019/IMG_1.jpg,heron\n../photos/IMG_1.jpg,lake\n"
    (collection.folder / "lists").mkdir()
    tags, reasons = apply(collection.folder / "lists/t.csv", text)
    assert (tags, reasons) == ({"2019/IMG_1.jpg": {"heron"}, "IMG_1.jpg": {"lake"}}, [])
    assert "found by name" in notes[0]


def test_a_name_that_fits_several_photos_tags_none(tmp_path, apply):
    tags, (reason,) = apply(tmp_path / "t.csv", "file,tags\nIMG_1.jpg,heron\nimg_2.JPG,lake\n")
    assert tags == {"2019/IMG_2.jpg": {"lake"}}
    assert reason.startswith("Line 2 is ambiguous")


def test_names_mean_the_photos_beside_the_table(collection, apply, notes):
    assert apply(collection.folder / "t.csv", "IMG_1.jpg,heron") == ({"IMG_1.jpg": {"heron"}}, [])
    assert "Several photos are called IMG_1.jpg" in notes[0]


def test_but_not_if_it_lists_other_folders_too(collection, apply):
    tags, reasons = apply(collection.folder / "t.csv", "IMG_1.jpg,heron\nIMG_2.jpg,lake\n")
    assert not tags
    assert ["ambiguous" in reasons[0], "matches no photo" in reasons[1]] == [True, True]


def test_a_photo_beside_the_table_is_not_taken_for_its_namesake(tmp_path, apply):
    (tmp_path / "IMG_2.jpg").touch()
    assert apply(tmp_path / "t.csv", "IMG_2.jpg,lake") == ({}, ["Line 1 matches no photo."])


def test_an_export_keeps_a_missing_photos_tags_off_the_one_that_has_its_name(collection, tmp_path):
    gone, other = collection.add("a.jpg"), collection.add("b.jpg")
    collection.scan()
    collection.library.accept("heron", gone)
    gone.unlink()
    collection.scan()
    other.rename(gone)
    collection.scan()
    assert collection.library.export(tmp_path / "t.csv") == 1
    (row,) = collection.scan(tags=tmp_path / "t.csv").unmatched
    assert row.path.name == "a.jpg (replaced)"
    assert collection.library.photo(gone).tags == ()


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_odd_file_names_stop_no_command(collection, tmp_path, capsys):
    names = ["a\ufffe.jpg", "b\uffff.jpg", "c\nd.jpg", "e\\f.jpg", os.fsdecode(b"g\xe9.jpg")]
    photos = [str(collection.add(name)) for name in names]
    table = str(tmp_path / "t.csv")
    collection.scan()
    for command in ["accept", "Zoë", *photos], ["list"], ["list", "--json"], ["export", table]:
        assert main(["--library", str(collection.library.folder), *command]) == 0
    with Library.open(tmp_path / "second") as second:
        assert not second.import_photos(
            collection.folder, tags=table, descriptor="classic"
        ).unmatched
        assert collection.tags(second) == {name: {"Zoë"} for name in names}
    assert {line.status for line in collection.library.write()} == {"written"}
    assert collection.rebuilt_tags(tmp_path / "third") == collection.tags()
