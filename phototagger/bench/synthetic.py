"""A large library with nothing real in it: clustered vectors, and tags of very unequal counts.

A folder is a trip of five days, with an event and a town. Two trips in three have positions.
"""

import io
import os
import random
from datetime import datetime, timedelta
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image

from phototagger.core.arrays import Ints, Matrix, unit_rows
from phototagger.core.files import REGIONS, KeywordSource, SourceKind
from phototagger.core.progress import Progress
from phototagger.core.shots import Shot
from phototagger.core.tags import Origin, State, TagPath
from phototagger.demo.scenes import write_scenes
from phototagger.descriptors.siglip import SIGLIP
from phototagger.media.fields import FIELDS
from phototagger.snapshot.names import BLANKS
from phototagger.store.derived import save_arrays
from phototagger.store.folder import Store
from phototagger.store.journal import Edit
from phototagger.store.tables import files, roots
from phototagger.store.tables.keywords import save_sources
from phototagger.store.tables.settings import save_settings

TAGS = 2000
_PICTURES, _A_FOLDER, _A_BATCH = 200, 250, 5000
_SHARING_A_THUMBNAIL = 10  # One for each photo would take 4 GB.
_TAGGED = 0.8
_A_DAY, _TOWNS = 50, 200
_KITS = (
    ("NIKON D750", "24.0-70.0 mm f/2.8", ["24", "35", "50", "70"]),
    ("Canon EOS R6", "RF70-200mm F2.8 L IS USM", ["70", "135", "200"]),
    ("FUJIFILM X-T4", "XF35mmF1.4 R", ["35"]),
    ("Apple iPhone 13", "iPhone 13 back dual wide camera 5.1mm f/1.6", ["5.1"]),
)
_SUBJECTS = ("The harbour", "Breakfast", "Market day", "The old bridge", "Evening light", "Rain")


