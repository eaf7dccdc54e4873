"""How the default method does under each heading, on a new day and on one that is partly tagged."""

from collections import defaultdict

import numpy as np

from phototagger.core.arrays import small_matrices
from phototagger.core.progress import Progress
from phototagger.evaluation import scores
from phototagger.evaluation.results import HeadingScores
from phototagger.evaluation.sets import Sets
from phototagger.snapshot.decisions import row
from phototagger.snapshot.index import Index
from phototagger.snapshot.space import stable_sample
from phototagger.suggesting.suggester import Suggester
from phototagger.suggesting.training.calibration import fitted_weights, held_out_cases

_MOST_PHOTOS = 800  # Of each kind.


@small_matrices()
def by_heading(index: Index, sets: Sets, progress: Progress) -> list[HeadingScores]:
    """Use the library's own tree. A photo counts only in the branches where it has tags."""
    full = index.voters(learned=False)
    catalog, known, days = full.catalog, full.catalog.decisions, full.catalog.photos.contexts.days
    vocabulary, test = catalog.vocabulary, np.array([*sets.test])
    if not (sets.days or vocabulary.branch.any()):
        return []
    others = np.setdiff1d(full.tagged, test)
    singles = stable_sample(others, min(len(others) // 10, _MOST_PHOTOS) * bool(sets.days))
    same_days = np.flatnonzero(np.isin(days, days[test])) if sets.days else test
    voters = full.without(np.concatenate([test, singles, same_days]))
    left = voters.catalog.decisions
    suggester = Suggester(voters, fitted_weights(held_out_cases(voters, voters.decided, progress)))

    results = defaultdict(list)
    asked = np.append(stable_sample(test, _MOST_PHOTOS), singles).tolist()
    for done, photo in enumerate(asked):
        progress("Testing by heading", done, len(asked))
        offered, begun = suggester.score(photo).offered, left.covered[days == days[photo]].indices
        for head in row(known.covered, photo).tolist():
            offers = {tag: offered[tag] for tag in offered if vocabulary.branch[tag] == head}
            # A parent is right if it is offered, but is not missed if it is not.
            true = set(row(known.given, photo).tolist())
            true |= offers.keys() & row(known.yes, photo).tolist()
            if true := {
                tag for tag in true if vocabulary.branch[tag] == head and known.offered[tag]
            }:
                heading = vocabulary.text(head) if head else ""
                results[heading, head in begun].append((offers, true))
    found = []
    for (heading, same_day), pairs in sorted(results.items()):
        all_offers, truth = zip(*pairs, strict=True)
        first = scores.precision_and_recall(all_offers, truth, 1)[0]
        calibration = scores.calibration(all_offers, truth)
        found.append(HeadingScores(heading, same_day, len(pairs), first, calibration))
    return found
