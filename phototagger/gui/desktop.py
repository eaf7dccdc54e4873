"""What the window asks of the desktop around it."""

import sys
from pathlib import Path
from string import Template

import platformdirs
from PySide6.QtCore import QProcess, QUrl
from PySide6.QtGui import QDesktopServices

from phototagger.app.app import App
from phototagger.core.locations import bundled


def reveal(app: App) -> None:
    path = app.catalog.photos.path(app.selection[0])
    selecting = {
        "win32": ("explorer", ["/select,", str(path)]),
        "darwin": ("open", ["-R", str(path)]),
    }
    if sys.platform in selecting:
        QProcess.startDetached(*selecting[sys.platform])
    else:
        open_path(app, path.parent)


def install_desktop_entry(app: App) -> None:
    entry = Template(bundled("resources", "phototagger.desktop").read_text("utf-8"))
    icon = bundled("resources", "icons/phototagger.svg")
    text = entry.substitute(command=f'"{sys.executable}" -m phototagger', icon=icon)
    folder = platformdirs.user_data_path("applications", ensure_exists=True)
    (folder / "phototagger.desktop").write_text(text, "utf-8")
    app.said("phototagger is now in your applications menu.")


def open_path(app: App, path: Path) -> None:
    if not (path.exists() and QDesktopServices.openUrl(QUrl.fromLocalFile(path))):
        app.failed(f"No program could open {path}.")
