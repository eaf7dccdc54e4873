"""One photo, large, with zoom and pan."""

from PySide6 import QtGui
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QPixmap
from PySide6.QtWidgets import QWidget

from phototagger.core.errors import reason
from phototagger.core.records.found_faces import FaceBox
from phototagger.gui import theme
from phototagger.gui.desktop import play
from phototagger.gui.qt_app import QtApp
from phototagger.gui.thumbnails import Box
from phototagger.gui.widgets.parts import ENTER, listen
from phototagger.gui.widgets.play_mark import mark_on, paint_play_mark
from phototagger.gui.widgets.rating import paint_rating

_FEWEST_PIXELS, _MOST_PIXELS = 3_000_000, 250_000_000
_MOST_ZOOM = 8
_MARK_SIDE = 40
_THUMBNAIL_SIZE = (800, 800)
_SHADOW = QColor(0, 0, 0, 90)
_ARROWS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}


class Loupe(QWidget):
    def __init__(self, app: QtApp) -> None:
        super().__init__(accessibleName="Loupe", focusPolicy=Qt.FocusPolicy.StrongFocus)
        self.zoom: float | None = None
        """Device pixels for one of the photo's; None to fit."""
        self.images: dict[int, QImage] = {}
        """What has been decoded, by its limit on pixels."""
        self._app, self._queue = app, app.new_queue()
        self._photo: int | None = None
        self._centre, self._dragged_from, self._problem = QPointF(0.5, 0.5), QPointF(), ""
        listen(self, self._follow, app.selected)
        listen(self, self.update, app.pictures.arrived, app.changed)

    def wanted(self) -> int | None:
        return self._app.anchor

    def toggle_zoom(self, about: QPointF | None = None) -> None:
        self._zoom_to(None if self.zoom else 1, about)

    def zoom_by(self, steps: float, about: QPointF | None = None) -> None:
        wanted = min((self.zoom or self._fitting()) * 1.3**steps, _MOST_ZOOM)
        self._zoom_to(wanted if wanted > self._fitting() else None, about)

    def showEvent(self, event: QtGui.QShowEvent) -> None:
        self._follow()

    def hideEvent(self, event: QtGui.QHideEvent) -> None:
        self._queue.drop_all()
        self._photo, self.images, self.zoom = None, {}, None

    def keyPressEvent(self, event: QtGui.QKeyEvent) -> None:
        if event.key() in ENTER and self._mark():
            if not event.isAutoRepeat():  # It may still be held from opening the loupe.
                play(self._app, self._photo)
        elif not (way := _ARROWS.get(Qt.Key(event.key()))):
            super().keyPressEvent(event)
        elif self.zoom and (way[1] or event.modifiers() & Qt.KeyboardModifier.ShiftModifier):
            self._pan(QPointF(*way) * -120)
        else:
            self._app.browser.step(sum(way))

    def wheelEvent(self, event: QtGui.QWheelEvent) -> None:
        self.zoom_by(event.angleDelta().y() / 120, event.position())

    def mouseDoubleClickEvent(self, event: QtGui.QMouseEvent) -> None:
        self._dragged_from = event.position()
        file = self._app.catalog.photos.get(self._photo)
        if self._is_on_mark(event):  # The first click has played it.
            return
        if file and file.video:
            play(self._app, self._photo)
        else:
            self.toggle_zoom(event.position())

    def mousePressEvent(self, event: QtGui.QMouseEvent) -> None:
        self._dragged_from = event.position()
        if self._is_on_mark(event):
            play(self._app, self._photo)

    def mouseMoveEvent(self, event: QtGui.QMouseEvent) -> None:
        self._pan(event.position() - self._dragged_from)
        self._dragged_from = event.position()

    def paintEvent(self, event: QtGui.QPaintEvent) -> None:
        if not (file := self._app.catalog.photos.get(self._photo)):
            return
        area = self.area()
        needed = area.width() * self.devicePixelRatioF()
        ordered = sorted(self.images.values(), key=QImage.width)
        with QPainter(self) as painter:
            if self.window().isFullScreen():
                painter.fillRect(self.rect(), Qt.GlobalColor.black)
            if ordered:
                painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
                painter.drawImage(
                    area, next((i for i in ordered if i.width() >= needed - 1), ordered[-1])
                )
            else:
                thumbnail = self._app.pictures.get(file.thumbnail, _THUMBNAIL_SIZE, crop=False)
                painter.drawPixmap(area.toRect(), thumbnail or QPixmap())
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            paint_rating(painter, self._in_view(), self._app.details_of(self._photo or 0))
            if mark := self._mark():
                paint_play_mark(painter, mark, is_live=not file.video)
            if note := self._problem or (self.zoom and f"{self.zoom:.0%}"):
                label = QRectF(12, 8, painter.fontMetrics().horizontalAdvance(note) + 16, 24)
                painter.fillRect(label, QColor(theme.colours().panel))
                painter.setPen(QColor(theme.colours().text))
                painter.drawText(label, Qt.AlignmentFlag.AlignCenter, note)

    def area(self) -> QRectF:
        """Return where the whole photo lies, which may be beyond the edges."""
        size = self._size() * (self.zoom or self._fitting()) / self.devicePixelRatioF()

        def start(room: float, length: float, centre: float) -> float:
            centred = room / 2 - centre * length
            return (room - length) / 2 if length <= room else min(max(centred, room - length), 0)

        left = start(self.width(), size.width(), self._centre.x())
        return QRectF(QPointF(left, start(self.height(), size.height(), self._centre.y())), size)

    def outline(self, box: FaceBox) -> QRectF:
        """Return where a face lies, at the present zoom and pan."""
        area, (left, top, right, bottom) = self.area(), box
        width, height = area.width(), area.height()
        corner = area.topLeft() + QPointF(left * width, top * height)
        return QRectF(corner, corner + QPointF((right - left) * width, (bottom - top) * height))

    def _in_view(self) -> Box:
        part = self.area().intersected(QRectF(self.rect()))
        return Box(part.x(), part.y(), part.width(), part.height())

    def _mark(self) -> Box | None:
        can_play = self._app.catalog.photos.clip(self._photo)
        return mark_on(self._in_view(), _MARK_SIDE) if can_play else None

    def _is_on_mark(self, event: QtGui.QMouseEvent) -> bool:
        mark, point = self._mark(), event.position()
        is_left = event.button() == Qt.MouseButton.LeftButton
        return bool(mark and is_left and mark.holds(point.x(), point.y()))

    def _size(self) -> QSizeF:
        file = self._app.catalog.photos.get(self._photo)
        return QSizeF(file.width or 3, file.height or 2) if file else QSizeF(3, 2)

    def _fitting(self) -> float:
        size, edge = self._size(), 0 if self.window().isFullScreen() else 16
        share = min((self.width() - edge) / size.width(), (self.height() - edge) / size.height())
        return max(share, 1e-3) * self.devicePixelRatioF()

    def _zoom_to(self, zoom: float | None, about: QPointF | None) -> None:
        about, before = about or QRectF(self.rect()).center(), self.area()
        self.zoom = zoom
        after = self.area()
        self._pan(
            about - (about - before.topLeft()) * (after.width() / before.width()) - after.topLeft()
        )
        self._request()

    def _pan(self, by: QPointF) -> None:
        area = self.area().translated(by)
        middle = QRectF(self.rect()).center() - area.topLeft()
        self._centre = QPointF(middle.x() / area.width(), middle.y() / area.height())
        self.update()

    def _follow(self) -> None:
        if self.isVisible() and self._photo != self.wanted():
            self._queue.drop_all()
            self._photo, self.images, self._problem = self.wanted(), {}, ""
            self._request()
            self.update()

    def _request(self) -> None:
        if self._photo:
            screen = self.screen().size() * self.devicePixelRatioF()
            self._decode(
                self._photo, enough := max(screen.width() * screen.height(), _FEWEST_PIXELS)
            )
            if self.zoom and self._size().width() * self._size().height() > enough:
                self._decode(self._photo, _MOST_PIXELS)

    def _decode(self, photo: int, limit: int) -> None:
        def work(_: object) -> QImage:
            height, width, _ = (pixels := self._app.library.pixels(photo, limit)).shape
            image = QImage(pixels.data, width, height, 3 * width, QImage.Format.Format_RGB888)
            return image.convertToFormat(QImage.Format.Format_RGB32)

        def done(image: QImage) -> None:
            self.images[limit] = image
            self.update()

        def failed(error: Exception) -> None:
            self._problem = f"Only the thumbnail can be shown: {reason(error)}"
            self.update()

        if limit not in self.images and not self._queue.has(limit):
            self._queue.submit(work, done, failed=failed, key=limit)


def paint_outline(
    painter: QPainter, box: QRectF, colour: QColor, style: Qt.PenStyle, width: float = 1.5
) -> None:
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for pen in QPen(_SHADOW, width + 2), QPen(colour, width, style):  # It must show on any picture.
        painter.setPen(pen)
        painter.drawRoundedRect(box, 6, 6)
