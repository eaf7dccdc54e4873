"""The main window: its pages and panels, and which of them has the keyboard."""

from pathlib import Path

from PySide6.QtCore import QByteArray
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QApplication, QLineEdit, QMainWindow, QSplitter

from phototagger.gui import preferences, theme
from phototagger.gui.pages.compare import ComparePage
from phototagger.gui.pages.model import ModelPage
from phototagger.gui.pages.outings import OutingsPage
from phototagger.gui.pages.photos import PhotosPage
from phototagger.gui.pages.review import ReviewPage
from phototagger.gui.pages.waiting import WaitingPage
from phototagger.gui.pages.welcome import Welcome
from phototagger.gui.panels.banners import ErrorBanner, ModelOffer
from phototagger.gui.panels.inspector import Inspector
from phototagger.gui.panels.sidebar import Sidebar
from phototagger.gui.panels.status_bar import StatusBar
from phototagger.gui.panels.strip import Strip
from phototagger.gui.qt_app import QtApp
from phototagger.gui.widgets.parts import down, frame, listen, stack
from phototagger.gui.widgets.search_box import SearchBox


class Window(QMainWindow):
    def __init__(self, app: QtApp) -> None:
        theme.apply(app.preferences.theme)
        super().__init__()
        self.app = app
        app.mailbox.setParent(self)
        self.search, self.sidebar, self.status = SearchBox(app), Sidebar(app), StatusBar(app)
        self.photos, self.inspector, self.strip = PhotosPage(app), Inspector(app), Strip(app)
        self.waiting, self.review, self.model = WaitingPage(app), ReviewPage(app), ModelPage(app)
        self.welcome, self.error, self.offer = Welcome(app), ErrorBanner(app), ModelOffer(app)
        self.outings, self.compare = OutingsPage(app), ComparePage(app)
        self._lay_out()
        self.setWindowTitle(f"{app.library.folder.name} – phototagger")
        self.setAcceptDrops(True)
        self._page = ""
        listen(self, self._moved, app.browser.moved)
        listen(self, self._show_page, app.changed)
        listen(self, self._restyle, app.inputs_changed)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._restyle)
        for finished in self.sidebar.opened, self.inspector.entry.finished:
            finished.connect(self.focus_page)
        self.status.examples.clicked.connect(self.model.show_examples)
        self._moved()

    def focus_page(self) -> None:
        (self.pages.currentWidget() or self).setFocus()

    def start_typing(self) -> None:
        entries = {"review": self.review.entry, "waiting": self.waiting.entry}
        entries["outings"] = self.outings.entry
        entries.get(self._page, self.inspector.entry).setFocus()

    def back(self) -> None:
        """Leave the innermost thing: an error, a text field, the strip, or where the browser is."""
        app, focus = self.app, QApplication.focusWidget()
        if self.error.isVisible():
            self.error.hide()
        elif focus is self.strip.list or (isinstance(focus, QLineEdit) and self._page != "waiting"):
            if focus is self.strip.list and app.anchor:
                app.select([app.anchor])
            self.focus_page()
        else:
            app.browser.back()
            self.focus_page()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        if folders := [path for path in paths if path.is_dir()]:
            self.app.jobs.add(*folders)
        elif paths:
            self.app.browser.show_similar(paths[0])

    def closeEvent(self, event: QCloseEvent) -> None:
        saved = preferences.store()
        saved.setValue("geometry", self.saveGeometry())
        for name, splitter in self._splitters.items():
            saved.setValue(name, splitter.saveState())
        self.hide()
        self.app.close()

    def _lay_out(self) -> None:
        saved, workspace, outer = preferences.store(), QSplitter(), QSplitter()
        self._splitters = {"workspace": workspace, "outer": outer}
        others = {"waiting": self.waiting, "review": self.review, "model": self.model}
        self._pages = {
            "photos": workspace,
            "welcome": self.welcome,
            "outings": self.outings,
            "compare": self.compare,
            **others,
        }
        self.pages = stack(*self._pages.values())
        self._left = frame(down(self.sidebar, margins=(4, 6)), "panel")
        workspace.addWidget(frame(down(self.photos, self.strip, gap=0)))
        workspace.addWidget(self.inspector)
        workspace.setFocusProxy(self.photos)
        outer.addWidget(self._left)
        outer.addWidget(self.pages)
        for name, stretching, sizes in ("workspace", 0, [720, 340]), ("outer", 1, [218, 1060]):
            splitter = self._splitters[name]
            splitter.setHandleWidth(1)
            splitter.setChildrenCollapsible(False)
            splitter.setStretchFactor(stretching, 1)
            splitter.setSizes(sizes)
            splitter.restoreState(saved.value(name, QByteArray()))  # type: ignore[arg-type]
        self.setCentralWidget(frame(down(self.error, self.offer, outer, gap=0, stretch=outer)))
        self.setStatusBar(self.status)
        self.resize(1280, 800)
        self.restoreGeometry(saved.value("geometry", QByteArray()))  # type: ignore[arg-type]

    def _moved(self) -> None:
        self._show_page()
        if self.app.browser.in_loupe or not (self.sidebar.hasFocus() or self.search.is_editing):
            self.focus_page()

    def _show_page(self) -> None:
        if (page := self.app.browser.page) != self._page:
            self._page = page
            self.pages.setCurrentWidget(self._pages[page])
            self._left.setVisible(page != "welcome")
            if page in ("review", "outings", "compare") or not self.sidebar.hasFocus():
                self.focus_page()

    def _restyle(self) -> None:
        before = theme.colours()
        theme.apply(self.app.preferences.theme)
        if theme.colours() is not before:
            self.sidebar.refresh(restyle=True)
