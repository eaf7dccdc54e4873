"""A face that is like a person's faces is theirs. For a person's tag, little else counts.

It is no `Source`: those weigh a photo as a whole, and here each face may have only one name.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from phototagger.algorithms.faces import distances
from phototagger.algorithms.faces.matching import TERMS, Resemblance, resemblances, shortlist
from phototagger.core.arrays import Ints, Matrix, Vector
from phototagger.snapshot.decisions import row
from phototagger.snapshot.model import Weights
from phototagger.snapshot.people import People

_NONE = np.empty(0, np.int64)


class Recognition(NamedTuple):
    face: int
    """Its place among those that were asked about."""
    tag: int
    confidence: float
    examples: Ints
    """The person's faces that it is like, nearest first."""


def recognise_photo(
    people: People, weights: Weights | None, photo: int, hidden: Ints, among: Ints | None = None
) -> list[Recognition]:
    """Return who the faces of a photo are, as if the `hidden` photos had no tags."""
    faces, marks = people.faces.of(people.catalog.photos.remaining(np.array([photo]))), people.marks
    rejected = row(people.catalog.decisions.no, photo) if len(faces) else _NONE
    compared = compare(people, people.faces.vectors(faces), hidden, among)
    allowed = [
        [
            each
            for each in theirs
            if each.tag not in (marks.denied[face], *rejected)
            and people.named[face] in (0, each.tag)
            and not marks.ignored[face]
        ]
        for face, theirs in zip(faces.tolist(), compared, strict=True)
    ]
    return one_each(allowed, weights)


def compare(
    people: People, vectors: Matrix, hidden: Ints = _NONE, among: Ints | None = None
) -> Iterator[list[Resemblance]]:
    """Yield the people that each face resembles. Only the faces `among` these are looked at."""
    faces, rejections = people.faces, people.catalog.decisions.no
    if not len(vectors):
        return
    apart = faces.distances(vectors) if among is None else distances(vectors, faces.vectors(among))
    weights, unseen = people.weights, faces.of(people.catalog.photos.remaining(hidden))
    for vector, its in zip(vectors, apart, strict=True):
        if among is None:
            its[unseen] = np.inf
            near = shortlist(its, weights)
        else:
            its[np.isin(among, unseen)] = np.inf
            near = among[shortlist(its, weights[among])]
        denied, no = people.marks.denied[near], rejections[faces.photo[near]]
        refused = {tag: denied == tag for tag in {*denied.tolist(), *no.indices.tolist()} - {0}}
        for place, tag in zip(*no.nonzero(), strict=True):
            refused[int(tag)][place] = True
        found = resemblances(vector, faces.vectors(near), people.tags[near], weights[near], refused)
        yield [each._replace(examples=near[each.examples]) for each in found]


def one_each(compared: list[list[Resemblance]], weights: Weights | None) -> list[Recognition]:
    """Give each face at most one name, and each name to at most one face, the surest first."""
    fitted = np.array([(weights or {}).get(term, prior) for term, (prior, _) in TERMS.items()])
    options = [
        Recognition(face, each.tag, float(chance), each.examples)
        for face, theirs in enumerate(compared)
        for each, chance in zip(theirs, _chances(theirs, fitted), strict=True)
    ]
    chosen: list[Recognition] = []
    for option in sorted(options, key=lambda each: -each.confidence):
        if all(option.face != each.face and option.tag != each.tag for each in chosen):
            chosen.append(option)
    return chosen


def _chances(found: list[Resemblance], weights: Vector) -> Vector:
    """The people compete with each other, and with a stranger."""
    odds = np.exp([each.terms @ weights for each in found])
    chances: Vector = odds / (1 + odds.sum()) * [each.trust for each in found]
    return chances


def likely_person(people: People, weights: Weights | None, faces: Ints) -> list[int]:
    """Return the tag that each of these faces, taken alone, probably has, or 0."""
    found = (one_each([theirs], weights) for theirs in compare(people, people.faces.vectors(faces)))
    return [best[0].tag if best and best[0].confidence >= 0.5 else 0 for best in found]
