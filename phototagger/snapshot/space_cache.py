"""Keeping one space in step with the library's photos."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from phototagger.algorithms.projection import Projection
from phototagger.descriptors.descriptor import Descriptor
from phototagger.snapshot.catalog import Catalog
from phototagger.snapshot.model import Model
from phototagger.snapshot.photos import Photos
from phototagger.snapshot.space import Space, stable_sample
from phototagger.store import journal
from phototagger.store.derived import load_arrays, save_arrays
from phototagger.store.folder import Store

# Without a model, the mean is computed again when the library has grown by this share.
_DRIFT = 0.1
_WORTH_CACHING = 20_000  # Photos. Placing more than this takes most of a second.


class SpaceCache:
    def __init__(
        self, store: Store, descriptor: Descriptor, model: Model | None, learned: bool
    ) -> None:
        self.descriptor, self.model = descriptor, model
        self._store, self._file = store, store.vectors(descriptor.identity, descriptor.size)
        self._projection = model and (
            model.projection if learned else replace(model.projection, transform=None)
        )
        self._cache = store.cache("space", descriptor.identity, "learned" if learned else "plain")
        self._photos: Photos | None = None
        self._space, self._head, self._fitted_to = self._load()

    def space_for(self, catalog: Catalog) -> Space:
        space = self._space
        if space and self._photos is not catalog.photos:
            space = self._extended(space, catalog)
        self._space = space or self._fresh(catalog)
        self._photos, self._head = catalog.photos, catalog.head
        return self._space

    def _extended(self, space: Space, catalog: Catalog) -> Space | None:
        """Return a space with the latest changes, or None if it must be made afresh."""
        with self._store.reading() as db:
            changed = journal.news_since(db, self._head).photos
        if self._head > catalog.head or len(changed) > _WORTH_CACHING:
            return None
        entries = ((photo, catalog.photos.get(photo)) for photo in changed)
        present = self._file.described(
            {p: its.thumbnail for p, its in entries if its and its.thumbnail}
        )
        space = space.updated(self._file, present, np.fromiter(changed, np.int64))
        drifted = abs(len(space.ids) - self._fitted_to) > _DRIFT * self._fitted_to
        return None if drifted and not self.model else space

    def _fresh(self, catalog: Catalog) -> Space:
        present = self._file.described(catalog.photos.thumbnails)
        projection = self._projection or Projection.fit(
            self._file.read(stable_sample(present)), self.descriptor.standardise
        )
        space, self._fitted_to = Space.of(projection, self._file, present), len(present)
        if len(present) > _WORTH_CACHING:
            marks = {"mean": projection.mean, "spread": projection.spread, "head": catalog.head}
            with suppress(OSError):  # It only saves time.
                save_arrays(self._cache, space.arrays() | marks | {"model": self._model_mark()})
        return space

    def _load(self) -> tuple[Space | None, int, int]:
        stored = load_arrays(self._cache)
        if not stored or stored["model"] != self._model_mark():
            return None, 0, 0
        projection = self._projection or Projection(stored["mean"], stored["spread"])
        space = Space(projection, stored["codes"], stored["scales"], stored["described"])
        return space, int(stored["head"]), len(space.ids)

    def _model_mark(self) -> str:
        return f"{self.model.head} {self.model.report.seconds}" if self.model else ""
