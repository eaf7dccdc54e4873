"""Finding a catalogue's photos, and never taking another picture for one."""

import shutil
import unicodedata
from datetime import datetime
from pathlib import Path

import pytest

from phototagger import PhototaggerError
from phototagger.core.files import File
from phototagger.importing.catalogues.adding import folders_to_add
from phototagger.importing.catalogues.contradictions import contradiction
from phototagger.media.catalogues.manager import ForeignPhoto
from tests.catalogues import Darktable, DigiKam, Lightroom, Shotwell, shot

TEN = datetime(2020, 7, 1, 10)


def test_a_remapping_ignores_case_accents_and_the_kind_of_slash(collection, tmp_path):
    catalogue, library = Darktable(tmp_path), collection.library
    decomposed = unicodedata.normalize("NFD", "D:\\Fotos\\ÉTÉ")
    catalogue.add(shot(collection.folder / "Été/a.jpg"), "beach", at=decomposed)
    catalogue.add(shot(collection.folder / "apart/b.jpg", 2), "snow", at="D:\\Fotos\\Winter")
    catalogue.add(shot(tmp_path / "lost/c.jpg", 3), "lost", at="\\\\nas\\old\\2019")
    catalogue.run("UPDATE images SET filename = upper(filename)")

    nowhere = library.import_catalogue(catalogue.path)
    assert nowhere.not_found == {"//nas/old/2019": 1, "D:/Fotos": 2}
    assert library.catalog().head == 0
    with pytest.raises(
        PhototaggerError, match=r"no photos in E:/\. It has them in //nas/old/2019, D:"
    ):
        library.import_catalogue(catalogue.path, remap={"E:/": collection.folder})
    with pytest.raises(PhototaggerError, match="typo is not a folder"):
        library.import_catalogue(catalogue.path, remap={"D:": tmp_path / "typo"})

    remap = {"d:\\fotos\\": collection.folder, "D:/Fotos/Winter": collection.folder / "apart"}
    assert library.import_catalogue(catalogue.path, remap=remap).not_found == {"//nas/old/2019": 1}
    assert collection.tags() == {"Été/a.jpg": {"beach"}, "apart/b.jpg": {"snow"}}


def test_a_move_is_followed_if_the_photos_confirm_it_and_else_proposed(collection, tmp_path):
    catalogue, folder = Lightroom(tmp_path), collection.folder
    catalogue.add(shot(folder / "2020/IMG_1.jpg", 1), "first", at="D:/Fotos/2020")
    catalogue.add(shot(folder / "renamed/IMG_1.jpg", 2), "second", at="E:/Card")
    catalogue.add(shot(folder / "scans/old.jpg", 0), "undated", at="F:/Scans")
    collection.scan()
    catalogue.add(shot(folder / "2021/new.jpg", 3), "unscanned", at="D:/Fotos/2021")

    report = collection.library.import_catalogue(catalogue.path)
    assert report.remapped == {"D:/Fotos": folder, "E:/Card": folder / "renamed"}
    assert (report.proposed, report.not_found) == ({"F:/Scans": folder / "scans"}, {"F:/Scans": 1})
    assert collection.tags() == {
        "2020/IMG_1.jpg": {"first"},
        "renamed/IMG_1.jpg": {"second"},
        "2021/new.jpg": {"unscanned"},
        "scans/old.jpg": set(),
    }
    collection.library.import_catalogue(catalogue.path, remap=report.proposed)
    assert collection.tags()["scans/old.jpg"] == {"undated"}


def test_folders_are_found_where_their_program_would_look(collection, tmp_path):
    def found(catalogue, **remap):
        return collection.library.import_catalogue(
            catalogue.path, remap=remap, dry_run=True
        ).folders

    photo = shot(collection.folder / "2020/a.jpg")
    (lightroom := Lightroom(tmp_path / "Lightroom")).add(photo, at="E:/photos/2020")
    lightroom.run("UPDATE AgLibraryRootFolder SET relativePathFromCatalog = '../photos/'")
    (inside := DigiKam(collection.folder)).add(photo, at="/me/Pictures/2020", volume="3c5a")
    assert found(lightroom) == found(inside) == [photo.parent]

    (apart := DigiKam(tmp_path)).add(photo, at="/me/Pictures/2020", volume="3c5a")
    assert found(apart) == []
    assert found(apart, **{"/home/me/Pictures": collection.folder}) == [photo.parent]
    apart.add(photo, at="/me/Pictures/2020", volume="77b1")
    preview = collection.library.import_catalogue(apart.path, dry_run=True)
    assert preview.not_found == {"3c5a:/me/Pictures/2020": 1, "77b1:/me/Pictures/2020": 1}


