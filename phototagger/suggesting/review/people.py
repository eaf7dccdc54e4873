"""Faces to look through: a photo's, a person's, those that may be theirs, and unnamed groups."""

import numpy as np

from phototagger.algorithms.faces import squared_lengths
from phototagger.algorithms.faces.grouping import group
from phototagger.algorithms.nearest import largest
from phototagger.core.arrays import Ints, Mask
from phototagger.core.progress import Progress
from phototagger.core.records import Candidate
from phototagger.core.records.found_faces import MOST_FACES
from phototagger.core.records.people import Face, FaceGroup
from phototagger.snapshot.index import Index
from phototagger.snapshot.model import Weights
from phototagger.snapshot.people import People
from phototagger.snapshot.space import stable_sample
from phototagger.suggesting.evidence.faces import likely_person, recognise_photo

_WORTH_SHOWING = 0.3
_GUIDES, _POOL, _SCORED_A_SHOWN = 16, 3000, 4
_RECOGNISED_GROUPS = 50


def faces_of(index: Index, photo: int) -> list[Face]:
    """Return a photo's faces from left to right."""
    people = index.people()
    if not (people and photo in people.catalog.photos):
        return []
    faces, text = people.faces.of(photo), people.catalog.vocabulary.text
    named = people.named[faces]
    guesses = {
        each.face: (text(each.tag), each.confidence)
        for each in (recognise_photo(people, _weights(index), photo, np.array([photo])))
        if each.confidence >= _WORTH_SHOWING and each.tag not in named
    }
    found = []
    for at, (face, tag) in enumerate(zip(faces.tolist(), named.tolist(), strict=True)):
        number, box = int(people.faces.ids[face]), people.faces.box(face)
        person, is_ignored = text(tag) if tag else None, bool(people.marks.ignored[face])
        suggested, confidence = guesses.get(at, (None, 0))
        found.append(Face(number, photo, box, person, suggested, confidence, is_ignored))
    return sorted(found, key=lambda face: face.box)


def crop(index: Index, face: int) -> bytes | None:
    photo, number = divmod(face, MOST_FACES)
    shown = index.catalog().photos.get(photo)
    return index.store.faces.crop(shown.thumbnail, number) if shown and shown.thumbnail else None


def named_groups(index: Index) -> list[FaceGroup]:
    """Return each person's faces, those with most first."""
    people = index.require_people()
    text, named = people.catalog.vocabulary.text, people.named
    groups = _by_label(np.flatnonzero(named), named)
    return [FaceGroup(_typical_first(people, each), text(named[each[0]])) for each in groups]


def ignored(index: Index) -> list[int]:
    people = index.require_people()
    ids: list[int] = people.faces.ids[people.marks.ignored].tolist()
    return ids


def unnamed_groups(index: Index, top: int | None, progress: Progress) -> list[FaceGroup]:
    """Return the groups of faces that have no name, the largest first."""
    people = index.require_people()
    faces, marks = people.faces, people.marks
    # All stored faces are grouped, named or not, so that naming some moves no others.
    stored, labels = index.memory.get(FaceGroup, (None, None))
    if stored is not faces.stored:
        index.memory[FaceGroup] = faces.stored, (labels := group(faces.stored.vector, progress))
    labels = np.where(marks.group > 0, -marks.group, labels[faces.rows])
    groups = _by_label(np.flatnonzero((people.named == 0) & ~marks.ignored), labels, top)
    found = [FaceGroup(_typical_first(people, each)) for each in groups]

    typical = faces.require(each.faces[0] for each in found[:_RECOGNISED_GROUPS])
    for at, tag in enumerate(likely_person(people, _weights(index), typical)):
        if tag and tag != marks.denied[typical[at]]:
            found[at] = FaceGroup(found[at].faces, people.catalog.vocabulary.text(tag))
    return found


def review_person(index: Index, tag: int, undecided: Mask, top: int) -> list[Candidate] | None:
    """Return the undecided photos likeliest to show a person, or None if the tag is no person's."""
    people, weights = index.people(), _weights(index)
    if not (people and len(own := np.flatnonzero((people.tags == tag) & (people.weights > 0.2)))):
        return None
    faces, catalog = people.faces, people.catalog
    guides = faces.vectors(stable_sample(own, _GUIDES))
    apart = faces.distances(np.vstack([guides, guides.mean(axis=0)])).min(axis=0)
    is_open = np.append(undecided, False).take(faces.photo, mode="clip") & (people.named == 0)
    open_faces = np.flatnonzero(is_open & ~people.marks.ignored & (people.marks.denied != tag))
    nearest = open_faces[largest(-apart[open_faces], _SCORED_A_SHOWN * top)]
    among = np.union1d(largest(-apart, _POOL), np.union1d(nearest, stable_sample(own, _POOL)))
    chances = {}
    for photo in dict.fromkeys(faces.photo[nearest].tolist()):
        found = recognise_photo(people, weights, photo, np.array([photo]), among)
        chances[photo] = next((each.confidence for each in found if each.tag == tag), 0.0)
    best = sorted(chances, key=lambda photo: -round(chances[photo], 2))[:top]
    return [Candidate(p, catalog.photos.path(p), chances[p], weights is not None) for p in best]


def _weights(index: Index) -> Weights | None:
    return model.face_weights if (model := index.model()) else None


def _by_label(faces: Ints, labels: Ints, top: int | None = None) -> list[Ints]:
    """Split faces by their labels, and return the largest parts first."""
    faces = faces[np.argsort(labels[faces], kind="stable")]
    _, starts, sizes = np.unique(labels[faces], return_index=True, return_counts=True)
    order = np.argsort(-sizes, kind="stable")[:top]
    return [faces[starts[at] : starts[at] + sizes[at]] for at in order.tolist()]


def _typical_first(people: People, faces: Ints) -> list[int]:
    """Strays then gather at the end, where they are quickly seen."""
    vectors = people.faces.vectors(faces)
    order = np.argsort(squared_lengths(vectors - vectors.mean(axis=0)), kind="stable")
    ids: list[int] = people.faces.ids[faces[order]].tolist()
    return ids
