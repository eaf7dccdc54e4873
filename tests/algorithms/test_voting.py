import numpy as np
import pytest
from scipy.special import expit

from phototagger.algorithms import confidence, voting
from phototagger.algorithms.nearest import dot_products, quantise
from phototagger.core.arrays import unit_rows

rng = np.random.default_rng(0)
VECTORS = unit_rows(rng.normal(size=(40, 64)))


def test_the_papers_vote_by_hand():
    scores = voting.paper_vote(np.array([1, 0.5, 0.5]), np.array([[1, 0], [1, 0], [0, 1]]))
    assert scores == pytest.approx([2 / (0.5 + 1), 1 / (1 + 1)])


def test_a_burst_counts_about_once():
    query, other = VECTORS[:2]
    near = unit_rows(query + other)
    alone = voting.voter_weights(query, near[None]).sum()
    assert voting.voter_weights(query, np.tile(near, (20, 1))).sum() < 1.3 * alone


def test_weights_by_tag_equal_a_fit_for_each_tag():
    ridge, (yes, no) = rng.choice([0.3, 3, 20], 39), rng.random((2, 39, 6)) < 0.2
    similar = voting.kernel(VECTORS @ VECTORS.T)
    weights = voting.weights_by_tag(similar[0, 1:], similar[1:, 1:], ridge, yes & ~no, no)
    for tag in range(6):
        own = np.select([no[:, tag], yes[:, tag]], [0.1, 0.3], ridge)
        assert weights[:, tag] == pytest.approx(voting.voter_weights(VECTORS[0], VECTORS[1:], own))


def test_the_logistic_fit_finds_true_weights_and_leans_on_its_prior_without_data():
    terms, true = rng.normal(size=(20_000, 3)), np.array([-1, 2, 0.5])
    right, prior = rng.random(20_000) < expit(terms @ true), np.ones(3)
    assert confidence.fit_logistic(terms, right, np.ones(20_000), prior, prior) == pytest.approx(
        true, abs=0.08
    )
    assert confidence.fit_logistic(terms, right, np.zeros(20_000), prior, prior) == pytest.approx(
        prior
    )


def test_a_tag_that_is_often_wrong_is_marked_down_but_one_mistake_is_not_enough():
    tags = np.repeat([0, 1, 2], [200, 200, 1])
    right = np.concatenate([np.arange(200) < 160, np.arange(200) < 120, [False]])
    offsets = confidence.fit_offsets(tags, np.full(401, 0.8), right, np.ones(401))
    assert expit(np.log(4) + offsets) == pytest.approx([0.8, 0.6, 0.75], abs=0.05)


def test_bytes_give_nearly_the_same_cosines():
    found = dot_products(*quantise(VECTORS), np.arange(40), VECTORS[0])
    assert found == pytest.approx(VECTORS @ VECTORS[0], abs=0.004)
