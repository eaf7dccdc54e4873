"""The grid of photos, which is where the selection is usually made."""

from collections.abc import Mapping

import numpy as np
from PySide6.QtCore import QItemSelectionModel, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QListView

from phototagger.core.arrays import Ints
from phototagger.gui.photo_list import PhotoList
from phototagger.gui.session import Session

_SMALLEST, _LARGEST = 90, 400


class Grid(PhotoList):
    opened = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session, "Photos")
        self.setDragDropMode(QListView.DragDropMode.DragOnly)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self._leading = False
        self.picked.connect(self._lead)
        self.doubleClicked.connect(self.opened)
        session.selected.connect(self._follow)

    def replace_photos(self, ids: Ints, captions: Mapping[int, str], keep_place: bool) -> None:
        if keep_place and np.array_equal(ids, self.ids):
            return
        place = self.verticalScrollBar().value() if keep_place else 0
        if keep_place and len(ids) == len(self.ids):  # As an import learns their dates.
            self.ids, self.captions = ids, captions
            self.repaint_soon()
        else:
            self.show_photos(ids, captions)
            self.doItemsLayout()
        self._follow()
        self.verticalScrollBar().setValue(place)

    def step(self, by: int) -> None:
        if len(self.ids):
            self.go_to(min(max(self.currentIndex().row() + by, 0), len(self.ids) - 1))

    def go_to(self, row: int) -> None:
        self.session.select([int(self.ids[row])])

    def next_untagged(self) -> None:
        tagged = self.session.catalog.decisions.tagged.take(self.ids, mode="clip")
        if len(rows := np.flatnonzero(~tagged)):
            self.go_to(rows[np.searchsorted(rows, self.currentIndex().row(), "right") % len(rows)])
        else:
            self.session.said.emit("Every photo here has a tag.")

    def zoom(self, columns_fewer: int) -> None:
        width = self.viewport().width()
        columns = max(round(width / self.gridSize().width()) - columns_fewer, 1)
        self.session.prefer(cell=min(max(width // columns, _SMALLEST), _LARGEST))
        self._fit_columns()
        self.scrollTo(self.currentIndex())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.opened.emit()
        elif event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right) and not event.modifiers():
            self.step(1 if event.key() == Qt.Key.Key_Right else -1)  # Also across rows.
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_columns()
        super().resizeEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        cell, view = self.gridSize(), self.viewport()
        columns = max(view.width() // cell.width(), 1)
        first = self.verticalScrollBar().value() // cell.height() * columns
        visible = self.ids[first : first + (view.height() // cell.height() + 2) * columns]
        self.session.on_screen = self.session.selection[:1] + visible.tolist()
        super().paintEvent(event)

    def _fit_columns(self) -> None:
        room = max(self.viewport().width() - 2, _SMALLEST)
        width = room // max(round(room / max(self.session.preferences.cell, _SMALLEST)), 1)
        self.setGridSize(QSize(width, round(width * 0.78) + self.fontMetrics().height()))
        self.verticalScrollBar().setSingleStep(width // 5)

    def _lead(self) -> None:
        chosen, current = self.selected_photos(), self.currentIndex()
        is_chosen = self.selectionModel().isSelected(current)
        self._leading = True
        self.session.select(chosen, int(self.ids[current.row()]) if is_chosen else None)
        self._leading = False

    def _follow(self) -> None:
        """Show a selection that was made elsewhere."""
        if self._leading:
            return
        if (row := self.row_of(self.session.anchor)) is not None:
            current = self.model().index(row, 0)
            self.selectionModel().setCurrentIndex(
                current, QItemSelectionModel.SelectionFlag.NoUpdate
            )
        self.select_photos(self.session.selection)
