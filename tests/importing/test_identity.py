"""A tag follows the picture, never just the name."""

import os
import shutil
from unicodedata import normalize

import pytest
from PIL import ImageEnhance, ImageOps

from phototagger import PhototaggerError
from phototagger.core.workers import WorkerLost
from phototagger.importing import worker
from phototagger.media.metadata.keywords import read_keywords
from tests import symlink
from tests.collection import edit_elsewhere, sidecar_of, state_elsewhere
from tests.importing.shots import detailed, shoot
from tests.media.samples import packet

NOON, LATER = "2019:04:06 12:00:00", "2024:10:19 15:00:00"


def present(collection):
    """Return the tags of the photos that are not missing."""
    photos = (photo for photo in collection.library.photos() if not photo.missing)
    return {p.path.relative_to(collection.folder).as_posix(): set(p.tags) for p in photos}


@pytest.fixture
def library(collection):
    return collection.library


@pytest.fixture
def wedding(collection, library):
    """An undated photo whose tag and rating are in its sidecar."""
    path = shoot(collection.folder / "card/IMG_1.jpg", 1)
    collection.scan()
    library.accept("wedding", path)
    library.rate(4, path)
    library.write()
    return path


@pytest.mark.parametrize(
    "retouch",
    [
        lambda image: ImageEnhance.Contrast(image).enhance(1.6),
        lambda image: image.convert("L"),
        lambda image: image.rotate(90, expand=True),
        lambda image: ImageOps.mirror(image).reduce(2),
        lambda image: image.rotate(3).crop((40, 20, 200, 140)),
    ],
    ids=["toned", "grey", "turned", "mirrored", "straightened"],
)
def test_an_undated_photo_keeps_its_tags_when_retouched(collection, library, wedding, retouch):
    before = library.photo(wedding).id
    shoot(wedding, retouch(detailed(1)))
    collection.scan()
    assert [(photo.id, photo.tags) for photo in library.photos()] == [(before, ("wedding",))]


@pytest.mark.parametrize(
    ("first", "second", "picture", "keeps"),
    [
        (NOON, NOON, 2, True),
        (NOON, LATER, 1, False),
        (NOON, None, 2, False),
        ("2000:01:01 00:00:07", "2000:01:01 00:00:07", 2, False),
    ],
    ids=["repainted", "same view another day", "undated", "unset clock"],
)
def test_the_cameras_time_says_whether_it_is_the_same_shot(
    collection, library, first, second, picture, keeps
):
    path = shoot(collection.folder / "a.jpg", 1, first)
    collection.scan()
    library.accept("sea", path)
    shoot(path, ImageEnhance.Brightness(detailed(picture)).enhance(1.1), second)
    collection.scan()
    assert present(collection) == {"a.jpg": {"sea"} if keeps else set()}
    assert library.tags()["sea"] == 1


@pytest.mark.parametrize("time", [None, NOON], ids=["undated", "stopped clock"])
@pytest.mark.parametrize("scan_between", [False, True])
def test_cards_take_turns_at_one_path(collection, library, tmp_path, time, scan_between):
    card = collection.folder / "DCIM"
    for number in range(2):
        shoot(card / f"{number}.jpg", number, time)
        shoot(tmp_path / "other" / f"{number}.jpg", 10 + number, time)

    def swap():
        out = card.rename(tmp_path / "out")
        if scan_between:
            collection.scan()
        (tmp_path / "other").rename(card)
        out.rename(tmp_path / "other")
        collection.scan()
        return [*present(collection).values()]

    collection.scan()
    library.accept("first", *card.iterdir())
    assert swap() == [set(), set()]
    library.accept("second", *card.iterdir())
    assert swap() == [{"first"}] * 2
    assert swap() == [{"second"}] * 2
    assert len(library.photos()) == 4


