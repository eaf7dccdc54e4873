"""A view of thumbnails with captions. The grid, the strip and a review page all build on it."""

from collections.abc import Mapping, Sequence

import numpy as np
from PySide6.QtCore import (
    QItemSelection,
    QItemSelectionModel,
    QRectF,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QDrag, QFontMetrics, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from phototagger.core.arrays import Ints, Mask
from phototagger.gui import theme
from phototagger.gui.desktop import files_data
from phototagger.gui.qt_app import QtApp
from phototagger.gui.thumbnails import Box
from phototagger.gui.widgets.parts import listen
from phototagger.gui.widgets.play_mark import mark_on, paint_play_mark
from phototagger.gui.widgets.rating import paint_rating
from phototagger.gui.widgets.rows import AnyIndex, Rows

PHOTOS_MIME = "application/x-phototagger-selection"
_PADDING, _MOST_NAMES = 5, 8


class PhotoList(QListView):
    picked = Signal()
    """The user changed the selection."""

    def __init__(self, app: QtApp, name: str) -> None:
        super().__init__()
        self.app = app
        self.ids: Ints = np.empty(0, np.int64)
        self.captions: Mapping[int, str] = {}
        self.marked: Mask = np.zeros(0, bool)
        """Which rows are selected."""
        self._rows, self._by_user, self._lacks_pictures = Rows(self, self.description), False, False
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
        listen(self, self.repaint_soon, app.changed, app.details_loaded)
        listen(self, self._repaint_if_lacking, app.pictures.arrived)

    def show_photos(
        self, ids: Sequence[int] | Ints, captions: Mapping[int, str] | None = None
    ) -> None:
        self.ids, self.captions = np.asarray(ids, np.int64), captions or {}
        self.marked = np.zeros(len(self.ids), bool)
        self._rows.restart(len(self.ids))

    def repaint_soon(self) -> None:
        self.viewport().update()

    def selected_rows(self) -> list[int]:
        rows: list[int] = np.flatnonzero(self.marked).tolist()
        return rows

    def selected_photos(self) -> list[int]:
        photos: list[int] = self.ids[self.marked].tolist()
        return photos

    def selection_mask(self) -> Mask:
        selection = self.selectionModel().selection()  # As indexes, 200,000 would take seconds.
        marked = np.zeros(len(self.ids), bool)
        for span in map(selection.at, range(selection.count())):
            marked[span.top() : span.bottom() + 1] = True
        return marked

    def select_photos(self, photos: Sequence[int] | Ints) -> None:
        marked = np.pad(self.ids == photos[0] if len(photos) == 1 else np.isin(self.ids, photos), 1)
        selection, edges = QItemSelection(), np.flatnonzero(marked[1:] != marked[:-1])
        for first, end in edges.reshape(-1, 2).tolist():
            selection.select(self._rows.index(first), self._rows.index(end - 1))
        self._by_user = False
        self.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        self._by_user = True

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        self.repaint_selection()
        if self._by_user:
            self.picked.emit()

    def repaint_selection(self) -> None:
        self.marked = self.selection_mask()
        self.repaint_soon()

    def _repaint_if_lacking(self) -> None:
        if self._lacks_pictures:
            self._lacks_pictures = False
            self.repaint_soon()

    def caption(self, photo: int) -> tuple[str, bool]:
        """Return the text under a photo, and whether it is worth the stronger colour."""
        if text := self.captions.get(photo) or ", ".join(self.app.catalog.names_on(photo)):
            return text, True
        photos = self.app.catalog.photos
        return photos.path(photo).stem if photo in photos else "", False

    def description(self, row: int) -> str:
        """Return the text of a tooltip, and for a screen reader."""
        photo, photos = int(self.ids[row]), self.app.catalog.photos
        name = photos.path(photo).name if photo in photos else ""
        return "\n".join(dict.fromkeys([name, self.caption(photo)[0]]))

    def paintEvent(self, event: QPaintEvent) -> None:
        self.caption_font = self.font()
        self.caption_font.setPointSizeF(self.caption_font.pointSizeF() * 0.9)
        self._metrics = QFontMetrics(self.caption_font, self)
        missed = self.app.pictures.misses
        self.paint_cells(event)
        self._lacks_pictures |= self.app.pictures.misses > missed

    def paint_cells(self, event: QPaintEvent) -> None:
        super().paintEvent(event)

    def paint_row(self, painter: QPainter, cell: Box, row: int, has_focus: bool) -> None:
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(self.caption_font)
        self.paint_cell(painter, cell, row, self.marked[row])
        if has_focus:
            colours, selected = theme.colours(), self.marked[row]
            pen = (colours.accent, 2.5) if selected else (colours.muted, 1)
            painter.setPen(QPen(QColor(pen[0]), pen[1]))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(QRectF(*cell.inset(1.5)), 7, 7)
        painter.restore()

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
        text = self._fitted(text, width)
        painter.drawText(x, y + height - line, width, line + 4, Qt.AlignmentFlag.AlignCenter, text)
        if picture:
            paint_rating(painter, picture, self.app.details_of(photo))
            if file and photos.clip(photo):
                paint_play_mark(painter, mark_on(picture), is_live=not file.video)
        return picture

    def _fitted(self, text: str, width: int) -> str:
        """Shorten a list by whole names, and count those that are left out."""
        names = text.split(", ")
        for kept in range(min(len(names), _MOST_NAMES), 0, -1):
            more = f" +{len(names) - kept}" * (kept < len(names))
            if self._metrics.horizontalAdvance(short := ", ".join(names[:kept]) + more) <= width:
                return short
        room = width - self._metrics.horizontalAdvance(more)
        return self._metrics.elidedText(names[0], Qt.TextElideMode.ElideMiddle, room) + more

    def startDrag(self, actions: Qt.DropAction) -> None:
        """Drag the selection: on to a tag in the sidebar, or as files into another program."""
        drag, data = QDrag(self), files_data(self.app)
        data.setData(PHOTOS_MIME, b"")
        drag.setMimeData(data)
        drag.setPixmap(theme.icon("photos").pixmap(32))
        drag.exec(Qt.DropAction.CopyAction)


class _Cell(QStyledItemDelegate):
    def __init__(self, view: PhotoList) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: AnyIndex) -> QSize:
        return self._view.gridSize()

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: AnyIndex) -> None:
        rect, has_focus = option.rect, bool(option.state & QStyle.StateFlag.State_HasFocus)
        cell = Box(rect.x(), rect.y(), rect.width(), rect.height())
        self._view.paint_row(painter, cell, index.row(), has_focus)
