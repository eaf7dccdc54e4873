"""From a photo file of any format to its picture."""

import errno
from pathlib import Path
from typing import BinaryIO, NamedTuple

from PIL import Image, UnidentifiedImageError

from phototagger.core.errors import UnreadableFile
from phototagger.media.binary import Content, mapped
from phototagger.media.formats import PHOTOS, UNKNOWN, fingerprint, format_of, is_raw, suffix_of
from phototagger.media.formats.jpeg import JPEG
from phototagger.media.formats.png import PNG
from phototagger.media.formats.tiff import TIFF
from phototagger.media.pixels.bitmaps import decode_bitmap, decode_unusual_tiff
from phototagger.media.pixels.finishing import Size


class Picture(NamedTuple):
    image: Image.Image
    """Upright 8-bit sRGB, perhaps reduced."""
    width: int
    """With `height`, the full size as displayed."""
    height: int
    fingerprint: str


def decode(path: Path, max_pixels: int | None = None, orientation: int | None = None) -> Picture:
    """Decode a photo, reduced to at most about `max_pixels` in area.

    `orientation`, numbered as in EXIF, takes the place of the file's own.
    Bad content raises `UnreadableFile`. An `OSError` comes from the drive, and may pass.
    """
    with path.open("rb") as file:
        content = mapped(file)
        file.seek(0)
        try:
            image, (width, height), mark = _decode(path, file, content, max_pixels, orientation)
        except UnreadableFile:
            raise
        except MemoryError:
            raise OSError(errno.ENOMEM, "There is not enough memory to decode it") from None
        except Exception as error:  # Decoders meet bad content with errors of every type.
            # EINVAL is a seek to an offset that the content made up.
            if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):
                raise
            raise UnreadableFile(_diagnose(path, content)) from error
        return Picture(image, width, height, mark)


def _decode(
    path: Path, file: BinaryIO, content: Content, max_pixels: int | None, orientation: int | None
) -> tuple[Image.Image, Size, str]:
    found = format_of(content)
    if is_raw(path) and found not in (JPEG, PNG):
        from phototagger.media.pixels.raw import decode_raw

        return decode_raw(file, max_pixels)
    try:
        image, size = decode_bitmap(file, max_pixels, orientation, found.colour_codes(content))
    except UnidentifiedImageError:
        if found is not TIFF:
            raise
        image, size = decode_unusual_tiff(content, max_pixels)
    return image, size, fingerprint(content)


def _diagnose(path: Path, content: Content) -> str:
    """Say why a file failed, judging by its first bytes before its name."""
    found, suffix = format_of(content), suffix_of(path.name)
    if not content:
        return "The file is empty."
    if found is not UNKNOWN and not found.decoder:
        return f"{found.name} files are not supported."
    if is_raw(path):
        return "The RAW file is damaged, or from a camera that is not supported."
    if found.decoder:
        return f"The {found.name} file is damaged, cut short, or of a kind that cannot be decoded."
    if suffix in PHOTOS and not PHOTOS[suffix].decoder:
        return f"{suffix[1:].upper()} files are not supported."
    return "The file does not hold an image of any known format."
