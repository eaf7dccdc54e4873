"""What phototagger needs to know of a file format."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from phototagger.media.binary import Content, Span
from phototagger.media.embed.edit import KeywordEdit

_BLOCK = 1 << 20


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
    colour_codes: Callable[[Content], tuple[int, int] | None] = lambda _: None
    embed: Callable[[bytes, KeywordEdit], bytes] | None = None
    """Returns the file with its keywords edited."""
