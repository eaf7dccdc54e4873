"""The right-hand panel: the selection's preview, details, tags and suggestions."""

from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QWidget

from phototagger.gui.panels.chips import Chips
from phototagger.gui.panels.details import DetailsPanel
from phototagger.gui.panels.suggestions import SuggestionList
from phototagger.gui.panels.voters import VotersPanel
from phototagger.gui.qt_app import QtApp
from phototagger.gui.thumbnails import Box
from phototagger.gui.widgets.parts import (
    STRETCH,
    Line,
    across,
    down,
    frame,
    listen,
    paragraph,
    stack,
)
from phototagger.gui.widgets.tag_entry import TagEntry

_MOST_IN_PREVIEW = 6
_WITHOUT_PREVIEW = 420  # The least height that the rest needs.


class Inspector(QFrame):
    def __init__(self, app: QtApp) -> None:
        super().__init__()
        self.setAccessibleName("Selection")
        self._app, self.preview, self.details = app, _Preview(app), DetailsPanel(app)
        self.chips, self.entry = Chips(app), TagEntry(app, "Add a tag (T)…")
        self.suggestions, self.voters = SuggestionList(app), VotersPanel(app)
        heading = across(
            Line("SUGGESTED", "section"), STRETCH, Line("A accepts, X rejects", "small")
        )
        parts = (
            self.preview,
            self.details,
            self.chips,
            self.entry,
            heading,
            self.suggestions,
            self.voters,
        )
        body = frame(down(*parts, gap=6, margins=(12, 8), stretch=self.suggestions))
        self._pages = stack(paragraph("Select a photo to tag it.", centred=True), body)
        self.setLayout(down(self._pages))
        self.setProperty("role", "panel")
        self.setMinimumSize(300, 420)
        self.entry.entered.connect(app.confirm_on_selection)
        self.suggestions.pointed_at.connect(self.voters.show_for)
        listen(self, self._follow, app.selected, app.browser.moved)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.chips.setFixedHeight(max(self.height() // 280, 2) * self.chips.line)
        spare = (self.height() - _WITHOUT_PREVIEW) * 0.55
        self.preview.setFixedHeight(round(max(min(self.width() * 0.66, spare), 0)))

    def _follow(self) -> None:
        self._pages.setCurrentIndex(bool(self._app.selection))
        self.preview.setVisible(not self._app.browser.in_loupe)
        self.preview.update()


class _Preview(QWidget):
    def __init__(self, app: QtApp) -> None:
        super().__init__()
        self.setAccessibleName("Preview")
        self._app = app
        listen(self, self.update, app.pictures.arrived, app.changed)

    def paintEvent(self, event: QPaintEvent) -> None:
        app, shown = self._app, self._app.selection[:_MOST_IN_PREVIEW]
        rows = 1 if len(shown) < 4 else 2
        columns = max(-(-len(shown) // rows), 1)
        width, height = (self.width() + 4) / columns, (self.height() + 4) / rows
        with QPainter(self) as painter:
            for position, photo in enumerate(shown):
                row, column = divmod(position, columns)
                box = Box(column * width, row * height, width - 4, height - 4)
                app.pictures.paint(
                    painter, app.catalog.photos[photo].thumbnail, box, len(shown) > 1
                )
