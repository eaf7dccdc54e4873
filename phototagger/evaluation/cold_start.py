"""How far suggestions can be trusted in a library where only a few tags have been reviewed."""

from collections import defaultdict

import numpy as np

from phototagger.core.arrays import Ints
from phototagger.core.progress import Progress, quiet
from phototagger.core.tags import Origin
from phototagger.evaluation.results import ColdStart
from phototagger.evaluation.scores import SURE
from phototagger.evaluation.sets import Sets
from phototagger.snapshot.space import stable_sample
from phototagger.snapshot.voters import Voters
from phototagger.store.tables.tags import CODES
from phototagger.suggesting.review.photos import rank_for_tag
from phototagger.suggesting.suggester import Suggester
from phototagger.suggesting.training.calibration import fitted_weights, held_out_cases

_LIBRARIES = {1: 8, 3: 4, 10: 2}  # How many are simulated, by the number of tags reviewed.
_PAGES, _PAGE = 3, 20
_UNTOUCHED = 1500
_FEWEST_CARRIERS = 15


def cold_starts(voters: Voters, sets: Sets, progress: Progress) -> list[ColdStart]:
    """Review random tags of the database truthfully, starting each from one example.

    A third of the photos are kept out of the reviews, as if they had been imported later.
    """
    untouched = stable_sample(
        np.array(sorted(sets.database)), min(len(sets.database) // 3, _UNTOUCHED)
    )
    shown = np.setdiff1d([*sets.database], untouched)
    carriers = defaultdict(list)
    for photo in shown.tolist():
        for tag in sets.database[photo]:
            carriers[tag].append(photo)
    common = sorted(tag for tag in carriers if len(carriers[tag]) >= _FEWEST_CARRIERS)
    # People begin with what they have most photos of.
    odds = np.array([len(carriers[tag]) for tag in common], float)
    rng, results = np.random.default_rng(0), []
    for count in (count for count in _LIBRARIES if count <= len(common)):
        totals, libraries = np.zeros(3, int), min(_LIBRARIES[count], len(common) // count)
        for done in range(libraries):
            progress(f"Simulating reviews of {count} tags", done, libraries)
            tags = rng.choice(common, count, replace=False, p=odds / odds.sum()).tolist()
            firsts = {tag: int(rng.choice(carriers[tag])) for tag in tags}
            decisions = [
                each for tag in tags for each in _review(voters, sets, shown, tag, firsts[tag])
            ]
            totals += _count_sure(
                Voters(voters.space, sets.deciding(decisions), voters.names),
                sets,
                untouched,
                set(tags),
            )
        sure, right, true = totals.tolist()
        results.append(ColdStart(count, sure, right / sure if sure else None, right / max(true, 1)))
    return results


def _count_sure(
    voters: Voters, sets: Sets, untouched: Ints, tags: set[int]
) -> tuple[int, int, int]:
    """Return how many suggestions are sure, how many of those are right, and how many could be."""
    suggester = Suggester(voters, fitted_weights(held_out_cases(voters, voters.decided, quiet)))
    sure = right = true = 0
    for photo in untouched.tolist():
        offered = suggester.score(photo).offered
        testable = (tag for tag in tags if sets.settles(sets.database[photo], tag))
        claims = {tag for tag in testable if offered.get(tag, 0) >= SURE}
        sure += len(claims)
        right += len(claims & sets.database[photo])
        true += len(tags & sets.database[photo])
    return sure, right, true


def _review(
    voters: Voters, sets: Sets, shown: Ints, tag: int, first: int
) -> list[tuple[int, int, int]]:
    name, seen = voters.catalog.vocabulary.wordings[tag], np.array([first])
    shown = shown[[sets.settles(sets.database[photo], tag) for photo in shown.tolist()]]
    for _ in range(_PAGES):
        right = np.array([tag in sets.database[photo] for photo in seen])
        undecided = np.setdiff1d(shown, seen)
        seen = np.append(
            seen, rank_for_tag(voters, name, seen[right], seen[~right], undecided, _PAGE)[0]
        )
    return [(photo, tag, CODES[Origin.REVIEW] * (tag in sets.database[photo])) for photo in seen]
