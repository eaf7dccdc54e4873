"""Training: fit to a snapshot, outside any transaction, then publish the model whole."""

import logging
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from phototagger.algorithms.metric import LearnedMetric, learn_metric
from phototagger.algorithms.projection import Projection
from phototagger.core.arrays import Ints, Matrix, Vector
from phototagger.core.errors import PhototaggerError
from phototagger.core.progress import Progress, timed
from phototagger.core.records import TagQuality, Training
from phototagger.snapshot.catalog import Catalog
from phototagger.snapshot.decisions import has_any
from phototagger.snapshot.index import Index
from phototagger.snapshot.model import Model
from phototagger.snapshot.names import NameScores
from phototagger.snapshot.space import Space, stable_sample
from phototagger.snapshot.voters import Voters
from phototagger.suggesting.names import read_names
from phototagger.suggesting.training.calibration import (
    Cases,
    claims,
    fitted_weights,
    held_out_cases,
)
from phototagger.suggesting.training.chunklets import describe_chunklets
from phototagger.suggesting.training.faces import fitted_face_weights
from phototagger.suggesting.training.gain import Gain, measure_gain
from phototagger.suggesting.training.visual_words import word_counts

MOST_PHOTOS = 20_000
_FEWEST_TO_RATE = 3
_UNRATED = 0.3  # Where a tag too rare to rate is listed among the others.


class TrainingSet(NamedTuple):
    """What a metric is learned from: a row for each of a sample of the tagged photos."""

    photos: Ints
    projection: Projection
    vectors: Matrix
    tags: csr_array
    words: csr_array
    described: Ints
    """All of the library's photos that have a vector."""


def train(index: Index, paper: bool, progress: Progress) -> Training:
    seconds: dict[str, float] = {}
    with timed(seconds, "names"):
        read_names(index, progress)
    catalog = index.catalog()
    with timed(seconds, "visual_words"):
        training = prepare(index, catalog, progress)
    metric = learn_metric(
        training.vectors, training.tags, training.words, paper=paper, progress=progress
    )
    seconds |= metric.seconds
    photos, plain, described = training.photos, training.projection, training.described
    del training  # From here on, memory holds a second space beside the window's.
    with timed(seconds, "confidence"):
        voters = voters_under(index, catalog, replace(plain, transform=metric.transform), described)
        # Suggestions will go by the same trials of the tags' bases.
        voters.cache = index.store.cache("bases", catalog.descriptor.identity)
        cases = held_out_cases(voters, unseen_by_metric(voters, photos, metric), progress)
        weights, face_weights = fitted_weights(cases), fitted_face_weights(index.people(), progress)
    qualities = _tag_qualities(voters, cases, cases.confidence(weights))
    claimed, gain = claims(voters, cases, weights), Gain(0, None, None, [])
    del cases
    voters = Voters(voters.space, catalog, voters.names, voters.memory)  # Less what they derived.
    if metric.before is not None:
        with timed(seconds, "neighbours"):
            known = photos, index.vectors(catalog), metric.held_out
            gain = measure_gain(voters, weights, *known, paper, progress)

    report = Training(
        tagged=len(photos),
        held_out=len(metric.held_out),
        before=metric.before,
        after=metric.after,
        blend=metric.blend,
        calibrated=weights is not None,
        seconds=seconds,
        tags=qualities,
        chunklets=describe_chunklets(metric, photos[metric.trained], catalog),
        agreement_before=gain.before,
        agreement_after=gain.after,
        examples=gain.examples,
    )
    model = Model(
        voters.space.projection,
        weights,
        catalog.head,
        report,
        claimed,
        gain.tag_share,
        face_weights,
    )
    index.publish(model, voters)
    with index.store.editing("train") as edit:
        edit.touch([None])
    logging.getLogger(__name__).info("%s Seconds: %s", report.summary(), seconds)
    return report


def prepare(index: Index, catalog: Catalog, progress: Progress) -> TrainingSet:
    file, given = index.vectors(catalog), catalog.decisions.given
    described = catalog.photos.described(file)
    photos = stable_sample(described[has_any(given)[described]], MOST_PHOTOS)
    if not len(photos):
        raise PhototaggerError("There is nothing to learn from yet: tag a few photos first.")
    thumbnails = catalog.photos.thumbnails_of(photos)
    words = word_counts(index.store, [thumbnails[each] for each in photos.tolist()], progress)
    standardise = catalog.descriptor.standardise
    projection = Projection.fit(file.read(stable_sample(described)), standardise)
    return TrainingSet(
        photos,
        projection,
        projection.place(file.read(photos)),
        given[photos].astype(np.int32),
        words,
        described,
    )


def voters_under(
    index: Index, catalog: Catalog, projection: Projection, described: Ints | None = None
) -> Voters:
    """Return the voters under a metric that the library does not use yet."""
    file = index.vectors(catalog)
    photos = catalog.photos.described(file) if described is None else described
    space = Space.of(projection, file, photos)
    return Voters(space, catalog, NameScores(space, index.names(catalog)))


def unseen_by_metric(voters: Voters, photos: Ints, metric: LearnedMetric) -> Ints:
    """Return the decided photos that the metric, learned from `photos`, was not fitted to."""
    fitted = photos[:0] if metric.transform is None else photos[metric.trained]
    return np.setdiff1d(voters.decided, fitted)


def _tag_qualities(voters: Voters, cases: Cases, confidence: Vector) -> list[TagQuality]:
    order = np.lexsort([-confidence, cases.tags])
    edges = np.searchsorted(cases.tags[order], np.arange(len(voters.examples) + 1))
    qualities = []
    for tag in np.flatnonzero((voters.examples > 0) & voters.catalog.decisions.offered).tolist():
        ranked = order[edges[tag] : edges[tag + 1]]
        right = cases.right[ranked]
        precisions = (np.cumsum(right * cases.counts[ranked]) / np.cumsum(cases.counts[ranked]))[
            right
        ]
        quality = float(precisions.mean()) if len(precisions) >= _FEWEST_TO_RATE else None
        text = voters.catalog.vocabulary.text(tag)
        qualities.append(TagQuality(text, int(voters.examples[tag]), quality))
    return sorted(
        qualities,
        key=lambda each: (_UNRATED if each.quality is None else each.quality, each.examples),
    )
