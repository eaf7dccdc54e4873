"""Neighbours side by side, with a mark on those that moved."""

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from phototagger.app.neighbours import Row
from phototagger.gui import theme
from phototagger.gui.qt_app import QtApp
from phototagger.gui.thumbnails import Box
from phototagger.gui.widgets.parts import ENTER, STRETCH, Line, across, down
from phototagger.gui.widgets.photo_list import PhotoList


class PhotoRow(PhotoList):
    visited = Signal(int)
    """With a photo that got a plain click, or Enter."""

    def __init__(self, app: QtApp, name: str, columns: int = 0) -> None:
        """Without a number of `columns`, the height sets the size of the photos."""
        super().__init__(app, name)
        self._columns = columns
        self.marks: dict[int, str] = {}
        self._plain_click = False
        self.setWrapping(False)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.clicked.connect(lambda: self._visit() if self._plain_click else None)

    def show_row(self, row: Row) -> None:
        if ([*row.captions.items()], row.marks) != ([*self.captions.items()], self.marks):
            self.marks = row.marks
            self.show_photos([*row.captions], row.captions)

    def paint_cell(self, painter: QPainter, cell: Box, row: int, selected: bool) -> Box | None:
        picture = super().paint_cell(painter, cell, row, selected)
        if picture and (mark := self.marks.get(int(self.ids[row]))):
            colours, metrics, fell = theme.colours(), painter.fontMetrics(), mark.startswith("↓")
            left, top, *_ = picture.inset(3)
            badge = QRectF(left, top, metrics.horizontalAdvance(mark) + 10, metrics.height() + 2)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colours.raised if fell else colours.accent))
            painter.drawRoundedRect(badge, 4, 4)
            painter.setPen(colours.text if fell else colours.on_accent)
            painter.drawText(badge, Qt.AlignmentFlag.AlignCenter, mark)
        return picture

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._plain_click = not event.modifiers() and event.button() == Qt.MouseButton.LeftButton
        super().mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER and self.currentIndex().isValid():
            self._visit()
        else:
            super().keyPressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        bar, turn = self.horizontalScrollBar(), event.angleDelta()
        bar.setValue(bar.value() - turn.y() - turn.x())

    def resizeEvent(self, event: QResizeEvent) -> None:
        height = self.viewport().height()
        width = self.viewport().width() // self._columns if self._columns else round(height * 1.1)
        self.setGridSize(QSize(width, height))
        super().resizeEvent(event)

    def _visit(self) -> None:
        self.visited.emit(int(self.ids[self.currentIndex().row()]))


class ComparedRows(QWidget):
    """Rows with titles, which scroll together."""

    visited = Signal(int)

    def __init__(self, app: QtApp, count: int, columns: int) -> None:
        super().__init__()
        self.rows = [PhotoRow(app, "Neighbours", columns) for _ in range(count)]
        self.titles = [Line(role="strong") for _ in self.rows]
        self.notes = [Line(role="muted") for _ in self.rows]
        self.setLayout(layout := down(gap=2))
        for row, title, note in zip(self.rows, self.titles, self.notes, strict=True):
            layout.addLayout(across(title, note, STRETCH, gap=12, margins=(5, 0)))
            layout.addWidget(row, 1)
            row.setSelectionMode(PhotoList.SelectionMode.NoSelection)
            row.visited.connect(self.visited)
            for other in self.rows:
                row.horizontalScrollBar().valueChanged.connect(other.horizontalScrollBar().setValue)
        self.setFocusProxy(self.rows[0])

    def show_rows(self, rows: dict[str, Row]) -> None:
        shown = [*rows.items()] or [("", Row({}, {}, ""))] * len(self.rows)
        for at, (title, row) in enumerate(shown):
            self.titles[at].setText(title)
            self.notes[at].setText(row.note)
            self.rows[at].setAccessibleName(title)
            self.rows[at].show_row(row)
