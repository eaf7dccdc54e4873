"""Reading the fields of a photo and its sidecars."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

from phototagger.core.errors import PhototaggerError
from phototagger.media.binary import Content, mapped
from phototagger.media.embed.legacy import decode_iptc, decode_windows
from phototagger.media.fields import EDITABLE, FIELDS
from phototagger.media.fields.field import BLANK, Field
from phototagger.media.formats import SIDECAR, suffix_of
from phototagger.media.metadata.exiv import opened, stored_bytes
from phototagger.media.metadata.takeout import TAKEOUT
from phototagger.media.text import read_limited
from phototagger.media.xmp import MAX_XMP_BYTES, Packet, XmpField

_NAMESPACES = {"darktable": "http://darktable.sf.net/"}  # exiv2 knows the others.


def read_fields(path: Path, sidecars: Iterable[Path] = ()) -> dict[str, str | None]:
    """Return the value of every one of `FIELDS`: None where a photo does not give it.

    The XMP of its sidecars comes before its own.
    """
    texts: list[Callable[[str], str]] = []
    for sidecar in sidecars:
        with suppress(PhototaggerError, OSError):  # Reading its keywords reports the damage.
            texts.append(partial(_xmp_text, [Packet(read_limited(sidecar, MAX_XMP_BYTES))]))
    with path.open("rb") as file:
        texts.append(embedded_texts(mapped(file)))

    def read(field: Field) -> str | None:
        if field.by_source:
            return next((value for value in map(field.read, texts) if value is not None), None)
        return field.read(lambda key: next(filter(None, (of(key) for of in texts)), ""))

    return {name: read(field) or None for name, field in FIELDS.items()}


def read_orientation(path: Path, sidecars: Iterable[Path]) -> int | None:
    """Return the EXIF orientation that a sidecar gives its photo, in place of the photo's own."""
    for sidecar in sidecars:
        with suppress(PhototaggerError, OSError):
            packet = Packet(read_limited(sidecar, MAX_XMP_BYTES))
            if (text := _xmp_text([packet], "Xmp.tiff.Orientation")) in [*"12345678"]:
                return int(text)
    return None


def read_details(path: Path) -> dict[str, str]:
    """Return the `EDITABLE` fields that a photo or a sidecar states. "" states that it has none."""
    if suffix_of(path.name) == SIDECAR:
        return packet_details(Packet(read_limited(path, MAX_XMP_BYTES)))
    if suffix_of(path.name) == TAKEOUT:
        return {}
    with path.open("rb") as file:
        return embedded_details(mapped(file))


def packet_details(packet: Packet) -> dict[str, str]:
    return _details(partial(_xmp_text, [packet]))


def embedded_details(content: Content) -> dict[str, str]:
    return _details(embedded_texts(content))


def _details(text_of: Callable[[str], str]) -> dict[str, str]:
    return {field.name: value for field in EDITABLE if (value := field.read(text_of)) is not None}


def embedded_texts(content: Content) -> Callable[[str], str]:
    """Return a function from an exiv2 key to its text inside a photo."""
    image, xmps = opened(content)
    families = {} if image is None else {"Exif": image.exifData(), "Iptc": image.iptcData()}
    packets = []
    for xmp in filter(None, xmps):
        with suppress(PhototaggerError):
            packets.append(Packet(xmp))

    def text_of(key: str) -> str:
        if image is None or key not in (data := families.get(key[:4], {})):
            return _xmp_text(packets, key)
        if key.startswith("Exif.Image.XP"):
            return ";".join(decode_windows(stored_bytes(data[key]))).strip()
        text = data[key].toString().encode("utf-8", "surrogateescape")
        return decode_iptc(text.partition(b"\0")[0]).strip()

    return text_of


def _xmp_text(packets: list[Packet], key: str) -> str:
    for packet in packets if key.startswith("Xmp.") else ():
        if (text := packet.text(field := _xmp_field(key))) or packet.languages(field):
            return text or BLANK
    return ""


@cache
def _xmp_field(key: str) -> XmpField:
    import exiv2

    _, prefix, local = key.split(".", 2)
    return XmpField(prefix, local, _NAMESPACES.get(prefix) or exiv2.XmpProperties.ns(prefix))
