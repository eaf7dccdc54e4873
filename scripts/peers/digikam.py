"""digiKam, driven through its settings and keys. Its database is `digikam4.db` in the home."""

import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from .desktop import Desktop, wait_for

_SETTINGS = """
[General Settings]
Version=7.9.0
Show Splash=false
Scan At Start=true

[Album Settings]
Album Path={photos}

[Database Settings]
Database Type=QSQLITE
Database Name={home}/
Database Name Thumbnails={home}/
Database Name Face={home}/
Database Name Similarity={home}/

[Metadata Settings]
Save Tags=true
Save FaceTags=true
Save EXIF Comments=true
Save Rating=true
Use XMP Sidecar For Reading=true
Metadata Writing Mode={mode}
Rescan File If Modified=true
Clear Metadata If Rescan={clear}
"""
_ALBUM = 480, 326
"""Where the first album is, in the window as it opens."""


class DigiKam:
    """digiKam on one folder of photos. It writes to sidecars, or with `embed` to the photos."""

    def __init__(self, screen: Desktop, photos: Path, tags: Sequence[str] = ()) -> None:
        """Make its database. Each of `tags` gets a key, for `toggle`."""
        self._screen, self._photos, self._tags = screen, photos, tags
        self.database = screen.home / "digikam4.db"
        self.database.touch()  # Or it asks where its database went.
        self._configure(embed=False, clear=True)
        with screen.running("digikam"):
            screen.await_window("Configure")  # It has made the tables, and asks for a folder.
        self.query(
            "INSERT INTO AlbumRoots (label, status, type, identifier, specificPath)"
            " VALUES ('photos', 0, 1, ?, '/')",
            f"volumeid:?path={photos}",
        )
        for tag in tags:
            self.query("INSERT INTO Tags (pid, name) VALUES (0, ?)", tag)
            self.query(
                "INSERT INTO TagProperties SELECT id, 'tagKeyboardShortcut', ? FROM Tags"
                " WHERE name = ?",
                self._key(tag),
                tag,
            )

    @contextmanager
    def running(self, *, embed: bool = False, clear: bool = True) -> Iterator[None]:
        """Run it until the block ends, with the folder scanned and all its photos selected."""
        self._configure(embed, clear)
        scanned = "SELECT value FROM Settings WHERE keyword = 'Scanned'"
        before = self.query(scanned)
        with self._screen.running("digikam") as process:
            self._screen.await_window("Download")  # It offers the models for faces at each start.
            self._screen.xdotool("key", "Escape")
            self._screen.await_window("digiKam")
            wait_for(lambda: self.query(scanned) != before, "digiKam's scan")
            time.sleep(3)
            self._screen.xdotool("mousemove", *_ALBUM, "click", 1, "sleep", 3, "key", "ctrl+a")
            yield
            self._screen.xdotool("key", "ctrl+q")
            process.wait(120)

    def rate(self, stars: int) -> None:
        self._press(f"ctrl+{stars}")

    def toggle(self, tag: str) -> None:
        """Give the photos a tag, or take it off them."""
        self._press(self._key(tag).lower())

    def query(self, sql: str, *values: object) -> list[Any]:
        with closing(sqlite3.connect(self.database, 60)) as db, db:
            return db.execute(sql, values).fetchall()

    def _key(self, tag: str) -> str:
        return "JKUY"[self._tags.index(tag)]

    def _press(self, key: str) -> None:
        """Press a key, and wait until digiKam has saved what it changed."""

        def times() -> list[int]:
            return [path.stat().st_mtime_ns for path in sorted(self._photos.iterdir())]

        self._screen.hand_over(self._photos)
        before = times()
        self._screen.xdotool("sleep", 1, "key", key)
        wait_for(lambda: times() != before, f"digiKam to save after {key}")
        time.sleep(3)

    def _configure(self, embed: bool, clear: bool) -> None:
        home, mode = self._screen.home, int(not embed)
        (settings := home / ".config/digikamrc").parent.mkdir(exist_ok=True)
        settings.write_text(
            _SETTINGS.format(photos=self._photos, home=home, mode=mode, clear=str(clear).lower())
        )
        self._screen.hand_over(self._photos)
