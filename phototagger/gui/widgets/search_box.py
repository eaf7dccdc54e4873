"""The one box for tags, file names and descriptions."""

from PySide6.QtWidgets import QLineEdit

from phototagger.app.views import ALL, View
from phototagger.gui import theme
from phototagger.gui.qt_app import QtApp
from phototagger.gui.widgets.parts import listen, tip

_PROMPT = "Search tags, file names, or describe a photo…"
_HELP = """beach and (dog or cat) not people
folder:2024   date:2019..2021   name:IMG_12   is:untagged
Or describe a photo: dog on a beach"""


class SearchBox(QLineEdit):
    def __init__(self, app: QtApp) -> None:
        super().__init__(placeholderText=_PROMPT, clearButtonEnabled=True)
        self.setAccessibleName("Search")
        self.setToolTip(tip(_HELP))
        self._browser, self.is_editing = app.browser, False
        glass = self.addAction(theme.icon("search"), QLineEdit.ActionPosition.LeadingPosition)
        theme.decorate(glass, "search", "muted")
        self.returnPressed.connect(self._search)
        self.textEdited.connect(lambda text: None if text else self._search())
        listen(self, self._follow, app.browser.moved)

    def start(self) -> None:
        self.setFocus()
        self.selectAll()

    def _search(self) -> None:
        if text := self.text().strip():
            self._browser.go(View("typed", text))
        elif self._browser.view.is_search:
            self.is_editing = True
            self._browser.go(ALL)
            self.is_editing = False

    def _follow(self) -> None:
        if self._browser.view.id not in ("typed", "described"):
            self.clear()
