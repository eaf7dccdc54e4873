"""Reading the keywords of a photo or a sidecar."""

import re
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import Any

from phototagger.core.errors import PhototaggerError, UnreadableFile
from phototagger.core.files import REGIONS
from phototagger.core.tags import TagPath
from phototagger.media.binary import Content, mapped
from phototagger.media.embed.legacy import decode_iptc, decode_windows
from phototagger.media.formats import SIDECAR, format_of, suffix_of
from phototagger.media.formats.jpeg import JPEG, jpeg_digest_matches
from phototagger.media.formats.tiff import TIFF, tiff_digest_matches
from phototagger.media.keywords import Keywords
from phototagger.media.metadata.exiv import exif_bytes, open_image, opened, stored_bytes
from phototagger.media.text import read_limited
from phototagger.media.xmp import MAX_XMP_BYTES, Packet, has_keywords, keyword_fields, parsed

_DIGESTS = {JPEG: jpeg_digest_matches, TIFF: tiff_digest_matches}
_HOLDS_KEYWORDS = (
    r"Exif\.Image\.(XPKeywords|XMLPacket|IPTCNAA|ImageResources)|Iptc\.Application2\.Keywords"
    r"|Xmp\.[^.]+\.(subject|hierarchicalSubject|TagsList|LastKeywordXMP|CatalogSets|categories)$"
    r"|Xmp\.(mwg-kw|phototagger)\.|Iptc\.Envelope\.CharacterSet"
)
# These follow a preview that has moved. The maker note's other fields are compared one by one.
_HOLDS_OFFSET = (
    r"Exif\.Photo\.MakerNote$|Exif\.Sony\w*\.(0x2044|HiddenInfo)$|Exif\.Canon\.(0x00b6|Preview)"
    r"|Exif\.(Casio|Minolta|Nikon|Olympus|Pentax|Samsung|Sony)\w*\."
    r"(Preview(Image|ImageStart|Offset)|ThumbnailOffset|JPEGInterchangeFormat|CameraSettings)$"
)
_HOLDS_DETAIL = {
    REGIONS: r"Xmp\.[^.]+\.(Regions|RegionInfo)\b",
    "rating": r"(Exif\.Image|Xmp\.[^.]+)\.([Rr]ating|RatingPercent)$",
    "caption": r"Exif\.Image\.ImageDescription|Iptc\.Application2\.Caption"
    r"|Xmp\.[^.]+\.(description|ImageDescription|UserComment|notes)$",
}


def read_keywords(path: Path) -> list[TagPath]:
    """Return the tags in a photo or a sidecar; a format without metadata has none."""
    return keywords_in(path).tags


def keywords_in(path: Path) -> Keywords:
    """Return what the keyword fields of a photo or a sidecar come to.

    Raises `UnreadableFile` if there may be keywords that cannot be read, so that damage is never
    mistaken for their removal.
    """
    try:
        if suffix_of(path.name) == SIDECAR:
            return packet_keywords(parsed(read_limited(path, MAX_XMP_BYTES)))
        with path.open("rb") as file:
            return embedded_keywords(mapped(file))
    except PhototaggerError as error:
        raise UnreadableFile(str(error)) from None


def read_withdrawn(path: Path) -> list[TagPath]:
    """Return the keywords inside a photo that its sidecar says were removed."""
    is_sidecar = suffix_of(path.name) == SIDECAR
    return parsed(read_limited(path, MAX_XMP_BYTES)).withdrawn() if is_sidecar else []


def packet_keywords(packet: Packet) -> Keywords:
    return Keywords(keyword_fields([packet]))


def embedded_keywords(content: Content) -> Keywords:
    """Return what all the keyword fields inside a photo come to."""
    return opened_keywords(content, *opened(content))


def opened_keywords(content: Content, image: Any, packets: list[bytes]) -> Keywords:
    # Damage to the other packets does not matter here.
    fields = keyword_fields([parsed(xmp) for xmp in packets if has_keywords(xmp)])
    if image is not None:
        iptc = (each for each in image.iptcData() if each.key() == "Iptc.Application2.Keywords")
        fields.iptc = [decode_iptc(stored_bytes(each)) for each in iptc]
        fields.windows = decode_windows(exif_bytes(image, "Exif.Image.XPKeywords"))
    if matches := _DIGESTS.get(format_of(content)):
        fields.digest_matches = matches(content)
    return Keywords(fields)


def has_capture_date(content: Content) -> bool:
    """Say whether a photo has the one date that every program reads."""
    image = open_image(content)
    date = b"" if image is None else exif_bytes(image, "Exif.Photo.DateTimeOriginal")
    return date.startswith((b"1", b"2"))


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
    patterns = _HOLDS_KEYWORDS, _HOLDS_OFFSET, *(_HOLDS_DETAIL[name] for name in details)
    edited = re.compile("|".join(patterns))
    return sorted(each for each in fields if not edited.match(each[0]))
