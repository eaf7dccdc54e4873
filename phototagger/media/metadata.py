"""Reading keywords and fields. exiv2 is only ever given memory, and never writes."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache, partial
from itertools import chain
from pathlib import Path
from typing import Any

from phototagger.core.errors import PhototaggerError, UnreadableFile
from phototagger.core.tags import TagPath
from phototagger.media.binary import Content, mapped
from phototagger.media.embed.legacy import decode_iptc, decode_windows
from phototagger.media.fields import EDITABLE, FIELDS
from phototagger.media.fields.field import BLANK, Field
from phototagger.media.formats import SIDECAR, format_of, suffix_of
from phototagger.media.keywords import Keywords
from phototagger.media.text import read_limited
from phototagger.media.xmp import KEYWORD_FIELDS, MAX_XMP_BYTES, Packet, XmpField

_NAMESPACES = {"darktable": "http://darktable.sf.net/"}  # exiv2 knows the others.
_HOLDS_KEYWORDS = (
    r"Exif\.Image\.(XPKeywords|XMLPacket|IPTCNAA|ImageResources)|Iptc\.Application2\.Keywords"
    r"|Xmp\.[^.]+\.(subject|hierarchicalSubject|TagsList|LastKeywordXMP|CatalogSets|categories)$"
    r"|Xmp\.mwg-kw\."
)
_HOLDS_DETAIL = {
    "rating": r"(Exif\.Image|Xmp\.[^.]+)\.([Rr]ating|RatingPercent)$",
    "caption": r"Exif\.Image\.ImageDescription|Iptc\.Application2\.Caption"
    r"|Xmp\.[^.]+\.(description|ImageDescription|UserComment|notes)$",
}


def read_keywords(path: Path) -> list[TagPath]:
    """Return the tags in a photo or a sidecar; a format without metadata has none.

    Raises `UnreadableFile` if there may be keywords that cannot be read, so that damage is never
    mistaken for their removal.
    """
    try:
        if suffix_of(path.name) == SIDECAR:
            return Packet(read_limited(path, MAX_XMP_BYTES)).keywords().tags()
        with path.open("rb") as file:
            return embedded_keywords(mapped(file)).tags()
    except PhototaggerError as error:
        raise UnreadableFile(str(error)) from None


def read_withdrawn(path: Path) -> list[TagPath]:
    """Return the keywords inside a photo that its sidecar says were removed."""
    is_sidecar = suffix_of(path.name) == SIDECAR
    return Packet(read_limited(path, MAX_XMP_BYTES)).withdrawn() if is_sidecar else []


def embedded_keywords(content: Content) -> Keywords:
    """Return what all the keyword fields inside a photo hold."""
    image, packets = _opened(content)
    keywords, windows = Keywords(), []
    if image is not None:
        iptc = (each for each in image.iptcData() if each.key() == "Iptc.Application2.Keywords")
        keywords.iptc = [decode_iptc(_bytes(each)) for each in iptc]
        windows = decode_windows(_exif_bytes(image, "Exif.Image.XPKeywords"))
    for xmp in packets:
        if any(f":{field.local}".encode() in xmp for field in KEYWORD_FIELDS):
            found = Packet(xmp).keywords()
            keywords.paths += found.paths
            keywords.slashed += found.slashed
            keywords.flat += found.flat
    keywords.flat += windows
    return keywords


def read_fields(path: Path, sidecars: Iterable[Path] = ()) -> dict[str, str | None]:
    """Return the value of every one of `FIELDS`: None where a photo does not give it.

    The XMP of its sidecars comes before its own.
    """
    texts: list[Callable[[str], str]] = []
    for sidecar in sidecars:
        with suppress(PhototaggerError, OSError):  # Reading its keywords reports the damage.
            texts.append(partial(_xmp_text, [Packet(read_limited(sidecar, MAX_XMP_BYTES))]))
    with path.open("rb") as file:
        texts.append(_embedded_texts(mapped(file)))

    def read(field: Field) -> str | None:
        if field.by_source:
            return next((value for value in map(field.read, texts) if value is not None), None)
        return field.read(lambda key: next(filter(None, (of(key) for of in texts)), ""))

    return {name: read(field) or None for name, field in FIELDS.items()}


def read_details(path: Path) -> dict[str, str]:
    """Return the `EDITABLE` fields that a photo or a sidecar states. "" states that it has none."""
    if suffix_of(path.name) == SIDECAR:
        return packet_details(Packet(read_limited(path, MAX_XMP_BYTES)))
    with path.open("rb") as file:
        return embedded_details(mapped(file))


def packet_details(packet: Packet) -> dict[str, str]:
    return _details(partial(_xmp_text, [packet]))


def embedded_details(content: Content) -> dict[str, str]:
    return _details(_embedded_texts(content))


def _details(text_of: Callable[[str], str]) -> dict[str, str]:
    return {field.name: value for field in EDITABLE if (value := field.read(text_of)) is not None}


def _embedded_texts(content: Content) -> Callable[[str], str]:
    """Return a function from an exiv2 key to its text inside a photo."""
    image, xmps = _opened(content)
    families = {} if image is None else {"Exif": image.exifData(), "Iptc": image.iptcData()}
    packets = []
    for xmp in filter(None, xmps):
        with suppress(PhototaggerError):
            packets.append(Packet(xmp))

    def text_of(key: str) -> str:
        if image is None or key not in (data := families.get(key[:4], {})):
            return _xmp_text(packets, key)
        if key.startswith("Exif.Image.XP"):
            return ";".join(decode_windows(_bytes(data[key]))).strip()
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


def all_but_keywords(content: Content, details: Iterable[str]) -> list[tuple[str, bytes | str]]:
    """Return every other field that exiv2 finds, maker notes included, to compare two files.

    Those that hold the named `details` are left out too.
    """
    if (image := _open(content)) is None:
        return []
    fields: list[tuple[str, bytes | str]] = [
        (datum.key(), _bytes(datum)) for datum in chain(image.exifData(), image.iptcData())
    ]
    fields += [(datum.key(), datum.toString()) for datum in image.xmpData()]
    edited = re.compile("|".join([_HOLDS_KEYWORDS, *(_HOLDS_DETAIL[name] for name in details)]))
    return sorted(each for each in fields if not edited.match(each[0]))


def _opened(content: Content) -> tuple[Any, list[bytes]]:
    """Return what exiv2 makes of a photo, if anything, and all of its XMP packets."""
    import exiv2

    exif, packets = format_of(content).metadata(content)
    if (image := _open(exif or content)) is not None:
        # For a TIFF, `xmpPacket` is exiv2's own rendering of what it understood.
        xmp = _exif_bytes(image, "Exif.Image.XMLPacket")
        with suppress(exiv2.Exiv2Error):
            packets.insert(0, xmp or image.xmpPacket().encode("utf-8", "surrogateescape"))
    return image, packets


def _open(content: Content) -> Any:
    import exiv2  # Here, so that only worker processes pay for it.

    exiv2.LogMsg.setLevel(exiv2.LogMsg.Level.mute)
    image = None
    # What came before any damage is kept.
    with suppress(exiv2.Exiv2Error, RuntimeError, ValueError):
        image = exiv2.ImageFactory.open(content)
        image.readMetadata()
    return image


def _exif_bytes(image: Any, key: str) -> bytes:
    return _bytes(exif[key]) if key in (exif := image.exifData()) else b""


def _bytes(datum: Any) -> bytes:
    """Return a field of bytes or text as it is stored, and one of numbers as exiv2 prints it."""
    if not datum.size():
        return b""
    value = datum.value()
    return bytes(value.data()) if hasattr(value, "data") else value.toString().encode()
