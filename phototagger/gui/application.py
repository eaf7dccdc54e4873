"""Starting Qt, and keeping one window open on one library."""

import gc
import signal
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from phototagger.core.errors import DamagedLibrary, PhototaggerError
from phototagger.gui import theme
from phototagger.gui.dialogs.dialog import Dialog, confirm
from phototagger.gui.menus import Menus
from phototagger.gui.preferences import load_preferences, remember_library
from phototagger.gui.qt_app import QtApp
from phototagger.gui.widgets.parts import paragraph
from phototagger.gui.window import Window
from phototagger.library import Library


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

    def _open(self, folder: Path | None) -> Window:
        window = open_window(_open_library(folder))
        app = window.app
        remember_library(app.library.folder)
        app.switch_wanted.connect(lambda other: app.post(lambda: self.switch(other)))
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


def start() -> QApplication:
    application = QApplication(["phototagger"])
    application.setApplicationName("phototagger")
    application.setDesktopFileName("phototagger")
    application.setWindowIcon(theme.application_icon())
    # While another thread runs Python, each of a repaint's hundreds of calls waits this long.
    sys.setswitchinterval(0.0002)
    # Left to itself, the collector would stop the window for a third of a second in a large scan,
    # and might destroy a widget on another thread.
    gc.disable()
    gc.freeze()
    collecting = QTimer(application, interval=200)
    collecting.timeout.connect(lambda: gc.collect(1))
    collecting.start()
    return application


def run(library: Path | None, folders: Sequence[Path]) -> int:
    application = start()
    try:
        shell = Shell(library)
    except PhototaggerError as error:
        if not sys.stderr.isatty():  # Started from a menu, the message would reach nobody.
            Dialog(None, "phototagger", paragraph(str(error), "")).exec()
        raise
    sys.excepthook = lambda _kind, error, _trace: shell.window.app.report(error)
    for stop in signal.SIGINT, signal.SIGTERM:
        signal.signal(stop, lambda *_: shell.window.close())
    if folders:
        shell.window.app.jobs.add(*folders)
    try:
        return application.exec()
    finally:
        shell.window.close()
