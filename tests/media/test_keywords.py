import unicodedata
from xml.sax.saxutils import escape

import pytest
from PIL import Image

from phototagger.core.errors import UnreadableFile
from phototagger.core.tags import format_tag, parse_tags
from phototagger.media.keywords import merge_keywords
from phototagger.media.metadata.keywords import read_keywords
from tests.media.keywords.fields import digikam, lightroom, subject
from tests.media.samples import bag, exiftool, iptc_segment, packet, save, segment, sidecar

LONG = "a" + "é" * 40
ACDSEE = (
    '<Categories><Category Assigned="0">People<Category Assigned="1">R&D</Category></Category>'
    "</Categories>"
)
MWG = """<mwg-kw:Keywords rdf:parseType="Resource"><mwg-kw:Hierarchy><rdf:Bag><rdf:li>
<rdf:Description mwg-kw:Keyword="Birds"><mwg-kw:Children><rdf:Bag>
<rdf:li mwg-kw:Keyword="gull"/><rdf:li mwg-kw:Keyword="tern" mwg-kw:Applied="False"/>
</rdf:Bag></mwg-kw:Children></rdf:Description></rdf:li></rdf:Bag></mwg-kw:Hierarchy>
</mwg-kw:Keywords>"""


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        (lightroom("People|Rivera, Ana") + subject("People", "Rivera, Ana"), "People|Rivera, Ana"),
        (subject("f2.8L", "for_mum", "007", "1.10", "2024"), "f2.8L;for_mum;007;1.10;2024"),
        (subject("Pão", unicodedata.normalize("NFD", "Pão"), "Été", "été"), "Pão;Été"),
        (digikam("Coast/North Bay") + subject("North Bay", "gulls"), "Coast|North Bay;gulls"),
        (digikam("/Trips//Oslo/"), "Trips|Oslo"),
        (lightroom("Bands|AC/DC") + digikam("Bands/AC/DC") + subject("AC/DC"), "Bands|AC/DC"),
        (lightroom("People", "People|Ana"), "People;People|Ana"),
        (subject("AC/DC", "a|b"), r"AC/DC;a\|b"),
        (bag("MicrosoftPhoto:LastKeywordXMP", "a/b") + subject("a/b"), "a|b"),
        (bag("mediapro:CatalogSets", "a|b"), "a|b"),
        (f"<acdsee:categories>{escape(ACDSEE)}</acdsee:categories>", "People|R&D"),
        (MWG, "Birds|gull"),
        ("<dc:subject>alone</dc:subject>", "alone"),
        (subject(escape("<b>R&D</b>"), "100%", "=1+1"), "<b>R&D</b>;100%;=1+1"),
        (
            lightroom("darktable|format|jpg")
            + digikam("_Digikam_Internal_Tags_/Pick Label None")
            + subject("darktable", "format", "jpg", "geo:lat=1.5", "geo:lon=2", "sea"),
            "sea",
        ),
    ],
    ids=lambda value: value[:30],
)
def test_the_fields_of_a_sidecar(tmp_path, fields, expected):
    assert read_keywords(sidecar(tmp_path, fields)) == parse_tags(expected)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "iso-8859-1"])
def test_a_sidecar_in_another_encoding(tmp_path, encoding):
    text = f'<?xml version="1.0" encoding="{encoding}"?>{packet(subject("Été")).decode()}'
    (tmp_path / "a.XMP").write_text(text, encoding)
    assert read_keywords(tmp_path / "a.XMP") == [("Été",)]


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (packet(subject("a"))[:-30], "damaged at line 1"),
        (b"", "damaged"),
        (b'<!DOCTYPE x [<!ENTITY a "b">]>' + packet(subject("&a;")), "entities"),
        (b"<html/>", "not XMP"),
        (packet("<a>" * 300, "</a>" * 300), "nested deeper"),
        (packet(subject("a" + "\0" * 99)), "damaged"),
    ],
    ids=["truncated", "empty", "entities", "html", "deep", "hole"],
)
def test_a_bad_sidecar_is_reported(tmp_path, content, reason):
    (tmp_path / "a.xmp").write_bytes(content)
    with pytest.raises(UnreadableFile, match=reason):
        read_keywords(tmp_path / "a.xmp")


def test_a_huge_sidecar_is_refused(tmp_path):
    with (tmp_path / "a.xmp").open("wb") as file:
        file.truncate(50_000_001)
    with pytest.raises(UnreadableFile, match="limit of 50 MB"):
        read_keywords(tmp_path / "a.xmp")


def test_keywords_inside_every_format(tmp_path):
    extensions = ["jpg", "png", "tif", "webp", "heic", "avif", "gif", "jp2"]
    paths = [save(tmp_path / f"é.{extension}") for extension in extensions]
    assert not any(map(read_keywords, [*paths, save(tmp_path / "a.bmp")]))
    exiftool("-HierarchicalSubject=People|Zoë", "-XMP:Subject=sea", *paths)
    for path in paths:
        assert read_keywords(path) == [("People", "Zoë"), ("sea",)], path


def test_iptc_and_windows_keywords(tmp_path):
    exif = Image.Exif()
    exif[0x9C9E] = "Smith, John;日本\0".encode("utf-16-le")
    iptc = iptc_segment("Výlet".encode(), "café €".encode("cp1252"), LONG.encode()[:64])
    path = save(tmp_path / "a.jpg", exif=exif, extra=iptc, xmp=packet(subject(LONG)))
    assert list(map(format_tag, read_keywords(path))) == [
        *(LONG, "Smith, John", "日本", "Výlet", "café €")
    ]


def test_extended_xmp(tmp_path):
    text = packet(subject("far"))
    start = b"http://ns.adobe.com/xmp/extension/\0" + b"0" * 32 + len(text).to_bytes(4)
    pieces = [segment(0xE1, start + n.to_bytes(4) + text[n : n + 500]) for n in (500, 0)]
    assert read_keywords(save(tmp_path / "a.jpg", extra=b"".join(pieces))) == [("far",)]


def test_damaged_xmp_in_a_photo_matters_only_if_it_has_keywords(tmp_path):
    assert read_keywords(save(tmp_path / "a.jpg", xmp=packet()[:-30])) == []
    with pytest.raises(UnreadableFile, match="damaged"):
        read_keywords(save(tmp_path / "a.jpg", xmp=packet(subject("a"))[:-30]))


@pytest.mark.parametrize(
    ("readings", "expected"),
    [
        (["Ana;People;sea", "People|Ana"], "sea;People|Ana"),
        (["People|Ana", "People;People|Ana"], "People|Ana;People"),
        (["Été", "été;b"], "Été;b"),
        ([LONG[:32], LONG], LONG),
        ([LONG[:20], LONG], f"{LONG[:20]};{LONG}"),
        ([], ""),
    ],
)
def test_merging_sources(readings, expected):
    assert merge_keywords(map(parse_tags, readings)) == parse_tags(expected)
