"""“Accept everything above 95%”, after showing how much that is and the least certain of it."""

from heapq import merge

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QCheckBox, QScrollArea, QSpinBox, QWidget

from phototagger.core.records import Guess, HeadingGuesses
from phototagger.core.tags import parse_tag
from phototagger.core.wording import counted, percent
from phototagger.gui.dialogs.dialog import Dialog
from phototagger.gui.qt_app import QtApp
from phototagger.gui.widgets.parts import (
    STRETCH,
    Line,
    across,
    down,
    frame,
    listen,
    literal,
    paragraph,
)
from phototagger.gui.widgets.photo_list import PhotoList

_SHOWN = 15
_CELL = QSize(150, 112)
_CAVEAT = "They are listed under “Unchecked”, and are not learned from until you check them."


class BulkDialog(Dialog):
    def __init__(self, parent: QWidget, app: QtApp) -> None:
        self.threshold = QSpinBox(minimum=50, maximum=99, value=95, suffix="%")
        self.threshold.setAccessibleName("Least confidence")
        self.summary, self.sample = paragraph(role=""), PhotoList(app, "The least certain photos")
        question = across(Line("Accept every suggestion above", "title"), self.threshold, STRETCH)
        self.headings: dict[str, QCheckBox] = {}
        self._column = down(gap=4)
        scrolled = QScrollArea(widgetResizable=True)
        scrolled.setWidget(frame(down(self._column, STRETCH)))
        scrolled.setFixedHeight(100)
        parts = question, scrolled, self.summary, self.sample, paragraph(_CAVEAT)
        super().__init__(parent, "Accept in bulk", *parts, verb="Accept")
        self._app, self._learner = app, app.learner
        self._groups: list[HeadingGuesses] | None = None
        self._guesses: list[Guess] = []
        self.sample.setGridSize(_CELL)
        self.sample.setFixedSize(5 * _CELL.width() + 4, 3 * _CELL.height())
        self.sample.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.sample.setSelectionMode(PhotoList.SelectionMode.NoSelection)
        self.threshold.valueChanged.connect(self._count)
        self.accepted.connect(self._accept_all)
        listen(self, self._count, app.learner.surveyed, app.changed)
        app.learner.want_survey()
        self._count()

    def _count(self) -> None:
        survey = self._learner.survey if self._learner.is_current else None
        self._groups = survey.by_heading(self.threshold.value() / 100) if survey else None
        for earlier in self.headings.values():
            earlier.hide()
        for place, group in enumerate(self._groups or ()):
            if not (box := self.headings.get(group.heading)):
                box = self.headings[group.heading] = QCheckBox()
                box.setChecked(True)
                box.toggled.connect(self._show)
            box.setText(literal(group.summary()))
            self._column.insertWidget(place, box)
            box.show()
        self._show()

    def _show(self) -> None:
        kept = (each for each in self._groups or () if self.headings[each.heading].isChecked())
        self._guesses = [*merge(*(each.guesses for each in kept), key=lambda g: g.confidence)]
        captions: dict[int, str] = {}
        for guess in self._guesses:
            if len(captions) < _SHOWN:
                captions.setdefault(
                    guess.photo, f"{percent(guess.confidence)}  {parse_tag(guess.tag)[-1]}"
                )
        self.sample.show_photos(list(captions), captions)
        self.confirm.setEnabled(bool(self._guesses))
        tags, photos = len(self._guesses), len({guess.photo for guess in self._guesses})
        if self._groups is None:
            self.summary.setText("Looking through the library…")
        elif tags:
            self.summary.setText(
                f"That is {counted(tags, 'tag')} on {counted(photos, 'photo')}."
                " These are the least certain:"
            )
        elif self._groups:
            self.summary.setText("Every heading is left out.")
        else:
            self.summary.setText("No suggestion is that sure. Only trained confidence counts here.")

    def _accept_all(self) -> None:
        library, guesses = self._app.library, self._guesses
        self._app.edit(lambda: f"Accepted {counted(library.accept_unseen(guesses), 'suggestion')}.")
