"""The main window: its pages and panels, and which of them has the keyboard."""

import json
from pathlib import Path

from PySide6.QtCore import QByteArray, QMargins, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QApplication, QLineEdit, QMainWindow, QSplitter, QToolBar, QWidget

from phototagger.app.place import Place, place_of, return_to
from phototagger.gui import preferences, theme
from phototagger.gui.dialogs.catalogue import CatalogueDialog
from phototagger.gui.pages.compare import ComparePage
from phototagger.gui.pages.model import ModelPage
from phototagger.gui.pages.outings import OutingsPage
from phototagger.gui.pages.people.page import PeoplePage
from phototagger.gui.pages.photos.page import PhotosPage
from phototagger.gui.pages.review import ReviewPage
from phototagger.gui.pages.waiting import WaitingPage
from phototagger.gui.pages.welcome import Welcome
from phototagger.gui.panels.banners import ErrorBanner, ModelOffer
from phototagger.gui.panels.details import Caption
from phototagger.gui.panels.inspector import Inspector
from phototagger.gui.panels.sidebar import Sidebar
from phototagger.gui.panels.status_bar import StatusBar
from phototagger.gui.panels.strip import Strip
from phototagger.gui.qt_app import QtApp
from phototagger.gui.widgets.parts import down, frame, listen, stack
from phototagger.gui.widgets.search_box import SearchBox
from phototagger.gui.widgets.tag_entry import TagEntry
from phototagger.library import Library

