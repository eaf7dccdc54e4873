"""A review: its heading, its sheet of photos, and the button that confirms them."""

from PySide6.QtWidgets import QWidget

from phototagger.app.review import NO, YES
from phototagger.app.views import View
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
    stack,
)
from phototagger.gui.widgets.tag_entry import TagEntry

_KEYS = (
    "Click or Space: right up to here  ·  Right click or X: flip  ·  S: skip  ·  A: all  ·  N: none"
)


class ReviewPage(QWidget):
    def __init__(self, app: QtApp) -> None:
        super().__init__()
        self._review = review = app.review
        self.sheet, self.empty = ReviewSheet(app), paragraph(centred=True)
        self.title, self.status = Line(role="title"), Line(role="muted")
        self.entry = TagEntry(app, "Review another tag (T)…")
        self.confirm = button("Confirm", review.confirm, "primary")
        self._found, self._views = Meter("Share found", 90), stack(self.sheet, self.empty)
        self.entry.setFixedWidth(220)
        self.confirm.setMinimumWidth(250)
        done = button("Done", app.browser.back)
        parts = self.title, self._found, self.status, STRETCH, self.entry, done
        heading, body = across(*parts, gap=12, margins=(12, 7)), across(self._views, margins=(7, 0))
        footer = across(Line(_KEYS, "small"), STRETCH, self.confirm, margins=(12, 7))
        self.setLayout(down(heading, body, frame(footer, "panel"), gap=0))
        self.setFocusProxy(self.sheet)
        self.entry.entered.connect(lambda tags: review.start(tags[0]))
        self.entry.finished.connect(self.sheet.setFocus)
        listen(self, self._show, review.turned)
        listen(self, self._count_marks, review.marked)

    def _show(self) -> None:
        review = self._review
        self.title.setText(View("review", review.tag).title)
        self.status.setText(review.status)
        self._found.show_share(review.share_found)
        self.empty.setText(review.message)
        self._views.setCurrentWidget(self.empty if review.message else self.sheet)

    def _count_marks(self) -> None:
        marks = self._review.marks
        self.confirm.setEnabled(bool(marks))
        self.confirm.setText(f"Confirm {marks.count(YES)} right, {marks.count(NO)} wrong (Enter)")
