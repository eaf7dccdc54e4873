"""Reading keywords and fields. exiv2 is only ever given memory, and never writes."""

import re
from collections.abc import Iterable
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Any

from phototagger.core.errors import PhototaggerError, UnreadableFile
from phototagger.core.tags import TagPath
from phototagger.media.binary import Content, mapped
from phototagger.media.embed.legacy import decode_iptc, decode_windows
from phototagger.media.fields import FIELDS
from phototagger.media.formats import SIDECAR, format_of, suffix_of
from phototagger.media.keywords import Keywords
from phototagger.media.text import read_limited
from phototagger.media.xmp import KEYWORD_FIELDS, MAX_XMP_BYTES, Packet, XmpField

_HOLDS_KEYWORDS = re.compile(
    r"Exif\.Image\.(XPKeywords|XMLPacket|IPTCNAA|ImageResources)|Iptc\.Application2\.Keywords"
    r"|Xmp\.[^.]+\.(subject|hierarchicalSubject|TagsList|LastKeywordXMP|CatalogSets|categories)$"
    r"|Xmp\.mwg-kw\."
)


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
    import exiv2

    exif, packets = format_of(content).metadata(content)
    keywords, windows = Keywords(), []
    if (image := _open(exif or content)) is not None:
        # For a TIFF, `xmpPacket` is exiv2's own rendering of what it understood.
        xmp = _exif_bytes(image, "Exif.Image.XMLPacket")
        with suppress(exiv2.Exiv2Error):
            packets.insert(0, xmp or image.xmpPacket().encode("utf-8", "surrogateescape"))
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
    import exiv2

    with path.open("rb") as file:
        content = mapped(file)
    families, packets = {}, []
    if (image := _open(format_of(content).metadata(content)[0] or content)) is not None:
        families = {"Exif": image.exifData(), "Iptc": image.iptcData(), "Xmp": image.xmpData()}
    for sidecar in sidecars:
        with suppress(PhototaggerError, OSError):  # Reading its keywords reports the damage.
            packets.append(Packet(read_limited(sidecar, MAX_XMP_BYTES)))

    def text_of(key: str) -> str:
        family, prefix, local = key.split(".", 2)
        for packet in packets if family == "Xmp" else ():
            if values := packet.values(XmpField(prefix, local, exiv2.XmpProperties.ns(prefix))):
                return values[0].strip()
        data = families.get(family, {})
        text = data[key].toString() if key in data else ""
        return text.partition("\0")[0].encode(errors="replace").decode().strip()

    return {name: field.read(text_of) for name, field in FIELDS.items()}


def all_but_keywords(content: Content) -> list[tuple[str, bytes | str]]:
    """Return every other field that exiv2 finds, maker notes included, to compare two files."""
    if (image := _open(content)) is None:
        return []
    fields: list[tuple[str, bytes | str]] = [
        (datum.key(), _bytes(datum)) for datum in chain(image.exifData(), image.iptcData())
    ]
    fields += [(datum.key(), datum.toString()) for datum in image.xmpData()]
    return sorted(each for each in fields if not _HOLDS_KEYWORDS.match(each[0]))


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
