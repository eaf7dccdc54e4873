"""The grid of photos, which is where the selection is usually made."""

from collections.abc import Mapping

import numpy as np
from PySide6.QtCore import QItemSelectionModel, QSize, Qt
from PySide6.QtGui import QKeyEvent, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QListView

from phototagger.core.arrays import Ints
from phototagger.gui.qt_app import QtApp
from phototagger.gui.widgets.parts import ENTER, listen
from phototagger.gui.widgets.photo_list import PhotoList

_SMALLEST, _LARGEST = 90, 400


class Grid(PhotoList):
    def __init__(self, app: QtApp) -> None:
        super().__init__(app, "Photos")
        self.setDragDropMode(QListView.DragDropMode.DragOnly)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self._leading = False
        self.picked.connect(self._lead)
        self.doubleClicked.connect(lambda: app.browser.show_loupe())
        listen(self, self._follow, app.selected)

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

    def zoom(self, columns_fewer: int) -> None:
        width = self.viewport().width()
        columns = max(round(width / self.gridSize().width()) - columns_fewer, 1)
        self.app.prefer(cell=min(max(width // columns, _SMALLEST), _LARGEST))
        self._fit_columns()
        self.scrollTo(self.currentIndex())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER:
            self.app.browser.show_loupe()
        elif event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right) and not event.modifiers():
            self.app.browser.step(1 if event.key() == Qt.Key.Key_Right else -1)  # Also across rows.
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
        self.app.on_screen = self.app.selection[:1] + visible.tolist()
        super().paintEvent(event)

    def _fit_columns(self) -> None:
        room = max(self.viewport().width() - 2, _SMALLEST)
        width = room // max(round(room / max(self.app.preferences.cell, _SMALLEST)), 1)
        self.setGridSize(QSize(width, round(width * 0.78) + self.fontMetrics().height()))
        self.verticalScrollBar().setSingleStep(width // 5)

    def _lead(self) -> None:
        chosen, current = self.selected_photos(), self.currentIndex()
        is_chosen = self.selectionModel().isSelected(current)
        self._leading = True
        self.app.select(chosen, int(self.ids[current.row()]) if is_chosen else None)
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
        self.select_photos(self.app.selection)
