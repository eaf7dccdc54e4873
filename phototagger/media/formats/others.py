"""The formats that are only read, and those that are only recognised."""

import struct
from collections.abc import Iterator

from phototagger.media.binary import Content
from phototagger.media.formats.format import Declaration, Format, stretches
from phototagger.media.formats.heif import boxes


def _webp_picture(content: Content) -> Iterator[bytes]:
    position, spans = 12, []
    while position + 8 <= len(content):
        kind, length = struct.unpack_from("<4sI", content, position)
        if kind in (b"VP8 ", b"VP8L", b"ALPH", b"ANMF"):
            spans.append((position + 8, position + 8 + length))
        position += 8 + length + length % 2
    return stretches(content, spans)


def _gif_picture(content: Content) -> Iterator[bytes]:
    def palette_size(flags: int) -> int:
        return 3 * (2 << (flags & 7)) if flags & 0x80 else 0

    position = 13 + palette_size(content[10])
    spans = [(13, position)]
    while position + 10 < len(content) and (kind := content[position : position + 1]) in b",!":
        start = position
        position += 11 + palette_size(content[position + 9]) if kind == b"," else 2
        while position < len(content) and content[position]:
            position += content[position] + 1
        position += 1
        if kind == b",":
            spans.append((start, position))
    return stretches(content, spans)


def _gif_xmp(content: Content) -> tuple[bytes, list[bytes]]:
    start = content.find(b"\x0bXMP DataXMP")
    return b"", [content[start + 12 : content.find(b"\x01\xff\xfe", start)]] if start >= 0 else []


def _gif_profile(content: Content, _found: bytes) -> Iterator[Declaration]:
    if (start := content.find(b"\x21\xff\x0bICCRGBG1012")) >= 0:
        position, pieces = start + 14, []
        while position < len(content) and (length := content[position]):
            pieces.append(content[position + 1 : position + 1 + length])
            position += 1 + length
        yield b"".join(pieces)


def _bmp_profile(content: Content, _found: bytes) -> Iterator[Declaration]:
    if content[14] == 124 and content[70:74] == b"DEBM":  # Version 5, with a profile inside.
        start, length = struct.unpack_from("<II", content, 126)
        yield content[14 + start : 14 + start + length]


def _jp2_profile(content: Content, _found: bytes) -> Iterator[Declaration]:
    for header in (box for box in boxes(content, 0, len(content)) if box.kind == b"jp2h"):
        for box in boxes(content, header.body, header.end):
            if box.kind == b"colr" and content[box.body] in (2, 3):
                yield content[box.body + 3 : box.end]


def _jp2_picture(content: Content) -> Iterator[bytes]:
    found = boxes(content, 0, len(content))
    return stretches(content, [(box.body, box.end) for box in found if box.kind == b"jp2c"])


RAW = Format(  # LibRaw decodes these. Most start as a TIFF does, so they are known by name.
    "RAW",
    "3fr arw cr2 cr3 crw dcr dng erf fff iiq k25 kdc mef mos mrw nef nrw orf ori pef raf raw rw2"
    " rwl sr2 srf srw x3f",
)
OTHERS = (
    Format("WebP", "webp", b".{8}WEBP", "WEBP", _webp_picture),
    Format("GIF", "gif", b"GIF8", "GIF", _gif_picture, _gif_xmp, _gif_profile),
    Format("BMP", "bmp", b"BM", "BMP", colours=_bmp_profile),
    Format("JPEG 2000", "jp2 jpf jpx", b"....jP  ", "JPEG2000", _jp2_picture, colours=_jp2_profile),
    Format("JPEG 2000", "j2k j2c", rb"\xff\x4f\xff\x51", "JPEG2000"),
    Format("Netpbm", "pbm pgm ppm pnm", decoder="PPM"),
    Format("MPO", "mpo", decoder="JPEG"),
    Format("APNG", "apng", decoder="PNG"),
    Format("Photoshop", "psd psb", b"8BPS"),
    Format("GIMP", "xcf", b"gimp xcf"),
    Format("OpenEXR", "exr", rb"\x76\x2f\x31\x01"),
    Format("Other", "jxr wdp kra afphoto hdr tga pcx pcd bpg gpr"),
)
