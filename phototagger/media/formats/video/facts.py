"""A video's metadata, restated as XMP so that every field reads it as it reads a photo's."""

import math
import re
from contextlib import suppress
from datetime import datetime, tzinfo
from xml.sax.saxutils import escape
from zoneinfo import ZoneInfo

from phototagger.core.errors import UnreadableFile
from phototagger.media.binary import Content
from phototagger.media.formats.format import NO_EXIF
from phototagger.media.formats.video.quicktime import read_notes
from phototagger.media.formats.video.streams import Footage
from phototagger.media.xmp import RDF

_NAMESPACES = {
    "rdf": RDF,
    "dc": "http://purl.org/dc/elements/1.1/",
    "exif": "http://ns.adobe.com/exif/1.0/",
    "photoshop": "http://ns.adobe.com/photoshop/1.0/",
    "tiff": "http://ns.adobe.com/tiff/1.0/",
    "video": "http://www.video/",
}
# Each XMP field with its tags, as FFmpeg names them less a maker's prefix.
_TEXTS = {
    "tiff:Make": ("make", "manufacturer", "maker", "company_name"),
    "tiff:Model": ("model", "product_name"),
    "exif:ImageUniqueID": ("content.identifier",),
    "dc:title": ("title",),
    "dc:description": ("description",),
}
_PREFIX = re.compile(r"com\.(apple\.quicktime|(samsung\.)?android)\.")
_TIME = re.compile(
    r"(\d{4})[-:/](\d\d)[-:/](\d\d)(?:[ T](\d\d:\d\d(?::\d\d)?)[.\d]*(Z|[-+][\d:]+)?)?"
)
_UNSET = ("1904-01-01", "1970-01-01")
_ISO_6709 = re.compile(r"([-+]\d+(?:\.\d*)?)([-+]\d+(?:\.\d*)?)")
# AVCHD keeps the camera's clock in each key frame: two tags, with a zone and decimal digits.
_AVCHD_CLOCK = re.compile(rb"MDPM.(?:.{5})*?\x18.(.{3})\x19(.{4})", re.DOTALL)
_NOT_XML = re.compile("[\0-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")

_Position = tuple[float, float]


def video_metadata(content: Content) -> tuple[bytes, list[bytes]]:
    """Return a camera's EXIF, any real XMP, and last the container's own facts as XMP."""
    notes, (tags, seconds) = read_notes(content), _container_tags(content)
    tags |= notes.tags
    texts = {field: _first(tags, *names) for field, names in _TEXTS.items()}
    if position := _position(_first(tags, "location.iso6709", "location", "location-eng")):
        texts["exif:GPSLatitude"] = _coordinate(position[0], "NS")
        texts["exif:GPSLongitude"] = _coordinate(position[1], "EW")
    # Not DateTimeOriginal, which would overrule a date that a program has corrected.
    if time := _local_time(tags, position, notes.local_clock):
        texts["photoshop:DateCreated"] = time.isoformat()
    if seconds:
        texts["video:Duration"] = f"{1000 * seconds:.0f}"
    keywords = [*tags.get("keywords", "").split(","), *notes.keywords]
    return notes.exif or NO_EXIF, [*notes.packets, _packet(texts, keywords)]


def _container_tags(content: Content) -> tuple[dict[str, str], float]:
    """Return the tags and the length in seconds. Decoding the picture reports any damage."""
    with suppress(ValueError, UnreadableFile), Footage(content, skip_frame="all") as footage:
        stated = footage.stream.metadata | footage.container.metadata
        # A maker's own tag sorts last, and so takes the place of a plain one.
        names = sorted(stated, key=len)
        tags = {_PREFIX.sub("", name.lower()): stated[name] for name in names}
        first = next(footage.packets(), None)
        head = bytes(memoryview(first)[:4096]).replace(b"\0\0\3", b"\0\0") if first else b""
        if clock := _AVCHD_CLOCK.search(head):
            digits = (clock[1] + clock[2]).hex()
            tags["creationdate"] = "{}{}-{}-{} {}:{}:{}".format(*re.findall("..", digits))
        return tags, footage.length * footage.tick
    return {}, 0


def _first(tags: dict[str, str], *names: str) -> str:
    return next((text for name in names if (text := tags.get(name, "").strip())), "")


def _local_time(
    tags: dict[str, str], position: _Position | None, local_clock: bool
) -> datetime | None:
    """Return what the clock on the spot showed, since that is what the photos beside it have."""
    names = "creationdate", "date_recorded", "date", "creation_time", "modification_date"
    stated = [found for name in names if (found := _TIME.match(tags.get(name, "")))]
    for year, month, day, clock, zone in (each.groups() for each in sorted(stated, key=_is_vague)):
        if (date := f"{year}-{month}-{day}") not in _UNSET:
            with suppress(ValueError, OverflowError, OSError):
                time = datetime.fromisoformat(f"{date}T{clock or '00:00'}{zone or ''}")
                if zone != "Z":
                    return time
                if local_clock:
                    return time.replace(tzinfo=None)
                return time.astimezone(_zone(tags.get("utc_offset", ""), position))
    return None


def _is_vague(time: re.Match[str]) -> bool:
    return not time[4]


def _zone(offset: str, position: _Position | None) -> tzinfo | None:
    """Return the zone that the phone states, or that of the place. None is this computer's."""
    with suppress(ValueError):
        return datetime.strptime(offset, "%z").tzinfo
    if position:
        import tzfpy

        with suppress(KeyError, ValueError):
            return ZoneInfo(tzfpy.get_tz(position[1], position[0]))
    return None


def _position(text: str) -> _Position | None:
    """Read ISO 6709, in which more digits before the point are minutes and then seconds."""
    if not (found := _ISO_6709.match(text)):
        return None

    def degrees(number: str, digits: int) -> float:
        extra = len(number.partition(".")[0]) - 1 - digits
        if extra not in (2, 4):
            return float(number)
        cut = 1 + digits
        parts = [number[cut:]] if extra == 2 else [number[cut : cut + 2], number[cut + 2 :]]
        fraction = sum(float(part) / 60**place for place, part in enumerate(parts, 1))
        return math.copysign(int(number[1:cut]) + fraction, float(number))

    north, east = degrees(found[1], 2), degrees(found[2], 3)
    return (north, east) if (north or east) and abs(north) <= 90 and abs(east) <= 180 else None


def _coordinate(degrees: float, sides: str) -> str:
    whole, fraction = divmod(abs(degrees), 1)
    return f"{whole:.0f},{60 * fraction:.6f}{sides[degrees < 0]}"


def _packet(texts: dict[str, str], keywords: list[str]) -> bytes:
    def element(name: str, text: str) -> str:
        return f"<{name}>{escape(_NOT_XML.sub('', text))}</{name}>" if text else ""

    fields = "".join(element(name, text) for name, text in texts.items())
    if items := "".join(element("rdf:li", keyword.strip()) for keyword in keywords):
        fields += f"<dc:subject><rdf:Bag>{items}</rdf:Bag></dc:subject>"
    declared = " ".join(f'xmlns:{prefix}="{uri}"' for prefix, uri in _NAMESPACES.items())
    graph = (
        f'<rdf:RDF {declared}><rdf:Description rdf:about="">{fields}</rdf:Description></rdf:RDF>'
    )
    return f'<x:xmpmeta xmlns:x="adobe:ns:meta/">{graph}</x:xmpmeta>'.encode()
