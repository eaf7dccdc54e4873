"""A snapshot that follows decisions row by row equals one that is loaded afresh."""

import random

import numpy as np

from phototagger import Library, State
from phototagger.core.records import Guess
from phototagger.snapshot.decisions import _BY_PHOTO
from phototagger.snapshot.voters import Voters


def test_following_decisions_gives_the_same_matrices(tagged):
    rng, tags = random.Random(0), [*tagged.tags()]
    for step in range(25):
        photos = rng.choice([[1], [120], [1, 2, 120], rng.sample(range(1, 121), 9)])
        change = rng.choice(tags), rng.choice([*State, None]), photos
        if step % 4 == 2:
            tagged.accept_unseen(Guess(photo, change[0], 1) for photo in photos)
        else:
            tagged.decide([change], review=rng.random() < 0.5)
        with Library.open(tagged.folder) as other:
            ours, theirs = tagged.catalog().decisions, other.catalog().decisions
        for name in _BY_PHOTO:
            assert (getattr(ours, name) != getattr(theirs, name)).nnz == 0, name
            assert (ours.by_tag(name) != theirs.by_tag(name)).nnz == 0, name
            assert (ours.count(name) == theirs.count(name)).all(), name
            assert (ours.in_branch(name, 0) == theirs.in_branch(name, 0)).all(), name


def test_a_rating_keeps_the_voters_but_not_their_catalog(tagged):
    before = tagged._index.voters()
    branch = before.branch(0)
    tagged.rate(3, 1)
    after = tagged._index.voters()
    assert after.branch(0) is branch
    assert after.catalog is tagged.catalog() is not before.catalog
    tagged.accept("new", 1)
    assert tagged._index.voters().branch(0) is not branch


def test_photos_without_a_vector_are_no_examples(tagged):
    index, tags = tagged._index, range(tagged.catalog().vocabulary.size)
    catalog, whole = index.catalog(), index.voters()
    space = whole.space.updated(index.vectors(catalog), np.empty(0, int), np.arange(30))
    voters = Voters(space, catalog, whole.names)
    expected = [[photo for photo in whole.carriers(tag) if photo >= 30] for tag in tags]
    assert [voters.carriers(tag).tolist() for tag in tags] == expected
    assert voters.examples.tolist() == [*map(len, expected)] != whole.examples.tolist()
