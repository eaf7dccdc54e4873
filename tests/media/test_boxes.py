"""JPEG XL and HEIC, which keep their metadata in boxes."""

import struct

import brotli
import pillow_jxl  # noqa: F401 (importing registers it)
import pytest
from PIL import Image

from phototagger.core.errors import UnreadableFile
from phototagger.media.decode import decode
from phototagger.media.formats.jxl import read_header
from phototagger.media.metadata.fields import read_fields
from phototagger.media.metadata.keywords import read_keywords
from tests.media.clips import box
from tests.media.samples import bag, difference, packet, save, scene

JXL_START = box(b"JXL ", b"\r\n\x87\n") + box(b"ftyp", b"jxl \0\0\0\0jxl ")


def exif_of(orientation=1):
    exif = Image.Exif()
    exif[274] = orientation
    exif.get_ifd(0x8769)[0x9003] = "2021:03:04 05:06:07"
    return exif.tobytes()


@pytest.mark.parametrize("size", [(96, 64), (64, 64), (97, 61), (600, 9), (160, 90)])
def test_a_jpeg_xl_decodes_at_the_size_that_its_header_gives(tmp_path, size):
    path = save(tmp_path / "a.jxl", scene(size=size), effort=1, lossless=True)
    assert read_header(path.read_bytes()) == (size, 1)
    assert difference(decode(path).image, scene(size=size)) == 0


@pytest.mark.parametrize("packed", [False, True])
def test_a_jpeg_xls_metadata_is_read_and_leaves_the_fingerprint(tmp_path, packed):
    path = save(tmp_path / "a.jxl", effort=1)
    bare, before = path.read_bytes(), decode(path)
    notes = {b"Exif": bytes(4) + exif_of(6)[6:], b"xml ": packet(bag("dc:subject", "heron"))}
    boxes = [box(b"brob", k, brotli.compress(v)) if packed else box(k, v) for k, v in notes.items()]
    parts = box(b"jxlp", bytes(4), bare[:3]), *boxes, box(b"jxlp", b"\x80\0\0\1", bare[3:])
    path.write_bytes(JXL_START + b"".join(parts))
    assert decode(path) == before  # EXIF's orientation has no say.
    assert read_keywords(path) == [("heron",)]
    assert read_fields(path)["date"] == "2021-03-04T05:06:07"


def test_packed_metadata_that_is_damaged_is_not_taken_for_none(tmp_path):
    bare = (path := save(tmp_path / "a.jxl", effort=1)).read_bytes()
    cut = brotli.compress(packet(bag("dc:subject", "heron")))[:-4]
    path.write_bytes(JXL_START + box(b"brob", b"xml ", cut) + box(b"jxlc", bare))
    with pytest.raises(UnreadableFile, match="XM"):
        read_keywords(path)
    assert decode(path).width == 96


def test_a_jpeg_xl_made_from_a_turned_jpeg_turns_once(tmp_path):
    stored = scene().transpose(Image.Transpose.ROTATE_90)
    jpeg = Image.open(save(tmp_path / "a.jpg", stored, exif=exif_of(6)))
    path = save(tmp_path / "a.jxl", jpeg, lossless_jpeg=True, use_container=True)
    assert read_header(path.read_bytes()).orientation == 6
    assert difference(decode(path).image, scene()) < 6
    assert difference(decode(path, orientation=1).image, stored) < 6


def test_a_jpeg_xl_past_the_limit_is_refused_from_its_header(tmp_path):
    square = 3 << 1 | 59_999 << 3 | 1 << 33
    (path := tmp_path / "a.jxl").write_bytes(b"\xff\x0a" + square.to_bytes(16, "little"))
    with pytest.raises(UnreadableFile, match="60,000×60,000 pixels"):
        decode(path)


@pytest.mark.parametrize(("about", "expected"), [((2, 1), "2nd"), ((1, 2), "1st"), ((2, 2), None)])
def test_a_heics_xmp_is_the_main_pictures_and_not_the_gain_maps(tmp_path, about, expected):
    first, second = (packet(bag("dc:subject", word)) for word in ("1st", "2nd"))
    kinds = enumerate([b"hvc1\0", b"hvc1\0", *[b"mime\0application/rdf+xml\0"] * 2], 1)
    entries = (box(b"infe", b"\2\0\0\0", struct.pack(">HH", n, 0), kind) for n, kind in kinds)
    links = (box(b"cdsc", struct.pack(">3H", n, 1, to)) for n, to in enumerate(about, 3))
    places = [(3, 0, len(first)), (4, len(first), len(second))]
    extents = (struct.pack(">4HII", n, 1, 0, 1, start, length) for n, start, length in places)
    index = (
        box(b"pitm", bytes(4), b"\0\1"),
        box(b"iinf", bytes(4), b"\0\4", *entries),
        box(b"iref", bytes(4), *links),
        box(b"iloc", b"\1\0\0\0\x44\0\0\2", *extents),
        box(b"idat", first, second),
    )
    path = tmp_path / "a.heic"
    path.write_bytes(box(b"ftyp", b"heic\0\0\0\0mif1heic") + box(b"meta", bytes(4), *index))
    assert read_keywords(path) == [(expected,)] * bool(expected)
