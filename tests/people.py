"""Photos with faces that no model found: a person is a point, and a face lies near it."""

import io
import zlib

import numpy as np

from phototagger.core.records.found_faces import FACE_SIZE, FoundFace
from tests.media.samples import scene


class Album:
    """A collection with faces on."""

    def __init__(self, collection):
        self.collection, self.library = collection, collection.library
        self._rng, self._cast = np.random.default_rng(0), {}

    def add(self, *casts):
        """Import a photo for each cast, such as "ana bo", from left to right. "?" is a stranger."""
        paths = [self.collection.add(f"{len(self._cast) + n:03}.jpg") for n in range(len(casts))]
        self._cast |= dict(zip(paths, casts, strict=True))
        self.library.configure(faces=False)  # Or the import would look for faces itself.
        self.collection.scan()
        self.library.configure(faces=True)
        for path in paths:
            self.plant(path, self._cast[path])
        return paths

    def plant(self, path, cast):
        names, catalog = cast.split(), self.library.catalog()
        width = min(0.3, 0.8 / max(len(names), 1))
        lefts = 0.5 + width * (np.arange(len(names)) - len(names) / 2)
        found = [
            FoundFace((left, 0.3, left + 0.9 * width, 0.6), self.face_of(name), _crop(name))
            for left, name in zip(lefts.tolist(), names, strict=True)
        ]
        store = self.library._store
        store.faces.add({catalog.photos[catalog.require(path)].thumbnail: found})
        with store.editing("faces") as edit:
            edit.touch([None])

    def face_of(self, name):
        """Faces of one person lie 0.4 apart, and those of two 0.85."""
        own = self._rng if name == "?" else np.random.default_rng(zlib.crc32(name.encode()))
        return own.normal(0, 0.047, FACE_SIZE) + self._rng.normal(0, 0.025, FACE_SIZE)

    def names(self, photo):
        return [face.person and face.person.split("|")[-1] for face in self.library.faces(photo)]

    def ids(self, name):
        """Return the faces that are really this person's."""
        return [
            face.id
            for path, cast in self._cast.items()
            for face, who in zip(self.library.faces(path), cast.split(), strict=True)
            if who == name
        ]

    def suggested(self, photo):
        (found,) = self.library.suggest(photo)
        return {each.tag for each in found.suggestions if each.confidence >= 0.5}


def _crop(name):
    scene(zlib.crc32(name.encode()), (96, 96)).save(jpeg := io.BytesIO(), "JPEG")
    return jpeg.getvalue()
