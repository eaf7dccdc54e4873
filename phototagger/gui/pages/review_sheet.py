"""One page of a review: photos to mark as right, wrong or skipped. All of it is always in view."""

from collections.abc import Callable
from math import ceil

from PySide6.QtCore import QEvent, QItemSelectionModel, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPen, QResizeEvent

from phototagger.app.pages.review import NO, YES
from phototagger.core.wording import percent
from phototagger.gui import theme
from phototagger.gui.qt_app import QtApp
from phototagger.gui.thumbnails import Box
from phototagger.gui.widgets.parts import ENTER, listen
from phototagger.gui.widgets.photo_list import PhotoList

_ASPECT = 0.9
_MOST = 80
_ARROWS = Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Up, Qt.Key.Key_Down
_BADGES = {YES: ("accept", "on_accent"), NO: ("reject", "muted"), None: ("skip", "text")}


class ReviewSheet(PhotoList):
    def __init__(self, app: QtApp) -> None:
        super().__init__(app, "Photos to review")
        self._review = review = app.review
        review.page_size = self._capacity
        self._keys: dict[int, Callable[[], None]] = {
            **dict.fromkeys(ENTER, review.confirm),
            Qt.Key.Key_Space: lambda: review.right_up_to(self.currentIndex().row()),
            Qt.Key.Key_A: lambda: review.mark_all(True),
            Qt.Key.Key_N: lambda: review.mark_all(False),
            Qt.Key.Key_X: lambda: review.flip(self.selected_rows() or [self.currentIndex().row()]),
            Qt.Key.Key_S: lambda: review.skip(self.selected_rows() or [self.currentIndex().row()]),
            Qt.Key.Key_Z: self._enlarge,
            Qt.Key.Key_E: self._enlarge,
        }
        self._pointed: int | None = None
        self._badges: dict[int, QRectF] = {}
        self.setMouseTracking(True)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        listen(self, self._turn, review.turned)
        listen(self, self.repaint_soon, review.marked)

    def _capacity(self) -> int:
        """Return how many photos fit at the chosen size."""
        width, room = self.app.preferences.review_cell, self.viewport().size()
        columns, rows = round(room.width() / width), round(room.height() / width / _ASPECT)
        return min(max(columns, 2) * max(rows, 1), _MOST)

    def _enlarge(self) -> None:
        """Enlarge the photo under the pointer, or else the one that the keys are on."""
        if self._pointed is not None and not self.app.peek.photo:
            self._go_to(self._pointed)
        self.app.peek.show(
            None if self.app.peek.photo else int(self.ids[self.currentIndex().row()])
        )

    def _go_to(self, row: int) -> None:
        how = QItemSelectionModel.SelectionFlag.ClearAndSelect
        self.selectionModel().setCurrentIndex(self.model().index(row, 0), how)

    def _turn(self) -> None:
        self.app.peek.show(None)
        self._pointed, self._badges = None, {}
        page, right = self._review.page, self._review.marks.count(YES)
        captions = {each.id: percent(each.confidence) for each in page if each.calibrated}
        self.show_photos([each.id for each in page], captions)
        self._fit()
        self.setCurrentIndex(self.model().index(max(right - 1, 0), 0))

    def caption(self, photo: int) -> tuple[str, bool]:
        tags = ", ".join(self.app.catalog.names_on(photo))
        return "  ·  ".join(filter(None, [self.captions.get(photo), tags])), False

    def paint_cell(self, painter: QPainter, cell: Box, row: int, selected: bool) -> Box | None:
        mark, colours = self._review.marks[row], theme.colours()
        painter.setOpacity(1 if mark == YES else 0.85)
        in_range = selected and len(self.selected_rows()) > 1
        if not (picture := super().paint_cell(painter, cell, row, in_range)):
            return None
        self._review.seen.add(int(self.ids[row]))
        if mark == YES:
            painter.setPen(QPen(QColor(colours.accent), 3))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(QRectF(*picture.inset(1)), 4, 4)
        self._badges[row] = badge = QRectF(picture.x + 5, picture.y + 5, 22, 22)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colours.accent if mark == YES else colours.panel))
        painter.drawEllipse(badge)
        theme.icon(*_BADGES[mark]).paint(painter, badge.adjusted(3, 3, -3, -3).toRect())
        return picture

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and self._handler(event):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not (handle := self._handler(event)):
            super().keyPressEvent(event)
            if event.key() in _ARROWS:
                self._pointed = None
            if self.app.peek.photo:
                self.app.peek.show(int(self.ids[self.currentIndex().row()]))
        elif len(self.ids) and not event.isAutoRepeat():  # A held Enter confirms one page only.
            handle()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index = self.indexAt(event.position().toPoint())
        if self.app.peek.photo or not index.isValid():
            self.app.peek.show(None)
            return
        row, keys, held = index.row(), Qt.KeyboardModifier, event.modifiers()
        previous = self.currentIndex().row()
        on_badge = self._badges.get(row, QRectF()).contains(event.position())
        if held & keys.ShiftModifier:
            first, last = sorted([row, previous])
            self._review.mark(range(first, last + 1), self._review.marks[previous])
        elif event.button() == Qt.MouseButton.MiddleButton or held & keys.AltModifier:
            self._review.skip([row])
        elif (
            on_badge or event.button() == Qt.MouseButton.RightButton or held & keys.ControlModifier
        ):
            self._review.flip([row])
        else:
            self._review.right_up_to(row)
        self._go_to(row)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        """Dragging selects nothing here."""
        index = self.indexAt(event.position().toPoint())
        self._pointed = index.row() if index.isValid() else None

    def leaveEvent(self, event: QEvent) -> None:
        self._pointed = None

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()
        super().resizeEvent(event)

    def _handler(self, event: QEvent) -> Callable[[], None] | None:
        keypad = Qt.KeyboardModifier.KeypadModifier
        if isinstance(event, QKeyEvent) and event.modifiers() in keypad:
            return self._keys.get(event.key())
        return None

    def _fit(self) -> None:
        room, count = self.viewport().size(), max(len(self.ids), min(self._capacity(), 12))
        cells = (
            QSize((room.width() - 2) // n, room.height() // ceil(count / n))
            for n in range(1, count + 1)
        )
        best = max(cells, key=lambda cell: min(cell.width() * _ASPECT, cell.height()))
        self.setGridSize(best.expandedTo(QSize(24, 24)))
