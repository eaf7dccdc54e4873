"""Keeping one space in step with the library's photos."""

from dataclasses import replace

import numpy as np

from phototagger.algorithms.projection import Projection
from phototagger.descriptors.descriptor import Descriptor
from phototagger.snapshot.caches import CacheFile
from phototagger.snapshot.catalog import Catalog
from phototagger.snapshot.model import Model
from phototagger.snapshot.photos import Photos
from phototagger.snapshot.space import Space, stable_sample
from phototagger.store import journal
from phototagger.store.derived import Arrays
from phototagger.store.folder import Store

# Without a model, the mean is computed again when the library has grown by this share.
_DRIFT = 0.1


class SpaceCache:
    def __init__(
        self, store: Store, descriptor: Descriptor, model: Model | None, learned: bool
    ) -> None:
        self._descriptor, self._source = descriptor, model.metric_digest if model else ""
        self._store, self._file = store, store.vectors(descriptor.identity, descriptor.size)
        self._projection = model and (
            model.projection if learned else replace(model.projection, transform=None)
        )
        kind = "learned" if learned else "plain"
        self._cache = CacheFile(store, "space", descriptor.identity, kind)
        self._photos: Photos | None = None
        self._space: Space | None = None
        self._head = self._fitted_to = 0

    def is_for(self, descriptor: Descriptor, model: Model | None) -> bool:
        source = model.metric_digest if model else ""
        return (descriptor, source) == (self._descriptor, self._source)

    def space_for(self, catalog: Catalog) -> Space:
        if self._space and self._photos is catalog.photos:
            return self._space
        if not (space := self._space or self._load(catalog)):
            return self._fresh(catalog)
        with self._store.reading() as db:
            changed = journal.news_since(db, self._head).photos
        ids = np.fromiter(changed, np.int64, len(changed))
        present = self._file.described(catalog.photos.thumbnails_of(ids))
        space = space.updated(self._file, present, ids)
        drifted = abs(len(space.ids) - self._fitted_to) > _DRIFT * self._fitted_to
        if drifted and not self._projection:
            return self._fresh(catalog)
        return self.hold(space, catalog, len(ids))

    def hold(self, space: Space, catalog: Catalog, changed: int) -> Space:
        """Go on from the space of this catalog, in which so many photos were placed anew."""

        def arrays() -> Arrays:
            mean, spread = space.projection.mean, space.projection.spread
            fit = {"mean": mean, "spread": spread, "fitted_to": np.array(self._fitted_to)}
            return space.arrays() | fit

        self._space, self._photos, self._head = space, catalog.photos, catalog.head
        self._cache.follow(self._source, catalog.head, len(space.ids), changed, arrays)
        return space

    def _fresh(self, catalog: Catalog) -> Space:
        present = catalog.photos.described(self._file)
        projection = self._projection or Projection.fit(
            self._file.read(stable_sample(present)), self._descriptor.standardise
        )
        space, self._fitted_to = Space.of(projection, self._file, present), len(present)
        return self.hold(space, catalog, len(present))

    def _load(self, catalog: Catalog) -> Space | None:
        if not (saved := self._cache.load(self._source, catalog.head)):
            return None
        self._head, stored = saved
        self._fitted_to = int(stored["fitted_to"])
        projection = self._projection or Projection(stored["mean"], stored["spread"])
        return Space(projection, stored["codes"], stored["scales"], stored["described"])
