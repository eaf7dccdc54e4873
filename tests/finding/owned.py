"""A small library whose files say many things, and a descriptor that reads a few words."""

import shutil
from datetime import datetime

import numpy as np
import pytest
from PIL import Image
from PIL.TiffImagePlugin import IFDRational

from phototagger import Library
from phototagger.descriptors import DESCRIPTORS
from phototagger.descriptors.descriptor import Descriptor
from tests.media.samples import packet
from tests.trips import TOWNS, exif_of

# A photo's colour stands for what it shows.
SHOWS = {"dog": (255, 0, 0), "sunset": (0, 255, 0), "other": (0, 0, 255), "puppy": (255, 0, 150)}
PHOTOS = {
    "Home/p1": {"on": "2022-07-04", "shows": "dog", "stars": 5, "tags": "dog;People|Marie Curie"},
    "Home/p2": {"on": "2022-07-20", "shows": "puppy", "stars": 4, "tags": "beach", "iso": 100},
    "Home/p3": {"on": "2021-07-04", "shows": "dog", "tags": "dog;beach", "iso": 3200},
    "Home/p4": {"on": "2022-01-09", "shows": "sunset", "stars": 4, "tags": "People|Marie Curie"},
    "Ski_Week/p5": {"on": "2020-02-01", "stars": 2, "camera": "NIKON D750", "shutter": 60},
    "Home/p6": {"on": "2019-05-05", "caption": "Our ski week, day 4", "town": "Siena"},
    "Home/IMG_2022": {"on": "2018-03-03", "title": "Été", "town": "Florence", "shutter": 1000},
    "Home/rosemarie": {"shows": "sunset", "camera": "Canon EOS R6", "tags": "Places|Red Square"},
}


def _describe(image):
    return np.append(np.asarray(image, np.float32).mean(axis=(0, 1)) / 255, np.float32(0))


def _embed(text):
    dog, sunset = "dog" in text, "sunset" in text
    return np.array([0.1 * dog, 0.1 * sunset, -0.02 * dog, 1], np.float32)


COLOURS = Descriptor("colours", "Colours", "colours-1", 4, _describe, embed_text=_embed)


def _write(path, its):
    taken = "on" in its and datetime.fromisoformat(f"{its['on']} 15:30")
    exif = exif_of(taken, TOWNS.get(its.get("town")))
    stated = {0x8827: its.get("iso"), 0x829A: "shutter" in its and IFDRational(1, its["shutter"])}
    exif[0x8769] |= {key: value for key, value in stated.items() if value}
    exif[0x0110] = its.get("camera", "")
    fields = [f"<xmp:Rating>{its.get('stars', 0)}</xmp:Rating>"]
    fields += ["<xmp:Label>Red</xmp:Label>"] * (its.get("stars") == 5)
    for name, key in ("title", "title"), ("description", "caption"):
        text = f'<rdf:Alt><rdf:li xml:lang="x-default">{its.get(key)}</rdf:li></rdf:Alt>'
        fields += [f"<dc:{name}>{text}</dc:{name}>"] * (key in its)
    path.parent.mkdir(parents=True, exist_ok=True)
    picture = Image.new("RGB", (64 + len(path.stem), 48), SHOWS[its.get("shows", "other")])
    picture.save(path, exif=exif, xmp=packet("".join(fields)))


@pytest.fixture(scope="session")
def owned_folder(tmp_path_factory):
    home = tmp_path_factory.mktemp("marie")  # No search may find the folders above the photos.
    paths = {name: home / "Pictures" / f"{name}.jpg" for name in PHOTOS}
    for name, its in PHOTOS.items():
        _write(paths[name], its)
    with Library.open(home / "library") as library:
        library.import_photos(home / "Pictures", descriptor="classic")
        for name, its in PHOTOS.items():
            for tag in filter(None, its.get("tags", "").split(";")):
                library.accept(tag, paths[name])
    return home / "library"


@pytest.fixture
def owned(owned_folder, tmp_path):
    with Library.open(shutil.copytree(owned_folder, tmp_path / "owned")) as library:
        yield library


@pytest.fixture
def seeing(owned, inline_workers, monkeypatch):
    """The same library, with a descriptor that knows a dog and a sunset."""
    monkeypatch.setitem(DESCRIPTORS, COLOURS.name, COLOURS)
    owned.import_photos(descriptor=COLOURS.name)
    owned.configure(starter_vocabulary=False)
    return owned


def found(library, query, sort="date"):
    return " ".join(photo.path.stem for photo in library.photos(query, sort))


def photo(library, stem):
    (its,) = (each.id for each in library.photos() if each.path.stem == stem)
    return its
