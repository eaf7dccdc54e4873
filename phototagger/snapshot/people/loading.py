"""Keeping `People` up to date. After a decision, only what it touched is judged again."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from phototagger.core.arrays import Ints, Mask, small_matrices
from phototagger.core.records.found_faces import FaceRows
from phototagger.snapshot.catalog import Catalog
from phototagger.snapshot.people import People
from phototagger.snapshot.people.faces import Faces
from phototagger.snapshot.people.judging import Judge
from phototagger.snapshot.people.marks import Marks
from phototagger.store import journal
from phototagger.store.folder import Store
from phototagger.store.tables.marks import load_marks, load_regions


def load_people(store: Store, catalog: Catalog, last: People | None) -> People:
    stored = _stored(store, last.faces.stored if last else None)
    if last and last.faces.stored.generation != stored.generation:
        last = None
    if last and last.faces.stored is stored and last.faces.photos is catalog.photos:
        faces = last.faces
    else:
        faces = Faces(stored, catalog.photos, last.faces if last else None)

    with store.reading() as db:
        changed = _changed(journal.news_since(db, last.catalog.head), last, faces) if last else None
        chosen = None if changed is None else changed.tolist()
        said = load_regions(db, chosen), load_marks(db, chosen)
    photos = catalog.photos.ids if changed is None else catalog.photos.remaining(changed)
    people = _carried_over(last, catalog, faces)
    people = replace(people, marks=people.marks.updated(catalog, faces, photos, said))

    touched, rearranged = np.zeros((2, catalog.vocabulary.size), bool)
    touched[catalog.decisions.confirmed[photos].indices] = True
    if last and changed is not None:
        had = last.catalog.decisions.confirmed[last.catalog.photos.remaining(changed)].indices
        touched[had[had < len(touched)]] = True
        rearranged = _rearranged(last.catalog, catalog)
    with small_matrices():
        Judge(people).judge(photos, touched, rearranged)
    return people


def _stored(store: Store, last: FaceRows | None) -> FaceRows:
    new = store.faces.load(last.cursor if last else 0)
    if not last:
        return new
    if new.generation != last.generation:
        return store.faces.load()
    if not len(new.number):
        return last
    return new._replace(
        thumbnail=np.concatenate([last.thumbnail, new.thumbnail]),
        number=np.concatenate([last.number, new.number]),
        box=np.concatenate([last.box, new.box]),
        vector=np.concatenate([last.vector, new.vector]),
    )


def _changed(news: journal.News, last: People, faces: Faces) -> Ints:
    """Return the photos whose faces, tags or marks are not as they were."""
    changed = news.photos | news.decided | news.detailed
    if faces is not last.faces:
        changed.update(faces.photo[~np.isin(faces.ids, last.faces.ids)].tolist())
    return np.array(sorted(changed), np.int64)


def _rearranged(old: Catalog, new: Catalog) -> Mask:
    """Tell which tags were renamed or moved, or are judged by something else."""
    was, now = old.vocabulary, new.vocabulary
    found = np.zeros(now.size, bool)
    for tag, path in now.paths.items() if now is not was else ():
        found[tag] = was.paths.get(tag) != path or was.judged_by[tag] != now.judged_by[tag]
    return found


def _carried_over(last: People | None, catalog: Catalog, faces: Faces) -> People:
    """Return a copy of what is known, for these faces and tags."""
    count, size = len(faces), catalog.vocabulary.size
    is_person, faceless = np.zeros(size, bool), np.ones(size)
    if not (last and len(last.faces)):
        blank = np.zeros(count, np.int64), np.zeros(count), np.zeros(count, bool)
        return People(catalog, faces, Marks.none(count), *blank, is_person, faceless)
    shared = min(size, len(last.is_person))
    is_person[:shared], faceless[:shared] = last.is_person[:shared], last.faceless[:shared]
    places = None if faces is last.faces else last.faces.ids.searchsorted(faces.ids)

    def carried(values: NDArray[Any]) -> NDArray[Any]:  # New faces get anything, for now.
        return values.copy() if places is None else values.take(places, mode="clip")

    marks = Marks._make(map(carried, last.marks))
    names = carried(last.tags), carried(last.chances), carried(last.teaches)
    return People(catalog, faces, marks, *names, is_person, faceless)
