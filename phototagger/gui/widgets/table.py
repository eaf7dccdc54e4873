"""A plain table: a wide first column, then narrow ones aligned to the right."""

from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

_VALUE = Qt.ItemDataRole.UserRole


class Table(QTreeWidget):
    def __init__(self, name: str, *headers: str, narrow: int = 76) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setHeaderLabels(headers)
        self.header().setStretchLastSection(False)
        self.header().setDefaultSectionSize(narrow)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        _align(self.headerItem())

    def add(self, value: object, *cells: str) -> QTreeWidgetItem:
        item = QTreeWidgetItem(self, cells)
        item.setData(0, _VALUE, value)
        _align(item)
        return item

    @property
    def value(self) -> Any:
        """What the current row stands for, if there is one."""
        return self.currentIndex().siblingAtColumn(0).data(_VALUE)

    def go_to(self, row: int) -> None:
        self.setCurrentIndex(self.model().index(row, 0))


def _align(item: QTreeWidgetItem) -> None:
    for column in range(1, item.columnCount()):
        item.setTextAlignment(column, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
