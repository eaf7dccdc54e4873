"""What an empty library shows."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QWidget

from phototagger.app import commands
from phototagger.gui import theme
from phototagger.gui.qt_app import QtApp
from phototagger.gui.widgets.parts import STRETCH, across, button, down, paragraph

_PITCH = (
    "phototagger reads the keywords that your photos already have, learns what you mean by them,\n"
    "and suggests them for the rest. Your files are not changed unless you ask."
)


class Welcome(QWidget):
    def __init__(self, app: QtApp) -> None:
        super().__init__()
        logo = QLabel(alignment=Qt.AlignmentFlag.AlignCenter)
        logo.setPixmap(theme.application_icon().pixmap(88))
        self.add = button("Add a folder of photos…", lambda: commands.add_folder(app), "primary")
        self.demo = button("Try the demo", lambda: commands.open_demo(app))
        self.setFocusProxy(self.add)
        self.setLayout(
            down(
                STRETCH,
                logo,
                paragraph("Your own tags, from your own photos", "hero", centred=True),
                paragraph(_PITCH, centred=True),
                across(STRETCH, self.add, self.demo, STRETCH, margins=(0, 8)),
                paragraph("You can also drop a folder on this window.", "small", centred=True),
                STRETCH,
                gap=12,
            )
        )
