"""The model of a list whose view paints the rows itself."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import (
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    QSignalBlocker,
    QStringListModel,
    Qt,
)

from phototagger.gui.widgets.parts import tip

AnyIndex = QModelIndex | QPersistentModelIndex


class Rows(QStringListModel):
    """Qt counts the rows itself, without the call into Python for each that stalls a large grid."""

    def __init__(self, view: QObject, describe: Callable[[int], str]) -> None:
        """`describe` gives a row's text for its tooltip, and for a screen reader."""
        super().__init__(view)
        self._describe = describe

    def restart(self, rows: int) -> None:
        """Reset to this many rows, without converting a string for each as `setStringList` does."""
        self.beginResetModel()
        with QSignalBlocker(self):
            held = self.rowCount()
            # Either does nothing for a count below 1. Qt inserts singly, so only at 0 is it quick.
            self.insertRows(0, rows - held)
            self.removeRows(rows, held - rows)
        self.endResetModel()

    def data(self, index: AnyIndex, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role not in (Qt.ItemDataRole.AccessibleTextRole, Qt.ItemDataRole.ToolTipRole):
            return None
        text = self._describe(index.row())
        return tip(text) if role == Qt.ItemDataRole.ToolTipRole else text
