"""A re-ranking written once for every device, as launches of named kernels on arrays."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Protocol, Self

import numpy as np

from phototagger.core.arrays import Ints

TimedPart = Literal["initialise", "update", "sort"]

Buffer = Any
"""An array where the kernels can reach it. Only the launcher that made it knows its type."""

# Working on this many entries at a time bounds the scratch memory, and the size of a buffer.
TILE_ENTRIES = 1 << 21


def tile_rows(lists: Ints) -> int:
    """Return the most lists that are worked on together."""
    n, length = lists.shape
    return int(min(n, max(1, TILE_ENTRIES // length)))


def pieces(rows: range, size: int) -> Iterator[range]:
    return (rows[start : start + size] for start in range(0, len(rows), size))


class Portion(NamedTuple):
    """The lists that one device re-ranks."""

    rows: range
    result: Ints
    """The whole collection's new lists, of which it writes those rows."""
    swap: Callable[[Ints], list[tuple[range, Ints]]] | None = None
    """Hands its rows of some array to the other devices, and waits for theirs. None if alone."""

    @classmethod
    def whole(cls, lists: Ints) -> Self:
        return cls(range(len(lists)), np.empty(lists.shape, np.int32))


class Launcher(Protocol):
    """One run on one device. Its arrays hold int32, unless a kernel reads them otherwise."""

    portion: Portion
    groups: int
    """How many blocks of rows a kernel works on at once, each with scratch of its own."""

    def put(self, array: Ints) -> Buffer:
        """Return a copy for the kernels to read."""

    def empty(self, *shape: int) -> Buffer:
        """Return room for the kernels to write in."""

    def zeros(self, rows: int, length: int) -> Buffer:
        """Return room that is filled with zeros."""

    def get(self, buffer: Buffer, into: Ints) -> Ints:
        """Wait for the kernels, and fill a contiguous array."""

    def launch(self, part: TimedPart, kernel: str, *arguments: int | Buffer) -> None:
        """Start a kernel after those before it, and count its time towards a part."""

    def launches(self, rows: range, steps: int) -> Iterator[range]:
        """Divide rows of up to so many steps each into as many launches as the device needs."""

    def exchange(self, buffer: Buffer) -> None:
        """Complete an array of a row a photo with the rows that other devices wrote."""


@dataclass(frozen=True)
class Plan:
    method: str
    steps: Callable[..., Ints]
    """Called with a launcher, the lists and the settings."""
    lists: Ints
    settings: tuple[int, ...] = ()

    def follow(self, launcher: Launcher) -> Ints:
        return self.steps(launcher, self.lists, *self.settings)
