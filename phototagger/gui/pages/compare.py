"""One photo above its neighbours, in rows to compare."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QWidget

from phototagger.gui.qt_app import QtApp
from phototagger.gui.widgets.parts import STRETCH, Line, across, button, down, listen, paragraph
from phototagger.gui.widgets.photo_list import PhotoList
from phototagger.gui.widgets.photo_row import ComparedRows

_PHOTO = QSize(170, 136)
_HINT = "Under each neighbour are the tags that it shares. Click one to go on from there."


class ComparePage(QWidget):
    def __init__(self, app: QtApp) -> None:
        super().__init__()
        self._app, self.photo, self.rows = (
            app,
            PhotoList(app, "The photo"),
            ComparedRows(app, 3, columns=7),
        )
        self.about = paragraph(role="")
        self.back = button("Previous photo", app.nearest.go_back)
        self.photo.setGridSize(_PHOTO)
        self.photo.setFixedSize(_PHOTO + QSize(2, 2))
        self.photo.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.photo.setEnabled(False)
        title = across(
            Line("Its neighbours", "title"), STRETCH, self.back, button("Done", app.browser.back)
        )
        words = down(title, self.about, paragraph(_HINT), STRETCH)
        heading = across(self.photo, words, stretch=words)
        self.setLayout(down(heading, self.rows, gap=0, margins=(8, 7), stretch=self.rows))
        self.setFocusProxy(self.rows)
        self.rows.visited.connect(app.nearest.visit)
        listen(self, self._show, app.comparison.loaded)

    def _show(self) -> None:
        app = self._app
        names = {photo: app.catalog.photos.path(photo).name for photo in filter(None, [app.anchor])}
        self.photo.show_photos([*names], names)
        self.about.setText(app.comparison.about)
        self.back.setEnabled(bool(app.nearest.trail))
        self.rows.show_rows(app.comparison.rows)
