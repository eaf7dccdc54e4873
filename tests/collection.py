"""A folder of photos that a test may change, as its owner and other programs would."""

import os

import pytest

from phototagger import Library
from phototagger.media.writing import write_sidecar
from tests.media.samples import bag, languages, packet, save, scene


class Collection:
    def __init__(self, home):
        self.folder = home / "photos"
        self.folder.mkdir()
        self.library = Library.open(home / "library")
        self._seeds = iter(range(1, 10_000))

    def add(self, name, *embedded):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        options = {"xmp": packet(bag("dc:subject", *embedded))} if embedded else {}
        return save(path, scene(next(self._seeds)), **options)

    def scan(self, **options):
        return self.library.import_photos(self.folder, descriptor="classic", **options)

    def tags(self, library=None):
        photos = (library or self.library).photos()
        return {photo.path.relative_to(self.folder).as_posix(): set(photo.tags) for photo in photos}

    def rebuilt_tags(self, home):
        """Return the tags of a new library that knows only the files."""
        with Library.open(home) as library:
            library.import_photos(self.folder, descriptor="classic")
            return self.tags(library)


@pytest.fixture
def skimming(monkeypatch):
    """Have even the smallest import go as a large one does."""
    monkeypatch.setattr("phototagger.importing.reader._FEW", 0)


@pytest.fixture
def collection(tmp_path, inline_workers):
    made = Collection(tmp_path)
    with made.library:
        yield made


def sidecar_of(photo):
    return photo.with_name(f"{photo.name}.xmp")


def state_elsewhere(sidecar, rating=None, caption=None):
    """Replace a sidecar with one that states only this, as another program would."""
    later = sidecar.stat().st_mtime_ns + 1000 if sidecar.exists() else None
    fields = [] if caption is None else [languages("dc:description", default=caption)]
    attributes = "" if rating is None else f'xmp:Rating="{rating}"'
    sidecar.write_bytes(packet(*fields, attributes=attributes))
    if later:
        os.utime(sidecar, ns=(later, later))


def edit_elsewhere(sidecar, add=(), remove=()):
    """Change a sidecar as another program would."""
    before = sidecar.stat().st_mtime_ns if sidecar.exists() else 0
    write_sidecar(sidecar, *([tuple(tag.split("|")) for tag in tags] for tags in (add, remove)))
    if sidecar.exists() and sidecar.stat().st_mtime_ns == before:  # Within one tick of the clock.
        os.utime(sidecar, ns=(before + 1000, before + 1000))
