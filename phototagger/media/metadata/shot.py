"""Reading what the camera wrote of a shot, by which files are told to be one photo or two."""

import re
import struct
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from phototagger.core.shots import Shot
from phototagger.media.binary import mapped
from phototagger.media.formats import is_raw, is_video
from phototagger.media.metadata.texts import embedded_texts

_TIME_KEYS = (
    *("Exif.Photo.DateTimeOriginal", "Exif.Image.DateTimeOriginal", "Xmp.exif.DateTimeOriginal"),
    *("Exif.Photo.DateTimeDigitized", "Xmp.photoshop.DateCreated", "Xmp.xmp.CreateDate"),
)
_RAW_TIME_KEYS = ("Exif.Image.DateTime",)  # Early cameras wrote no other, and a RAW is not edited.
_TIME = re.compile(r"\s*(\d{4})\D(\d\d)\D(\d\d)\D(\d\d):(\d\d):(\d\d)")
_APPLE_HEADER, _CONTENT_IDENTIFIER = b"Apple iOS\0\0\1MM", 0x11


def read_shot(path: Path) -> Shot:
    with path.open("rb") as file:
        return stated_shot(path, embedded_texts(mapped(file)))


def stated_shot(path: Path, text_of: Callable[[str], str]) -> Shot:
    # In a still, this field is no id: some phones write the same into every photo.
    live_id = text_of("Xmp.exif.ImageUniqueID") if is_video(path) else _live_id(text_of)
    return Shot(
        _time(text_of, _TIME_KEYS + _RAW_TIME_KEYS * is_raw(path)),
        text_of("Exif.Photo.SubSecTimeOriginal")[:2].rstrip("0"),  # Editors round the rest.
        (text_of("Exif.Image.Model") or text_of("Xmp.tiff.Model")).casefold(),
        text_of("Exif.Photo.BodySerialNumber").lstrip("0"),
        live_id.upper(),
    )


def _time(text_of: Callable[[str], str], keys: Iterable[str]) -> str:
    for key in keys:
        if found := _TIME.match(text_of(key)):
            with suppress(ValueError):  # Such as all zeros.
                return datetime.fromisoformat(
                    "{}-{}-{}T{}:{}:{}".format(*found.groups())
                ).isoformat()
    return ""


def _live_id(text_of: Callable[[str], str]) -> str:
    """Find it in Apple's maker note, which exiv2 gives only as a row of numbers."""
    if text_of("Exif.Image.Make") != "Apple":
        return ""
    with suppress(ValueError, struct.error):
        note, start = bytes(map(int, text_of("Exif.Photo.MakerNote").split())), len(_APPLE_HEADER)
        (count,) = struct.unpack_from(">H", note, start)
        for entry in range(count if note.startswith(_APPLE_HEADER) else 0):
            tag, _, length, at = struct.unpack_from(">HHII", note, start + 2 + 12 * entry)
            if tag == _CONTENT_IDENTIFIER:
                return note[at : at + length].rstrip(b"\0").decode("ascii")
    return ""
