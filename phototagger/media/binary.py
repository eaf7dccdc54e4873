"""The pieces of binary files: their parts, splices, and TIFF directories."""

import mmap
import os
import struct
import weakref
from collections.abc import Iterable
from contextlib import suppress
from typing import BinaryIO, Literal, NamedTuple, cast

from phototagger.core.disks.paths import DiskPath

Content = bytes | mmap.mmap


Span = tuple[int, int]
Splice = tuple[int, int, bytes]
"""The start and the end of a stretch, and its new content."""
BIG_TIFF_STARTS = (b"II+\0", b"MM\0+")


_ITEM_BYTES = dict(enumerate([1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4, 2, 8, 8, 8, 8], 1))


class Part(NamedTuple):
    """A segment, chunk or box. `body` is where its content starts, after its header."""

    kind: bytes
    start: int
    body: int
    end: int


def mapped(file: BinaryIO) -> Content:
    """Return a file's content without reading it: only the parts that are used get loaded."""
    if os.fstat(file.fileno()).st_size:
        with suppress(OSError):  # Some network drives cannot be mapped.
            return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        return _unmapped(file)
    return file.read()


def _unmapped(file: BinaryIO) -> Content:
    from phototagger.media.formats import format_of  # The formats are built on this module.
    from phototagger.media.formats.video import VIDEO

    # A video may be larger than memory, and its readers only take slices.
    slices = cast(Content, _Slices(file.name))
    return slices if format_of(slices) is VIDEO else slices[:]


class _Slices:
    """Like a map, it reads only what is asked for, and keeps the file open while it lives."""

    def __init__(self, name: str) -> None:
        self._file = DiskPath(name).open("rb")
        self._size = os.fstat(self._file.fileno()).st_size
        weakref.finalize(self, self._file.close)

    def __len__(self) -> int:
        return self._size

    def __getitem__(self, stretch: slice) -> bytes:
        start, end, _ = stretch.indices(self._size)
        self._file.seek(start)
        return self._file.read(max(0, end - start))


def splice(data: bytes, changes: Iterable[Splice]) -> bytes:
    pieces, position = [], 0
    for start, end, new in sorted(changes, key=lambda change: change[:2]):
        pieces += [data[position:start], new]
        position = end
    return b"".join([*pieces, data[position:]])


class TiffEntry(NamedTuple):
    kind: int
    items: int
    slot: bytes
    """The value if it fits, else its offset."""


class Directory:
    """A directory of a TIFF structure, which is also the form of EXIF: by default, the first.

    Raises `struct.error` or `OverflowError` if it lies outside the content.
    """

    def __init__(self, content: Content, position: int = 0) -> None:
        self._content = content
        self.order: Literal["little", "big"] = "little" if content[:2] == b"II" else "big"
        self.byte_order = sign = "<" if self.order == "little" else ">"
        is_big = content[:4] in BIG_TIFF_STARTS
        self._word = 8 if is_big else 4
        self._counter = struct.Struct(sign + ("Q" if is_big else "H"))
        self._entry = struct.Struct(sign + ("HHQ8s" if is_big else "HHI4s"))
        position = position or self._number(content[self._word : 2 * self._word])
        (count,) = self._counter.unpack_from(content, position)
        self._start = position = position + self._counter.size
        self.entries: dict[int, TiffEntry] = {}
        for _ in range(min(count, 0xFFFF)):
            tag, *entry = self._entry.unpack_from(content, position)
            self.entries[tag] = TiffEntry(*entry)
            position += self._entry.size
        self._end = position

    def value(self, tag: int) -> bytes:
        """Return the bytes of a field, or none if it is absent."""
        if not (entry := self.entries.get(tag)):
            return b""
        size = entry.items * _ITEM_BYTES.get(entry.kind, 1)
        if size <= self._word:
            return entry.slot[:size]
        start = self._number(entry.slot)
        return self._content[start : start + size]

    def numbers(self, tag: int) -> list[int]:
        """Return the values of a field of unsigned integers."""
        data = self.value(tag)
        step = _ITEM_BYTES.get(self.entries[tag].kind, 1) if data else 1
        return [self._number(data[start : start + step]) for start in range(0, len(data), step)]

    def with_values(self, values: dict[int, bytes]) -> bytes:
        """Return the content with these fields set. Nothing moves, so every offset stays true."""
        changed = {tag: value for tag, value in values.items() if value != self.value(tag)}
        if not changed:
            return self._content[:]
        content = bytearray(self._content)
        entries = self.entries | {tag: self._store(content, tag, changed[tag]) for tag in changed}
        is_longer = len(entries) > len(self.entries)
        table = b"".join(
            self._entry.pack(tag, *entries[tag])
            for tag in (sorted(entries) if is_longer else entries)
        )
        if is_longer:
            link = content[self._end : self._end + self._word]
            start = _append(content, self._counter.pack(len(entries)) + table + link)
            content[self._word : 2 * self._word] = start.to_bytes(self._word, self.order)
        elif len(table) == self._end - self._start:
            content[self._start : self._end] = table
        else:
            raise ValueError("The directory lists a field twice.")
        return bytes(content)

    def _store(self, content: bytearray, tag: int, value: bytes) -> TiffEntry:
        """Put a value in the place of the old one if it fits, else at the end."""
        old = self.entries.get(tag, TiffEntry(1, 0, b""))
        step = _ITEM_BYTES.get(old.kind, 1)
        value += bytes(-len(value) % step)
        start, room = self._number(old.slot), len(self.value(tag))
        if room > self._word:
            content[start : start + room] = bytes(room)
        if len(value) <= self._word:
            return TiffEntry(old.kind, len(value) // step, value)
        if room > self._word and (len(value) <= room or start + room == len(content)):
            content[start : start + len(value)] = value
        else:
            start = _append(content, value)
        return TiffEntry(old.kind, len(value) // step, start.to_bytes(self._word, self.order))

    def _number(self, data: bytes) -> int:
        return int.from_bytes(data, self.order)


def _append(content: bytearray, data: bytes) -> int:
    """Append at an even offset, as TIFF asks, and return that offset."""
    content += bytes(len(content) % 2) + data
    return len(content) - len(data)
