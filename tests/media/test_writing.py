import errno
import os
import stat

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from phototagger.core.errors import PhototaggerError, UnreadableFile
from phototagger.core.tags import clean_path, parse_tags, tag_key
from phototagger.media.decode import decode
from phototagger.media.embed.edit import CannotEmbed
from phototagger.media.formats import can_embed
from phototagger.media.metadata.keywords import read_keywords
from phototagger.media.writing import embed_keywords, write_sidecar
from tests import symlink
from tests.media.samples import (
    bag,
    exiftool,
    fields_of,
    iptc_segment,
    listed,
    other_fields,
    packet,
    save,
    scene,
    segment,
    sidecar,
)

ANA, SEA = ("People", "Rivera, Ana"), ("sea",)
HISTORY = (
    '<darktable:history><rdf:Seq>\r\n<rdf:li darktable:operation="exposure"'
    " darktable:params='a&#xA;b'/></rdf:Seq></darktable:history><!-- a remark -->"
    '<mwg-rs:Regions rdf:parseType="Resource"><mwg-rs:RegionList><rdf:Bag>'
    '<rdf:li mwg-rs:Name="AF" mwg-rs:Type="Focus"/></rdf:Bag></mwg-rs:RegionList></mwg-rs:Regions>'
)
EVERY_FIELD = (
    bag("dc:subject", "a", "b")
    + bag("lr:hierarchicalSubject", "a|b")
    + bag("digiKam:TagsList", "a/b")
    + bag("MicrosoftPhoto:LastKeywordXMP", "a/b")
    + bag("mediapro:CatalogSets", "a|b")
    + '<mwg-kw:Keywords rdf:parseType="Resource"/>'
)
CATEGORIES = """acdsee:categories='&lt;Categories>&lt;Category Assigned="0">a&lt;Category
Assigned="1">b&lt;/Category>&lt;/Category>&lt;/Categories>'"""


def crowded_jpeg(path):
    """Save a JPEG that has the tag a|b in every keyword field."""
    exif = Image.Exif()
    exif[0x9C9E] = "a;b\0".encode("utf-16-le")
    xmp = packet(EVERY_FIELD, attributes=CATEGORIES)
    return save(path, scene(size=(8, 8)), exif=exif, extra=iptc_segment(b"a", b"b"), xmp=xmp)


def test_a_new_sidecar_has_the_three_fields(tmp_path):
    path = tmp_path / "a.jpg.xmp"
    assert not write_sidecar(path, [], [SEA])
    assert not path.exists()
    assert write_sidecar(path, [ANA, ("<b>R&D</b>",), ("007",)], [])
    assert not write_sidecar(path, [ANA], [SEA])
    (fields,) = fields_of(path)
    assert fields["XMP-dc:Subject"] == ["People", "Rivera, Ana", "<b>R&D</b>", "007"]
    assert fields["XMP-lr:HierarchicalSubject"] == ["People|Rivera, Ana", "<b>R&D</b>", "007"]
    assert fields["XMP-digiKam:TagsList"] == ["People/Rivera, Ana", "<b>R&D</b>", "007"]
    assert list(tmp_path.iterdir()) == [path]


def test_all_else_in_a_sidecar_survives(tmp_path):
    keywords = bag("dc:subject", "darktable", "changed", "geo:lat=1", "theirs", "old")
    machine = bag("lr:hierarchicalSubject", "darktable|changed")
    path = sidecar(tmp_path, HISTORY, keywords, machine, attributes='xmp:Rating="4"')
    (before,) = fields_of(path)
    write_sidecar(path, [SEA], [("old",)])
    (after,) = fields_of(path)
    assert HISTORY.encode() in path.read_bytes()
    assert other_fields(after) == other_fields(before)
    assert after["XMP-dc:Subject"] == ["darktable", "changed", "geo:lat=1", "theirs", "sea"]
    assert after["XMP-lr:HierarchicalSubject"] == ["darktable|changed", "theirs", "sea"]
    assert after["XMP-digiKam:TagsList"] == ["theirs", "sea"]


