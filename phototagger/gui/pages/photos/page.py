"""A heading over the grid or the loupe."""

from PySide6.QtWidgets import QWidget

from phototagger.core.wording import counted
from phototagger.gui.pages.enlarged import Enlarged
from phototagger.gui.pages.photos.grid import Grid
from phototagger.gui.pages.photos.outlines import FaceLoupe
from phototagger.gui.pages.photos.scrubber import Scrubber
from phototagger.gui.panels.query_chips import QueryChips
from phototagger.gui.qt_app import QtApp
from phototagger.gui.widgets.parts import (
    STRETCH,
    Line,
    across,
    button,
    choice,
    down,
    frame,
    listen,
    paragraph,
    size_slider,
    stack,
)


class PhotosPage(QWidget):
    def __init__(self, app: QtApp) -> None:
        super().__init__()
        self._app, self._browser = app, app.browser
        self.grid, self.loupe, self.empty = Grid(app), FaceLoupe(app), paragraph(centred=True)
        self.title, self.count = Line(role="title"), Line(role="muted")
        sorts = app.library.sorts() | {"confidence": "Surest suggestions first"}
        self.sort = choice("Sort", sorts, app.preferences.order, app.browser.sort_by)
        self.cell = size_slider(app.preferences.cell, self.grid.set_cell)
        self.enlarged = Enlarged(app, self)
        self.scrubber = Scrubber(self.grid)
        self._timeline = frame(across(self.grid, self.scrubber, gap=0))
        self._timeline.setFocusProxy(self.grid)
        self.reading = QueryChips(app)
        self._views = stack(self._timeline, self.loupe, self.empty)
        self.outlines = button(
            "", lambda: app.prefer(outlines=not app.preferences.outlines), "quiet"
        )
        self.draw = button("Draw a face", self.loupe.start_drawing, "quiet")
        tools = self.draw, self.outlines, self.cell, self.sort
        heading = across(self.title, self.count, STRETCH, *tools, margins=(12, 0))
        (bar := frame(heading)).setFixedHeight(40)
        self.heading = frame(down(bar, self.reading, gap=0))
        self.setLayout(down(self.heading, self._views, gap=0, stretch=self._views))
        listen(self, self._show, app.browser.listed)
        listen(self, self._update, app.browser.moved, app.selected, app.judged, app.inputs_changed)
        self._update()

    def zoom(self, steps: int) -> None:
        if self._browser.in_loupe:
            self.loupe.zoom_by(steps)
        else:
            self.cell.setValue(self.grid.width() // max(self.grid.timeline.columns - steps, 1))

    def actual_size(self) -> None:
        self._browser.show_loupe()
        self.loupe.toggle_zoom()

    def _show(self, fresh: bool) -> None:
        self.grid.show_listing(self._browser.listing, keep_place=not fresh)
        self.empty.setText(self._browser.when_empty)
        self._update()

    def _update(self) -> None:
        view, chosen = self._browser.listing.view, len(self._app.selection)
        had_focus = self.hasFocus()
        listed = self._timeline if len(self.grid.ids) else self.empty
        self._views.setCurrentWidget(current := self.loupe if self._browser.in_loupe else listed)
        self.setFocusProxy(current)
        if had_focus:
            current.setFocus()
        parts = counted(len(self.grid.ids), "photo"), f"{chosen:,} selected" * (chosen > 1)
        if self._browser.in_loupe:
            parts = f"{self._browser.row + 1:,} of {parts[0]}", parts[1]
        self.title.setText(view.title)
        hint = f"judged by {self._app.judged_by}" if self._app.judged_by else view.kind.hint
        self.count.setText("  ·  ".join(filter(None, [*parts, hint])))
        is_sorted = self._browser.listing.order or self._app.preferences.order == "confidence"
        self.outlines.setText("Hide faces" if self._app.preferences.outlines else "Show faces")
        for each in self.draw, self.outlines:
            each.setVisible(self._browser.in_loupe and self._app.face_scan.is_on)
        self.cell.setVisible(not self._browser.in_loupe)
        self.sort.setVisible(
            view.query is not None and bool(is_sorted) and not self._browser.in_loupe
        )
