"""From a photo or video file of any format to its picture."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, NamedTuple

from PIL import Image

from phototagger.core.errors import UnreadableFile
from phototagger.media.binary import Content, mapped
from phototagger.media.formats import (
    PHOTOS,
    UNKNOWN,
    digest,
    fingerprint,
    format_of,
    is_raw,
    is_video,
    suffix_of,
)
from phototagger.media.formats.jpeg import JPEG
from phototagger.media.formats.png import PNG
from phototagger.media.formats.video import VIDEO
from phototagger.media.pixels.bitmaps import bitmap_frame, decode_bitmap
from phototagger.media.pixels.finishing import Decoded
from phototagger.media.regions.frame import Frame


class Picture(NamedTuple):
    image: Image.Image
    """Upright 8-bit sRGB, perhaps reduced."""
    width: int
    """With `height`, the full size as displayed."""
    height: int
    fingerprint: str
    frames: tuple[Image.Image, ...] = ()
    """A few more pictures of a video, at most of a thumbnail's size."""


def decode(path: Path, max_pixels: int | None = None, orientation: int | None = None) -> Picture:
    """Decode a photo, reduced to at most about `max_pixels` in area.

    `orientation`, numbered as in EXIF, takes the place of the file's own.
    Bad content raises `UnreadableFile`. An `OSError` comes from the drive, and may pass.
    """
    with _opened(path) as (file, content):
        decoded, mark = _decode(path, file, content, max_pixels)
    (image, *frames), size, _ = decoded.turned_instead(orientation) if orientation else decoded
    return Picture(image, *size, mark, tuple(frames))


def stored_frame(path: Path) -> Frame:
    """Return how the pixels of a still lie, and how `decode` turns them. It fails as that does."""
    with _opened(path) as (file, content):
        if is_raw(path) and format_of(content) not in (JPEG, PNG):
            from phototagger.media.pixels.raw import raw_frame

            return raw_frame(file)
        return bitmap_frame(file, content)


@contextmanager
def _opened(path: Path) -> Iterator[tuple[BinaryIO, Content]]:
    with path.open("rb") as file:
        content = mapped(file)
        file.seek(0)
        try:
            yield file, content
        except UnreadableFile:
            raise
        except MemoryError:
            raise OSError(errno.ENOMEM, "There is not enough memory to decode it") from None
        except Exception as error:  # Decoders meet bad content with errors of every type.
            # EINVAL is a seek to an offset that the content made up.
            if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):
                raise
            raise UnreadableFile(_diagnose(path, content)) from error


def _decode(
    path: Path, file: BinaryIO, content: Content, max_pixels: int | None
) -> tuple[Decoded, str]:
    found = format_of(content)
    if is_raw(path) and found not in (JPEG, PNG):
        from phototagger.media.pixels.raw import decode_raw

        return decode_raw(file, max_pixels)
    if found is VIDEO or (found is UNKNOWN and content and is_video(path)):
        from phototagger.media.pixels.frames import decode_video

        return decode_video(content, max_pixels), digest(VIDEO.picture(content))
    return decode_bitmap(file, content, max_pixels), fingerprint(content)


def _diagnose(path: Path, content: Content) -> str:
    """Say why a file failed, judging by its first bytes before its name."""
    found, suffix = format_of(content), suffix_of(path.name)
    if not content:
        return "The file is empty."
    if found is VIDEO or (found is UNKNOWN and is_video(path)):
        return "The video is damaged, cut short, or of a kind that cannot be decoded."
    if found is not UNKNOWN and not found.decoder:
        return f"{found.name} files are not supported."
    if is_raw(path):
        return "The RAW file is damaged, or from a camera that is not supported."
    if found.decoder:
        return f"The {found.name} file is damaged, cut short, or of a kind that cannot be decoded."
    if suffix in PHOTOS and not PHOTOS[suffix].decoder:
        return f"{suffix[1:].upper()} files are not supported."
    return "The file does not hold an image of any known format."