def test_a_flat_parent_stays_while_another_tag_needs_it(tmp_path):
    path = tmp_path / "a.xmp"
    write_sidecar(path, parse_tags("People|Ana;People|Bo;Trips|Oslo"), [])
    write_sidecar(path, [], parse_tags("People|Ana;Trips|Oslo"))
    assert fields_of(path)[0]["XMP-dc:Subject"] == ["People", "Bo"]


def test_a_tag_can_be_respelled(tmp_path):
    path = sidecar(tmp_path, bag("dc:subject", "oslo"))
    assert not write_sidecar(path, [("Oslo",)], [])
    assert write_sidecar(path, [("Oslo",)], [("oslo",)])
    assert b"oslo" not in path.read_bytes()
    assert read_keywords(path) == [("Oslo",)]


RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"


@pytest.mark.parametrize(
    "text",
    [
        '<x:xmpmeta xmlns:x="adobe:ns:meta/"/>',
        f'<rdf:RDF xmlns:rdf="{RDF}"><rdf:Description rdf:about="a>b"/></rdf:RDF>',
        f'<RDF xmlns="{RDF}"><Description xmlns:dc="urn:other" dc:subject="x" /></RDF>',
    ],
)
def test_unusual_xml_takes_keywords(tmp_path, text):
    (tmp_path / "a.xmp").write_text(text, "utf-16")
    write_sidecar(tmp_path / "a.xmp", [ANA], [])
    assert read_keywords(tmp_path / "a.xmp") == [ANA]


@pytest.mark.parametrize("content", [packet(HISTORY)[:-40], b"<!DOCTYPE a>" + packet(), b""])
def test_a_bad_sidecar_is_never_overwritten(tmp_path, content):
    (tmp_path / "a.xmp").write_bytes(content)
    with pytest.raises(UnreadableFile):
        write_sidecar(tmp_path / "a.xmp", [SEA], [])
    assert (tmp_path / "a.xmp").read_bytes() == content


NAMES = ["a", "A", "b", "a/b", "a|b", "/", "a / b|c", "x;y", "x, y", "<&>", "é" * 40, "日本", "Ã©"]
TAGS = st.lists(
    st.lists(st.sampled_from(NAMES), min_size=1, max_size=3).map(clean_path), max_size=3
)


@pytest.mark.parametrize("embedded", [False, True])
@settings(max_examples=40, deadline=None, derandomize=True, database=None)
@given(steps=st.lists(st.tuples(TAGS, st.integers(0, 63)), min_size=1, max_size=4))
def test_any_edit_reads_back_exactly(tmp_path_factory, embedded, steps):
    folder = tmp_path_factory.mktemp("edits")
    write = embed_keywords if embedded else write_sidecar
    path = crowded_jpeg(folder / "a.jpg") if embedded else sidecar(folder, EVERY_FIELD)
    for add, choice in steps:
        before = read_keywords(path)
        remove = [tag for index, tag in enumerate(before) if choice >> index & 1]
        add = [tag for tag in add if tag_key(tag) not in map(tag_key, remove)]
        expected = set(map(tag_key, before + add)) - set(map(tag_key, remove))
        assert write(path, add, remove) == (expected != set(map(tag_key, before)))
        assert set(map(tag_key, read_keywords(path))) == expected


def test_every_field_that_is_there_is_updated(tmp_path):
    path = crowded_jpeg(tmp_path / "a.jpg")
    embed_keywords(path, [("c", "dé")], [("a", "b")])
    (fields,) = fields_of(path)
    assert fields["IFD0:XPKeywords"] == "c;dé"
    assert fields["IPTC:Keywords"] == fields["XMP-dc:Subject"] == ["c", "dé"]
    assert fields["XMP-microsoft:LastKeywordXMP"] == ["c/dé"]
    assert fields["XMP-mediapro:CatalogSets"] == ["c|dé"]
    assert '"0">c<Category Assigned="1">dé<' in fields["XMP-acdsee:Categories"]
    (top,) = fields["XMP-mwg-kw:KeywordInfo"]["Hierarchy"]
    assert (top["Keyword"], top["Children"]) == ("c", [{"Keyword": "dé", "Applied": True}])


