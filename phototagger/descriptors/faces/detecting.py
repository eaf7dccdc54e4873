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
_MARKED_SIDE = 130


class Square(NamedTuple):
    """A face from brow to chin, in pixels, as the detector and the aligner take it."""

    x: float
    """With `y`, its centre."""
    y: float
    side: float
    score: float = math.inf

    def covers(self, other: "Square") -> bool:
        return max(abs(self.x - other.x), abs(self.y - other.y)) < self.side / 2

    def rectangle(self) -> Any:
        corners = (at + way * self.side / 2 for way in (-1, 1) for at in (self.x, self.y))
        return dlib.rectangle(*map(round, corners))


def detect(rgb: Ints) -> list[Square]:
    """Return what may be faces. Pass each through `is_face` once it is aligned."""
    grey = _grey(rgb)  # It finds as many as in colour, in three quarters of the time.
    zoom = min(_MOST_ZOOM, math.sqrt(_SEARCHED_PIXELS / grey.size))
    found = _search(grey, zoom, _DOUBTFUL)
    # A face that was only just large enough is often one of a row, with others that were not.
    small = [face for face in found if face.side * zoom < _SMALL and face.score > _SURE]
    closer = min(_MOST_ZOOM, zoom * _MOST_ZOOM)
    if small and closer > 1.2 * zoom:
        top = max(0, round(min(face.y - _ROWS_OF_A_GROUP * face.side for face in small)))
        bottom = round(max(face.y + _ROWS_OF_A_GROUP * face.side for face in small))
        for face in _search(grey[top:bottom], closer, _DOUBTFUL, top=top):
            if not any(face.covers(known) or known.covers(face) for known in found):
                found.append(face)
    return found


def is_face(square: Square, chip: Ints) -> bool:
    """A doubtful face looks more like one when it is upright and centred. A bush does not."""
    return square.score > _SURE or bool(_search(_grey(chip), 1, _CONFIRMED))


def fitted(rgb: Ints, left: float, top: float, right: float, bottom: float) -> Square:
    """Return the face in a box that somebody drew, however loosely."""
    width, height = right - left, bottom - top
    drawn = Square(left + width / 2, top + height * 0.55, max(math.sqrt(width * height) * 0.9, 2))
    x, y = (max(0, round(at - drawn.side)) for at in (drawn.x, drawn.y))
    around = rgb[y : round(drawn.y + drawn.side), x : round(drawn.x + drawn.side)]
    seen = _search(_grey(around), _MARKED_SIDE / drawn.side, _HINTED, x, y) if around.size else []
    inside = (face for face in seen if left < face.x < right and top < face.y < bottom)
    return next(inside, drawn)


def _grey(rgb: Ints) -> Ints:
    return np.asarray(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY))


def _search(grey: Ints, zoom: float, least: float, left: int = 0, top: int = 0) -> list[Square]:
    """Search a part of the picture that starts at `left` and `top`. The surest face comes first."""
    size = [round(side * zoom) for side in grey.shape[::-1]]
    if min(size) < _WINDOW / 2:
        return []
    filtering = cv2.INTER_AREA if zoom < 0.6 else cv2.INTER_LINEAR
    seen = cv2.resize(grey, size, interpolation=filtering)
    boxes, scores, _ = models().detector.run(seen, 0, least)
    return [
        Square(left + box.center().x / zoom, top + box.center().y / zoom, box.width() / zoom, score)
        for box, score in zip(boxes, scores, strict=True)
    ]
