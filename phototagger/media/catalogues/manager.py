"""What is declared of a photo manager, and what is read from its catalogue."""

import sqlite3
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

import platformdirs

from phototagger.core.tags import TagPath
from phototagger.media.keyword_lists import ListedTag

REJECTED = -1

OpenCopy = Callable[[Path], AbstractContextManager[sqlite3.Connection]]


@dataclass(slots=True)
class ForeignPhoto:
    folder: str
    name: str
    size: int | None = None
    width: int | None = None
    height: int | None = None
    times: Sequence[datetime] = ()
    """What the camera's clock may have shown."""
    rating: int = 0
    caption: str = ""
    title: str = ""
    """Given only by a program whose titles serve as captions."""
    tags: list[Hashable] = field(default_factory=list)
    secondary: bool = False
    """A virtual copy, or a file that the program keeps behind another, as the JPEG of a RAW."""


@dataclass
class ForeignCatalogue:
    photos: list[ForeignPhoto]
    tags: dict[Hashable, ListedTag]
    """By the keys that the photos use. Names are as stored. A key that is absent is no tag."""
    elsewhere: dict[str, list[Path]] = field(default_factory=dict)
    """Where the program would look for a top folder, if that is not at its path."""


@dataclass(frozen=True)
class Manager:
    name: str
    tables: frozenset[str]
    """Those by which its database is known."""
    file_names: tuple[str, ...]
    """Patterns for its database, within a folder that the user chose."""
    usual_places: Callable[[], Iterable[Path]]
    read: Callable[[sqlite3.Connection, Path, OpenCopy], ForeignCatalogue]
    """Takes a copy of the database, the original's path, and a way to open any other file of it."""


def settings_folders(flatpak: str, snap: str) -> list[Path]:
    """Return where a program may keep its settings, however it was installed."""
    home = Path.home()
    return [
        platformdirs.user_config_path(),
        home / ".config",
        home / "Library/Preferences",
        home / ".var/app" / flatpak / "config",
        home / "snap" / snap / "current/.config",
    ]


def text_of(settings: Path) -> str:
    """Return the text of a program's settings, or none if they cannot be read."""
    try:
        return settings.read_text("utf-8", "surrogateescape")
    except OSError:
        return ""


def tables_of(db: sqlite3.Connection) -> set[str]:
    return {name for (name,) in db.execute("SELECT name FROM sqlite_master")}


def paths_in(tree: Mapping[int, tuple[int | None, str]]) -> dict[int, TagPath]:
    """Return the levels of each tag, given its parent and its name. A loop is cut."""

    def upwards(tag: int | None) -> Iterator[str]:
        seen = set()
        while tag is not None and tag in tree and tag not in seen:
            seen.add(tag)
            tag, name = tree[tag]
            yield name

    return {tag: tuple(upwards(tag))[::-1] for tag in tree}


def attach(photos: Mapping[int, ForeignPhoto], pairs: Iterable[tuple[int, Hashable]]) -> None:
    """Give photos their tags. Catalogues keep such pairs for photos that are long gone."""
    for photo, tag in pairs:
        if photo in photos:
            photos[photo].tags.append(tag)


def clock_times(*texts: object) -> list[datetime]:
    """Return those of these values that state a time of day, without their zones."""
    times = []
    for text in texts:
        if isinstance(text, str) and len(text) >= len("2020-07-01T10:00:00"):
            try:
                times.append(datetime.fromisoformat(text[:10].replace(":", "-") + text[10:19]))
            except ValueError:
                continue
    return times


def stars(value: object) -> int:
    return int(value) if isinstance(value, int | float) and 1 <= value <= 5 else 0
