"""Embedding in JPEGs that have more than a picture and one block of each kind of metadata."""

import io
import json
import struct

import pytest

from phototagger.media.embed.edit import CannotEmbed
from phototagger.media.writing import embed_keywords
from tests.media.keywords.fields import record, resource, subject, tags_of
from tests.media.samples import exiftool, packet, save, scene, segment

SEA = ("sea",)
XMP = b"http://ns.adobe.com/xap/1.0/\0"
BASE = 12  # Where the EXIF block begins in the file.
NOTE = 100  # And the maker note in that block.


def picture(seed):
    scene(seed).save(data := io.BytesIO(), "JPEG")
    return data.getvalue()


def directory(*entries):
    table = b"".join(struct.pack("<HHII", *entry) for entry in entries)
    return struct.pack("<H", len(entries)) + table + bytes(4)


def camera_jpeg(path, make, note, trailer):
    """Save a JPEG with a trailer, whose offset in the EXIF block is given to `note`."""

    def start(offset):
        first = directory((0x010F, 2, len(make) + 1, 70), (0x8769, 4, 1, 50))
        exif = directory((0x927C, 7, len(note(offset)), NOTE))
        block = (b"II*\0\x08\0\0\0" + first).ljust(50, b"\0") + exif.ljust(20, b"\0") + make
        block = block.ljust(NOTE, b"\0") + note(offset)
        return b"\xff\xd8" + segment(0xE1, b"Exif\0\0" + block) + picture(0)[2:]

    path.write_bytes(start(len(start(NOTE)) - BASE) + trailer)
    return path


def test_a_maker_note_follows_its_preview(tmp_path):
    preview = b"\xff\xd8" + picture(1)[20:]  # Without JFIF, as cameras write it.
    size = len(preview)

    def sony(at):
        entries = (0x2000, 7, 8, NOTE + 42), (0x2001, 7, size + 32, at + 130)
        return b"SONY DSC \0\0\0" + directory(*entries) + bytes(8)

    def olympus(at):
        settings = directory((0x0101, 4, 1, at - NOTE), (0x0102, 4, 1, size))
        return b"OLYMPUS\0II\3\0" + directory((0x2020, 13, 1, 30)) + settings

    def minolta(at):
        return directory((0x0088, 4, 1, at + 6), (0x0089, 4, 1, size))

    paths = [
        camera_jpeg(tmp_path / "a.jpg", b"SONY", sony, bytes(162) + preview),
        camera_jpeg(tmp_path / "b.jpg", b"OLYMPUS", olympus, preview),
        camera_jpeg(tmp_path / "c.jpg", b"Minolta", minolta, bytes(6) + preview),
    ]
    fields = "-json", "-b", "-MakerNotes:PreviewImage", "-Composite:PreviewImage"
    before = json.loads(exiftool(*fields, *paths))
    assert all(each.keys() == {"SourceFile", "PreviewImage"} for each in before)
    for path in paths:
        assert embed_keywords(path, [SEA], [])
    assert json.loads(exiftool(*fields, *paths)) == before


def test_sonys_hidden_data_is_followed(tmp_path):
    def note(at):
        return directory((0x2044, 4, 2, NOTE + 18)) + struct.pack("<II", at, 6)

    embed_keywords(path := camera_jpeg(tmp_path / "a.jpg", b"SONY", note, b"hidden"), [SEA], [])
    data = path.read_bytes()
    (offset,) = struct.unpack_from("<I", data, BASE + NOTE + 18)
    assert data[BASE + offset :] == b"hidden"


@pytest.mark.parametrize(
    "trailer",
    [b"\r\n--boundary--", picture(1), b"\0\0\0\x18ftypmp42" + bytes(range(256)), b"\1cbipcbbl"],
    ids=["litter", "preview", "video", "Photo Mechanic"],
)
def test_a_trailer_that_nothing_points_at_moves_whole(tmp_path, trailer):
    path = camera_jpeg(tmp_path / "a.jpg", b"Abc", lambda at: b"a note", trailer)
    assert embed_keywords(path, [SEA], [])
    assert path.read_bytes().endswith(picture(0)[20:] + trailer)


@pytest.mark.parametrize(
    ("note", "trailer"),
    [
        (lambda at: b"unknown " + at.to_bytes(4), picture(1)),
        (lambda at: directory((0x0300, 7, 9, at + 4)), bytes(4) + b"some data"),
        (lambda at: directory((0x0088, 4, 1, at - 3)), picture(1)),
        (lambda at: b"a note", b"AXS!\0\1\0\0"),
    ],
    ids=["offset", "entry", "slipped", "AFCP"],
)
def test_an_offset_that_is_not_understood_stops_embedding(tmp_path, note, trailer):
    path = camera_jpeg(tmp_path / "a.jpg", b"Abc", note, trailer)
    with pytest.raises(CannotEmbed, match="after the picture"):
        embed_keywords(path, [SEA], [])


def test_two_xmp_packets(tmp_path):
    packets = packet(subject("a")), packet(subject("b", "old")), packet()
    path = save(tmp_path / "a.jpg", extra=b"".join(segment(0xE1, XMP + each) for each in packets))
    assert tags_of(path) == ["a", "b", "old"]
    embed_keywords(path, [SEA], [("old",)])
    assert tags_of(path) == ["a", "b", "sea"]
    assert packet() in path.read_bytes()


def test_litter_after_the_xmp(tmp_path):
    path = save(tmp_path / "a.jpg", xmp=packet(subject("a")) + b"<?xpacket end='w'?>\0DF></x:x\xfe")
    embed_keywords(path, [SEA], [])
    assert tags_of(path) == ["a", "sea"]


def test_photoshops_resources_in_several_segments(tmp_path):
    outline = bytes(range(250)) * 300
    resources = resource(b"\x0b\xb8", outline) + resource(b"\4\4", record(25, b"old"))
    pieces = (b"Photoshop 3.0\0" + each for each in (resources[:65000], resources[65000:]))
    path = save(tmp_path / "a.jpg", extra=b"".join(segment(0xED, each) for each in pieces))
    embed_keywords(path, [SEA], [("old",)])
    assert exiftool("-b", "-u", "-IPTC:Keywords", "-OriginPathInfo", path) == b"sea" + outline
