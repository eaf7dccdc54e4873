"""How the query was read, as chips that can be changed."""

from PySide6.QtWidgets import QWidget

from phototagger.gui.qt_app import QtApp


class QueryChips(QWidget):
    def __init__(self, app: QtApp) -> None:
        super().__init__()
        self.hide()