def test_another_picture_of_the_same_name_is_left_out(collection, tmp_path):
    catalogue, card, folder = Shotwell(tmp_path), tmp_path / "card", collection.folder
    for day, name in enumerate(["same.jpg", "later.jpg", "wider.jpg", "gone.jpg", "SAME.jpg"]):
        catalogue.add(shot(card / name, day + 1), name)
    (
        shot(folder / "same.jpg", 1),
        shot(folder / "later.jpg", 9),
        shot(folder / "wider.jpg", 3, (128, 64)),
    )
    report = collection.library.import_catalogue(catalogue.path, remap={card: folder})
    assert collection.tags() == {"same.jpg": {"same.jpg"}, "later.jpg": set(), "wider.jpg": set()}
    assert {each.path.name: each.reason.partition(", ")[2] for each in report.left_out} == {
        "later.jpg": "taken 2020-07-02 10:00:00, not 2020-07-09 10:00:00.",
        "wider.jpg": "of 96 × 64 pixels, not 128 × 64.",
        "gone.jpg": "",
        "SAME.jpg": "",
    }


@pytest.mark.parametrize(
    ("theirs", "ours", "moved", "is_other"),
    [
        ({"size": 900, "times": [TEN]}, {}, True, False),  # Its metadata was rewritten.
        ({"size": 1000, "times": [TEN.replace(day=9)]}, {}, True, False),  # Its date was put right.
        ({"size": 1000, "times": [TEN.replace(day=9)]}, {"raw": True}, True, True),
        ({"times": [TEN.replace(hour=15, minute=30)]}, {}, True, False),  # Another time zone.
        ({"times": [TEN.replace(minute=7)]}, {}, False, True),
        ({"times": [datetime(1970, 1, 1, 2)]}, {}, True, False),  # The file's time stood in.
        ({"times": [TEN.replace(minute=7)]}, {"taken_at": TEN.replace(hour=0)}, True, False),
        ({"width": 400, "height": 600}, {}, True, False),
        ({"width": 160, "height": 120}, {"raw": True}, True, False),
        ({"size": 900}, {}, True, True),
        ({"size": 900}, {}, False, False),
        ({"size": 900_000}, {}, False, True),
    ],
)
def test_what_plainly_contradicts_a_file(theirs, ours, moved, is_other):
    file = File("a.jpg", 1, 1, False, False, 1000, 0, None, "f", "t", 600, 400, TEN)._replace(
        **ours
    )
    assert bool(contradiction(ForeignPhoto("", "a.jpg", **theirs), file, moved)) == is_other


def test_only_folders_that_bring_little_else_are_added(tmp_path, monkeypatch):
    def chosen(*listed):
        counts = {str(tmp_path / each): 1 for each in listed}
        return [each.relative_to(tmp_path).as_posix() for each in folders_to_add(counts, counts)]

    monkeypatch.setattr(Path, "home", lambda: tmp_path / "home")
    days = "p/2020/07/01", "p/2020/07/02", "p/2021/01"
    for name in "drive", "drive/x", "drive/y", "home", "p/other", *days:
        (tmp_path / name).mkdir(parents=True)
        (tmp_path / name / "a.jpg").touch()
    assert chosen(*days) == ["p/2020/07", "p/2021/01"]
    assert chosen(*days, "p/other") == ["p"]
    assert chosen("drive", "home", "p/other") == ["p/other"]
    assert chosen("drive", "drive/x") == ["drive"]


def test_a_folder_that_was_removed_here_stays_out(collection, tmp_path):
    catalogue = DigiKam(tmp_path)
    catalogue.add(shot(collection.folder / "kept/a.jpg", 1), "beach")
    catalogue.add(shot(collection.folder / "removed/b.jpg", 2), "beach")
    shutil.copy(collection.folder / "kept/a.jpg", sound := collection.folder / "kept/a.wav")
    catalogue.add(sound)
    collection.scan()
    collection.library.forget(collection.folder / "removed")
    report = collection.library.import_catalogue(catalogue.path)
    assert collection.tags() == {"kept/a.jpg": {"beach"}}
    assert [each.reason for each in report.left_out] == [
        "Files of this kind are not imported.",
        "Its folder was removed from the library.",
    ]
