"""LCE's chunklets, as named groups of photos. A click opens one."""

from PySide6.QtCore import QModelIndex, QSize, Qt
from PySide6.QtGui import QPainter, QResizeEvent

from phototagger.app.views import View
from phototagger.core.records import Chunklet
from phototagger.gui import theme
from phototagger.gui.qt_app import QtApp
from phototagger.gui.thumbnails import Box
from phototagger.gui.widgets.photo_list import PhotoList

_WIDTH, _COLUMNS, _ROWS = 250, 3, 2


class Groups(PhotoList):
    """Its ids are positions in the list of chunklets."""

    def __init__(self, app: QtApp) -> None:
        super().__init__(app, "Groups of photos")
        self._chunklets: list[Chunklet] = []
        self.setSelectionMode(PhotoList.SelectionMode.SingleSelection)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.clicked.connect(self._open)
        self.activated.connect(self._open)

    def show_chunklets(self, chunklets: list[Chunklet]) -> None:
        self._chunklets = chunklets
        self.show_photos(range(len(chunklets)))

    def description(self, row: int) -> str:
        chunklet = self._chunklets[row]
        related = "; ".join(self._chunklets[other].name for other in chunklet.related)
        return chunklet.name + f"\nGoes with: {related}" * bool(related)

    def paint_cell(self, painter: QPainter, cell: Box, row: int, selected: bool) -> None:
        chunklet, photos, metrics = (
            self._chunklets[row],
            self.app.catalog.photos,
            self.fontMetrics(),
        )
        x, y, width, height = map(int, cell.inset(8))
        wide, high = width // _COLUMNS, (height - metrics.height() - 4) // _ROWS
        files = [*filter(None, map(photos.get, chunklet.photos))][: _COLUMNS * _ROWS]
        for at, file in enumerate(files):
            box = Box(
                x + at % _COLUMNS * wide, y + height - (_ROWS - at // _COLUMNS) * high, wide, high
            )
            self.app.pictures.paint(painter, file.thumbnail, box.inset(1))
        painter.setPen(theme.colours().text)
        painter.setFont(self.font())
        name = metrics.elidedText(chunklet.name, Qt.TextElideMode.ElideRight, width)
        painter.drawText(x + 1, y + metrics.ascent(), name)

    def resizeEvent(self, event: QResizeEvent) -> None:
        room = max(self.viewport().width() - 2, _WIDTH)
        width = room // round(room / _WIDTH)
        self.setGridSize(QSize(width, width // 2 + self.fontMetrics().height() + 18))
        super().resizeEvent(event)

    def _open(self, index: QModelIndex) -> None:
        row = index.row()
        self.app.browser.go(View("chunklet", f"{row + 1}. {self._chunklets[row].name}"))
