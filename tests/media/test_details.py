"""Ratings, captions and the other details, as cameras and programs write them and read them."""

import pytest
from PIL import Image

from phototagger.media.embed.edit import CannotEmbed
from phototagger.media.fields import FIELDS
from phototagger.media.fields.exposure import exposure_line
from phototagger.media.metadata.fields import read_details, read_fields
from phototagger.media.metadata.keywords import read_keywords
from phototagger.media.writing import embed_keywords, write_sidecar
from tests.media.samples import (
    bag,
    exiftool,
    fields_of,
    languages,
    other_fields,
    packet,
    save,
    segment,
    sidecar,
)

NEW = {"rating": "4", "caption": "Tromsø <at> night\n& “later”"}


def stating(path, *assignments):
    exiftool("-overwrite_original", *(f"-{each}" for each in assignments), save(path))
    return path


@pytest.mark.parametrize(
    ("name", "stated", "expected"),
    [
        ("rating", {"Xmp.xmp.Rating": "3.0", "Exif.Image.Rating": "5"}, "3"),
        ("rating", {"Xmp.xmp.Rating": "-1"}, "-1"),
        ("rating", {"Xmp.xmp.Rating": "0", "Exif.Image.Rating": "5"}, ""),
        ("rating", {"Xmp.xmp.Rating": "many"}, None),
        ("rating", {"Xmp.MicrosoftPhoto.Rating": "1"}, "1"),
        ("rating", {"Exif.Image.RatingPercent": "99"}, "5"),
        ("label", {"Xmp.xmp.Label": "Red", "Xmp.digiKam.ColorLabel": "0"}, "red"),
        ("label", {"Xmp.xmp.Label": "To Print"}, "To Print"),
        ("label", {"Xmp.xmp.Label": "Approved", "Xmp.photoshop.LabelColor": "green"}, "green"),
        ("label", {"Xmp.digiKam.ColorLabel": "2"}, "orange"),
        ("label", {"Xmp.darktable.colorlabels": "0"}, "red"),
        ("caption", {"Xmp.dc.description": "OLYMPUS DIGITAL CAMERA"}, None),
        ("caption", {"Exif.Image.ImageDescription": "DCIM\\100GOPRO"}, None),
        (
            "caption",
            {"Exif.Image.ImageDescription": "My first digital camera"},
            "My first digital camera",
        ),
        ("caption", {"Xmp.dc.description": " ", "Iptc.Application2.Caption": "a\rb"}, "a\nb"),
        (
            "lens",
            {"Exif.Photo.LensModel": "0.0 mm f/0.0", "Xmp.aux.Lens": "Helios 44"},
            "Helios 44",
        ),
        ("lens", {"Exif.Photo.LensModel": "----"}, None),
        ("aperture", {"Exif.Photo.FNumber": "95/100"}, "0.95"),
        ("aperture", {"Exif.Photo.FNumber": "0/0"}, None),
        ("iso", {"Exif.Photo.ISOSpeedRatings": "100 100"}, "100"),
        (
            "iso",
            {
                "Exif.Photo.ISOSpeedRatings": "65535",
                "Exif.Photo.RecommendedExposureIndex": "102400",
            },
            "102400",
        ),
        ("place", {"Xmp.photoshop.City": "Berlin", "Xmp.photoshop.State": "Berlin"}, "Berlin"),
    ],
)
def test_what_a_field_makes_of_its_keys(name, stated, expected):
    assert FIELDS[name].read(lambda key: stated.get(key, "")) == expected


@pytest.mark.parametrize("name", ["a.jpg", "a.png", "a.tif", "a.heic"])
def test_what_exiftool_writes_is_read(tmp_path, name):
    xmp = ["Rating=2", "Label=Blue", "Title=Quay", "Description-de=Hafen", "Description=Harbour"]
    xmp += ["Location=Bryggen", "City=Bergen", "Country=Norway"]
    exif = ["ExposureTime=1/250", "FNumber=2.8", "ISO=200", "FocalLength=50", "LensModel=Planar"]
    path = stating(tmp_path / name, *(f"XMP:{a}" for a in xmp), *(f"EXIF:{a}" for a in exif))
    fields = read_fields(path)
    assert [fields[each] for each in ("rating", "label", "title", "caption", "lens", "place")] == [
        *("2", "blue", "Quay", "Harbour", "Planar", "Bryggen, Bergen, Norway")
    ]
    assert exposure_line(fields) == "1/250 s  f/2.8  ISO 200  50 mm"


@pytest.mark.parametrize("flag", [[], ["IPTC:CodedCharacterSet=UTF8"]])
def test_iptc_and_windows_are_read_in_their_encodings(tmp_path, flag):
    stated = "IPTC:Caption-Abstract=Été", "IPTC:City=Tromsø", "XPTitle=日本"
    fields = read_fields(stating(tmp_path / "a.jpg", *flag, *stated))
    assert (fields["caption"], fields["place"], fields["title"]) == ("Été", "Tromsø", "日本")


def test_a_sidecar_wins_where_it_speaks_even_to_say_none(tmp_path):
    inside = languages("dc:title", default="Kept") + languages("dc:description", default="Old")
    photo = save(
        tmp_path / "a.jpg", xmp=packet(inside, attributes='xmp:Rating="5" digiKam:ColorLabel="1"')
    )
    cleared = languages("dc:description", default="", de="Alt")
    beside = sidecar(tmp_path, cleared, attributes='xmp:Rating="0" xmp:Label="Green"')
    fields = read_fields(photo, [beside])
    assert [fields[name] for name in ("rating", "caption", "label", "title")] == [
        None,
        None,
        "green",
        "Kept",
    ]


