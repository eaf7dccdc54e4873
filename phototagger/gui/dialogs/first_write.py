"""A library's first write, which asks who is to read the tags and shows what will change."""

from collections import Counter
from typing import Any, NamedTuple

from PySide6.QtWidgets import QFormLayout, QWidget

from phototagger.core.log import explain
from phototagger.core.progress import Progress
from phototagger.core.records import Written
from phototagger.core.wording import CTRL, counted
from phototagger.gui import preferences
from phototagger.gui.dialogs.dialog import Dialog
from phototagger.gui.qt_app import QtApp
from phototagger.gui.widgets.parts import choice, paragraph, tip
from phototagger.gui.widgets.table import Table

_MOST_LISTED = 500
_INSIDE, _NEW, _UPDATED, _FAILS = (
    "Inside the photo",
    "New sidecar",
    "Its sidecar",
    "Cannot be written",
)
_COUNTS = {
    _INSIDE: ("photo", "will be changed inside"),
    _NEW: ("sidecar", "will be made"),
    _UPDATED: ("sidecar", "will be updated"),
    _FAILS: ("file", "cannot be written"),
}


class Program(NamedTuple):
    settings: dict[str, Any]
    advice: str


_PROGRAMS = {
    "Lightroom Classic": Program(
        {"embed": True, "sidecar_names": "IMG.xmp"},
        "Tags go inside JPEG, TIFF and PNG files, whose pictures stay as they are, and into IMG.xmp"
        " beside the others. In Lightroom, then choose Metadata ▸ Read Metadata from Files.",
    ),
    "digiKam": Program(
        {"embed": False, "sidecar_names": "IMG.ext.xmp"},
        "Tags go into IMG.ext.xmp beside each photo, and no photo is changed. Have digiKam read"
        " sidecars, then reread the metadata.",
    ),
    "darktable": Program(
        {"embed": False, "sidecar_names": "IMG.ext.xmp"},
        "Tags go into IMG.ext.xmp beside each photo, which keeps its edits, and no photo is"
        " changed. Have darktable look for updated XMP files at start.",
    ),
    "Another program, or none": Program(
        {},
        "Tags go where Settings says. Unless you chose otherwise there, that is an XMP sidecar"
        " beside each photo, and no photo is changed.",
    ),
}


def write_tags(parent: QWidget, app: QtApp) -> None:
    if preferences.has_written(app.library.folder):
        app.jobs.write()
    else:
        FirstWriteDialog(parent, app).open()


class FirstWriteDialog(Dialog):
    def __init__(self, parent: QWidget, app: QtApp) -> None:
        self._app, names = app, {name: name for name in _PROGRAMS}
        self.program = choice("Program", names, [*names][-1], lambda _: self._preview())
        self.advice, self.summary = paragraph(), paragraph(role="strong")
        self.files = Table("What will be written", "Photo", "Tags go to", narrow=150)
        self.files.setSelectionMode(Table.SelectionMode.NoSelection)
        form = QFormLayout(horizontalSpacing=20)
        form.addRow("Which program do you work with?", self.program)
        later = paragraph(
            f"Ratings and captions go along. From now on, {CTRL}S just writes, as Settings says."
        )
        parts = form, self.advice, self.summary, self.files, later
        super().__init__(parent, "Write tags to files", *parts, verb="Write")
        self.resize(640, 500)
        self.accepted.connect(self._write)
        self.finished.connect(lambda: app.files.drop("preview"))
        self._preview()

    @property
    def _chosen(self) -> Program:
        return _PROGRAMS[self.program.currentText()]

    def _preview(self) -> None:
        library, embed = self._app.library, self._chosen.settings.get("embed")

        def work(progress: Progress) -> list[tuple[Written, str]]:
            lines = library.write(embed=embed, dry_run=True, progress=progress)
            return [(line, _place(line)) for line in lines if line.status != "unchanged"]

        def failed(error: Exception) -> None:
            self.summary.setText(explain(error))

        self.advice.setText(self._chosen.advice)
        self.summary.setText("Working out what would be written…")
        self.files.clear()
        self.confirm.setEnabled(False)
        self._app.jobs.submit(work, self._show, failed=failed, key="preview", title="Looking")

    def _show(self, lines: list[tuple[Written, str]]) -> None:
        counts = Counter(place for _, place in lines)
        said = [
            f"{counted(counts[place], noun)} {fate}."
            for place, (noun, fate) in _COUNTS.items()
            if counts[place]
        ]
        self.summary.setText(" ".join(said) or "The files already hold all tags.")
        for line, place in sorted(lines, key=lambda each: each[1] != _FAILS)[:_MOST_LISTED]:
            item = self.files.add(None, str(line.path.relative_to(line.path.parent.parent)), place)
            item.setToolTip(0, tip(f"{line.path}\n{line.note or ''}".strip()))
        if more := len(lines[_MOST_LISTED:]):
            self.files.add(None, f"and {more:,} more")
        self.confirm.setEnabled(True)

    def _write(self) -> None:
        app, settings = self._app, self._chosen.settings
        preferences.remember_written(app.library.folder)
        app.edit(lambda: app.library.configure(**settings), app.jobs.write)


def _place(line: Written) -> str:
    if line.status == "failed":
        return _FAILS
    return _INSIDE if line.target == line.path else _UPDATED if line.target.exists() else _NEW
