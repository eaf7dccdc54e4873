"""HEIC and AVIF: where their pictures and metadata lie, and their colour space."""

import io
import struct
from collections.abc import Callable, Iterator
from contextlib import suppress

from phototagger.media.binary import Content, Part
from phototagger.media.formats.format import Format, stretches

_METADATA_ITEMS = (b"Exif", b"mime", b"uri ", b"iptc")


def boxes(content: Content, position: int, end: int) -> Iterator[Part]:
    """Yield the boxes in a stretch of a HEIC, AVIF or JPEG 2000 file."""
    while position + 8 <= min(end, len(content)):
        length, kind = struct.unpack_from(">I4s", content, position)
        body = position + 8
        if length == 1:
            length, body = int.from_bytes(content[body : body + 8]), body + 8
        box = Part(kind, position, body, position + length if length >= 8 else end)
        yield box
        position = box.end


def _picture(content: Content) -> Iterator[bytes]:
    coded = [span for kind, span in _extents(content) if kind not in _METADATA_ITEMS]
    return stretches(content, coded)


def _metadata(content: Content) -> tuple[bytes, list[bytes]]:
    """Return the metadata items. exiv2 misses them where the file gives base offsets."""
    items: dict[bytes, bytes] = {}
    with suppress(EOFError, IndexError):
        for kind, (start, end) in _extents(content):
            if kind in (b"Exif", b"mime"):
                items.setdefault(kind, content[start:end])
    exif, xmp = items.get(b"Exif", b""), items.get(b"mime", b"")
    return exif[4 + int.from_bytes(exif[:4]) :], [xmp] if b"adobe:ns:meta" in xmp else []


def _colour_codes(content: Content) -> tuple[int, int] | None:
    """Return the main picture's primaries and transfer curve, as numbered in ITU-T H.273."""
    index = _index(content)
    if b"pitm" not in index or b"iprp" not in index:
        return None
    main = int.from_bytes(content[index[b"pitm"].body + 4 : index[b"pitm"].end])
    parts = {box.kind: box for box in boxes(content, index[b"iprp"].body, index[b"iprp"].end)}
    properties = dict(enumerate(boxes(content, parts[b"ipco"].body, parts[b"ipco"].end), 1))
    take = _reader(content, parts[b"ipma"])
    version, number_size = take(1), 1 + take(3) % 2
    for _ in range(take(4)):
        item_id = take(4 if version else 2)
        for _ in range(take(1)):
            box = properties.get(take(number_size) % 2 ** (8 * number_size - 1))
            if item_id == main and box and content[box.body - 4 : box.body + 4] == b"colrnclx":
                return struct.unpack_from(">HH", content, box.body + 4)
    return None


def _extents(content: Content) -> Iterator[tuple[bytes, tuple[int, int]]]:
    """Yield where each item lies, with its kind."""
    index = _index(content)
    if b"iinf" not in index or b"iloc" not in index:
        return
    listing = index[b"iinf"]
    kinds = {}
    for item in boxes(content, listing.body + (8 if content[listing.body] else 6), listing.end):
        id_end = item.body + (8 if content[item.body] > 2 else 6)
        kinds[int.from_bytes(content[item.body + 4 : id_end])] = content[id_end + 2 : id_end + 6]

    take = _reader(content, index[b"iloc"])
    version = take(4) >> 24
    offset_size, length_size = divmod(take(1), 16)
    base_size, index_size = divmod(take(1), 16)
    id_size = 4 if version == 2 else 2
    for _ in range(take(id_size)):
        item_id, is_indirect, _file = take(id_size), take(2 if version else 0), take(2)
        base = take(base_size)
        for _ in range(take(2)):
            take(index_size if version else 0)
            start, length = base + take(offset_size), take(length_size)
            if item_id in kinds and not is_indirect:
                yield kinds[item_id], (start, start + length if length else len(content))


def _index(content: Content) -> dict[bytes, Part]:
    metas = (box for box in boxes(content, 0, len(content)) if box.kind == b"meta")
    return {box.kind: box for meta in metas for box in boxes(content, meta.body + 4, meta.end)}


def _reader(content: Content, box: Part) -> Callable[[int], int]:
    """Return a function that reads the next number of so many bytes from a box."""
    stream = io.BytesIO(content[box.body : box.end])

    def take(size: int) -> int:
        if len(data := stream.read(size)) < size:
            raise EOFError("The box ends early.")
        return int.from_bytes(data)

    return take


HEIC = Format(
    "HEIC", "heic heif hif", b"....ftyp(he[iv]|m[is]f)", "HEIF", _picture, _metadata, _colour_codes
)
AVIF = HEIC._replace(name="AVIF", suffixes="avif", signature=b"....ftypavi", decoder="AVIF")