@pytest.mark.parametrize("scan_between", [False, True])
@pytest.mark.parametrize("fate", ["deleted", "renamed", "moved"])
def test_a_reused_name_gets_nothing_from_the_sidecar_that_was_left(
    collection, library, wedding, fate, scan_between
):
    old = sidecar_of(wedding).read_bytes()
    to = (
        collection.folder / {"deleted": "gone.txt", "renamed": "b.jpg", "moved": wedding.name}[fate]
    )
    wedding.rename(to)
    if scan_between:
        collection.scan()
    shoot(wedding, 2)
    assert [each.path for each in collection.scan().failed] == [sidecar_of(wedding)]
    assert (library.photo(wedding).tags, library.photo(wedding).rating) == ((), 0)
    assert library.tags()["wedding"] == 1

    library.accept("harbour", wedding)
    (line,) = (
        line for line in library.write() if line.status == "written" and line.path == wedding
    )
    assert read_keywords(line.target) == [("harbour",)]
    assert "IMG_1.jpg.xmp.old" in line.note
    assert wedding.with_name("IMG_1.jpg.xmp.old").read_bytes() == old
    assert collection.scan().failed == []
    assert library.photo(wedding).tags == ("harbour",)


def test_only_what_another_program_adds_to_a_left_sidecar_comes_in(collection, wedding):
    shoot(wedding, 2)
    collection.scan()
    edit_elsewhere(sidecar_of(wedding), ["harbour"])
    collection.scan()
    assert present(collection) == {"card/IMG_1.jpg": {"harbour"}}


def test_a_new_photo_that_brings_its_own_sidecar_has_its_tags(collection, wedding):
    shoot(wedding, 2)
    edit_elsewhere(sidecar_of(wedding), ["speeches"])
    assert collection.scan().failed == []
    assert present(collection) == {"card/IMG_1.jpg": {"wedding", "speeches"}}


def test_a_sidecar_made_at_a_photos_new_place_removes_nothing(collection, wedding):
    edit_elsewhere(sidecar_of(wedding.rename(wedding.with_name("b.jpg"))), ["speeches"])
    collection.scan()
    assert present(collection) == {"card/b.jpg": {"wedding", "speeches"}}


def test_a_photo_that_comes_back_has_its_sidecar_again(collection, library, wedding, tmp_path):
    away = wedding.rename(tmp_path / "away.jpg")
    collection.scan()
    library.forget(collection.folder)
    away.rename(wedding)
    assert collection.scan().failed == []
    assert (library.photo(wedding).tags, library.photo(wedding).rating) == (("wedding",), 4)


def test_a_left_sidecar_stays_so_when_its_folder_moves(collection, wedding):
    shoot(wedding, 2)
    collection.scan()
    wedding.parent.rename(collection.folder / "sorted")
    collection.scan()
    assert present(collection) == {"sorted/IMG_1.jpg": set()}


def test_an_export_takes_neither_a_left_sidecar_nor_another_picture(
    collection, library, wedding, tmp_path
):
    shoot(wedding, 2)
    (failure,) = library.export_photos(tmp_path / "early", [wedding]).failed
    assert "Another picture" in failure.reason
    sidecar_of(wedding).write_bytes(packet(attributes='xmp:Label="Red"'))
    wedding.unlink()
    collection.scan()
    shoot(wedding, 2)
    collection.scan()
    library.export_photos(tmp_path / "out", [wedding])
    assert os.listdir(tmp_path / "out") == [wedding.name]  # noqa: PTH208


