"""One file's fields disagree, because a program rewrote only those that it knows."""

import json

import pytest

from phototagger.core.tags import parse_tags
from phototagger.media.writing import embed_keywords, write_sidecar
from tests.media.keywords.fields import (
    digikam,
    jpeg,
    lightroom,
    microsoft,
    record,
    rewrite,
    subject,
    tags_of,
)
from tests.media.samples import exiftool, languages, save, sidecar

DARKTABLE = "<darktable:xmp_version>5</darktable:xmp_version>"
FLAT_AND_LIGHTROOM = "dc:subject", "lr:hierarchicalSubject"


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        pytest.param(subject("a") + lightroom("a") + digikam("a", "x/y"), ["a"], id="darktable"),
        pytest.param(subject("a") + digikam("a", "b") + microsoft("a", "b"), ["a"], id="Bridge"),
        pytest.param(subject("p/a") + microsoft("p/a") + lightroom("p|a", "b"), ["p|a"], id="Win"),
        pytest.param(subject("a") + lightroom("a", "b") + digikam("a", "b"), ["a"], id="flat only"),
        pytest.param(subject("a") + lightroom("q|a") + digikam("p/a"), ["q|a"], id="moved"),
        pytest.param(subject() + digikam("a"), [], id="emptied"),
        pytest.param(DARKTABLE + digikam("a") + microsoft("a"), [], id="last one, by darktable"),
    ],
)
def test_what_only_stale_fields_hold_is_gone(tmp_path, fields, expected):
    assert tags_of(sidecar(tmp_path, fields)) == expected


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        (digikam("p/a") + DARKTABLE, ["p|a"]),
        (lightroom("p|a") + digikam("p/a"), ["p|a"]),
        (subject("b") + lightroom("b") + digikam("p/a"), ["b", "p|a"]),
        (subject("a") + lightroom("a", "not|exported"), ["a", "not|exported"]),
        (subject("a") + lightroom("a") + digikam("p/a"), ["a", "p|a"]),
        (subject("a", "f/2") + digikam("a", "p/f/2") + lightroom("a", "p|f/2"), ["a", "p|f/2"]),
        (subject("a, b, c") + digikam("p/a", "p/b"), ["c", "p|a", "p|b"]),
    ],
)
def test_what_the_flat_field_never_held_stays(tmp_path, fields, expected):
    assert tags_of(sidecar(tmp_path, fields)) == expected


@pytest.mark.parametrize(
    ("ours", "theirs", "without", "expected"),
    [
        ("a;p|b", [subject("a"), lightroom("a")], (), ["a"]),
        ("a;p|b", [subject("a", "p")], (), ["a"]),
        ("p|f/2", [subject("c"), lightroom("c")], (), ["c"]),
        ("p|b", [], FLAT_AND_LIGHTROOM, []),
        ("p|b", [subject(), lightroom()], (), []),
        ("p|b", [subject("b"), lightroom("b")], (), ["b"]),
        ("p|b", [], ["lr:hierarchicalSubject"], ["p|b"]),
        ("a", [digikam("a", "p/new")], (), ["a", "p|new"]),
        ("a", [lightroom("a", "p|new")], (), ["a", "p|new"]),
        ("p|Rivera, Ana", [subject("Ana", "p", "Rivera")], (), ["Ana", "Rivera", "p|Rivera, Ana"]),
    ],
)
def test_a_change_after_our_write_arrives(tmp_path, ours, theirs, without, expected):
    write_sidecar(path := tmp_path / "a.xmp", parse_tags(ours), [])
    rewrite(path, *theirs, without=without)
    assert tags_of(path) == expected


def test_a_heading_is_not_stale_for_being_left_out_of_the_flat_field(tmp_path):
    write_sidecar(path := tmp_path / "a.xmp", parse_tags("Places;sea"), [], headings={("places",)})
    assert tags_of(path) == ["Places", "sea"]


def test_our_next_write_clears_the_stale_fields(tmp_path):
    fields = subject("a") + lightroom("a") + digikam("a", "Old/gone")
    path = jpeg(tmp_path, fields, iptc=["a", "Old", "gone"], windows="a;gone")
    assert tags_of(path) == ["a"]
    embed_keywords(path, [("b",)], [])
    assert b"gone" not in path.read_bytes().replace(b"\0", b"")


@pytest.mark.parametrize(
    ("xmp", "digest", "expected"),
    [
        (subject("a"), "current", ["a"]),
        (subject(), "current", []),
        ("", "current", ["a", "b"]),
        (subject("a", "c"), "stale", ["a", "b", "c"]),
        (subject("a"), None, ["a", "b"]),
    ],
)
def test_the_digest_says_whether_iptc_counts(tmp_path, xmp, digest, expected):
    assert tags_of(jpeg(tmp_path, xmp, iptc="ab", digest=digest)) == expected


def test_the_digest_of_a_tiff(tmp_path):
    path = save(tmp_path / "a.tif")
    exiftool("-IPTC:Keywords=a", "-IPTC:Keywords=old", "-IPTCDigest=new", "-XMP:Subject=a", path)
    assert tags_of(path) == ["a"]
    embed_keywords(path, [("b",)], [])
    assert exiftool("-b", "-MWG:Keywords", "-IPTC:Keywords", path).split() == [b"a", b"ba", b"b"]


def test_a_removal_from_iptc_alone_arrives_after_our_write(tmp_path):
    embed_keywords(path := jpeg(tmp_path, iptc="a", digest="current"), parse_tags("p|b;c"), [])
    path.write_bytes(path.read_bytes().replace(record(25, b"b"), record(25, b"d")))
    assert tags_of(path) == ["a", "c", "d"]


def test_mwg_readers_see_what_is_embedded_and_the_caption_that_they_saw(tmp_path):
    paths, xmp = [], languages("dc:description", default="In XMP")
    for digest in None, "current", "stale":
        for iptc in [], [b"caf\xe9"]:
            (folder := tmp_path / str(len(paths))).mkdir()
            paths.append(jpeg(folder, xmp + subject("café"), iptc, None, digest, b"In IPTC"))
            embed_keywords(paths[-1], parse_tags("Tromsø;日本"), [])
    seen = json.loads(exiftool("-json", "-MWG:Keywords", "-MWG:Description", *paths))
    assert [each["Keywords"] for each in seen] == [["café", "Tromsø", "日本"]] * 6
    assert [each["Description"] for each in seen] == ["In XMP"] * 4 + ["In IPTC"] * 2
