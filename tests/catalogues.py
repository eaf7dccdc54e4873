"""Catalogues filled as their programs fill them. `scripts/peers/catalogues.py` runs those."""

import os
import sqlite3
from datetime import datetime, timedelta
from pathlib import Path

from PIL import Image

from tests.media.samples import save, scene

SCHEMAS = Path(__file__).parent / "importing/catalogues/schemas"


def shot(path, day=1, size=(96, 64)):
    """Save a photo of that day of July 2020, or with 0 one without a date."""
    exif = Image.Exif()
    if day:
        exif.get_ifd(0x8769)[0x9003] = f"2020:07:{day:02} 10:00:00"
    path.parent.mkdir(parents=True, exist_ok=True)
    return save(path, scene(sum(path.name.encode()) * 32 + day, size), exif=exif)


def facts_of(path):
    with Image.open(path) as image:
        stated = image.getexif().get_ifd(0x8769).get(0x9003)
        taken = stated and datetime.strptime(stated, "%Y:%m:%d %H:%M:%S")
        return path.stat().st_size, *image.size, taken


class Database:
    def __init__(self, path, schema):
        path.parent.mkdir(parents=True, exist_ok=True)
        self.path, self.db = path, sqlite3.connect(path, isolation_level=None)
        self.run = self.db.execute
        self.db.executescript(
            "PRAGMA synchronous = OFF;" + (SCHEMAS / f"{schema}.sql").read_text("utf-8")
        )

    def insert(self, table, **values):
        marks = ", ".join("?" * len(values))
        sql = f"INSERT INTO {table} ({', '.join(values)}) VALUES ({marks})"
        return self.run(sql, [*values.values()]).lastrowid

    def ensure(self, table, **values):
        same = " AND ".join(f"{name} IS ?" for name in values)
        found = self.run(f"SELECT rowid FROM {table} WHERE {same}", [*values.values()]).fetchone()
        return found[0] if found else self.insert(table, **values)

    def add(self, path, *tags, at=None, rating=0, caption=None, **options):
        """List a photo, as if it were in the folder `at`. Return its id."""
        folder = at or path.parent.as_posix()
        return self._add(folder, path.name, *facts_of(path), tags, rating, caption, **options)


class DigiKam(Database):
    def __init__(self, folder):
        super().__init__(folder / "digikam4.db", "digikam")

    def tag(self, text):
        tag = 0
        for name in text.split("|"):
            tag = self.ensure("Tags", pid=tag, name=name)
        return tag

    def _add(self, folder, name, size, width, height, taken, tags, rating, caption, volume=None):
        top, _, album = folder.rpartition("/")
        place = (f"volumeid:?uuid={volume}", top) if volume else (f"volumeid:?path={top}", "/")
        root = self.ensure(
            "AlbumRoots", status=0, type=1, identifier=place[0], specificPath=place[1]
        )
        album = self.ensure("Albums", albumRoot=root, relativePath=f"/{album}")
        modified = "2024-01-01T12:00:00.000"
        file = {"album": album, "name": name, "fileSize": size, "modificationDate": modified}
        photo = self.insert("Images", status=1, category=1, **file)
        created = taken.isoformat(timespec="milliseconds") if taken else modified
        facts = {"creationDate": created, "width": width, "height": height}
        self.insert("ImageInformation", imageid=photo, rating=max(rating, 0) or -1, **facts)
        for tag in *map(self.tag, tags), 11, *[21] * (rating < 0):
            self.insert("ImageTags", imageid=photo, tagid=tag)
        self.insert("ImageComments", imageid=photo, type=1, language="x-default", comment=caption)
        return photo


class Darktable(Database):
    def __init__(self, folder):
        super().__init__(folder / "library.db", "darktable-library")
        self.data = Database(folder / "data.db", "darktable-data")

    def _add(self, folder, name, size, width, height, taken, tags, rating, caption, version=0):
        photo = self.insert(
            "images",
            film_id=self.ensure("film_rolls", folder=folder),
            filename=name,
            width=width,
            height=height,
            datetime_taken=taken and (taken - datetime.min) // timedelta(microseconds=1),
            flags=1056 + (8 if rating < 0 else rating),
            version=version,
        )
        for tag in *tags, "darktable|format|jpg":
            self.insert("tagged_images", imgid=photo, tagid=self.data.ensure("tags", name=tag))
        if caption:
            self.insert("meta_data", id=photo, key=3, value=caption)
        return photo


class Shotwell(Database):
    def __init__(self, folder):
        super().__init__(folder / "data/photo.db", "shotwell")

    def _add(self, folder, name, size, width, height, taken, tags, rating, caption, **columns):
        photo = self.insert(
            "PhotoTable",
            filename=f"{folder}/{name}",
            filesize=size,
            width=width,
            height=height,
            exposure_time=int(taken.timestamp()) if taken else 0,
            rating=rating,
            comment=caption,
            **columns,
        )
        for levels in (tag.split("|") for tag in tags):
            names = ["/" + "/".join(levels[: n + 1]) for n in range(len(levels))]
            for each in names if levels[1:] else levels:
                self.run(
                    "UPDATE TagTable SET photo_id_list = printf('%s%s', photo_id_list, ?)"
                    " WHERE id = ?",
                    (f"thumb{photo:016x},", self.ensure("TagTable", name=each)),
                )
        return photo


class Lightroom(Database):
    def __init__(self, folder):
        super().__init__(folder / "Lightroom Catalog.lrcat", "lightroom")

    def tag(self, text):
        tag = 1
        for name in text.split("|"):
            tag = self.ensure("AgLibraryKeyword", parent=tag, name=name)
        return tag

    def _add(self, folder, name, size, width, height, taken, tags, rating, caption, **columns):
        top, _, inner = folder.replace("\\", "/").rpartition("/")
        root = self.ensure("AgLibraryRootFolder", absolutePath=f"{top}/")
        folder = self.ensure("AgLibraryFolder", rootFolder=root, pathFromRoot=f"{inner}/")
        stem, extension = os.path.splitext(name)  # noqa: PTH122
        photo = self.insert(
            "Adobe_images",
            rootFile=self.ensure(
                "AgLibraryFile", folder=folder, baseName=stem, extension=extension[1:]
            ),
            fileWidth=float(width),
            fileHeight=float(height),
            captureTime=taken and f"{taken.isoformat()}.25+02:00",
            rating=float(rating) if rating > 0 else None,
            pick=-1.0 if rating < 0 else 0.0,
            **columns,
        )
        self.insert("AgLibraryIPTC", image=photo, caption=caption)
        for tag in tags:
            self.insert("AgLibraryKeywordImage", image=photo, tag=self.tag(tag))
        return photo


def details(library):
    return {photo.path.name: (photo.rating or 0, photo.caption or "") for photo in library.photos()}
