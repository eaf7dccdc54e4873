"""The text of any field of a photo or a sidecar, by its exiv2 key."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

from phototagger.core.errors import PhototaggerError
from phototagger.media.binary import Content
from phototagger.media.embed.legacy import decode_iptc, decode_windows
from phototagger.media.fields.field import BLANK, TextOf
from phototagger.media.formats import suffix_of
from phototagger.media.metadata.exiv import opened, stored_bytes
from phototagger.media.sidecars.takeout import TAKEOUT
from phototagger.media.text import read_limited
from phototagger.media.xmp import DARKTABLE, MAX_XMP_BYTES, Packet, XmpField, parsed

_NAMESPACES = {"darktable": DARKTABLE}  # exiv2 knows the others.


def embedded_texts(content: Content) -> TextOf:
    """Return a function from an exiv2 key to its text inside a photo."""
    return opened_texts(*opened(content))


def opened_texts(image: Any, xmps: list[bytes]) -> TextOf:
    families = {} if image is None else {"Exif": image.exifData(), "Iptc": image.iptcData()}
    packets = []
    for xmp in filter(None, xmps):
        with suppress(PhototaggerError):
            packets.append(parsed(xmp))

    def text_of(key: str) -> str:
        if image is None or key not in (data := families.get(key[:4], {})):
            return _xmp_text(packets, key)
        if key.startswith("Exif.Image.XP"):
            return ";".join(decode_windows(stored_bytes(data[key]))).strip()
        text = data[key].toString().encode("utf-8", "surrogateescape")
        return decode_iptc(text.partition(b"\0")[0]).strip()

    return text_of


def sidecar_packets(sidecars: Iterable[Path]) -> Iterator[tuple[Path, Packet]]:
    for sidecar in sidecars:
        if suffix_of(sidecar.name) != TAKEOUT:
            with suppress(PhototaggerError, OSError):  # Reading its keywords reports the damage.
                yield sidecar, parsed(read_limited(sidecar, MAX_XMP_BYTES))


def packet_texts(packet: Packet) -> TextOf:
    return partial(_xmp_text, [packet])


def _xmp_text(packets: list[Packet], key: str) -> str:
    for packet in packets if key.startswith("Xmp.") else ():
        if packet.has(field := _xmp_field(key)) and (
            (text := packet.text(field)) or packet.languages(field)
        ):
            return text or BLANK
    return ""


@cache
def _xmp_field(key: str) -> XmpField:
    import exiv2

    _, prefix, local = key.split(".", 2)
    return XmpField(prefix, local, _NAMESPACES.get(prefix) or exiv2.XmpProperties.ns(prefix))
