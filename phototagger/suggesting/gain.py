"""Choosing how much tags count among neighbours, and measuring what training gained there."""

from typing import NamedTuple

import numpy as np

from phototagger.algorithms.held_out import JUDGED_NEIGHBOURS, NEAR_DUPLICATE, is_gain, unit_tags
from phototagger.algorithms.nearest import largest
from phototagger.core.arrays import Ints, Matrix, small_matrices
from phototagger.core.progress import Progress
from phototagger.core.records import BeforeAndAfter
from phototagger.finding.neighbours import Agreement
from phototagger.snapshot.model import Weights
from phototagger.snapshot.space import stable_sample
from phototagger.snapshot.voters import Voters
from phototagger.suggesting.agreement import expected_cosines
from phototagger.suggesting.evidence import without_offsets
from phototagger.suggesting.suggester import Suggester
from phototagger.suggesting.vote import Question

_SHARES = 0, 0.5, 0.7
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
    plain: Matrix,
    held_out: Ints,
    paper: bool,
    progress: Progress,
) -> Gain:
    """Find the neighbours of the `held_out` rows of tagged `photos`, as if those had no tags.

    `plain` has their untrained vectors. A tagged neighbour is easier to find than one that is not,
    so the candidates include no greater share of those than the library does. For the `paper`,
    tags do not count.
    """
    decisions, space = voters.catalog.decisions, voters.space
    suggester = Suggester(voters.without(photos[held_out]), without_offsets(weights))
    odds = len(voters.tagged) / max(len(space.ids) - len(voters.tagged), 1)
    tagged = np.setdiff1d(np.arange(len(photos)), held_out)
    rows = np.union1d(held_out, stable_sample(tagged, int(odds * len(held_out))))
    candidates, vectors = photos[rows], plain[rows]
    truth = unit_tags(decisions.yes[candidates].multiply(decisions.offered))
    count = int(np.clip(len(rows) // 20, 1, JUDGED_NEIGHBOURS))

    asked, found, agreements = np.searchsorted(rows, stable_sample(held_out, _MOST_ASKED)), [], []
    for done, at in enumerate(asked.tolist()):
        progress("Comparing neighbours", done, len(asked))
        question, others = Question.about(suggester.voters, candidates[at]), rows != rows[at]
        looks = space.products(question.vector, candidates[others])
        expected = expected_cosines(
            suggester, question, decisions.offered, candidates[others], looks
        )
        blends = (
            Agreement(each, *expected).blend(looks, looks >= NEAR_DUPLICATE) for each in _SHARES
        )
        rankings = (vectors @ vectors[at])[others], *blends
        nearest = np.flatnonzero(others)[[largest(each, count) for each in rankings],]
        found.append(candidates[nearest].tolist())
        agreements.append((truth @ truth[[at]].toarray()[0])[nearest].mean(axis=1))

    before, *afters = np.transpose(agreements)
    # Some share nearly always helps, so it is refused only if it does harm. More must surely pay.
    best = 0
    if not paper and not is_gain(afters[0] - afters[1], asked, 1):
        best = 1 + is_gain(afters[2] - afters[1], asked, 2)
    gains = afters[best] - before
    examples = [
        BeforeAndAfter(int(candidates[asked[at]]), found[at][0], found[at][1 + best])
        for at in largest(gains, min(_EXAMPLES, int((gains > 0).sum())))
    ]
    return Gain(_SHARES[best], float(before.mean()), float(afters[best].mean()), examples)
