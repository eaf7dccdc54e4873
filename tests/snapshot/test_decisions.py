"""A snapshot that follows decisions row by row equals one that is loaded afresh."""

import random

from phototagger import Library, State
from phototagger.snapshot.decisions import _BY_PHOTO


def test_following_decisions_gives_the_same_matrices(tagged):
    rng, tags = random.Random(0), [*tagged.tags()]
    for _ in range(25):
        photos = rng.choice([[1], [120], [1, 2, 120], rng.sample(range(1, 121), 9)])
        change = rng.choice(tags), rng.choice([*State, None]), photos
        tagged.decide([change], review=rng.random() < 0.5)
        with Library.open(tagged.folder) as other:
            ours, theirs = tagged.catalog().decisions, other.catalog().decisions
        for name in _BY_PHOTO:
            assert (getattr(ours, name) != getattr(theirs, name)).nnz == 0, name
