"""The undecided photos that most likely carry one tag.

A vote for every photo would be too slow, so this makes one fit of its own and uses no `SOURCES`.
"""

from collections.abc import Collection

import numpy as np

from phototagger.algorithms.nearest import largest
from phototagger.algorithms.review import NAME_WEIGHT, NO_RIDGE, UNKNOWN_RIDGE, YES_RIDGE, TagFit
from phototagger.core.arrays import Ints, Mask, Vector
from phototagger.core.progress import quiet
from phototagger.core.records import Candidate
from phototagger.snapshot.catalog import Catalog
from phototagger.snapshot.decisions import with_any
from phototagger.snapshot.index import Index
from phototagger.snapshot.names import Wording
from phototagger.snapshot.space import stable_sample
from phototagger.snapshot.voters import Voters
from phototagger.suggesting import starter
from phototagger.suggesting.evidence.name import name_fit, name_trust
from phototagger.suggesting.review.outings import bounding, for_tag
from phototagger.suggesting.review.people import review_person

_MOST_ANSWERS = 250  # Of each kind.
_BACKGROUND = 100
_LACKING_AN_EXAMPLE, _ESTABLISHED = 10, 30
_NONE_LACKING = np.empty(0, int), 0.0
_SHORTLIST = 1500
_LOOKS_OF_A_PLACE = 0.25  # Too little for a photo to arrive marked as right.
_BASE_RATE = 0.02  # Above 0, so that rejections alone already lower the scores near them.


def review(
    index: Index, tag: str, top: int, skip: Collection[int], within: Ints | None = None
) -> list[Candidate]:
    vocabulary = index.catalog().vocabulary
    known = vocabulary.find(path := vocabulary.resolve(tag))
    wording = path[-1], *(vocabulary.rows[known].synonyms if known else ())
    if names := index.names(index.catalog()):
        names.read(wording, quiet)
    voters = index.voters()
    catalog = voters.catalog
    yes, no, undecided = _decided(catalog, [known] if known else [])
    undecided[[photo for photo in skip if photo in catalog.photos]] = False
    if within is not None:
        undecided &= np.isin(np.arange(len(undecided)), within)
    if known and (theirs := review_person(index, known, undecided, top)):
        return theirs
    among, found, trust = voters.space.among, [], 1.0
    if (bounds := bounding(voters, known)) and bounds[0].bound:
        found = [
            Candidate(photo, catalog.photos.path(photo), each.confidence or 0, each.calibrated)
            for each in for_tag(index, tag)
            for photo in [photo for photo in each.photos if undecided[photo]][:top]
        ]
        # Looks may only find the photos whose own time or position does not speak against it.
        undecided &= ~bounds[0].bound.knows(catalog.photos.contexts.all)
        undecided[[each.id for each in found]], trust = False, _LOOKS_OF_A_PLACE
    answers = among(yes), among(no), among(undecided)
    ids, scores, fit = rank_for_tag(voters, wording, *answers, top, _lacking(voters, known))
    chances = trust * fit.confidence(scores, starter.matches(index, catalog, path[-1], ids))
    found += [
        Candidate(photo, catalog.photos.path(photo), chance, fit.calibrated and trust == 1)
        for photo, chance in zip(ids.tolist(), chances.tolist(), strict=True)
    ]
    return found[:top]


def rank_for_tag(
    voters: Voters,
    name: Wording,
    yes: Ints,
    no: Ints,
    undecided: Ints,
    top: int,
    lacking: tuple[Ints, float] = _NONE_LACKING,
) -> tuple[Ints, Vector, TagFit]:
    """Return the best of the undecided photos, their scores, and the fit that gave those."""
    space = voters.space
    (axis,), (offset,) = voters.names.directions([name])
    total = voters.names.mean_score(space, name, yes) * len(yes)
    weight = NAME_WEIGHT * name_trust(name_fit(np.array(total), np.array(len(yes))))

    def priors(photos: Ints) -> Vector:
        scores: Vector = np.maximum(space.products(axis, photos) - offset, 0)
        return _BASE_RATE + float(weight) * scores

    yes = stable_sample(yes, _MOST_ANSWERS)
    centroid = space.vectors(yes).sum(axis=0)
    near_misses, _ = space.nearest(centroid, _MOST_ANSWERS, no)
    # In a small library, a larger sample would take in the very photos that are sought.
    background = stable_sample(undecided, min(_BACKGROUND, len(undecided) // 20 + 1))
    passed_over, each = lacking
    groups = yes, near_misses, passed_over, np.setdiff1d(background, passed_over)
    examples, sizes = np.concatenate(groups), [*map(len, groups)]
    ridge = np.repeat([YES_RIDGE, NO_RIDGE, NO_RIDGE, UNKNOWN_RIDGE], sizes)
    counts = np.repeat([1, 1, each, 0.0], sizes)
    fit = TagFit.of(space.vectors(examples), ridge == YES_RIDGE, ridge, priors(examples), counts)

    if len(undecided) > 2 * (count := max(_SHORTLIST, top)):
        guides = fit.weights @ fit.examples + weight * axis, centroid if len(yes) else axis
        undecided = np.union1d(*(space.nearest(guide, count, undecided)[0] for guide in guides))
    scores = fit.scores(space.vectors(undecided), priors(undecided))
    best = largest(scores, top)
    return undecided[best], scores[best], fit


def _lacking(voters: Voters, tag: int | None) -> tuple[Ints, float]:
    """Sample the photos that were tagged in the tag's branch, but not decided for it.

    Return them as wrong answers, and for how many each stands. That is little while the tag was
    given to few photos, since it may be newer than the others' tags.
    """
    if not (tag and (given := voters.whole_examples[tag])):
        return _NONE_LACKING
    decisions, branch = voters.catalog.decisions, voters.catalog.vocabulary.branch
    whole = with_any(decisions.whole, branch == branch[tag])
    photos = voters.space.among(whole & _decided(voters.catalog, [tag])[2])
    sample = stable_sample(photos, min(_LACKING_AN_EXAMPLE * given, _MOST_ANSWERS))
    in_proportion = len(photos) * min(_MOST_ANSWERS / voters.examples[tag], 1)
    return sample, (in_proportion / max(len(sample), 1)) ** (given / (given + _ESTABLISHED))


def _decided(catalog: Catalog, tags: list[int]) -> tuple[Mask, Mask, Mask]:
    """Return the examples of the tag, its counter-examples, and the undecided photos."""
    decisions = catalog.decisions
    carried, no = with_any(decisions.carried, tags), with_any(decisions.no, tags)
    # A tag that is never suggested has no evidence, but can still be reviewed on request.
    yes = with_any(decisions.yes, tags) if catalog.vocabulary.learnable[tags].all() else carried
    return yes, no, catalog.photos.exists & ~carried & ~no
