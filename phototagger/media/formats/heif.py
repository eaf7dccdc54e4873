"""HEIC and AVIF: where their pictures and metadata lie, their colour space and their turns."""

import io
import struct
from collections.abc import Callable, Iterator
from typing import NamedTuple

from phototagger.media.binary import Content, Part
from phototagger.media.formats.format import NO_EXIF, ColourSpace, Declaration, Format, stretches

_METADATA_ITEMS = (b"Exif", b"mime", b"uri ", b"iptc")


class _Extent(NamedTuple):
    """Where an item, or a piece of one, lies."""

    item: int
    kind: bytes
    start: int
    end: int
    in_index: bool


def boxes(content: Content, position: int, end: int) -> Iterator[Part]:
    """Yield the boxes in a stretch of a HEIC, AVIF, JPEG 2000, JPEG XL or QuickTime file."""
    while position + 8 <= min(end, len(content)):
        length, kind = struct.unpack(">I4s", content[position : position + 8])
        body = position + 8
        if length == 1:
            length, body = int.from_bytes(content[body : body + 8]), body + 8
        box = Part(kind, position, body, position + length if length >= 8 else end)
        yield box
        position = box.end


def _picture(content: Content) -> Iterator[bytes]:
    coded = (each for each in _extents(content) if each.kind not in _METADATA_ITEMS)
    return stretches(content, [(each.start, each.end) for each in coded if not each.in_index])


def _metadata(content: Content) -> tuple[bytes, list[bytes]]:
    """Return the main picture's metadata.

    exiv2 misses it where the file gives base offsets, and may take a gain map's for it.
    """
    items: dict[tuple[int, bytes], bytes] = {}
    try:
        main, described = _main_item(content), _references(content, b"cdsc")
        for item, kind, start, end, _ in _extents(content):
            if kind in (b"Exif", b"mime"):
                items[item, kind] = items.get((item, kind), b"") + content[start:end]
    except (EOFError, IndexError):
        return b"", []
    # An item that names no picture is taken to be about the main one, after those that name it.
    own = [key for key in items if main in described.get(key[0], [main])]
    own.sort(key=lambda key: key[0] not in described)
    exif = next((items[key] for key in own if key[1] == b"Exif"), b"")
    packets = [items[key] for key in own if key[1] == b"mime" and b"rdf-syntax-ns#" in items[key]]
    return exif_block(exif) or (NO_EXIF if items else b""), packets


def exif_block(body: bytes) -> bytes:
    """Return the EXIF in an item or a box, which starts by saying how much to skip."""
    return body[4 + int.from_bytes(body[:4]) :].removeprefix(b"Exif\0\0")


def _colours(content: Content, profile: bytes) -> Iterator[Declaration]:
    """The decoders deal with the matrix and the range, but not with the primaries or curve."""
    yield profile
    main = _main_item(content)
    # A picture made of tiles may leave it to them.
    for item in main, *_references(content, b"dimg").get(main, [])[:1]:
        for box in _properties(content, item):
            if box.kind == b"colr" and content[box.body : box.body + 4] == b"nclx":
                yield ColourSpace(*struct.unpack_from(">HH", content, box.body + 4))


def _turns(content: Content) -> list[int]:
    orientations = {b"irot": (1, 8, 3, 6), b"imir": (4, 2, 4, 2)}
    found = _properties(content, _main_item(content))
    return [orientations[b.kind][content[b.body] % 4] for b in found if b.kind in orientations]


def _main_item(content: Content) -> int:
    box = _index(content).get(b"pitm")
    return int.from_bytes(content[box.body + 4 : box.end]) if box else 0


def _properties(content: Content, item: int) -> Iterator[Part]:
    if not (listing := _index(content).get(b"iprp")):
        return
    parts = {box.kind: box for box in boxes(content, listing.body, listing.end)}
    properties = dict(enumerate(boxes(content, parts[b"ipco"].body, parts[b"ipco"].end), 1))
    take = _reader(content, parts[b"ipma"])
    version, number_size = take(1), 1 + take(3) % 2
    for _ in range(take(4)):
        item_id = take(4 if version else 2)
        for _ in range(take(1)):
            box = properties.get(take(number_size) % 2 ** (8 * number_size - 1))
            if item_id == item and box:
                yield box


def _references(content: Content, kind: bytes) -> dict[int, list[int]]:
    """Return the items that each item refers to in this way."""
    found: dict[int, list[int]] = {}
    if listing := _index(content).get(b"iref"):
        id_size = 4 if content[listing.body] else 2
        for box in boxes(content, listing.body + 4, listing.end):
            if box.kind == kind:
                take = _reader(content, box)
                found.setdefault(take(id_size), []).extend(take(id_size) for _ in range(take(2)))
    return found


def _extents(content: Content) -> Iterator[_Extent]:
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
        item_id, method, _file = take(id_size), take(2 if version else 0), take(2)
        in_index = method == 1 and b"idat" in index
        base = take(base_size) + (index[b"idat"].body if in_index else 0)
        for _ in range(take(2)):
            take(index_size if version else 0)
            start, length = base + take(offset_size), take(length_size)
            if item_id in kinds and (in_index or not method):
                end = start + length if length else len(content)
                yield _Extent(item_id, kinds[item_id], start, end, in_index)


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


AVIF = Format("AVIF", "avif", b"....ftypavi", "AVIF", _picture, _metadata, _colours)
HEIC = AVIF._replace(
    name="HEIC",
    suffixes="heic heif hif",
    signature=b"....ftyp(he[iv]|m[is]f)",
    decoder="HEIF",
    turns=_turns,  # AVIF's decoder only reports them, as EXIF.
)
