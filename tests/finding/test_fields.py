"""Metadata fields are read, kept and searched."""

from datetime import datetime

import pytest
from PIL import Image

from phototagger.finding import query
from phototagger.importing import worker
from phototagger.media.fields import FIELDS
from phototagger.media.fields.field import Field
from tests.media.samples import save, scene
from tests.trips import exif_of

CAMERAS = {"a.jpg": ("NIKON CORPORATION", "NIKON D750"), "b.jpg": ("SONY", "ILCE-7M3  ")}


@pytest.fixture
def library(collection):
    for seed, (name, (maker, model)) in enumerate(CAMERAS.items(), 100):
        exif = Image.Exif()
        exif.update({0x010F: maker, 0x0110: model, 0x013B: f"Artist of {name}"})
        save(collection.folder / name, scene(seed), exif=exif)
    collection.add("none.jpg")
    collection.scan()
    return collection.library


def found(library, query):
    return [photo.path.stem for photo in library.photos(query)]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("camera:d750", ["a"]),
        ('CAMERA:"sony ilce"', ["b"]),
        ("camera:corporation", []),
        ("not camera:nikon", ["b", "none"]),
    ],
)
def test_searching_by_camera(library, query, expected):
    assert found(library, query) == expected


def test_a_tag_that_looks_like_a_field_is_still_found(library, collection):
    library.accept("camera:nikon", collection.folder / "none.jpg")
    assert found(library, "camera:nikon and is:tagged") == ["none"]


def test_a_new_field_is_read_at_the_next_rescan_without_decoding(library, monkeypatch):
    monkeypatch.setitem(FIELDS, "artist", Field("artist", lambda of: of("Exif.Image.Artist")))
    monkeypatch.setattr(worker, "thumbnail", None)
    assert found(library, "artist:b.jpg") == []
    assert library.import_photos().failed == []
    assert found(library, "artist:b.jpg") == ["b"]


def test_no_field_is_hidden_by_a_word_of_the_query_language():
    assert FIELDS.keys().isdisjoint(query._OWN_FIELDS)


@pytest.mark.parametrize(
    ("stated", "expected"),
    [
        (
            {"Xmp.exif.GPSLatitude": "48,51.5N", "Xmp.exif.GPSLongitude": "2,21W"},
            "48.85833,-2.35000",
        ),
        (
            {"Latitude": "12/1 3/1 0/1", "LatitudeRef": "S", "Longitude": "77/1"},
            "-12.05000,77.00000",
        ),
        ({"Latitude": "0/1 0/1 0/1", "Longitude": "0/0 0/0 0/0"}, None),
        ({"Latitude": "95/1", "Longitude": "7/1"}, None),
        ({"Latitude": "45/1", "Longitude": "7/1", "Status": "V"}, None),
    ],
)
def test_a_position_is_read_unless_it_is_absurd(stated, expected):
    def text_of(key):
        return stated.get(key.removeprefix("Exif.GPSInfo.GPS"), "")

    assert FIELDS["position"].read(text_of) == expected


def test_a_phone_and_a_camera_in_another_zone_make_one_outing(collection):
    stated = {"phone": (21, "+09:00"), "camera": (14, "+02:00"), "later": (21, "+02:00")}
    for seed, (name, (hour, zone)) in enumerate(stated.items()):
        exif = exif_of(datetime(2020, 5, 1, hour, 10 + 2 * seed), zone=zone)
        save(collection.folder / f"{name}.jpg", scene(seed), exif=exif)
    collection.scan()
    outing = collection.library.same_outing(collection.folder / "phone.jpg")
    assert [collection.library.photo(each).path.stem for each in outing] == ["phone", "camera"]
