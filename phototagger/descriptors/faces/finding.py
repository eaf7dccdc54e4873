"""From an upright RGB picture to its faces, each with a box, a vector and a crop."""

import io
from collections.abc import Callable, Iterable

import dlib
import numpy as np
from PIL import Image

from phototagger.core.arrays import Ints, Vector
from phototagger.core.records.found_faces import CHIP_SIDE, MOST_FACES, FaceBox, FoundFace
from phototagger.descriptors.faces.detecting import (
    Square,
    detect,
    fitted,
    is_face,
    small_ones,
    with_neighbours,
)
from phototagger.descriptors.faces.models import models

_CHIP_MARGIN = 0.25  # As the network was trained.
_BOX_WIDTH, _BOX_HEIGHT = 0.78, 0.96  # Of a chip: from ear to ear, and from forehead to chin.
_CROP_SIDE, _CROP_MARGIN, _CROP_QUALITY = 96, 1.2, 75


def find_faces(
    image: Image.Image,
    marked: Iterable[FaceBox] = (),
    larger: Callable[[], Image.Image] | None = None,
) -> list[FoundFace]:
    """Return the faces from left to right, then those of the `marked` boxes that hold none.

    `larger` gives the picture with more pixels. It is called only if small faces need them.
    """
    rgb, found = np.array(image), []
    squares = detect(rgb)
    if larger and small_ones(rgb, squares):
        width, image = image.width, larger()
        rgb, squares = np.array(image), [each.scaled(image.width / width) for each in squares]
    for square in sorted(with_neighbours(rgb, squares)):
        chip, box = _aligned(rgb, square)
        if is_face(square, chip) and box[0] < box[2] and box[1] < box[3]:
            found.append(FoundFace(box, _vector(chip), _crop(image, box)))
    for box in marked:
        if not any(_holds(box, face.box) and _holds(face.box, box) for face in found):
            found.append(marked_face(image, box))
    return found[:MOST_FACES]


def marked_face(image: Image.Image, box: FaceBox) -> FoundFace:
    """Describe the face in a box that somebody drew. The box stays as it is."""
    rgb = np.array(image)
    chip, _ = _aligned(rgb, fitted(rgb, *np.multiply(box, image.size * 2)))
    return FoundFace(box, _vector(chip), _crop(image, box))


def _holds(box: FaceBox, other: FaceBox) -> bool:
    """Tell whether the other's centre is inside."""
    return all(box[axis] < (other[axis] + other[axis + 2]) / 2 < box[axis + 2] for axis in (0, 1))


def _aligned(rgb: Ints, square: Square) -> tuple[Ints, FaceBox]:
    """Return the face with its eyes and nose where the network wants them, and its box."""
    landmarks = models().aligner(rgb, square.rectangle())
    place = dlib.get_face_chip_details(landmarks, CHIP_SIDE, _CHIP_MARGIN).rect
    centre = np.array([place.left() + place.right(), place.top() + place.bottom()]) / 2
    reach = np.array([_BOX_WIDTH, _BOX_HEIGHT]) * place.width() / 2
    corners = np.array([centre - reach, centre + reach]) / rgb.shape[1::-1]
    left, top, right, bottom = corners.clip(0, 1).ravel().tolist()
    return dlib.get_face_chip(rgb, landmarks, CHIP_SIDE, _CHIP_MARGIN), (left, top, right, bottom)


def _vector(chip: Ints) -> Vector:
    """The mean with the mirror image tells people apart better than either does alone."""
    (vectors,) = models().network.run(None, {"input": np.stack([chip, chip[:, ::-1]])})
    mean: Vector = vectors.mean(axis=0)
    return mean


def _crop(image: Image.Image, box: FaceBox) -> bytes:
    """Cut a square around the box. At the picture's edge it moves in."""
    start, end = np.reshape(box, (2, 2)) * image.size
    side = min(max(*(end - start) * _CROP_MARGIN, 1), *image.size)
    left, top = np.clip((start + end - side) / 2, 0, np.subtract(image.size, side))
    square = left, top, min(left + side, image.width), min(top + side, image.height)
    crop, jpeg = image.resize((_CROP_SIDE,) * 2, Image.Resampling.BICUBIC, square), io.BytesIO()
    crop.save(jpeg, "JPEG", quality=_CROP_QUALITY, optimize=True)
    return jpeg.getvalue()
