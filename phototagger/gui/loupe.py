"""One photo, large, with zoom and pan."""

from pathlib import Path

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QHideEvent,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPixmap,
    QShowEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from phototagger.core.errors import reason
from phototagger.core.workers import SECONDS_A_FILE, Worker
from phototagger.gui import theme
from phototagger.gui.lane import Lane
from phototagger.gui.session import Session
from phototagger.importing.worker import pixels

_SCREEN_PIXELS, _MOST_PIXELS = 3_000_000, 250_000_000
_MOST_ZOOM = 8
_STAND_IN = (800, 800)
_ARROWS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}


class Loupe(QWidget):
    stepped = Signal(int)

    def __init__(self, session: Session) -> None:
        super().__init__(accessibleName="Loupe", focusPolicy=Qt.FocusPolicy.StrongFocus)
        self.zoom: float | None = None
        """Device pixels for one of the photo's; None to fit."""
        self.images: dict[int, QImage] = {}
        """What has been decoded, by its limit on pixels."""
        self._session, self._lane, self._worker = session, Lane(session), Worker()
        self._lane.finished.connect(self._worker.close, Qt.ConnectionType.DirectConnection)
        self._photo: int | None = None
        self._centre, self._grip, self._problem = QPointF(0.5, 0.5), QPointF(), ""
        session.selected.connect(self._follow)
        session.pictures.arrived.connect(self.update)

    def toggle_zoom(self, about: QPointF | None = None) -> None:
        self._zoom_to(None if self.zoom else 1, about)

    def zoom_by(self, steps: float, about: QPointF | None = None) -> None:
        wanted = min((self.zoom or self._fitting()) * 1.3**steps, _MOST_ZOOM)
        self._zoom_to(wanted if wanted > self._fitting() else None, about)

    def showEvent(self, event: QShowEvent) -> None:
        self._follow()

    def hideEvent(self, event: QHideEvent) -> None:
        self._lane.drop_all()
        self._photo, self.images, self.zoom = None, {}, None

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not (way := _ARROWS.get(Qt.Key(event.key()))):
            super().keyPressEvent(event)
        elif self.zoom and (way[1] or event.modifiers() & Qt.KeyboardModifier.ShiftModifier):
            self._pan(QPointF(*way) * -120)
        else:
            self.stepped.emit(sum(way))

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom_by(event.angleDelta().y() / 120, event.position())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._grip = event.position()
        self.toggle_zoom(event.position())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grip = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pan(event.position() - self._grip)
        self._grip = event.position()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not (file := self._session.catalog.photos.get(self._photo)):
            return
        area = self.area()
        needed = area.width() * self.devicePixelRatioF()
        ordered = sorted(self.images.values(), key=QImage.width)
        with QPainter(self) as painter:
            if ordered:
                painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
                painter.drawImage(
                    area, next((i for i in ordered if i.width() >= needed - 1), ordered[-1])
                )
            else:
                stand_in = self._session.pictures.get(file.thumbnail, _STAND_IN, crop=False)
                painter.drawPixmap(area.toRect(), stand_in or QPixmap())
            if note := self._problem or (self.zoom and f"{self.zoom:.0%}"):
                box = QRectF(12, 8, painter.fontMetrics().horizontalAdvance(note) + 16, 24)
                painter.fillRect(box, QColor(theme.colours().panel))
                painter.setPen(QColor(theme.colours().text))
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter, note)

    def area(self) -> QRectF:
        """Return where the whole photo lies, which may be beyond the edges."""
        size = self._size() * (self.zoom or self._fitting()) / self.devicePixelRatioF()

        def start(room: float, length: float, centre: float) -> float:
            centred = room / 2 - centre * length
            return (room - length) / 2 if length <= room else min(max(centred, room - length), 0)

        left = start(self.width(), size.width(), self._centre.x())
        return QRectF(QPointF(left, start(self.height(), size.height(), self._centre.y())), size)

    def _size(self) -> QSizeF:
        file = self._session.catalog.photos.get(self._photo)
        return QSizeF(file.width or 3, file.height or 2) if file else QSizeF(3, 2)

    def _fitting(self) -> float:
        size = self._size()
        share = min((self.width() - 24) / size.width(), (self.height() - 12) / size.height())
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
        if self.isVisible() and self._photo != self._session.anchor:
            self._lane.drop_all()
            self._photo, self.images, self._problem = self._session.anchor, {}, ""
            self._request()
            self.update()

    def _request(self) -> None:
        if not self._photo:
            return
        path, size = self._session.catalog.photos.path(self._photo), self._size()
        self._decode(path, _SCREEN_PIXELS)
        if self.zoom and size.width() * size.height() > _SCREEN_PIXELS:
            self._decode(path, _MOST_PIXELS)

    def _decode(self, path: Path, limit: int) -> None:
        def work(_: object) -> QImage:
            data, width, height = self._worker.call(pixels, path, limit, timeout=SECONDS_A_FILE)
            image = QImage(data, width, height, 3 * width, QImage.Format.Format_RGB888)
            return image.convertToFormat(QImage.Format.Format_RGB32)

        def done(image: QImage) -> None:
            self.images[limit] = image
            self.update()

        def failed(error: Exception) -> None:
            self._problem = f"Only the thumbnail can be shown: {reason(error)}"
            self.update()

        if limit not in self.images and not self._lane.has(limit):
            self._lane.submit(work, done, failed=failed, key=limit)
