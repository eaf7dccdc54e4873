"""What an empty library shows."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QPushButton, QWidget

from phototagger.app import commands
from phototagger.gui import theme
from phototagger.gui.qt_app import QtApp
from phototagger.gui.widgets.parts import (
    STRETCH,
    Line,
    across,
    button,
    down,
    grid_of,
    listen,
    paragraph,
)

_PITCH = (
    "phototagger reads the keywords that your photos already have, learns what you mean by them,\n"
    "and suggests them for the rest. Your files are not changed unless you ask."
)
_OFFER = "Or bring your photos along with their tags, people, ratings and captions:"
_MOST_OFFERS = 4


class Welcome(QWidget):
    def __init__(self, app: QtApp) -> None:
        super().__init__()
        logo = QLabel(alignment=Qt.AlignmentFlag.AlignCenter)
        logo.setPixmap(theme.application_icon().pixmap(88))
        self.add = button("Add a folder of photos…", lambda: commands.add_folder(app), "primary")
        self.demo = button("Try the demo", lambda: commands.open_demo(app))
        self._catalogues, self._offers = app.catalogues, down(gap=6)
        self.offers: list[QPushButton] = []
        listen(self, self._offer, app.catalogues.updated)
        self.setFocusProxy(self.add)
        self.setLayout(
            down(
                STRETCH,
                logo,
                paragraph("Your own tags, from your own photos", "hero", centred=True),
                paragraph(_PITCH, centred=True),
                across(STRETCH, self.add, self.demo, STRETCH, margins=(0, 8)),
                paragraph("You can also drop a folder on this window.", "small", centred=True),
                self._offers,
                STRETCH,
                gap=12,
            )
        )

    def _offer(self) -> None:
        """Offer the catalogues of other programs, once they have been found."""
        if self.offers or not (found := self._catalogues.found[:_MOST_OFFERS]):
            return
        self.offers = [
            button(f"Import from {each.program}…", partial(self._catalogues.open, each.path))
            for each in found
        ]
        paths = (Line(str(each.path), "muted") for each in found)
        rows = grid_of(zip(self.offers, paths, strict=True), (12, 6))
        self._offers.addSpacing(24)
        self._offers.addWidget(paragraph(_OFFER, "", centred=True))
        self._offers.addLayout(across(STRETCH, rows, STRETCH, margins=(24, 6)))
