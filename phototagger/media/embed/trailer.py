"""What follows the picture in a JPEG: previews, videos, other programs' notes, or just litter.

It moves when the metadata grows. That harms nothing which is found from the end of the file, or by
searching. But a maker note may hold an offset into it, which has to move too.
"""

import re
import struct
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Literal, NamedTuple

from phototagger.media.binary import Directory, Part, Span, Splice
from phototagger.media.embed.edit import CannotEmbed

_EXIF_DIRECTORY, _MAKER_NOTE = 0x8769, 0x927C
_LONG, _UNDEFINED = 4, 7
# Entries that hold a preview's offset: Casio and Pentax, Minolta, Olympus twice, Nikon and Samsung.
_OFFSET_TAGS = (0x0004, 0x0088, 0x0101, 0x1036, 0x0201)
# Entries whose value is the preview itself: Minolta and Casio.
_PREVIEW_TAGS = (0x0081, 0x2000)
_SONY_PREVIEW = 0x2001
# Entries whose value is a list, with its length and the offset's place in it: Canon's preview, and
# Sony's hidden data.
_LIST_TAGS = ((0x00B6, 12, 5), (0x2044, 2, 0))
_SONY_HEADER, _NIKON_HEADER = 32, 10
# A picture, whose first byte some cameras blank, or a video.
_START = re.compile(rb".\xd8\xff[\xc4\xdb\xe0\xe1]|.{4}ftyp", re.DOTALL)
_CONTENT = re.compile(rb"[^\0\xff]")
_MOST_STARTS, _INDEX_BYTES, _MOST_SLIP = 20, 4096, 0xFFFF
# AFCP and Samsung's sound clips count from the start of the file.
_OWN_OFFSETS = re.compile(rb"AXS[!*]\0\x01|\0\0QDIOBS")
_CANNOT_MOVE = "The file has a camera's own data after the picture, which cannot move."

ByteOrder = Literal["big", "little"]
_ORDERS: tuple[ByteOrder, ...] = ("big", "little")


class Pointer(NamedTuple):
    """Four bytes in a file that hold an offset, counted from `base`."""

    place: int
    base: int
    order: ByteOrder

    def target(self, data: bytes) -> int:
        return self.base + int.from_bytes(data[self.place : self.place + 4], self.order)

    def moved(self, data: bytes, changes: list[Splice]) -> Splice:
        growth = sum(len(new) - (end - start) for start, end, new in changes if end > self.base)
        offset = self.target(data) - self.base + growth
        return self.place, self.place + 4, offset.to_bytes(4, self.order)


def trailer_pointers(data: bytes, start: int, listed: list[Span], exif: Part) -> list[Pointer]:
    """Return the maker note's pointers into the trailer, which begins at `start`.

    `listed` has the further images in the file's own index. Refuses if anything else seems to point
    at a part of the trailer, since it cannot be known whether to change that.
    """
    if not _CONTENT.search(data, start):
        return []
    if _OWN_OFFSETS.search(data, start):
        raise CannotEmbed(_CANNOT_MOVE)
    starts = _starts(data, start, listed)
    note = _maker_note(data, exif)
    bases = {0, exif.body, note[0], note[0] + _NIKON_HEADER}
    pointers = _from_exif(data, note, exif.body)
    known = {each.place: each for each in pointers if start <= each.target(data) < len(data)}
    for place, order in _preview_slots(data, note):
        readings = (Pointer(place, base, order) for base in sorted(bases, reverse=True))
        if pointer := next((each for each in readings if each.target(data) in starts), None):
            known[place] = pointer
        # A program that moved the maker note leaves its offsets a little out, and readers guess.
        elif max(exif.end, start - _MOST_SLIP) <= Pointer(place, 0, order).target(data) < len(data):
            raise CannotEmbed(_CANNOT_MOVE)
    # If a trailer has an index of its own, that is at its end.
    index = max(start, len(data) - _INDEX_BYTES, *(end for _, end in listed)), len(data)
    for span, its_bases in ((exif.body, exif.end), bases), (index, {0}):
        offsets = {each - base for each in starts for base in its_bases if each > base}
        patterns = (offset.to_bytes(4, order) for offset in offsets for order in _ORDERS)
        if any(place not in known for each in patterns for place in _places(data, each, span)):
            raise CannotEmbed(_CANNOT_MOVE)
    return list(known.values())


def _starts(data: bytes, start: int, listed: list[Span]) -> set[int]:
    """Return the places in a trailer at which a part of it may begin."""
    found = {match.start() for match in islice(_START.finditer(data, start), _MOST_STARTS)}
    found |= {begin for begin, _end in listed}
    found |= {place - _SONY_HEADER for place in found}
    for gap in start, *(end for _begin, end in listed):
        if content := _CONTENT.search(data, gap):
            found |= {gap, content.start()}
    return {place for place in found if start <= place < len(data)}


def _maker_note(data: bytes, exif: Part) -> Span:
    """Return where the maker note is. Its stated length is not always true, so the rest counts."""
    block = data[exif.body : exif.end]
    with suppress(struct.error, OverflowError, LookupError):
        directory = Directory(block, Directory(block).numbers(_EXIF_DIRECTORY)[0])
        slot = directory.entries[_MAKER_NOTE].slot
        return exif.body + int.from_bytes(slot, directory.order), exif.end
    return exif.body, exif.body


def _preview_slots(data: bytes, note: Span) -> Iterator[tuple[int, ByteOrder]]:
    """Yield what may be a preview's offset. Makers count it from different places."""
    for tag in _OFFSET_TAGS:
        yield from _slots(data, note, tag, _LONG, 1)
    for tag in _PREVIEW_TAGS:
        yield from _slots(data, note, tag, _UNDEFINED)


def _from_exif(data: bytes, note: Span, base: int) -> Iterator[Pointer]:
    """Yield the pointers that always count from the EXIF block, wherever they lead.

    Sony's preview is in the middle of a listed image.
    """
    for place, order in _slots(data, note, _SONY_PREVIEW, _UNDEFINED):
        yield Pointer(place, base, order)
    for tag, count, index in _LIST_TAGS:
        for place, order in _slots(data, note, tag, _LONG, count):
            if (values := Pointer(place, base, order).target(data)) + 4 * count <= note[1]:
                yield Pointer(values + 4 * index, base, order)


def _slots(
    data: bytes, span: Span, tag: int, kind: int, count: int | None = None
) -> Iterator[tuple[int, ByteOrder]]:
    """Yield where the directory entries of a form keep their value, in whichever directory."""
    for order in _ORDERS:
        entry = tag.to_bytes(2, order) + kind.to_bytes(2, order)
        entry += b"" if count is None else count.to_bytes(4, order)
        yield from ((at + 8, order) for at in _places(data, entry, span) if at + 12 <= span[1])


def _places(data: bytes, pattern: bytes, span: Span) -> Iterator[int]:
    place = span[0] - 1
    while (place := data.find(pattern, place + 1, span[1])) >= 0:
        yield place
