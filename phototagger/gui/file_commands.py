"""What the File menu does, and the folders' own menu."""

import sys
from pathlib import Path
from string import Template

import platformdirs
from PySide6.QtCore import QProcess, QUrl
from PySide6.QtGui import QDesktopServices

from phototagger.core.locations import bundled
from phototagger.core.wording import counted
from phototagger.demo import make_demo
from phototagger.finding.matching import photos_inside
from phototagger.gui import places
from phototagger.gui.asking import ask_file, ask_folder, ask_new_file, confirm
from phototagger.gui.desk import Desk
from phototagger.importing.stages import Request
from phototagger.importing.tables import tag_by_folder
from phototagger.store.folder import DATABASE_NAME


def add_folder(window: Desk, *, folder_tags: bool = False) -> None:
    if folder := ask_folder(window, "Add a folder of photos"):
        window.jobs.run_import(Request([folder], folder_tags=folder_tags))


def import_table(window: Desk) -> None:
    if table := ask_file(window, "Import tags from a table", "Tables (*.csv *.tsv *.txt)"):
        window.jobs.run_import(Request(table=table))


def export_table(window: Desk) -> None:
    library = window.session.library
    if table := ask_new_file(window, "Export tags as a table", "tags.csv"):
        window.session.edit(lambda: f"Exported {counted(library.export(table), 'photo')}.")


def import_keywords(window: Desk) -> None:
    library = window.session.library
    if path := ask_file(window, "Import a Lightroom keyword list", "Keyword lists (*.txt)"):
        window.session.edit(
            lambda: f"Imported {counted(library.import_keyword_list(path), 'tag')}."
        )


def export_keywords(window: Desk) -> None:
    library = window.session.library
    if path := ask_new_file(window, "Export a Lightroom keyword list", "keywords.txt"):
        window.session.edit(
            lambda: f"Exported {counted(library.export_keyword_list(path), 'tag')}."
        )


def back_up(window: Desk) -> None:
    library = window.session.library
    if folder := ask_folder(window, "The folder for the backup"):
        window.session.edit(lambda: f"Backed up to {library.backup(folder)}.")


def new_library(window: Desk) -> None:
    if folder := ask_new_file(window, "Name the new library's folder", "photos.library"):
        window.switch_wanted.emit(folder)


def open_library(window: Desk) -> None:
    if not (folder := ask_folder(window, "Open a library's folder")):
        return
    if (folder / DATABASE_NAME).exists():
        window.switch_wanted.emit(folder)
    else:
        window.session.failed.emit(f"{folder} is not a library. For photos, use “Add folder”.")


def open_demo(window: Desk) -> None:
    window.session.files.submit(
        make_demo, window.switch_wanted.emit, key="demo", title="Making the demo"
    )


def tag_with_folder_names(window: Desk) -> None:
    index, folder = window.session.index, _chosen_folder(window)
    window.session.edit(lambda: f"Tagged {counted(tag_by_folder(index, folder), 'photo')}.")


def relocate_folder(window: Desk) -> None:
    library, old = window.session.library, _chosen_folder(window)
    if new := ask_folder(window, f"Where is “{old.name}” now?"):
        window.session.edit(
            lambda: f"Found {counted(library.relocate(old, new), 'photo')}.",
            lambda: window.go(places.ALL),
        )


def forget_folder(window: Desk) -> None:
    library, folder = window.session.library, _chosen_folder(window)
    photos = counted(len(photos_inside(window.session.catalog, folder)), "photo")
    question = (
        f"Remove {folder} from the library? The tags and rejections of its {photos} are forgotten,"
        " and that cannot be undone. No file on disk is deleted."
    )
    if confirm(window, "Remove", question):
        window.session.edit(
            lambda: f"Removed {counted(library.forget(folder), 'photo')}.",
            lambda: window.go(places.ALL),
        )


def reveal(window: Desk) -> None:
    path = window.session.catalog.photos.path(window.session.selection[0])
    selecting = {
        "win32": ("explorer", ["/select,", str(path)]),
        "darwin": ("open", ["-R", str(path)]),
    }
    if sys.platform in selecting:
        QProcess.startDetached(*selecting[sys.platform])
    elif not (path.parent.is_dir() and QDesktopServices.openUrl(QUrl.fromLocalFile(path.parent))):
        window.session.failed.emit(f"The file manager could not open {path.parent}.")


def install_desktop_entry(window: Desk) -> None:
    entry = Template(bundled("resources", "phototagger.desktop").read_text("utf-8"))
    icon, command = (
        bundled("resources", "icons/phototagger.svg"),
        f'"{sys.executable}" -m phototagger',
    )
    folder = platformdirs.user_data_path("applications", ensure_exists=True)
    (folder / "phototagger.desktop").write_text(
        entry.substitute(command=command, icon=icon), "utf-8"
    )
    window.session.said.emit("phototagger is now in your applications menu.")


def _chosen_folder(window: Desk) -> Path:
    assert window.sidebar.place
    return Path(window.sidebar.place.name)
