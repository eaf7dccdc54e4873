"""Keeping the snapshots in memory up to date with the library, whoever changed it."""

import threading

from phototagger.core.locations import cache_folder
from phototagger.descriptors import siglip
from phototagger.descriptors.registry import Descriptor, descriptor_named
from phototagger.snapshot.catalog import Catalog, load_catalog
from phototagger.snapshot.model import Model, load_model
from phototagger.snapshot.names import Names, NameScale
from phototagger.snapshot.space import Space
from phototagger.snapshot.space_cache import SpaceCache
from phototagger.snapshot.voters import Voters
from phototagger.store.derived import VectorFile
from phototagger.store.folder import Store


class Index:
    """Each method returns a snapshot of the present, and any thread may call it."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.names = Names(store.names(siglip.IDENTITY))
        self.starter_names = Names(cache_folder() / f"starter-{siglip.IDENTITY}.npz")
        self._catalog: Catalog | None = None
        self._model: tuple[object, Model | None] = None, None
        self._caches: dict[bool, SpaceCache] = {}
        self._juries: dict[bool, tuple[int, Voters]] = {}
        # Apart, so that a decision never waits for vectors to load.
        self._catalog_lock, self._model_lock, self._space_lock = (
            threading.Lock() for _ in range(3)
        )

    def catalog(self) -> Catalog:
        with self._catalog_lock, self.store.database.reading() as db:
            self._catalog = load_catalog(db, self._catalog)
            return self._catalog

    def descriptor(self) -> Descriptor:
        return descriptor_named(self.catalog().settings.descriptor)

    def vectors(self, catalog: Catalog) -> VectorFile:
        descriptor = descriptor_named(catalog.settings.descriptor)
        return self.store.vectors(descriptor.identity, descriptor.size)

    def names_for(self, catalog: Catalog) -> Names | None:
        """Return the names, if they share a space with the library's photos."""
        return self.names if catalog.settings.descriptor == "siglip" else None

    def model(self) -> Model | None:
        return self._model_of(self.descriptor())

    def space(self, learned: bool = True) -> Space:
        """Return where the photos lie under the learned metric, or under the plain one."""
        return self._placed(learned)[0]

    def jury(self, learned: bool = True) -> Voters:
        space, catalog = self._placed(learned)
        names = self.names_for(catalog)
        read = names.count if names else 0
        read_then, jury = self._juries.get(learned, (0, None))
        if not (jury and jury.space is space and jury.catalog is catalog and read_then == read):
            scale = jury.scale if jury and jury.scale.suits(space) else NameScale(space, names)
            jury = Voters(space, catalog, scale)
            self._juries[learned] = read, jury
        return jury

    def _model_of(self, descriptor: Descriptor) -> Model | None:
        path = self.store.model(descriptor.identity)
        with self._model_lock:
            status = path.stat() if path.exists() else None
            version = status and (path, status.st_ino, status.st_size, status.st_mtime_ns)
            if version != self._model[0]:
                self._model = version, load_model(path)
            return self._model[1]

    def _placed(self, learned: bool) -> tuple[Space, Catalog]:
        with self._space_lock:
            catalog = self.catalog()
            descriptor = descriptor_named(catalog.settings.descriptor)
            model = self._model_of(descriptor)
            learned = learned and model is not None and model.projection.transform is not None
            self._caches = {
                key: cache
                for key, cache in self._caches.items()
                if cache.model is model and cache.descriptor == descriptor
            }
            if learned not in self._caches:
                self._caches[learned] = SpaceCache(self.store, descriptor, model, learned)
            return self._caches[learned].space_for(catalog), catalog
