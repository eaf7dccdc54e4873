"""Keywords that are joined, cut short, too long, or not text."""

import pytest

from phototagger.core.tags import parse_tags
from phototagger.media.keywords import merge_keywords, names
from phototagger.media.metadata.keywords import read_keywords
from phototagger.media.writing import embed_keywords, write_sidecar
from tests.media.keywords.fields import digikam, jpeg, lightroom, subject, tags_of
from tests.media.samples import fields_of, packet, sidecar

CAPTION = " ".join(["We walked, slowly, along the shore until the light went."] * 12)
BIRDS = ["avocet", "bittern", "curlew", "dunlin", "eider", "fulmar", "gannet", "grey heron", "ibis"]


@pytest.mark.parametrize(
    ("items", "expected"),
    [
        (["heron, lake"], ["heron", "lake"]),
        (["Oslo,Norway"], ["Norway", "Oslo"]),
        (["Oslo, Norway, Summer"], ["Norway", "Oslo", "Summer"]),
        (["heron; Rivera, Ana;", "sea"], ["Rivera, Ana", "heron", "sea"]),
        (["Washington, D.C., 1,000 flags"], ["1,000 flags", "Washington, D.C."]),
        (["heron,lake", "sea"], ["heron", "lake", "sea"]),
        ([", ".join(BIRDS * 9)], BIRDS),
        (["Rivera, Ana"], None),
        (["Washington, D.C."], None),
        (["2,8"], None),
        (["gull, herring", "sea"], None),
        (["The first day at sea, when the wind rose"], None),
    ],
    ids=lambda value: str(value)[:25],
)
def test_a_list_in_one_item(tmp_path, items, expected):
    assert tags_of(sidecar(tmp_path, subject(*items))) == (expected or items)
    assert tags_of(jpeg(tmp_path, iptc=items)) == (expected or items)


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"windows": "heron,lake"}, ["heron", "lake"]),
        ({"xmp": subject("Oslo", "Ana"), "iptc": ["Oslo, Ana"]}, ["Ana", "Oslo"]),
        ({"xmp": subject("a, b") + lightroom("p|a, b"), "windows": "a, b"}, ["p|a, b"]),
        ({"xmp": subject("Li, Bo", "sea"), "iptc": ["Li, Bo, sea"]}, ["Li, Bo", "sea"]),
        ({"xmp": subject(*BIRDS), "iptc": [", ".join(BIRDS)[:64]]}, BIRDS),
        ({"xmp": subject(", ".join(BIRDS)), "iptc": [", ".join(BIRDS)[:64]]}, BIRDS),
        ({"iptc": [", ".join(BIRDS)[:64]]}, BIRDS[:7]),
        ({"xmp": subject("日" * 30), "iptc": [("日" * 30).encode()[:64]]}, ["日" * 30]),
        ({"xmp": subject("é" * 70), "iptc": [b"\xe9" * 64, "é" * 64]}, ["é" * 70]),
        ({"xmp": subject("x" * 70, "x" * 64)}, ["x" * 70]),
        ({"xmp": subject("日本"), "iptc": ["??"]}, ["日本"]),
        ({"xmp": subject("Été"), "iptc": ["Été".encode("mac_roman")]}, ["Été"]),
        ({"xmp": subject("sea", CAPTION), "iptc": ["sea", CAPTION[:64]]}, ["sea"]),
        ({"iptc": [b"a\x01b", "c\ufffe", b"d\0"], "windows": "e\ud800"}, ["a b", "c", "d", "e"]),
    ],
)
def test_the_fields_explain_each_other_and_take_an_edit(tmp_path, fields, expected):
    path = jpeg(tmp_path, **fields)
    assert tags_of(path) == expected
    first, *others = read_keywords(path)
    added = [("x, y, z",), ("one; two",)]
    embed_keywords(path, added, [first])
    assert set(read_keywords(path)) == {*others, *added}


def test_a_keyword_too_long_for_a_tag_stays_in_its_file(tmp_path):
    deep = "/".join("x" * 40)
    path = sidecar(tmp_path, subject("sea", CAPTION), lightroom("sea", CAPTION), digikam(deep))
    assert tags_of(path) == ["sea"]
    write_sidecar(path, [("lake",)], [("sea",)])
    (fields,) = fields_of(path)
    assert fields["XMP-dc:Subject"] == fields["XMP-lr:HierarchicalSubject"] == [CAPTION, "lake"]
    assert fields["XMP-digiKam:TagsList"] == [deep, "lake"]


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (b"a\x01b\x00", "a b"),
        (b"a&#x1B;b&#0;", "a b"),
        (b"a\xef\xbf\xbeb&#xFFFF;", "ab"),
        (b"a&#xD800;", "a\ufffd"),
        (b"&#55357;&#56832;\xed\xa0\xbd\xed\xb8\x80", "😀😀"),
        (b"caf\xe9 &amp;#1;&#60;", "café &#1;<"),
    ],
)
def test_characters_that_xml_forbids(tmp_path, written, expected):
    path = tmp_path / "a.xmp"
    path.write_bytes(packet(subject("Été", "BAD"), lightroom("BAD")).replace(b"BAD", written))
    assert read_keywords(path) == [(expected,), ("Été",)]
    write_sidecar(path, [("new\ufffe\x02",), ("\uffff",)], [], withdrawn=[("old\uffff",)])
    assert read_keywords(path) == [(expected,), ("Été",), ("new",)]


def test_the_work_grows_no_faster_than_the_keywords(tmp_path, monkeypatch):
    calls, name_key = [], names.name_key
    monkeypatch.setattr(names, "name_key", lambda name: calls.append(name) or name_key(name))

    def work(count):
        calls.clear()
        words = [f"Été, {n}" for n in range(count)]
        paths = lightroom(*(f"p|{word}" for word in words[::2])), digikam(*words[::3], "gone")
        tags = read_keywords(sidecar(tmp_path, subject(*words), *paths))
        assert len(merge_keywords([tags, parse_tags(";".join(words))])) == count
        return len(calls)

    assert work(600) < 11 * work(60)
