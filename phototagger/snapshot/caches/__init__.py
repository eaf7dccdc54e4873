"""What a large library keeps on disk, so that opening it reads arrays and not a million rows."""

import json
from collections.abc import Callable
from contextlib import suppress

import numpy as np

from phototagger.core.atomic import sweep_drafts
from phototagger.core.errors import PhototaggerError
from phototagger.store import journal
from phototagger.store.database import SCHEMA_VERSION
from phototagger.store.derived import Arrays, load_arrays, save_arrays
from phototagger.store.folder import Store

_FEWEST_PHOTOS = 20_000  # A smaller library is read in a fraction of a second.
_SHARE_BEHIND = 0.05
_AS_JSON = ".json"  # Ends the name of an array of Python objects, which NumPy would pickle.


class CacheFile:
    """A file of arrays as they were at one change of the journal. Its reader catches up from there.

    `source` names all else that they depend on. The file is read whole and closed, and replaced
    whole, so processes need no lock for it.
    """

    def __init__(self, store: Store, *name: str) -> None:
        self._store, self._path = store, store.cache(*name)
        self._source: str | None = None
        self._behind = 0

    def load(self, source: str, latest: int) -> tuple[int, Arrays] | None:
        """Return the change and the arrays, if this journal led to them by its `latest` change."""
        stored = load_arrays(self._path)
        head, mark = int(stored.pop("head", 0)), str(stored.pop("mark", ""))
        if not 0 < head <= latest or mark != self._mark(source, head):
            return None
        for name in [name for name in stored if name.endswith(_AS_JSON)]:
            values = json.loads(stored.pop(name).tobytes())
            stored[name.removesuffix(_AS_JSON)] = np.fromiter(values, object, len(values))
        self._source, self._behind = source, 0
        return head, stored

    def follow(
        self, source: str, head: int, photos: int, changed: int, arrays: Callable[[], Arrays]
    ) -> None:
        """Note that so many of the photos changed, and save once the file is far behind."""
        self._behind += changed
        is_due = source != self._source or self._behind > _SHARE_BEHIND * photos
        if photos <= _FEWEST_PHOTOS or not is_due:
            return
        self._source, self._behind = source, 0
        stored = {"head": np.array(head), "mark": np.array(self._mark(source, head))}
        for name, array in arrays().items():
            if array.dtype == object:
                text = json.dumps(array.tolist(), ensure_ascii=False)
                stored[name + _AS_JSON] = np.frombuffer(text.encode("utf-8", "surrogatepass"), "u1")
            else:
                stored[name] = array
        with suppress(OSError, PhototaggerError):  # It only saves time.
            sweep_drafts(self._path.parent)
            save_arrays(self._path, stored)

    def _mark(self, source: str, head: int) -> str:
        """A restored database numbers its changes anew, but makes them at other times."""
        with self._store.reading() as db:
            return f"{SCHEMA_VERSION} {journal.made_at(db, head)} {source}"
