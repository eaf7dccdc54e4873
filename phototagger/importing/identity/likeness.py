"""Whether two thumbnails show one picture, however it was toned, turned, cropped or saved.

Fine detail is compared, not colour or layout: those are what retouching changes, and what
different photos of one kind share.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

_Grey = NDArray[Any]
_Cornered = tuple[_Grey, Any, Any]
"""A picture, its corners, and their descriptors."""

_SIDE = 96
_LEAST_CORRELATION = 0.8
_LEAST_CORNERS = 8
_LEAST_CROP = 0.2
"""Of the area."""


def alike(first: bytes | None, second: bytes | None) -> bool:
    """A thumbnail that is lost is like no other."""
    import cv2

    if not (first and second):
        return False
    ours, theirs = (
        np.asarray(cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_GRAYSCALE))
        for jpeg in (first, second)
    )
    one, other = _detail(ours), _detail(theirs)
    turns = (np.rot90(side, quarters) for side in (other, other.T) for quarters in range(4))
    if max(np.vdot(one, turned) for turned in turns) >= _LEAST_CORRELATION:
        return True
    finder = cv2.SIFT.create(200)
    both = [(grey, *finder.detectAndCompute(grey, None)) for grey in (ours, theirs)]
    return _is_crop(*both) or _is_crop(*both[::-1])


def _detail(grey: _Grey) -> _Grey:
    """Return a square of local contrast, with unit length."""
    import cv2

    square = cv2.resize(grey.astype(np.float32), (_SIDE, _SIDE), interpolation=cv2.INTER_AREA)
    detail = cv2.GaussianBlur(square, (0, 0), 1) - cv2.GaussianBlur(square, (0, 0), 4)
    # Levelled, or a slide's mount or a page's edge would outweigh all that is inside it.
    detail /= np.sqrt(cv2.GaussianBlur(detail**2, (0, 0), 4) + 1)
    unit: _Grey = detail / (np.linalg.norm(detail) or 1)
    return unit


def _is_crop(first: _Cornered, second: _Cornered) -> bool:
    """Place the first on the second by their corners, then compare it with what lies under it."""
    import cv2

    (part, ours, our_marks), (whole, theirs, their_marks) = first, second
    if min(len(ours), len(theirs)) < _LEAST_CORNERS:
        return False
    matches = cv2.BFMatcher(crossCheck=True).match(our_marks, their_marks)
    if len(matches) < _LEAST_CORNERS:
        return False
    placing, fitting = cv2.estimateAffinePartial2D(
        np.array([ours[match.queryIdx].pt for match in matches]),
        np.array([theirs[match.trainIdx].pt for match in matches]),
    )
    if placing is None or fitting.sum() < _LEAST_CORNERS:
        return False
    if np.linalg.det(placing[:, :2]) * part.size < _LEAST_CROP * whole.size:
        return False
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    under = cv2.warpAffine(whole, placing, part.shape[::-1], flags=flags)
    return bool(np.vdot(_detail(part), _detail(under)) >= _LEAST_CORRELATION)
