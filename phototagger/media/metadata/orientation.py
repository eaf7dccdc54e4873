"""The turn that a sidecar gives its photo, numbered as in EXIF."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from phototagger.core.files import SourceKind, kind_of
from phototagger.media.binary import Content, mapped
from phototagger.media.fields.field import TextOf
from phototagger.media.formats import PHOTOS, format_of, is_raw, is_video
from phototagger.media.formats.heif import AVIF, HEIC
from phototagger.media.metadata.exiv import open_image
from phototagger.media.metadata.texts import (
    embedded_texts,
    packet_texts,
    sidecar_packets,
)
from phototagger.media.xml_tree import Element, name_in
from phototagger.media.xmp import DARKTABLE, RDF, Packet, XmpField

_HISTORY, _HISTORY_END = (XmpField("darktable", n, DARKTABLE) for n in ("history", "history_end"))
# The bits of darktable's flip module: 1 upends, 2 mirrors, and 4 then exchanges the axes.
_FLIPS = {f"0{bits}000000": turn for bits, turn in enumerate([1, 4, 2, 3, 5, 6, 8, 7])}
_SIZE_KEYS = (
    ("Xmp.tiff.ImageWidth", "Xmp.tiff.ImageLength"),
    ("Xmp.exif.PixelXDimension", "Xmp.exif.PixelYDimension"),
)


def read_orientation(path: Path, sidecars: Iterable[Path]) -> int | None:
    """Return the EXIF orientation that a sidecar gives its photo, in place of the photo's own.

    That is None where the photo's own stands, even if a sidecar repeats it.
    """
    for sidecar, packet in () if is_video(path) else sidecar_packets(sidecars):
        text_of = packet_texts(packet)
        if turn := darktable_turn(packet) or stated_turn(text_of):
            is_shared = kind_of(path, sidecar) == SourceKind.SHORT_SIDECAR
            return turn if _is_news(turn, text_of, path, is_shared) else None
    return None


def _is_news(turn: int, sidecar: TextOf, path: Path, is_shared: bool) -> bool:
    """Tell whether a sidecar's turn is one that the photo has not had."""
    if turn == (own := _own_turn(path)):
        return False
    if is_raw(path):
        return True
    with path.open("rb") as file:
        if is_turned_by_container(content := mapped(file)):
            return False
        is_tall = is_portrait(content)
    if is_shared and (raw := next(raws_beside(path), None)):
        # The turn is the RAW's. It holds for the camera's JPEG, but a developed one is upright.
        return own == _own_turn(raw) and not is_tall
    # The pixels themselves may have been turned since the sidecar was written.
    return {is_tall, was_portrait(sidecar)} != {True, False}


def _own_turn(path: Path) -> int:
    with path.open("rb") as file:
        return stated_turn(embedded_texts(mapped(file))) or 1


def stated_turn(text_of: TextOf) -> int | None:
    texts = map(text_of, ("Exif.Image.Orientation", "Xmp.tiff.Orientation"))
    return next((int(text) for text in texts if re.fullmatch("[1-8]", text)), None)


def darktable_turn(packet: Packet) -> int | None:
    """darktable keeps a turn as a step of the history, which ends where the user undid to."""
    lists = (element for _, element in packet.places(_HISTORY) if element)
    steps = [step for each in lists for step in each.find(name_in(RDF, "li"))]
    if re.fullmatch("[0-9]{1,9}", end := packet.text(_HISTORY_END)):
        del steps[int(end) :]
    if not (flips := [step for step in steps if _setting(step, "operation") == "flip"]):
        return None
    return 1 if _setting(flips[-1], "enabled") == "0" else _FLIPS.get(_setting(flips[-1], "params"))


def is_turned_by_container(content: Content) -> bool:
    """Programs disagree on whether a sidecar's turn includes that of a HEIC's container."""
    found = format_of(content)
    with suppress(EOFError, LookupError):  # Decoding the picture reports the damage.
        return any(turn != 1 for turn in (HEIC if found is AVIF else found).turns(content))
    return False


def is_portrait(content: Content) -> bool | None:
    """Tell whether a picture is stored higher than wide. None if it is square, or not known."""
    image = open_image(content)
    return None if image is None else _is_higher(image.pixelWidth(), image.pixelHeight())


def was_portrait(sidecar: TextOf) -> bool | None:
    """Tell the same of the picture that a sidecar was written for."""
    for width, height in (map(sidecar, keys) for keys in _SIZE_KEYS):
        if re.fullmatch("[0-9]{1,9} [0-9]{1,9}", f"{width} {height}"):
            return _is_higher(int(width), int(height))
    return None


def raws_beside(photo: Path) -> Iterator[Path]:
    suffixes = (spelling for each in PHOTOS if is_raw(each) for spelling in (each, each.upper()))
    return filter(Path.is_file, map(photo.with_suffix, suffixes))


def _is_higher(width: int, height: int) -> bool | None:
    return None if width == height else height > width


def _setting(step: Element, name: str) -> str:
    """Return an attribute of a step, which ExifTool rewrites as an element."""
    key = name_in(DARKTABLE, name)
    return step.attributes.get(key) or next((each.text for each in step.find(key)), "")
