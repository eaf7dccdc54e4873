"""What exiv2 makes of a photo. It is only ever given memory, and never writes."""

from contextlib import suppress
from typing import Any

from phototagger.media.binary import Content
from phototagger.media.formats import format_of


def opened(content: Content) -> tuple[Any, list[bytes]]:
    """Return what exiv2 makes of a photo, if anything, and all of its XMP packets."""
    import exiv2

    exif, packets = format_of(content).metadata(content)
    if (image := open_image(exif or content)) is not None:
        # For a TIFF, `xmpPacket` is exiv2's own rendering of what it understood.
        xmp = exif_bytes(image, "Exif.Image.XMLPacket")
        with suppress(exiv2.Exiv2Error):
            packets.insert(0, xmp or image.xmpPacket().encode("utf-8", "surrogateescape"))
    return image, packets


def open_image(content: Content) -> Any:
    import exiv2  # Here, so that only worker processes pay for it.

    exiv2.LogMsg.setLevel(exiv2.LogMsg.Level.mute)
    image = None
    # What came before any damage is kept.
    with suppress(exiv2.Exiv2Error, RuntimeError, ValueError):
        image = exiv2.ImageFactory.open(content)
        image.readMetadata()
    return image


def exif_bytes(image: Any, key: str) -> bytes:
    return stored_bytes(exif[key]) if key in (exif := image.exifData()) else b""


def stored_bytes(datum: Any) -> bytes:
    """Return a field of bytes or text as it is stored, and one of numbers as exiv2 prints it."""
    if not datum.size():
        return b""
    value = datum.value()
    return bytes(value.data()) if hasattr(value, "data") else value.toString().encode()
