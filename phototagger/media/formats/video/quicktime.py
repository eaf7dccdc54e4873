"""What cameras and programs keep in the boxes of a MOV or MP4 file, where FFmpeg does not look."""

import re
import struct
from collections.abc import Iterator
from dataclasses import dataclass, field

from phototagger.media.binary import Content, Part
from phototagger.media.formats.heif import boxes

_XMP_UUID = bytes.fromhex("be7acfcb97a942e89c71999491e3afac")
_EXIF = re.compile(rb"Exif\0\0(?=II\*\0|MM\0\*)")
_EXIF_BYTES = 1 << 16
# Canon, Panasonic and Leica keep a JPEG thumbnail in these, with the EXIF of a photo.
_THUMBNAILS = (b"CNTH", b"PANA", b"LEIC", b"uuid")
# These makers' cameras write their clock's time where the standard asks for UTC.
_LOCAL_CLOCKS = (b"NCDT", b"TAGS", b"MVTG", b"FFMV", b"QVMI", b"PENT", b"DcMD")
_SONY = {
    "creationdate": rb'<CreationDate value="([^"]+)"',
    "make": rb'<Device manufacturer="([^"]+)"',
    "model": rb'<Device [^>]*modelName="([^"]+)"',
}
_NIKON = {1: "make", 2: "model", 0x12: "creationdate"}
_NIKON_SIZES = {3: 2, 4: 4, 5: 8, 8: 2, 9: 4, 10: 8, 11: 4, 12: 8}


@dataclass
class Notes:
    exif: bytes = b""
    packets: list[bytes] = field(default_factory=list)
    tags: dict[str, str] = field(default_factory=dict)
    """Named as Apple names them."""
    keywords: list[str] = field(default_factory=list)
    local_clock: bool = False


def read_notes(content: Content) -> Notes:
    """Return what there is. A file of another container has none."""
    notes = Notes()
    for box in _outer_boxes(content, 0, len(content), (b"moov", b"udta")):
        notes.local_clock |= box.kind in _LOCAL_CLOCKS
        if box.kind == b"XMP_":
            notes.packets.append(content[box.body : box.end])
        elif box.kind == b"uuid" and content[box.body : box.body + 16] == _XMP_UUID:
            notes.packets.append(content[box.body + 16 : box.end])
        elif box.kind in _THUMBNAILS:
            head = content[box.body : min(box.end, box.body + 4 * _EXIF_BYTES)]
            if (found := _EXIF.search(head)) and not notes.exif:
                start = box.body + found.end()
                notes.exif = content[start : start + _EXIF_BYTES]
        elif box.kind == b"meta":
            head = content[box.body : min(box.end, box.body + _EXIF_BYTES)]
            stated = {name: re.search(pattern, head) for name, pattern in _SONY.items()}
            notes.tags |= {name: each[1].decode("latin-1") for name, each in stated.items() if each}
        elif box.kind == b"NCDT":
            notes.tags |= dict(_nikon_tags(content, box))
        elif box.kind == b"Xtra":
            notes.keywords += _windows_keywords(content, box)
    return notes


def _outer_boxes(content: Content, start: int, end: int, path: tuple[bytes, ...]) -> Iterator[Part]:
    """Yield the boxes of a stretch, and those inside each box along a path."""
    for box in boxes(content, start, end):
        if not box.kind.strip(b"\0"):  # A recording that broke off may end in gigabytes of zeros.
            return
        yield box
        if (box.kind,) == path[:1]:
            yield from _outer_boxes(content, box.body, box.end, path[1:])


def _nikon_tags(content: Content, notes: Part) -> Iterator[tuple[str, str]]:
    """Each record is a number, a type as in TIFF, a count, and the value."""
    for box in boxes(content, notes.body, notes.end):
        data = content[box.body : box.end] if box.kind == b"NCTG" else b""
        position = 0
        while position + 8 <= len(data):
            number, kind, count = struct.unpack_from(">IHH", data, position)
            start, position = position + 8, position + 8 + count * _NIKON_SIZES.get(kind, 1)
            if number in _NIKON:
                yield _NIKON[number], data[start:position].partition(b"\0")[0].decode("latin-1")


def _windows_keywords(content: Content, extra: Part) -> Iterator[str]:
    """Yield the tags that Explorer sets. Each is its length, a type, and UTF-16."""
    name = b"\0\0\0\x0bWM/Category"
    head, _, data = content[extra.body : extra.end].partition(name)
    data = data[4 : int.from_bytes(head[-4:]) - len(name) - 4]
    while (length := int.from_bytes(data[:4])) > 6:
        yield data[6:length].decode("utf-16-le", "replace").rstrip("\0")
        data = data[length:]
