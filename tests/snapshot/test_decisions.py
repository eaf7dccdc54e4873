"""A snapshot that follows decisions row by row equals one that is loaded afresh."""

import random
from collections import Counter

import numpy as np
import pytest

from phototagger import Library, State
from phototagger.core.records import Guess
from phototagger.core.tags import Origin
from phototagger.snapshot.decisions import _BY_PHOTO, Decisions
from phototagger.snapshot.vocabulary import Vocabulary
from phototagger.snapshot.voters import Voters
from phototagger.store.tables.tags import CODES, TagRow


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
        assert_same(ours, theirs)


def assert_same(ours, theirs):
    for name in _BY_PHOTO:
        assert (getattr(ours, name) != getattr(theirs, name)).nnz == 0, name
        assert (ours.by_tag(name) != theirs.by_tag(name)).nnz == 0, name
        assert (ours.count(name) == theirs.count(name)).all(), name
        for head in 0, 1:
            assert (ours.in_branch(name, head) == theirs.in_branch(name, head)).all(), name


@pytest.mark.parametrize("codes", [[CODES[Origin.FILE]], [0, *CODES.values()]])
def test_following_photos_and_tags_that_come_and_go(codes):
    def arrays(photos):
        chosen = sorted((*pair, code) for pair, code in decided.items() if pair[0] in photos)
        return tuple(np.array(chosen, np.int32).reshape(-1, 3).T)

    rng, decided, exists = random.Random(0), {}, np.array([False, True])
    rows = {1: TagRow(None, "places"), 2: TagRow(1, "Rome"), 3: TagRow(None, "dog")}
    ours = Decisions(arrays(()), exists, vocabulary := Vocabulary(rows))
    for step in range(20):
        exists = np.pad(exists, (0, step % 2))
        photos = set(rng.choices(range(1, len(exists)), k=2))
        if step % 3 == 0:
            new = TagRow(rng.choice([None, 1, 3]), str(step), never_suggest=step == 12)
            vocabulary = Vocabulary(rows := rows | {len(rows) + 1: new})
        for photo in photos:
            exists[photo] = rng.random() < 0.8
            decided[photo, rng.choice([*rows])] = rng.choice(codes)
        ours = ours.updated(photos, arrays(photos), exists, vocabulary)
        assert_same(ours, Decisions(arrays(range(len(exists))), exists, vocabulary))


def test_a_rejection_reaches_a_new_child():
    rows = {1: TagRow(None, "places"), 2: TagRow(1, "Rome")}
    decided, exists = (np.array([1]), np.array([1]), np.array([0])), np.array([False, True])
    before = Decisions(decided, exists, Vocabulary(rows))
    assert before.no.toarray()[1].tolist() == [False, True, True]
    nothing, more = (np.empty(0, int),) * 3, Vocabulary(rows | {3: TagRow(1, "Oslo")})
    assert before.updated(set(), nothing, exists, more).no[1, 3]


def test_a_large_selection_counts_as_its_halves_do(tagged):
    catalog, halves = tagged.catalog(), (np.arange(5, 60), np.arange(60, 110))
    first, second = (Counter(catalog.tally("confirmed", each)) for each in halves)
    assert catalog.tally("confirmed", whole := np.concatenate(halves)) == first + second
    tag = catalog.vocabulary.text(first.most_common(1)[0][0])
    having = np.concatenate([catalog.having("carried", tag, each) for each in halves])
    assert catalog.having("carried", tag, whole).tolist() == having.tolist()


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
