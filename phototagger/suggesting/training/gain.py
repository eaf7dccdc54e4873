"""Choosing how much tags count among neighbours, and measuring what training gained there."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from phototagger.algorithms.held_out import JUDGED_NEIGHBOURS, NEAR_DUPLICATE, is_gain, unit_tags
from phototagger.algorithms.nearest import largest
from phototagger.core.arrays import Ints, small_matrices
from phototagger.core.progress import Progress
from phototagger.core.records import BeforeAndAfter
from phototagger.finding.neighbours import Agreement
from phototagger.snapshot.model import Weights
from phototagger.snapshot.space import stable_sample
from phototagger.snapshot.voters import Voters
from phototagger.store.derived import VectorFile
from phototagger.suggesting.evidence import without_offsets
from phototagger.suggesting.suggester import Suggester
from phototagger.suggesting.training.agreement import expected_cosines
from phototagger.suggesting.training.asking import answers
from phototagger.suggesting.vote import Question

_MOST_SHARE, _HALFWAY = 0.8, 80  # The share grows with the tagged photos, as predictions improve.
_MOST_ASKED, _EXAMPLES = 200, 6


class Gain(NamedTuple):
    tag_share: float
    before: float | None
    after: float | None
    examples: list[BeforeAndAfter]


@small_matrices()
def measure_gain(
    voters: Voters,
    weights: Weights | None,
    photos: Ints,
    file: VectorFile,
    held_out: Ints,
    paper: bool,
    progress: Progress,
) -> Gain:
    """Find the neighbours of the `held_out` rows of tagged `photos`, as if those had no tags.

    A tagged neighbour is easier to find than one that is not, so the candidates include no greater
    share of those than the library does. For the `paper`, tags do not count.
    """
    decisions, space = voters.catalog.decisions, voters.space
    blind, shared = voters.without(photos[held_out]), without_offsets(weights)
    blind.memory |= voters.memory  # Only the tags of those photos are tried again.
    odds = len(voters.tagged) / max(len(space.ids) - len(voters.tagged), 1)
    tagged = np.setdiff1d(np.arange(len(photos)), held_out)
    rows = np.union1d(held_out, stable_sample(tagged, int(odds * len(held_out))))
    candidates = photos[rows]
    vectors = replace(space.projection, transform=None).place(file.read(candidates))
    truth = unit_tags(decisions.yes[candidates].multiply(decisions.offered))
    count = int(np.clip(len(rows) // 20, 1, JUDGED_NEIGHBOURS))
    share = _MOST_SHARE * len(photos) / (len(photos) + _HALFWAY)

    def nearest_to(own: Voters, at: int) -> Ints:
        """Return its nearest rows under the plain metric, the learned one, and with tags."""
        question, others = Question.about(own, candidates[at]), rows != rows[at]
        looks = space.products(question.vector, candidates[others])
        expected = expected_cosines(
            Suggester(own, shared), question, decisions.offered, candidates[others], looks
        )
        blended = Agreement(share, *expected).blend(looks, looks >= NEAR_DUPLICATE)
        rankings = (vectors @ vectors[at])[others], looks, blended
        return np.flatnonzero(others)[[largest(each, count) for each in rankings],]

    asked = np.searchsorted(rows, stable_sample(held_out, _MOST_ASKED))
    nearest = [*answers(blind, nearest_to, asked.tolist(), "Comparing neighbours", progress)]
    found = candidates[nearest,].tolist()
    before, by_metric, by_tags = np.transpose(
        [
            (truth @ truth[[at]].toarray()[0])[its].mean(axis=1)
            for at, its in zip(asked, nearest, strict=True)
        ]
    )
    # Tags nearly always help, and few photos cannot prove it, so only harm counts them out.
    by_looks = paper or is_gain(by_metric - by_tags, asked, 1)
    after = by_metric if by_looks else by_tags
    gains = after - before
    examples = [
        BeforeAndAfter(int(candidates[asked[at]]), found[at][0], found[at][1 if by_looks else 2])
        for at in largest(gains, min(_EXAMPLES, int((gains > 0).sum())))
    ]
    return Gain(0 if by_looks else share, float(before.mean()), float(after.mean()), examples)
