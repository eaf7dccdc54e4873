"""A photo as a smaller JPEG, which still says when, where, how and by whom it was taken."""

import io
import re
from pathlib import Path
from typing import Any

from PIL import Image, ImageCms

from phototagger.media.binary import mapped
from phototagger.media.decode import decode
from phototagger.media.metadata.exiv import open_image, opened
from phototagger.media.metadata.fields import read_fields
from phototagger.media.metadata.orientation import read_orientation

_QUALITY, _SRGB = 90, 1
_SHOT = "DateTime|OffsetTime|SubSecTime|GPS(?!Tag)|Exposure|FNumber|ISO|FocalLength|Lens|Metering"
# By how their keys start. Orientation, sizes, previews and maker notes would no longer be true.
_KEPT = re.compile(
    rf"(Exif\.(Image|Photo|GPSInfo)|Xmp\.(exif|exifEX|aux))\.({_SHOT})"
    r"|Exif\.Image\.(Make$|Model$|Artist|Copyright|XPTitle)"
    r"|Exif\.Photo\.(ExifVersion|Flash$|ShutterSpeed|Aperture|WhiteBalance|RecommendedExposure)"
    r"|Iptc\.Envelope\.CharacterSet"
    r"|Iptc\.Application2\.(ObjectName|Byline|Copyright|Credit|City|SubLocation|Province|Country)"
    r"|Xmp\.(dc\.(title|creator|rights)|xmpRights\.|iptc\.(Location$|CountryCode))"
    r"|Xmp\.(xmp\.(CreateDate|Label)|digiKam\.ColorLabel|darktable\.colorlabels)"
    r"|Xmp\.photoshop\.(DateCreated|Headline|Credit|City|State|Country|LabelColor)"
)


def resized_jpeg(photo: Path, sidecars: list[Path], size: int) -> bytes:
    """Return an upright sRGB JPEG with a long side of at most `size`. It has no keywords."""
    # With less than twice the area, a RAW would settle for a preview that is too small.
    picture = decode(photo, 2 * size * size, read_orientation(photo, sidecars)).image
    picture.thumbnail((size, size), Image.Resampling.LANCZOS)
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    picture.save(jpeg := io.BytesIO(), "JPEG", quality=_QUALITY, icc_profile=profile)

    # exiv2 may write this file, since it holds nothing yet that could be dropped.
    copy = open_image(jpeg.getvalue())
    with photo.open("rb") as file:
        source, packets = opened(mapped(file))
    if source is not None:
        _carry(source.exifData(), copy.exifData())
        _carry(source.iptcData(), copy.iptcData())
    for packet in *packets, *(path.read_bytes() for path in sidecars[::-1]):
        # Only its XMP: the EXIF that exiv2 derives from a packet has its times shifted.
        if (parsed := open_image(packet)) is not None:
            _carry(parsed.xmpData(), copy.xmpData())
    fields, own = read_fields(photo, sidecars), read_fields(photo)
    if lens := fields["lens"]:  # It may come from the maker notes.
        copy.exifData()["Exif.Photo.LensModel"] = lens
    if (date := fields["date"]) and date != own["date"]:  # In the copy, EXIF would beat XMP.
        zone = f"{zone[:3]}:{zone[3:]}" if (zone := fields["zone"]) else "   :  "
        copy.exifData()["Exif.Photo.DateTimeOriginal"] = date.replace("-", ":").replace("T", " ")
        copy.exifData()["Exif.Photo.OffsetTimeOriginal"] = zone
    copy.exifData()["Exif.Photo.ColorSpace"] = _SRGB
    copy.writeMetadata()
    return bytes(copy.data())


def _carry(source: Any, target: Any) -> None:
    for datum in source:
        if _KEPT.match(datum.key()):
            target[datum.key()] = datum.value()