def test_a_sidecar_changes_in_nothing_else_and_translations_stay(tmp_path):
    caption = languages("dc:description", de="Alt", default="Old", en="Old")
    attributes = 'xmp:Rating="1" MicrosoftPhoto:Rating="1" acdsee:notes="Mine" xmp:Label="Red"'
    path = sidecar(tmp_path, bag("dc:subject", "sea"), caption, attributes=attributes)
    (before,) = fields_of(path)
    assert write_sidecar(path, [], [], details=NEW)
    assert not write_sidecar(path, [], [], details=NEW)
    assert fields_of(path)[0] == before | {
        "XMP-xmp:Rating": "4",
        "XMP-microsoft:RatingPercent": "75",
        "XMP-dc:Description": NEW["caption"],
        "XMP-dc:Description-en": NEW["caption"],
    }


@pytest.mark.parametrize("name", ["a.jpg", "a.png", "a.tif"])
@pytest.mark.parametrize("details", [NEW, {"rating": "", "caption": ""}])
def test_embedding_updates_every_copy_and_nothing_else(tmp_path, name, details):
    captions = ["XMP-dc:Description", "XMP-tiff:ImageDescription", "XMP-exif:UserComment"]
    captions += ["XMP-acdsee:Notes", "IFD0:ImageDescription", "IPTC:Caption-Abstract"]
    ratings = ["XMP-xmp:Rating", "IFD0:Rating"]
    old = [*(f"{each}=Old" for each in captions), *(f"{each}=2" for each in ratings)]
    others = "IPTC:Keywords=sea", "XPKeywords=sky", "IPTC:City=Oslo", "IPTCDigest=new", "Artist=Bo"
    path = stating(tmp_path / name, *old, *others, "IFD0:RatingPercent=25")
    (before,) = fields_of(path)
    assert embed_keywords(path, [], [], details=details)
    (after,) = fields_of(path)
    assert {after.get(each, "") for each in captions} == {details["caption"]}
    assert {after[each] for each in ratings} == {details["rating"] or "0"}
    assert after["IFD0:RatingPercent"] == ("75" if details["rating"] else "0")
    assert other_fields(after, details=True) == other_fields(before, details=True)
    assert (after["IPTC:Keywords"], after["IFD0:XPKeywords"]) == ("sea", "sky")
    assert name != "a.jpg" or after["Photoshop:IPTCDigest"] == after["File:CurrentIPTCDigest"]
    assert read_fields(path)["caption"] == (details["caption"] or None)


def test_an_old_prefix_is_kept_so_that_exiv2_still_reads_the_packet(tmp_path):
    old = packet(attributes='xap:Label="Red"').replace(b"xmlns:xmp=", b"xmlns:xap=")
    embed_keywords(path := save(tmp_path / "a.jpg", xmp=old), [], [], details={"rating": "2"})
    assert b"<xap:Rating>2<" in path.read_bytes()
    assert read_fields(path)["label"] == "red"


def test_a_tag_or_a_rating_leaves_the_caption_alone(tmp_path):
    path = stating(tmp_path / "a.jpg", "IPTC:Caption-Abstract=One", "EXIF:ImageDescription=Other")
    embed_keywords(path, [("sea",)], [], details={"rating": "3"})
    (fields,) = fields_of(path)
    assert (fields["IPTC:Caption-Abstract"], fields["IFD0:ImageDescription"]) == ("One", "Other")
    assert fields.keys().isdisjoint(["XMP-dc:Description", "IFD0:Rating"])
    assert read_keywords(path) == [("sea",)]


@pytest.mark.parametrize(
    ("caption", "in_iptc"), [("日本", None), ("a" * 2500, "a" * 2000)], ids=["encoding", "length"]
)
def test_iptc_keeps_what_it_can_of_a_caption_and_never_the_old_one(tmp_path, caption, in_iptc):
    path = stating(tmp_path / "a.jpg", "IPTC:Caption-Abstract=Old", "IPTC:City=Tromsø")
    embed_keywords(path, [], [], details={"caption": caption})
    (fields,) = fields_of(path)
    assert (fields.get("IPTC:Caption-Abstract"), fields["IPTC:City"]) == (in_iptc, "Tromsø")
    assert fields["XMP-dc:Description"] == caption


def test_the_layout_of_a_tiff_stack_is_no_caption_and_is_kept(tmp_path):
    path = save(tmp_path / "a.tif", description="ImageJ=1.54\nimages=1")
    assert read_details(path) == {}
    embed_keywords(path, [], [], details=NEW)
    with Image.open(path) as image:
        assert image.tag_v2[270] == "ImageJ=1.54\nimages=1"
    assert read_details(path) == NEW


def test_a_caption_that_cannot_be_cleared_is_refused(tmp_path):
    label = b"http://ns.adobe.com/xmp/extension/\0" + bytes(40)
    old = packet(languages("tiff:ImageDescription", default="Old"))
    content = save(path := tmp_path / "a.jpg", extra=segment(0xE1, label + old)).read_bytes()
    with pytest.raises(CannotEmbed, match="caption"):
        embed_keywords(path, [], [], details={"caption": ""})
    assert path.read_bytes() == content
