"""A half-tagged library of trips. Its headings are not English, and its looks tell no place."""

import shutil
from contextlib import nullcontext
from datetime import datetime, timedelta

import pytest
from PIL import Image

from phototagger import Library
from phototagger.core.workers import Worker
from phototagger.suggesting.review import towns

TOWNS = {
    "Florence": (43.775, 11.25),
    "Paris": (48.857, 2.35),
    "Kyoto": (35.02, 135.755),
    "Lima": (-12.05, -77.03),
    "Oslo": (59.913, 10.746),
    "Siena": (43.32, 11.33),
}
# The last two have no tags: one goes back to a known town, and one to a new one.
VISITS = ["Florence", "Paris", "Kyoto", "Lima", "Oslo", "Paris", "Florence", "Siena"]
A_TRIP, BEGUN = 15, 6


def exif_of(taken=None, position=None, zone=None):
    exif = Image.Exif()
    stated = {0x9003: taken and f"{taken:%Y:%m:%d %H:%M:%S}", 0x9011: zone}
    exif[0x8769] = {key: value for key, value in stated.items() if value}
    if position:
        north, east = position
        exif[0x8825] = {1: "NS"[north < 0], 2: (abs(north), 0.0, 0.0)}
        exif[0x8825] |= {3: "EW"[east < 0], 4: (abs(east), 0.0, 0.0)}
    return exif


@pytest.fixture(scope="session")
def travelled(scenes, tmp_path_factory):
    """The library's folder. Of each begun trip, 5 photos have their place and 8 their subject."""
    home, rows = tmp_path_factory.mktemp("trips"), []
    (home / "photos").mkdir()
    for number, (scene, (subject, _)) in enumerate(scenes.items()):
        trip, frame = divmod(number, A_TRIP)
        taken = datetime(2019, 3, 5, 10) + timedelta(days=40 * trip, minutes=4 * frame)
        north, east = TOWNS[VISITS[trip]]
        path = home / "photos" / f"{trip}-{frame}.jpg"
        with Image.open(scene) as image:
            image.save(path, exif=exif_of(taken, (north + frame / 5000, east)), quality=90)
        tags = [f"Orte|{VISITS[trip]}", f"Anlässe|Reise {trip}"] * (frame % 3 == 0)
        tags += [subject.replace("place", "Motive")] * (frame % 2 == 0)
        rows += [f"{path},{';'.join(tags)}\n"] * bool(tags and trip < BEGUN)
    (home / "tags.csv").write_text("".join(rows), "utf-8")
    with Library.open(home / "library") as library:
        library.import_photos(home / "photos", tags=home / "tags.csv", descriptor="classic")
        library.train()
    return home / "library"


@pytest.fixture(scope="session")
def town_worker():
    """One for all tests, since each would take seconds to load the towns."""
    with Worker() as worker:
        yield worker


@pytest.fixture
def trips(travelled, town_worker, tmp_path, monkeypatch):
    monkeypatch.setattr(towns, "Worker", lambda: nullcontext(town_worker))
    with Library.open(shutil.copytree(travelled, tmp_path / "trips")) as library:
        yield library


def shot(library, trip, frame):
    (photo,) = (each for each in library.photos() if each.path.stem == f"{trip}-{frame}")
    return photo
