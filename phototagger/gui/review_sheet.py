"""One page of a review: photos to mark as right, wrong or skipped. All of it is always in view."""

from collections.abc import Sequence
from math import ceil

from PySide6.QtCore import QEvent, QItemSelectionModel, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPen, QResizeEvent

from phototagger.core.records import Candidate
from phototagger.core.tags import State
from phototagger.gui import theme
from phototagger.gui.photo_list import PhotoList
from phototagger.gui.session import Session
from phototagger.gui.thumbnails import Box

YES, NO = State.CONFIRMED, State.REJECTED
_ASPECT = 0.9
_MOST = 60
_Key = Qt.Key
_OWN_KEYS = {
    _Key.Key_Return,
    _Key.Key_Enter,
    _Key.Key_Space,
    _Key.Key_A,
    _Key.Key_N,
    _Key.Key_X,
    _Key.Key_S,
}


class ReviewSheet(PhotoList):
    marked = Signal()
    confirmed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session, "Photos to review")
        self.marks: list[State | None] = []
        """None is skipped."""
        self.seen: set[int] = set()
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def capacity(self) -> int:
        """Return how many photos fit at the grid's size."""
        width, room = self.session.preferences.cell, self.viewport().size()
        fitting = max(round(room.width() / width), 2) * max(
            round(room.height() / width / _ASPECT), 2
        )
        return min(fitting, _MOST)

    def offer(self, candidates: Sequence[Candidate]) -> None:
        # The page arrives marked up to where the fit loses faith; sooner, if it is not yet proven.
        sure = [each.confidence >= (0.5 if each.calibrated else 0.9) for each in candidates]
        self.marks, self.seen = [YES if likely else NO for likely in sure], set()
        captions = {
            each.id: f"{min(each.confidence, 0.99):.0%}" for each in candidates if each.calibrated
        }
        self.show_photos([each.id for each in candidates], captions)
        self._fit()
        self.setCurrentIndex(self.model().index(max(self.marks.count(YES) - 1, 0), 0))
        self._changed()

    def photos_marked(self, mark: State | None) -> list[int]:
        """A photo that was never on screen counts as skipped."""
        pairs = zip(self.ids.tolist(), self.marks, strict=True)
        return [photo for photo, its in pairs if (its if photo in self.seen else None) == mark]

    def right_up_to(self, row: int) -> None:
        self.marks = [its and (YES if at <= row else NO) for at, its in enumerate(self.marks)]
        self._changed()

    def flip(self, rows: Sequence[int]) -> None:
        self._set(rows, NO if all(self.marks[row] == YES for row in rows) else YES)

    def skip(self, rows: Sequence[int]) -> None:
        self._set(rows, None if any(self.marks[row] for row in rows) else NO)

    def caption(self, photo: int) -> tuple[str, bool]:
        return "  ·  ".join(filter(None, [self.captions.get(photo), self.tags_of(photo)])), False

    def paint_cell(self, painter: QPainter, cell: Box, row: int, selected: bool) -> Box | None:
        mark, colours = self.marks[row], theme.colours()
        painter.setOpacity(1 if mark == YES else 0.85)
        in_range = selected and len(self.selected_rows()) > 1
        if not (picture := super().paint_cell(painter, cell, row, in_range)):
            return None
        self.seen.add(int(self.ids[row]))
        if mark == YES:
            painter.setPen(QPen(QColor(colours.accent), 3))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(QRectF(*picture.inset(1)), 4, 4)
        badge = QRectF(picture.x + 5, picture.y + 5, 22, 22)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colours.accent if mark == YES else colours.panel))
        painter.drawEllipse(badge)
        glyph = {YES: ("accept", "on_accent"), NO: ("reject", "muted"), None: ("skip", "text")}[
            mark
        ]
        theme.icon(*glyph).paint(painter, badge.adjusted(3, 3, -3, -3).toRect())
        return picture

    def event(self, event: QEvent) -> bool:
        if (
            event.type() == QEvent.Type.ShortcutOverride
            and isinstance(event, QKeyEvent)
            and self._is_own(event)
        ):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        current = self.currentIndex().row()
        if not self._is_own(event):
            super().keyPressEvent(event)
        elif self.marks and not event.isAutoRepeat():  # A held Enter must not confirm unseen pages.
            match event.key():
                case _Key.Key_Space:
                    self.right_up_to(current)
                case _Key.Key_A:
                    self.right_up_to(len(self.marks))
                case _Key.Key_N:
                    self.right_up_to(-1)
                case _Key.Key_X:
                    self.flip(self.selected_rows() or [current])
                case _Key.Key_S:
                    self.skip(self.selected_rows() or [current])
                case _:
                    self.confirmed.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if not (index := self.indexAt(event.position().toPoint())).isValid():
            return
        row, keys, held = index.row(), Qt.KeyboardModifier, event.modifiers()
        previous = self.currentIndex().row()
        if held & keys.ShiftModifier:
            self._set(range(min(row, previous), max(row, previous) + 1), self.marks[previous])
        elif event.button() == Qt.MouseButton.MiddleButton or held & keys.AltModifier:
            self.skip([row])
        elif event.button() == Qt.MouseButton.RightButton or held & keys.ControlModifier:
            self.flip([row])
        else:
            self.right_up_to(row)
        self.selectionModel().setCurrentIndex(
            index, QItemSelectionModel.SelectionFlag.ClearAndSelect
        )

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        """Dragging selects nothing here."""

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()
        super().resizeEvent(event)

    @staticmethod
    def _is_own(event: QKeyEvent) -> bool:
        return (
            event.key() in _OWN_KEYS and not event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier
        )

    def _set(self, rows: Sequence[int], mark: State | None) -> None:
        for row in rows:
            self.marks[row] = mark
        self._changed()

    def _changed(self) -> None:
        self.repaint_soon()
        self.marked.emit()

    def _fit(self) -> None:
        room, count = self.viewport().size(), max(len(self.ids), 12)
        cells = (
            QSize((room.width() - 2) // n, room.height() // ceil(count / n))
            for n in range(1, count + 1)
        )
        best = max(cells, key=lambda cell: min(cell.width() * _ASPECT, cell.height()))
        self.setGridSize(best.expandedTo(QSize(24, 24)))