def test_embedding_changes_nothing_else(tmp_path):
    bare = [save(tmp_path / name) for name in ("a.jpg", "a.png", "a.tif")]
    bare += [
        save(tmp_path / "big.tif", big_tiff=True),
        save(tmp_path / "pages.tif", save_all=True, append_images=[scene(1)], compression="lzma"),
        save(tmp_path / "motorola.tif", Image.new("I;16B", (9, 9), 999)),
        save(tmp_path / "png.jpg", format="PNG"),
    ]
    tagged = [save(tmp_path / name) for name in ("b.jpg", "b.png", "b.tif")]
    old = ["-IPTC:Keywords=old", "-XPKeywords=old", "-XMP:Subject=old"]
    exiftool(*old, "-XMP:Rating=3", "-IPTC:City=Oslo", "-IPTCDigest=new", "-Artist=Bo", *tagged)
    paths = bare + tagged
    before, pictures = fields_of(*paths), list(map(decode, paths))
    for path in paths:
        assert embed_keywords(path, [ANA], [("old",)])
    for path, picture, old, new in zip(paths, pictures, before, fields_of(*paths), strict=True):
        assert other_fields(new) == other_fields(old)
        assert new["XMP-lr:HierarchicalSubject"] == ["People|Rivera, Ana"]
        assert decode(path) == picture
        if path in tagged:
            assert listed(new["IPTC:Keywords"]) == new["IFD0:XPKeywords"].split(";") == list(ANA)
        if path.name == "b.jpg":
            assert new["Photoshop:IPTCDigest"] == new["File:CurrentIPTCDigest"]


@pytest.mark.parametrize("name", ["a.jpg", "a.png", "a.tif"])
def test_small_edits_do_not_make_a_photo_grow(tmp_path, name):
    path = save(tmp_path / name)
    embed_keywords(path, [SEA], [])
    size = path.stat().st_size
    embed_keywords(path, [ANA], [SEA])
    assert (path.stat().st_size, read_keywords(path)) == (size, [ANA])


@pytest.mark.parametrize("xmp_after_index", [False, True])
def test_a_second_image_stays_reachable(tmp_path, xmp_after_index):
    path = save(tmp_path / "a.jpg", format="MPO", save_all=True, append_images=[scene(1)])
    if xmp_after_index:
        data, xmp = path.read_bytes(), segment(0xE1, b"http://ns.adobe.com/xap/1.0/\0" + packet())
        with Image.open(path) as image:
            offset = image.mpinfo[0xB002][1]["DataOffset"]
        data = data.replace(offset.to_bytes(4, "little"), (offset + len(xmp)).to_bytes(4, "little"))
        path.write_bytes(data.replace(b"\xff\xdb", xmp + b"\xff\xdb", 1))
    second = exiftool("-b", "-MPImage2", path)
    assert second.startswith(b"\xff\xd8")
    embed_keywords(path, [ANA], [])
    assert exiftool("-b", "-MPImage2", path) == second


def with_hard_link(path):
    path.with_name("link.jpg").hardlink_to(save(path))


def with_extended_keywords(path):
    label = b"http://ns.adobe.com/xmp/extension/\0" + bytes(40)
    save(path, extra=segment(0xE1, label + packet(bag("dc:subject", "sea"))))


