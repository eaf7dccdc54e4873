"""What training found: how well it does, which tags need examples, and LCE's chunklets."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QWidget

from phototagger.core.records import Chunklet, Training
from phototagger.core.tags import parse_tag
from phototagger.core.wording import shown
from phototagger.gui.qt_app import QtApp
from phototagger.gui.widgets.parts import Line, across, down, frame, listen, paragraph, stack
from phototagger.gui.widgets.photo_list import PhotoList
from phototagger.gui.widgets.table import Table

_UNTRAINED = (
    "Nothing has been trained yet.\nTag twenty photos and it starts by itself, or press Train."
)
_FIGURES = (
    "First tag right, untrained",
    "First tag right, trained",
    "Photos learned from",
    "Confidence",
)


class ModelPage(QWidget):
    def __init__(self, app: QtApp) -> None:
        super().__init__()
        self.figures = [Line(role="hero") for _ in _FIGURES]
        self.summary = paragraph()
        self.tags = Table("Tags, those that most need examples first", "Tag", "Examples", "Quality")
        self.chunklets = Table("Chunklets", "Top tags", "Photos")
        self.related = Table("Related chunklets", "Related chunklets", "Photos")
        self.members = PhotoList(app, "Typical photos of the chunklet")
        self._app = app
        self._report: Training | None = None
        self.members.setGridSize(QSize(112, 98))
        self.related.setFixedHeight(5 * (self.fontMetrics().height() + 8))
        cards = across(*map(_card, self.figures, _FIGURES), gap=10)
        columns = across(
            down(Line("TAGS THAT MOST NEED EXAMPLES", "section"), self.tags),
            down(Line("CHUNKLETS", "section"), self.chunklets),
            down(Line("ITS TYPICAL PHOTOS", "section"), self.members, self.related),
            gap=18,
        )
        for column, share in enumerate((10, 10, 11)):
            columns.setStretch(column, share)
        body = down(Line("Model", "title"), cards, self.summary, columns, gap=12, margins=(12, 11))
        self._pages = stack(paragraph(_UNTRAINED, centred=True), frame(body))
        self.setLayout(down(self._pages))
        self.tags.itemActivated.connect(lambda: app.review.start(self.tags.value))
        self.chunklets.currentItemChanged.connect(self._show_chunklet)
        for signal in self.related.itemClicked, self.related.itemActivated:
            signal.connect(self._follow_relation, Qt.ConnectionType.QueuedConnection)
        self.members.activated.connect(
            lambda index: app.browser.show_similar(int(self.members.ids[index.row()]))
        )
        listen(self, self._load, app.inputs_changed)
        self.setFocusProxy(self.tags)

    def showEvent(self, event: QShowEvent) -> None:
        self._load()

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
        fitted = "fitted" if report.calibrated else "not fitted"
        values = _share(report.before), _share(report.after), f"{report.tagged:,}", fitted
        for figure, value in zip(self.figures, values, strict=True):
            figure.setText(value)
        self.summary.setText(
            f"{report.summary()} It took {sum(report.seconds.values()):.0f} s. A tag's"
            " quality is its average precision; double-click one to review it."
        )
        self.tags.clear()
        for tag in report.tags:
            self.tags.add(tag.tag, shown(tag.tag), f"{tag.examples:,}", _share(tag.quality))
        self.chunklets.clear()
        for position, chunklet in enumerate(report.chunklets):
            self.chunklets.add(position, *_cells(chunklet))
        self.chunklets.go_to(0)

    def _show_chunklet(self) -> None:
        if self.chunklets.value is not None and self._report:
            chunklets, photos = self._report.chunklets, self._app.catalog.photos
            chunklet = chunklets[self.chunklets.value]
            self.members.show_photos([photo for photo in chunklet.photos if photo in photos])
            self.related.clear()
            for position in chunklet.related:
                self.related.add(position, *_cells(chunklets[position]))

    def _follow_relation(self) -> None:
        if self.related.value is not None:
            self.chunklets.go_to(self.related.value)


def _card(figure: Line, caption: str) -> QFrame:
    return frame(down(figure, Line(caption, "muted"), gap=0, margins=(14, 8)), "card")


def _cells(chunklet: Chunklet) -> tuple[str, str]:
    return ", ".join(parse_tag(tag)[-1] for tag in chunklet.tags), f"{chunklet.size:,.0f}"


def _share(value: float | None) -> str:
    return "too few" if value is None else f"{value:.0%}"
