"""The mark on a video, and on a Live Photo."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter

from phototagger.gui.thumbnails import Box

_SHADE, _LIGHT = QColor(0, 0, 0, 150), QColor("white")
_TRIANGLE = (0.38, 0.28), (0.38, 0.72), (0.74, 0.5)


def mark_on(picture: Box, side: float = 18) -> Box:
    """Return where the mark lies: in the lower corner that the stars leave free."""
    reach = 1.25 * side
    return Box(picture.x + picture.width - reach, picture.y + picture.height - reach, side, side)


def paint_play_mark(painter: QPainter, mark: Box, is_live: bool) -> None:
    """A Live Photo's is hollow, since it is a still first."""
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(_SHADE)
    painter.drawEllipse(*map(round, mark))
    painter.setPen(_LIGHT)
    painter.setBrush(Qt.BrushStyle.NoBrush if is_live else _LIGHT)
    left, top, side, _ = map(round, mark)
    painter.drawPolygon([QPointF(left + x * side, top + y * side) for x, y in _TRIANGLE])
