"""A video's metadata, restated as XMP so that every field reads it as it reads a photo's."""

import math
import re
from contextlib import suppress
from datetime import datetime
from xml.sax.saxutils import escape

from PIL import ExifTags, Image

from phototagger.core.errors import UnreadableFile
from phototagger.media.binary import Content
from phototagger.media.fields.date.moment import Moment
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
    "xmp": "http://ns.adobe.com/xap/1.0/",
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
_TIMES = ("creationdate", "date_recorded", "date", "creation_time", "modification_date")
_UNSET = ("1904-01-01", "1970-01-01")
_ISO_6709 = re.compile(r"([-+]\d+(?:\.\d*)?)([-+]\d+(?:\.\d*)?)")
# AVCHD keeps the camera's clock in each key frame: two tags, with a zone and decimal digits.
_AVCHD_CLOCK = re.compile(rb"MDPM.(?:.{5})*?\x18.(.{3})\x19(.{4})", re.DOTALL)
_NOT_XML = re.compile("[\0-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")

_Position = tuple[float, float]


def video_metadata(content: Content) -> tuple[bytes, list[bytes]]:
    """Return EXIF that names the camera, any real XMP, and last the container's facts as XMP."""
    notes, (tags, seconds) = read_notes(content), _container_tags(content)
    tags |= notes.tags
    texts = {field: _first(tags, *names) for field, names in _TEXTS.items()}
    if position := _position(_first(tags, "location.iso6709", "location", "location-eng")):
        texts["exif:GPSLatitude"] = _coordinate(position[0], "NS")
        texts["exif:GPSLongitude"] = _coordinate(position[1], "EW")
    if stated := _stated_time(tags):
        written, is_utc = stated
        time = Moment(written.text) if is_utc and notes.local_clock else written
        if is_utc and not notes.local_clock:
            time = _local_time(written, tags.get("utc_offset", ""), position) or written
        # Not DateTimeOriginal, which would overrule a date that a program has corrected.
        texts["photoshop:DateCreated"] = texts["xmp:CreateDate"] = time.text + (time.zone or "")
        # So that a sidecar which only copied the container's time is not taken for a correction.
        texts["exif:DateTimeDigitized"] = written.text
    if seconds:
        texts["video:Duration"] = f"{1000 * seconds:.0f}"
    keywords = [*tags.get("keywords", "").split(","), *notes.keywords]
    return notes.exif or _camera_exif(texts), [*notes.packets, _packet(texts, keywords)]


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


def _stated_time(tags: dict[str, str]) -> tuple[Moment, bool] | None:
    """Return the most trusted date that has a time of day, and whether it claims to be in UTC."""
    texts = (tags.get(name, "").strip() for name in _TIMES)
    found = [(time, text.endswith("Z")) for text in texts if (time := Moment.parse(text))]
    known = (each for each in found if not each[0].text.startswith(_UNSET))
    return min(known, key=lambda each: not each[0].has_time, default=None)


def _local_time(utc: Moment, offset: str, position: _Position | None) -> Moment | None:
    """Return what the clock on the spot showed, since that is what the photos beside it have."""
    with suppress(ValueError):
        return Moment.at(utc.seconds, datetime.strptime(offset, "%z").tzinfo)
    at_home = Moment.at(utc.seconds)
    return at_home.seen_from("{},{}".format(*position)) if at_home and position else at_home


def _camera_exif(texts: dict[str, str]) -> bytes:
    exif = Image.Exif()
    exif[ExifTags.Base.Make], exif[ExifTags.Base.Model] = texts["tiff:Make"], texts["tiff:Model"]
    return exif.tobytes().removeprefix(b"Exif\0\0")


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
