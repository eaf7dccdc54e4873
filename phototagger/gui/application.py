"""Starting Qt, and keeping one window open on one library."""

import signal
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from PySide6.QtCore import QEvent, Signal
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from phototagger.core.disks.volumes import shared_place
from phototagger.core.errors import DamagedLibrary, PhototaggerError
from phototagger.core.wording import shared_library
from phototagger.gui import theme
from phototagger.gui.dialogs.dialog import Dialog, confirm
from phototagger.gui.memory import collect_all, collect_young, share_one_heap
from phototagger.gui.menus import Menus
from phototagger.gui.preferences import load_preferences, recent_libraries, remember_library
from phototagger.gui.qt_app import QtApp
from phototagger.gui.widgets.parts import paragraph
from phototagger.gui.window import Window
from phototagger.library import Library


class _Application(QApplication):
    opened = Signal(object)
    """With what Finder opens with us, or what is dropped on the Dock's icon."""

    def event(self, event: QEvent) -> bool:
        if not isinstance(event, QFileOpenEvent):
            return super().event(event)
        # At the start, macOS also sends each argument that names a file.
        path = Path(event.file())
        if event.file() and path.resolve() not in {Path(each).resolve() for each in sys.orig_argv}:
            self.opened.emit(path)
        return True


class Shell:
    def __init__(self, folder: Path | None) -> None:
        self.window = self._open(folder)

    def switch(self, folder: Path) -> None:
        """Open another library. If that fails, this one stays."""
        if folder != self.window.app.library.folder:
            old, self.window = self.window, self._open(folder)
            self.window.setGeometry(old.geometry())
            old.close()
            old.deleteLater()

    def take(self, path: Path) -> None:
        self.switch(path) if Library.exists(path) else self.window.take([path])

    def _open(self, folder: Path | None) -> Window:
        window = open_window(_open_library(folder))
        app = window.app
        folder = app.library.folder
        if folder not in recent_libraries() and (place := shared_place(folder)):
            app.failed(shared_library(place))
        remember_library(folder)
        app.switch_wanted.connect(lambda other: app.post(lambda: self.switch(other)))
        collect_all(window, app)
        window.show()
        return window


def _open_library(folder: Path | None) -> Library:
    """Open a library, offering its newest backup if it is damaged."""
    try:
        with ExitStack() as on_failure:
            (library := on_failure.enter_context(Library.open(folder))).catalog()
            on_failure.pop_all()
        return library
    except DamagedLibrary as error:
        theme.apply(load_preferences().theme)
        question = f"{error}\n\nRestore that backup now? The damaged database is kept beside it."
        if not (Library.backups(folder) and confirm(None, "Restore", question)):
            raise
    Library.restore(folder)
    return Library.open(folder)


def open_window(library: Library) -> Window:
    Menus(window := Window(QtApp(library)))
    return window


def start() -> _Application:
    share_one_heap()
    application = _Application(["phototagger"])
    application.setApplicationName("phototagger")
    application.setDesktopFileName("phototagger")
    application.setWindowIcon(theme.application_icon())
    # While another thread runs Python, each of a repaint's hundreds of calls waits this long.
    sys.setswitchinterval(0.0002)
    collect_young(application)
    return application


def run(library: Path | None, folders: Sequence[Path]) -> int:
    application = start()
    try:
        shell = Shell(library)
    except PhototaggerError as error:
        # Started from a menu, the message would reach nobody. With no stream, `cli` shows it.
        if sys.__stderr__ and not sys.stderr.isatty():
            Dialog(None, "phototagger", paragraph(str(error), "")).exec()
        raise
    sys.excepthook = lambda _kind, error, _trace: shell.window.app.report(error)
    for stop in signal.SIGINT, signal.SIGTERM:
        signal.signal(stop, lambda *_: shell.window.close())
    application.opened.connect(shell.take)
    if folders:
        shell.window.app.jobs.add(*folders)
    try:
        return application.exec()
    finally:
        shell.window.close()
