"""What training learned: groups of photos, which tags it knows, and examples of what changed."""

from PySide6.QtCore import QSize
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QTabWidget, QWidget

from phototagger.app.pages.comparing import example_rows
from phototagger.app.views import MODEL
from phototagger.core.records import Training
from phototagger.core.wording import shown
from phototagger.gui.dialogs.plain_words import LCE, PRCA
from phototagger.gui.pages.groups import Groups
from phototagger.gui.qt_app import QtApp
from phototagger.gui.widgets.parts import Line, across, down, frame, listen, paragraph, stack
from phototagger.gui.widgets.photo_list import PhotoList
from phototagger.gui.widgets.photo_row import ComparedRows
from phototagger.gui.widgets.table import Table

_UNTRAINED = (
    "Nothing has been trained yet.\nTag twenty photos and it starts by itself, or press Train."
)
_GROUPS = f"{LCE} Open one to browse and tag it.\n{PRCA}"
_TAGS = "Quality is how early a tag's own photos are found. Double-click a tag to review it."
_EXAMPLES = (
    "Of the photos held out to test the training, these gained most."
    " Under each neighbour are the tags that it shares."
)
_KNOWN_WELL = 0.6


class ModelPage(QWidget):
    def __init__(self, app: QtApp) -> None:
        super().__init__()
        self.summary, self.tabs, self.groups = paragraph(role=""), QTabWidget(), Groups(app)
        self.known = Table("Tags that are known well", "Known well", "Examples", "Quality")
        self.needy = Table("Tags that need examples", "Need examples", "Examples", "Quality")
        self.examples, self.rows = (
            PhotoList(app, "Held-out photos"),
            ComparedRows(app, 2, columns=5),
        )
        self.hidden = Line(role="muted")
        self._app = app
        self._report: Training | None = None
        self._lay_out()
        for table in self.known, self.needy:
            table.itemActivated.connect(lambda *_, chosen=table: app.review.start(chosen.value))
        self.examples.picked.connect(self._show_example)
        self.rows.visited.connect(app.browser.show_similar)
        listen(self, self._load, app.inputs_changed)
        self.setFocusProxy(self.groups)

    def show_examples(self) -> None:
        self._app.browser.go(MODEL)
        self.tabs.setCurrentIndex(self.tabs.count() - 1)

    def showEvent(self, event: QShowEvent) -> None:
        self._load()

    def _lay_out(self) -> None:
        self.examples.setGridSize(QSize(170, 140))
        self.examples.setFixedWidth(184)
        self.examples.setSelectionMode(PhotoList.SelectionMode.SingleSelection)
        self.hidden.setContentsMargins(5, 0, 0, 0)
        for title, hint, body in (
            ("Groups", _GROUPS, across(self.groups)),
            ("Tags", _TAGS, across(self.known, self.needy, gap=24)),
            (
                "Examples",
                _EXAMPLES,
                across(self.examples, down(self.hidden, self.rows, stretch=self.rows)),
            ),
        ):
            self.tabs.addTab(
                frame(down(paragraph(hint), body, margins=(0, 8), stretch=body)), title
            )
        page = down(Line("What was learned", "title"), self.summary, self.tabs, margins=(12, 11))
        self._pages = stack(paragraph(_UNTRAINED, centred=True), frame(page))
        self.setLayout(down(self._pages))

    def _load(self) -> None:
        if self.isVisible():
            self._app.queries.submit(
                lambda _: self._app.library.last_training(), self._show, key="model"
            )

    def _show(self, report: Training | None) -> None:
        self._pages.setCurrentIndex(report is not None)
        if report is None or report is self._report:
            return
        self._report = report
        first = f" Its first suggestion is right {report.after or 0:.0%} of the time."
        self.summary.setText(report.summary() + first * (report.after is not None))
        self.groups.show_chunklets(report.chunklets)
        known = [tag for tag in report.tags if (tag.quality or 0) >= _KNOWN_WELL]
        needy = [tag for tag in report.tags if (tag.quality or 0) < _KNOWN_WELL]
        for table, tags in (self.known, known[::-1]), (self.needy, needy):
            table.clear()
            for tag in tags:
                quality = "too few" if tag.quality is None else f"{tag.quality:.0%}"
                table.add(tag.tag, shown(tag.tag), f"{tag.examples:,}", quality)
        self.examples.show_photos(photos := [each.photo for each in report.examples])
        self.examples.select_photos(photos[:1])
        self.tabs.setTabVisible(self.tabs.count() - 1, bool(photos))
        self._show_example()

    def _show_example(self) -> None:
        if self._report and (chosen := self.examples.selected_rows()):
            rows, about = example_rows(self._app.catalog, self._report.examples[chosen[0]])
            self.rows.show_rows(rows)
            self.hidden.setText(about)
