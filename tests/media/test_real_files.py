"""Files from real cameras and programs, with ExifTool as the judge."""

import re
import shutil

import pytest

from phototagger.core.errors import UnreadableFile
from phototagger.media.decode import decode
from phototagger.media.formats import can_embed
from phototagger.media.metadata.fields import read_details
from phototagger.media.metadata.keywords import read_keywords
from phototagger.media.scan import scan
from phototagger.media.writing import embed_keywords, write_sidecar
from tests.media.samples import difference, fields_of, listed, other_fields

FLAT = {"XMP-dc:Subject": None, "IPTC:Keywords": None, "IFD0:XPKeywords": ";|,(?! )"}
PATHS = {"XMP-lr:HierarchicalSubject": "|", "XMP-digiKam:TagsList": "/"}


@pytest.fixture(scope="module")
def photos(shared_data):
    return [file.path for file in scan(shared_data / "formats").files]


@pytest.fixture(scope="module")
def sidecars(shared_data):
    return sorted((shared_data / "formats").rglob("*.xmp"))


def names_in(fields):
    """Return every keyword and level that ExifTool read, with its Latin-1 guess undone."""
    names = set()
    levels = {field: re.escape(separator) for field, separator in PATHS.items()}
    for field, separator in (FLAT | levels).items():
        for item in listed(fields.get(field, [])):
            names.update(re.split(separator, item) if separator else [item])
    return {name.encode("cp1252").decode() if "Ã" in name else name for name in names} - {""}


def people_in(fields):
    regions = fields.get("XMP-mwg-rs:RegionInfo", {}).get("RegionList", [])
    return {region["Name"] for region in regions if "Name" in region}


def test_every_photo_decodes_or_has_a_true_reason(photos):
    failures = {}
    for path in photos:
        try:
            decode(path, 10_000)
        except UnreadableFile as error:
            failures[path.suffix] = str(error)
    assert failures == {}


def test_the_eight_orientations_give_one_picture(photos):
    first, *others = (decode(p, 10_000).image for p in photos if p.name.startswith("Landscape_"))
    assert len(others) == 7
    assert max(difference(first, other) for other in others) < 2  # Each shows its own digit.


def test_keywords_agree_with_exiftool(photos, sidecars):
    for path, fields in zip(photos + sidecars, fields_of(*photos, *sidecars), strict=True):
        tags = read_keywords(path)
        keywords, people = names_in(fields), people_in(fields)
        untagged = {"People", *people} if people - keywords else set()
        assert {name for tag in tags for name in tag} == keywords | untagged, path
        for field, separator in PATHS.items():
            assert {tuple(item.split(separator)) for item in fields.get(field, [])} <= set(tags)


def test_exiftool_reads_back_what_is_written_and_sees_no_other_change(photos, sidecars, tmp_path):
    sources = [*filter(can_embed, photos), *sidecars]
    copies = [shutil.copyfile(p, tmp_path / f"{n}{p.suffix}") for n, p in enumerate(sources)]
    before = fields_of(*copies)
    added = ("Trips", "Tromsø, 2024")
    for path in copies:
        tags = read_keywords(path)
        write = write_sidecar if path.suffix == ".xmp" else embed_keywords
        assert write(path, [added], tags[:1])
        assert set(read_keywords(path)) == {added, *tags[1:]}
    for source, path, old, new in zip(sources, copies, before, fields_of(*copies), strict=True):
        assert other_fields(new) == other_fields(old), source
        assert "Trips|Tromsø, 2024" in new["XMP-lr:HierarchicalSubject"]
        assert names_in(new) == {name for tag in read_keywords(path) for name in tag}, source


def test_exiftool_reads_back_a_rating_and_a_caption_and_no_other_change(photos, sidecars, tmp_path):
    sources = [*filter(can_embed, photos), *sidecars]
    copies = [shutil.copyfile(p, tmp_path / f"{n}{p.suffix}") for n, p in enumerate(sources)]
    before, details = fields_of(*copies), {"rating": "5", "caption": "Tromsø, 2024"}
    for source, path in zip(sources, copies, strict=True):
        write = write_sidecar if path.suffix == ".xmp" else embed_keywords
        assert write(path, [], [], details=details)
        assert (read_details(path), read_keywords(path)) == (details, read_keywords(source))
    for source, old, new in zip(sources, before, fields_of(*copies), strict=True):
        assert other_fields(new, details=True) == other_fields(old, details=True), source
        assert new["XMP-xmp:Rating"] == "5"
        captions = "XMP-dc:Description", "IFD0:ImageDescription"
        assert {new[field] for field in captions if field in new} == {"Tromsø, 2024"}, source
