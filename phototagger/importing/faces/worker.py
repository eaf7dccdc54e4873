"""Finding the faces in one file. Workers run this, and only they load the face model."""

import math
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image

from phototagger.core.arrays import Matrix, Vector
from phototagger.core.disks.paths import DiskPath
from phototagger.core.errors import PhototaggerError, UnreadableFile
from phototagger.core.files import File
from phototagger.core.records.found_faces import FaceBox, FoundFace
from phototagger.importing.pixels import describe_file, sidecars_beside

if TYPE_CHECKING:
    from phototagger.media.decode import Picture

_USEFUL_PIXELS = 1_500_000
_LEAST_JPEG_PIXELS = 700_000
_PIXELS_A_FACE, _MOST_PIXELS = 200**2, 24_000_000


def decode_for_faces(path: Path, orientation: int | None) -> "Picture":
    from phototagger.media.decode import decode

    return decode(path, _useful_pixels(path), orientation)


def faces_in_picture(
    picture: "Picture", path: Path, sidecars: Iterable[Path], orientation: int | None
) -> list[FoundFace]:
    """A face that another program has named counts, even where the detector sees none."""
    from phototagger.descriptors.faces.finding import find_faces
    from phototagger.media.decode import decode
    from phototagger.media.metadata.regions import read_regions

    marked = []
    with suppress(PhototaggerError):  # Reading its keywords reports the damage.
        marked = [region.box for region in read_regions(path, sidecars)]
    image, pixels = picture.image, math.prod(picture.image.size)
    if image.width == picture.width or pixels > 0.8 * _USEFUL_PIXELS:
        return find_faces(image, marked)
    return find_faces(image, marked, lambda: decode(path, 4 * pixels, orientation).image)


def faces_in_file(path: Path) -> list[FoundFace]:
    """Return the faces of a photo that is not in the library, as if it were."""
    from phototagger.media.metadata.orientation import read_orientation

    sidecars = sidecars_beside(path)
    orientation = read_orientation(path, sidecars)
    return faces_in_picture(decode_for_faces(path, orientation), path, sidecars, orientation)


def describe_outsider(
    descriptor: str, with_faces: bool, path: Path
) -> tuple[Vector, dict[str, str | None], Matrix | None]:
    """Return what `describe_file` does, and perhaps the vectors of the file's faces."""
    faces = np.array([face.vector for face in faces_in_file(path)]) if with_faces else None
    return *describe_file(descriptor, path), faces


def scan_file(file: File) -> list[FoundFace]:
    path = DiskPath(file.path)
    picture = _as_imported(file, decode_for_faces(path, file.orientation))
    return faces_in_picture(picture, path, sidecars_beside(path), file.orientation)


def face_in_box(file: File, box: FaceBox) -> FoundFace:
    """A face that was missed is often small, so decode as much as it needs."""
    from phototagger.descriptors.faces.finding import marked_face
    from phototagger.media.decode import decode

    needed = _PIXELS_A_FACE / ((box[2] - box[0]) * (box[3] - box[1]))
    pixels = round(min(max(needed, _USEFUL_PIXELS), _MOST_PIXELS))
    picture = _as_imported(file, decode(DiskPath(file.path), pixels, file.orientation))
    return marked_face(picture.image, box)


def _as_imported(file: File, picture: "Picture") -> "Picture":
    """Faces are stored with the thumbnail, which must still show this picture."""
    if (picture.fingerprint, picture.width) != (file.fingerprint, file.width):
        raise UnreadableFile("Its picture has changed since it was imported: rescan its folder.")
    return picture


def _useful_pixels(path: Path) -> int:
    """A JPEG decodes to a half, a quarter or an eighth at no cost, and to other sizes slowly."""
    with suppress(Exception), Image.open(path, formats=["JPEG"]) as jpeg:  # Decoding tells why.
        areas = [math.prod(side // part for side in jpeg.size) for part in (8, 4, 2, 1)]
        return next((area for area in areas if area >= _LEAST_JPEG_PIXELS), areas[-1])
    return _USEFUL_PIXELS
