"""A review: its heading, its sheet of photos, and the button that confirms them."""

from PySide6.QtWidgets import QWidget

from phototagger.app.pages.review import NO, YES
from phototagger.app.views import View
from phototagger.gui.pages.enlarged import Enlarged
from phototagger.gui.pages.review_sheet import ReviewSheet
from phototagger.gui.qt_app import QtApp
from phototagger.gui.widgets.parts import (
    STRETCH,
    Line,
    Meter,
    across,
    button,
    down,
    frame,
    listen,
    paragraph,
    size_slider,
    stack,
)
from phototagger.gui.widgets.scope_choice import ScopeChoice
from phototagger.gui.widgets.tag_entry import TagEntry

_KEYS = "Click: right up to here · Badge or X: flip one · Z: enlarge · S: skip · A: all · N: none"
_VERDICTS = {YES: "right", NO: "wrong", None: "skipped"}


class ReviewPage(QWidget):
    def __init__(self, app: QtApp) -> None:
        super().__init__()
        self._review = review = app.review
        self.sheet, self.empty = ReviewSheet(app), paragraph(centred=True)
        self.title, self.status = Line(role="title"), Line(role="muted")
        self.entry = TagEntry(app, "Another tag (T)…")
        self.confirm = button("Confirm", review.confirm, "primary")
        self._found, self._views = Meter("Share found", 60), stack(self.sheet, self.empty)
        self.entry.setFixedWidth(170)
        self.confirm.setMinimumWidth(250)
        self.scope, self._keys, self._peek = ScopeChoice(app), Line(_KEYS, "small"), app.peek
        self.cell = size_slider(app.preferences.review_cell, review.resize)
        self.enlarged = Enlarged(app, self.sheet)
        done = button("Done", app.browser.back)
        parts = self.title, self.scope, self._found, self.status, STRETCH, self.entry, done
        heading, body = across(*parts, gap=12, margins=(12, 7)), across(self._views, margins=(7, 0))
        footer = across(self._keys, STRETCH, self.cell, self.confirm, margins=(12, 7))
        self.setLayout(down(heading, body, frame(footer, "panel"), gap=0))
        self.setFocusProxy(self.sheet)
        self.entry.entered.connect(lambda tags: review.start(tags[0]))
        self.entry.finished.connect(self.sheet.setFocus)
        listen(self, self._show, review.turned)
        listen(self, self._count_marks, review.marked, app.peek.changed)

    def zoom(self, steps: int) -> None:
        self.cell.setValue(round(self.cell.value() * 1.25**steps))

    def _show(self) -> None:
        review = self._review
        self.title.setText(View("review", review.tag).title)
        self.status.setText(review.status)
        self._found.show_share(review.share_found)
        self.empty.setText(review.message)
        self._views.setCurrentWidget(self.empty if review.message else self.sheet)

    def _count_marks(self) -> None:
        marks = self._review.marks
        enlarged = [
            its
            for each, its in zip(self._review.page, marks, strict=True)
            if each.id == self._peek.photo
        ]
        keys = "X: flip · Arrows: the next · Z or Esc: back"
        self._keys.setText(f"Marked as {_VERDICTS[enlarged[0]]} · {keys}" if enlarged else _KEYS)
        self.confirm.setEnabled(bool(marks))
        self.confirm.setText(f"Confirm {marks.count(YES)} right, {marks.count(NO)} wrong (Enter)")
