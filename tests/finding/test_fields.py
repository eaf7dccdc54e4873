"""Metadata fields are read, kept and searched."""

import pytest
from PIL import Image

from phototagger.finding import query
from phototagger.importing import worker
from phototagger.media.fields import FIELDS
from phototagger.media.fields.field import Field
from tests.media.samples import save, scene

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
    monkeypatch.setattr(worker, "_thumbnail", None)
    assert found(library, "artist:b.jpg") == []
    assert library.import_photos().failed == []
    assert found(library, "artist:b.jpg") == ["b"]


def test_no_field_is_hidden_by_a_word_of_the_query_language():
    assert FIELDS.keys().isdisjoint(query._OWN_FIELDS)
