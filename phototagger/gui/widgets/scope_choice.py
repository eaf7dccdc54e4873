"""The choice of which photos a review is limited to."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox

from phototagger.gui.qt_app import QtApp
from phototagger.gui.widgets.parts import name_it


class ScopeChoice(QComboBox):
    def __init__(self, app: QtApp) -> None:
        super().__init__(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.setMaximumWidth(220)
        self._review = review = app.review
        name_it(self, "Where to look. Open a folder, search or select photos first to limit it.")
        self.activated.connect(lambda at: review.limit_to(review.scopes[at]))

    def showEvent(self, event: QShowEvent) -> None:
        self.clear()
        self.addItems([each.title for each in self._review.scopes])
        self.setCurrentText(self._review.scope.title)