@pytest.mark.parametrize("name", ["IMG_1.jpg", "renamed.jpg"])
@pytest.mark.parametrize("ending", ["deleted", "forgotten", "unplugged"])
def test_tags_outlive_the_original_of_a_copy(collection, library, tmp_path, name, ending):
    original = collection.add("laptop/IMG_1.jpg", "kept", "blurry", "dark")
    copy = tmp_path / "archive" / name
    collection.scan()
    library.accept("early", original)
    library.remove("blurry", original)
    copy.parent.mkdir()
    library.import_photos(shutil.copyfile(original, copy).parent)
    library.accept("late", original)
    library.reject("wrong", original)
    library.set_caption("By the sea", original)
    library.accept("own", copy)
    library.remove("dark", copy)

    if ending == "forgotten":
        library.forget(collection.folder)
    else:
        original.unlink() if ending == "deleted" else shutil.rmtree(collection.folder)
        library.import_photos()
    photo = library.photo(copy)
    assert {*photo.tags} == {"kept", "early", "late", "own"}
    assert (photo.rejected, photo.caption) == (("wrong",), "By the sea")
    assert len(library.photos()) == 1 + (ending == "unplugged")


def test_a_photo_that_moved_to_two_places_has_its_tags_in_both(collection, library):
    path = collection.add("a.jpg", "blurry")
    edit_elsewhere(sidecar_of(path), ["sky"])
    collection.scan()
    library.accept("sea", path)
    library.remove("blurry", path)
    shutil.copyfile(path.rename(path.with_name("b.jpg")), path.with_name("c.jpg"))
    collection.scan()
    assert collection.tags() == {"b.jpg": {"sea", "sky"}, "c.jpg": {"sea", "sky"}}


def test_a_copy_has_the_tags_before_the_original_is_missed(collection, library, wedding):
    shutil.copytree(wedding.parent, collection.folder / "copy", ignore=lambda *_: ["IMG_1.jpg.xmp"])
    library.import_photos(collection.folder / "copy")
    assert present(collection) == {"card/IMG_1.jpg": {"wedding"}, "copy/IMG_1.jpg": {"wedding"}}


@pytest.mark.parametrize(
    ("name", "fraction", "keeps"),
    [("jpegs/IMG_1.jpg", None, True), ("x.jpg", "25", True), ("IMG_2.jpg", None, False)],
    ids=["converted", "renamed", "next frame"],
)
def test_a_shot_that_is_remade_on_its_way(collection, library, name, fraction, keeps):
    old = shoot(collection.folder / "IMG_1.png", 1, NOON, fraction=fraction)
    collection.scan()
    library.accept("sea", old)
    old.unlink()
    shoot(collection.folder / name, 1, NOON, fraction=fraction)
    assert collection.scan().missing == (not keeps)
    assert present(collection) == {name: {"sea"} if keeps else set()}


def test_a_retouched_photo_and_its_untouched_backup_both_have_the_tags(collection, wedding):
    wedding.rename(wedding.with_name("untouched.jpg"))
    shoot(wedding, ImageEnhance.Brightness(detailed(1)).enhance(1.2))
    assert collection.scan().failed == []
    assert [*present(collection).values()] == [{"wedding"}] * 2


@pytest.mark.parametrize("old_stays", [False, True])
def test_composed_and_decomposed_names_are_one_file(collection, library, old_stays):
    composed, decomposed = (collection.folder / normalize(f, "Été.jpg") for f in ("NFC", "NFD"))
    shoot(composed, 1)
    collection.scan()
    library.accept("sea", composed)
    if not old_stays:
        composed.unlink()
    shoot(decomposed, ImageEnhance.Brightness(detailed(1)).enhance(1.1))
    collection.scan()
    assert [(photo.tags, photo.missing) for photo in library.photos()] == [(("sea",), False)]
    assert library.photo(composed) == library.photo(decomposed)


@pytest.fixture
def towns(collection, library):
    """Oslo has moved. Rome has other pictures of the same names."""
    for number in range(2):
        shoot(collection.folder / f"oslo/{number}.jpg", number)
        shoot(collection.folder / f"rome/{number}.jpg", 10 + number)
    collection.scan()
    for town in "oslo", "rome":
        library.accept(town, *(collection.folder / town).iterdir())
    (collection.folder / "oslo").rename(collection.folder / "moved")
    return [collection.folder / name for name in ("oslo", "rome", "moved")]


