"""A view of thumbnails with captions. The grid, the strip and a review page all build on it."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import (
    QItemSelection,
    QItemSelectionModel,
    QMimeData,
    QModelIndex,
    QPersistentModelIndex,
    QRectF,
    QSignalBlocker,
    QSize,
    QStringListModel,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QDrag, QFontMetrics, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from phototagger.core.arrays import Ints, Mask
from phototagger.gui import theme
from phototagger.gui.qt_app import QtApp
from phototagger.gui.thumbnails import Box
from phototagger.gui.widgets.parts import listen, tip

PHOTOS_MIME = "application/x-phototagger-selection"
_AnyIndex = QModelIndex | QPersistentModelIndex
_PADDING = 5


class PhotoList(QListView):
    picked = Signal()
    """The user changed the selection."""

    def __init__(self, app: QtApp, name: str) -> None:
        super().__init__()
        self.app = app
        self.ids: Ints = np.empty(0, np.int64)
        self.captions: Mapping[int, str] = {}
        self._rows, self._by_user = _Rows(self), False
        self.setModel(self._rows)
        self.setItemDelegate(_Cell(self))
        self.setAccessibleName(name)
        self.setFlow(QListView.Flow.LeftToRight)
        self.setWrapping(True)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setUniformItemSizes(True)
        self.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setGridSize(QSize(120, 120))
        self._by_user = True
        listen(self, self.repaint_soon, app.pictures.arrived, app.changed)

    def show_photos(
        self, ids: Sequence[int] | Ints, captions: Mapping[int, str] | None = None
    ) -> None:
        self.ids, self.captions = np.asarray(ids, np.int64), captions or {}
        self._rows.restart(len(self.ids))

    def repaint_soon(self) -> None:
        self.viewport().update()

    def selected_rows(self) -> list[int]:
        rows: list[int] = np.flatnonzero(self._marked()).tolist()
        return rows

    def selected_photos(self) -> list[int]:
        photos: list[int] = self.ids[self._marked()].tolist()
        return photos

    def _marked(self) -> Mask:
        selection = self.selectionModel().selection()  # As indexes, 200,000 would take seconds.
        marked = np.zeros(len(self.ids), bool)
        for span in map(selection.at, range(selection.count())):
            marked[span.top() : span.bottom() + 1] = True
        return marked

    def select_photos(self, photos: Sequence[int]) -> None:
        marked = np.isin(self.ids, photos).astype(np.int8)
        selection, edges = QItemSelection(), np.flatnonzero(np.diff(marked, prepend=0, append=0))
        for first, end in edges.reshape(-1, 2).tolist():
            selection.select(self._rows.index(first), self._rows.index(end - 1))
        self._by_user = False
        self.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        self._by_user = True

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        self.repaint_soon()
        if self._by_user:
            self.picked.emit()

    def caption(self, photo: int) -> tuple[str, bool]:
        """Return the text under a photo, and whether it is worth the stronger colour."""
        if text := self.captions.get(photo) or ", ".join(self.app.catalog.names_on(photo)):
            return text, True
        photos = self.app.catalog.photos
        return photos.path(photo).name if photo in photos else "", False

    def description(self, row: int) -> str:
        """Return the text of a tooltip, and for a screen reader."""
        photo, photos = int(self.ids[row]), self.app.catalog.photos
        name = photos.path(photo).name if photo in photos else ""
        return "\n".join(dict.fromkeys([name, self.caption(photo)[0]]))

    def paintEvent(self, event: QPaintEvent) -> None:
        self.caption_font = self.font()
        self.caption_font.setPointSizeF(self.caption_font.pointSizeF() * 0.9)
        self._metrics = QFontMetrics(self.caption_font, self)
        super().paintEvent(event)

    def paint_cell(self, painter: QPainter, cell: Box, row: int, selected: bool) -> Box | None:
        """Return where the picture lies, if it has loaded."""
        photo, photos, colours = int(self.ids[row]), self.app.catalog.photos, theme.colours()
        file = photos.get(photo)
        if selected:
            painter.setPen(QPen(QColor(colours.accent), 1.5))
            painter.setBrush(QColor(colours.wash))
            painter.drawRoundedRect(QRectF(*cell.inset(1.5)), 7, 7)
        (text, strong), line = self.caption(photo), self._metrics.height()
        x, y, width, height = map(int, cell.inset(_PADDING))
        painter.setOpacity(painter.opacity() * (0.4 if file and file.missing else 1))
        box = Box(x, y, width, height - line)
        picture = self.app.pictures.paint(painter, file and file.thumbnail, box)
        painter.setOpacity(1)
        if file and file.missing:
            text = f"Missing · {text}"
        painter.setPen(colours.text if strong else colours.muted)
        text = self._metrics.elidedText(text, Qt.TextElideMode.ElideRight, width)
        painter.drawText(x, y + height - line + 1, width, line, Qt.AlignmentFlag.AlignCenter, text)
        return picture

    def startDrag(self, actions: Qt.DropAction) -> None:
        drag, data = QDrag(self), QMimeData()
        data.setData(PHOTOS_MIME, b"")
        drag.setMimeData(data)
        drag.setPixmap(theme.icon("photos").pixmap(32))
        drag.exec(Qt.DropAction.CopyAction)


class _Rows(QStringListModel):
    """Qt counts the rows itself, without the call into Python for each that stalls a large grid."""

    def __init__(self, view: PhotoList) -> None:
        super().__init__(view)
        self._view = view

    def restart(self, rows: int) -> None:
        """Reset to this many rows, without converting a string for each as `setStringList` does."""
        self.beginResetModel()
        with QSignalBlocker(self):
            held = self.rowCount()
            self.insertRows(held, rows - held)  # Either does nothing for a count below 1.
            self.removeRows(rows, held - rows)
        self.endResetModel()

    def data(self, index: _AnyIndex, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role not in (Qt.ItemDataRole.AccessibleTextRole, Qt.ItemDataRole.ToolTipRole):
            return None
        text = self._view.description(index.row())
        return tip(text) if role == Qt.ItemDataRole.ToolTipRole else text


class _Cell(QStyledItemDelegate):
    def __init__(self, view: PhotoList) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: _AnyIndex) -> QSize:
        return self._view.gridSize()

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: _AnyIndex) -> None:
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(self._view.caption_font)
        rect, states = option.rect, QStyle.StateFlag
        cell = Box(rect.x(), rect.y(), rect.width(), rect.height())
        self._view.paint_cell(
            painter, cell, index.row(), bool(option.state & states.State_Selected)
        )
        if option.state & states.State_HasFocus:
            painter.setPen(QPen(QColor(theme.colours().accent), 2.5))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(QRectF(*cell.inset(1.5)), 7, 7)
        painter.restore()
