"""The right-hand panel: the selection's preview, its tags and its suggestions."""

from PySide6.QtCore import QLocale
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QWidget

from phototagger.gui.panels.chips import Chips
from phototagger.gui.panels.suggestions import SuggestionList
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
    tip,
)
from phototagger.gui.widgets.tag_entry import TagEntry
from phototagger.library import Catalog

_MOST_IN_PREVIEW = 6


class Inspector(QFrame):
    def __init__(self, app: QtApp) -> None:
        super().__init__()
        self.setAccessibleName("Selection")
        self.name, self.details = Line(role="strong"), Line(role="small")
        self.chips, self.suggestions = Chips(app), SuggestionList(app)
        self.entry = TagEntry(app, "Add a tag…")
        self._app, self._preview = app, _Preview(app)
        keys = Line("A accepts, X rejects", "small")
        about = self._preview, down(self.name, self.details, gap=0), self.chips, self.entry
        offered = across(Line("SUGGESTED", "section"), STRETCH, keys), self.suggestions
        body = frame(down(*about, *offered, margins=(12, 10), stretch=self.suggestions))
        self._pages = stack(paragraph("Select a photo to tag it.", centred=True), body)
        self.setLayout(down(self._pages))
        self.setProperty("role", "panel")
        self.setMinimumWidth(300)
        self.entry.entered.connect(app.confirm_on_selection)
        listen(self, self._describe, app.selected, app.changed)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.chips.set_lines(max(self.height() // 240, 2))
        self._preview.setFixedHeight(round(min(self.width() * 0.72, self.height() * 0.3)))

    def _describe(self) -> None:
        selection, photos = self._app.selection, self._app.catalog.photos
        self._pages.setCurrentIndex(bool(selection))
        self._preview.update()
        if len(selection) == 1:
            self.name.setText(photos.path(selection[0]).name)
            self.details.setText(_details(self._app.catalog, selection[0]))
            self._preview.setToolTip(
                tip("\n".join(file.path for file in photos.files(selection[0])))
            )
        else:
            self.name.setText(f"{len(selection):,} photos")
            self.details.setText("Changes apply to all of them.")
            self._preview.setToolTip("")


def _details(catalog: Catalog, photo: int) -> str:
    file, *others = catalog.photos.files(photo)
    size = QLocale().formattedDataSize(file.size or 0, 1, QLocale.DataSizeFormat.DataSizeSIFormat)
    parts = [
        "Missing" * file.missing,
        file.problem,
        file.width and f"{file.width} × {file.height}",
        file.size and size,
        file.taken_at and file.taken_at.isoformat(" ", "minutes"),
        "with RAW" * (not file.raw and any(each.raw for each in others)),
    ]
    return "  ·  ".join(str(part) for part in parts if part)


class _Preview(QWidget):
    def __init__(self, app: QtApp) -> None:
        super().__init__()
        self.setAccessibleName("Preview")
        self._app = app
        listen(self, self.update, app.pictures.arrived)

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
