"""What phototagger needs to know of a file format."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from phototagger.media.binary import Content, Span
from phototagger.media.embed.edit import KeywordEdit

_BLOCK = 1 << 20
NO_EXIF = b"II*\0\x08" + bytes(9)
"""An empty EXIF block, which exiv2 is then given in place of the whole file."""


class ColourSpace(NamedTuple):
    """Colours as declared without a profile. The numbers are ITU-T H.273's; the default is sRGB."""

    primaries: int | tuple[float, ...] = 1
    """A number, or x and y of white, red, green and blue."""
    curve: int = 13
    gamma: float | None = None
    """A plain power, in place of the curve."""
    limited: bool = False
    """Whether black and white are at 16 and 235."""


Declaration = bytes | ColourSpace
"""An ICC profile, which may be empty, or a colour space."""


def stretches(content: Content, spans: Sequence[Span] = ()) -> Iterator[bytes]:
    """Yield these stretches of a file, or with none all of it, a block at a time."""
    for start, end in spans or [(0, len(content))]:
        for position in range(start, min(end, len(content)), _BLOCK):
            yield content[position : min(position + _BLOCK, end)]


class Format(NamedTuple):
    name: str
    suffixes: str
    """Without dots, and with spaces between them."""
    signature: bytes = b"(?!)"
    """A pattern for the first 16 bytes. By default nothing matches."""
    decoder: str | None = None
    """Pillow's name for the format. With None, its files are listed as not supported."""
    picture: Callable[[Content], Iterable[bytes]] = stretches
    """Yields the compressed picture without its metadata, for the fingerprint."""
    metadata: Callable[[Content], tuple[bytes, list[bytes]]] = lambda _: (b"", [])
    """Returns the EXIF block and the XMP packets that exiv2 would miss."""
    colours: Callable[[Content, bytes], Iterable[Declaration]] = lambda _, profile: [profile]
    """Given the profile that the decoder found, yields what the file declares, by precedence."""
    embed: Callable[[bytes, KeywordEdit], bytes] | None = None
    """Returns the file with its keywords edited."""
    turns: Callable[[Content], list[int]] = lambda _: []
    """Returns the EXIF orientations that the decoder applies by itself, in their order."""