@pytest.mark.parametrize(
    ("name", "make", "reason"),
    [
        ("a.webp", save, "Only JPEG"),
        ("a.jpg", lambda path: save(path, format="GIF"), "Only JPEG"),
        ("a.jpg", with_hard_link, "hard links"),
        ("a.jpg", with_extended_keywords, "cannot be changed"),
        ("a.jpg", lambda path: save(path, xmp=packet(HISTORY)[:-40]), "XMP is damaged"),
        ("a.jpg", lambda path: save(path, xmp=packet(bag("xmp:a", "x" * 64_500))), "do not fit"),
        ("a.jpg", lambda path: save(path, extra=segment(0xEB, b"JP..c2pa")), "signature"),
        ("a.tif", lambda path: save(path, tiffinfo={50706: b"\1\4\0\0"}), "RAW"),
        ("a.png", lambda path: path.write_bytes(save(path).read_bytes()[:-99]), "damaged"),
        ("a.tif", lambda path: path.write_bytes(b"II*\0\xff\xff\0\0"), "damaged"),
    ],
)
def test_what_cannot_be_verified_is_left_alone(tmp_path, name, make, reason):
    make(path := tmp_path / name)
    content = path.read_bytes()
    with pytest.raises(CannotEmbed, match=reason):
        embed_keywords(path, [ANA], [SEA])
    assert path.read_bytes() == content


def test_can_embed(tmp_path):
    names = ["a.JPG", "a.tiff", "a.png", "a.heic", "a.avif", "a.gif", "a.dng"]
    assert [name for name in names if can_embed(tmp_path / name)] == names[:3]


def test_links_are_followed_and_permissions_kept(tmp_path):
    real = sidecar(tmp_path)
    real.chmod(0o640)
    os.utime(real, (0, 0))
    mode = stat.S_IMODE(real.stat().st_mode)
    link = symlink(tmp_path / "link.xmp", real)
    write_sidecar(link, [SEA], [])
    assert link.is_symlink()
    assert (read_keywords(real), stat.S_IMODE(real.stat().st_mode)) == ([SEA], mode)
    assert real.stat().st_mtime > 0


def test_a_read_only_file_is_refused(tmp_path):
    path = save(tmp_path / "a.jpg")
    path.chmod(0o444)
    with pytest.raises(PermissionError, match="read-only"):
        embed_keywords(path, [SEA], [])
    assert read_keywords(path) == []


@pytest.mark.parametrize("write", [write_sidecar, embed_keywords])
def test_a_full_disk_loses_nothing_and_a_retry_works(tmp_path, monkeypatch, write):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    path = sidecar(tmp_path, HISTORY) if write is write_sidecar else save(tmp_path / "a.jpg")
    content = path.read_bytes()
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        with pytest.raises(OSError, match="No space"):
            write(path, [SEA], [])
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], content)
    assert write(path, [SEA], [])


def test_only_a_photo_without_a_capture_date_keeps_its_file_time(tmp_path):
    exif = Image.Exif()
    exif.get_ifd(0x8769)[0x9003] = "2019:04:06 11:00:00"
    dated, undated = save(tmp_path / "a.jpg", exif=exif), save(tmp_path / "b.jpg")
    for path in dated, undated:
        os.utime(path, (10**9, 10**9))
        embed_keywords(path, [SEA], [])
    assert dated.stat().st_mtime > 1.5 * 10**9
    assert undated.stat().st_mtime == 10**9 + 2


def test_nothing_is_written_inside_another_programs_library(tmp_path):
    (folder := tmp_path / "Photos Library.photoslibrary").mkdir()
    content = (photo := save(folder / "a.jpg")).read_bytes()
    link = symlink(tmp_path / "link.jpg", photo)
    for write, path in (write_sidecar, folder / "a.jpg.xmp"), (embed_keywords, link):
        with pytest.raises(PhototaggerError, match="Apple Photos"):
            write(path, [SEA], [])
    assert (list(folder.iterdir()), photo.read_bytes()) == ([photo], content)


@pytest.mark.parametrize("existed", [False, True])
def test_a_change_made_meanwhile_is_not_overwritten(tmp_path, monkeypatch, existed):
    path = sidecar(tmp_path) if existed else tmp_path / "photo.jpg.xmp"
    monkeypatch.setattr(os, "fsync", lambda _: sidecar(tmp_path, bag("dc:subject", "theirs")))
    with pytest.raises(PhototaggerError, match="Another program"):
        write_sidecar(path, [SEA], [])
    assert read_keywords(path) == [("theirs",)]
