"""What the window asks of the desktop around it."""

import sys
from pathlib import Path
from string import Template

import platformdirs
from PySide6.QtCore import QMimeData, QProcess, QUrl
from PySide6.QtGui import QDesktopServices, QGuiApplication

from phototagger.app.app import App
from phototagger.core.locations import bundled
from phototagger.core.wording import CTRL, counted

_MOST_TO_OPEN_UNASKED = 10
_PROGRAM_FILES = {"win32": "Programs (*.exe)", "darwin": "Applications (*.app)"}


def files_data(app: App) -> QMimeData:
    """Return the selected photos' files, to paste or drop into another program."""
    data, urls = QMimeData(), [*map(QUrl.fromLocalFile, _present_paths(app))]
    data.setUrls(urls)
    # GNOME's file manager pastes only this form.
    lines = [b"copy", *(url.toEncoded().data() for url in urls)]
    data.setData("x-special/gnome-copied-files", b"\n".join(lines))
    return data


def copy_files(app: App) -> None:
    if paths := _paths_to_use(app):
        QGuiApplication.clipboard().setMimeData(files_data(app))
        app.said(f"Copied {counted(len(paths), 'file')}. Paste them into another program.")


def copy_paths(app: App) -> None:
    paths = [app.catalog.photos[photo].path for photo in app.selection]
    QGuiApplication.clipboard().setText("\n".join(paths))
    app.said(f"Copied {counted(len(paths), 'path')}.")


def open_photos(app: App) -> None:
    for path in _paths_to_open(app):
        open_path(app, Path(path))


def play(app: App, photo: int | None) -> None:
    """Open a video, or a Live Photo's clip, in the system's player."""
    if clip := app.catalog.photos.clip(photo):
        open_path(app, Path(clip))


def choose_editor(app: App) -> str:
    kinds = _PROGRAM_FILES.get(sys.platform, "Programs (*)")
    if program := app.ask_path("file", "Choose the program to edit photos with", kinds):
        app.prefer(editor=str(program))
    return app.preferences.editor


def open_in_editor(app: App) -> None:
    if not (paths := _paths_to_open(app)):
        return
    if not (editor := app.preferences.editor or choose_editor(app)):
        return
    program, *arguments = ["open", "-a", editor] if editor.endswith(".app") else [editor]
    if QProcess.startDetached(program, [*arguments, *paths])[0]:
        app.said(f"Opened {counted(len(paths), 'photo')} in {Path(editor).stem}.")
    else:
        app.prefer(editor="")
        app.failed(f"{editor} could not be started. Press {CTRL}E to choose another editor.")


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


def _present_paths(app: App) -> list[str]:
    """Return a file for each selected photo that is not missing: of a RAW and a JPEG, the JPEG."""
    files = map(app.catalog.photos.get, app.selection)
    return [file.path for file in files if file and not file.missing]


def _paths_to_use(app: App) -> list[str]:
    if not (paths := _present_paths(app)):
        app.said("The selected photos are missing.")
    return paths


def _paths_to_open(app: App) -> list[str]:
    """Each may get a window of its own, so a slip after Ctrl+A must not open thousands."""
    count = len(paths := _paths_to_use(app))
    is_meant = count <= _MOST_TO_OPEN_UNASKED or app.confirm("Open", f"Open all {count:,} photos?")
    return paths if is_meant else []
