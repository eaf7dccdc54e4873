"""Reading the keywords of a photo or a sidecar."""

import re
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

from phototagger.core.errors import PhototaggerError, UnreadableFile
from phototagger.core.tags import TagPath
from phototagger.media.binary import Content, mapped
from phototagger.media.embed.legacy import decode_iptc, decode_windows
from phototagger.media.formats import SIDECAR, suffix_of
from phototagger.media.keywords import Keywords
from phototagger.media.metadata.exiv import exif_bytes, open_image, opened, stored_bytes
from phototagger.media.text import read_limited
from phototagger.media.xmp import KEYWORD_FIELDS, MAX_XMP_BYTES, Packet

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
    image, packets = opened(content)
    keywords, windows = Keywords(), []
    if image is not None:
        iptc = (each for each in image.iptcData() if each.key() == "Iptc.Application2.Keywords")
        keywords.iptc = [decode_iptc(stored_bytes(each)) for each in iptc]
        windows = decode_windows(exif_bytes(image, "Exif.Image.XPKeywords"))
    for xmp in packets:
        if any(f":{field.local}".encode() in xmp for field in KEYWORD_FIELDS):
            found = Packet(xmp).keywords()
            keywords.paths += found.paths
            keywords.slashed += found.slashed
            keywords.flat += found.flat
    keywords.flat += windows
    return keywords


def all_but_keywords(content: Content, details: Iterable[str]) -> list[tuple[str, bytes | str]]:
    """Return every other field that exiv2 finds, maker notes included, to compare two files.

    Those that hold the named `details` are left out too.
    """
    if (image := open_image(content)) is None:
        return []
    fields: list[tuple[str, bytes | str]] = [
        (datum.key(), stored_bytes(datum)) for datum in chain(image.exifData(), image.iptcData())
    ]
    fields += [(datum.key(), datum.toString()) for datum in image.xmpData()]
    edited = re.compile("|".join([_HOLDS_KEYWORDS, *(_HOLDS_DETAIL[name] for name in details)]))
    return sorted(each for each in fields if not edited.match(each[0]))