def test_relocating_to_other_pictures_is_refused(library, towns):
    before = library.photos()
    with pytest.raises(PhototaggerError, match="Other pictures have the names of 2 photos"):
        library.relocate(towns[0], towns[1])
    assert library.photos() == before


def test_relocating_checks_each_picture(collection, library, towns):
    oslo, rome, moved = towns
    shoot(moved / "0.jpg", detailed(0).convert("L"))
    shutil.copyfile(rome / "1.jpg", moved / "1.jpg")
    assert library.relocate(oslo, moved) == 1
    collection.scan()
    assert [library.photo(moved / f"{n}.jpg").tags for n in (0, 1)] == [("oslo",), ("rome",)]
    assert library.tags()["oslo"] == 2


def test_relocating_is_undone_with_its_folders(collection, library, tmp_path):
    path = collection.add("a/1.jpg")
    collection.add("private/2.jpg")
    collection.scan()
    library.forget(collection.folder / "private")
    library.accept("sea", path)
    new = shutil.copytree(collection.folder, tmp_path / "new", copy_function=shutil.copyfile)

    def where():
        library.import_photos()
        return [(photo.path, photo.tags) for photo in library.photos()]

    assert library.relocate(collection.folder, new) == 1
    assert where() == [(new / "a/1.jpg", ("sea",))]
    assert library.undo() == "Relocate “photos”"
    assert where() == [(path, ("sea",))]
    library.redo()
    assert where() == [(new / "a/1.jpg", ("sea",))]


def test_relocating_onto_imported_copies_makes_one_photo_of_each(collection, library, wedding):
    copy = shutil.copytree(wedding.parent, collection.folder / "copy")
    collection.scan()
    library.accept("own", copy / wedding.name)
    library.accept("late", wedding)
    library.relocate(wedding.parent, copy)
    assert collection.tags() == {"copy/IMG_1.jpg": {"wedding", "own", "late"}}


def test_a_photo_that_once_took_too_long_is_tried_again(collection, monkeypatch):
    def stall(*_):
        raise WorkerLost("The process working on it took more than 120 s.")

    collection.add("a.jpg", "sea")
    with monkeypatch.context() as patch:
        patch.setattr(worker, "thumbnail", stall)
        assert len(collection.scan().failed) == 1
    assert collection.scan().failed == []
    assert collection.tags() == {"a.jpg": {"sea"}}


def test_a_turn_in_the_sidecar_is_followed_both_ways(collection, library, tmp_path):
    path = collection.add("a.jpg")
    collection.scan()
    sidecar_of(path).write_bytes(packet(attributes='tiff:Orientation="6"'))
    assert collection.scan().updated == 1
    assert (library.photo(path).width, library.photo(path).height) == (64, 96)
    library.import_photos(library.export_photos(tmp_path / "out", [path], size=48).folder)
    assert library.photo(tmp_path / "out/a.jpg").height == 48
    state_elsewhere(sidecar_of(path), 3)
    collection.scan()
    assert (library.photo(path).width, library.undescribed()) == (96, 0)


@pytest.mark.parametrize("embed", [False, True])
def test_nothing_is_written_inside_another_programs_library(collection, library, embed):
    inside = collection.add("Family.photoslibrary/originals/4/a.jpg")
    collection.add("Family.photoslibrary/resources/derivatives/a.jpg")
    collection.add("Previews.lrdata/b.jpg")
    symlink(collection.folder / "link.jpg", inside)
    before = inside.read_bytes()
    assert collection.scan().added == 2
    library.accept("sea", *library.photo_ids().tolist())
    assert all("Apple Photos" in line.note for line in library.write(embed=embed))
    assert ([*inside.parent.iterdir()], inside.read_bytes()) == ([inside], before)
    assert library.pending_writes().photos == 0
    with pytest.raises(PhototaggerError, match="Apple Photos"):
        library.export_photos(inside.parent, [inside])
