"""Keeping the snapshots in memory up to date with the library, whoever changed it."""

from pathlib import Path
from threading import Lock
from typing import Any

from phototagger.core.errors import PhototaggerError
from phototagger.core.locations import cache_folder
from phototagger.core.records.found_faces import FACES_OFF
from phototagger.descriptors.descriptor import Descriptor
from phototagger.snapshot.caches import CacheFile
from phototagger.snapshot.caches.space import SpaceCache
from phototagger.snapshot.catalog import Catalog, load_catalog
from phototagger.snapshot.details import Loader
from phototagger.snapshot.model import Model, load_model, save_model
from phototagger.snapshot.names import Names, NameScores
from phototagger.snapshot.people import People
from phototagger.snapshot.people.loading import load_people
from phototagger.snapshot.space import Space
from phototagger.snapshot.voters import Voters
from phototagger.store.derived import VectorFile
from phototagger.store.folder import Store


class Index:
    """Each method returns a snapshot of the present, and any thread may call it."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.memory: dict[object, Any] = {}
        """For what the layers above derive from a snapshot. Each checks that its own is current."""
        self.until_changed: dict[object, Any] = {}
        """The same, for what holds a whole catalog, and so must not outlast it."""
        self._catalog: Catalog | None = None
        self._details, self._catalog_cache = Loader(store), CacheFile(store, "catalog")
        self._model: tuple[object, Model | None] = None, None
        self._names: dict[Path, Names] = {}
        self._caches: dict[bool, SpaceCache] = {}
        self._voters: dict[bool, tuple[int, Voters]] = {}
        # Apart, so that a decision never waits for vectors to load.
        self._catalog_lock, self._model_lock, self._space_lock = (Lock() for _ in range(3))
        self._people: People | None = None
        self._people_lock = Lock()

    def catalog(self) -> Catalog:
        if (last := self._catalog) and self.store.database.is_at(last.head):
            return last
        with self._catalog_lock, self.store.reading() as db:
            self._catalog = load_catalog(db, self._details, self._catalog_cache, self._catalog)
            if self._catalog is not last:
                self.until_changed = {}
            return self._catalog

    def vectors(self, catalog: Catalog) -> VectorFile:
        return self.store.vectors(catalog.descriptor.identity, catalog.descriptor.size)

    def names(self, catalog: Catalog, starter: bool = False) -> Names | None:
        """Return the vectors of the tags' names or the starter vocabulary, if words can be read."""
        identity = catalog.descriptor.identity
        shared = cache_folder() / f"starter-{identity}.npz"
        path = shared if starter else self.store.cache("names", identity)
        names = self._names.setdefault(path, Names(path, catalog.descriptor))
        return names if catalog.descriptor.embed_text else None

    def people(self) -> People | None:
        """Return the faces and their names, unless faces are off."""
        with self._people_lock:
            catalog = self.catalog()
            if not catalog.settings.faces:
                self._people = None
            elif not self._people or self._people.catalog.head < catalog.head:
                self._people = load_people(self.store, catalog, self._people)
            return self._people

    def require_people(self) -> People:
        if people := self.people():
            return people
        raise PhototaggerError(FACES_OFF)

    def model(self) -> Model | None:
        return self._model_of(self.catalog().descriptor)

    def publish(self, model: Model, voters: Voters) -> None:
        """Put a new model to use, with its `voters`' space: a click would wait for another."""
        descriptor, learned = voters.catalog.descriptor, model.projection.transform is not None
        cache = SpaceCache(self.store, descriptor, model, learned)
        cache.hold(voters.space, voters.catalog, len(voters.space.ids))
        with self._space_lock:
            save_model(self.store.model(descriptor.identity), model)
            self._forget_spaces()
            self._caches[learned] = cache

    def space(self, learned: bool = True) -> Space:
        """Return where the photos lie under the learned metric, or under the plain one."""
        return self._placed(learned)[0]

    def voters(self, learned: bool = True) -> Voters:
        space, catalog = self._placed(learned)
        names = self.names(catalog)
        read = names.count if names else 0
        read_then, last = self._voters.get(learned, (0, None))
        cache = self.store.cache("bases", catalog.descriptor.identity)
        if not (last and last.names.suits(space)):
            last = Voters(space, catalog, NameScores(space, names), cache=cache)
        elif not (last.suit(space, catalog) and read_then == read):
            last = Voters(space, catalog, last.names, last.memory, cache)
        elif last.catalog is not catalog:  # As after a rating.
            last = last.under(catalog)
        self._voters[learned] = read, last
        return last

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
            descriptor = catalog.descriptor
            model = self._model_of(descriptor)
            learned = learned and model is not None and model.projection.transform is not None
            if not all(cache.is_for(descriptor, model) for cache in self._caches.values()):
                self._forget_spaces()
            if learned not in self._caches:
                self._caches[learned] = SpaceCache(self.store, descriptor, model, learned)
            return self._caches[learned].space_for(catalog), catalog

    def _forget_spaces(self) -> None:
        """A space is most of the memory, so nothing may hold an old one while the next is made."""
        self._caches, self._voters, self.until_changed = {}, {}, {}
        self.memory.clear()
