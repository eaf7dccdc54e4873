"""Where the faces are: dlib's HOG detector, given as many pixels as it can afford."""

import math
from typing import Any, NamedTuple

import cv2
import dlib
import numpy as np

from phototagger.core.arrays import Ints
from phototagger.descriptors.faces.models import models

_WINDOW = 80
"""The side of the smallest face that the detector sees."""
_SEARCHED_PIXELS = 1_500_000
_MOST_ZOOM = 1.6  # Faces that need more are too blurred to tell apart.
_SMALL = 1.3 * _WINDOW
_ROWS_OF_A_GROUP = 2.5  # Above and below a small face, in faces.
_DOUBTFUL, _SURE, _CONFIRMED, _HINTED = -0.3, 0.0, -0.2, -0.7  # The detector's scores.
_STEP = 1.5  # From one scale to the next. dlib takes 1.2.
_CHECKED_SIDE, _MARKED_SIDE = 96, 130


class Square(NamedTuple):
    """A face from brow to chin, in pixels, as the detector and the aligner take it."""

    x: float
    """With `y`, its centre."""
    y: float
    side: float
    score: float = math.inf

    def overlaps(self, other: "Square") -> bool:
        """Tell whether either has its centre inside the other."""
        return max(abs(self.x - other.x), abs(self.y - other.y)) < max(self.side, other.side) / 2

    def scaled(self, factor: float) -> "Square":
        return Square(self.x * factor, self.y * factor, self.side * factor, self.score)

    def rectangle(self) -> Any:
        corners = (at + way * self.side / 2 for way in (-1, 1) for at in (self.x, self.y))
        return dlib.rectangle(*map(round, corners))


def detect(rgb: Ints) -> list[Square]:
    """Return what may be faces. Pass each through `is_face` once it is aligned."""
    grey = _grey(rgb)  # Colour would take a third longer.
    return _confirmed(grey, _sweep(grey, _zoom(rgb)), [])


def small_ones(rgb: Ints, found: list[Square]) -> list[Square]:
    """Return the faces that were only just large enough to be seen."""
    return [face for face in found if face.side * _zoom(rgb) < _SMALL and face.score > _SURE]


def with_neighbours(rgb: Ints, found: list[Square]) -> list[Square]:
    """Look closer at the rows of the small faces, where a group has others that are smaller."""
    small, zoom = small_ones(rgb, found), _zoom(rgb)
    closer = min(_MOST_ZOOM, zoom * _MOST_ZOOM)
    if not small or closer < 1.2 * zoom:
        return found
    top = max(0, round(min(face.y - _ROWS_OF_A_GROUP * face.side for face in small)))
    bottom = round(max(face.y + _ROWS_OF_A_GROUP * face.side for face in small))
    grey = _grey(rgb)
    return _confirmed(grey, _sweep(grey[top:bottom], closer, top, until=zoom), found)


def is_face(square: Square, chip: Ints) -> bool:
    """A doubtful face looks more like one when it is upright and centred. A bush does not."""
    return square.score > _SURE or bool(_search(models().detector, _grey(chip), 1, _CONFIRMED))


def fitted(rgb: Ints, left: float, top: float, right: float, bottom: float) -> Square:
    """Return the face in a box that somebody drew, however loosely."""
    width, height = right - left, bottom - top
    drawn = Square(left + width / 2, top + height * 0.55, max(math.sqrt(width * height) * 0.9, 2))
    seen = _around(_grey(rgb), drawn, _MARKED_SIDE, _HINTED)
    inside = (face for face in seen if left < face.x < right and top < face.y < bottom)
    return next(inside, drawn)


def _zoom(rgb: Ints) -> float:
    return min(_MOST_ZOOM, math.sqrt(_SEARCHED_PIXELS / math.prod(rgb.shape[:2])))


def _grey(rgb: Ints) -> Ints:
    return np.asarray(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY))


def _sweep(grey: Ints, zoom: float, top: int = 0, until: float = 0) -> list[Square]:
    """Return hints of faces, from fewer scales than dlib would try, in half of its time."""
    hints, seen, scale = [], _resized(grey, zoom), zoom
    while scale > until and min(seen.shape) >= _WINDOW * 0.8:
        hints += _search(models().one_scale, seen, scale, _HINTED, top=top)
        seen, scale = _resized(seen, 1 / _STEP), scale / _STEP
    return hints


def _confirmed(grey: Ints, hints: list[Square], known: list[Square]) -> list[Square]:
    """Add the faces that a thorough look at each hint shows."""
    found = [*known]
    for hint in sorted(hints, key=lambda hint: -hint.score):
        if not any(map(hint.overlaps, found)):
            seen = filter(hint.overlaps, _around(grey, hint, _CHECKED_SIDE, _DOUBTFUL))
            face = max(hint, next(seen, hint), key=lambda face: face.score)
            if face.score > _DOUBTFUL and not any(map(face.overlaps, found)):
                found.append(face)
    return found


def _around(grey: Ints, square: Square, side: int, least: float) -> list[Square]:
    """Search near a square, which is enlarged or reduced to `side`."""
    reach, zoom = square.side * 0.85, side / square.side
    left, top = (max(0, round(at - reach)) for at in (square.x, square.y))
    part = grey[top : round(square.y + reach), left : round(square.x + reach)]
    if not part.size:
        return []
    return _search(models().detector, _resized(part, zoom), zoom, least, left, top)


def _resized(grey: Ints, zoom: float) -> Ints:
    size = [max(1, round(side * zoom)) for side in grey.shape[::-1]]
    filtering = cv2.INTER_AREA if zoom < 0.5 else cv2.INTER_LINEAR
    return np.asarray(cv2.resize(grey, size, interpolation=filtering))


def _search(
    detector: Any, seen: Ints, zoom: float, least: float, left: int = 0, top: int = 0
) -> list[Square]:
    """Search a zoomed part of the picture, which starts at `left` and `top`. Surest first."""
    boxes, scores, _ = detector.run(seen, 0, least)
    return [
        Square(left + box.center().x / zoom, top + box.center().y / zoom, box.width() / zoom, score)
        for box, score in zip(boxes, scores, strict=True)
    ]
