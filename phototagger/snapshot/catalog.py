"""A library's photos, tags and decisions at one moment. It never changes, so threads share it."""

import os
from dataclasses import dataclass
from pathlib import Path

from phototagger.core.errors import PhototaggerError
from phototagger.core.records import Photo
from phototagger.core.settings import Settings
from phototagger.core.tags import loose_key
from phototagger.snapshot.decisions import Decisions, row
from phototagger.snapshot.photos import Photos
from phototagger.snapshot.vocabulary import Vocabulary
from phototagger.store import history, journal
from phototagger.store.database import Transaction
from phototagger.store.files import load_columns
from phototagger.store.roots import Root, load_roots
from phototagger.store.settings import load_settings
from phototagger.store.tags import decision_arrays, load_tags

PhotoRef = int | str | os.PathLike[str]
"""A photo's id, or the path of one of its files."""


@dataclass(frozen=True)
class Catalog:
    head: int
    """The latest change of the journal that it includes."""
    settings: Settings
    roots: list[Root]
    photos: Photos
    vocabulary: Vocabulary
    decisions: Decisions
    undo: str | None
    redo: str | None

    def find(self, photo: PhotoRef) -> int | None:
        if isinstance(photo, str | os.PathLike):
            return self.photos.find(Path(photo))
        return int(photo) if photo in self.photos else None

    def require(self, photo: PhotoRef) -> int:
        if found := self.find(photo):
            return found
        raise PhototaggerError(f"{photo} is not a photo in the library.")

    def commonest_names(self, count: int) -> list[str]:
        commonest = (-self.decisions.counts).argsort(kind="stable").tolist()
        return [name for tag in commonest if (name := self.vocabulary.spoken[tag])][:count]

    def record(self, photo: int) -> Photo:
        file = self.photos[photo]
        tags, rejected = (
            tuple(sorted(map(self.vocabulary.text, row(matrix, photo).tolist()), key=loose_key))
            for matrix in (self.decisions.confirmed, self.decisions.rejected)
        )
        size = file.width, file.height
        return Photo(photo, Path(file.path), tags, rejected, *size, file.missing, file.taken_at)


def load_catalog(db: Transaction, earlier: Catalog | None = None) -> Catalog:
    """Return the present catalog, reading only what the journal says changed since `earlier`."""
    head = journal.head(db)
    if earlier and earlier.head == head:
        return earlier
    if earlier:
        news = journal.news_since(db, earlier.head)
        photos = earlier.photos
        if news.photos:
            photos = photos.updated(news.photos, load_columns(db, news.photos))
        vocabulary = Vocabulary(load_tags(db)) if news.tags else earlier.vocabulary
        changed = news.photos | news.decided
        arrays = earlier.decisions.replaced(changed, decision_arrays(db, changed))
    else:
        photos, vocabulary = Photos(load_columns(db)), Vocabulary(load_tags(db))
        arrays = decision_arrays(db, None)
    return Catalog(
        head,
        load_settings(db),
        load_roots(db),
        photos,
        vocabulary,
        Decisions(arrays, photos, vocabulary),
        undo=history.next_label(db, undo=True),
        redo=history.next_label(db, undo=False),
    )
