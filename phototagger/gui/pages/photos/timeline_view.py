"""Photos under date headings. Each cell is found by arithmetic, however many there are."""

import numpy as np
from PySide6 import QtGui
from PySide6.QtCore import (
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPoint,
    QRect,
    Qt,
    Signal,
)
from PySide6.QtWidgets import QListView

from phototagger.app.timeline import NO_PERIODS, Timeline
from phototagger.core.wording import counted
from phototagger.gui import theme
from phototagger.gui.qt_app import QtApp
from phototagger.gui.thumbnails import Box
from phototagger.gui.widgets.parts import SMALLEST_CELL
from phototagger.gui.widgets.photo_list import PhotoList
from phototagger.gui.widgets.rows import AnyIndex

_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignBottom
_Moves = QListView.CursorAction


class TimelineView(PhotoList):
    arranged = Signal()
    periods = NO_PERIODS
    timeline = Timeline(0, NO_PERIODS, 1, (1, 1), 0)

    def __init__(self, app: QtApp, name: str) -> None:
        super().__init__(app, name)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)  # Scrolling copies.

    def visible_rows(self) -> range:
        top = self.verticalOffset()
        return self.timeline.between(top, top + self.viewport().height())

    def doItemsLayout(self) -> None:
        self.updateGeometries()
        self.repaint_soon()

    def updateGeometries(self) -> None:
        """Fit the columns to the width, and keep the photo at the top where it is."""
        old, bar, text = self.timeline, self.verticalScrollBar(), self.fontMetrics().height()
        room = max(self.viewport().width(), SMALLEST_CELL)
        columns = max(round(room / max(self.app.preferences.cell, SMALLEST_CELL)), 1)
        cell = room // columns, round(room // columns * 0.74) + text
        self.timeline = new = Timeline(len(self.ids), self.periods, columns, cell, text + 16)
        place = bar.value()
        if place and new.count and old.count == new.count:
            row = old.nearest(0, place)
            place += new.corner(row)[1] - old.corner(row)[1]
        bar.setRange(0, max(int(new.tops[-1]) - self.viewport().height(), 0))
        bar.setPageStep(self.viewport().height())
        bar.setSingleStep(new.line // 4)
        bar.setValue(place)
        self.arranged.emit()

    def resizeEvent(self, event: QtGui.QResizeEvent) -> None:
        self.updateGeometries()

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        self.viewport().scroll(0, dy)

    def horizontalOffset(self) -> int:
        return 0

    def verticalOffset(self) -> int:
        return self.verticalScrollBar().value()

    def visualRect(self, index: AnyIndex) -> QRect:
        return QRect(*self._cell(index.row())) if 0 <= index.row() < len(self.ids) else QRect()

    def visualRegionForSelection(self, selection: QItemSelection) -> QtGui.QRegion:
        return QtGui.QRegion(self.viewport().rect())

    def indexAt(self, point: QPoint) -> QModelIndex:
        index = self.model().index(self._nearest(point), 0)
        return index if self.visualRect(index).contains(point) else QModelIndex()

    def scrollTo(self, index: AnyIndex, hint: object = None) -> None:
        if cell := self.visualRect(index):
            below = max(cell.bottom() + 1 - self.viewport().height(), 0)
            by = min(cell.top() - self.timeline.heading, below)
            if cell.top() < 0 or below:
                self.verticalScrollBar().setValue(self.verticalOffset() + by)

    def moveCursor(self, action: QListView.CursorAction, held: Qt.KeyboardModifier) -> QModelIndex:
        row, last = max(self.currentIndex().row(), 0), len(self.ids) - 1
        page = max(self.viewport().height() // self.timeline.line, 1)
        lines = {_Moves.MoveUp: -1, _Moves.MoveDown: 1, _Moves.MovePageUp: -page}
        lines[_Moves.MovePageDown] = page
        others = {_Moves.MoveHome: 0, _Moves.MoveEnd: last, _Moves.MoveLeft: row - 1}
        others[_Moves.MoveRight] = row + 1
        row = others.get(action, self.timeline.moved(row, lines.get(action, 0) * (last >= 0)))
        return self.model().index(min(max(row, 0), last), 0)

    def setSelection(self, span: QRect, how: QItemSelectionModel.SelectionFlag) -> None:
        ends = sorted(map(self._nearest, (span.topLeft(), span.bottomRight())))
        first, last = (self.model().index(row, 0) for row in ends)
        self.selectionModel().select(QItemSelection(first, last), how)

    def repaint_selection(self) -> None:
        rows, marked = self.visible_rows(), self.marked
        before, self.marked = marked[rows.start : rows.stop], self.selection_mask()
        for at in np.flatnonzero(before != self.marked[rows.start : rows.stop]).tolist():
            self.viewport().update(*self._cell(rows[at]))

    def heading_at(self, point: QPoint) -> range:
        """Return the rows under the heading at a point, if one is there."""
        timeline, y = self.timeline, point.y() + self.verticalOffset()
        period = timeline.period_at(y)
        is_on = y - timeline.tops[period] < timeline.heading
        return timeline.rows_of(period) if is_on else range(0)

    def paint_cells(self, event: QtGui.QPaintEvent) -> None:
        timeline, area, region, top = (
            self.timeline,
            event.rect(),
            event.region(),
            self.verticalOffset(),
        )
        first, last = top + area.top(), top + area.bottom()
        current = self.currentIndex().row() if self.hasFocus() else -1
        with QtGui.QPainter(self.viewport()) as painter:
            painter.fillRect(area, theme.colours().canvas)
            for period in range(timeline.period_at(first), timeline.period_at(last) + 1):
                if timeline.heading:
                    self._paint_heading(painter, period)
            for row in timeline.between(first, last):
                if region.intersects(QRect(*(cell := self._cell(row)))):
                    self.paint_row(painter, Box(*cell), row, row == current)

    def _paint_heading(self, painter: QtGui.QPainter, period: int) -> None:
        timeline, font, title = self.timeline, self.font(), self.periods.title(period)
        y, height = int(timeline.tops[period]) - self.verticalOffset(), timeline.heading - 3
        font.setWeight(QtGui.QFont.Weight.DemiBold)
        painter.setFont(font)
        painter.setPen(theme.colours().text)
        painter.drawText(5, y, self.width(), height, _LEFT, title)
        x = 17 + painter.fontMetrics().horizontalAdvance(title)
        painter.setFont(self.font())
        painter.setPen(theme.colours().muted)
        painter.drawText(
            x, y, self.width(), height, _LEFT, counted(len(timeline.rows_of(period)), "photo")
        )

    def _cell(self, row: int) -> tuple[int, int, int, int]:
        x, y = self.timeline.corner(row)
        return x, y - self.verticalOffset(), self.timeline.width, self.timeline.line

    def _nearest(self, point: QPoint) -> int:
        return self.timeline.nearest(point.x(), point.y() + self.verticalOffset())