_FRAME = QMargins(4, 32, 4, 8)  # The system's own is not known until the window is shown.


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
        self.people = PeoplePage(app)
        self._lay_out()
        self.setWindowTitle(f"{app.library.folder.name} – phototagger")
        self.setAcceptDrops(True)
        self._page, self._in_loupe = "", False
        self._hidden: list[QWidget] = []
        self._usual_state = self.windowState()
        listen(self, self._moved, app.browser.moved)
        listen(self, self._show_page, app.changed)
        listen(self, lambda: CatalogueDialog(self, app).open(), app.catalogues.opened)
        listen(self, self._restyle, app.inputs_changed)
        listen(self, self._show_reranking, app.inputs_changed)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._restyle)
        inspector = self.inspector
        for finished in (
            self.sidebar.opened,
            inspector.entry.finished,
            inspector.details.caption.finished,
        ):
            finished.connect(self.focus_page)
        self.status.examples.clicked.connect(self.model.show_examples)
        self._moved()
        if place := preferences.store().value(self._place_key):
            return_to(app, Place(*json.loads(str(place))))

    def focus_page(self) -> None:
        (self.pages.currentWidget() or self).setFocus()

    def zoom(self, steps: int) -> None:
        (self.review if self._page == "review" else self.photos).zoom(steps)

    def show_full_screen(self, wanted: bool) -> None:
        """Show the photo and nothing else."""
        if wanted == bool(self._hidden):
            return
        hidden, self._hidden = self._hidden, []
        if wanted:
            self.app.browser.show_loupe()
            bars = self.menuBar(), *self.findChildren(QToolBar), self.status, self.offer
            around = *bars, self._left, self.inspector, self.strip, self.photos.heading
            self._hidden = hidden = [each for each in around if each.isVisible()]
            self._usual_state = self.windowState()
        for widget in hidden:
            widget.setVisible(not wanted)
        self.setWindowState(Qt.WindowState.WindowFullScreen if wanted else self._usual_state)

    def go_to_sidebar(self) -> None:
        self.show_full_screen(False)
        self._left.setVisible(self._page != "welcome")
        self.sidebar.setFocus()

    def go_to_strip(self) -> None:
        self.show_full_screen(False)
        self.strip.show()
        self.strip.list.setFocus()

    def start_caption(self) -> None:
        self.show_full_screen(False)
        self.inspector.details.caption.setFocus()
        self.inspector.details.caption.selectAll()

    def start_typing(self) -> None:
        self.show_full_screen(False)
        entries = {"review": self.review.entry, "waiting": self.waiting.entry}
        entries |= {"outings": self.outings.entry, "people": self.people.entry}
        entries.get(self._page, self.inspector.entry).setFocus()

    def back(self) -> None:
        """Leave the innermost thing, from an error or a field's text to where the browser is."""
        app, focus = self.app, QApplication.focusWidget()
        if self.error.isVisible():
            self.error.hide()
        elif app.peek.photo:
            app.peek.show(None)
        elif self.photos.loupe.is_busy:
            self.photos.loupe.leave_face()
        elif self._hidden:
            self.show_full_screen(False)
        elif isinstance(focus, TagEntry | Caption) and focus.is_typed_in:
            focus.clear()
            self.focus_page()
        elif self._page == "people" and self.people.faces.marked.any():
            self.people.faces.clearSelection()
            self.focus_page()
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
        urls = event.mimeData().urls()
        self.take([Path(url.toLocalFile()) for url in urls if url.isLocalFile()])

    def take(self, paths: list[Path]) -> None:
        """Import the folders and catalogues, or else show what is like the first photo."""
        if folders := [path for path in paths if path.is_dir() or Library.is_catalogue(path)]:
            self.app.jobs.add(*folders)
        elif paths:
            self.app.browser.show_similar(paths[0])

    def closeEvent(self, event: QCloseEvent) -> None:
        self.show_full_screen(False)
        self.inspector.details.caption.save()
        saved = preferences.store()
        saved.setValue(self._place_key, json.dumps(place_of(self.app)))
        saved.setValue("geometry", self.saveGeometry())
        for name, splitter in self._splitters.items():
            saved.setValue(name, splitter.saveState())
        self.hide()
        self.app.close()

    @property
    def _place_key(self) -> str:
        return f"places/{self.app.library.folder.as_uri()}"

    def _lay_out(self) -> None:
        saved, workspace, outer = preferences.store(), QSplitter(), QSplitter()
        self._splitters = {"workspace": workspace, "outer": outer}
        others = {"waiting": self.waiting, "review": self.review, "model": self.model}
        self._pages = {
            "photos": workspace,
            "welcome": self.welcome,
            "outings": self.outings,
            "people": self.people,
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
        for name, stretching, sizes in ("workspace", 0, [720, 340]), ("outer", 1, [228, 1050]):
            splitter = self._splitters[name]
            splitter.setHandleWidth(1)
            splitter.setChildrenCollapsible(False)
            splitter.setStretchFactor(stretching, 1)
            splitter.setSizes(sizes)
            splitter.restoreState(saved.value(name, QByteArray()))  # type: ignore[arg-type]
        self.setCentralWidget(frame(down(self.error, self.offer, outer, gap=0, stretch=outer)))
        self.setStatusBar(self.status)
        room = self.screen().availableSize().shrunkBy(_FRAME)
        self.resize(room.boundedTo(QSize(1280, 800)))
        self.restoreGeometry(saved.value("geometry", QByteArray()))  # type: ignore[arg-type]

    def _moved(self) -> None:
        if not self.app.browser.in_loupe:
            self.show_full_screen(False)
        self._show_page()
        if self.app.browser.in_loupe or not (self.sidebar.hasFocus() or self.search.is_editing):
            self.focus_page()

    def _show_page(self) -> None:
        page = self.app.browser.page
        in_loupe = page == "photos" and self.app.browser.in_loupe
        if (page, in_loupe) != (self._page, self._in_loupe):
            self._page, self._in_loupe = page, in_loupe
            self.pages.setCurrentWidget(self._pages[page])
            self._left.setVisible(page != "welcome" and not in_loupe)
            self.strip.setVisible(not in_loupe or self.app.preferences.rerank)
            if page in ("review", "outings", "compare") or not self.sidebar.hasFocus():
                self.focus_page()

    def _show_reranking(self) -> None:
        if self.app.preferences.rerank and not self._hidden:
            self.strip.show()

    def _restyle(self) -> None:
        before = theme.colours()
        theme.apply(self.app.preferences.theme)
        if theme.colours() is not before:
            self.sidebar.refresh(restyle=True)
