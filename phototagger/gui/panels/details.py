"""What the selected photo's files say. Its rating and caption can be changed here."""

from datetime import time

from PySide6.QtCore import QLocale, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from phototagger.core.records import Photo
from phototagger.gui.qt_app import QtApp
from phototagger.gui.widgets.parts import ENTER, Line, across, down, listen, tip
from phototagger.gui.widgets.rating import LabelDot, Stars
from phototagger.library import Catalog


class DetailsPanel(QWidget):
    def __init__(self, app: QtApp) -> None:
        super().__init__()
        self._app = app
        self.name, self.label, self.stars = Line(role="strong"), LabelDot(), Stars()
        self.caption, self.lines = Caption(app), [Line(role="small") for _ in range(4)]
        heading = across(self.name, self.label, self.stars, gap=6, stretch=self.name)
        self.setLayout(down(heading, self.caption, *self.lines, gap=1))
        self.stars.chosen.connect(app.rate)
        listen(self, self._show, app.selected, app.changed, app.details_loaded)

    def _show(self) -> None:
        app, lines = self._app, ["Changes apply to all of them.", "", "", ""]
        name, rating, label, caption = f"{len(app.selection):,} photos", 0, None, None
        if len(app.selection) == 1:
            photo = app.catalog.record(app.selection[0])
            name, rating, label = photo.title or photo.path.name, photo.rating, photo.label
            lines, caption = _facts(app.catalog, photo), photo.caption or ""
        elif app.selection and app.catalog.details.is_loaded:
            ratings = app.catalog.details.ratings[app.selected_ids]
            rating = int(ratings[0]) if (ratings == ratings[0]).all() else 0
        self.name.setText(name)
        self.stars.show_rating(rating)
        self.label.show_label(label)
        self.caption.stand_for(app.selection, caption)
        for line, text in zip(self.lines, lines, strict=True):
            line.setText(text)


class Caption(QLineEdit):
    """Leaving it saves what was typed, on the photos that it was typed for. Esc discards it."""

    finished = Signal()

    def __init__(self, app: QtApp) -> None:
        super().__init__(maxLength=1 << 24)
        self.setAccessibleName("Caption")
        self._app, self._saved = app, ""
        self._photos: list[int] = []
        self.setProperty("role", "flat")
        self.editingFinished.connect(self.save)

    @property
    def is_typed_in(self) -> bool:
        return self.isModified()

    def stand_for(self, photos: list[int], caption: str | None) -> None:
        if photos != self._photos:
            self.save()
        if not self.isModified():
            self._photos, self._saved = photos, caption or ""
            self.setPlaceholderText("Caption them all…" if caption is None else "Add a caption…")
            self.setToolTip(tip(caption) if caption else "")
            if self.text() != self._saved:
                self._restore()

    def save(self) -> None:
        if self.isModified() and self.text() != self._saved:
            self._saved = self.text()
            self._app.set_caption(self._saved, self._photos)
        self.setModified(False)

    def clear(self) -> None:
        self._restore()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        super().keyPressEvent(event)
        if event.key() in ENTER:
            self.finished.emit()

    def _restore(self) -> None:
        self.setText(self._saved)
        self.setCursorPosition(0)


def _facts(catalog: Catalog, photo: Photo) -> list[str]:
    file, *others = catalog.photos.files(photo.id)
    size = QLocale().formattedDataSize(file.size or 0, 1, QLocale.DataSizeFormat.DataSizeSIFormat)
    raw = "with RAW" * (not file.raw and any(each.raw for each in others))
    live = "Live Photo" * (not file.video and any(each.video for each in others))
    length = file.video and _length(catalog.details.of(photo.id).get("length"))
    pixels = file.width and f"{file.width} × {file.height}"
    lines = [
        _joined(_when(photo), _where(photo)),
        _joined(photo.camera, photo.lens),
        _joined(length, photo.exposure, pixels, live),
        _joined(
            "Missing" * file.missing,
            file.problem,
            f"In {photo.path.parent.name}",
            photo.title and photo.path.name,
            file.size and size,
            raw,
        ),
    ]
    return sorted(lines, key=lambda line: not line)


def _length(seconds: str | None) -> str:
    if not seconds:
        return "Video"
    minutes, rest = divmod(max(1, round(float(seconds))), 60)
    hours, minutes = divmod(minutes, 60)
    return f"Video, {hours}:{minutes:02}:{rest:02}" if hours else f"Video, {minutes}:{rest:02}"


def _when(photo: Photo) -> str:
    if not (taken := photo.taken_at):
        return "No date"
    day = f"{taken.day} {taken:%B} {taken.year}"
    return day if taken.time() == time.min else f"{day}, {taken:%H:%M}"  # Midnight is no time.


def _where(photo: Photo) -> str | None:
    if photo.place or not photo.position:
        return photo.place
    north, east = photo.position
    return f"{abs(north):.3f}° {'NS'[north < 0]}, {abs(east):.3f}° {'EW'[east < 0]}"


def _joined(*parts: object) -> str:
    return "  ·  ".join(str(part) for part in parts if part)
