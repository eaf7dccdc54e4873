"""JPEG XL: a bare codestream, or one in boxes beside its metadata."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from phototagger.media.binary import Content, Part
from phototagger.media.formats.format import NO_EXIF, Format, stretches
from phototagger.media.formats.heif import boxes, exif_block
from phototagger.media.xmp import MAX_XMP_BYTES

_BARE = b"\xff\x0a"
_CODESTREAM = {b"jxlc": 0, b"jxlp": 4}  # In one box, or in several that start with their number.
_SHAPES = (1, 1), (12, 10), (4, 3), (3, 2), (16, 9), (5, 4), (2, 1)


class JxlHeader(NamedTuple):
    size: tuple[int, int]
    orientation: int


def read_header(content: Content) -> JxlHeader:
    """Read the first fields of the codestream, whose bits count from the low end."""
    start = b""
    for piece in _picture(content):
        if len(start := start + piece[:16]) >= 16:
            break
    bits = int.from_bytes(start[len(_BARE) :], "little")

    def take(count: int) -> int:
        nonlocal bits
        bits, value = divmod(bits, 1 << count)
        return value

    def side() -> int:
        return 8 * (1 + take(5)) if is_small else 1 + take((9, 13, 18, 30)[take(2)])

    is_small = take(1)
    height, shape = side(), take(3)
    width = height * _SHAPES[shape - 1][0] // _SHAPES[shape - 1][1] if shape else side()
    has_orientation = not take(1) and take(1)
    return JxlHeader((width, height), 1 + take(3) if has_orientation else 1)


def _boxes(content: Content) -> list[Part]:
    return [] if content[:2] == _BARE else [*boxes(content, 0, len(content))]


def _picture(content: Content) -> Iterator[bytes]:
    """Yield the codestream alone: a program that adds metadata puts a bare one into boxes."""
    coded = (box for box in _boxes(content) if box.kind in _CODESTREAM)
    return stretches(content, [(box.body + _CODESTREAM[box.kind], box.end) for box in coded])


def _metadata(content: Content) -> tuple[bytes, list[bytes]]:
    found: dict[bytes, list[bytes]] = {b"Exif": [], b"xml ": []}
    for box in _boxes(content):
        if box.kind in found:
            found[box.kind].append(content[box.body : box.end])
        elif box.kind == b"brob" and (kind := content[box.body : box.body + 4]) in found:
            found[kind].append(_unpacked(content[box.body + 4 : box.end]))
    return next(map(exif_block, found[b"Exif"]), b"") or NO_EXIF, found[b"xml "]


def _unpacked(packed: bytes) -> bytes:
    """Return as much as there is. XMP that is cut short is reported as it is read."""
    import brotli

    with suppress(brotli.error):
        data: bytes = brotli.Decompressor().process(packed, output_buffer_limit=MAX_XMP_BYTES)
        return data
    return b""


JXL = Format(
    "JPEG XL",
    "jxl",
    rb"\xff\x0a|\0\0\0\x0cJXL ",
    "JXL",
    _picture,
    _metadata,
    turns=lambda content: [read_header(content).orientation],
)