def build(home: Path, count: int, progress: Progress, own_thumbnails: bool = False) -> Path:
    """Return the library's folder. Its files link to a few scenes, so a rescan is real.

    With `own_thumbnails`, no two photos share one, and they are tiny.
    """
    folder, done = home / "library", home / "done"
    if done.exists():
        return folder
    store, rng = Store(folder), np.random.default_rng(0)
    pictures = [*write_scenes(home / "scenes", _PICTURES, width=387, progress=progress)]
    # A decoder ignores what follows a JPEG, but each copy is loaded, cached and described anew.
    copies = -(-count // (_PICTURES * _SHARING_A_THUMBNAIL))
    digests = [
        [store.thumbnails.add(path.read_bytes() + b"%d" % copy) for copy in range(copies)]
        for path in pictures
    ]
    meanings = unit_rows(rng.normal(size=(TAGS, SIGLIP.size))).astype(np.float32)
    popularity = 1 / np.arange(10, TAGS + 10)
    themes = rng.choice(TAGS, (max(count // 60, 1), 4), p=popularity / popularity.sum())
    looks = unit_rows(
        unit_rows(rng.normal(size=(len(themes), SIGLIP.size))) + meanings[themes].sum(axis=1) / 2
    )
    for start in range(0, count, _A_BATCH):
        progress("Building the library", start, count)
        numbers = np.arange(start, min(start + _A_BATCH, count))
        theme = rng.integers(len(themes), size=len(numbers))
        noise = unit_rows(rng.normal(size=(len(numbers), SIGLIP.size)))
        vectors = unit_rows(looks[theme] + noise).astype(np.float32)
        tags = np.where(rng.random((len(numbers), 4)) < 0.8, themes[theme], -1)
        tags[rng.random(len(numbers)) > _TAGGED] = -1
        scenes = zip(theme % _PICTURES, numbers % copies, strict=True)
        shown = [(pictures[scene], digests[scene][copy]) for scene, copy in scenes]
        if own_thumbnails:
            ends = (b"%d" % number for number in numbers.tolist())
            shown = [(path, store.thumbnails.add(_tiny(path) + next(ends))) for path, _ in shown]
        _add(store, home / "photos", numbers, shown, vectors, tags)
    trips = {name for first in range(0, count, _A_FOLDER) for _, name in _trip_tags(first)}
    names = [*BLANKS, *(name.lower() for name in trips), *map(tag_name, range(TAGS))]
    blanks = np.zeros((len(names) - TAGS, SIGLIP.size), np.float32)
    save_arrays(
        store.cache("names", SIGLIP.identity), {"names": names, "vectors": np.r_[blanks, meanings]}
    )
    store.database.close()
    done.touch()
    return folder


def tag_name(tag: int) -> str:
    return f"tag{tag:04}"


@cache
def _tiny(picture: Path) -> bytes:
    Image.open(picture).reduce(8).save(jpeg := io.BytesIO(), "JPEG")
    return jpeg.getvalue()


def _trip_tags(number: int) -> list[TagPath]:
    trip = number // _A_FOLDER
    return [("Events", f"Trip {trip}"), ("Places", f"Town {trip % _TOWNS}")]


def _when_and_where(number: int) -> dict[str, object]:
    trip, (day, frame) = number // _A_FOLDER, divmod(number % _A_FOLDER, _A_DAY)
    taken_at = datetime(2000, 1, 3, 9) + timedelta(days=11 * trip + day, minutes=9 * frame)
    town = trip % _TOWNS
    position = f"{town % 50 + day / 100:.5f},{town // 2 + frame / 10_000:.5f}" if trip % 3 else None
    fields = dict.fromkeys([*FIELDS, REGIONS]) | {"position": position} | _details(number)
    return {"taken_at": taken_at, "fields": fields}


def _details(number: int) -> dict[str, str | None]:
    """A trip has one camera. A third of the photos have stars, and a tenth a caption."""
    trip, pick = number // _A_FOLDER, random.Random(number).choice
    camera, lens, focals = _KITS[trip % len(_KITS)]
    subject, town = pick(_SUBJECTS), f"Town {trip % _TOWNS}"
    return {
        "rating": pick([None] * 20 + [*"1223333445"]),
        "label": pick([None] * 37 + ["red", "yellow", "green"]),
        "title": pick([None] * 29 + [subject]),
        "caption": pick([None] * 9 + [f"{subject} in {town}, frame {number % _A_FOLDER}"]),
        "place": town if trip % 3 == 1 else None,
        "camera": camera,
        "lens": lens,
        "focal": pick(focals),
        "shutter": pick(["1/60", "1/125", "1/250", "1/1000"]),
        "aperture": pick(["2.8", "4", "5.6", "8"]),
        "iso": pick(["100", "200", "800", "3200"]),
    }


def _add(
    store: Store,
    top: Path,
    numbers: Ints,
    shown: list[tuple[Path, str]],
    vectors: Matrix,
    tags: Ints,
) -> None:
    paths = [top / f"{n // _A_FOLDER:04}" / f"IMG_{n:06}.jpg" for n in numbers.tolist()]
    for folder in {path.parent for path in paths}:
        folder.mkdir(parents=True, exist_ok=True)
    with store.database.writing() as db:
        save_settings(db, descriptor=SIGLIP.name)
        edit = Edit(db, "build", from_files=True)
        photos = files.add_photos(edit, len(paths))
        files.add_files(
            edit,
            roots.ensure_root(db, top),
            [(photo, str(path), False, False) for photo, path in zip(photos, paths, strict=True)],
        )
        values, sources = {}, {}
        added = zip(files.load_files(db, photos), shown, numbers.tolist(), strict=True)
        for file, (picture, digest), number in added:
            os.link(picture, file.path)
            status = picture.stat()
            values[file] = {
                "size": status.st_size,
                "mtime_ns": status.st_mtime_ns,
                "fingerprint": f"{file.id:032x}",
                "thumbnail": digest,
                "shot": str(Shot()),
                "settled": True,
                "width": 387,
                "height": 258,
                **_when_and_where(number),
            }
            sources[file.id] = {
                SourceKind.EMBEDDED: KeywordSource([], status.st_size, status.st_mtime_ns)
            }
        files.update_each(edit, values)
        save_sources(db, sources)
        pairs = [
            (photo, edit.ensure_tag((tag_name(tag),)))
            for photo, theirs in zip(photos, tags.tolist(), strict=True)
            for tag in theirs
            if tag >= 0
        ]
        pairs += [
            (photo, edit.ensure_tag(path))
            for photo, number, theirs in zip(photos, numbers.tolist(), tags, strict=True)
            if theirs.max() >= 0
            for path in _trip_tags(number)
        ]
        edit.decide(pairs, State.CONFIRMED, Origin.FILE)
    rows = zip(vectors, (digest for _, digest in shown), strict=True)
    store.vectors(SIGLIP.identity, SIGLIP.size).write(dict(zip(photos, rows, strict=True)))
