"""Thumbnails, loaded and finished in the background, so that painting one is a plain copy."""

from typing import NamedTuple

from PySide6.QtCore import QBuffer, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QImageReader, QPainter, QPixmap, QPixmapCache

from phototagger.app.jobs.queues import Notifier
from phototagger.app.people import photo_of
from phototagger.app.session import Session
from phototagger.gui import theme

_CACHE_KB = 150_000
_MOST_WAITING = 1500
_GATHER_SECONDS = 0.025  # One repaint for all that arrive in this time.
_RADIUS = 4
_WHOLE = QRectF()


class Box(NamedTuple):
    """A rectangle. PySide gives up the GIL to free each of its own, which slows a busy window."""

    x: float
    y: float
    width: float
    height: float

    def inset(self, by: float) -> "Box":
        return Box(self.x + by, self.y + by, self.width - 2 * by, self.height - 2 * by)

    def holds(self, x: float, y: float) -> bool:
        return 0 <= x - self.x <= self.width and 0 <= y - self.y <= self.height


class Pictures:
    def __init__(self, session: Session) -> None:
        self.arrived = Notifier()
        self.misses = 0
        """Counts the thumbnails that were not ready, so that only their views are painted again."""
        self._session, self._queue = session, session.new_queue()
        self._absent: set[str] = set()
        session.changed.connect(self._absent.clear)  # A rescan makes damaged ones again.
        QPixmapCache.setCacheLimit(_CACHE_KB)
        self._had_faces = session.catalog.settings.faces
        session.changed.connect(self._forget_faces)

    def paint_face(self, painter: QPainter, face: int, box: Box) -> Box | None:
        file = self._session.catalog.photos.get(photo_of(face))
        return self.paint(painter, file and file.thumbnail, box, crop=True, face=face)

    def paint(
        self, painter: QPainter, digest: str | None, box: Box, crop: bool = False, face: int = 0
    ) -> Box | None:
        """Draw a thumbnail in a box. Return where it lies, or None if a blank stands in for it."""
        ratio = painter.device().devicePixelRatioF()
        room = round(box.width * ratio), round(box.height * ratio)
        if not (pixmap := self.get(digest, room, crop, face)):
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(theme.colours().raised))
            painter.drawRoundedRect(QRectF(*box), _RADIUS, _RADIUS)
            return None
        scale = min(room[0] / pixmap.width(), room[1] / pixmap.height()) / ratio
        width, height = pixmap.width() * scale, pixmap.height() * scale
        corner = box.x + (box.width - width) / 2, box.y + (box.height - height) / 2
        x, y = (round(each * ratio) / ratio for each in corner)  # On whole pixels, to stay sharp.
        painter.drawPixmap(QRectF(x, y, width, height), pixmap, _WHOLE)
        return Box(x, y, width, height)

    def get(
        self, digest: str | None, room: tuple[int, int], crop: bool, face: int = 0
    ) -> QPixmap | None:
        """Return a thumbnail made for this many device pixels, or another size until that loads."""
        name = f"{digest} {face}"
        if not digest or name in self._absent or min(room) <= 0:
            return None
        pixmap, any_size = QPixmap(), f"{name} {crop}"
        if QPixmapCache.find(key := f"{any_size} {room}", pixmap):
            return pixmap
        self.misses += 1

        def keep(image: QImage) -> None:
            if image.isNull():
                self._absent.add(name)
            else:
                QPixmapCache.insert(key, loaded := QPixmap.fromImage(image))
                QPixmapCache.insert(any_size, loaded)
            self._session.later(_GATHER_SECONDS, self.arrived, postpone=False)

        if self._queue.pending > _MOST_WAITING:  # Scrolled past. What is in view will ask again.
            self._queue.drop_all()
        if not self._queue.has(key):
            size = QSize(*room)
            self._queue.submit(
                lambda _: self._load(digest, face, size, crop), keep, key=key, first=True
            )
        return pixmap if QPixmapCache.find(any_size, pixmap) else None

    def _forget_faces(self) -> None:
        """Deleted faces must leave memory too, and a later scan uses their ids again."""
        if self._had_faces and not self._session.catalog.settings.faces:
            QPixmapCache.clear()
        self._had_faces = self._session.catalog.settings.faces

    def _load(self, digest: str, face: int, room: QSize, crop: bool) -> QImage:
        library = self._session.library
        stored = library.face_crop(face) if face else library.thumbnail(digest)
        (jpeg := QBuffer()).setData(stored or b"")
        modes = Qt.AspectRatioMode
        fit = modes.KeepAspectRatioByExpanding if crop else modes.KeepAspectRatio
        # A reader gives up the GIL while it decodes and scales, which QImage's own methods do not.
        reader = QImageReader(jpeg)
        reader.setScaledSize(reader.size().scaled(room, fit).expandedTo(QSize(1, 1)))
        if (image := reader.read()).isNull():
            return image
        shown = QRect(0, 0, min(image.width(), room.width()), min(image.height(), room.height()))
        shown.moveCenter(image.rect().center())
        rounded = QImage(shown.size(), QImage.Format.Format_ARGB32_Premultiplied)
        rounded.fill(Qt.GlobalColor.transparent)
        with QPainter(rounded) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(image.copy(shown))
            painter.drawRoundedRect(rounded.rect(), _RADIUS, _RADIUS)
        return rounded
