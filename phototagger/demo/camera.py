"""JPEGs as a camera leaves them and a photo manager tags them, for benchmarks and tests."""

import io
import struct
from collections.abc import Sequence
from datetime import datetime

from PIL import ExifTags, Image

_PREVIEW_WIDTH = 1616
_MP_COUNT, _MP_ENTRIES = 0xB001, 0xB002
_PRIMARY, _FULL_HD_PREVIEW = 0x20030000, 0x40010002
_XMP = """<x:xmpmeta xmlns:x="adobe:ns:meta/">
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description rdf:about="" xmlns:dc="http://purl.org/dc/elements/1.1/"
 xmlns:xmp="http://ns.adobe.com/xap/1.0/" xmlns:lr="http://ns.adobe.com/lightroom/1.0/"
 xmlns:photoshop="http://ns.adobe.com/photoshop/1.0/" xmlns:aux="http://ns.adobe.com/exif/1.0/aux/"
 xmp:Rating="3" xmp:CreateDate="{time}" xmp:ModifyDate="{time}" xmp:MetadataDate="{time}"
 photoshop:DateCreated="{time}" aux:Lens="24-70mm f/2.8" dc:format="image/jpeg">
<dc:subject><rdf:Bag>{flat}</rdf:Bag></dc:subject>
<lr:hierarchicalSubject><rdf:Bag>{paths}</rdf:Bag></lr:hierarchicalSubject>
</rdf:Description></rdf:RDF></x:xmpmeta>"""


def encoded(image: Image.Image) -> bytes:
    image.save(jpeg := io.BytesIO(), "JPEG", quality=92)
    return jpeg.getvalue()


def preview_of(image: Image.Image) -> bytes:
    width = min(_PREVIEW_WIDTH, image.width // 2)
    return encoded(image.resize((width, round(image.height * width / image.width))))


def camera_jpeg(picture: bytes, preview: bytes, taken: datetime, tags: Sequence[str] = ()) -> bytes:
    """Give an `encoded` picture its metadata, and its preview if that is not empty."""
    names, exif, stamp = ExifTags.Base, Image.Exif(), f"{taken:%Y:%m:%d %H:%M:%S}"
    exif.update({names.Make: "Demo", names.Model: "Demo 24", names.DateTime: stamp})
    exif[ExifTags.IFD.Exif] = {
        names.DateTimeOriginal: stamp,
        names.DateTimeDigitized: stamp,
        names.ExposureTime: 0.004,
        names.FNumber: 5.6,
        names.ISOSpeedRatings: 200,
        names.FocalLength: 35.0,
        names.MakerNote: bytes(30_000),
    }
    exif[ExifTags.IFD.GPSInfo] = {1: "N", 2: (59.0, 54.0, 48.0), 3: "E", 4: (10.0, 44.0, 20.0)}
    flat = [name for tag in tags for name in tag.split("|")]
    lists = ("".join(f"<rdf:li>{each}</rdf:li>" for each in its) for its in (flat, tags))
    xmp = _XMP.format(time=taken.isoformat(), flat=next(lists), paths=next(lists))
    head = b"\xff\xd8" + _segment(0xE1, exif.tobytes())
    head += _segment(0xE1, b"http://ns.adobe.com/xap/1.0/\0" + xmp.encode() + b" " * 2048)
    if not preview:
        return head + picture[2:]
    # The Multi-Picture Format's index: a TIFF directory, from whose start the offsets count.
    index = b"MM\0*" + struct.pack(
        ">IHHHIIHHIII", 8, 2, _MP_COUNT, 4, 1, 2, _MP_ENTRIES, 7, 32, 38, 0
    )
    offset = len(index) + 32 + len(picture) - 2
    index += struct.pack(">IIIxxxx", _PRIMARY, len(head) + 8 + offset, 0)
    index += struct.pack(">IIIxxxx", _FULL_HD_PREVIEW, len(preview), offset)
    return head + _segment(0xE2, b"MPF\0" + index) + picture[2:] + preview


def _segment(marker: int, body: bytes) -> bytes:
    return struct.pack(">BBH", 0xFF, marker, len(body) + 2) + body
