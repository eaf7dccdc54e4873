"""Stars and colour labels: painted on a photo, and as a row to click."""

from collections.abc import Mapping

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolButton, QWidget

from phototagger.gui import theme
from phototagger.gui.thumbnails import Box
from phototagger.gui.widgets.parts import across, icon_button, name_it

_STAR = 10
_SHADE = QColor(0, 0, 0, 150)
_LABELS = {"red": "#e5534b", "orange": "#e8913a", "yellow": "#e3c341", "green": "#57ab5a"}
_LABELS |= {"blue": "#539bf5", "purple": "#b083f0", "magenta": "#e275ad", "black": "#000000"}


def _colour(label: str) -> str:
    """A label is any text. One that names no colour is white, as in Lightroom."""
    return _LABELS.get(label.casefold(), "#ffffff")


def paint_rating(painter: QPainter, picture: Box, details: Mapping[str, str]) -> None:
    rating, label = int(details.get("rating", 0)), details.get("label")
    glyphs = ["reject"] if rating < 0 else ["star"] * rating
    if not (glyphs or label):
        return
    x, y = round(picture.x) + 7, round(picture.y + picture.height) - _STAR - 6
    width = _STAR * (len(glyphs) + bool(label))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(_SHADE)
    painter.drawRoundedRect(QRectF(x - 3, y - 2, width + 6, _STAR + 4), 4, 4)
    for at, glyph in enumerate(glyphs):
        theme.icon(glyph, "on_accent").paint(painter, x + at * _STAR, y, _STAR, _STAR)
    if label:
        painter.setBrush(QColor(_colour(label)))
        painter.drawEllipse(x + width - _STAR + 2, y + 1, _STAR - 2, _STAR - 2)


class LabelDot(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.label = ""
        self.setFixedSize(12, 12)

    def show_label(self, label: str | None) -> None:
        self.label = label or ""
        name_it(self, f"Label: {label or 'none'}")
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.label:
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(theme.colours().line)
                painter.setBrush(QColor(_colour(self.label)))
                painter.drawEllipse(1, 1, 10, 10)


class Stars(QWidget):
    chosen = Signal(int)
    """With the number of stars. Clicking the last lit one takes them all away."""

    def __init__(self) -> None:
        super().__init__()
        self.rating = -1
        self.buttons = [self._make(stars) for stars in range(1, 6)]
        self.setLayout(across(*self.buttons, gap=0))
        self.show_rating(0)

    def show_rating(self, rating: int) -> None:
        if rating != self.rating:
            self.rating = rating
            for stars, each in enumerate(self.buttons, 1):
                theme.decorate(
                    each, *(("star", "text") if stars <= rating else ("no-star", "faint"))
                )

    def _make(self, stars: int) -> QToolButton:
        def choose() -> None:
            self.chosen.emit(0 if stars == self.rating else stars)

        made = icon_button("no-star", f"Rate {stars} (key {stars}; 0 clears)", choose)
        made.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        made.setFixedSize(18, 20)
        return made
