"""A photo as a smaller JPEG, which still says when, where, how and by whom it was taken."""

import io
import re
from pathlib import Path

from PIL import Image, ImageCms

from phototagger.media.binary import mapped
from phototagger.media.decode import decode
from phototagger.media.formats import format_of
from phototagger.media.metadata import _open

_QUALITY = 90
# By how their keys start. Orientation, sizes, previews and maker notes would no longer be true.
_KEPT = re.compile(
    r"Exif\.GPSInfo\.GPS|Exif\.Image\.(Make$|Model|Artist|Copyright|DateTime)"
    r"|Exif\.(Photo|Image)\.(Exposure|FNumber|ISO|FocalLength|Flash$|Metering)"
    r"|Exif\.Photo\.(ExifVersion|DateTime|OffsetTime|SubSecTime|Lens|ShutterSpeed|Aperture|WhiteB)"
    r"|Iptc\.Envelope\.CharacterSet"
    r"|Iptc\.Application2\.(ObjectName|Byline|Copyright|Credit|City|Sub[lL]oc|Province|Country)"
    r"|Xmp\.(xmpRights\.\w+$|dc\.(title|creator|rights)|xmp\.(CreateDate|Label)|(aux|exifEX)\.Lens)"
    r"|Xmp\.(exif\.(DateTime|GPS)|iptc\.(Location$|CountryCode)|digiKam\.ColorLabel)"
    r"|Xmp\.photoshop\.(DateCreated|Headline|Credit|City|State|Country)"
)


def resized_jpeg(photo: Path, sidecars: list[Path], size: int) -> bytes:
    """Return an upright sRGB JPEG with a long side of at most `size`. It has no keywords."""
    # With less than twice the area, a RAW would settle for a preview that is too small.
    picture = decode(photo, 2 * size * size).image
    picture.thumbnail((size, size), Image.Resampling.LANCZOS)
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    picture.save(jpeg := io.BytesIO(), "JPEG", quality=_QUALITY, icc_profile=profile)

    # exiv2 may write this file, since it holds nothing yet that could be dropped.
    copy = _open(jpeg.getvalue())
    with photo.open("rb") as file:
        content = mapped(file)
    exif, packets = format_of(content).metadata(content)
    for source in exif or content, *packets, *(path.read_bytes() for path in sidecars[::-1]):
        if (image := _open(source)) is not None:
            for family in "exifData", "iptcData", "xmpData":
                for datum in getattr(image, family)():
                    if _KEPT.match(datum.key()):
                        getattr(copy, family)()[datum.key()] = datum.value()
    copy.exifData()["Exif.Photo.ColorSpace"] = 1
    copy.writeMetadata()
    return bytes(copy.data())
