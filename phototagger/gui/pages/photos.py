"""A heading over the grid or the loupe."""

from PySide6.QtWidgets import QWidget

from phototagger.core.wording import counted
from phototagger.gui.pages.grid import Grid
from phototagger.gui.pages.loupe import Loupe
from phototagger.gui.panels.query_chips import QueryChips
from phototagger.gui.qt_app import QtApp
from phototagger.gui.widgets.parts import (
    STRETCH,
    Line,
    across,
    choice,
    down,
    frame,
    listen,
    paragraph,
    stack,
)

_SORTS = {"date": "By date", "name": "By name", "confidence": "By confidence"}


class PhotosPage(QWidget):
    def __init__(self, app: QtApp) -> None:
        super().__init__()
        self._app, self._browser = app, app.browser
        self.grid, self.loupe, self.empty = Grid(app), Loupe(app), paragraph(centred=True)
        self.title, self.count = Line(role="title"), Line(role="muted")
        self.sort = choice("Sort", _SORTS, app.preferences.sort, app.browser.sort_by)
        self.reading = QueryChips(app)
        self._views = stack(self.grid, self.loupe, self.empty)
        heading = across(self.title, self.count, STRETCH, self.sort, margins=(12, 0))
        (bar := frame(heading)).setFixedHeight(44)
        self.grid.setViewportMargins(7, 0, 0, 0)
        self.setLayout(down(bar, self.reading, self._views, gap=0))
        listen(self, self._show, app.browser.listed)
        listen(self, self._update, app.browser.moved, app.selected, app.judged)
        self._update()

    def zoom(self, steps: int) -> None:
        self.loupe.zoom_by(steps) if self._browser.in_loupe else self.grid.zoom(steps)

    def actual_size(self) -> None:
        self._browser.show_loupe()
        self.loupe.toggle_zoom()

    def _show(self, fresh: bool) -> None:
        listing = self._browser.listing
        self.grid.replace_photos(listing.ids, listing.captions, keep_place=not fresh)
        self.empty.setText(self._browser.when_empty)
        self._update()

    def _update(self) -> None:
        view, chosen = self._browser.listing.view, len(self._app.selection)
        had_focus = self.hasFocus()
        listed = self.grid if len(self.grid.ids) else self.empty
        self._views.setCurrentWidget(current := self.loupe if self._browser.in_loupe else listed)
        self.setFocusProxy(current)
        if had_focus:
            current.setFocus()
        parts = counted(len(self.grid.ids), "photo"), f"{chosen:,} selected" * (chosen > 1)
        self.title.setText(view.title)
        hint = f"judged by {self._app.judged_by}" if self._app.judged_by else view.kind.hint
        self.count.setText("  ·  ".join(filter(None, [*parts, hint])))
        self.sort.setVisible(view.query is not None)
