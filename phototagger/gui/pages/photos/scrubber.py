"""The years and months beside the grid. Pressing or dragging on them scrolls there."""

from PySide6 import QtGui
from PySide6.QtCore import QEvent, QRectF, Qt
from PySide6.QtWidgets import QWidget

from phototagger.gui import theme
from phototagger.gui.pages.photos.timeline_view import TimelineView
from phototagger.gui.widgets.parts import Line

_MARGIN = 10
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class Scrubber(QWidget):
    def __init__(self, view: TimelineView) -> None:
        super().__init__(accessibleName="Years and months", mouseTracking=True)
        self._view, self._bar = view, view.verticalScrollBar()
        self.marks: dict[int, str] = {}
        """By height: a year, a month, or "" for a month that only has room for a dot."""
        self.bubble = Line(role="bubble")
        self.bubble.setParent(view)
        self.bubble.hide()
        font = self.font()
        font.setPointSize(8)
        self.setFont(font)
        self.setFixedWidth(self.fontMetrics().horizontalAdvance("2000") + 20)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self._bar.valueChanged.connect(lambda: self.update())
        view.arranged.connect(self._place_marks)

    def resizeEvent(self, event: QtGui.QResizeEvent) -> None:
        self._place_marks()

    def mousePressEvent(self, event: QtGui.QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QtGui.QMouseEvent) -> None:
        """Name the month under the pointer. A press goes to the start of its period."""
        timeline, y = self._view.timeline, round(event.position().y())
        offset = round((y - _MARGIN) / self._scale())
        period = timeline.period_at(round(offset + 0.5 / self._scale()))
        if event.buttons():
            start, is_press = int(timeline.tops[period]), event.type() != QEvent.Type.MouseMove
            is_close = (offset - start) * self._scale() < _MARGIN
            self._bar.setValue(start if is_press and is_close else offset)
        self.bubble.setText(timeline.periods.title(period, "M"))
        self.bubble.adjustSize()
        top = min(max(y - self.bubble.height() // 2, 0), self.height() - self.bubble.height())
        self.bubble.move(self._view.width() - self.bubble.width(), top)
        self.bubble.show()

    def leaveEvent(self, event: QEvent) -> None:
        self.bubble.hide()

    def wheelEvent(self, event: QtGui.QWheelEvent) -> None:
        self._bar.event(event)

    def paintEvent(self, event: QtGui.QPaintEvent) -> None:
        colours, edge = theme.colours(), self.width()
        with QtGui.QPainter(self) as painter:
            for y, text in self.marks.items():
                painter.fillRect(edge - 9, y, 3 if text else 2, 1, colours.faint)
                if text:
                    painter.setPen(colours.text if text.isdigit() else colours.muted)
                    painter.drawText(0, y - 10, edge - 13, 20, _RIGHT, text)
            painter.setRenderHint(QtGui.QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QtGui.QColor(colours.accent))
            top = _MARGIN + self._bar.value() * self._scale()
            length = max(self._bar.pageStep() * self._scale(), _MARGIN)
            if self._bar.maximum():
                painter.drawRoundedRect(QRectF(edge - 5, top - 2, 3, length), 1.5, 1.5)

    def _scale(self) -> float:
        whole = max(int(self._view.timeline.tops[-1]), self.height())
        return max(self.height() - 2 * _MARGIN, 1) / whole

    def _place_marks(self) -> None:
        """Years come first, and months take the room that is left."""
        timeline, line = self._view.timeline, self.fontMetrics().height() + 2
        periods, self.marks = timeline.periods, {}
        self.setVisible(bool(len(periods.starts)))
        labelled: set[int] = set()
        for unit in "Y" if periods.dates.dtype == "M8[Y]" else "YM":
            starts, dates = periods.by(unit)
            heights = _MARGIN + timeline.tops[periods.starts.searchsorted(starts)] * self._scale()
            for y, date in zip(heights.astype(int).tolist(), dates.tolist(), strict=True):
                if date and y not in labelled:
                    self.marks[y] = str(date.year) if unit == "Y" else f"{date:%b}"
                    labelled.update(range(y - line, y + line))
                elif self.marks.keys().isdisjoint(range(y - 3, y + 4)):
                    self.marks[y] = ""
        self.update()
