"""A list of outings, the photos of those that are chosen, and one step to decide them all."""

from functools import partial

from PySide6.QtCore import QEvent, QObject, QSize, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget

from phototagger.app.pages.review import NO, YES
from phototagger.core.tags import State, parse_tag
from phototagger.core.wording import counted, percent, shown
from phototagger.gui.qt_app import QtApp
from phototagger.gui.widgets.parts import (
    STRETCH,
    Line,
    across,
    button,
    down,
    frame,
    listen,
    literal,
    paragraph,
    stack,
)
from phototagger.gui.widgets.photo_list import PhotoList
from phototagger.gui.widgets.table import Table
from phototagger.gui.widgets.tag_entry import TagEntry

_HINT = "Select several outings to decide them together, or some photos to decide only those."


class OutingsPage(QWidget):
    def __init__(self, app: QtApp) -> None:
        super().__init__()
        self._app, self._outings, self._town = app, app.outings, ""
        self.title, self.count, self.empty = Line(role="title"), Line(), paragraph(centred=True)
        self.folders = Line(role="muted")
        self.list = Table("Outings", "Began", "Photos", "", narrow=60)
        self.photos = PhotoList(app, "The photos of the chosen outings")
        self.entry = TagEntry(app, "Name a place or an event. Enter alone skips…")
        self.town = button("", lambda: self._decide(YES, [self._town]))
        self.yes = button("Yes (A)", partial(self._decide, YES), "primary")
        self.no = button("No (X)", partial(self._decide, NO))
        self.by_photo = button("Photo by photo", lambda: app.review.start(app.outings.tag, True))
        self._lay_out()
        for key, answer in ("A", self.yes), ("X", self.no):
            QShortcut(QKeySequence(key), self, answer.click)
        for each in self.list, self.photos:
            each.installEventFilter(self)
        self.entry.entered.connect(partial(self._decide, YES))
        self.entry.finished.connect(self._go_on)
        self.list.itemSelectionChanged.connect(self._show_photos)
        self.photos.picked.connect(self._count)
        listen(self, self._fill, app.outings.loaded)
        listen(self, self._show_answers, app.changed)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """A name that is typed after a click in a list goes to the field, not to the shortcuts."""
        if not (isinstance(event, QKeyEvent) and self.entry.isVisible() and event.text().isalnum()):
            return False
        if event.modifiers() not in Qt.KeyboardModifier.ShiftModifier:
            return False
        if event.type() == QEvent.Type.KeyPress:
            self.entry.setFocus()
            self.entry.keyPressEvent(event)
        event.accept()
        return True

    def _lay_out(self) -> None:
        self.list.setSelectionMode(Table.SelectionMode.ExtendedSelection)
        self.list.setFixedWidth(350)
        self.list.setColumnWidth(2, 140)
        self.photos.setGridSize(QSize(156, 134))
        answers = self.count, self.entry, self.town, self.yes, self.no, STRETCH
        self.entry.setMinimumWidth(340)
        right = down(across(*answers), self.folders, self.photos, Line(_HINT, "small"))
        self._views = stack(frame(across(self.list, right, gap=12)), self.empty)
        heading = across(self.title, STRETCH, self.by_photo)
        self.setLayout(down(heading, self._views, margins=(12, 8)))

    def _fill(self) -> None:
        outings, reviewing = self._outings, bool(self._outings.tag)
        self.title.setText(self._app.browser.view.title)
        self.empty.setText(outings.message)
        self.entry.setVisible(not reviewing)
        for each in self.yes, self.no, self.by_photo:
            each.setVisible(reviewing)
            each.setEnabled(reviewing)
        self.list.clear()
        self.list.headerItem().setText(2, "Confidence" if reviewing else "Near")
        for row, outing in enumerate(outings.listed):
            began = f"{outing.start.day} {outing.start:%b %Y, %H:%M}"
            self.list.add(row, began, f"{len(outing.photos):,}", self._note(row))
        self._views.setCurrentIndex(not outings.listed)
        self.list.go_to(0)
        self.setFocusProxy(self.list if reviewing else self.entry)
        if not self.window().focusWidget() or self.isAncestorOf(self.window().focusWidget()):
            self.setFocus()

    def _note(self, row: int) -> str:
        outing = self._outings.listed[row]
        if outing.town:
            return f"{parse_tag(outing.town)[-1]}?"
        return percent(outing.confidence or 0) if outing.calibrated else ""

    def _show_answers(self) -> None:
        for row, answer in self._outings.answers().items():
            if item := self.list.topLevelItem(row):
                item.setText(2, answer or self._note(row))
                (font := self.list.font()).setBold(bool(answer))
                item.setFont(2, font)

    def _rows(self) -> list[int]:
        return sorted(index.row() for index in self.list.selectionModel().selectedRows())

    def _show_photos(self) -> None:
        listed = self._outings.listed
        chosen = sorted((listed[r] for r in self._rows() if r < len(listed)), key=lambda o: o.start)
        self.photos.show_photos([photo for outing in chosen for photo in outing.photos])
        self._town = next((outing.town for outing in chosen if outing.town), "")
        self.town.setVisible(bool(self._town))
        self.town.setText(literal(f"Use “{shown(self._town)}”") if self._town else "")
        self._count()

    def _chosen(self) -> list[int]:
        return self.photos.selected_photos() or self.photos.ids.tolist()

    def _count(self) -> None:
        self.count.setText(f"{counted(len(self._chosen()), 'photo')}:")
        photos = self._app.catalog.photos
        sample = photos.remaining(self.photos.ids)[:: max(len(self.photos.ids) // 50, 1)]
        folders = dict.fromkeys(photos.path(photo).parent.name for photo in sample.tolist())
        self.folders.setText(f"In {', '.join(folders)}" * bool(folders))

    def _decide(self, state: State, tags: list[str] | None = None) -> None:
        self._outings.decide(self._rows(), self._chosen(), tags or [self._outings.tag], state)
        if not self.photos.selected_photos():
            self._go_on()

    def _go_on(self) -> None:
        if (row := max(self._rows(), default=-1) + 1) < len(self._outings.listed):
            self.list.go_to(row)
