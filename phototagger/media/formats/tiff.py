"""TIFF. Embedding moves nothing: what no longer fits goes to the end."""

import struct
from collections.abc import Iterator
from contextlib import suppress

from phototagger.media.binary import BIG_TIFF_STARTS, Content, Directory
from phototagger.media.embed.edit import SIGNED, CannotEmbed, KeywordEdit
from phototagger.media.embed.legacy import (
    digest_matches,
    edit_iptc,
    edit_resources,
    exif_values,
    follow_digest,
)
from phototagger.media.embed.xmp import edit_embedded_packet
from phototagger.media.formats.format import Format, stretches

_SHAPE = (256, 257, 258, 262, 320)  # Width, height, bits, colour model, palette.
_PIECES = ((273, 279), (324, 325))  # Offsets and lengths of strips, and of tiles.
_XMP, _IPTC, _RESOURCES = 700, 33723, 34377
_EDITORS = {_XMP: edit_embedded_packet, _IPTC: edit_iptc, _RESOURCES: edit_resources}
_RAW_FIELDS = {33421, 33422, 37500, 50706}  # A colour filter's pattern, a maker note, DNG.
_CONTENT_CREDENTIALS = 52545


def _picture(content: Content) -> Iterator[bytes]:
    numbers = Directory(content).numbers
    yield repr([numbers(tag) for tag in _SHAPE]).encode()
    pieces = (zip(numbers(offsets), numbers(lengths), strict=False) for offsets, lengths in _PIECES)
    yield from stretches(content, [(at, at + length) for each in pieces for at, length in each])


def _big_tiff_xmp(content: Content) -> tuple[bytes, list[bytes]]:
    with suppress(struct.error, OverflowError):
        return b"", [Directory(content).value(_XMP)] if content[:4] in BIG_TIFF_STARTS else []
    return b"", []


def tiff_digest_matches(content: Content) -> bool | None:
    with suppress(struct.error, OverflowError):
        directory = Directory(content)
        return digest_matches(directory.value(_RESOURCES), directory.value(_IPTC))
    return None


def _embed(data: bytes, edit: KeywordEdit) -> bytes:
    directory = Directory(data)
    if _RAW_FIELDS & directory.entries.keys() or data[8:11] == b"CR\x02":
        raise CannotEmbed("The file is a camera RAW.")
    if _CONTENT_CREDENTIALS in directory.entries:
        raise CannotEmbed(SIGNED)
    values = {tag: editor(directory.value(tag), edit) for tag, editor in _EDITORS.items()}
    values |= exif_values(directory, edit)
    if old := directory.value(_IPTC):
        if values[_IPTC] != old:
            values[_IPTC] += bytes(-len(values[_IPTC]) % 4)  # Its field may count in longs.
        resources = follow_digest(directory.value(_RESOURCES), old, values[_IPTC])
        values[_RESOURCES] = edit_resources(resources, edit)
    return directory.with_values(values)


TIFF = Format(
    "TIFF", "tif tiff", rb"II[*+]\0|MM\0[*+]", "TIFF", _picture, _big_tiff_xmp, embed=_embed
)
