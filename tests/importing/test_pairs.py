"""Files are one photo when they are one shot, and two when they only share a name."""

import shutil

import pytest

from phototagger.media.metadata.keywords import read_keywords
from phototagger.media.metadata.shot import read_shot
from tests.collection import edit_elsewhere, sidecar_of
from tests.importing.shots import shoot, shoot_raw
from tests.media.clips import make_live_clip
from tests.media.samples import exiftool, scene

NOON, LATER = "2019:04:06 12:00:00", "2024:10:19 15:00:00"
LIVE_ID = "0A1B2C3D-0000-4000-8000-123456789ABC"


@pytest.mark.parametrize(
    ("raw", "jpeg", "time", "camera", "photos"),
    [
        ("IMG_1.dng", "IMG_1.JPG", "2019:04:06 12:00:01", "Xyz", 1),
        ("PXL_1.RAW-02.ORIGINAL.dng", "PXL_1.RAW-01.MP.COVER.jpg", NOON, "Xyz", 1),
        ("_DSC0001.dng", "DSC_0001.jpg", NOON, "Xyz", 1),
        ("trip/RAW/a.dng", "trip/JPEG/b.jpg", NOON, "Xyz", 1),
        ("trip/negatives/a.dng", "trip/a.jpg", NOON, "Xyz", 1),
        ("2019/trip/a.dng", "clients/smith/a.jpg", NOON, "Xyz", 2),
        ("IMG_1.dng", "IMG_2.jpg", NOON, "Xyz", 2),
        ("IMG_1.dng", "IMG_1.jpg", LATER, "Xyz", 2),
        ("IMG_1.dng", "IMG_1.jpg", NOON, "Another", 2),
        ("IMG_1.dng", "IMG_1.jpg", None, None, 2),
    ],
)
def test_a_raw_and_a_jpeg(collection, raw, jpeg, time, camera, photos):
    shoot_raw(collection.folder / raw, 1, NOON)
    shoot(collection.folder / jpeg, 2, time, camera)
    assert collection.scan().added == len(collection.library.photos()) == photos


@pytest.mark.parametrize(
    ("other", "time", "photos"),
    [
        ("IMG_E1234.jpg", NOON, 1),
        ("IMG_1234.png", NOON, 1),
        ("IMG_1234.png", LATER, 2),
        ("IMG_1235.jpg", NOON, 2),
    ],
)
def test_two_stills(collection, other, time, photos):
    shoot(collection.folder / "IMG_1234.jpg", 1, NOON, "Phone")
    shoot(collection.folder / other, 2, time, "Phone")
    assert collection.scan().added == photos


@pytest.mark.parametrize("first", ["both", "raw", "jpeg"])
def test_namesakes_keep_their_own_keywords_and_sidecars(collection, first):
    library, folder = collection.library, collection.folder

    def add_raw():
        edit_elsewhere(shoot_raw(folder / "a.dng", 9, NOON).with_suffix(".xmp"), ["of the raw"])

    steps = [add_raw, lambda: collection.add("a.jpg", "of the jpeg")]
    for step in steps[:: -1 if first == "jpeg" else 1]:
        step()
        if first != "both":
            collection.scan()
    collection.scan()
    assert collection.tags() == {"a.dng": {"of the raw"}, "a.jpg": {"of the jpeg"}}
    library.accept("x", folder / "a.dng")
    library.accept("y", folder / "a.jpg")
    assert {line.target.name for line in library.write()} == {"a.xmp", "a.jpg.xmp"}
    assert {*read_keywords(folder / "a.xmp")} == {("of the raw",), ("x",)}


def test_a_jpeg_joins_its_raw_without_reviving_a_tag_or_losing_the_history(collection):
    library, raw = collection.library, shoot_raw(collection.folder / "a.dng", 1)
    edit_elsewhere(sidecar_of(raw), ["blurry"])
    collection.scan()
    library.remove("blurry", raw)
    library.accept("sea", raw)
    collection.add("a.jpg", "blurry", "sky")
    assert (collection.scan().added, collection.tags()) == (0, {"a.jpg": {"sea", "sky"}})
    library.undo()
    assert collection.tags() == {"a.jpg": {"sky"}}


def test_a_tagged_raw_renamed_beside_a_stranger_keeps_its_tags(collection):
    raw = shoot_raw(collection.folder / "a.dng", 1, NOON)
    collection.scan()
    collection.library.accept("sea", raw)
    raw.rename(collection.folder / "b.dng")
    shoot(collection.folder / "b.jpg", 2, LATER)
    collection.scan()
    assert collection.tags() == {"b.dng": {"sea"}, "b.jpg": set()}


def test_a_pair_survives_a_corrected_clock_and_a_copy_is_another_pair(collection):
    shoot_raw(collection.folder / "one/a.dng", 1, NOON)
    shoot(collection.folder / "one/a.jpg", scene(1), NOON, "Xyz")
    shutil.copytree(collection.folder / "one", collection.folder / "two")
    assert collection.scan().added == 2
    shoot(collection.folder / "one/a.jpg", scene(1), LATER, "Xyz")
    collection.scan()
    assert collection.tags().keys() == {"one/a.jpg", "two/a.jpg"}


def test_an_early_raw_has_its_time(shared_data):
    assert read_shot(next(shared_data.glob("formats/rawpy/*.KDC"))).time == "1997-04-23T08:00:47"


def test_a_real_live_photo_has_its_id(shared_data):
    path = shared_data / "formats/pigallery2/live_photo/IMG_7943.HEIC"
    assert (
        read_shot(path).live_id
        == exiftool("-b", "-ContentIdentifier", "-MediaGroupUUID", path).decode()
        != ""
    )


@pytest.mark.parametrize(
    ("name", "live_id", "taken", "photos"),
    [
        ("IMG_1.MOV", LIVE_ID, "2021-06-05T14:30:00+0200", 1),
        ("4F0C_3.mov", LIVE_ID, "2021-06-05T14:30:00+0200", 1),
        ("IMG_1.MOV", "", "2019-04-06T11:59:58+0200", 1),
        ("IMG_1.MOV", "", "2019-04-06T10:00:01Z", 1),
        ("IMG_1.MOV", "", "2019-04-06T12:07:00+0200", 2),
        ("IMG_1.MOV", LIVE_ID[::-1], "2019-04-06T12:00:00+0200", 2),
    ],
    ids=["by its id", "renamed", "by its time", "in UTC", "a later video", "another id"],
)
def test_a_live_photo_has_its_clip(collection, name, live_id, taken, photos):
    still = shoot(collection.folder / "IMG_1.jpg", 1, NOON, "iPhone 12", live_id=LIVE_ID)
    clip = make_live_clip(collection.folder / name, live_id, taken)
    assert collection.scan().added == photos
    assert collection.library.photo(clip).path == (still if photos == 1 else clip)
