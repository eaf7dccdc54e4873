"""Keeping the window's own choices, and the recent libraries, between runs."""

from dataclasses import asdict
from pathlib import Path
from typing import Any
from urllib.parse import quote

from PySide6.QtCore import QSettings

from phototagger.app.session import Preferences

_MOST_RECENT = 8


def load_preferences() -> Preferences:
    saved, defaults = store(), asdict(Preferences()).items()
    chosen: dict[str, Any] = {name: saved.value(name, its, type(its)) for name, its in defaults}
    return Preferences(**chosen)


def save_preferences(preferences: Preferences) -> None:
    saved = store()
    for name, value in asdict(preferences).items():
        saved.setValue(name, value)


def store() -> QSettings:
    return QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "phototagger", "window")


def recent_libraries() -> list[Path]:
    paths = map(Path, str(store().value("recent", "")).splitlines())
    return [path for path in paths if path.is_dir()]


def remember_library(folder: Path) -> None:
    recent = [*dict.fromkeys([folder, *recent_libraries()])][:_MOST_RECENT]
    store().setValue("recent", "\n".join(map(str, recent)))


def has_written(library: Path) -> bool:
    """Tell whether the user has answered the questions of this library's first write."""
    return store().contains(_written_key(library))


def remember_written(library: Path) -> None:
    store().setValue(_written_key(library), True)


def _written_key(library: Path) -> str:
    return f"written/{quote(bytes(library.resolve()), safe='')}"  # A slash would start a group.
