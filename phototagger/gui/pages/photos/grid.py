"""The grid of photos, which is where the selection is usually made."""

import numpy as np
from PySide6.QtCore import QItemSelectionModel, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QListView

from phototagger.app.browser import Listing
from phototagger.gui.desktop import play
from phototagger.gui.pages.photos.timeline_view import TimelineView
from phototagger.gui.qt_app import QtApp
from phototagger.gui.thumbnails import Box
from phototagger.gui.widgets.parts import ENTER, listen
from phototagger.gui.widgets.play_mark import mark_on


class Grid(TimelineView):
    def __init__(self, app: QtApp) -> None:
        super().__init__(app, "Photos")
        self.setDragDropMode(QListView.DragDropMode.DragOnly)
        self.setViewportMargins(7, 0, 0, 0)
        self._leading = self._on_heading = False
        self._marks: dict[int, Box] = {}
        """Where each play mark was last painted, within its cell."""
        self._pressed_mark: int | None = None
        self.picked.connect(self._lead)
        self.doubleClicked.connect(lambda: app.browser.show_loupe())
        listen(self, self._follow, app.selected)

    def show_listing(self, listing: Listing, keep_place: bool) -> None:
        same_periods = np.array_equal(listing.periods.starts, self.periods.starts)
        self.periods, self.captions = listing.periods, listing.captions
        if keep_place and same_periods and np.array_equal(listing.ids, self.ids):
            return
        place, bar = self.verticalOffset() if keep_place else 0, self.verticalScrollBar()
        dated = Qt.ScrollBarPolicy.ScrollBarAlwaysOff  # The scrubber stands in for it.
        self.setVerticalScrollBarPolicy(
            dated if len(self.periods.starts) else Qt.ScrollBarPolicy.ScrollBarAlwaysOn
        )
        if keep_place and len(listing.ids) == len(self.ids):  # As an import learns their dates.
            self.ids = listing.ids
        else:
            self.show_photos(listing.ids, listing.captions)
        self.doItemsLayout()
        self._follow()
        bar.setValue(place)

    def set_cell(self, width: int) -> None:
        self.app.prefer(cell=width)
        self.doItemsLayout()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER:
            self.app.browser.show_loupe()
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """A click on a heading selects its photos, and with Ctrl or Shift adds them."""
        rows = self.heading_at(event.position().toPoint())
        self._on_heading, self._pressed_mark = bool(rows), self._mark_under(event)
        if rows:
            kept = self.app.selection if event.modifiers() else []
            self.app.select([*dict.fromkeys(self.ids[rows.start : rows.stop].tolist() + kept)])
        else:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not self._on_heading:
            super().mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if not self._on_heading:
            super().mouseReleaseEvent(event)
        pressed, self._pressed_mark = self._pressed_mark, None
        if pressed == self._mark_under(event):
            play(self.app, pressed)

    def paint_cell(self, painter: QPainter, cell: Box, row: int, selected: bool) -> Box | None:
        picture, photo = super().paint_cell(painter, cell, row, selected), int(self.ids[row])
        if picture and self.app.catalog.photos.clip(photo):
            within = picture._replace(x=picture.x - cell.x, y=picture.y - cell.y)
            self._marks[photo] = mark_on(within)
        return picture

    def paintEvent(self, event: QPaintEvent) -> None:
        rows = self.visible_rows()
        self.app.on_screen = self.app.selection[:1] + self.ids[rows.start : rows.stop].tolist()
        super().paintEvent(event)

    def _mark_under(self, event: QMouseEvent) -> int | None:
        """Return the photo whose play mark a plain click is on."""
        index = self.indexAt(point := event.position().toPoint())
        if not index.isValid() or event.modifiers() or event.button() != Qt.MouseButton.LeftButton:
            return None
        point -= self.visualRect(index).topLeft()
        mark = self._marks.get(photo := int(self.ids[index.row()]))
        return photo if mark and mark.holds(point.x(), point.y()) else None

    def _lead(self) -> None:
        current = self.currentIndex().row()
        is_chosen = current >= 0 and self.marked[current]
        self._leading = True
        self.app.select(self.ids[self.marked], int(self.ids[current]) if is_chosen else None)
        self._leading = False

    def _follow(self) -> None:
        """Show a selection that was made elsewhere."""
        if self._leading:
            return
        if self.app.anchor in self.ids:
            current = self.model().index(self.app.browser.row, 0)
            self.selectionModel().setCurrentIndex(
                current, QItemSelectionModel.SelectionFlag.NoUpdate
            )
        self.select_photos(self.app.selected_ids)
