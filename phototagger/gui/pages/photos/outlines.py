"""The loupe with its faces outlined. A click names one, and a missed one can be drawn."""

from PySide6 import QtGui
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import QApplication

from phototagger.app.people.names import short_name
from phototagger.core.records import Face
from phototagger.core.records.found_faces import FaceBox
from phototagger.gui import theme
from phototagger.gui.pages.photos.face_card import FaceCard
from phototagger.gui.pages.photos.loupe import Loupe, paint_outline
from phototagger.gui.qt_app import QtApp
from phototagger.gui.widgets.parts import listen

_SMALLEST_DRAWN, _NARROWEST_LABEL = 10, 120
_SHADE = QColor(0, 0, 0, 170)


class FaceLoupe(Loupe):
    def __init__(self, app: QtApp) -> None:
        super().__init__(app)
        self.card = FaceCard(app, self)
        self._is_drawing = self._is_touring = self._awaits_faces = False
        self._pressed_at: QPointF | None = None
        self._band: QRectF | None = None
        """The box that is being drawn."""
        self.setMouseTracking(True)
        self.card.decided.connect(self._go_on)
        self.card.entry.finished.connect(self.leave_face)
        self.card.entry.stepped.connect(self._step)
        listen(self, self._loaded, app.faces.loaded)
        listen(self, self._open_added, app.faces.added)
        listen(self, self.leave_face, app.selected, app.browser.moved)
        listen(self, self.update, app.inputs_changed)

    @property
    def is_busy(self) -> bool:
        """Whether a face is being named or drawn."""
        return self._is_drawing or self.card.face is not None

    def name_next(self) -> None:
        """Go through the faces that have no name, from the left. If all have, open the first."""
        self._show_outlines()
        faces = self._faces()
        self._is_touring, self._awaits_faces = True, self._app.queries.has("faces") and not faces
        if faces:
            self._open(next(filter(_lacks_name, faces), faces[0]))
        elif not self._awaits_faces:
            self._app.said("No face was found in this photo. Shift+P draws one.")

    def start_drawing(self) -> None:
        self._show_outlines()
        self.leave_face()
        self._is_drawing = True
        self.setCursor(Qt.CursorShape.CrossCursor)
        self._app.said("Drag a box around the face. Esc cancels.")

    def leave_face(self) -> None:
        self._is_drawing = self._is_touring = self._awaits_faces = False
        self._band = None
        self.card.leave()
        self.unsetCursor()
        self.update()

    def mousePressEvent(self, event: QtGui.QMouseEvent) -> None:
        is_left = event.button() == Qt.MouseButton.LeftButton
        self._pressed_at = event.position() if is_left else None
        if is_left and self._is_drawing:
            self._band = QRectF(event.position(), event.position())
        else:
            self.leave_face()
            super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QtGui.QMouseEvent) -> None:
        self.leave_face()
        super().mouseDoubleClickEvent(event)

    def mouseMoveEvent(self, event: QtGui.QMouseEvent) -> None:
        if self._band is not None and self._pressed_at is not None:
            self._band = QRectF(self._pressed_at, event.position()).normalized() & self.area()
            self.update()
        elif event.buttons():
            super().mouseMoveEvent(event)
        elif not self._is_drawing:
            shapes, is_on_face = Qt.CursorShape, self._face_at(event.position())
            self.setCursor(shapes.PointingHandCursor if is_on_face else shapes.ArrowCursor)

    def mouseReleaseEvent(self, event: QtGui.QMouseEvent) -> None:
        start, self._pressed_at, band = self._pressed_at, None, self._band
        if band is not None:
            self._band = None
            if self._photo and min(band.width(), band.height()) >= _SMALLEST_DRAWN:
                self._app.faces.add(self._photo, self._as_fractions(band))
                self.leave_face()
            self.update()
        elif start is not None and not self._is_on_mark(event):
            is_click = (
                event.position() - start
            ).manhattanLength() < QApplication.startDragDistance()
            if is_click and (face := self._face_at(start)):
                self._open(face)

    def paintEvent(self, event: QtGui.QPaintEvent) -> None:
        super().paintEvent(event)
        drawn = [self.outline(box) for photo, box in self._app.faces.drawn if photo == self._photo]
        faces = self._faces()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for box in filter(None, [*drawn, self._band]):
                paint_outline(painter, box, QColor("white"), Qt.PenStyle.DashLine)
            for face in faces:
                self._paint_face(painter, face)
            for face in faces:  # No outline may cross a name.
                if face.person or face.suggested:
                    self._paint_name(painter, face)
        if self.card.face:
            self.card.place_by(self._with_label(self.card.face))

    def _paint_face(self, painter: QPainter, face: Face) -> None:
        is_open = self.card.face and self.card.face.id == face.id
        colour, styles = QColor(theme.colours().accent if is_open else "white"), Qt.PenStyle
        style = styles.SolidLine if face.person or is_open else styles.DashLine
        painter.setOpacity(0.3 if face.ignored and not is_open else 1)
        paint_outline(painter, self.outline(face.box), colour, style, 3 if is_open else 1.5)
        painter.setOpacity(1)

    def _paint_name(self, painter: QPainter, face: Face) -> None:
        """A name is filled, and a guess is outlined and asks."""
        label, text = self._label(face)
        guess = QPen(QColor("white"), 1, Qt.PenStyle.DashLine)
        painter.setPen(QPen(Qt.PenStyle.NoPen) if face.person else guess)
        painter.setBrush(QColor(theme.colours().accent) if face.person else _SHADE)
        painter.drawRoundedRect(label, 5, 5)
        painter.setPen(QColor("white"))
        painter.drawText(label, Qt.AlignmentFlag.AlignCenter, text)

    def _label(self, face: Face) -> tuple[QRectF, str]:
        box, metrics = self.outline(face.box), self.fontMetrics()
        room = round(max(box.width(), _NARROWEST_LABEL))
        name = short_name(face.person or face.suggested or "?")
        text = metrics.elidedText(name, Qt.TextElideMode.ElideRight, room) + "?" * (not face.person)
        width, height = metrics.horizontalAdvance(text) + 14, metrics.height() + 6
        top = box.bottom() + 4
        if box.top() < self.height() < top + height:
            top = self.height() - height - 2
        return QRectF(box.center().x() - width / 2, top, width, height), text

    def _with_label(self, face: Face) -> QRectF:
        box = self.outline(face.box)
        return box | self._label(face)[0] if face.person or face.suggested else box

    def _faces(self) -> list[Face]:
        shown = self._app.faces.shown if self._app.preferences.outlines else []
        return [face for face in shown if face.photo == self._photo]

    def _face_at(self, point: QPointF) -> Face | None:
        """Where faces overlap, the smaller is meant: the larger can be reached beside it."""
        under = [face for face in self._faces() if self._with_label(face).contains(point)]
        return min(under, key=lambda face: face.box[2] - face.box[0], default=None)

    def _as_fractions(self, box: QRectF) -> FaceBox:
        area = self.area()
        xs = [min(max((x - area.x()) / area.width(), 0), 1) for x in (box.left(), box.right())]
        ys = [min(max((y - area.y()) / area.height(), 0), 1) for y in (box.top(), box.bottom())]
        return xs[0], ys[0], xs[1], ys[1]

    def _show_outlines(self) -> None:
        self._app.prefer(outlines=True)
        if not self._app.browser.in_loupe:
            self._app.browser.show_loupe()

    def _open(self, face: Face) -> None:
        if not QRectF(self.rect()).contains(centre := self.outline(face.box).center()):
            self._pan(QRectF(self.rect()).center() - centre)
        self.card.open(face)
        self.card.place_by(self._with_label(face))
        self.update()

    def _open_added(self, added: int) -> None:
        for face in self._faces():
            if face.id == added and self.hasFocus():  # Not while the user types elsewhere.
                self._open(face)

    def _loaded(self) -> None:
        if self._awaits_faces:
            self.name_next()
        elif self.card.face and self.card.face.id not in self._ids():
            self.leave_face()
        self.update()

    def _ids(self) -> list[int]:
        return [face.id for face in self._faces()]

    def _step(self, by: int) -> None:
        if self.card.face and self.card.face.id in (ids := self._ids()):
            way = 1 if by > 0 else -1
            self._open(self._faces()[(ids.index(self.card.face.id) + way) % len(ids)])

    def _go_on(self) -> None:
        ids, face = self._ids(), self.card.face
        later = self._faces()[ids.index(face.id) + 1 :] if face and face.id in ids else []
        following = next(filter(_lacks_name, later), None) if self._is_touring else None
        self._open(following) if following else self.leave_face()


def _lacks_name(face: Face) -> bool:
    return not (face.person or face.ignored)
