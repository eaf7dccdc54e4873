"""Score the paper's literal pRCA over its settings, beside no learning, by the paper's vote.

python scripts/sweep_prca.py LIBRARY TRAINING_TABLE TEST_TABLE
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from phototagger import LCE, PRCA
from phototagger.core.arrays import Matrix
from phototagger.core.progress import quiet
from phototagger.evaluation.scores import precision_and_recall
from phototagger.evaluation.sets import choose_sets
from phototagger.snapshot.index import Index
from phototagger.store.folder import Store
from phototagger.suggesting.suggester import Suggester
from phototagger.suggesting.training.fitting import prepare, voters_under

CHUNKLETS, GAMMAS = (25, 50, 150, 500), (0.05, 0.5, 5, 50, np.inf)


def main(folder: str, training_table: str, test_table: str) -> None:
    with Store(Path(folder)).sandbox() as store:
        index = Index(store)
        sets = choose_sets(index, None, Path(training_table), Path(test_table), None)
        known = sets.knowing(sets.training)
        training = prepare(index, known, quiet)

        def first_tag_right(transform: Matrix | None) -> float:
            voters = voters_under(index, known, replace(training.projection, transform=transform))
            suggester = Suggester(voters, None, paper=True)
            offers = [suggester.score(photo).offered for photo in sets.test]
            return precision_and_recall(offers, [*sets.test.values()], 1)[0]

        print(f"Euclidean: P@1 {first_tag_right(None):.3f}")
        for chunklets in CHUNKLETS:
            lce = LCE(chunklets, tag_share=0, random_state=0).fit(training.tags, training.words)
            for gamma in GAMMAS:
                prca = PRCA(gamma, shrinkage=1e-4, weighted=False)
                transform = prca.fit(training.vectors, lce.memberships_).components_.T
                score = first_tag_right(transform.astype(np.float32))
                print(f"{chunklets} chunklets, gamma {gamma}: P@1 {score:.3f}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
