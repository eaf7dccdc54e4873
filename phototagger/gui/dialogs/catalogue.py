"""The preview of another photo manager's catalogue, where its moved folders are pointed out."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QFrame, QScrollArea, QWidget

from phototagger.core.records import CatalogueReport
from phototagger.core.wording import counted
from phototagger.gui.dialogs.dialog import Dialog, failure_list
from phototagger.gui.qt_app import QtApp
from phototagger.gui.widgets.parts import (
    STRETCH,
    LayoutPart,
    Line,
    across,
    button,
    down,
    frame,
    listen,
    paragraph,
)

_FILES = "Catalogues (*.lrcat digikam4.db library.db photo.db)"
_CHOOSE = (
    "Choose digiKam's digikam4.db, darktable's library.db, Shotwell's photo.db, or Lightroom"
    " Classic's .lrcat."
)
_PROMISE = (
    "The catalogue is only read, and its program may stay open. What you decided here stands."
    " One undo takes back the tags, ratings and captions."
)
_MOST_ROWS = 30


class CatalogueDialog(Dialog):
    def __init__(self, parent: QWidget, app: QtApp) -> None:
        self._app, self._model = app, app.catalogues
        self._paths: list[Path] = []
        self.which = QComboBox(placeholderText="None was found in the usual places")
        self.which.setAccessibleName("Catalogue")
        self.which.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.which.activated.connect(lambda row: self._model.choose(self._paths[row]))
        self.summary = paragraph(role="")
        self.folders = QScrollArea(widgetResizable=True)
        self.folders.setFrameShape(QFrame.Shape.NoFrame)
        self.folders.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        choosing = across(self.which, button("Choose a file…", self._choose), stretch=self.which)
        parts = choosing, self.summary, self.folders, paragraph(_PROMISE)
        super().__init__(parent, "Import from another program", *parts, verb="Import")
        self.resize(760, 480)
        self.accepted.connect(self._model.start)
        self.rejected.connect(lambda: self._model.choose(None))
        listen(self, self._show, self._model.updated)
        self._show()

    def _show(self) -> None:
        model, preview = self._model, self._model.preview
        titles = {each.path: f"{each.program}: {each.path}" for each in model.found}
        if model.path:
            titles.setdefault(model.path, str(model.path))
        self._paths = [*titles]
        self.which.clear()
        self.which.addItems([*titles.values()])
        self.which.setCurrentIndex(self._paths.index(model.path) if model.path else -1)
        waiting = "Reading the catalogue…" if model.path else _CHOOSE
        self.summary.setText(preview.summary() if preview else model.problem or waiting)
        self.confirm.setEnabled(bool(preview and preview.adds_anything))
        if shown := self.folders.takeWidget():  # One of its buttons may be the caller.
            shown.deleteLater()
        self.folders.setWidget(frame(down(*self._rows(preview) if preview else (), STRETCH, gap=6)))

    def _rows(self, preview: CatalogueReport) -> list[LayoutPart]:
        def row(text: str, verb: str = "", old: str = "", new: Path | None = None) -> LayoutPart:
            line = Line(text)
            line.cut = Qt.TextElideMode.ElideMiddle
            pressed = partial(self._model.move, old, new) if new else partial(self._locate, old)
            return across(line, button(verb, pressed), stretch=line) if verb else line

        sections = {
            "Not found": [
                partial(row, f"{old}  ({counted(count, 'photo')})", "Locate…", old)
                for old, count in preview.not_found.items()
            ],
            "Perhaps moved, going by the names of the files": [
                partial(row, f"{old}  →  {new}", "Use this", old, new)
                for old, new in preview.proposed.items()
            ],
            "Moved": [
                partial(row, f"{old}  →  {new}", "Change…", old)
                for old, new in preview.remapped.items()
            ],
            "Photos are added from": [partial(row, str(each)) for each in preview.folders],
        }
        parts: list[LayoutPart] = []
        for title, rows in sections.items():
            if rows:
                parts += _heading(title), *(make() for make in rows[:_MOST_ROWS])
            if rows[_MOST_ROWS:]:
                parts.append(Line(f"and {len(rows) - _MOST_ROWS:,} more", "muted"))
        if left_out := preview.left_out:
            parts += _heading(f"Left out: {len(left_out):,}"), failure_list(left_out[:1000])
        return parts

    def _choose(self) -> None:
        if path := self._app.ask_path("file", "Choose a catalogue", _FILES):
            self._model.choose(path)

    def _locate(self, old: str) -> None:
        if new := self._app.ask_path("folder", f"Where is {old} now?"):
            self._model.move(old, new)


def _heading(text: str) -> Line:
    line = Line(text, "muted")
    line.setContentsMargins(0, 8, 0, 0)
    return line
