"""PNG."""

import struct
import zlib
from collections.abc import Callable, Iterator
from itertools import takewhile

from phototagger.media.binary import Content, Part, splice
from phototagger.media.embed.edit import SIGNED, CannotEmbed, KeywordEdit
from phototagger.media.embed.legacy import edit_exif, edit_iptc, edit_resources
from phototagger.media.embed.xmp import edit_embedded_packet
from phototagger.media.formats.format import ColourSpace, Declaration, Format, stretches
from phototagger.media.xmp import MAX_XMP_BYTES

_XMP_NAME = b"XML:com.adobe.xmp"
_TEXT_CHUNKS = (b"tEXt", b"zTXt", b"iTXt")


def png_chunks(content: Content) -> Iterator[Part]:
    """Yield the chunks up to IEND. Each ends with four bytes of checksum."""
    position, kind = 8, b""
    while kind != b"IEND" and position + 8 <= len(content):
        length, kind = struct.unpack_from(">I4s", content, position)
        yield Part(kind, position, position + 8, position + length + 12)
        position += length + 12


def _picture(content: Content) -> Iterator[bytes]:
    kinds = (b"IHDR", b"PLTE", b"tRNS", b"IDAT", b"fdAT")
    return stretches(content, [(c.body, c.end - 4) for c in png_chunks(content) if c.kind in kinds])


def _colours(content: Content, profile: bytes) -> Iterator[Declaration]:
    heading = takewhile(lambda chunk: chunk.kind != b"IDAT", png_chunks(content))
    chunks = {chunk.kind: content[chunk.body : chunk.end - 4] for chunk in heading}
    if len(codes := chunks.get(b"cICP", b"")) == 4:
        yield ColourSpace(codes[0], codes[1], limited=not codes[3])
    yield profile
    if b"sRGB" in chunks:
        yield ColourSpace()
    power = int.from_bytes(chunks.get(b"gAMA", b"")[:4]) / 100_000
    # Programs write a gamma of 2.2 to mean sRGB.
    space = ColourSpace(gamma=1 / power if power and abs(power - 0.4545) > 0.005 else None)
    if len(points := chunks.get(b"cHRM", b"")) == 32:
        yield space._replace(primaries=tuple(n / 100_000 for n in struct.unpack(">8I", points)))
    if space.gamma:
        yield space


def _embed(data: bytes, edit: KeywordEdit) -> bytes:
    chunks = list(png_chunks(data))
    if not chunks or chunks[-1].kind != b"IEND":
        raise CannotEmbed("The PNG file is damaged.")
    changes, packets = [], 0
    for chunk in chunks:
        if chunk.kind == b"caBX":
            raise CannotEmbed(SIGNED)
        if chunk.kind not in (b"eXIf", *_TEXT_CHUNKS):
            continue
        body = data[chunk.body : chunk.end - 4]
        name, _, rest = body.partition(b"\0")
        new = b""
        if chunk.kind == b"eXIf":
            new = _chunk(b"eXIf", edit_exif(body, edit))
        elif name == _XMP_NAME:
            new = _xmp_chunk(_text(chunk.kind, rest), edit)
        elif name in _PROFILE_EDITORS:
            new = _profile_chunk(name, _text(chunk.kind, rest), edit)
        if new:
            changes.append((chunk.start, chunk.end, new))
        packets += name in (_XMP_NAME, b"Raw profile type xmp")
    if not packets:
        changes.append((chunks[0].end, chunks[0].end, _xmp_chunk(b"", edit)))
    return splice(data, changes)


def _chunk(kind: bytes, body: bytes) -> bytes:
    return len(body).to_bytes(4) + kind + body + zlib.crc32(kind + body).to_bytes(4)


def _text(kind: bytes, rest: bytes) -> bytes:
    """Return the text of a chunk, given what follows its name."""
    if kind == b"tEXt":
        return rest
    text = rest[1:] if kind == b"zTXt" else rest[2:].split(b"\0", 2)[-1]
    if kind == b"iTXt" and rest[:1] == b"\0":
        return text
    inflater = zlib.decompressobj()
    text = inflater.decompress(text, MAX_XMP_BYTES)
    if not inflater.eof:
        raise CannotEmbed("The PNG file's metadata is damaged or too large.")
    return text


def _xmp_chunk(packet: bytes, edit: KeywordEdit) -> bytes:
    return _chunk(b"iTXt", _XMP_NAME + b"\0" * 5 + edit_embedded_packet(packet, edit))


def _profile_chunk(name: bytes, text: bytes, edit: KeywordEdit) -> bytes:
    """Edit metadata in ImageMagick's form: a label, a length, hexadecimal. Nothing if unchanged."""
    label, _length, digits = text.lstrip().split(b"\n", 2)
    old = bytes.fromhex(digits.decode("ascii"))
    if (new := _PROFILE_EDITORS[name](old, edit)) == old:
        return b""
    text = b"\n%b\n%8d\n%b\n" % (label, len(new), new.hex("\n", -36).encode())
    return _chunk(b"zTXt", name + b"\0\0" + zlib.compress(text))


def _edit_iptc_profile(data: bytes, edit: KeywordEdit) -> bytes:
    return (edit_iptc if data.startswith(b"\x1c") else edit_resources)(data, edit)


def _edit_exif_profile(data: bytes, edit: KeywordEdit) -> bytes:
    label = b"Exif\0\0" if data.startswith(b"Exif") else b""
    return label + edit_exif(data.removeprefix(label), edit)


_PROFILE_EDITORS: dict[bytes, Callable[[bytes, KeywordEdit], bytes]] = {
    b"Raw profile type xmp": edit_embedded_packet,
    b"Raw profile type iptc": _edit_iptc_profile,
    b"Raw profile type 8bim": edit_resources,
    b"Raw profile type exif": _edit_exif_profile,
}


PNG = Format("PNG", "png", rb"\x89PNG\r\n\x1a\n", "PNG", _picture, colours=_colours, embed=_embed)
