"""A library's photos, tags and decisions at one moment. It never changes, so threads share it."""

import os
from dataclasses import dataclass
from operator import itemgetter
from pathlib import Path
from typing import Literal

import numpy as np

from phototagger.core.arrays import Ints, Mask
from phototagger.core.errors import PhototaggerError, choose
from phototagger.core.records import Photo, UndoStep
from phototagger.core.settings import Settings
from phototagger.core.tags import PhotoRef, loose_key
from phototagger.descriptors import DESCRIPTORS
from phototagger.descriptors.classic import CLASSIC
from phototagger.descriptors.descriptor import Descriptor
from phototagger.media.fields.exposure import exposure_line
from phototagger.snapshot.caches import CacheFile
from phototagger.snapshot.decisions import Decisions, column_counts, row, with_any
from phototagger.snapshot.details import Details, Loader
from phototagger.snapshot.photos import Photos
from phototagger.snapshot.vocabulary import Vocabulary
from phototagger.store import database, history, journal
from phototagger.store.database import Transaction
from phototagger.store.tables.files import Columns, load_columns
from phototagger.store.tables.roots import Root, load_roots
from phototagger.store.tables.settings import load_settings
from phototagger.store.tables.tags import decision_arrays, load_tags

Standing = Literal["confirmed", "unchecked", "rejected", "carried", "no"]
"""How a tag stands on a photo: one of the matrices of `Decisions`."""

_DECIDED = ("decided_photo", "decided_tag", "decided_code")


@dataclass(frozen=True)
class Catalog:
    head: int
    """The latest change of the journal that it includes."""
    settings: Settings
    roots: list[Root]
    photos: Photos
    vocabulary: Vocabulary
    decisions: Decisions
    details: Details
    undo: UndoStep | None
    redo: UndoStep | None

    @property
    def descriptor(self) -> Descriptor:
        return choose("descriptor", self.settings.descriptor or CLASSIC.name, DESCRIPTORS)

    def find(self, photo: PhotoRef) -> int | None:
        if isinstance(photo, str | os.PathLike):
            return self.photos.find(Path(photo))
        return int(photo) if photo in self.photos else None

    def require(self, photo: PhotoRef) -> int:
        if found := self.find(photo):
            return found
        raise PhototaggerError(f"{photo} is not a photo in the library.")

    def carried_by(self, photo: int) -> list[str]:
        """Return a photo's tags and their parents, without headings."""
        tags = row(self.decisions.carried, photo).tolist() if photo in self.photos else []
        return [self.vocabulary.text(tag) for tag in tags if not self.decisions.headings[tag]]

    def branch_heads(self) -> list[str]:
        in_use = self.decisions.offered & (self.decisions.counts > 0)
        heads = set(self.vocabulary.branch[in_use].tolist())
        return [self.vocabulary.text(tag) for tag in self.vocabulary.alphabetical if tag in heads]

    def commonest_names(self, count: int) -> list[str]:
        """Return the names and synonyms of so many tags."""
        commonest = (-self.decisions.counts).argsort(kind="stable")
        offered = commonest[self.decisions.offered[commonest]][:count]
        return [name for tag in offered.tolist() for name in self.vocabulary.wordings[tag]]

    def record(self, photo: int) -> Photo:
        file = self.photos[photo]
        tags, rejected = (
            tuple(sorted(map(self.vocabulary.text, row(matrix, photo).tolist()), key=loose_key))
            for matrix in (self.decisions.confirmed, self.decisions.rejected)
        )
        path, its = Path(file.path), self.details.of(photo)
        return Photo(
            photo,
            path,
            tags,
            rejected,
            file.width,
            file.height,
            file.missing,
            file.taken_at,
            rating=int(its.get("rating", 0)),
            label=its.get("label"),
            title=its.get("title"),
            caption=its.get("caption"),
            camera=its.get("camera"),
            lens=its.get("lens"),
            exposure=exposure_line(its) or None,
            place=its.get("place"),
            position=self.photos.position(photo),
            folder=path.parent,
            video=file.video,
        )

    def tally(self, state: Standing, photos: Ints) -> dict[int, int]:
        """Count, for each tag, the photos among these on which it is in this state."""
        matrix = getattr(self.decisions, state)
        counts: Ints
        if self._is_most(photos):
            (others := self.photos.exists.copy())[photos] = False
            counts = self.decisions.count(state) - column_counts(matrix, np.flatnonzero(others))
        else:
            counts = column_counts(matrix, photos if matrix.nnz else None)
        return {tag: int(counts[tag]) for tag in np.flatnonzero(counts).tolist()}

    def having(self, state: Standing, tag: str, photos: Ints) -> Mask:
        """Tell on which of these photos a tag is in this state."""
        matrix, known = getattr(self.decisions, state), self.vocabulary.meant_by(tag)
        tags = [known] if known else []
        if self._is_most(photos):
            return with_any(matrix, tags)[photos]
        return with_any(matrix[photos], tags)

    def names_on(self, photo: int) -> list[str]:
        tags = row(self.decisions.confirmed, photo) if photo in self.photos else ()
        return sorted((self.vocabulary.rows[tag].name for tag in tags), key=str.casefold)

    def own_tags(self) -> list[int]:
        """Return the tags alphabetically, less the starter subjects that were only declined."""
        declined = self.decisions.declined_subjects
        return [tag for tag in self.vocabulary.alphabetical if not declined[tag]]

    def _is_most(self, photos: Ints) -> bool:
        """Copying the rows of so many costs more than going through all."""
        return 2 * len(photos) > len(self.photos)


def load_catalog(
    db: Transaction, loader: Loader, cache: CacheFile, earlier: Catalog | None
) -> Catalog:
    """Return the present catalog, reading only what changed since `earlier` or the cache."""
    head = database.head(db)
    if earlier and earlier.head == head:
        return earlier
    roots = load_roots(db)
    source = ascii([*(str(root.path) for root in roots), *Columns._fields])
    if earlier:
        since, photos, decisions = earlier.head, earlier.photos, earlier.decisions
        vocabulary = earlier.vocabulary
    else:
        if saved := cache.load(source, head):
            since, arrays = saved
            photos = Photos(Columns._make(arrays[name] for name in Columns._fields))
            decided = itemgetter(*_DECIDED)(arrays)
        else:
            since, photos, decided = head, Photos(load_columns(db)), decision_arrays(db, None)
        vocabulary = Vocabulary(load_tags(db))
        decisions = Decisions(decided, photos.exists, vocabulary)
    news = journal.news_since(db, since)
    if news.photos:
        photos = photos.updated(news.photos, load_columns(db, news.photos))
    if news.tags and earlier:
        vocabulary = Vocabulary(load_tags(db))
    changed = news.photos | news.decided
    decisions = decisions.updated(changed, decision_arrays(db, changed), photos.exists, vocabulary)
    cache.follow(
        source,
        head,
        len(photos),
        len(changed),
        lambda: photos.columns._asdict() | dict(zip(_DECIDED, decisions.arrays, strict=True)),
    )
    return Catalog(
        head,
        load_settings(db),
        roots,
        photos,
        vocabulary,
        decisions,
        Details(loader, db, head, photos.size),
        undo=history.next_step(db, undo=True),
        redo=history.next_step(db, undo=False),
    )
