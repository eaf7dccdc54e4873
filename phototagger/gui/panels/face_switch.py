"""The switch for faces, with what they store, or with what this computer lacks for them."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from phototagger.app import commands
from phototagger.app.people import WHAT_IS_STORED
from phototagger.gui.qt_app import QtApp
from phototagger.gui.widgets.parts import STRETCH, across, button, down, listen, paragraph


class FaceSwitch(QWidget):
    def __init__(self, app: QtApp, centred: bool = False) -> None:
        super().__init__()
        self._scan = scan = app.face_scan
        self.on = button("Turn faces on", scan.start, "primary" * centred)
        self.folder = button("From a folder…", lambda: commands.faces_on_from_folder(app))
        self.off = button("Turn faces off…", lambda: commands.turn_faces_off(app))
        self._download = paragraph(
            "The first time, a model of 27 MB is downloaded.", "small", centred
        )
        self.folder.setToolTip("Turn faces on with model files that you already have.")
        self.missing = paragraph(role="", centred=centred)
        self.missing.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        stored = paragraph(WHAT_IS_STORED, "muted" if centred else "small", centred)
        buttons = across(*[STRETCH] * centred, self.on, self.folder, self.off, STRETCH)
        parts = stored, self.missing, buttons, self._download
        self.setLayout(down(*parts, gap=16 if centred else 6))
        listen(self, self._show, scan.updated)
        self._show()

    def _show(self) -> None:
        scan = self._scan
        missing = (scan.status and scan.status.missing) or ""
        self.missing.setText(missing)
        self.missing.setVisible(bool(missing))
        if self.on.hasFocus() and (scan.is_running or scan.is_on):
            self.setFocus()  # Or Qt would pass it on to some other part of the window.
        self.off.setVisible(scan.is_on)
        self._download.setVisible(not (scan.is_on or missing))
        for each in self.on, self.folder:
            each.setVisible(not scan.is_on)
            each.setEnabled(not missing and not scan.is_running)
