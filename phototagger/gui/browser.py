"""The middle of the window: a heading over the grid or the loupe."""

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QStackedWidget, QWidget

from phototagger.core.wording import counted
from phototagger.gui import sources
from phototagger.gui.errors import explain
from phototagger.gui.grid import Grid
from phototagger.gui.loupe import Loupe
from phototagger.gui.session import Session
from phototagger.gui.sources import Listing, Source
from phototagger.gui.widgets import STRETCH, Line, across, button, down, frame, named, paragraph

_SORTS = {"date": "By date", "name": "By name", "confidence": "By confidence"}
_ADVICE = {
    sources.UNCHECKED: "Accepted unseen. They teach nothing until you check them (C).",
    sources.MISSING: "Plug the drive in and rescan (F5), or relocate the folder.",
    sources.RECENT: "Select one to change its decisions.",
}


class Browser(QWidget):
    survey_wanted = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.source = sources.ALL
        self.grid, self.loupe = Grid(session), Loupe(session)
        self.title, self.count = Line(role="title"), Line(role="muted")
        self.empty = paragraph(centred=True)
        self.sort = named(QComboBox(), "Sort")
        self.describe = button(
            "Search by looks", lambda: self.open(sources.described(self.source.text))
        )
        self._session, self._typed = session, False
        self._views = QStackedWidget()
        for view in self.grid, self.loupe, self.empty:
            self._views.addWidget(view)
        for sort, text in _SORTS.items():
            self.sort.addItem(text, sort)
        self.sort.setCurrentIndex(max(self.sort.findData(session.preferences.sort), 0))
        heading = frame(
            across(self.title, self.count, STRETCH, self.describe, self.sort, margins=(12, 0))
        )
        heading.setFixedHeight(44)
        self.grid.setViewportMargins(7, 0, 0, 0)
        self.setLayout(down(heading, self._views, gap=0))

        self.grid.opened.connect(self.show_loupe)
        self.loupe.stepped.connect(self.grid.step)
        self.sort.activated.connect(self._sort)
        session.changed.connect(self._refresh)
        session.selected.connect(self._update_heading)

    @property
    def in_loupe(self) -> bool:
        return self._views.currentWidget() is self.loupe

    def open(self, source: Source) -> None:
        self.source, self._typed = source, source.kind == "typed"
        if source.kind == "doubtful" or self.sort.currentData() == "confidence":
            self.survey_wanted.emit()
        self._load(fresh=True)

    def surveyed(self) -> None:
        if self.source.kind == "doubtful" or (
            self.sort.currentData() == "confidence"
            and not len(self._session.selection) > 1
            and self.grid.currentIndex().row() <= 0
        ):
            self._load(fresh=not len(self.grid.ids) or self.source.kind != "doubtful")

    def show_grid(self) -> None:
        had_focus = any(each.hasFocus() for each in (self.grid, self.loupe, self.empty))
        self._views.setCurrentWidget(self.grid if len(self.grid.ids) else self.empty)
        if had_focus:
            self.take_focus()

    def show_loupe(self) -> None:
        if self._session.anchor:
            self._views.setCurrentWidget(self.loupe)
            self.take_focus()

    def take_focus(self) -> None:
        (self._views.currentWidget() or self.grid).setFocus()

    def _sort(self) -> None:
        self._session.prefer(sort=self.sort.currentData())
        self.open(self.source)

    def _refresh(self) -> None:
        if self._session.queries.has("listing"):
            return
        if self.source.kind == "query" and (
            self.sort.currentData() != "confidence" or not len(self.grid.ids)
        ):
            self._load(fresh=False)
        else:
            self._show(Listing(self.source, self.grid.ids, self.grid.captions), fresh=False)

    def _load(self, fresh: bool) -> None:
        session, source, sort = self._session, self.source, self.sort.currentData()
        shown, catalog = self.grid.ids, session.catalog

        def work(_: object) -> Listing:
            found = sources.listing(session.index, source, sort)
            if fresh or source.kind != "query" or sort == "confidence" or not source.text:
                return found
            # A photo that was just tagged stays in "Untagged", so that nothing moves.
            everything = sources.listing(session.index, sources.ALL, sort).ids
            return found._replace(ids=everything[np.isin(everything, np.append(found.ids, shown))])

        def done(found: Listing) -> None:
            self._show(found, fresh)
            if session.catalog is not catalog:
                self._refresh()

        def failed(error: Exception) -> None:
            self._show(Listing(source._replace(when_empty=explain(error)), shown[:0]), fresh)

        session.queries.submit(work, done, failed=failed, key="listing")

    def _show(self, found: Listing, fresh: bool) -> None:
        session = self._session
        self.source = found.source
        ids, was_empty = session.catalog.photos.remaining(found.ids), not len(self.grid.ids)
        self.grid.replace_photos(ids, found.captions, keep_place=not fresh)
        self.empty.setText(
            "Looking for photos…"
            if session.files.has("import") and self.source == sources.ALL
            else self.source.when_empty
        )
        if fresh or was_empty:
            session.select(ids[:1].tolist())
        if fresh or not self.in_loupe or not session.anchor:
            self.show_grid()
        self._update_heading()

    def _update_heading(self) -> None:
        chosen, settings = len(self._session.selection), self._session.catalog.settings
        parts = (
            counted(len(self.grid.ids), "photo"),
            f"{chosen:,} selected" * (chosen > 1),
            _ADVICE.get(self.source),
        )
        self.title.setText(self.source.title)
        self.count.setText("  ·  ".join(filter(None, parts)))
        self.sort.setVisible(self.source.kind == "query")
        self.describe.setVisible(
            self._typed and self.source.kind == "query" and settings.descriptor == "siglip"
        )
