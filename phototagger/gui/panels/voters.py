"""The photos or faces behind a suggestion. Pointing at one enlarges it, and a click goes there."""

from itertools import zip_longest

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QEnterEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractButton, QSizePolicy, QWidget

from phototagger.app.people import photo_of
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
        faces = [f for f in about.faces if photo_of(f) in catalog.photos][:_SHOWN] if about else []
        photos = [*map(photo_of, faces)] or photos
        self._app.jobs.imports.beside_the_grid = photos
        self.title.setText(
            f"{parse_tag(about.tag)[-1]}: {about.reason}" if about and photos else ""
        )
        self._keys.setText("B enlarges" * bool(photos))
        for voter, photo, face in zip_longest(self.photos, photos, faces):
            voter.stand_for(photo, face)

    def enlarge_next(self) -> None:
        """Show each in turn, and then none."""
        turns, peek = [None, *(each.photo for each in self.photos), None], self._app.peek
        photo = turns[turns.index(peek.photo if peek.photo in turns else None) + 1]
        peek.show(photo, {each.photo: each.face for each in self.photos}.get(photo))

    def resizeEvent(self, event: QResizeEvent) -> None:
        for voter in self.photos:
            voter.setFixedHeight(min(round(self.width() / _SHOWN * 0.68), 120))


class _Voter(QAbstractButton):
    def __init__(self, app: QtApp) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAccessibleName("No photo")
        self.photo: int | None = None
        self.face: int | None = None
        self._app = app
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.clicked.connect(lambda: self.photo and app.nearest.visit(self.photo))
        listen(self, self.update, app.pictures.arrived)

    def stand_for(self, photo: int | None, face: int | None) -> None:
        if (photo, face) != (self.photo, self.face):
            self.photo, self.face, shapes = photo, face, Qt.CursorShape
            name = self._app.catalog.photos.path(photo).name if photo else ""
            self.setAccessibleName(f"Because of {name}" if name else "No photo")
            self.setCursor(shapes.PointingHandCursor if photo else shapes.ArrowCursor)
            self.update()

    def enterEvent(self, event: QEnterEvent) -> None:
        self._app.peek.show(self.photo, self.face)

    def leaveEvent(self, event: QEvent) -> None:
        self._app.peek.show(None)

    def paintEvent(self, event: QPaintEvent) -> None:
        if file := self._app.catalog.photos.get(self.photo):
            with QPainter(self) as painter:
                box = Box(0, 0, self.width(), self.height())
                if self.face:
                    side = min(box.width, box.height)
                    square = Box((box.width - side) / 2, 0, side, side)
                    self._app.pictures.paint_face(painter, self.face, square)
                else:
                    self._app.pictures.paint(painter, file.thumbnail, box, crop=True)
