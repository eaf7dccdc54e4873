"""Boxes on the pixels as they are stored, and on the upright picture."""

from collections.abc import Sequence
from typing import NamedTuple

from phototagger.core.records.found_faces import FaceBox

_SAME_SHAPE = 0.02  # A sensor has margins that the camera's JPEG lacks.


class Frame(NamedTuple):
    size: tuple[int, int]
    """As stored."""
    turns: Sequence[int]
    """The EXIF orientations that make it upright, in their order."""
    seen: Sequence[int] = ()
    """Those that another program showed it with, if they are not the same."""

    @property
    def upright_size(self) -> tuple[int, int]:
        return self.size[::-1] if is_sideways(self.turns) else self.size

    def upright(self, box: FaceBox) -> FaceBox:
        for turn in self.turns:
            box = _turned(box, turn)
        return box

    def stored(self, box: FaceBox) -> FaceBox:
        for turn in reversed(self.turns):
            box = _turned(box, undoing(turn))
        return box

    def lies_like(self, other: "Frame") -> bool:
        """Tell whether the turns of both come to the same."""
        lopsided = 0, 0, 0.25, 0.5
        return self.upright(lopsided) == other.upright(lopsided)

    def lies_across(self, size: Sequence[float]) -> bool:
        """Tell whether one of this size and the stored one is a portrait, and one a landscape."""
        return (size[0] - size[1]) * (self.size[0] - self.size[1]) < 0


def undoing(orientation: int) -> int:
    """Return the EXIF orientation that undoes another. All but quarter turns undo themselves."""
    return {6: 8, 8: 6}.get(orientation, orientation)


def is_sideways(turns: Sequence[int]) -> bool:
    return sum(5 <= turn <= 8 for turn in turns) % 2 == 1


def is_same_shape(first: Sequence[int], second: Sequence[int]) -> bool:
    one, other = first[0] * second[1], second[0] * first[1]
    return abs(one - other) < _SAME_SHAPE * one


def _turned(box: FaceBox, orientation: int) -> FaceBox:
    left, top, right, bottom = box
    if 5 <= orientation <= 8:
        left, top, right, bottom = top, left, bottom, right
    if orientation in (2, 3, 6, 7):
        left, right = 1 - right, 1 - left
    if orientation in (3, 4, 7, 8):
        top, bottom = 1 - bottom, 1 - top
    return left, top, right, bottom
