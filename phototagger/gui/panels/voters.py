"""The photos behind one suggestion. Pointing at one enlarges it, and a click goes to it."""

from itertools import zip_longest

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QEnterEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractButton, QSizePolicy, QWidget

from phototagger.core.tags import parse_tag
from phototagger.gui.qt_app import QtApp
from phototagger.gui.thumbnails import Box
from phototagger.gui.widgets.parts import STRETCH, Line, across, down, listen

_SHOWN = 3


class VotersPanel(QWidget):
    """It keeps its place and size, so that nothing moves when another suggestion is shown."""

    def __init__(self, app: QtApp) -> None:
        super().__init__()
        self._app, self.title, self._keys = app, Line(role="small"), Line(role="small")
        self.photos = [_Voter(app) for _ in range(_SHOWN)]
        heading = across(self.title, STRETCH, self._keys)
        self.setLayout(down(heading, across(*self.photos, gap=5), gap=3))

    def show_for(self, position: int) -> None:
        suggested, catalog = self._app.suggested, self._app.catalog
        about = suggested.shown[position] if position < len(suggested.shown) else None
        photos = [*filter(None, map(catalog.find, about.because[:_SHOWN]))] if about else []
        self.title.setText(
            f"{parse_tag(about.tag)[-1]}: {about.reason}" if about and photos else ""
        )
        self._keys.setText("B enlarges" * bool(photos))
        for voter, photo in zip_longest(self.photos, photos):
            voter.stand_for(photo)

    def enlarge_next(self) -> None:
        """Show each in turn, and then none."""
        turns, peek = [None, *(each.photo for each in self.photos), None], self._app.peek
        peek.show(turns[turns.index(peek.photo if peek.photo in turns else None) + 1])

    def resizeEvent(self, event: QResizeEvent) -> None:
        for voter in self.photos:
            voter.setFixedHeight(min(round(self.width() / _SHOWN * 0.68), 120))


class _Voter(QAbstractButton):
    def __init__(self, app: QtApp) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAccessibleName("No photo")
        self.photo: int | None = None
        self._app = app
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.clicked.connect(lambda: self.photo and app.nearest.visit(self.photo))
        listen(self, self.update, app.pictures.arrived)

    def stand_for(self, photo: int | None) -> None:
        if photo != self.photo:
            self.photo, shapes = photo, Qt.CursorShape
            name = self._app.catalog.photos.path(photo).name if photo else ""
            self.setAccessibleName(f"Because of {name}" if name else "No photo")
            self.setCursor(shapes.PointingHandCursor if photo else shapes.ArrowCursor)
            self.update()

    def enterEvent(self, event: QEnterEvent) -> None:
        self._app.peek.show(self.photo)

    def leaveEvent(self, event: QEvent) -> None:
        self._app.peek.show(None)

    def paintEvent(self, event: QPaintEvent) -> None:
        if file := self._app.catalog.photos.get(self.photo):
            with QPainter(self) as painter:
                box = Box(0, 0, self.width(), self.height())
                self._app.pictures.paint(painter, file.thumbnail, box, crop=True)
