"""The details of a catalog: loaded once, and then kept up to date."""

import pytest

from phototagger.snapshot import details
from tests.collection import sidecar_of, state_elsewhere
from tests.media.samples import make_dng


@pytest.fixture
def library(collection):
    for name, stars in ("a.jpg", 3), ("b.jpg", 0), ("c.jpg", -1):
        state_elsewhere(sidecar_of(collection.add(name)), stars, f"Photo {name}" if stars else None)
    collection.scan()
    return collection.library


def test_a_column_has_a_code_for_every_id(library):
    catalog = library.catalog()
    values, codes = catalog.details.column("caption")
    assert values[0] == ""
    assert [values[code] for code in codes] == ["", "Photo a.jpg", "", "Photo c.jpg"]
    assert catalog.details.ratings.tolist() == [0, 3, 0, -1]
    assert catalog.details.of(1) == {"rating": "3", "caption": "Photo a.jpg"}
    assert catalog.details.column("zone").codes.tolist() == [0] * 4


def test_neither_opening_nor_asking_for_one_photo_loads_them(library):
    assert (library.photo(1).rating, library.photo(1).caption) == (3, "Photo a.jpg")
    assert not library.catalog().details.is_loaded


def test_a_later_catalog_reads_only_the_photos_that_changed(library, collection, monkeypatch):
    (earlier := library.catalog().details).load()
    asked, load = set(), details.load_values
    monkeypatch.setattr(
        details, "load_values", lambda db, ids, names: asked.update(ids) or load(db, ids, names)
    )
    state_elsewhere(collection.folder / "b.jpg.xmp", 5)
    collection.add("d.jpg")
    collection.scan()
    later = library.catalog().details
    assert later.is_loaded
    assert asked == {2, 4}
    assert later.ratings.tolist() == [0, 3, 5, -1, 0]
    assert earlier.ratings.tolist() == [0, 3, 0, -1]
    assert later.column("caption").values is earlier.column("caption").values


def test_loading_serves_the_catalogs_that_were_made_meanwhile(library):
    earlier = library.catalog().details
    library.accept("dog", 1)
    later = library.catalog().details
    earlier.load()
    assert later.is_loaded


def test_a_forgotten_photo_has_no_details(library, collection):
    library.catalog().details.load()
    library.forget(collection.folder)
    assert library.catalog().details.of(3) == {}
    assert library.catalog().details.ratings.tolist() == [0]


def test_a_raw_fills_in_what_its_jpeg_does_not_say(collection):
    state_elsewhere(sidecar_of(collection.add("a.jpg")), 0, "Of the JPEG")
    state_elsewhere(sidecar_of(make_dng(collection.folder / "a.dng", 1, seed=1)), 4, "Of the RAW")
    collection.scan()
    (photo,) = collection.library.photos()
    assert (photo.rating, photo.caption, photo.camera) == (4, "Of the JPEG", "Abc Xyz")
