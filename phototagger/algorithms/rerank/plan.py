"""A re-ranking written once for every device, as launches of named kernels on arrays."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple, Protocol

from phototagger.core.arrays import Ints

TimedPart = Literal["initialise", "update", "sort"]

Buffer = Any
"""An array where the kernels can reach it. Only the launcher that made it knows its type."""


class Launcher(Protocol):
    """One run on one device. Its arrays hold int32, unless a kernel reads them otherwise."""

    groups: int
    """How many blocks of rows a kernel works on at once, each with scratch of its own."""

    def put(self, array: Ints) -> Buffer:
        """Return a copy for the kernels to read."""

    def empty(self, *shape: int) -> Buffer:
        """Return room for the kernels to write in."""

    def get(self, buffer: Buffer, into: Ints) -> Ints:
        """Wait for the kernels, and fill a contiguous array."""

    def launch(self, part: TimedPart, kernel: str, *arguments: int | Buffer) -> None:
        """Start a kernel after those before it, and count its time towards a part."""


class Plan(NamedTuple):
    method: str
    steps: Callable[..., Ints]
    """Called with a launcher, the lists and the settings."""
    lists: Ints
    settings: tuple[int, ...] = ()

    def follow(self, launcher: Launcher) -> Ints:
        return self.steps(launcher, self.lists, *self.settings)
