"""The right-hand panel: the selection's preview, its tags and its suggestions."""

from PySide6.QtCore import QLocale, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QStackedLayout, QWidget

from phototagger.core.tags import State
from phototagger.gui.chips import Chips
from phototagger.gui.session import Session
from phototagger.gui.suggestions import Suggestions
from phototagger.gui.tag_entry import TagEntry
from phototagger.gui.thumbnails import Box
from phototagger.gui.widgets import STRETCH, Line, across, down, frame, paragraph, tip
from phototagger.snapshot.photos import PhotoFile

_MOST_IN_PREVIEW = 6


class Inspector(QFrame):
    finished_typing = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setAccessibleName("Selection")
        self.name, self.details = Line(role="strong"), Line(role="small")
        self.chips, self.suggestions = Chips(session), Suggestions(session)
        self.entry = TagEntry(session, "Add a tag…")
        self._session, self._preview = session, _Preview(session)
        heading = across(
            Line("SUGGESTED", "section"), STRETCH, Line("A accepts, X rejects", "small")
        )
        body = down(
            self._preview,
            down(self.name, self.details, gap=0),
            self.chips,
            self.entry,
            heading,
            self.suggestions,
            margins=(12, 10),
        )
        body.setStretchFactor(self.suggestions, 1)
        self._pages = QStackedLayout(self)
        self._pages.addWidget(paragraph("Select a photo to tag it.", centred=True))
        self._pages.addWidget(frame(body))
        self.setProperty("role", "panel")
        self.setMinimumWidth(300)
        self.entry.entered.connect(self._add)
        session.selected.connect(self._describe)
        session.changed.connect(self._describe)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.chips.set_lines(max(self.height() // 240, 2))
        self._preview.setFixedHeight(round(min(self.width() * 0.72, self.height() * 0.3)))

    def _add(self, tags: list[str]) -> None:
        if tags:
            self._session.decide_selection(tags, State.CONFIRMED)
        else:
            self.finished_typing.emit()

    def _describe(self) -> None:
        selection, photos = self._session.selection, self._session.catalog.photos
        self._pages.setCurrentIndex(bool(selection))
        self._preview.update()
        if len(selection) == 1:
            self.name.setText(photos.path(selection[0]).name)
            self.details.setText(_details(photos.files(selection[0])))
            self._preview.setToolTip(
                tip("\n".join(file.path for file in photos.files(selection[0])))
            )
        else:
            self.name.setText(f"{len(selection):,} photos")
            self.details.setText("Changes apply to all of them.")
            self._preview.setToolTip("")


def _details(files: list[PhotoFile]) -> str:
    file, locale = files[0], QLocale()
    parts = [
        "Missing" * file.missing,
        file.problem,
        file.width and f"{file.width} × {file.height}",
        file.size
        and locale.formattedDataSize(file.size, 1, QLocale.DataSizeFormat.DataSizeSIFormat),
        file.taken_at and file.taken_at.isoformat(" ", "minutes"),
        "with RAW" * (not file.raw and any(each.raw for each in files)),
    ]
    return "  ·  ".join(str(part) for part in parts if part)


class _Preview(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setAccessibleName("Preview")
        self._session = session
        session.pictures.arrived.connect(self.update)

    def paintEvent(self, event: QPaintEvent) -> None:
        session, shown = self._session, self._session.selection[:_MOST_IN_PREVIEW]
        rows = 1 if len(shown) < 4 else 2
        columns = max(-(-len(shown) // rows), 1)
        width, height = (self.width() + 4) / columns, (self.height() + 4) / rows
        with QPainter(self) as painter:
            for position, photo in enumerate(shown):
                row, column = divmod(position, columns)
                box = Box(column * width, row * height, width - 4, height - 4)
                session.pictures.paint(
                    painter, session.catalog.photos[photo].thumbnail, box, len(shown) > 1
                )
