"""Other programs' regions, as boxes on the upright picture."""

import json

import pytest
from sqlalchemy import func, select, update

from phototagger.finding.query import field_names
from phototagger.media.decode import decode, stored_frame
from phototagger.media.metadata import regions
from phototagger.media.metadata.fields import read_fields
from phototagger.media.metadata.keywords import read_keywords
from phototagger.media.metadata.regions import read_regions
from phototagger.store.damage.shapes import fits
from phototagger.store.schema import files
from tests.collection import sidecar_of
from tests.media.regions.drawing import (
    FACE,
    OTHER,
    SIZE,
    acdsee,
    microsoft,
    mwg,
    near,
    portrait,
    red_box,
    region,
)
from tests.media.samples import make_dng, packet, sidecar

ANA = mwg(region(FACE, "Ana"))
AT_6 = 0.5, 0.1, 0.8, 0.3


def beside(photo, *fields, attributes=""):
    sidecar_of(photo).write_bytes(packet(*fields, attributes=attributes))
    return read_regions(photo, [sidecar_of(photo)])


@pytest.mark.parametrize("suffix", ["jpg", "png", "tif", "webp", "heic", "avif", "jxl"])
def test_a_region_is_on_its_face_at_every_orientation(tmp_path, suffix):
    import pillow_jxl  # noqa: F401

    for orientation in range(1, 9):
        photo = portrait(tmp_path / f"{orientation}.{suffix}", orientation)
        picture = decode(photo)
        assert beside(photo, ANA) == [(near(red_box(picture.image)), "Ana")], orientation
        frame = stored_frame(photo)
        assert (frame.size, frame.upright_size) == (SIZE, picture.image.size)


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_raw_and_a_sidecars_turn_go_as_a_jpegs_own(tmp_path, orientation):
    expected = [(near(red_box(decode(portrait(tmp_path / "a.jpg", orientation)).image)), "Ana")]
    assert beside(make_dng(tmp_path / "b.dng", orientation), ANA) == expected
    turned = portrait(tmp_path / "c.jpg", 8, xmp=packet(ANA))
    assert beside(turned, attributes=f'tiff:Orientation="{orientation}"') == expected


@pytest.mark.parametrize(
    "field",
    [
        mwg(region(FACE, "Ana"), size=None),
        mwg(region(FACE, "Ana"), size=(6000, 4000)),
        mwg(region(AT_6, "Ana"), size=(80, 120)),
        mwg(region(FACE, "Ana", more='mwg-rs:Rotation="-1.57080"'), size=(80, 120)),
        mwg(region(FACE, "Ana", scale=(600, 400), unit="pixel"), size=(600, 400)),
        mwg(region(FACE, "Ana", scale=SIZE, unit="pixel"), size=None),
        mwg(region(FACE, "Ana", unit="pixel")),
        ANA.replace('="0.', '="0,'),
        microsoft((FACE, "Ana"), (OTHER, None)),
        ANA + microsoft((AT_6, "Ana")),
        acdsee((AT_6, "Ana", "manual"), (OTHER, "Bo", "auto"), (OTHER, "Cy", "denied")),
        mwg(region(OTHER, "Rex", "Pet"), region(OTHER, "AF", "Focus"), region(FACE, "Ana")),
        mwg(region(OTHER), region(OTHER, "Unconfirmed"), region(FACE, "Ana")),
        mwg(region((0, 0, 1, 1), "Bo"), region((2, 2, 3, 3), "Cy"), region(FACE, "Ana")),
        mwg(region([float("nan")] * 4, "Bo"), '<rdf:li mwg-rs:Name="Cy"/>', region(FACE, "Ana")),
    ],
)
def test_the_ways_to_state_one_face(tmp_path, field):
    assert read_regions(portrait(tmp_path / "a.jpg", 6, xmp=packet(field))) == [(AT_6, "Ana")]


def test_a_region_from_before_the_pixels_were_turned_has_no_place(tmp_path):
    assert beside(portrait(tmp_path / "a.jpg"), mwg(region(FACE, "Ana"), size=(80, 120))) == []


def test_a_sidecar_comes_before_the_photo(tmp_path):
    photo = portrait(tmp_path / "a.jpg", xmp=packet(mwg(region(FACE, "Ana"), region(OTHER, "Bo"))))
    assert beside(photo, mwg(region(FACE, "Cy"))) == [(FACE, "Cy"), (OTHER, "Bo")]
    assert beside(photo, mwg(region(FACE, "Bo"))) == [(FACE, "Bo")]
    assert beside(photo, mwg(region(FACE))) == [(OTHER, "Bo")]


def test_a_shared_sidecar_is_in_the_frame_of_the_raw(tmp_path):
    raw, shared = make_dng(tmp_path / "a.dng", 6), tmp_path / "a.xmp"
    shared.write_bytes(packet(ANA))
    decode(raw).image.save(developed := tmp_path / "a.jpg")
    assert read_regions(developed, [shared]) == read_regions(raw, [shared]) == [(AT_6, "Ana")]
    decode(raw).image.crop((0, 0, 600, 600)).save(developed)
    assert read_regions(developed, [shared]) == []


def test_a_photo_without_regions_is_not_opened_again(tmp_path, monkeypatch):
    monkeypatch.setattr(regions, "read_outlines", None)
    assert read_fields(portrait(tmp_path / "a.jpg", xmp=packet()))["regions"] is None


def test_a_rescan_stores_them_out_of_sight(collection):
    library, photo = collection.library, portrait(collection.folder / "a.jpg", 6, xmp=packet(ANA))
    collection.scan()
    with library._store.database.writing() as db:  # As an older release left it.
        db.execute(update(files).values(fields=func.json_remove(files.c.fields, "$.regions")))
    assert collection.scan().updated == 0
    with library._store.reading() as db:
        assert json.loads(db.scalar(select(files.c.fields))["regions"]) == [[[*AT_6], "Ana"]]
    catalog = library._index.catalog()
    assert catalog.details.of(catalog.require(photo)) == {}
    assert "regions" not in field_names()


def test_a_damaged_record_of_them_is_told(tmp_path):
    fields = read_fields(portrait(tmp_path / "a.jpg", xmp=packet(ANA)))
    assert fits(files.c.fields, None, fields)
    for name in "regions", "regions by source":
        for damaged in fields[name][:-1], fields[name].replace("0.1, ", ""), "7":
            assert not fits(files.c.fields, None, fields | {name: damaged})


def test_a_pets_name_is_not_filed_among_people(tmp_path):
    drawn = sidecar(tmp_path, mwg(region(OTHER, "Rex", "Pet"), region(FACE, "Ana")))
    assert read_keywords(drawn) == [("Pets", "Rex"), ("People", "Ana")]
