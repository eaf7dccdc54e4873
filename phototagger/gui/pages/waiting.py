"""“To review”: the tags that have suggestions waiting, and the way into a review."""

from PySide6.QtGui import QColor, QShowEvent
from PySide6.QtWidgets import QWidget

from phototagger.app.actions import ACTIONS
from phototagger.app.views import WAITING
from phototagger.core.wording import shown
from phototagger.gui import theme
from phototagger.gui.dialogs.bulk import BulkDialog
from phototagger.gui.qt_app import QtApp
from phototagger.gui.widgets.parts import (
    STRETCH,
    Line,
    across,
    button,
    down,
    frame,
    listen,
    paragraph,
)
from phototagger.gui.widgets.table import Table
from phototagger.gui.widgets.tag_entry import TagEntry

_MOST_SUBJECTS = 40


class WaitingPage(QWidget):
    def __init__(self, app: QtApp) -> None:
        super().__init__()
        self.entry, self.note = TagEntry(app, "Type a tag to review, old or new…"), paragraph()
        self.list = Table("Tags to review", "Tag", "", "Likely photos", narrow=130)
        self._app, self._learner = app, app.learner
        self._subjects: dict[str, int] = {}
        bulk = button(ACTIONS["bulk"].caption, lambda: BulkDialog(self, app).open())
        self.dismiss = button("Never offer this subject", self._dismiss)
        heading = across(Line(WAITING.title, "title"), STRETCH, self.dismiss, bulk)
        column = frame(down(heading, self.entry, self.note, self.list, gap=12, margins=(12, 8)))
        column.setMaximumWidth(720)
        self.setLayout(across(column))
        self.setFocusProxy(self.entry)
        self.entry.entered.connect(lambda tags: app.review.start(tags[0]))
        self.entry.finished.connect(self.list.setFocus)
        for picked in self.list.itemClicked, self.list.itemActivated:
            picked.connect(lambda: app.review.start(self.list.value) if self.isVisible() else None)
        self.list.currentItemChanged.connect(self._offer_to_dismiss)
        listen(self, self._fill, app.learner.surveyed)
        listen(self, self._find_subjects, app.inputs_changed, app.replayed)

    def showEvent(self, event: QShowEvent) -> None:
        self._find_subjects()
        self._fill()

    def _offer_to_dismiss(self) -> None:
        self.dismiss.setVisible(self.list.value in self._subjects)

    def _dismiss(self) -> None:
        subject = self.list.value
        self._app.edit(lambda: self._app.library.set_never_suggest(subject), self._find_subjects)

    def _find_subjects(self) -> None:
        def keep(subjects: dict[str, int]) -> None:
            self._subjects = dict([*subjects.items()][:_MOST_SUBJECTS])
            self._fill()

        if self.isVisible():
            self._app.queries.submit(
                lambda _: self._app.library.starter_subjects(), keep, key="subjects"
            )

    def _fill(self) -> None:
        if not self.isVisible():
            return
        waiting = self._learner.survey.waiting() if self._learner.survey else {}
        place = max(self.list.currentIndex().row(), 0)
        self.list.clear()
        groups = (waiting, "", "tag"), (self._subjects, "starter vocabulary", "untagged")
        for counts, basis, glyph in groups:
            for tag, count in counts.items():
                item = self.list.add(tag, shown(tag), basis, f"{count:,}")
                item.setIcon(0, theme.icon(glyph, "muted"))
                item.setForeground(1, QColor(theme.colours().muted))
        self.list.go_to(place)
        self._offer_to_dismiss()
        if self._learner.is_surveying:
            self.note.setText("Looking through the library. The counts follow when that ends.")
        elif waiting or self._subjects:
            self.note.setText("Pick a tag to see its likeliest photos, a page at a time.")
        else:
            self.note.setText(
                "No likely suggestion is waiting. Type any tag to look for its photos."
            )
