"""Exporting the selection, or everything listed, to a folder."""

import os
from functools import partial
from pathlib import Path

import platformdirs
from PySide6.QtWidgets import QFormLayout, QLineEdit, QSpinBox, QWidget

from phototagger.app.views import ALL
from phototagger.core.records import Exported
from phototagger.core.wording import counted
from phototagger.gui.dialogs.dialog import Dialog, failure_list
from phototagger.gui.qt_app import QtApp
from phototagger.gui.widgets.parts import across, button, choice, paragraph

_USUAL_SIZE = 2048
_KINDS = {False: "The original files", True: "Resized JPEGs"}
_PROMISE = (
    "Each copy holds its tags, rating and caption, or has them in a sidecar. It also keeps the"
    " date, the camera and any GPS position. Nothing in the folder is overwritten."
)


class ExportDialog(Dialog):
    def __init__(self, parent: QWidget, app: QtApp) -> None:
        self._app, last, browser = app, app.preferences, app.browser
        listed = browser.listing.ids.tolist()
        sets = {"Selected": app.selection, "Everything listed": listed}
        self._sets = {name: photos for name, photos in sets.items() if photos}
        counts = {name: f"{name}: {counted(len(its), 'photo')}" for name, its in self._sets.items()}
        # A listing arrives with its first photo selected. After a search, all of it is meant.
        is_as_found = app.selection == listed[:1] and browser.view != ALL and not browser.in_loupe
        likely = "Everything listed" if is_as_found else "Selected"
        self.which = choice("Photos", counts, likely, lambda _: None)
        usual = platformdirs.user_pictures_path() / "Exported"
        self.folder = QLineEdit(last.export_folder or str(usual))
        self.folder.setAccessibleName("Folder")
        self.kind = choice("Copies", _KINDS, bool(last.export_size), lambda _: self._update())
        self.side = QSpinBox(minimum=16, maximum=30_000, singleStep=100, suffix=" pixels")
        self.side.setValue(last.export_size or _USUAL_SIZE)
        self.side.setAccessibleName("Long side")
        form = QFormLayout(horizontalSpacing=20, verticalSpacing=8)
        form.addRow("Photos", self.which)
        form.addRow("To the folder", across(self.folder, button("Choose…", self._choose_folder)))
        form.addRow("As", self.kind)
        form.addRow("Long side", self.side)
        super().__init__(parent, "Export", form, paragraph(_PROMISE), verb="Export")
        self.setMinimumWidth(540)
        self.folder.textChanged.connect(self._update)
        self.accepted.connect(self._export)
        self.folder.setFocus()
        self.folder.selectAll()
        self._update()

    def _update(self) -> None:
        self.side.setEnabled(bool(self.kind.currentIndex()))
        self.confirm.setEnabled(bool(self.folder.text().strip()))

    def _choose_folder(self) -> None:
        if folder := self._app.ask_path("folder", "The folder to export to"):
            self.folder.setText(str(folder))

    def _export(self) -> None:
        app, size = self._app, self.side.value() * self.kind.currentIndex()
        # A window has no working folder that its user would know.
        folder = Path.home() / os.path.expanduser(self.folder.text().strip())  # noqa: PTH111
        photos = [*self._sets.values()][self.which.currentIndex()]
        app.prefer(export_folder=str(folder), export_size=size)
        app.jobs.export(folder, photos, size or None, partial(_show_failures, self.parentWidget()))


def _show_failures(parent: QWidget | None, report: Exported) -> None:
    if report.failed:
        parts = paragraph(report.summary(), ""), failure_list(report.failed)
        dialog = Dialog(parent, "Not exported", *parts)
        dialog.resize(760, 420)
        dialog.show()
