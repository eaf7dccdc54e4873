"""Whole outings: those that have no name yet, and those that may be of a place or an event."""

from dataclasses import replace

import numpy as np

from phototagger.core.arrays import Ints, Mask
from phototagger.core.records import Outing
from phototagger.snapshot.catalog import Catalog
from phototagger.snapshot.decisions import column_counts, with_any
from phototagger.snapshot.index import Index
from phototagger.snapshot.space import stable_sample
from phototagger.snapshot.voters import Voters
from phototagger.suggesting.bases import tag_bases
from phototagger.suggesting.evidence import BASES
from phototagger.suggesting.review.towns import proposals
from phototagger.suggesting.suggester import suggester_for
from phototagger.suggesting.vote.nearness import Basis

_FEWEST_PHOTOS = 3
_MOST_OUTINGS_OF_A_NAME = 7  # A tag on more of them, such as "sky", names none.
_EXAMPLES = 300
_REACHES = 3  # A review looks this much farther than a suggestion.
_MOST_SCORED = 30


def same_outing(catalog: Catalog, photo: int) -> list[int]:
    numbers = catalog.photos.contexts.outings
    theirs = _runs(catalog, numbers == numbers[photo])
    return theirs[0].tolist() if theirs else [photo]


def unnamed(index: Index) -> list[Outing]:
    """Return the outings that no tag names, latest first."""
    voters = index.voters()
    catalog, shares = voters.catalog, voters.derived(tag_bases).shares
    carried, numbers = catalog.decisions.carried, catalog.photos.contexts.outings
    # A tag that goes mostly by time, place or folder names an outing from a single photo.
    is_a_name = shares @ [each.looks < 0.5 for each in BASES.values()] >= 0.5
    named = numbers[np.flatnonzero(with_any(catalog.decisions.confirmed, is_a_name))]
    # Any other must be rare, and on most of its photos.
    is_rare = _outings_with(catalog) <= _MOST_OUTINGS_OF_A_NAME
    runs = [
        run
        for run in reversed(_runs(catalog, ~np.isin(numbers, named)))
        if len(run) >= _FEWEST_PHOTOS
        and (column_counts(carried, run) * is_rare).max() <= len(run) / 2
    ]
    points = catalog.photos.contexts.all.point
    middles = points[[_middle(run[~np.isnan(points[run, 0])]) for run in runs]]
    places = np.flatnonzero(shares[:, [*BASES].index("place")] >= 0.5)
    towns = proposals(catalog.vocabulary, places, middles)
    return [replace(_outing(catalog, r), town=town) for r, town in zip(runs, towns, strict=True)]


def bounding(voters: Voters, tag: int | None) -> tuple[Basis, float] | None:
    """Return the basis and the reach of a tag that has examples and goes by time or place."""
    if not (tag and voters.examples[tag]):
        return None
    bases = voters.derived(tag_bases)
    shares = bases.shares[tag] * [bool(each.bound) for each in BASES.values()]
    at = int(shares.argmax())
    return ([*BASES.values()][at], bases.reaches[tag, at]) if shares.sum() >= 0.5 else None


def for_tag(index: Index, text: str) -> list[Outing]:
    """Return the undecided parts of the outings near a place or an event, likeliest first."""
    suggester = suggester_for(index)
    voters, catalog = suggester.voters, suggester.voters.catalog
    tag = catalog.vocabulary.meant_by(text)
    if not (tag and (bounds := bounding(voters, tag))):
        return []
    (basis, reach), contexts = bounds, catalog.photos.contexts.all
    undecided = ~with_any(catalog.decisions.carried + catalog.decisions.no, [tag])
    runs = _runs(catalog, undecided)
    middles = np.array([_middle(run) for run in runs], int)
    examples = contexts.take(stable_sample(voters.carriers(tag), _EXAMPLES))
    gaps = np.full(len(runs), np.nan)  # In reaches. Where there is no position, time decides.
    for way in basis.near:
        apart = np.fmin.reduce(way.distances(contexts.take(middles), examples), axis=1)
        unit = reach if way is basis.bound and reach < np.inf else way.least_reach
        gaps = np.where(np.isnan(gaps), apart / unit, gaps)
    found = []
    for at in np.argsort(gaps)[: min(np.sum(gaps <= _REACHES), _MOST_SCORED)].tolist():
        outing = replace(_outing(catalog, runs[at]), confidence=0)
        if middles[at] in voters.space:
            scores = suggester.score(int(middles[at]))
            confidence, calibrated = float(scores.confidence[tag]), bool(scores.calibrated[tag])
            outing = replace(outing, confidence=confidence, calibrated=calibrated)
        found.append(outing)
    return sorted(found, key=lambda each: (-round(each.confidence or 0, 1), each.start))


def _outings_with(catalog: Catalog) -> Ints:
    """Count, for each tag, the outings in which a photo carries it."""
    numbers, tags = catalog.photos.contexts.outings, catalog.vocabulary.size
    photos, theirs = catalog.decisions.carried.nonzero()
    return np.bincount(
        np.unique(numbers[photos].astype(int) * tags + theirs) % tags, minlength=tags
    )


def _runs(catalog: Catalog, chosen: Mask) -> list[Ints]:
    """Split the chosen photos that have a time into their outings, in order."""
    contexts = catalog.photos.contexts
    photos = catalog.photos.remaining(np.flatnonzero(chosen))
    photos = photos[contexts.outings[photos] >= 0]
    photos = photos[np.argsort(contexts.all.time[photos], kind="stable")]
    starts = np.flatnonzero(np.diff(contexts.outings[photos], prepend=-1))
    return np.split(photos, starts)[1:]


def _middle(photos: Ints) -> int:
    """Photo 0 stands in for none, as it has no context."""
    return int(photos[len(photos) // 2]) if len(photos) else 0


def _outing(catalog: Catalog, photos: Ints) -> Outing:
    start, end = catalog.photos.contexts.clock[photos[[0, -1]]].astype("M8[s]").tolist()
    return Outing(photos.tolist(), start, end)
